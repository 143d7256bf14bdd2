// The chosen measure's evidence, and every measure's score among those of random pairs.

import { go } from "./address.js";
import { get } from "./api.js";
import { bar, byId, el, fill, number } from "./dom.js";

const ASK_AGAIN_MS = 700;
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

const percent = (value) => (value > 99.9 ? ">99.9%" : `${value.toFixed(1)}%`);

export class Scores {
  #rows = new Map();
  #standing = el("div.standing");
  #lacking = new Map();
  #reasons = el("div.reasons");

  constructor(measures) {
    this.measures = measures;
    this.groups = [...Map.groupBy(measures.filter((one) => one.shown), (one) => one.group)].map(([name, some]) => ({
      names: some.map((one) => one.measure),
      name,
    }));
    const row = (name) => {
      const button = el("button.score", { "data-measure": name, onclick: () => go({ measure: name }) });
      this.#rows.set(name, button);
      return button;
    };
    fill(
      byId("standings"),
      el("div.score.heads", {}, el("h2", {}, "All measures"), el("span", {}, "Random pairs that are less close")),
      this.groups.map((group) => el("div.group", {}, el("h3", {}, group.name), group.names.map(row))),
      this.#reasons,
    );
  }

  /** What is known of a measure, given with or without options. */
  about(measure) {
    return this.measures.find((one) => one.measure === measure.split(":")[0].trim().toLowerCase());
  }

  showWaiting(measure) {
    this.#headline(measure, el("div.spinner"), el("p.quiet", {}, "The first use of a measure can take a minute."));
  }

  showError(measure, error) {
    this.#headline(measure, "—", el("p.note", {}, error.message));
  }

  showEvidence(why) {
    const largest = Math.max(...why.shared.map((one) => Math.abs(one.contribution)));
    const part = (one) =>
      el("li", {}, el("span", {}, one.text), bar(Math.abs(one.contribution) / largest), el("b", {}, number(one.contribution)));
    const fact = ([name, value]) =>
      el("div", {}, el("dt", {}, FACTS[name] ?? name.replaceAll("_", " ")), el("dd", {}, number(value)));
    this.#headline(
      why.measure,
      number(why.score),
      this.#standing,
      why.note && el("p.note", {}, why.note),
      why.working && el("p.working", {}, why.working),
      el("dl.facts", {}, Object.entries(why.facts).map(fact)),
      why.shared.length && [el("h3", {}, "What the two share"), el("ol.shared", {}, why.shared.map(part))],
    );
  }

  #headline(measure, score, ...rest) {
    const [name, ...options] = measure.split(":");
    const heading = el("h2", {}, name, options.map((one) => [" ", el("small", {}, one)]));
    const title = el("div", {}, heading, el("p.quiet", {}, this.about(measure)?.source));
    fill(byId("evidence"), el("div.headline", {}, title, el("div", { id: "score" }, score)), rest);
  }

  /** Each group is asked for on its own, so that a slow one holds up no other. */
  load(pair, chosen, signal) {
    this.chosen = chosen;
    fill(this.#standing);
    fill(this.#reasons);
    this.#lacking.clear();
    for (const [measure, button] of this.#rows) {
      button.ariaPressed = measure === chosen;
      this.#show({ measure, state: "waiting", score: null, percentile: null, note: "" });
    }
    const extra = this.#rows.has(chosen) ? [] : [{ names: [chosen] }];
    for (const group of [...this.groups, ...extra]) {
      this.#loadGroup(pair, group.names, signal).catch((error) => {
        if (signal.aborted) return;
        group.names.forEach((measure) => this.#show({ measure, state: "unavailable", percentile: null, note: error.message }));
      });
    }
  }

  async #loadGroup(pair, names, signal) {
    while (names.length) {
      const { rows } = await get("standings", { ...pair, measure: names }, signal);
      rows.forEach((row) => this.#show(row));
      names = rows.filter((row) => row.state === "preparing").map((row) => row.measure);
      if (names.length) await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
    }
  }

  #show({ measure, state, score, percentile, note }) {
    const placed = percentile !== null;
    if (measure === this.chosen && placed) {
      const said = percentile ? ["Closer than ", el("b", {}, percent(percentile)), " of random pairs"] : "No closer than any random pair";
      fill(this.#standing, bar(percentile / 100), el("p", {}, said));
    }
    const button = this.#rows.get(measure);
    if (!button) return;
    if (state === "unavailable") {
      this.#lacking.set(note, [...(this.#lacking.get(note) ?? []), measure]);
      const reason = ([why, names]) => el("p.quiet.note", {}, el("b", {}, names.join(", ")), ": ", why);
      fill(this.#reasons, el("h3", {}, "Not available"), [...this.#lacking].map(reason));
    }
    button.dataset.state = state;
    button.title = note || this.about(measure).formula;
    fill(
      button,
      el("span", {}, measure),
      el("b", {}, state === "ready" && number(score)),
      state === "preparing" ? el("span.quiet", {}, "preparing…") : bar((percentile ?? 0) / 100),
      el("span.quiet", {}, placed && percent(percentile)),
    );
  }
}
