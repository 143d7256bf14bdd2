"""Reading a user's file, in any supported format, as a table of text."""

import os
import re
import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache
from io import BytesIO
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.typing import NDArray

from umlsim.arrays.strings import as_numpy
from umlsim.io import limits
from umlsim.io.columns import listed
from umlsim.io.delimited import UNIT, delimited_grid
from umlsim.io.grid import Grid, Known
from umlsim.io.header import Row, Top, find_top, is_remark, stated_top
from umlsim.io.separator import find_separator, named_separator
from umlsim.io.sheets import workbook_grids
from umlsim.io.source import TableFile, TablePath, as_table_file, option
from umlsim.io.typed import json_grid, parquet_grid
from umlsim_common.errors import InputError, InputWarning
from umlsim_common.files import UNREADABLE, check_expansion, decompressor
from umlsim_common.locations import expanded
from umlsim_common.progress import warn

_TOP_ROWS = 60
_LONGEST_CONCEPT = 4000
_JSON = re.compile(rb'\s*(\[\s*[\[\]{"]|\{\s*")')


def read_table(
    path: TablePath,
    *,
    expect: Collection[str] = (),
    known: Known | None = None,
    is_list: bool = False,
    is_the_sheet: Callable[[pd.DataFrame], bool] = lambda table: True,
) -> pd.DataFrame:
    """Read a table in any supported format, every cell as stripped text. `-` is standard input.

    `expect`, the patterns of usual header words, and `known` help to tell a header from data. Columns without
    a name are called "1", "2" and so on. A list's commas may be part of its phrases.

    `attrs` has the `file`, its name as `source`, its `separator`, the `titles` above the table, and the
    names of the columns that a workbook or Parquet holds as `numbers`.
    """
    file = as_table_file(path)

    @cache
    def is_concept(cell: str) -> bool:
        return known is not None and 0 < len(cell) < _LONGEST_CONCEPT and known(cell)

    def table_of(grid: Grid) -> pd.DataFrame:
        table = _table(grid, file.header, expect, is_concept, has_comments=known is not None or not is_list)
        table.attrs |= {"file": file, "source": str(file)}
        table.attrs["separator"] = "<>" if grid.separator == UNIT else grid.separator
        return table

    try:
        data = _content(file)
        if not data.startswith(b"PK\x03\x04"):
            table = table_of(_grid(data, file, is_concept, is_list))
        elif len(grids := workbook_grids(data, file.sheet)) > 1:
            table = _sole_sheet(grids, table_of, is_the_sheet, file)
        else:
            table = table_of(next(iter(grids.values()), Grid([])))
    except InputError as error:
        raise type(error)(f"{file}: {error}") from error
    for message in table.attrs.pop("notes"):
        warn(f"{file}: {message}", InputWarning)
    return table


def _sole_sheet(
    grids: dict[str, Grid],
    table_of: Callable[[Grid], pd.DataFrame],
    is_the_sheet: Callable[[pd.DataFrame], bool],
    file: TableFile,
) -> pd.DataFrame:
    fitting = {}
    for name, grid in grids.items():
        with suppress(InputError):  # a sheet of comments
            if is_the_sheet(table := table_of(grid)):
                fitting[name] = table
    if len(fitting) != 1:
        raise InputError(
            f"the table could be on any of the sheets {listed(fitting or grids)}. "
            f"Choose with {option(file, 'sheet')} NAME."
        )
    name, table = fitting.popitem()
    table.attrs["notes"].append(f"read the sheet {name!r}, the only one of {len(grids)} that fits.")
    return table


def _content(path: TableFile) -> bytes:
    try:
        if os.fspath(path) == "-":
            if sys.stdin is None:
                raise InputError("it is closed.")
            data = _read_all(sys.stdin.buffer)
        else:
            with expanded(path).open("rb") as file:
                limits.check_size(os.fstat(file.fileno()).st_size)
                data = _read_all(file)
        if opener := decompressor(data):
            with opener(BytesIO(data)) as content:
                # Seeking decompresses without keeping the data.
                limits.check_size(size := content.seek(limits.MAX_BYTES + 1))
                check_expansion("it", len(data), size)
                content.seek(0)
                data = content.read()
        return data
    except UNREADABLE as error:
        cause = getattr(error, "strerror", None) or "the compressed data is damaged or cut short"
        raise InputError(f"{cause}.") from error


def _read_all(file: BinaryIO) -> bytes:
    content = BytesIO()
    while block := file.read(1 << 22):
        limits.check_size(content.tell() + len(block))
        content.write(block)
    return content.getvalue()


