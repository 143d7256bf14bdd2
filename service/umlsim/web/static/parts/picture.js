// The picture, with pan and zoom by mouse, touch and keyboard.

import { el } from "../core/dom.js";

const MARGIN = 12;
const LARGEST_FIT = 1.35;
const LARGEST = 4;
const DRAG_FROM = 4;
const ZOOM_STEP = 1.25;
const KEY_STEPS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

const pageScrolls = () => document.documentElement.scrollHeight > innerHeight;

export class Picture {
  #pointers = new Map();
  #travelled = 0;
  #source = "";

  constructor(onConcept) {
    const label = "Picture. Arrow keys pan, plus and minus zoom, and 0 fits.";
    const frame = el("div.fitted", { id: "picture", tabindex: 0, role: "group", "aria-label": label });
    Object.assign(this, { frame, onConcept });
    this.zoomButtons = el(
      "div.cluster",
      { role: "group", "aria-label": "Zoom" },
      el("button", { id: "zoom-out", "aria-label": "Zoom out", onclick: () => this.zoom(1 / ZOOM_STEP) }, "−"),
      el("button", { id: "zoom-fit", onclick: () => this.fit() }, "Fit"),
      el("button", { id: "zoom-in", "aria-label": "Zoom in", onclick: () => this.zoom(ZOOM_STEP) }, "+"),
    );
    frame.onpointerdown = (event) => {
      this.#pointers.set(event.pointerId, event);
      this.#travelled = 0;
    };
    frame.onpointermove = (event) => this.#drag(event);
    frame.onpointerup = frame.onpointercancel = frame.onpointerleave = (event) => this.#pointers.delete(event.pointerId);
    frame.onclick = (event) => this.#travelled < DRAG_FROM && this.#open(event.target);
    frame.onkeydown = (event) => this.#key(event);
    frame.onwheel = (event) => {
      if (pageScrolls() && !event.ctrlKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), event);
    };
    new ResizeObserver(() => this.svg && (this.#fitted ? this.fit() : this.#apply())).observe(frame);
  }

  /** A fitted picture leaves swipes to the page, so that it can scroll. */
  get #fitted() {
    return this.frame.classList.contains("fitted");
  }

  show(source) {
    if (source === this.#source) return;
    this.#source = source;
    this.svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    this.svg.setAttribute("role", "group"); // an image could not hold buttons
    const { width, height } = this.svg.viewBox.baseVal;
    this.size = { width, height };
    for (const node of this.svg.querySelectorAll(".node[data-id]:not([data-id=''])")) {
      node.setAttribute("role", "button");
      node.setAttribute("tabindex", node.dataset.roles ? 0 : -1); // the rest are reached as parents
    }
    this.frame.replaceChildren(this.svg);
    this.fit();
  }

  mark(id) {
    for (const node of this.frame.querySelectorAll(".node")) {
      node.classList.toggle("marked", Boolean(id) && node.dataset.id === id);
    }
  }

  get #fitScale() {
    const { clientWidth, clientHeight } = this.frame;
    const across = (clientWidth - 2 * MARGIN) / this.size.width;
    return Math.max(0.01, Math.min(across, (clientHeight - 2 * MARGIN) / this.size.height, LARGEST_FIT));
  }

  fit() {
    this.centre = { x: this.size.width / 2, y: this.size.height / 2 };
    this.scale = this.#fitScale;
    this.#apply();
    this.frame.classList.add("fitted");
  }

  /** The point under the pointer, if there is one, stays where it is. */
  zoom(factor, pointer = null) {
    const scale = Math.min(Math.max(this.scale * factor, this.#fitScale / 2), LARGEST);
    if (pointer) {
      const box = this.frame.getBoundingClientRect();
      const shift = 1 / this.scale - 1 / scale;
      this.centre.x += (pointer.clientX - box.left - box.width / 2) * shift;
      this.centre.y += (pointer.clientY - box.top - box.height / 2) * shift;
    }
    this.scale = scale;
    this.#apply();
  }

  #pan(right, down) {
    const within = (value, end) => Math.min(Math.max(value, 0), end);
    this.centre.x = within(this.centre.x - right / this.scale, this.size.width);
    this.centre.y = within(this.centre.y - down / this.scale, this.size.height);
    this.#apply();
  }

  #apply() {
    const [width, height] = [this.frame.clientWidth / this.scale, this.frame.clientHeight / this.scale];
    this.svg.setAttribute("viewBox", [this.centre.x - width / 2, this.centre.y - height / 2, width, height].join(" "));
    this.frame.classList.remove("fitted");
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    if (event.pointerType === "touch" && this.#fitted && this.#pointers.size === 1) return;
    const other = [...this.#pointers.values()].find((one) => one !== before);
    const apart = (p, q) => Math.hypot(p.clientX - q.clientX, p.clientY - q.clientY);
    this.#pointers.set(event.pointerId, event);
    this.#travelled += apart(event, before);
    if (this.#travelled < DRAG_FROM) return; // capturing the pointer would take a click from its concept
    this.frame.setPointerCapture(event.pointerId);
    if (other) this.zoom(apart(event, other) / Math.max(apart(before, other), 1), other);
    else this.#pan(event.clientX - before.clientX, event.clientY - before.clientY);
  }

  #open(target) {
    const id = target.closest(".node")?.dataset.id;
    if (id) this.onConcept(id);
  }

  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in KEY_STEPS) this.#pan(...KEY_STEPS[event.key]);
    else if (event.key === "+" || event.key === "=") this.zoom(ZOOM_STEP);
    else if (event.key === "-") this.zoom(1 / ZOOM_STEP);
    else if (event.key === "0") this.fit();
    else if (event.key === "Enter" || event.key === " ") this.#open(event.target);
    else return;
    event.preventDefault();
  }
}
