// What the two texts of a pair mean. The choice `a` is a text, and `a_id` the concept that the user settled on.

import { ask } from "../core/answers.js";
import { el } from "../core/dom.js";
import { choose, state } from "../core/state.js";
import { action } from "../parts/messages.js";

export const SIDES = ["a", "b"];

/** The choices that make a side this term. */
export const asChoices = (side, { text, id = "" }) => ({ [side]: text, [`${side}_id`]: id });

export const chosenTerm = (side) => ({ side, text: state.choices[side] ?? "", id: state.choices[`${side}_id`] ?? "" });

const isUnknown = (answer) => answer.error?.type === "UnknownConcept";

/**
 * A side's `text`, its `senses`, and the `concept` among them if that is settled. `status` is "empty", "loading",
 * "failed", "unknown" or "known". A chosen id that this taxonomy lacks is passed over, but kept for the way back.
 */
export function readSide(side) {
  const { text, id } = chosenTerm(side);
  const reading = { side, text, id, senses: [] };
  if (!text) return { ...reading, status: "empty" };
  const byText = ask("senses", { concept: text });
  const named = byText.value?.rows ?? [];
  const needsId = id && byText.status !== "loading" && !named.some((one) => one.id === id);
  const answers = needsId ? [byText, ask("senses", { concept: id })] : [byText];
  if (answers.some((answer) => answer.status === "loading")) return { ...reading, status: "loading" };
  const failed = answers.find((answer) => answer.error && !isUnknown(answer));
  if (failed) return { ...reading, status: "failed", error: failed.error };
  const senses = [...(answers[1]?.value?.rows.filter((one) => one.id === id) ?? []), ...named];
  if (!senses.length) return { ...reading, status: "unknown", error: byText.error };
  const concept = senses.length === 1 ? senses[0] : senses.find((one) => one.id === id);
  return { ...reading, status: "known", senses, concept };
}

/** What the side's box shows: the user's own words, or the name in place of an id. */
export function termOf({ text, id, concept }) {
  return concept?.id === text ? { text: concept.name, id: text } : { text, id };
}

export function suggestionsFor({ side, error }) {
  return error.suggestions.map((text) => action(text, () => choose(asChoices(side, { text }))));
}

function senseButton({ side }, sense, shownId) {
  const hint = sense.semantic_types[0] ?? (sense.parents[0] && `under ${sense.parents[0].name}`);
  const attributes = {
    "aria-pressed": sense.id === shownId,
    "data-key": `${side} ${sense.id}`,
    onclick: () => choose({ [`${side}_id`]: sense.id }),
  };
  return el("button.chip", attributes, sense.name, " ", el("small", {}, [sense.id, hint].filter(Boolean).join(" · ")));
}

/** A line on how a side was understood, unless it is simply the concept's name or id. */
export function remarkOn(reading, shownId) {
  const { side, text, status, senses, concept } = reading;
  const line = (words, ...rest) => el(`div.side-${side}`, {}, el("span", {}, `“${text}” ${words}`), rest);
  if (senses.length > 1) return line("may mean:", senses.map((sense) => senseButton(reading, sense, shownId)));
  if (status === "unknown") {
    const suggestions = suggestionsFor(reading);
    return line(`names no concept, and is read as free text.${suggestions.length ? " Or did you mean:" : ""}`, suggestions);
  }
  const plain = !concept || concept.id === text || concept.name.toLowerCase() === text.toLowerCase();
  return !plain && line(`is ${concept.name} (${concept.id}) in ${state.choices.taxonomy}.`);
}
