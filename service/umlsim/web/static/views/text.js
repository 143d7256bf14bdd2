// A text with its concepts marked. The text stays in this tab: it may be a patient's, so it is never in the address.

import { ask } from "../core/answers.js";
import { el, refill } from "../core/dom.js";
import { chosenTaxonomy, update } from "../core/state.js";
import { failure, loading } from "../parts/messages.js";
import { comparison } from "../text/comparison.js";
import { markedText } from "../text/marked.js";
import { MentionList } from "../text/mention-list.js";

const MAX_CHARACTERS = 100_000;

const welcome = () =>
  el(
    "div.message",
    {},
    el("h2", {}, "Which concepts does a text mention?"),
    el("p", {}, "Paste a note or an abstract above. You can correct each concept that is found, and compare any two."),
  );

export default class TextView {
  static title = "Text";

  #text = "";
  /** The text and taxonomy that the corrections and the selection belong to. */
  #subject = "";
  /** By a mention's key: the concept that the user gave it, or null if they removed it. */
  #corrections = new Map();
  /** The keys of the last two mentions that were selected. */
  #selected = [];

  #input = el("textarea", {
    id: "document",
    rows: 3,
    placeholder: "Paste a text",
    "aria-label": "Text",
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && this.#submit(event),
  });
  #message = el("div.fills");
  #marked = el("div", { id: "marked" });
  #comparison = el("div", { id: "text-comparison", role: "status" });
  #list = new MentionList({ onSelect: (key) => this.#toggle(key), onCorrect: (key, concept) => this.#correct(key, concept) });
  #result = el("div.annotated", { hidden: "" }, this.#marked, el("section", { "aria-label": "Concepts" }, this.#comparison, this.#list.element));

  controls = el("form", { id: "text-form", onsubmit: (event) => this.#submit(event) }, this.#input, el("button.primary", {}, "Find concepts"));
  element = el("div.view", {}, this.#message, this.#result);

  enter() {
    if (!this.#text) this.#input.focus();
  }

  draw() {
    const subject = JSON.stringify([this.#text, chosenTaxonomy().name]);
    if (subject !== this.#subject) {
      this.#subject = subject;
      this.#corrections.clear();
      this.#selected = [];
    }
    const answer = this.#text.trim() ? ask("annotate", { documents: [this.#text], nested: false }, { post: true }) : null;
    const isReady = answer?.status === "ready";
    this.#result.hidden = !isReady;
    this.#message.hidden = isReady;
    refill(this.#message, [answer], () => !isReady && (!answer ? welcome() : answer.error ? failure(answer.error) : loading()));
    if (isReady) this.#drawMentions(answer.value.rows);
  }

  #drawMentions(rows) {
    const mentions = rows
      .map((row) => ({ ...row, key: `${row.start}-${row.end}-${row.id}` }))
      .filter(({ key }) => this.#corrections.get(key) !== null)
      .map((row) => ({ ...row, ...this.#corrections.get(row.key), corrected: this.#corrections.has(row.key), side: "ab"[this.#selected.indexOf(row.key)] }));
    const inputs = [this.#text, JSON.stringify(mentions)];
    refill(this.#marked, inputs, () => markedText(this.#text, mentions, (key) => this.#toggle(key)));
    this.#list.draw(mentions);
    comparison(this.#comparison, this.#selected.map((key) => mentions.find((one) => one.key === key)).filter(Boolean), mentions.length);
  }

  #toggle(key) {
    this.#selected = this.#selected.includes(key) ? this.#selected.filter((other) => other !== key) : [...this.#selected, key].slice(-2);
    update();
  }

  #correct(key, concept) {
    this.#corrections.set(key, concept);
    if (!concept) this.#selected = this.#selected.filter((other) => other !== key);
    update();
  }

  #submit(event) {
    event.preventDefault();
    const isTooLong = this.#input.value.length > MAX_CHARACTERS;
    this.#input.setCustomValidity(isTooLong ? "The limit here is 100,000 characters. Use “umlsim annotate” for more." : "");
    this.#input.oninput = () => this.#input.setCustomValidity("");
    if (this.#input.reportValidity()) this.#text = this.#input.value;
    update();
  }
}
