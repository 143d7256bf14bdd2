// What the page knows of measures. A measure is a name with options, as in lin:ic=seco.

import { state } from "./state.js";

export const FREE_TEXT_MEASURE = "embedding";

const nameOf = (measure) => measure.split(":")[0].trim().toLowerCase();

/** Each option as [key, value]. A bare one has no value. */
export const optionsOf = (measure) =>
  measure.split(":").slice(1).map((option) => option.split("=").map((part) => part.trim()));

/** The measure's row of /api/measures. */
export const about = (measure) => state.overview.measures.find((one) => one.measure === nameOf(measure));

export const takesText = (measure) => nameOf(measure) === FREE_TEXT_MEASURE;

/** The measure without the options that name something, such as an IC, which `from` has and `to` lacks. */
export function carriedOver(measure, from, to) {
  const has = (taxonomy, [kind, name]) => taxonomy?.registered.some((one) => one.kind === kind && one.name === name);
  const options = optionsOf(measure);
  const kept = options.filter((option) => !has(from, option) || has(to, option));
  return kept.length === options.length ? measure : [nameOf(measure), ...kept.map((one) => one.join("="))].join(":");
}
