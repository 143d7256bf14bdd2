"""The ways in which one entry may be read: as typed, with its abbreviations written out, or in part."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from umlsim.text.abbreviations import Glossary, ShortForm, expansions, find_compounds, find_short_forms

MAX_CLAUSES = 3
GIVEN_SOURCES = frozenset({"document", "user"})
"""Sources that say what an abbreviation means here, and not only what it often does."""
_CLAUSE_BREAK = re.compile(
    r"[,;:.]\s|\s[-–—/&+]\s|\s\(|\)\s|(?<=[a-z]{4})/(?=[a-z]{4})"
    r"|\s(?:and|or|with|w/|on|due to|secondary to|2/2|d/t|after|following|since|from|but|s/p)\s",
    re.IGNORECASE,
)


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


def readings_of(entry: str, glossaries: Sequence[Glossary]) -> Iterator[Reading]:
    yield from _wordings(entry, glossaries)
    clauses = [clause.strip(" ()") for clause in _CLAUSE_BREAK.split(entry)]
    if len(clauses) > 1:
        for number, clause in enumerate(filter(None, clauses[:MAX_CLAUSES]), 1):
            for reading in _wordings(clause, glossaries):
                yield reading._replace(clause=number, left_out=1 - len(clause) / len(entry), typed=clause)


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
                yield Reading(next(expansions(expansion.text, inner)).text, short_forms)
    if compounds := tuple(find_compounds(text)):
        for expansion in expansions(text, compounds):
            yield Reading(expansion.text, compounds, short_forms, expansion.sense)


def _is_written_out(text: str, short_form: ShortForm) -> bool:
    return short_form.long_forms[0].lower() in text.lower()
