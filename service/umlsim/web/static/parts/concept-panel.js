// The panel about one concept. Any view opens it with choose({ concept: id }).

import { ask } from "../core/answers.js";
import { count, el, number, refill } from "../core/dom.js";
import { optionsOf } from "../core/measures.js";
import { chosenMeasure, chosenTaxonomy, choose, state, update } from "../core/state.js";
import { tryAgain } from "./messages.js";

const SHOWN_AT_FIRST = 8;
/** How many children, and scores of a run, the server gives at once. */
const PAGE = 200;

const close = () => choose({ concept: "" });

export function conceptLink(concept) {
  return el("button.link", { type: "button", onclick: () => choose({ concept: concept.id }) }, concept.name);
}

const item = (concept) =>
  el("li", {}, conceptLink(concept), "score" in concept && el("span.quiet", {}, number(concept.score)));

function figures(concept) {
  if (!concept.depth) return ["outside this taxonomy"];
  const ic = concept.ic === null ? "no IC" : `IC ${number(concept.ic)}`;
  return [`depth ${concept.depth}`, `${ic} (${concept.ic_name})`];
}

export class ConceptPanel {
  #shown = "";
  #opener = null;
  #pages = 1;
  #unfolded = new Set();
  #details = el("div");
  #nearest = el("div", { id: "nearest" });

  constructor() {
    const attributes = { id: "concept", "aria-label": "Concept", tabindex: -1, hidden: "" };
    this.element = el("aside", attributes, this.#details, this.#nearest);
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.defaultPrevented && this.#shown) close();
    });
  }

  /** `actionsFor` gives the view's own buttons for a concept. */
  draw(actionsFor) {
    const id = (chosenTaxonomy() && state.choices.concept) || "";
    if (id !== this.#shown) this.#turnTo(id);
    if (!id) return;
    const measure = chosenMeasure();
    const ic = optionsOf(measure).find(([key]) => key === "ic")?.[1];
    const pages = Array.from({ length: this.#pages }, (_, page) => ask("concept", { concept: id, ic, offset: page * PAGE }));
    refill(this.#details, [id, ...pages], () => this.#describe(id, pages, actionsFor));
    const concept = pages[0].value?.rows[0];
    const nearest = concept && ask("nearest", { concept: concept.id, measure, k: SHOWN_AT_FIRST });
    refill(this.#nearest, [nearest], () => nearest && this.#listNearest(nearest, measure));
  }

  #turnTo(id) {
    const hadFocus = this.element.contains(document.activeElement);
    if (!this.#shown) this.#opener = document.activeElement;
    this.#shown = id;
    this.#pages = 1;
    this.#unfolded.clear();
    this.element.hidden = !id;
    this.element.scrollTop = 0;
    if (id) this.element.focus();
    else if (hadFocus) this.#opener?.focus();
  }

  #describe(id, pages, actionsFor) {
    const heading = (title) =>
      el("div.headline", {}, el("h2", {}, title), el("button.plain", { "aria-label": "Close", "data-key": "close", onclick: close }, "✕"));
    const problem = pages.find((page) => page.error)?.error;
    const report = problem && [el("p.note", { role: "alert" }, problem.message), el("div.actions", {}, tryAgain())];
    if (!pages[0].value) return [heading(problem ? id : "Loading…"), report];

    const loaded = pages.filter((page) => page.value).map((page) => page.value.rows[0]);
    const [concept] = loaded;
    const stored = loaded.flatMap((page) => page.stored);
    const scoresOf = ({ run, measure, count: total }) => {
      const scores = stored.filter((one) => one.run === run && one.measure === measure);
      return this.#section(`Stored run ${run} · ${measure}`, scores.map(item), total);
    };
    return [
      heading(concept.name),
      el("p.quiet", {}, [concept.id, ...figures(concept), ...concept.semantic_types].join(" · ")),
      concept.note && el("p.note", {}, concept.note),
      el("div.actions", {}, actionsFor(concept)),
      concept.definitions.map((one) => el("p.definition", {}, one.text, " ", el("small", {}, one.source))),
      this.#section("Synonyms", concept.synonyms.map((text) => el("li", {}, text))),
      this.#section("Parents", concept.parents.map(item)),
      this.#section("Children", loaded.flatMap((page) => page.children).map(item), concept.child_count),
      concept.runs.map(scoresOf),
      report,
      concept.codes.length && [el("h3", {}, "Codes"), el("p.quiet", {}, concept.codes.join(", "))],
    ];
  }

  #section(title, items, total = items.length) {
    if (!total) return null;
    const loadMore = () => {
      this.#pages += 1;
      update();
    };
    const more = el("button.link", { "data-key": title, onclick: loadMore }, `Show more: these are ${count(items.length)} of ${count(total)}`);
    const rest = el(
      "details",
      { ontoggle: () => (rest.open ? this.#unfolded.add(title) : this.#unfolded.delete(title)) },
      el("summary", {}, `${count(total - SHOWN_AT_FIRST)} more`),
      el("ul", {}, items.slice(SHOWN_AT_FIRST)),
      items.length < total && more,
    );
    rest.open = this.#unfolded.has(title);
    return el(
      "section",
      {},
      el("h3", {}, `${title} (${count(total)})`),
      el("ul", {}, items.slice(0, SHOWN_AT_FIRST)),
      total > SHOWN_AT_FIRST && rest,
    );
  }

  #listNearest({ value, error }, measure) {
    const remark = value ? value.notes.join(" ") || "None." : (error?.message ?? "Searching…");
    const content = value?.rows.length ? el("ul", {}, value.rows.map(item)) : el("p.quiet", {}, remark);
    return [el("h3", {}, `Nearest by ${measure}`), content];
  }
}
