// Taking a pair elsewhere: as a file, as Cypher, or to Neo4j Browser.

import { byId, el, toast } from "../core/dom.js";
import { requestOfTaxonomy } from "../core/overview.js";

const FORMATS = ["svg", "png", "pdf"];
const NAME_PART_LENGTH = 60;
const KEEP_FILE_MS = 60_000;

/** Its words, as many whole ones as fit. */
function forFileName(text) {
  const joined = text.replace(/[^\p{L}\p{N}]+/gu, "_");
  if (joined.length <= NAME_PART_LENGTH) return joined;
  return joined.slice(0, NAME_PART_LENGTH + 1).replace(/(.)_[^_]*$/, "$1");
}

async function download(picture, format) {
  const response = await requestOfTaxonomy("picture", { ...picture, format });
  const address = URL.createObjectURL(await response.blob());
  const name = [picture.a, picture.b, picture.measure].map(forFileName).join("-");
  el("a", { href: address, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(address), KEEP_FILE_MS);
}

async function copy(cypher) {
  try {
    await navigator.clipboard.writeText(cypher);
    toast("The query is copied.");
  } catch {
    // Browsers keep the clipboard from plain HTTP on other machines.
    byId("cypher").value = cypher;
    byId("cypher-dialog").showModal();
    byId("cypher").select();
  }
}

/** The link is asked for now, because Neo4j may have moved to another port since the pair was shown. */
async function openBrowser({ a, b }) {
  const tab = open(); // at once, or it would be blocked as a pop-up
  if (!tab) throw new Error("The browser blocked the new tab.");
  tab.opener = null;
  tab.document.body.textContent = "Opening Neo4j Browser…";
  try {
    const response = await requestOfTaxonomy("explain", { a: a.id, b: b.id });
    tab.location = (await response.json()).browser;
  } catch (error) {
    tab.close();
    throw error;
  }
}

export class Sharing {
  #picture = null;
  #why = null;

  constructor() {
    const button = (attributes, label, act) =>
      el("button", { ...attributes, disabled: "", onclick: () => act().catch((error) => toast(error.message)) }, label);
    const downloads = FORMATS.map((format, place) => {
      const name = format.toUpperCase();
      return button({ "aria-label": `Download ${name}` }, place ? name : `↓ ${name}`, () => download(this.#picture, format));
    });
    this.downloads = el("div.cluster.last", { role: "group", "aria-label": "Download the picture" }, downloads);
    this.queries = el(
      "div.cluster",
      {},
      button({ id: "copy" }, "Copy Cypher", () => copy(this.#why.cypher)),
      button({ id: "browser" }, "Neo4j Browser ↗", () => openBrowser(this.#why)),
    );
  }

  /** `picture` has the arguments of a download, and `why` is an explanation. Either is false while it is not current. */
  draw(picture, why) {
    this.#picture = picture;
    this.#why = why;
    for (const button of this.downloads.children) button.disabled = !picture;
    for (const button of this.queries.children) button.disabled = !why?.cypher;
  }
}
