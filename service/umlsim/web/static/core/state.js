// The page's one state. Everything on the page is drawn from it, and from the answers that belong to it.

export const DEFAULT_MEASURE = "lin";

const fromAddress = () => Object.fromEntries(new URLSearchParams(location.search));

export const state = {
  /** The user's choices, as texts. The address mirrors them, so that links and Back work. */
  choices: fromAddress(),
  /** The server's `taxonomies`, its `default` one and its `measures`; null until it has said. */
  overview: null,
  /** Why there is no overview. */
  failure: null,
  /** What changed without the user's asking. It shows until their next choice. */
  notice: "",
  /** Why requests are being held back, while they are. */
  delay: "",
};

/** The overview's row for the chosen taxonomy, if there is one of that name. */
export const chosenTaxonomy = () => state.overview?.taxonomies.find((one) => one.name === state.choices.taxonomy);

export const chosenMeasure = () => state.choices.measure || DEFAULT_MEASURE;

/** Fires "change" when the page is to be drawn again, and "choice" when the user has chosen something. */
export const events = new EventTarget();

let drawPending = false;

export function update(changes = {}) {
  Object.assign(state, changes);
  if (drawPending) return;
  drawPending = true;
  queueMicrotask(() => {
    drawPending = false;
    events.dispatchEvent(new Event("change"));
  });
}

/** The address of the current choices with some changed. An empty one is left out. */
export function addressWith(changes) {
  return `?${new URLSearchParams(Object.entries({ ...state.choices, ...changes }).filter(([, value]) => value))}`;
}

let noticeMayBeUnread = false;

/** Tell of a change in the database. This outlasts one choice, which may be the click that returned to the page. */
export function announce(notice) {
  noticeMayBeUnread = true;
  update({ notice });
}

function followAddress(notice = "") {
  const choices = fromAddress();
  const unread = noticeMayBeUnread && choices.taxonomy === state.choices.taxonomy ? state.notice : "";
  noticeMayBeUnread = false;
  update({ choices, notice: notice || unread });
  events.dispatchEvent(new Event("choice"));
}

/** Change some choices, as a step that Back undoes. */
export function choose(changes, notice = "") {
  if (addressWith(changes) !== addressWith({})) history.pushState(null, "", addressWith(changes));
  followAddress(notice);
}

/** Write into the address what the user left to a default, so that it means the same on any server. */
export function spellOut(changes) {
  history.replaceState(null, "", addressWith(changes));
  update({ choices: fromAddress() });
}

addEventListener("popstate", () => followAddress());
