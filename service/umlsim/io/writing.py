"""Writing results as an aligned table, CSV, TSV, JSON, Parquet or a workbook."""

import csv
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.io.aligned import write_aligned
from umlsim.io.cells import arrow_table, flat, is_text, json_text
from umlsim.io.destination import destination
from umlsim.io.formulas import guard
from umlsim.io.workbook import write_workbook
from umlsim_common.errors import InputError
from umlsim_common.locations import output_file

if TYPE_CHECKING:
    import polars as pl

_ROWS_AT_ONCE = 250_000
_FEW_CELLS = 20_000
_OTHER_FORMATS = (
    *("png", "svg", "pdf", "jpg", "jpeg", "gif", "tif", "tiff", "eps", "webp", "bmp", "html", "htm", "xml"),
    *("xls", "xlsm", "xlsb", "ods", "doc", "docx", "pptx", "md", "tex", "yaml", "yml", "jsonl", "ndjson"),
    *("npy", "npz", "pkl", "pickle", "feather", "arrow", "pq", "h5", "hdf5", "rds", "rdata", "sav", "dta"),
    *("mat", "db", "sqlite", "graphml", "zip", "bz2", "xz", "zst", "tar", "7z"),
)
"""Suffixes that are refused: writing CSV under them would give a file that its program cannot open."""


def write_table(frame: pd.DataFrame, format: str | None, output: Path | None) -> None:
    """Write the frame's columns, but not its index, to `output` or else to standard output."""
    write_blocks([frame], format, output)


def write_blocks(blocks: Iterable[pd.DataFrame], format: str | None, output: Path | None) -> None:
    """Write frames that have the same columns as one table, holding one at a time."""
    output = output_file(output)
    write = _WRITERS[choose_format(format, output)]
    with destination(output) as file:
        write(_tables(blocks), file)


def as_json(frame: pd.DataFrame) -> bytes:
    """The frame as the format `json` writes it: a list with an object per row."""
    file = BytesIO()
    _write_json(_tables([frame]), file)
    return file.getvalue()


def choose_format(format: str | None, output: Path | None) -> str:
    """The format asked for, else that of the output's suffix, else `table` on a terminal, else `csv`."""
    on_terminal = output is None and sys.stdout.isatty()
    if format is None:
        suffix = Path(output.name.lower().removesuffix(".gz")).suffix[1:] if output else ""
        if suffix in _OTHER_FORMATS:
            raise InputError(f"A table cannot be written as .{suffix}. Choose from {', '.join(FORMATS)}.")
        return suffix if suffix in FORMATS else "table" if on_terminal else "csv"
    format = format.lower()
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    if on_terminal and format in ("parquet", "xlsx"):
        raise InputError(f"The format {format} is not text. Give --output a file for it.")
    return format


def _tables(blocks: Iterable[pd.DataFrame]) -> Iterator[pa.Table]:
    names = None
    for block in blocks:
        table = arrow_table(block)
        if names not in (None, table.column_names):
            raise ValueError(f"A block has the columns {table.column_names}, but the first had {names}.")
        names = table.column_names
        for start in range(0, max(1, len(table)), _ROWS_AT_ONCE):
            yield table.slice(start, _ROWS_AT_ONCE)


def _is_small(number: int, table: pa.Table) -> bool:
    """Whether Python writes this block in less time than polars takes to import."""
    return number == 0 and len(table) * int(table.num_columns) < _FEW_CELLS


def _polars(table: pa.Table) -> "pl.DataFrame":
    import polars as pl

    return pl.DataFrame(table)


def _write_delimited(tables: Iterator[pa.Table], file: BinaryIO, separator: str) -> None:
    for number, table in enumerate(tables):
        if not table.num_columns:
            continue
        if number == 0:
            file.write(_csv_lines([guard(pa.array(table.column_names)).to_pylist()], separator))
        table = pa.table(list(map(_csv_cells, flat(table).columns)), table.column_names)
        if _is_small(number, table):
            file.write(_csv_lines((row.values() for row in table.to_pylist()), separator))
        else:
            text = BytesIO()  # polars would turn a closed pipe into an error of its own
            _polars(table).write_csv(text, separator=separator, include_header=False)
            file.write(text.getbuffer())


def _csv_cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if is_text(cells):  # polars would write an empty string as "", to tell it from a null
        return guard(pc.if_else(pc.equal(cells, ""), None, cells))
    return cells.cast(pa.string()) if pa.types.is_boolean(cells.type) else cells


def _csv_lines(rows: Iterable[Iterable[object]], separator: str) -> bytes:
    # Older Pythons quote a cell with a carriage return only if lines end in one, so it is cut afterwards.
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append), delimiter=separator).writerows(rows)
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines).encode()


def _write_json(tables: Iterator[pa.Table], file: BinaryIO) -> None:
    opening = "[\n"
    for number, table in enumerate(filter(len, tables)):
        small = _is_small(number, table)
        records = ",\n".join(map(json_text, table.to_pylist())) if small else _json_records(table)
        file.write((opening + records).encode())
        opening = ",\n"
    file.write(b"[]\n" if opening == "[\n" else b"\n]\n")


def _json_records(table: pa.Table) -> str:
    import polars as pl

    frame = _polars(table)
    records = frame.select(pl.struct(pl.all()).struct.json_encode()).to_series()
    infinite = [mask for column in frame if column.dtype.is_float() and (mask := column.is_infinite()).any()]
    if infinite:  # polars writes an infinity as null
        rows = pl.select(pl.any_horizontal(infinite)).to_series().arg_true()
        records.scatter(rows, [json_text(record) for record in frame[rows].iter_rows(named=True)])
    return str(records.str.join(",\n").item())


def _write_parquet(tables: Iterator[pa.Table], file: BinaryIO) -> None:
    import pyarrow.parquet as pq

    first = next(tables, pa.table({}))
    with pq.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table.cast(first.schema))


_WRITERS: dict[str, Callable[[Iterator[pa.Table], BinaryIO], None]] = {
    "table": write_aligned,
    "csv": partial(_write_delimited, separator=","),
    "tsv": partial(_write_delimited, separator="\t"),
    "json": _write_json,
    "parquet": _write_parquet,
    "xlsx": write_workbook,
}
FORMATS = tuple(_WRITERS)
