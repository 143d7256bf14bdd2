// The address holds all of the state, so that links and Back work.

import { query } from "./api.js";

const KEYS = ["a", "b", "taxonomy", "measure", "concept", "name_all"];

export function state() {
  const given = new URLSearchParams(location.search);
  return Object.fromEntries(KEYS.map((key) => [key, given.get(key) ?? ""]));
}

export function go(changes) {
  const next = query({ ...state(), ...changes }).toString();
  if (next !== query(state()).toString()) history.pushState(null, "", `?${next}`);
  dispatchEvent(new PopStateEvent("popstate"));
}
