"""An .xlsx workbook's sheets, read as grids of text."""

import re
import warnings
import zipfile
import zlib
from datetime import timedelta
from functools import partial
from io import BytesIO

import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.strings import TEXT
from umlsim.io.columns import chosen_name
from umlsim.io.grid import Grid, stripped
from umlsim.io.limits import check_shape, check_size
from umlsim.io.merged_cells import filled_down, vertical_merges
from umlsim.io.typed import float_text
from umlsim_common.errors import InputError

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
_OPENPYXL_ERRORS = (LookupError, SyntaxError, TypeError, ValueError)
_LAST_CELL = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_PADDED = r"(0[0#\\-]+)(\.0+)?(?:;[^\"]*)?"
"""A number format that shows leading zeros, as those of record numbers and ICD-9 codes do."""
_TELLING_FORMAT = re.compile(rf'formatCode="(?:{_PADDED}"|\[h)|numFmtId="46"'.encode())
"""That, or one of elapsed hours. Number 46 is the built-in `[h]:mm:ss`."""
_DATE_ALONE = r"^(\d{4}-\d\d-\d\d) 00:00:00$"
_TIME_ALONE = r"^1899-12-31 (\d\d:\d\d:\d\d)"


def workbook_grids(data: bytes, wanted: str | int | None) -> dict[str, Grid]:
    """The sheet that is wanted, or else every visible one that holds anything."""
    import fastexcel

    grids = {}
    cells = 0
    try:
        _check_workbook(data)
        has_telling_formats = _has_telling_formats(data)
        merges = vertical_merges(data)
        book = fastexcel.read_excel(data)
        names = book.sheet_names
        for name in names if wanted is None else [chosen_name(names, str(wanted), "sheet")]:
            load = partial(book.load_sheet, name, header_row=None, skip_rows=0)
            sheet = load(dtypes="string")
            if not sheet.width or (wanted is None and sheet.visible != "visible"):
                continue
            check_shape(sheet.height, sheet.width)
            check_shape(cells := cells + sheet.height * sheet.width, 1)
            grids[name] = _sheet_grid(
                sheet.to_arrow(), load(dtypes="boolean").to_arrow(), load(dtypes="float").to_arrow()
            )
            first_column = sheet.available_columns()[0].absolute_index
            if has_telling_formats:
                grids[name] = _as_formatted(grids[name], data, name, first_column)
            if name in merges:
                grids[name] = filled_down(grids[name], merges[name], first_column)
    except InputError:  # it is a ValueError too
        raise
    except (*_ZIP_ERRORS, *_OPENPYXL_ERRORS, fastexcel.FastExcelError) as error:
        raise InputError("it is a zip archive, but not a readable .xlsx workbook.") from error
    return grids


def _sheet_grid(texts: pa.RecordBatch, flags: pa.RecordBatch, values: pa.RecordBatch) -> Grid:
    """Merge three reads of a sheet: as text, as booleans and as floats.

    Read as text, a number loses decimals and looks like a typed id, so numbers come from the float read. The
    boolean read shows which cells are numbers: it gives null for text.
    """
    columns = []
    are_numbers = []
    for text, flag, value in zip(texts.columns, flags.columns, values.columns, strict=True):
        is_number = pc.and_not(flag.is_valid(), pc.is_in(text, pa.array(["true", "false"])))
        cells = pc.if_else(is_number, float_text(value), text.cast(TEXT))
        for pattern in _TIME_ALONE, _DATE_ALONE:  # the reader gives each a made-up other half
            cells = pc.replace_substring_regex(cells, pattern, r"\1")
        columns.append(stripped(cells))
        are_numbers.append(is_number)
    return Grid(columns, are_numbers=are_numbers)


def _check_workbook(data: bytes) -> None:
    """Refuse a huge sheet before loading it: one stray cell far away would allocate all the memory."""
    with zipfile.ZipFile(BytesIO(data)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            with archive.open(name) as sheet:
                last = _LAST_CELL.search(sheet.read(4096))
            if last:
                columns = sum((letter - 64) * 26**place for place, letter in enumerate(last[1][::-1]))
                check_shape(int(last[2]), columns)


def _has_telling_formats(data: bytes) -> bool:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        name = "xl/styles.xml"
        return name in archive.namelist() and _TELLING_FORMAT.search(archive.read(name)) is not None


def _as_formatted(grid: Grid, data: bytes, name: str, first_column: int) -> Grid:
    """The grid with its leading zeros and its durations. Only the slower openpyxl reads number formats."""
    import openpyxl

    columns = [column.to_pylist() for column in grid.columns]
    with warnings.catch_warnings(action="ignore"):  # about features that it would lose on saving
        sheet = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)[name]
        rows = sheet.iter_rows(1, len(columns[0]), first_column + 1, first_column + len(columns))
        for row, cells in enumerate(rows):
            for texts, cell in zip(columns, cells, strict=False):
                if isinstance(cell.value, timedelta):
                    minutes, seconds = divmod(round(cell.value.total_seconds()), 60)
                    texts[row] = f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
                elif type(cell.value) in (int, float) and (form := re.fullmatch(_PADDED, cell.number_format)):
                    texts[row] = _padded(texts[row], form[1].replace("\\", ""), form[2] or "")
    shown = [pa.array(texts, TEXT) for texts in columns]
    unchanged = map(pc.equal, shown, grid.columns)
    return Grid(shown, are_numbers=list(map(pc.and_, grid.are_numbers or (), unchanged)))


def _padded(number: str, whole_format: str, decimal_format: str) -> str:
    """The number with the zeros and hyphens of a format such as `000.00`. No digit is rounded away."""
    whole, point, decimals = number.partition(".")
    places = len(whole_format.replace("-", ""))
    if whole.isdecimal() and len(whole) <= places:
        digits = iter(whole.zfill(places))
        whole = "".join("-" if mark == "-" else next(digits) for mark in whole_format)
    return whole + ((point or decimal_format[:1]) + decimals).ljust(len(decimal_format), "0")
