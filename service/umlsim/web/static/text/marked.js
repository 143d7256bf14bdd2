// A text with a mark on each mention.

import { el } from "../core/dom.js";

export const FLAGS = ["negated", "historical", "family", "uncertain"];

/** Mentions that share words, as in "palmar and plantar pits", each get the part that the shorter ones leave. */
export function markedText(text, mentions, onSelect) {
  const characters = [...text]; // the server counts code points
  const owners = new Array(characters.length).fill(null);
  const longestFirst = mentions.toSorted((one, other) => other.end - other.start - (one.end - one.start));
  for (const mention of longestFirst) owners.fill(mention, mention.start, mention.end);

  const pieces = [];
  let start = 0;
  for (let end = 1; end <= characters.length; end++) {
    if (end < characters.length && owners[end] === owners[start]) continue;
    const piece = characters.slice(start, end).join("");
    pieces.push(owners[start] ? mark(piece, owners[start], onSelect) : piece);
    start = end;
  }
  return el("p", {}, pieces);
}

function mark(piece, mention, onSelect) {
  const flags = FLAGS.filter((flag) => mention[flag]);
  const classes = [mention.negated && ".negated", mention.side && `.side-${mention.side}`].filter(Boolean).join("");
  return el(`mark${classes}`, { title: [mention.name, ...flags].join(", "), onclick: () => onSelect(mention.key) }, piece);
}
