"""Assertion detection: whether a finding is negated, historical, uncertain or a family member's.

This follows ConText (Harkema et al. 2009): a cue such as "no" or "family history of" covers the words after
it, or before it, up to the end of the sentence or a word such as "but". The lists of cues are model-written.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from enum import Enum, IntFlag
from itertools import accumulate
from typing import NamedTuple

from umlsim.text.tokens import FIELD_SEPARATOR


class Assertion(IntFlag):
    """What the words around a finding say of it. No flag means that the patient has it now."""

    NEGATED = 1
    HISTORICAL = 2
    FAMILY = 4
    UNCERTAIN = 8


AFFIRMED = Assertion(0)
_EVERY_FLAG = ~AFFIRMED


class _CueRole(Enum):
    BEFORE = "stands before the findings that it covers"
    AFTER = "stands after them"
    TERMINATOR = "ends the scope of other cues"
    PSEUDO = "looks like a cue, and is none"


class _Rule(NamedTuple):
    role: _CueRole
    flags: Assertion


class _Cue(NamedTuple):
    start: int
    end: int
    role: _CueRole
    flags: Assertion


_RELATIVES = (
    "mother|father|mom|mum|dad|parent|parents|sister|sisters|brother|brothers|sibling|siblings|son|daughter|"
    "aunt|uncle|cousin|niece|nephew|grandmother|grandfather|grandparent|grandparents|"
    "maternal aunt|paternal aunt|maternal uncle|paternal uncle|maternal grandmother|paternal grandmother|"
    "maternal grandfather|paternal grandfather|relative with|relatives with|family member|family members"
)


def _about_relatives(*forms: str) -> str:
    """Each form, with each relative in place of its `{}`."""
    return "|".join(form.format(relative) for form in forms for relative in _RELATIVES.split("|"))


_OWNERS = "his", "her", "their"
_REPORTING = "says", "said", "states", "stated", "report", "reports", "reported", "notes", "noted", "noticed"
# A relative who brings the patient in, or who tells of the finding, does not have it.
_COMPANIONS = _about_relatives(*(f"{link} {owner} {{}}" for link in ("by", "with") for owner in _OWNERS))
_INFORMANTS = _about_relatives("per {}", *(f"{{}} {verb}" for verb in _REPORTING))
_PHRASES = {
    _Rule(_CueRole.BEFORE, Assertion.NEGATED): (
        "no|not|never|neither|nor|without|w/o|nil|denies|denied|denying|deny|negative for|neg for|-ve for|"
        "free of|free from|absence of|no evidence of|no evidence for|no e/o|no sign of|no signs of|no known|"
        "no symptoms of|no complaints of|no c/o|without evidence of|without signs of|never had|"
        "does not have|did not have|doesn't have|didn't have|don't have|hasn't had|ruled out for|"
        "none had|none of|failed to reveal|failed to show|rather than|unremarkable for|"
        + _about_relatives("{} denies", "{} denied", "{} deny")
    ),
    _Rule(_CueRole.AFTER, Assertion.NEGATED): (
        "ruled out|was ruled out|were ruled out|is ruled out|has been ruled out|excluded|was excluded|"
        "were excluded|is absent|are absent|was absent|were absent|: absent|: no|: none|: denied|: negative|"
        "not present|not seen|not found|not observed|not detected|not noted|not identified|not reported|"
        "not evident|not appreciated|not elicited|was denied|were denied|is denied|did not occur"
    ),
    _Rule(_CueRole.BEFORE, Assertion.HISTORICAL): (
        "history of|h/o|hx|hx of|pmh|pmhx|pmh of|past history|past history of|past medical history|"
        "past medical history of|personal history of|previous|previously|prior|s/p|status post|former"
    ),
    _Rule(_CueRole.AFTER, Assertion.HISTORICAL): (
        "resolved|now resolved|has resolved|in the past|years ago|as a child|in remission"
    ),
    _Rule(_CueRole.BEFORE, Assertion.FAMILY): (
        f"family history|family history of|family hx|family hx of|family h/o|fam hx|fhx|fhx of|fh of|fh :|"
        f"f/h|f/h/o|maternal history of|paternal history of|{_RELATIVES}|"
        + _about_relatives(*(f"with {owner} {{}} who" for owner in _OWNERS))
        + "|"
        + _about_relatives(*(f"with {owner} {{}} , who" for owner in _OWNERS))
    ),
    _Rule(_CueRole.AFTER, Assertion.FAMILY): "|".join(
        f"in {owner}{relative}"
        for owner in ("", "his ", "her ", "the ", "a ", "their ")
        for relative in (*_RELATIVES.split("|"), "family")
    ),
    _Rule(_CueRole.BEFORE, Assertion.UNCERTAIN): (
        "r/o|rule out|to rule out|possible|probable|suspected|suspicion of|query|concern for|cannot exclude|"
        "cannot rule out|screening for"
    ),
    _Rule(_CueRole.AFTER, Assertion.UNCERTAIN): (
        "not ruled out|not excluded|not be ruled out|not be excluded|cannot be ruled out|cannot be excluded|"
        "not been ruled out|not been excluded|is suspected|was suspected"
    ),
    _Rule(_CueRole.TERMINATOR, _EVERY_FLAG): (
        "but|however|although|though|whereas|while|except|apart from|aside from|other than|yet|"
        "presents|presented|presenting|complains|now|today|currently"
    ),
    _Rule(_CueRole.TERMINATOR, Assertion.NEGATED): (
        "which|who|because|due to|secondary to|despite|cause of|cause for|positive for|and has|and had|"
        "and is|and was|and were|and a|and an|and the|, with|, has|, had|reports|endorses|admits|developed|"
        "there is|there was|there are|there were|he|she|they|we|, mild|, mildly|, slight|, slightly|, some|"
        ", very|, markedly|, partial|, one|, two|, a|, an"
    ),
    _Rule(_CueRole.TERMINATOR, Assertion.FAMILY): "patient|proband|he|she",
    _Rule(_CueRole.PSEUDO, AFFIRMED): (
        "not only|not just|not necessarily|not always|not all|not known|not certain|not clear|whether or not|"
        "no change|no increase|no decrease|no improvement|no difference|no differences|no longer than|"
        "no significant difference|no significant differences|no significant change|no effect|no doubt|"
        "with or without|with and without|with/without|without difficulty|not otherwise specified|"
        "not elsewhere classified|not previously|natural history of|history of present illness|prior to|"
        "day history of|week history of|month history of|year history of|hour history of|"
        "previously described|previously reported|previous studies|not resolved|not yet resolved|"
        "not fully resolved|not completely resolved|never resolved|not respond|not responded|not responding|"
        f"no response|not improve|not improved|not improving|no treatment|{_COMPANIONS}|{_INFORMANTS}"
    ),
}

_TOKEN = re.compile(r"-ve\b|\w+(?:[-/'’]\w+)*|[,:]")
"""A hyphenated word is one token, so that "no-reflow" and "mother-to-child" hold no cue."""
_SENTENCE_END = re.compile(
    rf"""[.!?;\n{FIELD_SEPARATOR}]  # one class first, so that the search skips quickly
    (?: (?<=[.!?]) (?=\s+[^a-z\s]) | (?<=[a-z]{{4}}[.!?]) \s
      | (?<=[;{FIELD_SEPARATOR}]) | (?<=\n) (?![a-z]) )""",
    re.VERBOSE,
)
"""A single line break before a small letter is taken for wrapping."""
_CLOSING_DENIALS = frozenset({"absent", "denied"})
"""They negate what precedes them only at the end of a clause: "fever absent", but "absent reflexes"."""
_DENYING_SUFFIX = re.compile(
    r"-(?:free|negative|ve)\b| (?:free (?:for|since)\b|(?:free|negative|neg|-ve)\b(?! \w))", re.IGNORECASE
)
"""It negates only the finding that it is attached to: "seizure-free", "HIV negative"."""
_BULLETS = re.compile(r":(?:[ \t\r]*\n[ \t]*(?:[-*•–]|\d{1,2}[.)])[ \t].*)+")
"""A heading's colon, and the list below it."""
MAX_HEADING_CHARACTERS = 60
MAX_SCOPE_WORDS = {_CueRole.BEFORE: 12, _CueRole.AFTER: 3}
"""The most words between a cue and a finding that it covers, not counting other findings."""


