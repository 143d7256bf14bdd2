"""CSV and its relatives, read as a grid of text."""

import csv
import re
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from umlsim.arrays.strings import TEXT
from umlsim.io.formulas import unguard
from umlsim.io.grid import Grid, columns_of, stripped
from umlsim.io.limits import check_shape
from umlsim.io.separator import NONE
from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.files import MAX_LINE, overlong_line

UNIT = "\x1f"  # stands in for `<>`, since a CSV parser takes one character
_QUOTED = r'"(?:[^"]|"")*"'


def delimited_grid(data: bytes, separator: str) -> Grid:
    """`data` is UTF-8 whose lines end in a line feed."""
    _check_lines(data)
    if separator == "<>":
        data = data.replace(b"<>", UNIT.encode())
        separator = UNIT
        quoted = False
    else:
        if separator == " ":
            data = re.sub(rb"(?m)(?<=\S) +(?=\S)", b"\t", data)
            separator = "\t"
        data, quoted = _detect_quoting(data, separator)
    try:
        return _parse(data, separator, quoted)
    except (pa.ArrowInvalid, csv.Error) as error:
        raise LimitExceeded("a cell runs on for too long. Is a closing quote missing?") from error


def _check_lines(data: bytes) -> None:
    check_shape(data.count(b"\n"), 1)
    if (before := overlong_line(data, MAX_LINE)) is not None:
        raise LimitExceeded(f"line {before + 1} is over the limit of {MAX_LINE >> 20} MiB.")


def _detect_quoting(data: bytes, separator: str) -> tuple[bytes, bool]:
    """Decide whether quotes enclose cells or are literal text. A stray quote must not swallow rows."""
    if b'"' not in data:
        return data, False
    text = pa.array([data], pa.large_binary())
    ends = rf"\x{ord(separator):02x}\n"
    quoted = _QUOTED
    if separator == NONE or (separator == "\t" and _same_tabs_in_each_line(data)):
        quoted = rf'"(?:[^"{ends}]|"")*"'

    def cells(padding: str) -> str:
        return rf'^(?:(?:{padding}{quoted} *| *(?:[^" {ends}][^{ends}]*)?)[{ends}])*'

    def matches(pattern: str) -> bool:
        return bool(pc.match_substring_regex(text, pattern)[0].as_py())

    if matches(cells("") + r"\z"):
        return data, True
    if matches(cells(" *") + r"\z"):
        return pc.replace_substring_regex(text, rf"(^|[{ends}]) *({quoted})", r"\1\2")[0].as_py(), True
    if separator in ("\t", NONE) or not matches(rf'(?:^|[{ends}]) *"(?:[^"\n]|"")*" *[{ends}]'):
        return data, False
    sound = pc.extract_regex(text, f"(?P<sound>{cells(' *')})")[0]["sound"].as_py()
    line = sound.count(b"\n") + 1
    raise InputError(f'line {line} has a stray quote. Put the cell in quotes and double those inside ("").')


def _same_tabs_in_each_line(data: bytes) -> bool:
    lines = pc.split_pattern(pa.array([data], pa.large_binary()), "\n").flatten()
    return len(pc.unique(pc.count_substring(lines.filter(pc.not_equal(lines, b"")), "\t"))) == 1


def _parse(data: bytes, separator: str, quoted: bool) -> Grid:
    """Arrow parses the rows of the most common width. The rest, such as titles, are merged in afterwards."""
    split = partial(csv.reader, delimiter=separator, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
    sample = data[:100_000].decode(errors="ignore").split("\n")
    sampled = [len(row) for row in split(sample) if row]
    width = int(np.bincount(sampled or [1]).argmax())
    check_shape(data.count(b"\n"), width)
    irregular: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        irregular[row.number - 1] = row.text
        return "skip"

    names = list(map(str, range(width)))
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        # Arrow knows a row's number only when it reads on one thread.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=4 * MAX_LINE),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            quote_char='"' if quoted else False,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
    )
    columns = [column.combine_chunks() for column in table.columns]
    widths = np.full(len(table) + len(irregular), width)
    if irregular:
        rows = list(split(irregular.values()))
        widths[list(irregular)] = list(map(len, rows))
        check_shape(len(widths), int(widths.max()))
        extras = columns_of(rows, width)
        columns += [pa.nulls(len(table), TEXT)] * (len(extras) - width)
        is_irregular = np.zeros(len(widths), bool)
        is_irregular[list(irregular)] = True
        order = np.where(is_irregular, len(table) + is_irregular.cumsum(), (~is_irregular).cumsum()) - 1
        columns = [pa.concat_arrays(parts).take(order) for parts in zip(columns, extras, strict=True)]
    columns = list(map(stripped, columns))
    if b"'" in data:
        columns = [stripped(unguard(column)) for column in columns]
    return Grid(columns, widths=widths, separator=separator)
