// The panel about one concept.

import { go } from "./address.js";
import { get, latestOnly } from "./api.js";
import { byId, el, fill, number } from "./dom.js";

const SHOWN_AT_FIRST = 8;
const panel = byId("concept");
const signalOf = latestOnly();
let opener = null;

const link = (concept, detail) =>
  el("li", {}, el("button.link", { onclick: () => go({ concept: concept.id }) }, concept.name), detail && el("span.quiet", {}, detail));

function section(title, items, total = items.length) {
  const rest = items.slice(SHOWN_AT_FIRST);
  const more = el("summary", {}, `${rest.length} more`, total > items.length && `, of ${total} in all`);
  return items.length && [
    el("h3", {}, title),
    el("ul", {}, items.slice(0, SHOWN_AT_FIRST)),
    rest.length && el("details", {}, more, el("ul", {}, rest)),
  ];
}

function frame(title, ...content) {
  const close = el("button.plain", { "aria-label": "Close", onclick: () => go({ concept: "" }) }, "✕");
  fill(panel, el("div.headline", {}, el("h2", {}, title), close), content);
}

function describe(concept, nearest) {
  const figures = concept.depth ? [`depth ${concept.depth}`, `IC ${concept.ic.toFixed(2)}`] : ["outside this taxonomy"];
  const use = (side) => {
    const name = side.toUpperCase();
    return el(`button.side-${side}`, { onclick: () => go({ [side]: concept.id, concept: "" }) }, `Make it ${name}`);
  };
  const stored = Map.groupBy(concept.stored, (one) => `Stored neighbours · ${one.run} · ${one.measure}`);
  frame(
    concept.name,
    el("p.quiet", {}, [concept.id, ...figures, ...concept.semantic_types].join(" · ")),
    el("div.actions", {}, use("a"), use("b")),
    concept.definitions.map((one) => el("p.definition", {}, one.text, " ", el("small.quiet", {}, one.source))),
    section("Synonyms", concept.synonyms.map((text) => el("li", {}, text))),
    section("Parents", concept.parents.map((one) => link(one))),
    section("Children", concept.children.map((one) => link(one)), concept.child_count),
    [...stored].map(([title, some]) => section(title, some.map((one) => link(one, number(one.score))))),
    nearest,
    concept.codes.length && [el("h3", {}, "Codes"), el("p.quiet", {}, concept.codes.join(", "))],
  );
}

export async function showConcept(concept, taxonomy, measure) {
  const signal = signalOf();
  if (!concept) {
    const hadFocus = panel.contains(document.activeElement);
    panel.hidden = true;
    if (hadFocus) opener?.focus();
    return;
  }
  if (panel.hidden) {
    opener = document.activeElement;
    frame("Loading…");
    panel.hidden = false;
  }
  panel.focus();
  const title = `Nearest by ${measure}`;
  const nearest = el("div", { id: "nearest" }, el("h3", {}, title), el("p.quiet", {}, "Searching…"));
  try {
    const [found] = (await get("concept", { concept, taxonomy }, signal)).rows;
    describe(found, nearest);
    panel.scrollTop = 0;
    const { rows } = await get("nearest", { concept: found.id, taxonomy, measure, k: SHOWN_AT_FIRST }, signal);
    fill(nearest, section(title, rows.map((one) => link(one, number(one.score)))));
  } catch (error) {
    if (signal.aborted) return;
    const message = el("p.note", {}, error.message);
    if (nearest.isConnected) fill(nearest, el("h3", {}, title), message);
    else frame(concept, message);
  }
}
