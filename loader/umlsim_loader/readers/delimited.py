"""Tables with one separator and no quoting, as RRF and RF2 are, read in columnar blocks."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import polars as pl

from umlsim_common.files import MAX_LINE, MB, Advance, InputFile, line_blocks
from umlsim_cypher.graph import map_ahead

BLOCK = 16 * MB


@dataclass(frozen=True)
class TableLayout:
    separator: str
    columns: Sequence[str]
    """Every field of a line."""
    wanted: Sequence[str]
    numbers: Sequence[str] = ()
    header: bool = False
    ends_every_line: bool = False
    """Require a final newline. With no trailing separator, nothing else shows a truncated last field."""

    def parse(self, block: bytes) -> pl.DataFrame:
        import pyarrow as pa
        from pyarrow import csv

        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=self.columns, block_size=2 * MAX_LINE),
            csv.ParseOptions(delimiter=self.separator, quote_char=False),
            csv.ConvertOptions(
                include_columns=self.wanted,
                column_types={c: pa.uint64() if c in self.numbers else pa.string() for c in self.wanted},
                null_values=[],
            ),
        )
        return pl.DataFrame(table)

    def empty(self) -> pl.DataFrame:
        return pl.DataFrame(schema={c: pl.UInt64 if c in self.numbers else pl.String for c in self.wanted})

    def fails(self, block: bytes) -> bool:
        try:
            self.parse(block)
        except ValueError:
            return True
        return False

    def fault(self, line: bytes) -> str:
        fields = line.split(self.separator.encode())
        if len(fields) != len(self.columns):
            return (
                f"has {len(fields) - 1} of {self.separator!r} where {len(self.columns) - 1} belong. "
                "The file is cut short or damaged."
            )
        for column, value in zip(self.columns, fields, strict=True):
            if column in self.numbers and not (value.isdigit() and len(value) < 20):
                return (
                    f"{column} is {value[:40].decode(errors='replace')!r}, not a number of up to 18 digits."
                )
        return "not UTF-8. Save the file as UTF-8."


def read_blocks(
    file: InputFile | None, layout: TableLayout, advance: Advance | None = None
) -> Iterator[pl.DataFrame]:
    """The wanted columns, a block of rows at a time. There is always one block, even for an absent file."""
    yield layout.empty()
    if file is not None:
        # A thread reads the next block while the caller works on this one.
        blocks = _parsed_blocks(file, layout, advance)
        for block in map_ahead(lambda _: next(blocks, None), count(), lanes=1):
            if block is None:
                return
            yield block


def _parsed_blocks(file: InputFile, layout: TableLayout, advance: Advance | None) -> Iterator[pl.DataFrame]:
    if layout.header and not file.head:
        raise file.error(1, "the file is empty, with no header.")
    for first, block in line_blocks(file, advance, BLOCK):
        if layout.ends_every_line and not block.endswith(b"\n"):
            raise file.error(first, "the last line has no line end, so the file is cut short.")
        if layout.header and first == 1:
            header, _, block = block.partition(b"\n")
            if header.lower().split() != [column.lower().encode() for column in layout.columns]:
                raise file.error(1, f"the header should be {' '.join(layout.columns)}.")
            first = 2
        if block and not block.isspace():
            yield _parse(file, layout, first, block)


def _parse(file: InputFile, layout: TableLayout, first: int, block: bytes) -> pl.DataFrame:
    try:
        return layout.parse(block)
    except ValueError as error:
        # Whitespace-only lines are rare, so remove them only after a failure.
        emptied = re.sub(rb"(?m)^[ \t]++$", b"", block)
        if emptied != block:
            return _parse(file, layout, first, emptied)
        lines = block.splitlines(keepends=True)
        # Binary search for the first line that does not parse.
        bad = bisect_left(range(len(lines)), True, key=lambda n: layout.fails(b"".join(lines[: n + 1])))
        raise file.error(first + bad, layout.fault(lines[bad].rstrip(b"\n"))) from error
