// The server's answers for the current state. Drawing asks for what it needs, and is run again when that arrives.

import { pause } from "./api.js";
import { loadOverview, requestOfTaxonomy } from "./overview.js";
import { chosenTaxonomy, update } from "./state.js";

const POLL_MS = 700;

export const LOADING = Object.freeze({ status: "loading" });

const requests = new Map();
const wanted = new Set();

function start(route, values, { post, pollWhile }) {
  const entry = { answer: LOADING, controller: new AbortController() };
  const { signal } = entry.controller;
  const settle = (answer) => {
    entry.answer = answer;
    if (!signal.aborted) update();
  };
  const poll = async () => {
    while (!signal.aborted) {
      const value = await (await requestOfTaxonomy(route, values, { post, signal })).json();
      settle({ status: "ready", value });
      if (!pollWhile?.(value)) return;
      await pause(POLL_MS);
    }
  };
  poll().catch((error) => settle({ status: "failed", error }));
  return entry;
}

/**
 * What the chosen taxonomy answers on a route: LOADING, {status: "ready", value} or {status: "failed", error}.
 * Call it while drawing. It gives the same object until there is news.
 * The options are `post`, and `pollWhile`, which says of a value whether to ask again.
 */
export function ask(route, values = {}, options = {}) {
  const key = JSON.stringify([chosenTaxonomy().revision, route, values]);
  wanted.add(key);
  if (!requests.has(key)) requests.set(key, start(route, values, options));
  return requests.get(key).answer;
}

function forget(test) {
  for (const [key, entry] of requests) {
    if (!test(key, entry.answer)) continue;
    entry.controller.abort();
    requests.delete(key);
  }
}

/** Run `draw`, then cancel and forget whatever it no longer asked for. */
export function drawWithAnswers(draw) {
  wanted.clear();
  draw();
  forget((key) => !wanted.has(key));
}

/** Ask again for what may succeed another time. */
export function retryFailures() {
  forget((_key, answer) => answer.status === "failed" && answer.error.type !== "UnknownConcept");
}

/** Ask again for everything. */
export function reload() {
  forget(() => true);
  loadOverview();
}