def _grid(data: bytes, file: TableFile, known: Known, is_list: bool) -> Grid:
    if file.sheet is not None:
        raise InputError(f"it is not a workbook, so it has no sheet {file.sheet!r}.")
    if data.startswith(b"PAR1\x15"):
        return parquet_grid(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old or password-protected workbook. Save it as a plain .xlsx.")
    data = _as_utf8(data, file)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data.startswith(b"```"):  # copied from Markdown, with its fence
        data = data.partition(b"\n")[2].rstrip().removesuffix(b"```")
    # Damaged JSON must be refused, and not read as lines of text.
    is_named_json = re.search(r"(?i)\.jsonl?(\.\w+)?$", file.name) and re.search(rb"\n\s*[\[{]", data)
    if (_JSON.match(data) or is_named_json) and file.separator is None:
        return json_grid(data.decode())
    if not data.endswith(b"\n"):
        data += b"\n"
    if file.separator is None:
        return delimited_grid(data, find_separator(data, known, is_list))
    return delimited_grid(data, named_separator(file.separator))


def _as_utf8(data: bytes, file: TableFile) -> bytes:
    from bs4.dammit import UnicodeDammit

    if not data:  # the decoder would log that it had replaced characters
        return data
    advice = f'Save it as "CSV UTF-8" or .xlsx, or name its encoding with {option(file, "encoding")}.'
    if file.encoding:
        try:
            text = data.decode(file.encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError(f"it cannot be read as {file.encoding} ({error}). {advice}") from error
    else:
        # A byte-order mark comes first, and then these in order.
        decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
        allowed = [mark] if (mark := decoded.detector.sniffed_encoding) else ["utf-8", "windows-1252"]
        text = decoded.unicode_markup or ""
        is_clean = decoded.original_encoding in allowed and not decoded.contains_replacement_characters
        if not is_clean or "\0" in text:
            raise InputError(f"it is not text in UTF-8, UTF-16 or Windows-1252. {advice}")
        if decoded.original_encoding == "windows-1252":
            advice = f"If it is not, give {option(file, 'encoding')}."
            warn(f"{file}: read as Windows-1252. {advice}", InputWarning)
    return text.encode(errors="replace")


def _table(
    grid: Grid, has_header: bool | None, expect: Collection[str], known: Known, has_comments: bool
) -> pd.DataFrame:
    filled = [as_numpy(pc.not_equal(column, "")) for column in grid.columns]
    rows = np.flatnonzero(np.any(filled, axis=0))
    if grid.names:
        return _frame(grid.names, grid, slice(None), rows, titles=[], notes=[])
    if not len(rows):
        raise InputError("it is empty.")
    remarks = int(np.argmin([is_remark(cell) for cell in grid.columns[0].take(rows[:1000]).to_pylist()]))
    head = list(zip(*(c.take(rows[: remarks + _TOP_ROWS]).to_pylist() for c in grid.columns), strict=True))
    if has_header is None:
        top = find_top(head, _set_apart(rows[: len(head)], grid.widths), expect, known)
    else:
        top = stated_top(head, has_header, known)
    if grid.separator == UNIT and not top.sure:  # the Perl's files have no header
        top = Top(top.titles, has_header=False)
    if not has_comments and not top.has_header and len(grid.columns) == 1:
        top = Top(0, has_header=False)  # in a list of free texts, `#NOF` is a fracture and `# HTN` a problem
    titles = [next(filter(None, row)) for row in head[: top.titles]]
    notes = []
    if skipped := [title for title in titles if not is_remark(title)]:
        notes.append(f"skipped as titles above the table: {listed(skipped)}.")
    header = head[top.titles] if top.has_header else ("",) * len(filled)
    if not top.sure:
        notes.append(f"took {listed(filter(None, header[:20]))} as the header.")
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
    return _frame(header, grid, span, rows[int(top.has_header) :], titles=titles, notes=notes)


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


def _frame(
    header: Sequence[str], grid: Grid, span: slice, rows: NDArray[np.intp], **attrs: list[str]
) -> pd.DataFrame:
    named = {}
    attrs["numbers"] = []
    is_contiguous = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
    for number, (cell, column) in enumerate(zip(header[span], grid.columns[span], strict=True), start=1):
        name = cell.strip() or str(number)
        while name in named:
            name = f"{name}.{number}"
        named[name] = pd.array(
            column.slice(rows[0], len(rows)) if is_contiguous else column.take(rows), dtype="str"
        )
        if grid.are_numbers:
            is_number = pc.or_(grid.are_numbers[span][number - 1], pc.equal(column, ""))
            if pc.all(is_number.take(rows)).as_py():
                attrs["numbers"].append(name)
    table = pd.DataFrame(named, copy=False)
    table.attrs.update(attrs)
    return table
