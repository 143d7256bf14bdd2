// Everything shown is built here, from text nodes. No name is ever parsed as HTML.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter(Boolean);

/** An element, as in el("p.quiet", {title: "…"}, "text"). Children that are false or empty are left out. */
export function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else element.setAttribute(key, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

const drawnFrom = new WeakMap();

/** Fill an element with what `build` gives, unless `inputs` are the same as last time. So it keeps focus and scroll. */
export function refill(element, inputs, build) {
  const before = drawnFrom.get(element);
  if (before?.length === inputs.length && inputs.every((input, place) => input === before[place])) return;
  drawnFrom.set(element, inputs);
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(element, build());
  // A control with a data-key gets the focus back when it is built anew.
  if (focused) element.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus();
}

export function bar(share) {
  const filled = el("span");
  filled.style.width = `${100 * share}%`;
  return el("span.bar", { "aria-hidden": true }, filled);
}

/** A score, shortened. One that is not quite 1 never shows as 1. */
export function number(value) {
  if (value === null) return "—";
  if (typeof value === "string") return value.replace("inf", "∞");
  if (Number.isInteger(value)) return String(value);
  if (Math.abs(value) >= 1) return value.toFixed(Math.abs(value) < 100 ? 2 : 0);
  const shortest = [3, 4].map((digits) => value.toPrecision(digits)).find((text) => Math.abs(text) < 1);
  return shortest ?? (value > 0 ? ">0.9999" : "<-0.9999");
}

export const count = (value) => value.toLocaleString("en");

const TOAST_MS = 5000;
let toastTimer;

export function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(byId("toast")), TOAST_MS);
}
