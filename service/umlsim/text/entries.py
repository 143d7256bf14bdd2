"""Preprocessing an entry for linking: refusing empty or placeholder text, stripping cues, resolving codes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from umlsim.arrays.strings import as_texts
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.abbreviations import expand_shorthand
from umlsim.text.assertions import assertions_in
from umlsim.text.cues import AFFIRMED, Assertion
from umlsim.text.entry_cues import read_entry
from umlsim.text.leading_cues import LACK_OF
from umlsim.text.lexicon import open_lexicon
from umlsim.text.term_index import open_term_index
from umlsim.text.term_search import search_terms
from umlsim.text.word_lists import read_list

MAX_CHARACTERS = 1_000
_IDENTIFIER = re.compile(r"[A-Za-z][\w.-]*[:_][A-Za-z]*\d[\w.-]*|[A-Za-z]\d{6,}|[\d.]+|https?://\S+")
_FORMULAS = frozenset({"Na", "NO", "NAD"})
"""Chemicals that are spelt like placeholders."""
_RULE_OUT = re.compile(r"r/o\b|(?:to )?rule out\b", re.IGNORECASE)
_SAID_MISSING = re.compile(
    r"(?:no|not|never|lacks|lacked) (.+)"
    r"|(.+?) (?:(?:is|are|was|were) )?(?:lacking|did not develop|not elicited|not heard)",
    re.IGNORECASE,
)
"""Not "not palpable" or "not seen", which are normal for a spleen, or the fault of a scan."""
_MAY_BE_CODE = re.compile(r"\S*[\d:]\S*")


class TextEntry(NamedTuple):
    text: str = ""
    """The text to match. Empty if the entry is already resolved or rejected."""
    assertion: Assertion = AFFIRMED
    concept: int = -1
    """The concept, if an id or a code names it."""
    how: str = ""
    note: str = ""


def read_entries(vocabulary: Vocabulary, texts: Sequence[str]) -> list[TextEntry]:
    entries = [_read_one(text.strip()) for text in texts]
    _deny_what_is_lacking(vocabulary, entries)
    _keep_cues_of_terms(vocabulary, texts, entries)
    _read_absences(vocabulary, texts, entries)
    _resolve_codes(vocabulary, entries)
    return entries


def _read_one(text: str) -> TextEntry:
    if not text:
        return TextEntry(note="the text is empty")
    if len(text) > MAX_CHARACTERS:
        return TextEntry(note=f"the text has over {MAX_CHARACTERS:,} characters; use annotate for documents")
    if text.lower().strip(".") in read_list("placeholders") and text not in _FORMULAS:
        return TextEntry(note="the text is a placeholder")
    finding, assertion = read_entry(" ".join(text.split()))
    if assertion and _RULE_OUT.match(text):  # as in NegEx: it must not be counted as a diagnosis
        assertion |= Assertion.NEGATED
    return TextEntry(finding, assertion)


def _deny_what_is_lacking(vocabulary: Vocabulary, entries: list[TextEntry]) -> None:
    """Negate a term after "lack of". Other words, as in "lack of energy", make one finding with it."""
    lacking = {
        row: entry.text[lack.end() :]
        for row, entry in enumerate(entries)
        if (lack := LACK_OF.match(entry.text)) and Assertion.NEGATED not in entry.assertion
    }
    for row in _rows_of_terms(vocabulary, lacking):
        entries[row] = TextEntry(lacking[row], entries[row].assertion | Assertion.NEGATED)


def _keep_cues_of_terms(vocabulary: Vocabulary, texts: Sequence[str], entries: list[TextEntry]) -> None:
    """Restore a cue that is part of a term, as in "Absence of speech": it asserts nothing."""
    with_cues = {row: texts[row] for row, entry in enumerate(entries) if entry.assertion}
    for row in _rows_of_terms(vocabulary, with_cues):
        whole = " ".join(texts[row].split())
        # Matching ignores punctuation, so "?asthma" matches a term too. Restore only cues that are words.
        if len(re.findall(r"\w+", whole)) > len(re.findall(r"\w+", entries[row].text)):
            entries[row] = TextEntry(whole)


def _read_absences(vocabulary: Vocabulary, texts: Sequence[str], entries: list[TextEntry]) -> None:
    """Read "no speech" as the finding "absent speech". "No fever" stays a denial, since fever is a term."""
    denied = {
        row: entry.text
        for row, entry in enumerate(entries)
        if entry.assertion
        and (missing := _SAID_MISSING.fullmatch(" ".join(texts[row].split())))
        and entry.text in missing.groups()
    }
    unread = denied.keys() - _rows_of_terms(vocabulary, denied)
    for opening in "absent", "lack of", "inability to":
        reworded = {row: f"{opening} {denied[row]}" for row in unread}
        for row in _rows_of_terms(vocabulary, reworded):
            entries[row] = TextEntry(reworded[row])
            unread.remove(row)


def _rows_of_terms(vocabulary: Vocabulary, texts: dict[int, str]) -> set[int]:
    """The rows whose text has the words of a term, as it is typed or with its shorthand written out."""
    if not texts:
        return set()
    expanded = {row: longer for row, text in texts.items() if (longer := expand_shorthand(text)) != text}
    rows = [*texts, *expanded]
    wordings = as_texts([*texts.values(), *expanded.values()])
    matches = search_terms(open_term_index(vocabulary), wordings, 1)
    return {rows[place] for place in matches.rows[matches.column("same_words") > 0].tolist()}


def _resolve_codes(vocabulary: Vocabulary, entries: list[TextEntry]) -> None:
    """Resolve ids and codes by exact look-up. They are never matched approximately."""
    rows = [row for row, entry in enumerate(entries) if _MAY_BE_CODE.fullmatch(entry.text)]
    if not rows:
        return
    texts = as_texts([entries[row].text for row in rows])
    senses = open_lexicon(vocabulary).senses(texts)
    matches = search_terms(open_term_index(vocabulary), texts, 1)
    is_term = np.isin(np.arange(len(rows)), matches.rows[matches.column("same_letters") > 0])
    for place, row in enumerate(rows):
        entry = entries[row]
        concept = int(senses.codes[place])
        if vocabulary.ids_of(np.array([concept]))[0].as_py() == entry.text or (
            concept >= 0 and not is_term[place]
        ):
            entries[row] = TextEntry("", entry.assertion, concept, "id or code", senses.remark(place))
        elif looks_like_identifier(entry.text) and not is_term[place]:
            entries[row] = TextEntry("", entry.assertion, note=senses.remark(place))


def assertion_at(text: str, part: str) -> Assertion:
    """The assertions that hold at every occurrence of `part` in `text`."""
    spans = []
    start = text.find(part) if part else -1
    while start >= 0:
        end = start + len(part)
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            spans.append((start, end))
        start = text.find(part, end)
    shared = ~AFFIRMED if spans else AFFIRMED
    for assertion in assertions_in(text, spans):
        shared &= assertion
    return shared


def looks_like_identifier(text: str) -> bool:
    return _IDENTIFIER.fullmatch(text.strip()) is not None
