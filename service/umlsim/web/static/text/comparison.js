// The score of the two selected mentions, with the way to its explanation.

import { ask } from "../core/answers.js";
import { el, number, refill } from "../core/dom.js";
import { choose, chosenMeasure } from "../core/state.js";
import { asChoices } from "../pair/sides.js";
import { action } from "../parts/messages.js";

/** Draw it into `element`. `total` is how many mentions there are. */
export function comparison(element, selected, total) {
  if (selected.length < 2) {
    const hint = total ? "Select two concepts to compare them." : "No concept of this vocabulary was found in the text.";
    refill(element, [hint], () => el("p.quiet", {}, hint));
    return;
  }
  const [a, b] = selected;
  const measure = chosenMeasure();
  const answer = ask("similarity", { a: a.id, b: b.id, measure });
  const explain = () => choose({ view: "pair", concept: "", ...asChoices("a", { text: a.name, id: a.id }), ...asChoices("b", { text: b.name, id: b.id }) });
  refill(element, [answer], () => [
    el("p", {}, el("b.side-a", {}, a.name), " and ", el("b.side-b", {}, b.name), `: ${measure} `, el("strong", {}, answer.value ? number(answer.value.score) : "…")),
    el("small", {}, answer.error?.message ?? answer.value?.note),
    action("See why", explain),
  ]);
}
