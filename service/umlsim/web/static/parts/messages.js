// What stands in place of an answer.

import { reload } from "../core/answers.js";
import { el } from "../core/dom.js";

export const action = (label, onclick) => el("button", { type: "button", onclick }, label);

export const tryAgain = () => action("Try again", reload);

export const loading = (text = "Loading…") => el("div.message", { role: "status" }, el("div.spinner"), el("p", {}, text));

export const trouble = (title, text, ...actions) =>
  el("div.message.trouble", { role: "alert" }, el("h2", {}, title), el("p", {}, text), el("div.actions", {}, actions));

export const failure = (error, ...actions) => trouble("That did not work", error.message, tryAgain(), actions);
