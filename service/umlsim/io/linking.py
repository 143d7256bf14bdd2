"""Tables for linking: the entries to code, the review sheet, a person's corrections, and abbreviations."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from umlsim.io.absence import says_yes
from umlsim.io.arguments import Paths, as_given
from umlsim.io.beside import with_its_numbers
from umlsim.io.columns import fault, listed, text_frame
from umlsim.io.roles import Column, Role, Table, assign, read_for, read_roles
from umlsim.io.source import TableFile, TablePath, as_table_file
from umlsim.io.table import read_table
from umlsim.text.corrections import HOW, NO_CONCEPT, note_of_source
from umlsim_common.errors import InputWarning
from umlsim_common.locations import expanded
from umlsim_common.progress import counted, warn

CORRECTION = "correction"
FLAGS = ("negated", "historical", "family", "uncertain")
REVIEW_COLUMNS = (
    *("id", "name", "confidence", "review", CORRECTION, "alternatives"),
    *(*FLAGS, "note", "term", "how"),
)
CLASH_PREFIX = "link_"
"""Put before a review column whose name the file already uses."""
REVIEW_BELOW = 0.9
MIN_ALTERNATIVE = 0.02
_WORD = re.compile(r"(?:^|[\s/?#(])[^\W\d_]{2,}(?![\w-]*\d{2})")


def _has_words(column: Column) -> bool:
    """Whether most cells have a word, and not only a date, a number or an id such as `PT001`."""
    return 2 * sum(_WORD.search(cell) is not None for cell in column.cells) > len(column.cells)


_TEXT = Role(
    "text",
    "text|entry|entries|problems?|diagnosis|diagnoses|dx|conditions?|complaints?|findings?|mentions?|terms?"
    "|phrases?|descriptions?|symptoms?|phenotypes?|indications?|diseases?|verbatim",
    never="id|date|code|status|type|onset|number|no",
    fits=lambda column: _has_words(column) or len(column.table.columns) == 1,
)
_CONTEXT = Role("context", "context|document", never="id|date", optional=True)
_CORRECTION = Role(CORRECTION, "corrections?|corrected", optional=True)
_OTHER_HEADERS = "patient|subject|mrn|id|date"
_ENTRIES = (_TEXT, _CONTEXT, _CORRECTION)
_ABBREVIATIONS = (
    Role("short", "short|abbreviations?|abbrev|abbr|acronyms?", fits=lambda column: column.place == 0),
    Role("long", "long|expansions?|meanings?|definitions?|full", fits=lambda column: column.place == 1),
)


class Entries(NamedTuple):
    frame: pd.DataFrame
    """The file's own columns, without those that an earlier review sheet added."""
    texts: "pd.Series[str]"
    contexts: "pd.Series[str] | None"
    corrections: dict[str, str]
    earlier: pd.DataFrame | None = None
    """The columns that an earlier review sheet added, by their names in `REVIEW_COLUMNS`."""


def read_entries(path: TablePath) -> Entries:
    """A table with a column of texts. If it is a review sheet, its corrections are read too."""
    file = as_table_file(path)
    sheet = _read_sheet(file)
    earlier = pd.DataFrame({name: sheet[header] for name, header in _review_columns(sheet).items()})
    table = _assigned(_without_review_columns(sheet), file)
    table.report()
    texts = table.column("text")
    contexts = table.column("context") if table.names["context"] else None
    corrections = _corrections(texts, table.column(CORRECTION)) if table.names[CORRECTION] else {}
    return Entries(table.frame.drop(columns=table.names[CORRECTION]), texts, contexts, corrections, earlier)


def read_corrections(given: TablePath | pd.DataFrame, text_column: str | None = None) -> dict[str, str]:
    """Each corrected text's concept, from a review sheet or a table of the two. A blank corrects nothing."""
    if isinstance(given, pd.DataFrame):
        file = TableFile("")
        frame = _without_review_columns(text_frame(given))
    else:
        file = as_table_file(given)
        frame = _without_review_columns(_read_sheet(file))
    if len(frame.columns) == 2 and not file.columns:
        text, correction = sorted(
            frame.columns, key=lambda name: _CORRECTION.heads(Column(frame, name, None))
        )
        return _corrections(frame[text], frame[correction])
    if text_column is not None and text_column in frame.columns and not file.columns:
        file = TableFile(file.path, columns={"text": text_column})
    table = _assigned(frame, file)
    if not table.names[CORRECTION]:
        raise fault(frame, f"no column is named {CORRECTION!r}. The columns are {listed(frame.columns)}.")
    return _corrections(table.column("text"), table.column(CORRECTION))