def _rules_by_phrase() -> dict[tuple[str, ...], _Rule]:
    rules: dict[tuple[str, ...], _Rule] = {}
    for rule, phrases in _PHRASES.items():
        for phrase in phrases.split("|"):
            tokens = tuple(phrase.split())
            rules[tokens] = _Rule(rule.role, rule.flags | rules.get(tokens, rule).flags)
    return rules


_RULES = _rules_by_phrase()
_PREFIXES = frozenset(phrase[:length] for phrase in _RULES for length in range(1, len(phrase) + 1))
_FIRST_TOKENS = frozenset(phrase[0] for phrase in _RULES) | _CLOSING_DENIALS
_KEYWORDS = _CLOSING_DENIALS | frozenset(
    "not" if "not" in phrase else "no" if "no" in phrase else max(reversed(phrase), key=len)
    for phrase, rule in _RULES.items()
    if rule.role in MAX_SCOPE_WORDS
)
"""One distinctive token of each cue, as a pre-filter: most sentences have none and are skipped."""


def _find_cues(text: str, start: int, end: int) -> Iterator[_Cue]:
    """The cues in `text[start:end]`, from left to right. Where two overlap, the longer wins."""
    matches = list(_TOKEN.finditer(text, start, end))
    tokens = tuple([match[0].lower().replace("’", "'") for match in matches])
    next_free = 0
    for first, token in enumerate(tokens):
        if token not in _FIRST_TOKENS or first < next_free:
            continue
        if token in _CLOSING_DENIALS and tokens[first + 1 : first + 2] in ((), (",",)):
            yield _Cue(*matches[first].span(), _CueRole.AFTER, Assertion.NEGATED)
            continue
        length = 0
        after = first + 1
        while after <= len(tokens) and tokens[first:after] in _PREFIXES:
            if tokens[first:after] in _RULES:
                length = after - first
            after += 1
        if not length:
            continue
        cue = _Cue(
            matches[first].start(), matches[first + length - 1].end(), *_RULES[tokens[first : first + length]]
        )
        if token == ":" and text[cue.end : min(end, cue.end + 20)].strip(" .\r\n")[:1].isalnum():
            continue  # "fever: no" is an answer, but "eyes: no ptosis" is a heading
        yield cue
        # A terminator's last word can begin a cue: ", with no fever".
        next_free = first + (1 if cue.role is _CueRole.TERMINATOR else length)


