"""A user's own documents, one to a row, with or without concept tags."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.compiled import offsets_of
from umlsim.corpus.documents import PART_CHARACTERS, PART_DOCUMENTS, PMID, SCHEMA, YEAR
from umlsim.files.columns import concepts, fault, refuse, sample
from umlsim.files.grid import Known
from umlsim.files.header import words
from umlsim.files.table import read_table
from umlsim.lookup.texts import TEXT, as_texts, flags
from umlsim_cypher.errors import InputError
from umlsim_cypher.progress import note
from umlsim_loader.files import InputFile

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xls", ".parquet", ".json", ".jsonl")
TEXT_WORDS = (
    "title",
    "abstract",
    "text",
    "body",
    "content",
    "note",
    "notes",
    "summary",
    "document",
    "report",
)
TAG_WORDS = (
    "concept",
    "concepts",
    "tag",
    "tags",
    "heading",
    "headings",
    "mesh",
    "cui",
    "cuis",
    "code",
    "codes",
)
_ABOUT_THE_TEXT = {"id", "no", "number", "type", "date", "year", "source", "journal"}
_LIST = r"""^\[(['"].*['"])?\]$"""  # as JSON and pandas write one
_AROUND_ITEMS = r"""^\[['"]?|['"], ?['"]|['"]?\]$"""
_CODE = r"[^\s,;|]*[0-9]{4}[^\s,;|]*"


def recognises(file: InputFile) -> bool:
    """By its suffix, or by a header such as a spreadsheet writes to a `.txt` file."""
    top = (line.split("\t") for line in file.opening.lower().splitlines()[:5])
    headed = any(len(cells) > 1 and {cell.strip('" ') for cell in cells} & {*TEXT_WORDS} for cells in top)
    return headed or file.name.lower().endswith(SUFFIXES)


def read(file: InputFile, known: Known) -> Iterator[pa.Table]:
    """Tables of `SCHEMA`, each small enough to count in memory."""
    if file.member:
        raise InputError(f"{file} is a table inside a zip. Unzip it first.")

    def is_tagged(cell: str) -> bool:
        return len(cell) < 500 and any(known(tag.strip()) for tag in re.split("[;|]", cell))

    # Prose has terms between its commas, so what is a concept says nothing of the separator.
    table = read_table(file.path, expect=(*TEXT_WORDS, *TAG_WORDS, "pmid", "year"))
    if not len(table):
        raise fault(table, "it has a header and no documents.")
    texts, tags = _columns(table, is_tagged)
    tagged = f"tags from {', '.join(map(repr, tags))}" if tags else "no tags"
    note(f"{file.name}: took text from {', '.join(map(repr, texts))}, and {tagged}.")
    for name in table.columns:
        if (
            name.isdecimal()
            and name not in texts + tags
            and len(prose := table[name][table[name].str.contains(" ")])
        ):
            note(
                f"{file.name}: left out column {name}, which has no header and holds {prose.iloc[0][:60]!r}."
            )
    columns = [
        _pmids(table),
        _years(table),
        _side_by_side([as_texts(table[name]) for name in texts], len(table)),
        _tags(table, tags),
        np.zeros(len(table), bool),
    ]
    documents = pa.table(columns, names=SCHEMA.names).cast(SCHEMA)
    step = max(1, min(PART_DOCUMENTS, PART_CHARACTERS * len(documents) // documents.nbytes))
    return (documents.slice(first, step) for first in range(0, len(documents), step))


def _columns(table: pd.DataFrame, is_tagged: Known) -> tuple[list[str], list[str]]:
    """Those of text and those of tags: by their headers, or else by what they hold."""
    named = {name: _words(name) for name in table.columns}
    tags = [name for name, parts in named.items() if parts & {*TAG_WORDS} and not parts & {*TEXT_WORDS}]
    texts = [name for name, parts in named.items() if parts & {*TEXT_WORDS} and not parts & _ABOUT_THE_TEXT]
    cells = {name: [cell for cell in sample(table[name]) if cell] for name in named if name not in tags}
    if not texts and cells:
        texts = [
            max(
                cells,
                key=lambda name: (
                    sum(not is_tagged(c) and " " in c for c in cells[name]),
                    sum(map(len, cells[name])),
                ),
            )
        ]
    if not tags:
        # A column that has a header of its own, such as "sex", may hold terms and still not be tags.
        unnamed = (name for name in cells if name.isdecimal() and name not in texts)
        tags = [name for name in unnamed if 2 * sum(map(is_tagged, cells[name])) > len(cells[name])]
    return texts, tags


def _words(header: str) -> set[str]:
    """`NoteText` is two words, and `MeSH` is one."""
    return {*words(header), *words(header.lower())}


def _headed(table: pd.DataFrame, *choices: str) -> str | None:
    return next((name for word in choices for name in table.columns if word in _words(name)), None)


def _pmids(table: pd.DataFrame) -> pa.Array:
    if not (name := _headed(table, "pmid")):
        return pa.repeat(0, len(table))
    cells = table[name].str.replace(r"(?i)^(n/?a|nan|)$", "0", regex=True).str.removesuffix(".0")
    refuse(table[name], ~cells.str.fullmatch(PMID).to_numpy(), "is not a PMID.")
    return as_texts(cells).cast(pa.uint32())


def _years(table: pd.DataFrame) -> pa.Array:
    if not (name := _headed(table, "year", "date")):
        return pa.repeat(0, len(table))
    return (
        pc.struct_field(pc.extract_regex(as_texts(table[name]), YEAR), "year").fill_null("0").cast(pa.int16())
    )


def _side_by_side(columns: list[pa.Array], rows: int) -> pa.Array:
    cells = pa.concat_arrays([pa.array([], TEXT), *columns])
    by_row = np.arange(len(cells)).reshape(len(columns), rows).T.ravel()
    return pa.LargeListArray.from_arrays(np.arange(rows + 1) * len(columns), cells.take(by_row))


def _tags(table: pd.DataFrame, names: list[str]) -> pa.Array:
    """A list, or parted by `;`, `|` or line breaks. Commas and spaces part only codes: terms hold them."""
    columns = []
    for name in names:
        cells = concepts(table[name])
        if (is_list := pc.match_substring_regex(cells, _LIST)).true_count:
            cells = pc.if_else(is_list, pc.replace_substring_regex(cells, _AROUND_ITEMS, ";"), cells)
        only_codes = pc.match_substring_regex(cells, rf"^{_CODE}([\s,]+{_CODE})+$")
        columns.append(pc.if_else(only_codes, pc.replace_substring_regex(cells, r"[\s,]+", ";"), cells))
    joined = pc.binary_join(_side_by_side(columns, len(table)), pa.scalar(";", TEXT))
    lists = pc.split_pattern_regex(joined, r"[;|\n]")
    tags = pc.utf8_trim_whitespace(lists.flatten())
    filled = flags(pc.not_equal(tags, ""))
    return pa.LargeListArray.from_arrays(offsets_of(filled)[lists.offsets.to_numpy()], tags.filter(filled))