def _read_sheet(file: TableFile) -> pd.DataFrame:
    if file.columns:
        frame = read_for(file, _ENTRIES, None)
    else:  # it may be a plain list, whose commas are part of its entries
        headers = [*(role.header for role in _ENTRIES), _OTHER_HEADERS]
        frame = read_table(file, expect=headers, is_list=True, is_the_sheet=_has_header_of_texts)
        if not file.separator and _starts_with_spaced_header(frame):
            if os.fspath(file) == "-":
                raise fault(frame, "its first line looks like several headers. Give --separator.")
            frame = read_table(file, expect=headers)
    return frame


def _without_review_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """The table, less any columns of a review sheet but the person's own."""
    return frame.drop(
        columns=[column for name, column in _review_columns(frame).items() if name != CORRECTION]
    )


def _review_columns(frame: pd.DataFrame) -> dict[str, str]:
    """The header of each of `REVIEW_COLUMNS` that the table has. Empty if it is not a review sheet."""
    found = _link_columns(frame)
    # A reviewer may have deleted some of them.
    is_ours = "alternatives" in found or len(found.keys() & {"confidence", "review", "negated", "how"}) > 1
    return found if CORRECTION in found and is_ours else {}


def _link_columns(frame: pd.DataFrame) -> dict[str, str]:
    headers = {name: CLASH_PREFIX + name if CLASH_PREFIX + name in frame else name for name in REVIEW_COLUMNS}
    return {name: header for name, header in headers.items() if header in frame}


def linked_column(frame: pd.DataFrame) -> str | None:
    """The column of ids, if the table is a review sheet. Its corrections must have been applied."""
    columns = _review_columns(frame)
    if "id" not in columns:
        return None
    corrections = frame[columns[CORRECTION]]
    ids = frame[columns["id"]].replace("", NO_CONCEPT)
    is_applied = (corrections == "") | (corrections == ids)
    if "term" in columns:
        is_applied |= corrections == frame[columns["term"]]
    if not is_applied.all():
        raise fault(
            frame, "its corrections are not applied yet. Run `umlsim link` on it, and use the result."
        )
    return columns["id"]


def linked_signs(frame: pd.DataFrame) -> tuple[pd.DataFrame, str] | None:
    """If the table has `link`'s columns: its own with each row's id and negation, and the ids' header.

    The id is blank where the concept is only suspected, or is a relative's.
    """
    columns = _link_columns(frame)
    if not {"id", "negated", "family", "uncertain"} <= columns.keys():
        return None
    linked_column(frame)  # refuses corrections that are not applied
    if columns.keys().isdisjoint(["review", "alternatives"]):  # a review sheet has one row for each text
        frame = _best_candidates(frame, list(columns.values()))
    is_left_out = says_yes(frame[columns["family"]]) | says_yes(frame[columns["uncertain"]])
    signs = frame.drop(columns=[header for name, header in columns.items() if name not in ("id", "negated")])
    signs[columns["id"]] = signs[columns["id"]].mask(is_left_out, "")
    return signs, columns["id"]


def _best_candidates(frame: pd.DataFrame, link_headers: list[str]) -> pd.DataFrame:
    """Without the later candidates that `link` gives with k above 1. A user's own `rank` drops nothing."""
    ranks = [name for name in frame.columns if re.fullmatch(r"(link_)?rank(_\w+)?", name)]
    own = [name for name in frame.columns if name not in (*ranks, *link_headers)]
    # A saved frame's index may number the rows.
    entries = [name for name in own if not Column(frame, name, None).is_unnamed]
    for name in ranks if entries else ():
        is_first = frame[name] == "1"
        follows_text = ("text", name) in pairwise(frame.columns)  # as in link's result
        by_entry = is_first.groupby([frame[column] for column in (["text"] if follows_text else entries)])
        each_has_a_first = by_entry.any().all()
        if is_first.all() or (each_has_a_first and "text" in frame):
            frame = frame[is_first].drop(columns=name).reset_index(drop=True)
        elif each_has_a_first or follows_text:
            raise fault(
                frame,
                f"the column {name!r} may number `link`'s candidates. "
                "If it does, keep only the rows where it is 1. If not, remove it.",
            )
    return frame


def _starts_with_spaced_header(frame: pd.DataFrame) -> bool:
    """Whether what was read as a plain list is a table with a header such as `patient, problem`."""
    if len(frame.columns) > 1 or not len(frame):
        return False
    lines = (re.split("[,;] ", str(line).lower()) for line in (frame.columns[0], frame.iloc[0, 0]))
    return any(len(cells) > 1 and any(re.fullmatch(_TEXT.header, cell) for cell in cells) for cells in lines)