def assertions_in(document: str, spans: Sequence[tuple[int, int]]) -> list[Assertion]:
    """What a document says of each finding, given as `(start, end)` in characters.

    Words inside a longer finding are never cues: "migraine without aura" denies nothing that follows it.
    """
    boundaries = [0, *(match.end() for match in _SENTENCE_END.finditer(document)), len(document) + 1]
    by_sentence: dict[int, list[int]] = {}
    for position, (start, _) in enumerate(spans):
        by_sentence.setdefault(bisect_right(boundaries, start) - 1, []).append(position)

    assertions = [AFFIRMED] * len(spans)
    for sentence, positions in by_sentence.items():
        start, end = boundaries[sentence : sentence + 2]
        if _KEYWORDS.isdisjoint(_TOKEN.findall(document[start:end].lower().replace("’", "'"))):
            continue
        cues = list(_find_cues(document, start, end))
        if any(cue.role in MAX_SCOPE_WORDS for cue in cues):
            findings = [spans[position] for position in positions]
            for position, found in zip(positions, _apply_cues(document, cues, findings), strict=True):
                assertions[position] = found
    for position, (_, end) in enumerate(spans):
        if _DENYING_SUFFIX.match(document, end):
            assertions[position] |= Assertion.NEGATED
    for bullets in _BULLETS.finditer(document):
        if flags := _flags_of_heading(document, bullets.start()):
            first, last = (bisect_right(boundaries, place) for place in bullets.span())
            for sentence in range(first, last):
                for position in by_sentence.get(sentence, ()):
                    if spans[position][0] < bullets.end():
                        assertions[position] |= flags
    return assertions


def _flags_of_heading(document: str, colon: int) -> Assertion:
    """What a heading that ends in a cue, as "Denies:" does, says of each item of its list."""
    heading = document[max(colon - MAX_HEADING_CHARACTERS, 0) : colon]
    heading = _SENTENCE_END.split(heading.rpartition("\n")[2])[-1].rstrip()
    cues = list(_find_cues(heading, 0, len(heading)))
    if not cues or cues[-1].end < len(heading):
        return AFFIRMED
    return _apply_cues(heading, cues, [(len(heading), len(heading))])[0]


