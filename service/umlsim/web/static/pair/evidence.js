// The chosen measure's score, and what it was made from.

import { bar, el, number, refill } from "../core/dom.js";
import { about } from "../core/measures.js";
import { tryAgain } from "../parts/messages.js";
import { percent } from "./scores.js";

const FACTS = {
  steps: "Steps between the two",
  via: "Steps through the LCS",
  shared: "Shared ancestors",
  either: "Ancestors of either",
  lcs_depth: "Depth of the LCS",
  lcs_mindepth: "Least depth of the LCS",
  a_depth: "Depth of A",
  b_depth: "Depth of B",
  max_depth: "Depth of the taxonomy",
  lcs_ic: "IC of the LCS",
  a_ic: "IC of A",
  b_ic: "IC of B",
};

function headline(measure, { status, value }) {
  const [name, ...options] = (value?.measure ?? measure).split(":");
  const title = el("h2", {}, name, options.map((one) => [" ", el("small", {}, one)]));
  const score = status === "loading" ? el("div.spinner") : number(value?.score ?? null);
  return [el("div", {}, title, el("p.quiet", {}, about(measure)?.source)), el("div", { id: "score" }, score)];
}

function standing(percentile) {
  const words = percentile ? ["Closer than ", el("b", {}, percent(percentile)), " of random pairs"] : "No closer than any random pair";
  return [bar(percentile / 100), el("p", {}, words)];
}

function working(why) {
  const largest = Math.max(...why.shared.map((one) => Math.abs(one.contribution)));
  const part = (one) =>
    el("li", {}, el("span", {}, one.text), bar(Math.abs(one.contribution) / largest), el("b", {}, number(one.contribution)));
  const fact = ([name, value]) =>
    el("div", {}, el("dt", {}, FACTS[name] ?? name.replaceAll("_", " ")), el("dd", {}, number(value)));
  return [
    why.note && el("p.note", {}, why.note),
    why.working && el("p.working", {}, why.working),
    el("dl.facts", {}, Object.entries(why.facts).map(fact)),
    why.shared.length && [el("h3", {}, "What the two share"), el("ol.shared", {}, why.shared.map(part))],
  ];
}

function details(measure, { value, error }) {
  if (value) return working(value);
  if (error) return [el("p.note", { role: "alert" }, error.message), el("div.actions", {}, tryAgain())];
  return !about(measure)?.by_hierarchy && el("p.note.quiet", {}, "The first use of a measure can take a minute.");
}

export class Evidence {
  #headline = el("div.headline", { "aria-live": "polite" });
  #standing = el("div.standing");
  summary = el("section", { id: "summary", "aria-label": "Score" }, this.#headline, this.#standing);
  details = el("section", { id: "evidence", "aria-label": "Working", tabindex: 0 });

  draw(measure, answer, percentile) {
    refill(this.#headline, [measure, answer], () => headline(measure, answer));
    refill(this.#standing, [percentile], () => percentile !== null && standing(percentile));
    refill(this.details, [measure, answer], () => details(measure, answer));
  }
}
