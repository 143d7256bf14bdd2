"""Writing a table as an .xlsx workbook."""

import math
from collections.abc import Iterator
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import pyarrow as pa

from umlsim.io.cells import flat
from umlsim_common.errors import LimitExceeded

_MAX_ROWS = 1_048_576
_MAX_COLUMNS = 16_384
_MAX_LETTERS = 32_767


def write_workbook(tables: Iterator[pa.Table], file: BinaryIO) -> None:
    import xlsxwriter

    packed = BytesIO()  # Buffer it, so that a failure writes nothing to a pipe.
    with (
        TemporaryDirectory() as scratch,
        xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch}) as book,
    ):
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        row = 0
        for table in tables:
            if max(row, 1) + len(table) > _MAX_ROWS or table.num_columns > _MAX_COLUMNS:
                raise LimitExceeded(
                    f"A workbook holds {_MAX_ROWS:,} rows and {_MAX_COLUMNS:,} columns. Use csv or parquet."
                )
            header = [] if row else [table.column_names]
            for values in (*header, *zip(*(c.to_pylist() for c in flat(table).columns), strict=True)):
                for column, value in enumerate(values):
                    _write_cell(sheet, row, column, value)
                row += 1
    file.write(packed.getbuffer())


def _write_cell(sheet: Any, row: int, column: int, value: object) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif (isinstance(value, float) and math.isfinite(value)) or (
        isinstance(value, int) and abs(value) < 1e15
    ):
        sheet.write_number(row, column, value)
    elif value is not None and (text := str(value)):
        if len(text) > _MAX_LETTERS:
            raise LimitExceeded(
                f"Row {row + 1} has a cell of over {_MAX_LETTERS:,} letters. Use csv or parquet."
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this in as XML
            sheet.write_rich_string(row, column, text[0], text[1], text[2:])
        else:
            sheet.write_string(row, column, text)
