// Why a set ranks where it does: what each of the patient's signs matched, and what the set has besides.

import { bar, el, number } from "../core/dom.js";
import { choose } from "../core/state.js";
import { failure, loading } from "../parts/messages.js";

const UNMATCHED_SHOWN = 12;

const concept = (id, name) => (id ? el("button.link", { onclick: () => choose({ concept: id }) }, name) : name);

const percent = (share) => `${Math.round(100 * share)}%`;

function match(row) {
  if (!row.match_id) return el("span.quiet", {}, row.note || "nothing like it");
  if (row.match_id === row.id) return "the same";
  const isBetween = ![row.id, row.match_id].includes(row.ancestor_id) && row.ancestor_id;
  return [
    concept(row.match_id, row.match_name),
    isBetween && el("small", {}, "both are a kind of ", concept(row.ancestor_id, row.ancestor_name)),
  ];
}

function signTable(rows) {
  const most = Math.max(...rows.map((row) => row.contribution ?? 0)) || 1;
  const heads = ["The patient's sign", "Matches", "Adds", ""];
  const line = (row) =>
    el(
      "tr",
      { "data-id": row.id ?? "" },
      el("td", {}, concept(row.id, row.name)),
      el("td", {}, match(row)),
      el("td.figure", {}, number(row.contribution)),
      el("td", {}, bar((row.contribution ?? 0) / most)),
    );
  return el("table", {}, el("tr", {}, heads.map((head) => el("th", { scope: "col" }, head))), rows.map(line));
}

function unmatched(rows) {
  const commonestFirst = rows.toSorted((a, b) => (b.frequency ?? -1) - (a.frequency ?? -1));
  const item = (row) => el("li", {}, concept(row.id, row.name), row.frequency !== null && el("small", {}, ` ${percent(row.frequency)}`));
  const rest = commonestFirst.slice(UNMATCHED_SHOWN);
  return [
    el("h3", {}, "Its other signs, commonest first"),
    el("ul", {}, commonestFirst.slice(0, UNMATCHED_SHOWN).map(item)),
    rest.length > 0 && el("details", {}, el("summary", {}, `${rest.length} more`), el("ul", {}, rest.map(item))),
  ];
}

/** From an answer of /api/explain_sets. */
export function why({ status, value, error }) {
  if (status === "loading") return loading();
  if (status === "failed") return failure(error);
  const others = value.rows.filter((row) => row.side === "b" && row.status === "unmatched");
  return [
    el("h2", {}, value.b.name),
    el("p.quiet", {}, `${value.b.id} · ${value.combine} ${number(value.score)}`),
    signTable(value.rows.filter((row) => row.side === "a")),
    others.length > 0 && unmatched(others),
  ];
}
