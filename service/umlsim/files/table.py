"""The one way from a user's file to a table of text."""

import os
import re
import sys
from collections.abc import Collection, Sequence
from functools import cache
from gzip import BadGzipFile
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import webencodings
from isal import igzip
from isal.igzip_lib import IsalError
from numpy.typing import NDArray

from umlsim.files import limits
from umlsim.files.delimited import UNIT, delimited_grid
from umlsim.files.grid import Grid, Known
from umlsim.files.header import Row, Top, find_top, is_remark
from umlsim.files.typed import json_grid, parquet_grid, workbook_grid
from umlsim.lookup.texts import flags
from umlsim_cypher.errors import InputError
from umlsim_cypher.places import expanded
from umlsim_cypher.progress import note
from umlsim_loader.files import check_expansion

_TOP_ROWS = 60
_LONGEST_CONCEPT = 4000
_JSON = re.compile(rb'\s*(\[\s*[\[\]{"]|\{\s*")')


def read_table(path: str | Path, *, expect: Collection[str] = (), known: Known | None = None) -> pd.DataFrame:
    """Read a table in any supported format, every cell as stripped text. `-` is standard input.

    `expect` holds the usual header words of this kind of file, and `known` says whether a cell names a
    concept. Both help to tell a header from data. Columns without a name are called "1", "2" and so on.
    """
    return read_titled(path, expect=expect, known=known)[0]


def read_titled(
    path: str | Path, *, expect: Collection[str] = (), known: Known | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """The table, and the first cell of each row above it."""
    source = "standard input" if str(path) == "-" else str(path)

    @cache
    def is_concept(cell: str) -> bool:
        return known is not None and 0 < len(cell) < _LONGEST_CONCEPT and known(cell)

    try:
        table, titles = _table(_grid(_content(path), is_concept), expect, is_concept, source)
    except InputError as error:
        raise type(error)(f"{source}: {error}") from error
    table.attrs["source"] = source
    return table, titles


def _content(path: str | Path) -> bytes:
    try:
        if str(path) == "-":
            data = _read_all(sys.stdin.buffer)
        else:
            with expanded(path).open("rb") as file:
                limits.check_size(os.fstat(file.fileno()).st_size)
                data = _read_all(file)
        if data.startswith(b"\x1f\x8b"):
            with igzip.open(BytesIO(data)) as content:  # type: ignore[no-untyped-call]
                limits.check_size(size := content.seek(limits.MAX_BYTES + 1))  # before any of it is held
                check_expansion("it", len(data), size)
                content.seek(0)
                data = content.read()
        return data
    except (BadGzipFile, EOFError, IsalError) as error:  # type: ignore[misc]
        raise InputError("the gzip data is damaged or cut short.") from error
    except OSError as error:
        raise InputError(f"{error.strerror}.") from error


def _read_all(file: BinaryIO) -> bytes:
    content = BytesIO()
    while block := file.read(1 << 22):
        limits.check_size(content.tell() + len(block))
        content.write(block)
    return content.getvalue()


def _grid(data: bytes, known: Known) -> Grid:
    if data.startswith(b"PK\x03\x04"):
        return workbook_grid(data)
    if data.startswith(b"PAR1\x15"):
        return parquet_grid(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old or password-protected workbook. Save it as a plain .xlsx.")
    data = _as_utf8(data)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if _JSON.match(data):
        return json_grid(data.decode())
    return delimited_grid(data if data.endswith(b"\n") else data + b"\n", known)


def _as_utf8(data: bytes) -> bytes:
    """From UTF-8, or from UTF-16 with a byte-order mark."""
    try:
        data = webencodings.decode(data, "utf-8", "strict")[0].encode()
        if (bad := data.find(b"\0")) < 0:
            return data
        sound = data[:bad].decode()
    except UnicodeDecodeError as error:
        sound = error.object[: error.start].decode(error.encoding)
    line = sound.count("\n") + sound.count("\r") - sound.count("\r\n") + 1
    raise InputError(f'line {line} is not UTF-8 text. Save the file as "CSV UTF-8" or as .xlsx.')


def _table(grid: Grid, expect: Collection[str], known: Known, source: str) -> tuple[pd.DataFrame, list[str]]:
    filled = [flags(pc.not_equal(column, "")) for column in grid.columns]
    rows = np.flatnonzero(np.any(filled, axis=0))
    if grid.names:
        return _frame(grid.names, grid.columns, rows), []
    if not len(rows):
        raise InputError("it is empty.")
    remarks = int(np.argmin([is_remark(cell) for cell in grid.columns[0].take(rows[:1000]).to_pylist()]))
    head = list(zip(*(c.take(rows[: remarks + _TOP_ROWS]).to_pylist() for c in grid.columns), strict=True))
    top = find_top(head, _set_apart(rows[: len(head)], grid.widths), expect, known)
    if grid.separator == UNIT and not top.sure:  # the Perl's files have no header
        top = Top(top.titles, has_header=False)
    titles = [next(filter(None, row)) for row in head[: top.titles]]
    if skipped := [title for title in titles if not is_remark(title)]:
        note(f"{source}: skipped as titles above the table: {', '.join(repr(t[:60]) for t in skipped)}.")
    header = head[top.titles] if top.has_header else ("",) * len(filled)
    if not top.sure:
        note(f"{source}: took {', '.join(repr(cell[:60]) for cell in header[:20] if cell)} as the header.")
    rows = rows[top.titles :]
    if not len(rows):
        raise InputError("it holds only comments.")
    if grid.widths is not None:
        width = int(grid.widths[rows[0]] if top.has_header else np.bincount(grid.widths[rows]).argmax())
        if top.has_header and grid.separator != "," and _has_row_numbers(head[top.titles + 1 :], width):
            header = ("", *header[:-1])
        elif grid.separator == "," or (grid.separator == ";" and width > 1):
            _check_width(filled[width:], rows, grid.separator)
    used = np.flatnonzero([column[rows].any() for column in filled])
    span = slice(used[0], used[-1] + 1)
    return _frame(header[span], grid.columns[span], rows[int(top.has_header) :]), titles


def _set_apart(rows: NDArray[np.intp], widths: NDArray[np.int64] | None) -> list[bool]:
    """Which rows have an empty row after them, or hold no separator."""
    apart = np.diff(rows, append=rows[-1]) > 1
    return list(apart if widths is None else apart | (widths[rows] == 1))


def _has_row_numbers(rows: Sequence[Row], header_width: int) -> bool:
    """R's `write.table` numbers the rows, and leaves no place for them in the header."""
    numbered = all(len(row) == header_width + 1 and row[0].isdecimal() and len(row[0]) < 6 for row in rows)
    return numbered and len({row[0] for row in rows}) == len(rows) < 2 * sum(bool(row[-1]) for row in rows)


def _check_width(beyond: list[NDArray[np.bool_]], rows: NDArray[np.intp], separator: str) -> None:
    if beyond and (too_wide := np.any(beyond, axis=0)[rows]).any():
        raise InputError(
            f"row {rows[too_wide.argmax()] + 1} has more cells than the table has columns. "
            f"Put quotes around a cell that holds {separator!r}."
        )


def _frame(header: Sequence[str], columns: list[pa.Array], rows: NDArray[np.intp]) -> pd.DataFrame:
    named = {}
    is_run = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    for number, (cell, column) in enumerate(zip(header, columns, strict=True), start=1):
        name = cell.strip() or str(number)
        while name in named:
            name = f"{name}.{number}"
        named[name] = pd.array(column.slice(rows[0], len(rows)) if is_run else column.take(rows), dtype="str")
    return pd.DataFrame(named, copy=False)
