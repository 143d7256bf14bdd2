"""The ways in which one entry may be read: as typed, with its abbreviations written out, or in part."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from umlsim.arrays.strings import as_numpy, as_texts, joined
from umlsim.text.abbreviations import Glossary, ShortForm, expansions, find_compounds, find_short_forms
from umlsim.text.normalise import normal_forms, read_words
from umlsim.text.term_index import TermIndex

MAX_CLAUSES = 3
GIVEN_SOURCES = frozenset({"document", "user"})
"""Sources that state what an abbreviation means in this text, as opposed to its usual meaning."""
_CLAUSE_BREAK = re.compile(
    r"[,;:.]\s|\s[-–—/&+]\s|\s\(|\)\s|(?<=[a-z]{4})/(?=[a-z]{4})"
    r"|\s(?:and|or|with|w/|on|due to|secondary to|2/2|d/t|after|following|since|from|but|s/p)\s",
    re.IGNORECASE,
)

_DETAILS = re.compile(
    r"^(?!drug).+[ -](?:induced|associated|related|mediated)\b(?= \w)"
    r"|(?<![\w-])(?:x ?)?[\d.]+ ?(?:mg|mcg|g|ml|units?|cm|mm|%|(?:day|week|wk|month|year|yr|hour)s?)(?!\w)"
    r"|(?<= )x ?\d+\b|\b(?:stage|grade|class|nyha) (?:\d[a-d]?|[iv]+)\b|\b\d+/\d+(?:/\d+)?$",
    re.IGNORECASE,
)
"""A cause, as in `heparin-induced`; a dose or a duration; a stage; a date."""


class Reading(NamedTuple):
    text: str
    expanded: tuple[ShortForm, ...] = ()
    ignored: tuple[ShortForm, ...] = ()
    """Short forms that this reading leaves as they were typed."""
    sense: int = 0
    clause: int = 0
    """Which clause of the entry this is, from 1; or 0 for the whole."""
    left_out: float = 0
    """The share of the entry that is outside the clause."""
    typed: str = ""
    """The clause as it stands in the entry."""
    trimmed: bool = False
    """Whether doses, durations or a cause were taken off."""
    joined: bool = False
    """Whether two words were written as one."""

    @property
    def is_guess(self) -> bool:
        """Whether an expansion came from a general source, and not from the user or the document."""
        return any(short_form.source not in GIVEN_SOURCES for short_form in self.expanded)

    @property
    def is_partial(self) -> bool:
        return self.clause > 0 or self.trimmed


def readings_of(entry: str, glossaries: Sequence[Glossary]) -> Iterator[Reading]:
    wordings = list(_wordings(entry, glossaries))
    yield from wordings
    trimmed = _DETAILS.sub(" ", entry).strip(" ,-")
    if trimmed and trimmed != entry:
        yield from (reading._replace(trimmed=True) for reading in _wordings(trimmed, glossaries))
    clauses = [clause.strip(" ()") for clause in _CLAUSE_BREAK.split(entry)]
    if len(clauses) == 1 and wordings[1:]:  # shorthand can hold two findings: N/V
        clauses = wordings[1].text.split(" and ")
        for number, clause in enumerate(clauses[:MAX_CLAUSES] if len(clauses) > 1 else (), 1):
            yield wordings[1]._replace(text=clause, clause=number, left_out=1 - 1 / len(clauses), typed=entry)
    elif len(clauses) > 1:
        for number, clause in enumerate(filter(None, clauses[:MAX_CLAUSES]), 1):
            for reading in _wordings(clause, glossaries):
                yield reading._replace(clause=number, left_out=1 - len(clause) / len(entry), typed=clause)


def rejoined(index: TermIndex, entries: Sequence[str]) -> dict[int, Reading]:
    """For entries in which two adjacent words join into a known one, as in `gall bladder`, that reading."""
    written = read_words(as_texts(entries))
    owners = written.owners()
    is_word = as_numpy(pc.match_substring_regex(written.words, "^[A-Za-z]{2,}$"))[written.ids]
    ends = written.ends
    is_pair = is_word[:-1] & is_word[1:] & (owners[:-1] == owners[1:]) & (ends[:-1] + 1 == written.starts[1:])
    firsts = np.flatnonzero(is_pair)
    words = joined(written.words.take(written.ids[firsts]), written.words.take(written.ids[firsts + 1]))
    firsts = firsts[index.word_numbers(normal_forms(words)) >= 0]
    readings: dict[int, Reading] = {}
    for row, gap in zip(owners[firsts].tolist(), ends[firsts].tolist(), strict=True):
        readings.setdefault(row, Reading(entries[row][:gap] + entries[row][gap + 1 :], joined=True))
    return readings


def _wordings(text: str, glossaries: Sequence[Glossary]) -> Iterator[Reading]:
    short_forms = tuple(find_short_forms(text, glossaries))
    yield Reading(text, ignored=short_forms)
    if short_forms:
        for expansion in expansions(text, short_forms):
            yield Reading(expansion.text, short_forms, sense=expansion.sense)
            # A long form can hold short forms of its own: "acute MI", "low BP".
            inner = find_short_forms(expansion.text, glossaries) if expansion.sense == 0 else []
            inner = [one for one in inner if not _is_written_out(expansion.text, one)]
            if inner:
                yield Reading(next(expansions(expansion.text, inner)).text, (*short_forms, *inner))
    if compounds := tuple(find_compounds(text)):
        for expansion in expansions(text, compounds):
            yield Reading(expansion.text, compounds, short_forms, expansion.sense)


def _is_written_out(text: str, short_form: ShortForm) -> bool:
    return short_form.long_forms[0].lower() in text.lower()
