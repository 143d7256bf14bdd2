// The mentions of a text, each of which can be selected, corrected or removed.

import { el, refill } from "../core/dom.js";
import { choose, update } from "../core/state.js";
import { ConceptBox } from "../parts/concept-box.js";
import { FLAGS } from "./marked.js";

export class MentionList {
  element = el("ul", { id: "mentions" });

  /** The key of the mention that is being corrected. */
  #editing = null;
  #box = new ConceptBox({ id: "correction", label: "The right concept", placeholder: "The right concept", onPick: () => this.#picked() });

  /** `onCorrect` gets a mention's key, and its new `id` and `name` or else null. */
  constructor({ onSelect, onCorrect }) {
    this.onSelect = onSelect;
    this.onCorrect = onCorrect;
  }

  draw(mentions) {
    refill(this.element, [JSON.stringify(mentions), this.#editing], () => mentions.map((mention) => this.#row(mention)));
  }

  #row(mention) {
    const { key, id, name, text, side } = mention;
    const button = (kind, label, onclick) => el("button.plain", { "data-key": `${kind} ${key}`, "aria-label": `${label} ${text}`, onclick }, label);
    const select = el("input", { type: "checkbox", "data-key": `select ${key}`, "aria-label": `Compare ${name}`, onchange: () => this.onSelect(key) });
    select.checked = Boolean(side);
    const isEditing = key === this.#editing;
    return el(
      side ? `li.side-${side}` : "li",
      {},
      select,
      el(
        "div.about",
        {},
        el("button.link", { "data-key": `open ${key}`, onclick: () => choose({ concept: id }) }, name),
        FLAGS.filter((flag) => mention[flag]).map((flag) => el("span.flag", {}, flag)),
        el("small", {}, `“${text}” · ${id} · ${mention.corrected ? "corrected" : mention.confidence.toFixed(2)}`),
      ),
      button("edit", isEditing ? "Cancel" : "Correct", () => this.#edit(isEditing ? null : key)),
      button("remove", "Remove", () => this.onCorrect(key, null)),
      isEditing && this.#box.element,
    );
  }

  #edit(key) {
    this.#editing = key;
    this.#box.term = { text: "", id: "" };
    update();
    if (key) queueMicrotask(() => this.#box.input.focus()); // once the page has been drawn
  }

  #picked() {
    const { id, text } = this.#box.term;
    this.onCorrect(this.#editing, { id, name: text });
    this.#edit(null);
  }
}
