// Taking a view elsewhere: as a file, as Cypher, or to Neo4j Browser.

import { request } from "./api.js";
import { byId, toast } from "./dom.js";

async function download(view, format) {
  const address = URL.createObjectURL(await (await request("picture", { ...view, format })).blob());
  const name = [view.a, view.b, view.measure].map((part) => part.replace(/[^\p{L}\p{N}]+/gu, "_").slice(0, 60)).join("-");
  Object.assign(document.createElement("a"), { href: address, download: `${name}.${format}` }).click();
  URL.revokeObjectURL(address);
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

export function offerToShare(view, why) {
  for (const button of document.querySelectorAll("[data-format]")) {
    button.onclick = () => download(view, button.dataset.format).catch((error) => toast(error.message));
  }
  byId("cypher-tools").hidden = !why.cypher;
  byId("copy").onclick = () => copy(why.cypher);
  byId("browser").href = why.browser ?? "";
}
