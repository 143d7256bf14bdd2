// The hierarchy as nested lists. A branch is asked for when it is opened.

import { ask } from "../core/answers.js";
import { count, el, refill } from "../core/dom.js";
import { update } from "../core/state.js";
import { tryAgain } from "../parts/messages.js";

const SHOWN_AT_FIRST = 200;

/** A concept with several parents has several places. A place is the codes on the way down to it. */
const placeOf = (codes) => JSON.stringify(codes);

export class Tree {
  #open = new Set();
  #shownWhole = new Set();
  #clicks = 0;
  #clickedId = "";
  #revealed = "";
  #scrollPending = false;

  element = el("nav", { id: "tree", "aria-label": "Hierarchy" });

  /** `onChoose` is called with the row of the concept that was clicked. */
  constructor(onChoose) {
    this.onChoose = onChoose;
  }

  /** `focus` is the chosen concept's answer from the route `children`, once that has come. */
  draw(focus) {
    const top = ask("children");
    if (!top.value) return refill(this.element, [top], () => this.#status(top));
    const { concept: root, rows } = top.value;
    if (focus) this.#reveal(focus);

    const answers = new Map([[placeOf([root.id]), top]]);
    this.#askForOpenBranches([root.id], rows, answers);
    const rootRow = { ...root, code: root.id, children: rows.length };
    const build = () => el("ul", {}, this.#item([], rootRow, answers, focus?.concept.id));
    refill(this.element, [this.#clicks, focus, ...answers.values()], build);
    this.#scrollToFocus();
  }

  /** Open the way down to a newly chosen concept, unless the user chose it here. */
  #reveal({ taxonomy, concept, lineage }) {
    const key = placeOf([taxonomy, concept.id]);
    if (key === this.#revealed) return;
    this.#revealed = key;
    const wasClicked = this.#clickedId === concept.id;
    this.#clickedId = "";
    if (wasClicked) return;
    lineage.forEach((_, level) => {
      this.#open.add(placeOf(lineage.slice(0, level + 1)));
      this.#shownWhole.add(placeOf(lineage.slice(0, level)));
    });
    this.#scrollPending = true;
  }

  #scrollToFocus() {
    const current = this.#scrollPending && this.element.querySelector("[aria-current]");
    if (!current || this.element.querySelector("[role=status]")) return;
    this.#scrollPending = false;
    const offset = current.getBoundingClientRect().top - this.element.getBoundingClientRect().top;
    this.element.scrollTop += offset - this.element.clientHeight / 3;
  }

  #askForOpenBranches(above, rows, answers) {
    for (const row of rows.filter((one) => one.children)) {
      const codes = [...above, row.code];
      if (!this.#open.has(placeOf(codes))) continue;
      const answer = ask("children", { concept: row.code });
      answers.set(placeOf(codes), answer);
      if (answer.value) this.#askForOpenBranches(codes, answer.value.rows, answers);
    }
  }

  #change(places, place, included) {
    if (included) places.add(place);
    else places.delete(place);
    this.#clicks += 1;
    update();
  }

  #item(above, row, answers, currentId) {
    const codes = [...above, row.code];
    const place = placeOf(codes);
    const answer = answers.get(place);
    const toggle = el("button.plain.toggle", {
      "aria-label": `Children of ${row.name}`,
      "aria-expanded": Boolean(answer),
      "data-key": `toggle ${place}`,
      onclick: () => this.#change(this.#open, place, !answer),
    });
    const choose = () => {
      this.#clickedId = row.id;
      this.#change(this.#open, place, true);
      this.onChoose(row);
    };
    const name = el("button.name", { "data-key": place, title: row.tree_number ?? row.id, onclick: choose }, row.name);
    if (row.id === currentId) name.ariaCurrent = "true";
    const canToggle = above.length > 0 && row.children > 0;
    return el(
      "li",
      {},
      el("div", {}, canToggle ? toggle : el("span.toggle"), name, row.children && el("small", {}, count(row.children))),
      answer && this.#branch(codes, answer, answers, currentId),
    );
  }

  #branch(codes, answer, answers, currentId) {
    if (!answer.value) return this.#status(answer);
    const place = placeOf(codes);
    const { rows } = answer.value;
    const shown = this.#shownWhole.has(place) ? rows : rows.slice(0, SHOWN_AT_FIRST);
    const showAll = el("button.link", { onclick: () => this.#change(this.#shownWhole, place, true) }, `Show all ${count(rows.length)}`);
    return el(
      "ul",
      {},
      shown.map((row) => this.#item(codes, row, answers, currentId)),
      shown.length < rows.length && el("li", {}, showAll),
    );
  }

  #status({ error }) {
    if (!error) return el("p.quiet", { role: "status" }, "Loading…");
    return [el("p.note", { role: "alert" }, error.message), tryAgain()];
  }
}
