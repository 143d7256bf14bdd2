// The explorer: controls change the address, and the page follows the address.

import { go, state } from "./address.js";
import { get, latestOnly } from "./api.js";
import { showConcept } from "./concept.js";
import { byId, el, fill } from "./dom.js";
import { Picture } from "./picture.js";
import { Scores } from "./scores.js";
import { offerToShare } from "./sharing.js";
import { TermBox } from "./term.js";

const DEFAULT_MEASURE = "lin";
const DEEPEST_LCS_MEASURE = "wup";
const FREE_TEXT_MEASURE = "embedding";
const SIDES = ["a", "b"];

const picture = new Picture(byId("picture"), (concept) => go({ concept }));
const boxes = Object.fromEntries(SIDES.map((side) => [side, new TermBox(byId(side), () => byId("taxonomy").value, compare)]));
const signalOf = latestOnly();
const registered = new Map();
let scores, taxonomies, shown;

const setPhase = (phase) => (document.body.dataset.state = phase);
const option = (value) => el("option", { value }, value);

function compare() {
  SIDES.forEach((side) => boxes[side].close());
  const empty = SIDES.find((side) => !boxes[side].value);
  if (empty) byId(empty).focus();
  else go({ a: boxes.a.value, b: boxes.b.value, taxonomy: byId("taxonomy").value, concept: "" });
}

function choose(select, value) {
  if (![...select.options].some((one) => one.value === value)) select.append(option(value));
  select.value = value;
}

/** The measures by group, and those that take an IC once more for each that the taxonomy has. */
async function offerMeasures(taxonomy, signal) {
  if (!registered.has(taxonomy)) registered.set(taxonomy, (await get("registered", { taxonomy }, signal)).rows);
  const named = (some, suffix = "") => some.map((one) => option(one.measure + suffix));
  const withIc = scores.measures.filter((one) => one.by_hierarchy && one.options.split(", ").includes("ic"));
  const ics = registered.get(taxonomy).filter((one) => one.kind === "ic");
  const chosen = byId("measure").value;
  fill(
    byId("measure"),
    [...Map.groupBy(scores.measures, (one) => one.group)].map(([label, some]) => el("optgroup", { label }, named(some))),
    ics.map(({ name }) => el("optgroup", { label: `IC: ${name}` }, named(withIc, `:ic=${name}`))),
  );
  choose(byId("measure"), chosen);
}

function showSenses(view, why) {
  const chip = (side, sense) => {
    const hint = sense.semantic_types[0] ?? (sense.parents[0] && `under ${sense.parents[0].name}`);
    const attributes = { "aria-pressed": sense.id === why[side].id, onclick: () => go({ [side]: sense.id }) };
    return el("button.chip", attributes, sense.name, " ", el("small", {}, [sense.id, hint].filter(Boolean).join(" · ")));
  };
  const row = (side) =>
    el(`div.side-${side}`, {}, el("span", {}, `“${view[side]}” may mean:`), why.senses[side].map((one) => chip(side, one)));
  fill(byId("senses"), SIDES.filter((side) => why.senses[side].length).map(row));
}

function showTrouble(error, view = {}) {
  const unknown = error.type === "UnknownConcept";
  const action = (label, onclick) => el("button", { onclick }, label);
  const replace = async (term) => {
    const firstIsKnown = await get("concept", { concept: view.a, taxonomy: view.taxonomy }).catch(() => false);
    go({ [firstIsKnown ? "b" : "a"]: term });
  };
  const asFreeText = unknown && view.measure !== FREE_TEXT_MEASURE && scores.about(FREE_TEXT_MEASURE);
  fill(
    byId("trouble"),
    el("h2", {}, unknown ? "No such concept" : "That did not work"),
    el("p", {}, error.message),
    el(
      "div.actions",
      {},
      error.suggestions?.map((term) => action(term, () => replace(term))),
      !unknown && action("Try again", () => location.reload()),
    ),
    asFreeText && el("button.link", { onclick: () => go({ measure: FREE_TEXT_MEASURE }) }, "Score it as free text instead"),
  );
  fill(byId("senses"));
  shown = null;
  setPhase("error");
}

/** A hierarchy measure draws the picture at once. Free text, and the choice of a sense, wait for the chosen one. */
async function fetchPicture(view, signal) {
  const by = async (measure) => [await get("explain", { ...view, measure, svg: true }, signal), measure];
  if (scores.about(view.measure)?.by_hierarchy) return by(view.measure);
  const quick = await by(DEEPEST_LCS_MEASURE).catch((error) => (error.type === "UnknownConcept" ? null : Promise.reject(error)));
  if (!quick) return by(view.measure);
  const ambiguous = SIDES.some((side) => quick[0].senses[side].length);
  return ambiguous ? by(view.measure).catch((error) => (signal.aborted ? Promise.reject(error) : quick)) : quick;
}

