// Requests to the server, with its token if it asks for one.

import { byId } from "./dom.js";
import { update } from "./state.js";

let tokenPrompt = null;

/** Whether the user gave one. Requests that are refused together share one prompt. */
function askForToken() {
  tokenPrompt ??= new Promise((resolve) => {
    byId("token-hint").textContent = sessionStorage.getItem("token")
      ? "That token was refused. Try again."
      : "Enter the UMLSIM_TOKEN that it was started with. It is kept in this tab only.";
    const dialog = byId("token-dialog");
    dialog.onclose = () => {
      const given = byId("token").checkValidity();
      if (given) sessionStorage.setItem("token", byId("token").value);
      byId("token").value = "";
      tokenPrompt = null;
      resolve(given);
    };
    dialog.showModal();
  });
  return tokenPrompt;
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function query(values) {
  const pairs = Object.entries(values).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value));
}

async function send(route, values, { post, signal }) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  try {
    if (!post) return await fetch(`api/${route}?${query(values)}`, { headers, signal });
    headers["Content-Type"] = "application/json";
    return await fetch(`api/${route}`, { method: "POST", body: JSON.stringify(values), headers, signal });
  } catch (error) {
    throw signal?.aborted ? error : new Error("The server does not answer. Is “umlsim serve” still running?");
  }
}

const delayed = new Set();

/**
 * The response, or else an Error with the server's `type` and `suggestions`. It waits for a Neo4j that is starting.
 * The options are `post`, to send the values as JSON, and an abort `signal`.
 */
export async function request(route, values = {}, options = {}) {
  const ticket = Symbol(route);
  try {
    for (;;) {
      const response = await send(route, values, options);
      if (response.ok) return response;
      const body = await response.json().catch(() => ({}));
      const error = Object.assign(new Error(`The server answered ${response.status}.`), body.error);
      const seconds = Number(response.headers.get("Retry-After"));
      if (seconds) {
        delayed.add(ticket);
        update({ delay: error.message });
        await pause(1000 * seconds);
      } else if (response.status !== 401) {
        throw error;
      } else if (!(await askForToken())) {
        throw new Error("This server needs its token.");
      }
    }
  } finally {
    if (delayed.delete(ticket) && !delayed.size) update({ delay: "" });
  }
}
