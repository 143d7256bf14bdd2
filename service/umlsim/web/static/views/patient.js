// A patient's signs, the diseases or genes that they rank, and why.
// The signs stay out of the address, which a browser would keep in its history.

import { ask } from "../core/answers.js";
import { bar, el, number, refill, toast } from "../core/dom.js";
import { chosenTaxonomy, choose, state, update } from "../core/state.js";
import { ConceptBox } from "../parts/concept-box.js";
import { Menu } from "../parts/menus.js";
import { action, failure, loading, trouble, tryAgain } from "../parts/messages.js";
import { MAX_FILE_BYTES, readSigns } from "../patient/reading.js";
import { why } from "../patient/why.js";

const RANKED = 30;
const USUAL_COLLECTION = "diseases";

const keyOf = (sign) => sign.id || sign.text;

const collections = () => chosenTaxonomy().registered.filter((one) => one.kind === "sets").map((one) => one.name);

const chosenCollection = () =>
  state.choices.collection || (collections().includes(USUAL_COLLECTION) ? USUAL_COLLECTION : collections()[0]);

const welcome = () =>
  el(
    "div.message",
    {},
    el("h2", {}, "Which diseases fit these signs?"),
    el("p", {}, "Type a patient's signs above, or drop a phenopacket or a list of signs here."),
    el("p", {}, "The ranking is for research. It is no diagnosis."),
  );

const noCollection = () =>
  trouble("There is nothing to rank yet", "Store HPO's diseases: “umlsim collection add diseases phenotype.hpoa --prefix OMIM”.", tryAgain());

export default class PatientView {
  static title = "Patient";

  #signs = [];
  /** The id of the set whose explanation was asked for. */
  #opened = "";

  #box = new ConceptBox({ id: "sign", label: "Add a sign", placeholder: "Add a sign: a term or an id", onPick: () => this.#addTyped() });
  #menu = new Menu("collection", "Rank", (collection) => choose({ collection }));
  #file = el("input", { id: "patient-file", type: "file", hidden: "", onchange: () => this.#open(this.#file.files[0]) });
  #chips = el("div", { id: "signs" });
  #message = el("div.fills");
  #ranked = el("div", { id: "ranked" });
  #why = el("div", { id: "why" });
  #result = el("div.result", {}, this.#ranked, this.#why);

  controls = el(
    "form.side-a",
    { id: "patient", onsubmit: (event) => this.#submit(event) },
    this.#box.element,
    el("button.primary", {}, "Add"),
    action("Open a file…", () => this.#file.click()),
    this.#file,
    this.#menu.element,
  );
  element = el("div.view", {}, this.#chips, this.#message, this.#result);

  constructor() {
    for (const target of [this.element, this.controls]) {
      target.ondragover = (event) => event.preventDefault();
      target.ondrop = (event) => this.#drop(event);
    }
    this.#box.input.onpaste = (event) => this.#paste(event);
  }

  enter() {
    this.#box.input.focus();
  }

  conceptActions({ id, name }) {
    return [action("Add to the patient", () => this.#add([{ text: name, id, excluded: false }]))];
  }

  draw() {
    const collection = chosenCollection();
    const names = collections();
    this.#menu.show(collection ?? "", names, names, () => names.map((name) => el("option", { value: name }, name)));
    this.#drawChips();

    const query = this.#signs.filter((sign) => !sign.excluded).map(keyOf);
    const answer = collection && query.length > 0 && ask("rank_sets", { query, sets: collection, k: RANKED }, { post: true });
    const rows = answer?.value?.rows ?? [];
    this.#result.hidden = !rows.length;
    this.#message.hidden = rows.length > 0;
    refill(this.#message, [collection, answer], () => !rows.length && this.#standIn(collection, answer));
    if (!rows.length) return "";

    const opened = rows.find((row) => row.id === this.#opened) ?? rows[0];
    refill(this.#ranked, [answer, opened], () => this.#list(rows, opened));
    const explanation = ask("explain_sets", { a: query, b: opened.id, against: collection }, { post: true });
    refill(this.#why, [explanation], () => why(explanation));
    return "Patient";
  }

  #standIn(collection, answer) {
    if (!collection) return noCollection();
    if (!answer) return welcome();
    if (answer.status === "loading") return loading();
    if (answer.status === "failed") return failure(answer.error);
    return trouble("Nothing can be ranked", answer.value.notes.join("; "));
  }

  #list(rows, opened) {
    const open = (id) => {
      this.#opened = id;
      update();
    };
    const item = (row) =>
      el(
        "li",
        {},
        el(
          "button",
          { "data-key": row.id, "aria-pressed": row === opened, onclick: () => open(row.id) },
          el("span.quiet", {}, String(row.rank)),
          el("span", {}, row.name, row.name !== row.id && el("small", {}, row.id)),
          bar(row.score / (rows[0].score || 1)),
          el("b.figure", {}, number(row.score)),
        ),
      );
    return [el("p.quiet", {}, "For research. This is no diagnosis."), el("ol", {}, rows.map(item))];
  }

  #drawChips() {
    const texts = this.#signs.map(keyOf);
    // Scoring each sign against itself gives its name, and says why if it is unknown.
    const lookup = texts.length > 0 && ask("score", { a: texts, b: texts, measures: ["path"] }, { post: true });
    const chip = (sign, place) => {
      const found = lookup.value?.rows[place];
      const remark = sign.excluded ? "excluded: not used" : found && !found.a_id && "unknown: not used";
      const name = found?.a_name ?? sign.text;
      const remove = () => this.#set(this.#signs.filter((other) => other !== sign));
      return el(
        `button.chip${remark ? ".unused" : ""}`,
        { "aria-label": `Remove ${name}`, title: found?.note ?? "", onclick: remove },
        name,
        remark && el("small", {}, ` (${remark})`),
        " ×",
      );
    };
    refill(this.#chips, [this.#signs, lookup], () => lookup && [this.#signs.map(chip), el("button.plain", { onclick: () => this.#set([]) }, "Clear")]);
  }

  #set(signs) {
    this.#signs = signs;
    this.#opened = "";
    update();
  }

  #add(signs) {
    this.#set([...new Map([...this.#signs, ...signs].map((sign) => [keyOf(sign), sign])).values()]);
  }

  #addTyped() {
    const { text, id } = this.#box.submit();
    this.#box.term = { text: "", id: "" };
    if (id) this.#add([{ text, id, excluded: false }]);
    else if (text) this.#addText(text);
  }

  #addText(text) {
    try {
      this.#add(readSigns(text));
    } catch (error) {
      toast(`The text cannot be read: ${error.message}`);
    }
  }

  #submit(event) {
    event.preventDefault();
    this.#addTyped();
  }

  #paste(event) {
    const text = event.clipboardData.getData("text").trim();
    if (!text.includes("\n")) return;
    event.preventDefault(); // the box would run the lines together
    this.#addText(text);
  }

  #drop(event) {
    event.preventDefault();
    const { files } = event.dataTransfer;
    if (files.length > 1) toast("Drop one patient's file at a time.");
    else if (files.length) this.#open(files[0]);
    else this.#addText(event.dataTransfer.getData("text"));
  }

  /** A file is a whole patient, so it replaces the signs. */
  async #open(file) {
    try {
      if (file.size > MAX_FILE_BYTES) throw new Error("it is too large to be one patient's signs.");
      this.#set(readSigns(await file.text()));
    } catch (error) {
      toast(`${file.name}: ${error.message}`);
    }
    this.#file.value = "";
  }
}
