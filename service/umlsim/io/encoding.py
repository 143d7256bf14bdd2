"""Encoding tables as CSV and as JSON, a column at a time.

Arrow's own CSV writer quotes every string, and polars takes longer to import than most results take to write.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, in_parts
from umlsim.arrays.strings import TEXT, buffers_of, joined
from umlsim.io.cells import flat, json_text
from umlsim.io.formulas import guard

_QUOTE = pa.scalar('"', TEXT)
_NOTHING = pa.scalar("", TEXT)
_POINT_ZERO = pa.scalar(".0", TEXT)
_CELLS_PER_THREAD = 50_000
_EXPONENT_FROM = 1e10
"""Arrow writes a float of this size with an exponent."""


def csv_header(names: list[str], separator: str) -> memoryview:
    return csv_rows(pa.table([pa.array([name], TEXT) for name in names], names), separator)


def csv_rows(table: pa.Table, separator: str) -> memoryview:
    """A line for each row. Only a cell that needs quotes has them, and no text can be read as a formula."""
    columns = [_csv_cells(column.combine_chunks(), separator) for column in flat(table).columns]
    if len(columns) == 1:  # readers skip an empty line
        columns = [pc.if_else(pc.equal(columns[0].fill_null(""), ""), '""', columns[0])]
    columns[-1] = joined(columns[-1], "\n")
    return _bytes_of(joined(*columns, separator=separator))


def json_rows(table: pa.Table) -> memoryview:
    """An object for each row, each after a comma and a line break."""
    pieces: list[pa.Array | str] = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        opening = "," if pieces else ",\n{"
        pieces += [f"{opening}{json_text(name)}:", json_cells(column.combine_chunks())]
    return _bytes_of(joined(*pieces, "}"))


def json_matrix(matrix: Array) -> bytes:
    """A list of numbers for each row."""
    parts = {}

    def encode(rows: slice) -> None:
        block = matrix[rows]
        cells = json_cells(pa.array(block.ravel()))
        lists = pa.LargeListArray.from_arrays(np.arange(len(block) + 1) * block.shape[1], cells)
        parts[rows.start] = _bytes_of(joined(",[", pc.binary_join(lists, pa.scalar(",", TEXT)), "]"))

    in_parts(encode, len(matrix), _CELLS_PER_THREAD // (matrix.shape[1] + 1))
    first, *others = (parts[start] for start in sorted(parts))
    return b"".join([b"[", first[1:], *others, b"]"])


def json_cells(cells: pa.Array) -> pa.Array:
    """Each cell as `json_text` gives it."""
    if cells.type == TEXT:
        texts = pc.binary_join_element_wise(_QUOTE, cells, _QUOTE, _NOTHING)
        if (needs_escapes := _containing(cells, r'["\\\x00-\x1f]')).true_count:
            escaped = pa.array(map(json_text, cells.filter(needs_escapes).to_pylist()), TEXT)
            texts = pc.replace_with_mask(texts, needs_escapes, escaped)
    elif _is_number_or_flag(cells):
        texts = _number_texts(cells)
        if pa.types.is_floating(cells.type) and pc.is_finite(cells).false_count:
            texts = pc.case_when(
                pc.make_struct(pc.is_finite(cells), pc.is_inf(cells)), texts, joined('"', texts, '"')
            )
    else:
        texts = pa.array(map(json_text, cells.to_pylist()), TEXT)
    return texts.fill_null("null")


def _csv_cells(cells: pa.Array, separator: str) -> pa.Array:
    if _is_number_or_flag(cells):
        return _number_texts(cells)
    if cells.type != TEXT:
        cells = pa.array([None if value is None else str(value) for value in cells.to_pylist()], TEXT)
    cells = guard(cells)
    needs_quotes = _containing(cells, rf'["\r\n{re.escape(separator)}]')
    if not needs_quotes.true_count:
        return cells
    return pc.if_else(needs_quotes, joined('"', pc.replace_substring(cells, '"', '""'), '"'), cells)


def _is_number_or_flag(cells: pa.Array) -> bool:
    return any(test(cells.type) for test in (pa.types.is_floating, pa.types.is_integer, pa.types.is_boolean))


def _number_texts(cells: pa.Array) -> pa.Array:
    """The shortest text that reads back as the same value and type, so a whole float ends in `.0`."""
    texts = cells.cast(TEXT)
    if not pa.types.is_floating(cells.type):
        return texts
    is_whole = pc.and_(pc.equal(cells, pc.floor(cells)), pc.less(pc.abs(cells), _EXPONENT_FROM))
    if not is_whole.true_count:
        return texts
    return pc.binary_join_element_wise(texts, pc.if_else(is_whole, _POINT_ZERO, _NOTHING), _NOTHING)


def _containing(cells: pa.Array, pattern: str) -> pa.Array:
    """Which cells have a character of this class. Most columns have none, which one search of all shows."""
    whole = pa.array([_bytes_of(cells).tobytes()], pa.large_binary())
    if not pc.match_substring_regex(whole, pattern).true_count:
        return pa.repeat(False, len(cells))
    return pc.match_substring_regex(cells, pattern)


def _bytes_of(texts: pa.Array) -> memoryview:
    """The texts end to end, without a copy."""
    offsets, data = buffers_of(texts)
    return data[offsets[0] : offsets[-1]].data
