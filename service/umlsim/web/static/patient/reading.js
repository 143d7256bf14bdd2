// A patient's signs from a dropped file or pasted text. A sign is {text, id, excluded}; its id may be empty.

const MAX_SIGNS = 500;
export const MAX_FILE_BYTES = 5_000_000;

const ID = /^[A-Za-z]+:\d+$/;
const HOLDERS = ["proband", "members", "family", "phenopacket"];

/** The phenopackets in a JSON value. Of a family, only the proband's. */
function packetsIn(value) {
  if (Array.isArray(value)) return value.flatMap(packetsIn);
  const holders = HOLDERS.filter((field) => value?.[field]);
  return holders.length ? holders.flatMap((field) => packetsIn(value[field])) : [value];
}

function fromPhenopacket(text) {
  let packets;
  try {
    packets = packetsIn(JSON.parse(text));
  } catch {
    throw new Error("the JSON is cut short or damaged.");
  }
  if (packets.length !== 1) throw new Error("give one patient's phenopacket. “umlsim rank” takes a cohort.");
  const features = packets[0]?.phenotypicFeatures ?? packets[0]?.phenotypic_features;
  if (!Array.isArray(features) || !features.every((one) => typeof one?.type?.id === "string")) {
    throw new Error("this is not a phenopacket with signs.");
  }
  return features.map(({ type, excluded, negated }) => ({
    text: String(type.label || type.id),
    id: type.id,
    excluded: Boolean(excluded || negated),
  }));
}

/** A sign to a line, or ids with commas or spaces between them. A term's own commas stay. */
function fromList(text) {
  const texts = text.split(/[\r\n]+/).flatMap((line) => {
    const parts = line.split(/[\s,;]+/).filter(Boolean);
    return parts.every((part) => ID.test(part)) ? parts : [line.trim()];
  });
  return texts.map((one) => ({ text: one, id: "", excluded: false }));
}

/** Throws an Error that says what is wrong. */
export function readSigns(text) {
  if (text.includes("\0")) throw new Error("give a phenopacket, or text with a sign on each line.");
  const signs = /^\s*[[{]/.test(text) ? fromPhenopacket(text.trim()) : fromList(text);
  if (signs.length > MAX_SIGNS) throw new Error(`it has ${signs.length} signs, and the limit is ${MAX_SIGNS}.`);
  return signs;
}