def _has_header_of_texts(frame: pd.DataFrame) -> bool:
    return any(_TEXT.heads(Column(frame, name, None)) for name in frame.columns)


def _assigned(frame: pd.DataFrame, file: TableFile) -> Table:
    return assign(frame, _ENTRIES, None, file.columns)


def _corrections(texts: "pd.Series[str]", corrections: "pd.Series[str]") -> dict[str, str]:
    found: dict[str, str] = {}
    for text, correction in zip(texts, corrections, strict=True):
        if correction and found.setdefault(text, correction) != correction:
            raise fault(
                texts, f"{text!r} has two corrections: {listed([found[text], correction])}. Keep one."
            )
    return found


def review_sheet(entries: Entries, links: pd.DataFrame) -> pd.DataFrame:
    """The file's columns, each row's best link, its alternatives, and a column for a person's correction."""
    is_first = (links["rank"] == 1).to_numpy()
    best = links[is_first].reset_index(drop=True)
    others = links[~is_first].assign(row=np.cumsum(is_first)[~is_first] - 1)
    others = others[others["confidence"] >= MIN_ALTERNATIVE]
    alternatives: list[list[str]] = [[] for _ in range(len(best))]
    for row, name, id, confidence in zip(
        *(others[c] for c in ("row", "name", "id", "confidence")), strict=True
    ):
        alternatives[row].append(f"{name} ({id}, {confidence:.2f})")

    is_corrected = best["how"] == HOW
    # Each correction stands once, so that changing it there changes all the rows that follow it.
    follows = best["text"].duplicated() | best["note"].isin(map(note_of_source, best["text"][is_corrected]))
    is_sure = is_corrected | (best["confidence"] >= REVIEW_BELOW) | (best["text"] == "")
    ours = best.assign(
        confidence=best["confidence"].round(2),
        review=~is_sure,
        correction=best["term"].where(is_corrected & ~follows, ""),
        alternatives=["; ".join(some) for some in alternatives],
    )[list(REVIEW_COLUMNS)]
    if entries.earlier is not None:
        _warn_of_replaced_cells(entries.earlier, ours, entries.texts)
    own = with_its_numbers(entries.frame, but=entries.texts.name).reset_index(drop=True)
    taken = {name.casefold() for name in own.columns}
    ours.columns = pd.Index([CLASH_PREFIX + name if name in taken else name for name in REVIEW_COLUMNS])
    return pd.concat([own, ours], axis=1)


def _warn_of_replaced_cells(earlier: pd.DataFrame, ours: pd.DataFrame, texts: "pd.Series[str]") -> None:
    """An id or a flag that has changed may have been a reviewer's edit. It may also be a new release's."""
    if earlier.empty:
        return
    earlier = earlier.reset_index(drop=True)
    is_uncorrected = (ours["how"] != HOW) & (earlier.get("how", "") != HOW)
    for name in earlier.columns.intersection(["id", *FLAGS]):
        if name == "id":
            differs = earlier[name] != ours[name].fillna("")
        else:
            differs = says_yes(earlier[name]) != ours[name]
        if rows := np.flatnonzero(differs & is_uncorrected).tolist():
            message = (
                f"{name!r} is now different in {counted(len(rows), 'row')}, first in data row {rows[0] + 1} "
                f"({texts.iloc[rows[0]][:60]!r}). Of your edits, only those under {CORRECTION!r} are kept."
            )
            warn(str(fault(texts, message)), InputWarning)


def read_abbreviations(path: TablePath) -> dict[str, list[str]]:
    """Each short form's long forms, in the file's order."""
    table = read_roles(path, _ABBREVIATIONS, None)
    long_forms: dict[str, list[str]] = {}
    for short_form, long_form in zip(table.column("short"), table.column("long"), strict=True):
        if short_form and long_form:
            long_forms.setdefault(short_form, []).append(long_form)
    return long_forms


def corpus_texts(paths: Paths) -> Iterator[str]:
    """The text of each document in files of any format that a corpus may have."""
    from umlsim.io import documents

    for path in as_given(paths):
        options = path if isinstance(path, TableFile) else None
        for file in documents.find_files([expanded(path)]):
            parts: Iterable[list[str]]
            if documents.is_table(file, options):
                tables = documents.table.read(file, lambda cell: False, options)
                parts = (texts for table in tables for texts in table["texts"].to_pylist())
            else:
                parts = (document.texts for document in documents.read_documents(file))
            yield from ("\n".join(filter(None, texts)) for texts in parts)
