// Two concepts: where they meet, and how every measure scores them.

import { LOADING, reload } from "../core/answers.js";
import { el, refill, toast } from "../core/dom.js";
import { FREE_TEXT_MEASURE } from "../core/measures.js";
import { requestOfTaxonomy } from "../core/overview.js";
import { DEFAULT_MEASURE, chosenMeasure, choose, state } from "../core/state.js";
import { compare } from "../pair/comparison.js";
import { Evidence } from "../pair/evidence.js";
import { Scores } from "../pair/scores.js";
import { SIDES, asChoices, chosenTerm, readSide, remarkOn, suggestionsFor, termOf } from "../pair/sides.js";
import { Stage } from "../pair/stage.js";
import { ConceptBox } from "../parts/concept-box.js";
import { MeasureMenu } from "../parts/menus.js";
import { action, failure, loading, trouble } from "../parts/messages.js";

async function showExample() {
  const { a, b } = await (await requestOfTaxonomy("example", {})).json();
  choose({ ...asChoices("a", { text: a }), ...asChoices("b", { text: b }) });
}

function welcome() {
  const onclick = () => showExample().catch((error) => toast(error.message));
  return el(
    "div.message",
    {},
    el("img", { src: "static/icon.svg", alt: "", width: 72, height: 72 }),
    el("h2", {}, "How alike are two concepts, and why?"),
    el("p", {}, "Type two terms above. You will see where they meet in the taxonomy, and how every measure scores them."),
    el("button.primary", { id: "example", onclick }, "Show me an example"),
  );
}

/** What stands in place of the picture and the scores. */
function message({ status, error, atFault }) {
  const measure = chosenMeasure();
  const useMeasure = (label, name) => measure !== name && action(label, () => choose({ measure: name }));
  if (status === "empty") return welcome();
  if (status === "loading") return loading();
  if (status === "failed") return failure(error, useMeasure(`Use ${DEFAULT_MEASURE} instead`, DEFAULT_MEASURE));
  const [side] = atFault;
  if (status === "unknown") {
    return trouble("No such concept", side.error.message, suggestionsFor(side), useMeasure("Score it as free text", FREE_TEXT_MEASURE));
  }
  const reason = `“${side.text}” names no concept, and ${measure} knows none of its words.`;
  return trouble("This text cannot be read", reason, suggestionsFor(side));
}

export default class PairView {
  static title = "Pair";

  #boxes = {
    a: this.#box("a", "First concept", "A term, an id or a code"),
    b: this.#box("b", "Second concept", "Another"),
  };
  #measures = new MeasureMenu((measure) => this.#chooseMeasure(measure, this.submitDrafts()));
  #stage = new Stage();
  #evidence = new Evidence();
  #scores = new Scores((measure) => this.#chooseMeasure(measure));
  #remarks = el("div", { id: "senses" });
  #message = el("div.fills");
  #result = el(
    "div.result",
    { hidden: "" },
    this.#stage.element,
    el("div", { id: "scores" }, this.#evidence.summary, this.#evidence.details, this.#scores.element),
  );
  /** For each ambiguous side, the sense on show. */
  #shownSenses = [];

  controls = el(
    "form",
    { id: "pair", onsubmit: (event) => this.#submit(event) },
    this.#boxes.a.element,
    this.#boxes.b.element,
    el("button.plain", { id: "swap", type: "button", "aria-label": "Swap the two", title: "Swap the two", onclick: () => this.#swap() }, "⇄"),
    el("div.choices", {}, this.#measures.element, el("button.primary", {}, "Compare")),
  );
  element = el("div.view", {}, this.#remarks, this.#message, this.#result);

  enter() {
    for (const side of SIDES) this.#drawBox(chosenTerm(side));
    this.#focusEmptyBox();
  }

  /** The boxes' terms as choices. An id goes with its name, which another vocabulary may know. */
  submitDrafts() {
    return Object.assign({}, ...SIDES.map((side) => asChoices(side, this.#boxes[side].submit())));
  }

  conceptActions({ id, name }) {
    const make = (side) => {
      this.#boxes[side].term = { text: name, id };
      choose({ ...asChoices(side, { text: name, id }), concept: "" });
    };
    return SIDES.map((side) => el(`button.side-${side}`, { onclick: () => make(side) }, `Make it ${side.toUpperCase()}`));
  }

  draw() {
    const sides = SIDES.map(readSide);
    const comparison = compare(sides);
    const { status, drawn, pair } = comparison;
    sides.forEach((one) => this.#drawBox(one));
    this.#measures.draw();

    const ambiguous = sides.filter((one) => pair && one.senses.length > 1);
    this.#shownSenses = ambiguous.map(({ side, text }) => ({ side, text, id: pair[side] }));
    const remarked = ["shown", "loading"].includes(status) ? sides : [];
    refill(this.#remarks, [JSON.stringify([remarked, pair, state.choices.taxonomy])], () => remarked.map((one) => remarkOn(one, pair?.[one.side])));

    const showsResult = status === "shown" || (status === "loading" && !this.#result.hidden);
    this.#result.hidden = !showsResult;
    this.#message.hidden = showsResult;
    const causes = [showsResult, status, comparison.error, comparison.atFault?.[0].error, chosenMeasure()];
    refill(this.#message, causes, () => !showsResult && message(comparison));
    if (showsResult) this.#drawResult(comparison, sides.some((one) => one.status === "unknown"));
    return drawn && `${drawn.a.name} and ${drawn.b.name}`;
  }

  #drawBox(reading) {
    this.#boxes[reading.side].draw(JSON.stringify([reading.text, reading.id]), termOf(reading));
  }

  #drawResult(comparison, isFreeText) {
    this.#stage.draw(comparison);
    const percentile = this.#scores.draw(comparison.pair, chosenMeasure(), isFreeText);
    this.#evidence.draw(chosenMeasure(), comparison.evidence ?? LOADING, percentile);
  }

  #box(side, label, placeholder) {
    const onPick = (leaving) => (leaving ? choose(asChoices(side, box.term)) : this.#compare());
    const box = new ConceptBox({ id: side, label, placeholder, tag: side.toUpperCase(), onPick });
    box.element.classList.add(`side-${side}`);
    return box;
  }

  #focusEmptyBox() {
    Object.values(this.#boxes).find((box) => !box.term.text)?.input.focus();
  }

  #compare() {
    choose({ ...this.submitDrafts(), concept: "" });
    this.#focusEmptyBox();
  }

  #submit(event) {
    event.preventDefault();
    this.#compare();
    reload();
  }

  #swap() {
    const [a, b] = SIDES.map((side) => this.#boxes[side].submit());
    choose({ ...asChoices("a", b), ...asChoices("b", a) });
  }

  /** The senses on show stay, so that the new score is the one that its row gave. */
  #chooseMeasure(measure, drafts = {}) {
    const choices = { ...state.choices, ...drafts, measure };
    for (const { side, text, id } of this.#shownSenses) {
      if (choices[side] === text) choices[`${side}_id`] = id;
    }
    choose(choices);
  }
}
