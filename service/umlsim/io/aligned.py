"""The table that people read on a terminal."""

from collections.abc import Iterator
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from umlsim.io.cells import flat

# Control characters start terminal escapes, and these marks reverse the text after them.
_UNPRINTABLE = r"[\p{Cc}\x{202a}-\x{202e}\x{2066}-\x{2069}]"
_WIDEST = 60  # a longer cell is shown whole, but does not widen the other rows


def write_aligned(tables: Iterator[pa.Table], file: BinaryIO) -> None:
    widths: list[int] = []
    for table in tables:
        if not table.num_columns:
            continue
        names = _shown(pa.array(table.column_names))
        columns = [_shown(column.combine_chunks()) for column in flat(table).columns]
        if not widths:
            longest = [min(_WIDEST, pc.max(pc.utf8_length(column)).as_py() or 0) for column in columns]
            widths = [max(len(name), width) for name, width in zip(names.to_pylist(), longest, strict=True)]
            columns = [
                pa.concat_arrays([pa.array([name.as_py(), "-" * width]), column])
                for name, width, column in zip(names, widths, columns, strict=True)
            ]
        padded = [
            (pc.utf8_lpad if _is_number(kind) else pc.utf8_rpad)(column, width)
            for column, width, kind in zip(columns, widths, table.schema.types, strict=True)
        ]
        lines = pc.utf8_rtrim(pc.binary_join_element_wise(*padded, "  "), " ")
        if len(lines):
            text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")
            file.write(text[0].as_buffer().to_pybytes() + b"\n")


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind))


def _shown(cells: pa.Array) -> pa.Array:
    if pa.types.is_floating(cells.type):
        fixed = pc.less(pc.abs(cells), 1e14)
        decimals = pc.if_else(fixed, cells, None).cast(pa.decimal128(18, 4)).cast(pa.string())
        return pc.coalesce(decimals, pc.if_else(fixed, None, cells).cast(pa.string()), "")
    text = cells.cast(pa.string()).fill_null("")
    if pc.any(pc.match_substring_regex(text, _UNPRINTABLE)).as_py():
        text = pc.replace_substring_regex(
            pc.replace_substring_regex(text, r"\s", " "), _UNPRINTABLE, "\ufffd"
        )
    return text
