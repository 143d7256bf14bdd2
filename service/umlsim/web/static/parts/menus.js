// The menus of taxonomies and of measures.

import { el, refill } from "../core/dom.js";
import { carriedOver } from "../core/measures.js";
import { chosenMeasure, chosenTaxonomy, choose, state } from "../core/state.js";

const option = (value) => el("option", { value }, value);

export class Menu {
  constructor(id, label, onChoice) {
    this.select = el("select", { id, onchange: () => onChoice(this.select.value) });
    this.element = el("label.choice", {}, el("span", {}, label), this.select);
  }

  /** A choice that is not on offer, as from the address, is added. */
  show(chosen, offered, inputs, build) {
    const extra = chosen && !offered.includes(chosen) && chosen;
    refill(this.select, [extra, ...inputs], () => [build(), extra && option(extra)]);
    this.select.value = chosen;
  }
}

/** Move to another taxonomy, with the `changes` that the view needs for that. */
export function chooseTaxonomy(name, changes = {}) {
  const target = state.overview.taxonomies.find((one) => one.name === name);
  const before = state.choices.measure ?? "";
  const measure = carriedOver(before, chosenTaxonomy(), target);
  const notice = measure === before ? "" : `${name} lacks what ${before} needs, so the measure is now ${measure}.`;
  choose({ ...changes, taxonomy: name, measure, concept: "" }, notice);
}

export class TaxonomyMenu extends Menu {
  constructor(onChoice) {
    super("taxonomy", "Taxonomy", onChoice);
  }

  draw() {
    const names = state.overview?.taxonomies.map((one) => one.name) ?? [];
    this.show(state.choices.taxonomy ?? "", names, names, () => names.map(option));
  }
}

/** The measures by group, and those that take an IC once more for each that the taxonomy has. */
function measureGroups() {
  const measures = state.overview?.measures ?? [];
  const names = (some, suffix = "") => some.map((one) => one.measure + suffix);
  const withIc = measures.filter((one) => one.by_hierarchy && one.options.split(", ").includes("ic"));
  const ics = chosenTaxonomy()?.registered.filter((one) => one.kind === "ic") ?? [];
  return [
    ...[...Map.groupBy(measures, (one) => one.group)].map(([label, some]) => [label, names(some)]),
    ...ics.map(({ name }) => [`IC: ${name}`, names(withIc, `:ic=${name}`)]),
  ];
}

export class MeasureMenu extends Menu {
  constructor(onChoice = (measure) => choose({ measure })) {
    super("measure", "Measure", onChoice);
  }

  draw() {
    const groups = measureGroups();
    const offered = groups.flatMap(([, names]) => names);
    const build = () => groups.map(([label, names]) => el("optgroup", { label }, names.map(option)));
    this.show(chosenMeasure(), offered, offered, build);
  }
}
