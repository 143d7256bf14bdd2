// Keeps the state's list of taxonomies up to date, and lets through only the answers of the release that it names.

import { pause, request } from "./api.js";
import { announce, chosenTaxonomy, spellOut, state, update } from "./state.js";

const ATTEMPTS = 5;
const PAUSE_MS = 300;

const releaseOf = (taxonomy) => `${taxonomy.vocabulary} ${taxonomy.version}`.trim();

function describeChange(before, now) {
  if (!before || !now || before.revision === now.revision) return "";
  const change =
    releaseOf(before) === releaseOf(now)
      ? "was changed in the database"
      : `now holds ${releaseOf(now)}, in place of ${releaseOf(before)}`;
  return `The taxonomy ${now.name} ${change}. All that is shown is up to date.`;
}

const json = async (route) => (await request(route)).json();

async function load() {
  const { rows, default: defaultName } = await json("overview");
  const measures = state.overview?.measures ?? (await json("measures")).rows;
  const overview = { taxonomies: rows, default: defaultName, measures };
  if (JSON.stringify(overview) !== JSON.stringify(state.overview)) {
    const before = chosenTaxonomy();
    update({ overview, failure: null });
    const change = describeChange(before, chosenTaxonomy());
    if (change) announce(change);
  }
  if (!state.choices.taxonomy && defaultName) spellOut({ taxonomy: defaultName });
}

let loading = null;

/** If this fails, an earlier overview stays: the requests that rest on it report the trouble themselves. */
export function loadOverview() {
  update({ failure: null });
  loading ??= load()
    .catch((error) => update({ failure: state.overview ? null : error }))
    .finally(() => (loading = null));
  return loading;
}

/** A request about the chosen taxonomy. It fails, and never answers, if the page has moved to another revision. */
export async function requestOfTaxonomy(route, values, options = {}) {
  const { name, revision } = chosenTaxonomy();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const response = await request(route, { ...values, taxonomy: name }, options);
    if (response.headers.get("Umlsim-Revision") === revision) return response;
    await loadOverview();
    if (chosenTaxonomy()?.revision !== revision) break;
    await pause(PAUSE_MS); // it is the answer that was behind
  }
  throw new Error(`The taxonomy ${name} changed meanwhile. Try again.`);
}
