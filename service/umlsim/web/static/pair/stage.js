// The pair's picture, with its tools and legend.

import { el } from "../core/dom.js";
import { chosenMeasure, choose, state } from "../core/state.js";
import { Picture } from "../parts/picture.js";
import { namesAll } from "./comparison.js";
import { Sharing } from "./sharing.js";

/** An ancestor that is drawn without its name. */
const DOT = ".node:not(:has(text))";
const LEGEND = {
  "line-a": "Path from A",
  "line-b": "Path from B",
  "box-lcs": "Least common subsumer",
  "box-other": "Other ancestor",
};

export class Stage {
  #picture = new Picture((concept) => choose({ concept }));
  #sharing = new Sharing();
  #nameAll = el("input", {
    id: "name-all",
    type: "checkbox",
    onchange: () => choose({ name_all: this.#nameAll.checked ? "true" : "" }),
  });
  #nameAllLabel = el("label.check", {}, this.#nameAll, "Name every ancestor");
  #legend = el(
    "ul.legend",
    {},
    Object.entries(LEGEND).map(([look, meaning]) => el("li", {}, el(`i.${look}`), meaning)),
    el("li.last", {}, "Click a concept for details"),
  );
  element = el(
    "section",
    { id: "stage", "aria-label": "Picture" },
    el("div.tools", {}, this.#picture.zoomButtons, this.#nameAllLabel, this.#sharing.downloads, this.#sharing.queries),
    this.#picture.frame,
    this.#legend,
  );

  /** While the next picture is on its way, the last one stays, faded and out of reach. */
  draw({ drawn, evidence, pair }) {
    this.#picture.frame.inert = !drawn;
    this.#nameAll.checked = namesAll();
    this.#sharing.draw(evidence?.value && { ...pair, measure: chosenMeasure(), name_all: namesAll() }, drawn);
    if (!drawn) return;
    this.#picture.show(drawn.svg);
    this.#picture.mark(state.choices.concept);
    this.#nameAllLabel.hidden = !namesAll() && !this.#picture.frame.querySelector(DOT);
    this.#legend.classList.toggle("unseen", !drawn.lcs.length);
  }
}
