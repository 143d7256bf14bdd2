"""The cues at the two ends of a short entry, as in "h/o MI" and "asthma (mother)"."""

import re
from typing import NamedTuple

from umlsim.text.cues import AFFIRMED, RELATIVES, Assertion, CueRole, find_cues


class EntryReading(NamedTuple):
    """A problem-list entry without its cues, and what they said."""

    text: str
    assertion: Assertion


_SELF_NEGATING = {
    "afebrile": "fever",
    "apyrexial": "fever",
    "anicteric": "jaundice",
    "nka": "allergy",
    "nkda": "drug allergy",
}
_ENTRY_PREFIXES = [
    (
        re.compile(r"(?:old|past|remote|resolved|healed)\s+(?!age\b)|ex[- ](?!vivo)", re.I),
        Assertion.HISTORICAL,
    ),
    (re.compile(r"FH\s+(?=\w)"), Assertion.FAMILY),
    (re.compile(r"\?+|likely\s", re.I), Assertion.UNCERTAIN),
]
_DASH = re.compile(r"(?<=\w) ?-$")
"""A minus, or the dash before an empty remark."""
_ENTRY_SUFFIXES = [
    (re.compile(r"(?:[ ,:(-](?:negative|neg|absent|denied|free)|-ve|\(-)\)?$", re.I), Assertion.NEGATED),
    (re.compile(r"(?:(?:[,:(]| [-–—]) ?(?:no|none|nil|never)\)?|: ?[n-])$", re.I), Assertion.NEGATED),
    (re.compile(r"[ ,(](?:history|hx|h/o|history of|previous|old)\)?$", re.I), Assertion.HISTORICAL),
    (re.compile(rf"[(,-] ?(?:{RELATIVES}|family history|fhx)\)?$", re.I), Assertion.FAMILY),
    (re.compile(r"\?$|[ ,(](?:suspected|possible|probable|likely|unlikely)\)?$", re.I), Assertion.UNCERTAIN),
    (_DASH, Assertion.UNCERTAIN),
]
"""Too weak to be cues in running text, but clear at the edge of a short entry."""
_ENDS_IN_A_PART = re.compile(
    r"[,;]| [-–—] |\([^)]*$|\b(?:gram|triple|sero|er|pr|her-?2|receptor|node|rh|rf|ccp|anca|cl|hco3)$", re.I
)
"""A further clause or a marker, which a negation after it is about: "breast cancer, HER2 negative"."""
_OWN_CLAUSE = re.compile(r",| [-–—] ")
_EDGE_MARKS = " \t\r\n,.:;-–—"
_LINKING_WORDS = re.compile(r"(?:of|with|w/|has|had|have|any|a|an|died of|diagnosed with)\s+(?=\w\w)", re.I)


def read_entry(entry: str) -> EntryReading:
    """Take the cues off the two ends of a short entry: "no h/o MI" is "MI", negated and historical.

    A cue in the middle is part of the finding, as in "migraine w/o aura". A few terms begin or end with a cue
    ("No-Reflow Phenomenon" is safe, "Absence of speech" is not), so look the whole entry up first.
    """
    text = entry.strip()
    assertion = AFFIRMED
    while (shorter := _without_one_cue(text)) and shorter.text:
        text = shorter.text
        assertion |= shorter.assertion
    if text.lower() in _SELF_NEGATING:
        return EntryReading(_SELF_NEGATING[text.lower()], assertion | Assertion.NEGATED)
    return EntryReading(text, assertion)


def _without_one_cue(text: str) -> EntryReading | None:
    for cue in find_cues(text, 0, len(text)):
        if cue.role is CueRole.BEFORE and not text[: cue.start].strip(_EDGE_MARKS + "(["):
            rest = text[cue.end :].lstrip(_EDGE_MARKS + ")]")
            linking = _LINKING_WORDS.match(rest)
            return EntryReading(rest[linking.end() :] if linking else rest, cue.flags)
        is_last = cue.role is CueRole.AFTER and not text[cue.end :].strip(_EDGE_MARKS + ")]")
        if is_last and (cue.flags != Assertion.NEGATED or _denies_all(text, cue.start)):
            return EntryReading(_before(text, cue.start), cue.flags)
    for pattern, flags in _ENTRY_PREFIXES:
        if match := pattern.match(text):
            return EntryReading(text[match.end() :].lstrip(_EDGE_MARKS), flags)
    for pattern, flags in _ENTRY_SUFFIXES:
        may_deny = flags == Assertion.NEGATED or pattern is _DASH
        if (match := pattern.search(text)) and (not may_deny or _denies_all(text, match.start())):
            return EntryReading(_before(text, match.start()), flags)
    return None


def _before(text: str, cue_start: int) -> str:
    return text[:cue_start].rstrip(_EDGE_MARKS + "([")


def _denies_all(text: str, cue_start: int) -> bool:
    """Whether a negation at the end is about the whole entry. It is if it stands in a clause of its own."""
    finding = _before(text, cue_start)
    gap = text[len(finding) : cue_start + len(" - ")]
    return bool(_OWN_CLAUSE.search(gap)) or not _ENDS_IN_A_PART.search(finding)
