// The frame around every view: the tabs, the taxonomy and its release, notices, and the concept panel.

import { drawWithAnswers, retryFailures } from "./core/answers.js";
import { byId, count, el, fill, refill } from "./core/dom.js";
import { loadOverview } from "./core/overview.js";
import { addressWith, chosenTaxonomy, choose, events, state } from "./core/state.js";
import { ConceptPanel } from "./parts/concept-panel.js";
import { TaxonomyMenu, chooseTaxonomy } from "./parts/menus.js";
import { action, failure, loading, trouble, tryAgain } from "./parts/messages.js";
import VIEW_NAMES from "./views/index.js";

const modules = await Promise.all(VIEW_NAMES.map((name) => import(`./views/${name}.js`)));
const views = new Map(VIEW_NAMES.map((name, place) => [name, new modules[place].default()]));
let view = null;

const drafts = () => view.submitDrafts?.() ?? {};
const taxonomies = new TaxonomyMenu((name) => chooseTaxonomy(name, drafts()));
const panel = new ConceptPanel();
const tabs = new Map(VIEW_NAMES.map((name) => [name, makeTab(name)]));

function makeTab(name) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // the link opens elsewhere
    event.preventDefault();
    choose({ ...drafts(), view: name, concept: "" });
  };
  return el("a", { onclick }, views.get(name).constructor.title);
}

function describeRelease({ vocabulary, version, concepts }) {
  return [vocabulary, " ", el("span.version", {}, version), el("span.size", {}, ` · ${count(concepts)} concepts`)];
}

function drawFrame(viewName, taxonomy) {
  for (const [name, tab] of tabs) {
    tab.href = addressWith({ view: name, concept: "" });
    tab.ariaCurrent = name === viewName ? "page" : null;
  }
  taxonomies.draw();
  refill(byId("release"), [taxonomy], () => taxonomy && describeRelease(taxonomy));
  const notice = state.delay || state.notice;
  refill(byId("notice"), [notice], () => notice);
}

/** Why no view can be drawn. */
function obstacle() {
  if (state.failure) return failure(state.failure);
  if (!state.overview) return loading();
  const names = state.overview.taxonomies.map((one) => one.name);
  if (!names.length) return trouble("Nothing is loaded yet", "Run “umlsim load FILE”, or “umlsim demo”.", tryAgain());
  const others = names.map((name) => action(name, () => chooseTaxonomy(name, drafts())));
  return trouble("No such taxonomy", `The database has no taxonomy ${state.choices.taxonomy}. It has these:`, others);
}

function draw() {
  const viewName = views.has(state.choices.view) ? state.choices.view : VIEW_NAMES[0];
  const taxonomy = chosenTaxonomy();
  if (view !== views.get(viewName)) {
    view = views.get(viewName);
    fill(byId("controls"), view.controls);
    fill(byId("content"), view.element);
    view.enter?.();
  }
  drawFrame(viewName, taxonomy);
  byId("content").hidden = !taxonomy;
  byId("obstacle").hidden = Boolean(taxonomy);
  refill(byId("obstacle"), [state.failure, state.overview, state.choices.taxonomy], () => !taxonomy && obstacle());
  const title = taxonomy && view.draw();
  document.title = title ? `${title} · umlsim` : "umlsim";
  panel.draw((concept) => view.conceptActions?.(concept));
}

fill(byId("tabs"), [...tabs.values()]).hidden = tabs.size < 2;
byId("release").after(taxonomies.element);
byId("content").after(panel.element);

events.addEventListener("change", () => drawWithAnswers(draw));
events.addEventListener("choice", () => {
  retryFailures();
  loadOverview();
});
// The database may have changed while the user was elsewhere. A timer would keep restarting a stopped Neo4j.
addEventListener("focus", () => state.overview && loadOverview());
taxonomies.select.addEventListener("focus", () => state.overview && loadOverview());
taxonomies.element.addEventListener("pointerenter", () => state.overview && loadOverview());
loadOverview();
