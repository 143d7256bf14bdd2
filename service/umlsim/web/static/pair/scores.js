// Every measure's score for the pair, among those of random pairs.

import { ask } from "../core/answers.js";
import { bar, el, number, refill } from "../core/dom.js";
import { state } from "../core/state.js";
import { tryAgain } from "../parts/messages.js";

const WAITING = { state: "waiting", score: null, percentile: null, note: "" };

export const percent = (value) => (value > 99.9 ? ">99.9%" : `${value.toFixed(1)}%`);

/** The standings of these measures, by name. */
function askStandings(pair, measures, cheapOnly = false) {
  const pollWhile = ({ rows }) => rows.some((row) => row.state === "preparing");
  const answer = pair ? ask("standings", { ...pair, measure: measures, cheap_only: cheapOnly }, { pollWhile }) : {};
  const blank = answer.error ? { ...WAITING, state: "failed", note: answer.error.message } : WAITING;
  return measures.map((measure, place) => [measure, answer.value?.rows[place] ?? blank]);
}

function cells(measure, { state: progress, score, percentile }) {
  const remark = { preparing: "preparing…", failed: "failed", idle: "click to prepare" }[progress];
  return [
    el("span", {}, measure),
    el("b", {}, progress === "ready" && number(score)),
    remark ? el("span.quiet", {}, remark) : bar((percentile ?? 0) / 100),
    el("span.quiet", {}, percentile !== null && percent(percentile)),
  ];
}

function reasons(title, standings) {
  const line = ([note, some]) => el("p.quiet.note", {}, el("b", {}, some.map(([name]) => name).join(", ")), ": ", note);
  return standings.length && [el("h3", {}, title), [...Map.groupBy(standings, ([, one]) => one.note)].map(line)];
}

export class Scores {
  #buttons = new Map();
  #list = el("div");
  #reasons = el("div.reasons");

  constructor(onChoice) {
    this.onChoice = onChoice;
    const heads = el("div.score.heads", {}, el("h2", {}, "All measures"), el("span", {}, "Random pairs less close"));
    this.element = el("section", { id: "standings", "aria-label": "All measures" }, heads, this.#list, this.#reasons);
  }

  /** `pair` is false until it is known. Returns the chosen measure's percentile, or null. */
  draw(pair, chosen, isFreeText) {
    const { measures } = state.overview;
    const groups = [...Map.groupBy(measures.filter((one) => one.shown), (one) => one.group)];
    const group = ([name, some]) => el("div.group", {}, el("h3", {}, name), some.map((one) => this.#button(one)));
    refill(this.#list, [measures], () => groups.map(group));

    // Each group is asked for on its own, so that a slow one holds up no other.
    const standings = new Map(groups.flatMap(([, some]) => askStandings(pair, some.map((one) => one.measure), true)));
    const listed = standings.get(chosen);
    const own = listed && listed.state !== "idle" ? listed : askStandings(pair, [chosen])[0][1];
    if (listed) standings.set(chosen, own);
    for (const [measure, standing] of standings) this.#drawRow(measure, standing, chosen, isFreeText);
    const having = (progress) => [...standings].filter(([, one]) => one.state === progress);
    const failed = having("failed");
    const unavailable = having("unavailable");
    refill(this.#reasons, [JSON.stringify([failed, unavailable])], () => [
      reasons("Failed", failed),
      failed.length && el("div.actions", {}, tryAgain()),
      reasons("Not available", unavailable),
    ]);
    return own.percentile;
  }

  #button({ measure, formula }) {
    const onclick = () => button.ariaDisabled !== "true" && this.onChoice(measure);
    const button = el("button.score", { "data-measure": measure, "data-formula": formula, onclick });
    this.#buttons.set(measure, button);
    return button;
  }

  #drawRow(measure, standing, chosen, isFreeText) {
    const button = this.#buttons.get(measure);
    button.ariaPressed = measure === chosen;
    button.ariaDisabled = isFreeText && standing.score === null && measure !== chosen;
    button.dataset.state = standing.state;
    button.title = standing.note || button.dataset.formula;
    // A row does not come back just to wait, which would shift the others.
    if (standing !== WAITING) button.hidden = standing.state === "unavailable";
    refill(button, [standing], () => cells(measure, standing));
  }
}