async function showPair(view, signal) {
  setPhase(["pair", "updating"].includes(document.body.dataset.state) ? "updating" : "loading");
  const [why, drawnBy] = await fetchPicture(view, signal);
  const pair = { a: why.a.id ?? view.a, b: why.b.id ?? view.b, taxonomy: view.taxonomy };
  setPhase("pair");
  document.title = `${why.a.name} and ${why.b.name} · umlsim`;
  SIDES.forEach((side) => boxes[side].value === view[side] && boxes[side].show(view[side], why[side].name));
  showSenses(view, why);
  picture.show(why.svg);
  picture.mark(state().concept);
  byId("name-all-choice").hidden = !view.name_all && !byId("picture").querySelector(".node ellipse");
  byId("legend").hidden = !why.lcs.length;
  offerToShare({ ...view, ...pair }, why);
  scores.load(pair, view.measure, signal);
  if (drawnBy === view.measure) return scores.showEvidence(why);
  scores.showWaiting(view.measure);
  try {
    scores.showEvidence(await get("explain", { ...pair, measure: view.measure }, signal));
  } catch (error) {
    if (!signal.aborted) scores.showError(view.measure, error);
  }
}

function showWelcome(taxonomy) {
  const about = taxonomies.find((one) => one.name === taxonomy);
  fill(byId("release"), about && `The taxonomy ${taxonomy} has ${about.concepts.toLocaleString("en")} concepts.`);
  fill(byId("senses"));
  document.title = "umlsim";
  setPhase("welcome");
  byId(boxes.a.value ? "b" : "a").focus();
}

async function follow() {
  const { concept, ...view } = state();
  view.taxonomy ||= taxonomies.find((one) => one.default)?.name ?? "";
  view.measure ||= DEFAULT_MEASURE;
  showConcept(view.a && view.b && concept, view.taxonomy, view.measure);
  picture.mark(concept);
  if (JSON.stringify(view) === JSON.stringify(shown)) return;
  const [signal, isNewTaxonomy] = [signalOf(), view.taxonomy !== shown?.taxonomy];
  shown = view;
  SIDES.forEach((side) => boxes[side].value !== view[side] && boxes[side].show(view[side]));
  choose(byId("taxonomy"), view.taxonomy);
  choose(byId("measure"), view.measure);
  byId("name-all").checked = Boolean(view.name_all);
  try {
    if (isNewTaxonomy) await offerMeasures(view.taxonomy, signal);
    if (view.a && view.b) await showPair(view, signal);
    else showWelcome(view.taxonomy);
  } catch (error) {
    if (!signal.aborted) showTrouble(error, view);
  }
}

function changeTaxonomy() {
  const taxonomy = byId("taxonomy").value;
  const vocabulary = (name) => taxonomies.find((one) => one.name === name)?.vocabulary;
  // Another vocabulary has other ids, but may well have the same terms.
  const carried = (side) => (vocabulary(taxonomy) === vocabulary(shown?.taxonomy) ? boxes[side].value : byId(side).value);
  go({ taxonomy, a: carried("a"), b: carried("b"), concept: "" });
}

async function start() {
  const answers = await Promise.all([get("taxonomies"), get("measures")]);
  [taxonomies, scores] = [answers[0].rows, new Scores(answers[1].rows)];
  fill(byId("taxonomy"), taxonomies.map((one) => option(one.name)));
  addEventListener("popstate", follow);
  await follow();
}

byId("pair").onsubmit = (event) => {
  event.preventDefault();
  compare();
};
byId("swap").onclick = () => go({ a: boxes.b.value, b: boxes.a.value });
byId("taxonomy").onchange = changeTaxonomy;
byId("measure").onchange = (event) => go({ measure: event.target.value, a: boxes.a.value, b: boxes.b.value });
byId("name-all").onchange = (event) => go({ name_all: event.target.checked ? "true" : "" });
byId("example").onclick = () => get("example", { taxonomy: shown.taxonomy }).then(go, showTrouble);
byId("zoom-in").onclick = () => picture.zoom(1.25);
byId("zoom-out").onclick = () => picture.zoom(0.8);
byId("zoom-fit").onclick = () => picture.fit();
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.defaultPrevented && state().concept) go({ concept: "" });
});
start().catch(showTrouble);
