"""Writing results as an aligned table, CSV, TSV, JSON, Parquet or a workbook."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import pyarrow as pa

from umlsim.io.aligned import write_aligned
from umlsim.io.cells import arrow_table
from umlsim.io.destination import destination
from umlsim.io.encoding import csv_header, csv_rows, json_rows
from umlsim.io.workbook import write_workbook
from umlsim_common.errors import InputError
from umlsim_common.locations import output_file

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_ONCE = 250_000
_OTHER_FORMATS = (
    *("png", "svg", "pdf", "jpg", "jpeg", "gif", "tif", "tiff", "eps", "webp", "bmp", "html", "htm", "xml"),
    *("xls", "xlsm", "xlsb", "ods", "doc", "docx", "pptx", "md", "tex", "yaml", "yml", "jsonl", "ndjson"),
    *("npy", "npz", "pkl", "pickle", "feather", "arrow", "pq", "h5", "hdf5", "rds", "rdata", "sav", "dta"),
    *("mat", "db", "sqlite", "graphml", "zip", "bz2", "xz", "zst", "tar", "7z"),
)
"""Suffixes that are refused: writing CSV under them would give a file that its program cannot open."""


def write_table(frame: "pd.DataFrame", format: str | None, output: Path | None) -> None:
    """Write the frame's columns, but not its index, to `output` or else to standard output."""
    write_blocks([frame], format, output)


def write_blocks(blocks: Iterable["pd.DataFrame"], format: str | None, output: Path | None) -> None:
    """Write frames that have the same columns as one table, holding one at a time."""
    output = output_file(output)
    write = _WRITERS[choose_format(format, output)]
    with destination(output) as file:
        write(_tables(blocks), file)


def as_json(frame: "pd.DataFrame") -> bytes:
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


def _tables(blocks: Iterable["pd.DataFrame"]) -> Iterator[pa.Table]:
    names = None
    for block in blocks:
        table = arrow_table(block)
        if names not in (None, table.column_names):
            raise ValueError(f"A block has the columns {table.column_names}, but the first had {names}.")
        names = table.column_names
        for start in range(0, max(1, len(table)), _ROWS_AT_ONCE):
            yield table.slice(start, _ROWS_AT_ONCE)


def _write_delimited(tables: Iterator[pa.Table], file: BinaryIO, separator: str) -> None:
    for number, table in enumerate(table for table in tables if table.num_columns):
        if number == 0:
            file.write(csv_header(table.column_names, separator))
        file.write(csv_rows(table, separator))


def _write_json(tables: Iterator[pa.Table], file: BinaryIO) -> None:
    blocks = map(json_rows, filter(len, tables))
    first = next(blocks, None)
    if first is None:
        file.write(b"[]\n")
    else:
        file.writelines(chain([b"[", first[len(",") :]], blocks, [b"\n]\n"]))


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
