"""Tables for linking: the entries to code, a person's corrections, and abbreviations."""

import re
from dataclasses import replace

import pandas as pd

from umlsim.io.columns import fault, listed
from umlsim.io.roles import Column, Role, Table, read_roles
from umlsim.io.source import TablePath, as_table_file

REVIEW_PREFIX = "link_"
"""What sets the columns of a review sheet apart from the file's own."""
REVIEWED_TEXT = f"{REVIEW_PREFIX}text"
CORRECTION = "correction"


def _has_words(column: Column) -> bool:
    """Whether most cells have a word, and not only a date, a number or an id such as `P001`."""
    return 2 * sum(
        bool(re.search(r"(?:^|\s)[^\W\d_]{2,}(?![\w-]*\d{2})", cell)) for cell in column.cells
    ) > len(column.cells)


_TEXT = Role(
    "text",
    "text|entry|entries|problems?|diagnosis|diagnoses|dx|conditions?|complaints?|findings?|mentions?|terms?"
    "|phrases?|descriptions?|symptoms?|phenotypes?|indications?|diseases?|verbatim",
    never="^link|id|date|code|status|type|onset|number|no",
    fits=_has_words,
)
ENTRIES = (_TEXT, Role("context", "context|document", never="id|date", optional=True))
CORRECTIONS = (
    replace(_TEXT, never="", clues=[lambda found: [c for c in found if c.name == REVIEWED_TEXT]]),
    Role(CORRECTION, "correction|corrected", fits=lambda column: len(column.table.columns) == 2),
)
ABBREVIATIONS = (
    Role("short", "short|abbreviations?|abbrev|abbr|acronyms?", fits=lambda column: column.place == 0),
    Role("long", "long|expansions?|meanings?|definitions?|full", fits=lambda column: column.place == 1),
)


def read_entries(path: TablePath) -> Table:
    """A table with a column of texts, and perhaps one of their contexts."""
    return read_roles(path, ENTRIES, None)


def read_corrections(path: TablePath) -> dict[str, str]:
    """Each corrected text's concept, from a review sheet or a table of the two. A blank corrects nothing."""
    table = read_roles(as_table_file(path), CORRECTIONS, None)
    return corrections_in(table.column("text"), table.column(CORRECTION))


def corrections_in(texts: "pd.Series[str]", corrections: "pd.Series[str]") -> dict[str, str]:
    found: dict[str, str] = {}
    for text, correction in zip(texts, corrections, strict=True):
        if correction and found.setdefault(text, correction) != correction:
            raise fault(
                texts, f"{text!r} has two corrections: {listed([found[text], correction])}. Keep one."
            )
    return found


def read_abbreviations(path: TablePath) -> dict[str, list[str]]:
    """Each short form's long forms, in the file's order."""
    table = read_roles(path, ABBREVIATIONS, None)
    long_forms: dict[str, list[str]] = {}
    for short_form, long_form in zip(table.column("short"), table.column("long"), strict=True):
        if short_form and long_form:
            long_forms.setdefault(short_form, []).append(long_form)
    return long_forms