def _apply_cues(document: str, cues: list[_Cue], findings: list[tuple[int, int]]) -> list[Assertion]:
    """Sweep one sentence forwards for the cues that precede findings, then backwards for the others."""
    by_start = sorted(findings)
    starts = [start for start, _ in by_start]
    farthest_ends = [0, *accumulate((end for _, end in by_start), max)]
    events: list[tuple[int, int, _Cue | int]] = [(*span, number) for number, span in enumerate(findings)]
    for cue in cues:
        # A concept within the cue, such as Mothers or Family history, leaves it a cue.
        if all(farthest_ends[bisect_left(starts, edge)] <= edge for edge in (cue.start, cue.end)):
            events.append((cue.start, cue.end, cue))
    events.sort(key=lambda event: event[:2])

    assertions = [AFFIRMED] * len(findings)
    for role, ordered in (_CueRole.BEFORE, events), (_CueRole.AFTER, events[::-1]):
        active = AFFIRMED
        words_passed = 0
        last_start = last_end = 0
        for start, end, event in ordered:
            if active:
                gap = document[last_end:start] if role is _CueRole.BEFORE else document[end:last_start]
                words_passed += len(gap.split())
                # In "fever, pneumonia ruled out", only the pneumonia is negated.
                if words_passed > MAX_SCOPE_WORDS[role] or (role is _CueRole.AFTER and "," in gap):
                    active = AFFIRMED
            if isinstance(event, int):
                assertions[event] |= active
                words_passed = 0
            elif event.role is role:
                active |= event.flags
                words_passed = 0
            elif event.role is _CueRole.TERMINATOR:
                active &= ~event.flags
            last_start = start
            last_end = end
    return assertions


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
_ENTRY_SUFFIXES = [
    (
        re.compile(
            r"(?:(?:[,:(]| [-–—]) ?(?:negative|neg|-ve|absent|denied|no|none|nil|never)\)?|\(-\)|: ?[n-])$",
            re.I,
        ),
        Assertion.NEGATED,
    ),
    (re.compile(r"[ ,(](?:history|hx|h/o|history of|previous|old)\)?$", re.I), Assertion.HISTORICAL),
    (re.compile(rf"[(,-] ?(?:{_RELATIVES}|family history|fhx)\)?$", re.I), Assertion.FAMILY),
    (re.compile(r"\?$|[ ,(](?:suspected|possible|probable)\)?$", re.I), Assertion.UNCERTAIN),
    (re.compile(r" -$"), Assertion.UNCERTAIN),  # a minus, or the dash before an empty remark
]
"""Too weak to be cues in running text, but clear at the edge of a short entry."""
_NEGATIVE_RESULT = re.compile(r"(?:[ -](?:negative|neg|free)|-ve|(?<=\w)-)$", re.I)
_IS_ABOUT_A_PART = re.compile(
    r"[,;(]| [-–—] |\b(?:gram|triple|er|pr|her-?2|receptor|node|rh|rf|ccp|anca|cl|hco3) ?$", re.I
)
"""Before such a result, a further clause or a marker: "breast cancer, HER2 negative" denies no cancer."""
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
    for cue in _find_cues(text, 0, len(text)):
        if cue.role is _CueRole.BEFORE and not text[: cue.start].strip(_EDGE_MARKS + "(["):
            rest = text[cue.end :].lstrip(_EDGE_MARKS + ")]")
            linking = _LINKING_WORDS.match(rest)
            return EntryReading(rest[linking.end() :] if linking else rest, cue.flags)
        if cue.role is _CueRole.AFTER and not text[cue.end :].strip(_EDGE_MARKS + ")]"):
            return EntryReading(text[: cue.start].rstrip(_EDGE_MARKS + "(["), cue.flags)
    for pattern, flags in _ENTRY_PREFIXES:
        if match := pattern.match(text):
            return EntryReading(text[match.end() :].lstrip(_EDGE_MARKS), flags)
    for pattern, flags in _ENTRY_SUFFIXES:
        if match := pattern.search(text):
            return EntryReading(text[: match.start()].rstrip(_EDGE_MARKS), flags)
    result = _NEGATIVE_RESULT.search(text)
    if result and not _IS_ABOUT_A_PART.search(text[: result.start()]):
        return EntryReading(text[: result.start()].rstrip(_EDGE_MARKS), Assertion.NEGATED)
    return None
