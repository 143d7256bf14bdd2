// A box for a concept, with suggestions as one types.

import { pause } from "../core/api.js";
import { el, fill } from "../core/dom.js";
import { loadOverview, requestOfTaxonomy } from "../core/overview.js";
import { chosenTaxonomy, state } from "../core/state.js";

const PAUSE_MS = 80;
const SUGGESTIONS = 8;

export class ConceptBox {
  #term = { text: "", id: "" };
  #choice = null;
  #edited = false;
  #rows = [];
  #active = -1;
  /** The search for what is in the box now, until its answer is in the list. */
  #search = null;

  /** `onPick` is called when a suggestion is taken, with whether the focus is already moving on. */
  constructor({ id, label, placeholder = "A term, an id or a code", tag, onPick }) {
    this.onPick = onPick;
    this.list = el("ul.suggestions", {
      id: `${id}-suggestions`,
      role: "listbox",
      tabindex: -1,
      "aria-label": "Suggestions",
      onmousedown: (event) => event.preventDefault(), // the box keeps the focus
    });
    this.remark = el("p.suggestions.quiet", { role: "status" });
    this.input = el("input", {
      id,
      placeholder,
      maxlength: 2000,
      spellcheck: false,
      autocomplete: "off",
      role: "combobox",
      "aria-label": label,
      "aria-autocomplete": "list",
      "aria-controls": this.list.id,
      oninput: () => this.#typed(),
      onkeydown: (event) => this.#key(event),
      onfocus: () => this.input.select(),
      onblur: () => this.#search?.taking || this.close(),
    });
    const badge = tag && el("label.tag", { for: id, "aria-hidden": true }, tag);
    this.element = el("div.term", {}, badge, this.input, this.list, this.remark);
    this.close();
  }

  /** The `text` in the box, and the `id` of the concept that it stands for, if that is settled. */
  get term() {
    return this.#edited ? { text: this.input.value.trim(), id: "" } : this.#term;
  }

  set term(term) {
    this.#term = term;
    this.#markEdited(false);
    if (this.input.value !== term.text) this.input.value = term.text;
  }

  /** Show the state's term. What the user has typed and not submitted stays until `choice` changes. */
  draw(choice, term) {
    if (!this.#edited || choice !== this.#choice) this.term = term;
    this.#choice = choice;
  }

  /** The term, which from now on is no longer a draft. */
  submit() {
    this.close();
    this.term = this.term;
    return this.term;
  }

  close() {
    this.#search?.controller.abort();
    this.#search = null;
    this.#active = -1;
    this.#offer([]);
  }

  #markEdited(edited) {
    this.#edited = edited;
    this.element.classList.toggle("edited", edited);
  }

  #typed() {
    this.#markEdited(true);
    this.#highlight(-1);
    if (this.term.text) this.#suggest();
    else this.close();
  }

  #suggest() {
    this.#search?.controller.abort();
    const controller = new AbortController();
    this.#search = { controller, taking: false, done: this.#find(controller.signal) };
  }

  async #find(signal) {
    let rows = [];
    let remark = "";
    try {
      await pause(PAUSE_MS);
      if (!state.overview && !state.failure) await loadOverview(); // typing may begin before the page has it
      if (!chosenTaxonomy()) throw state.failure ?? new Error("Choose a taxonomy first.");
      const response = await requestOfTaxonomy("find", { text: this.input.value, k: SUGGESTIONS }, { signal });
      ({ rows } = await response.json());
      if (!rows.length) remark = "No concept has a term like that.";
    } catch (error) {
      remark = error.message;
    }
    if (signal.aborted) return;
    this.#search = null;
    this.#offer(rows, remark);
  }

  #offer(rows, remark = "") {
    this.#rows = rows;
    const options = rows.map((row, place) => {
      const hints = [row.term !== row.name && row.term, !row.in_taxonomy && "outside this taxonomy"];
      return el(
        "li",
        { role: "option", id: `${this.list.id}-${place}`, onclick: () => this.#pick(row, false) },
        el("span", {}, row.name, hints.filter(Boolean).map((text) => el("small", {}, text))),
        el("code", {}, row.id),
      );
    });
    fill(this.list, options);
    fill(this.remark, remark);
    this.list.hidden = !rows.length;
    this.input.ariaExpanded = rows.length > 0;
    this.#highlight(Math.min(this.#active, rows.length - 1));
  }

  #highlight(place) {
    this.#active = place;
    const options = [...this.list.children];
    options.forEach((option, index) => (option.ariaSelected = index === place));
    this.input.setAttribute("aria-activedescendant", options[place]?.id ?? "");
    options[place]?.scrollIntoView({ block: "nearest" });
  }

  #pick(row, leaving) {
    this.term = { text: row.name, id: row.id };
    this.close();
    this.onPick(leaving);
  }

  /** Take the highlighted suggestion. A quick typist may ask for it before the list has come. */
  async #take(leaving) {
    const search = this.#search;
    if (search) {
      search.taking = true;
      await search.done;
      if (search.controller.signal.aborted) return;
    }
    const row = this.#rows[this.#active];
    if (row) this.#pick(row, leaving);
    else if (leaving) this.close();
  }

  #move(step) {
    if (!this.#rows.length && !this.#search) this.#suggest();
    const count = this.#search ? SUGGESTIONS : this.#rows.length;
    if (!count) return;
    const place = (Math.max(this.#active + step, -1) + count) % count;
    if (this.#search) this.#active = place; // the list on show is of an earlier text
    else this.#highlight(place);
  }

  #key(event) {
    if (event.isComposing) return;
    if (event.key === "Tab") {
      if (this.#active >= 0) this.#take(true);
      return;
    }
    if (event.key === "ArrowDown") this.#move(1);
    else if (event.key === "ArrowUp") this.#move(-1);
    else if (event.key === "Enter" && this.#active >= 0) this.#take(false);
    else if (event.key === "Escape" && (this.#rows.length || this.remark.textContent)) this.close();
    else return;
    event.preventDefault();
  }
}
