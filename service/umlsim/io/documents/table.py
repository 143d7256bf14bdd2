"""A user's own documents, one to a row, with or without concept tags."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import offsets_of
from umlsim.arrays.strings import TEXT, as_numpy, as_texts
from umlsim.io.columns import concepts, fault, refuse
from umlsim.io.documents.document import PART_CHARACTERS, PART_DOCUMENTS, PMID, SCHEMA, YEAR
from umlsim.io.grid import Known
from umlsim.io.roles import Column, Role, Table, assign, read_for, undecided
from umlsim.io.source import TableFile
from umlsim_common.errors import InputError, InputWarning
from umlsim_common.files import InputFile
from umlsim_common.progress import warn

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xls", ".parquet", ".json", ".jsonl")
TEXT_HEADER = "title|abstract|text|body|content|notes?|summary|document|report"
_LIST = r"""(?s)^\[(['"].*['"])?\]$"""  # as JSON, pandas and NumPy write one
_AROUND_ITEMS = r"""^\[['"]?|['"](?:,|,?\s+)['"]|['"]?\]$"""
_CODE = r"[^\s,;|]*[0-9]{4}[^\s,;|]*"


def _holds_tags(column: Column) -> bool:
    tags = (re.split("[;|]", cell) for cell in column.cells if len(cell) < 500)
    return 2 * sum(any(column.known(tag.strip()) for tag in cell) for cell in tags) > len(column.cells)


def _is_prose(column: Column) -> bool:
    is_alone = len(column.table.columns) == 1
    return is_alone or (any(" " in cell for cell in column.cells) and not _holds_tags(column))


def _longest_columns(found: list[Column]) -> list[Column]:
    """Drop columns under a quarter of the longest's mean length: names and dates have spaces too."""
    lengths = [column.values.str.len().mean() for column in found]
    return [column for column, length in zip(found, lengths, strict=True) if length * 4 > max(lengths)]


_TEXT = Role(
    "text",
    TEXT_HEADER,
    never="id|no|number|type|date|time|year|source|journal|author",
    fits=_is_prose,
    clues=[_longest_columns],
    optional=True,
    repeats=True,
    takes_all=True,
)
_TAGS = Role(
    "tags",
    "concepts?|tags?|headings?|mesh|cuis?|codes?",
    never=f"{TEXT_HEADER}|zip|post|postal|country",
    # A column that has a header of its own, such as "sex", may hold terms and still not be tags.
    fits=lambda column: column.is_unnamed and _holds_tags(column),
    optional=True,
    repeats=True,
    takes_all=True,
)
_OF_THE_DOCUMENT = "pub|publication|published|note|document|doc|report|chart|visit|encounter|created|entry"
_YEAR = Role("year", f"^(({_OF_THE_DOCUMENT}) ?)?(year|date)( (of )?({_OF_THE_DOCUMENT}))?$", optional=True)
_PMID = Role("pmid", "pmid|pubmed id", optional=True)
DOCUMENTS = (_TEXT, _TAGS, _PMID, _YEAR)
_ID = Role("id", "id|key|mrn|^(patient|subject|case|participant|proband)( no| number)?$", optional=True)
TO_ANNOTATE = (replace(_TEXT, optional=False), _PMID, _ID)


def recognises(file: InputFile) -> bool:
    """By its suffix, or by a header such as a spreadsheet writes to a `.txt` file."""
    top = (line.split("\t") for line in file.opening.lower().splitlines()[:5])
    headed = any(
        len(cells) > 1 and any(re.fullmatch(TEXT_HEADER, cell.strip('" ')) for cell in cells) for cells in top
    )
    return headed or file.name.lower().endswith(SUFFIXES)


def read(
    file: InputFile,
    known: Known,
    options: TableFile | None = None,
    needs_years: bool = False,
    to_annotate: bool = False,
) -> Iterator[pa.Table]:
    """Tables of `SCHEMA`, each small enough to count in memory.

    Documents `to_annotate` must have text, and may have ids. Their tags and years are not read, and a row
    does not replace an earlier one with its PMID: they may be the sections of one paper.
    """
    if file.member:
        raise InputError(f"{file} is a table inside a zip. Unzip it first.")
    source = replace(options, path=file.path) if options else TableFile(file.path)
    frame = read_for(source, TO_ANNOTATE if to_annotate else DOCUMENTS, known)
    if not len(frame):
        raise fault(frame, "it has a header and no documents.")
    # Several date columns are an error only if the documents must be filtered by year.
    year = replace(_YEAR, optional=False) if needs_years else replace(_YEAR, takes_all=True)
    table = assign(frame, TO_ANNOTATE if to_annotate else (*DOCUMENTS[:-1], year), known, source.columns)
    if not table.names["text"] and not table.names["tags"]:
        raise undecided(frame, _TEXT, [])
    table.report()
    for name in table.others:
        if name.isdecimal() and len(prose := frame[name][frame[name].str.contains(" ")]):
            warn(
                f"{file.name}: left out column {name}, which has no header and holds {prose.iloc[0][:60]!r}.",
                InputWarning,
            )
    pmids = _pmids(table)
    columns = [
        pa.repeat(0, len(frame)) if to_annotate else pmids,
        _years(table),
        _rows_as_lists(list(map(as_texts, table.columns("text"))), len(frame)),
        _tags(frame, table.names.get("tags", [])),
        np.zeros(len(frame), bool),
        _keys(table, pmids) if to_annotate else pa.repeat("", len(frame)),
    ]
    documents = pa.table(columns, names=SCHEMA.names).cast(SCHEMA)
    step = max(1, min(PART_DOCUMENTS, PART_CHARACTERS * len(documents) // documents.nbytes))
    return (documents.slice(first, step) for first in range(0, len(documents), step))


def _pmids(table: Table) -> pa.Array:
    if not table.names["pmid"]:
        return pa.repeat(0, len(table.frame))
    column = table.column("pmid")
    cells = column.str.replace(r"(?i)^(n/?a|nan|)$", "0", regex=True).str.removesuffix(".0")
    refuse(column, ~cells.str.fullmatch(PMID).to_numpy(), "is not a PMID.")
    return as_texts(cells).cast(pa.uint32())


def _keys(table: Table, pmids: pa.Array) -> pa.Array:
    if not table.names["id"]:
        return pc.if_else(pc.equal(pmids, 0), "", pmids.cast(TEXT))
    # Such a row would be keyed by its position, which may be another row's id.
    lacks_id = (table.column("id") == "") & (table.frame[table.names["text"]] != "").any(axis=1)
    refuse(
        table.column("id"), lacks_id.to_numpy(), "should name a document. Repeat the id in each of its rows."
    )
    return concepts(table.column("id"))


def _years(table: Table) -> pa.Array:
    dates = table.names.get("year", [])
    names = [name for name in dates if name.lower() == "year"] or dates
    if len(names) != 1:
        return pa.repeat(0, len(table.frame))
    found = pc.extract_regex(as_texts(table.frame[names[0]]), YEAR)
    return pc.struct_field(found, "year").fill_null("0").cast(pa.int16())


def _rows_as_lists(columns: list[pa.Array], rows: int) -> pa.Array:
    cells = pa.concat_arrays([pa.array([], TEXT), *columns])
    by_row = np.arange(len(cells)).reshape(len(columns), rows).T.ravel()
    return pa.LargeListArray.from_arrays(np.arange(rows + 1) * len(columns), cells.take(by_row))


def _tags(table: pd.DataFrame, names: list[str]) -> pa.Array:
    """Split tags on `;`, `|` or line breaks. Commas and spaces separate only codes, as terms contain them."""
    columns = []
    for name in names:
        cells = concepts(table[name])
        if (is_list := pc.match_substring_regex(cells, _LIST)).true_count:
            cells = pc.if_else(is_list, pc.replace_substring_regex(cells, _AROUND_ITEMS, ";"), cells)
        only_codes = pc.match_substring_regex(cells, rf"^{_CODE}([\s,]+{_CODE})+$")
        columns.append(pc.if_else(only_codes, pc.replace_substring_regex(cells, r"[\s,]+", ";"), cells))
    joined = pc.binary_join(_rows_as_lists(columns, len(table)), pa.scalar(";", TEXT))
    lists = pc.split_pattern_regex(joined, r"[;|\n]")
    tags = pc.utf8_trim_whitespace(lists.flatten())
    filled = as_numpy(pc.not_equal(tags, ""))
    return pa.LargeListArray.from_arrays(offsets_of(filled)[lists.offsets.to_numpy()], tags.filter(filled))
