// The hierarchy, beside a picture of the chosen concept's relations and stored neighbours.

import { Tree } from "../browse/tree.js";
import { ask } from "../core/answers.js";
import { el, refill } from "../core/dom.js";
import { choose, state } from "../core/state.js";
import { ConceptBox } from "../parts/concept-box.js";
import { action, failure, loading, trouble } from "../parts/messages.js";
import { Picture } from "../parts/picture.js";

const goTo = (at) => choose({ at, concept: "" });

/** What stands in place of the picture. */
function message(answer) {
  if (!answer) {
    const hint = "Choose a concept in the hierarchy, or type one above, to see its relations and stored neighbours.";
    return el("div.message", {}, el("h2", {}, "What is a concept joined to?"), el("p", {}, hint));
  }
  if (!answer.error) return loading();
  if (answer.error.type !== "UnknownConcept") return failure(answer.error);
  const suggestions = answer.error.suggestions.map((text) => action(text, () => goTo(text)));
  return trouble("No such concept", answer.error.message, suggestions);
}

export default class BrowseView {
  static title = "Browse";

  #box = new ConceptBox({ id: "at", label: "Concept", onPick: () => choose(this.submitDrafts()) });
  #tree = new Tree((row) => goTo(row.code));
  #picture = new Picture((id) => (id === this.#shownId ? choose({ concept: id }) : goTo(id)));
  #shownId = "";
  #message = el("div.fills");
  #stage = el(
    "section",
    { id: "stage", "aria-label": "Relations", hidden: "" },
    el("div.tools", {}, this.#picture.zoomButtons, action("Details", () => choose({ concept: this.#shownId }))),
    this.#picture.frame,
    el("ul.legend", {}, el("li", {}, "Relations read along their arrows. Dashed lines lead to stored neighbours."), el("li.last", {}, "Click a concept to go to it")),
  );

  controls = el(
    "form.side-a",
    { id: "browse", onsubmit: (event) => this.#submit(event) },
    this.#box.element,
    el("button.primary", {}, "Show"),
  );
  element = el("div.result", {}, this.#tree.element, this.#stage, this.#message);

  submitDrafts() {
    const { text, id } = this.#box.submit();
    // The box shows a name for the code in the address, which may be one of several tree numbers.
    return { at: id && id === this.#shownId ? state.choices.at : id || text };
  }

  conceptActions({ id }) {
    return id !== this.#shownId && action("Go to it", () => goTo(id));
  }

  draw() {
    const at = state.choices.at ?? "";
    const relations = at && ask("relations", { concept: at, svg: true });
    const place = at && ask("children", { concept: at });
    const concept = relations.value?.concept;
    this.#shownId = concept?.id ?? "";
    this.#box.draw(at, concept ? { text: concept.name, id: concept.id } : { text: at, id: "" });
    this.#tree.draw(place.value);

    // While the next picture is on its way, the last one stays, faded and out of reach.
    const showsPicture = Boolean(concept) || (relations.status === "loading" && !this.#stage.hidden);
    this.#stage.hidden = !showsPicture;
    this.#stage.inert = this.#picture.frame.inert = !concept;
    this.#message.hidden = showsPicture;
    refill(this.#message, [relations, showsPicture], () => !showsPicture && message(relations));
    if (concept) this.#picture.show(relations.value.svg);
    return concept?.name;
  }

  #submit(event) {
    event.preventDefault();
    choose({ ...this.submitDrafts(), concept: "" });
  }
}
