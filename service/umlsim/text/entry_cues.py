"""The cues at the two ends of a short entry, as in "h/o MI" and "asthma (mother)"."""

import re
from typing import NamedTuple

from umlsim.text.cue_search import find_cues
from umlsim.text.cues import AFFIRMED, RELATIVES, Assertion, CueRole
from umlsim.text.leading_cues import POSSESSIVES, SIGNS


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
    (re.compile(rf"(?:{'|'.join(POSSESSIVES)})\s", re.I), Assertion.FAMILY),
    (re.compile(rf"(?:{'|'.join(map(re.escape, SIGNS))})\s|ø", re.I), Assertion.NEGATED),
    (re.compile(r"\?+|likely\s", re.I), Assertion.UNCERTAIN),
]
_DASH = re.compile(r"(?<=\w) ?-$")
"""A minus, or the dash before an empty remark."""
_ENTRY_SUFFIXES = [
    (re.compile(r"(?:[ ,:(-](?:negative|neg|absent|denied|free)|-ve|\(-)\)?$", re.I), Assertion.NEGATED),
    (re.compile(r"(?:(?:[,:(?]| [-–—]) ?(?:no|none|nil|never)\)?|: ?[n-])$", re.I), Assertion.NEGATED),
    (re.compile(r"(?:[,:(?]| [-–—]) ?(?:yes|present)\)?$", re.I), AFFIRMED),
    (re.compile(r"[ ,(](?:history|hx|h/o|history of|previous|old)\)?$", re.I), Assertion.HISTORICAL),
    (re.compile(rf"[(,-] ?(?:{RELATIVES}|family history|fhx)\)?$", re.I), Assertion.FAMILY),
    (re.compile(r"\?$|[ ,(](?:suspected|possible|probable|likely|unlikely)\)?$", re.I), Assertion.UNCERTAIN),
    (_DASH, Assertion.UNCERTAIN),
]
"""Too weak to be cues in running text, but clear at the edge of a short entry."""
_MARKER = re.compile(r"\b(?:gram|triple|sero|er|pr|her-?2|receptor|node|rh|rf|ccp|anca|cl|hco3)$", re.I)
"""A negation after it names a kind of the finding, and denies nothing: "breast cancer ER negative"."""
_CLAUSE_BREAK = re.compile(r"[,;]| [-–—] |\([^)]*$")
_AUXILIARY = re.compile(r" (?:is|are|was|were|has|have|had|did|could)$")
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
        if cue.role is CueRole.AFTER and not text[cue.end :].strip(_EDGE_MARKS + ")]"):
            return _without_ending(text, cue.start, cue.flags, may_deny=cue.flags == Assertion.NEGATED)
    for pattern, flags in _ENTRY_PREFIXES:
        if match := pattern.match(text):
            return EntryReading(text[match.end() :].lstrip(_EDGE_MARKS), flags)
    for pattern, flags in _ENTRY_SUFFIXES:
        if match := pattern.search(text):
            return _without_ending(
                text, match.start(), flags, may_deny=flags == Assertion.NEGATED or pattern is _DASH
            )
    return None


def _without_ending(text: str, cue_start: int, flags: Assertion, *, may_deny: bool) -> EntryReading | None:
    finding = _AUXILIARY.sub("", text[:cue_start].rstrip(_EDGE_MARKS + "(["))
    return None if may_deny and _MARKER.search(finding) else EntryReading(finding, flags)


def is_beyond_ending(ending: str, rest: str) -> bool:
    """Whether a negation that ends an entry stops short of a finding which `rest` follows.

    It covers the last clause, as in "asthma, covid negative", unless it is a clause itself: "flu, mild - no".
    """
    return bool(ending and not _CLAUSE_BREAK.match(ending) and _CLAUSE_BREAK.search(rest))
