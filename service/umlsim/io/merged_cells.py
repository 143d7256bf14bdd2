"""A workbook's merged cells. Only the first holds the value, although a reader sees it in each row."""

import re
import zipfile
from io import BytesIO

import numpy as np

from umlsim.io.grid import Grid

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(?!\2")(\d{1,7})"')

Merges = list[tuple[bytes, bytes, bytes]]
"""Each range's first column, first row and last row, as the file writes them."""


def vertical_merges(data: bytes) -> dict[str, Merges]:
    """The merged ranges of more than one row, by the name of each sheet that has any."""
    with zipfile.ZipFile(BytesIO(data)) as archive:
        members = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
        by_member = {member: found for member in members if (found := _MERGED.findall(archive.read(member)))}
        if not by_member:
            return {}
        from openpyxl.reader.workbook import WorkbookParser

        book = WorkbookParser(archive, "xl/workbook.xml")
        book.parse()
        sheets = {sheet.name: link.target for sheet, link in book.find_sheets()}
        return {name: by_member[member] for name, member in sheets.items() if member in by_member}


def filled_down(grid: Grid, merges: Merges, first_column: int) -> Grid:
    """The grid with each merged value in all of its rows. `first_column` is the grid's, counted from 0."""
    from openpyxl.utils import column_index_from_string

    height = len(grid.columns[0])
    # Plus one where a range goes on into a row, and minus one after its end.
    changes = np.zeros((len(grid.columns), height + 1), np.int32)
    for letters, first, last in merges:
        column = column_index_from_string(letters.decode()) - 1 - first_column
        if 0 <= column < len(grid.columns):
            changes[column, min(int(first), height)] += 1
            changes[column, min(int(last), height)] -= 1
    is_continued = changes[:, :height].cumsum(axis=1) > 0
    sources = np.maximum.accumulate(np.where(is_continued, 0, np.arange(height)), axis=1)
    return Grid(
        [cells.take(rows) for cells, rows in zip(grid.columns, sources, strict=True)],
        are_numbers=[cells.take(rows) for cells, rows in zip(grid.are_numbers or (), sources, strict=True)],
    )
