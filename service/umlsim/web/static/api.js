// Requests to the server, with its token if it asks for one.

import { byId } from "./dom.js";

let asking = null;

function askForToken() {
  asking ??= new Promise((resolve) => {
    byId("token-hint").textContent = sessionStorage.getItem("token")
      ? "That token was refused. Try again."
      : "Enter the UMLSIM_TOKEN that it was started with. It is kept in this tab only.";
    const dialog = byId("token-dialog");
    dialog.onclose = () => {
      const given = byId("token").checkValidity();
      if (given) sessionStorage.setItem("token", byId("token").value);
      byId("token").value = "";
      asking = null;
      resolve(given);
    };
    dialog.showModal();
  });
  return asking;
}

export function query(values) {
  const pairs = Object.entries(values).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value));
}

/** The response, or else an Error with the server's `type` and `suggestions`. */
export async function request(route, values = {}, signal = null) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`api/${route}?${query(values)}`, { headers, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server does not answer. Is “umlsim serve” still running?");
  });
  if (response.ok) return response;
  if (response.status === 401 && (await askForToken())) return request(route, values, signal);
  const body = await response.json().catch(() => ({}));
  throw Object.assign(new Error(`The server answered ${response.status}.`), body.error);
}

export const get = async (...call) => (await request(...call)).json();

/** A source of signals. Each new one cancels the requests of the one before. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
