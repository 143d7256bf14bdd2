// From the two sides and the measure to what can be shown of the pair.

import { ask } from "../core/answers.js";
import { about, takesText } from "../core/measures.js";
import { chosenMeasure, state } from "../core/state.js";

/** Its picture, of the deepest LCS, stands in for that of a measure that is slow on first use. */
const QUICK_MEASURE = "wup";

export const namesAll = () => ["true", "1", "yes", "on"].includes(state.choices.name_all?.toLowerCase());

/** Of the sides that are free text, those of which the measure can make nothing; or null while that is asked. */
function unreadable(sides, measure) {
  const texts = sides.filter((one) => one.status === "unknown");
  const answers = texts.map(({ text }) => ask("similarity", { a: text, b: text, measure }));
  if (answers.some((answer) => answer.status === "loading")) return null;
  return texts.filter((_, place) => answers[place].error);
}

/**
 * The `status` is "empty", "loading", "failed" (with `error`), "unknown" or "unreadable" (with the sides `atFault`),
 * or "shown". Then `drawn` is the explanation for the picture, and `evidence` is the chosen measure's answer.
 * `pair` has the two ids, or free texts, as soon as they are known.
 */
export function compare(sides) {
  const measure = chosenMeasure();
  const having = (status) => sides.filter((one) => one.status === status);
  if (having("empty").length) return { status: "empty" };
  if (having("failed").length) return { status: "failed", error: having("failed")[0].error };
  if (having("loading").length) return { status: "loading" };
  if (having("unknown").length && !takesText(measure)) return { status: "unknown", atFault: having("unknown") };

  const [a, b] = sides.map((one) => one.concept?.id ?? one.text);
  const explain = (by) => ask("explain", { a, b, measure: by, svg: true, name_all: namesAll() });
  const evidence = explain(measure);
  const settled = sides.every((one) => one.concept);
  const drawn = !evidence.value && settled && !about(measure)?.by_hierarchy ? explain(QUICK_MEASURE) : evidence;
  if (drawn.value) {
    const pair = { a: drawn.value.a.id ?? a, b: drawn.value.b.id ?? b };
    return { status: "shown", drawn: drawn.value, evidence, pair };
  }
  if (drawn.status === "loading") return { status: "loading", pair: sides.every((one) => one.senses.length < 2 || one.concept) && { a, b } };
  if (drawn.error.type !== "UnknownConcept") return { status: "failed", error: drawn.error };
  const atFault = unreadable(sides, measure);
  if (!atFault) return { status: "loading" };
  return atFault.length ? { status: "unreadable", atFault } : { status: "failed", error: drawn.error };
}
