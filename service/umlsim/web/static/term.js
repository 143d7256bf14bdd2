// A box for a concept, with suggestions as one types.

import { get, latestOnly } from "./api.js";
import { el, fill } from "./dom.js";

const PAUSE_MS = 80;

export class TermBox {
  #rows = [];
  #active = -1;
  #meant = "";
  #timer;
  #signal = latestOnly();

  constructor(input, taxonomy, onPick) {
    Object.assign(this, { input, taxonomy, onPick });
    this.list = el("ul.suggestions", { id: `${input.id}-suggestions`, role: "listbox", tabindex: -1 });
    this.list.ariaLabel = "Suggestions";
    this.list.onmousedown = (event) => event.preventDefault(); // the box keeps the focus
    input.after(this.list);
    Object.assign(input, { role: "combobox", ariaAutoComplete: "list" });
    input.setAttribute("aria-controls", this.list.id);
    input.oninput = () => this.#typed();
    input.onkeydown = (event) => this.#key(event);
    input.onfocus = () => input.select();
    input.onblur = () => this.close();
    this.close();
  }

  /** What the box stands for: the id or term behind the name that it shows, or else what was typed. */
  get value() {
    return this.#meant || this.input.value.trim();
  }

  show(value, name = value) {
    this.#meant = value;
    this.input.value = name;
  }

  close() {
    clearTimeout(this.#timer);
    this.#signal();
    this.#offer([]);
  }

  #typed() {
    this.#meant = "";
    this.#highlight(-1);
    clearTimeout(this.#timer);
    if (this.value) this.#timer = setTimeout(() => this.#suggest(), PAUSE_MS);
    else this.close();
  }

  async #suggest() {
    const signal = this.#signal();
    try {
      const { rows } = await get("find", { text: this.input.value, k: 8, taxonomy: this.taxonomy() }, signal);
      this.#offer(rows, rows.length ? "" : "No concept has a term like that.");
    } catch (error) {
      if (!signal.aborted) this.#offer([], error.message);
    }
  }

  #offer(rows, message = "") {
    this.#rows = rows;
    const options = rows.map((row, place) => {
      const hint = [row.term !== row.name && row.term, !row.in_taxonomy && "outside this taxonomy"];
      return el(
        "li",
        { role: "option", id: `${this.list.id}-${place}`, onclick: () => this.#pick(row) },
        el("span", {}, row.name, hint.filter(Boolean).map((text) => el("small", {}, text))),
        el("code", {}, row.id),
      );
    });
    fill(this.list, options, message && el("li.quiet", { role: "presentation" }, message));
    this.list.hidden = !this.list.children.length;
    this.input.ariaExpanded = !this.list.hidden;
    this.#highlight(-1);
  }

  #highlight(place) {
    this.#active = place;
    this.#rows.forEach((_, index) => (this.list.children[index].ariaSelected = index === place));
    this.input.setAttribute("aria-activedescendant", this.list.children[place]?.id ?? "");
    this.list.children[place]?.scrollIntoView({ block: "nearest" });
  }

  #pick(row) {
    this.show(row.id, row.name);
    this.close();
    this.onPick();
  }

  #key(event) {
    const count = this.#rows.length;
    if (event.key === "ArrowDown" && count) this.#highlight((this.#active + 1) % count);
    else if (event.key === "ArrowDown") this.#suggest();
    else if (event.key === "ArrowUp" && count) this.#highlight((this.#active < 1 ? count : this.#active) - 1);
    else if (event.key === "Enter" && this.#active >= 0) this.#pick(this.#rows[this.#active]);
    else if (event.key === "Escape" && !this.list.hidden) this.close();
    else return;
    event.preventDefault();
  }
}
