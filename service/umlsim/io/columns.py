"""Reading a table's columns as concepts or as numbers, and saying what is wrong with them."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from umlsim.arrays.strings import as_numpy, as_texts
from umlsim.io.source import TableFile, option
from umlsim_common.errors import InputError

_SAMPLE_ROWS = 200
_ROUNDED = r"^\d([.,]\d+)?[eE]\+\d+$"
_SPACERS = " '’\u00a0\u202f"
_NO_NUMBER = pa.array(["", "na", "n/a", "#n/a", "nan", "null", "none"])


def fault(where: "pd.DataFrame | pd.Series[str]", message: str) -> InputError:
    """An error that names the file which the table or column came from."""
    source = where.attrs.get("source")
    return InputError(f"{source}: {message}" if source else message)


def refuse(column: "pd.Series[str]", bad: NDArray[np.bool_], reason: str) -> None:
    """Raise for the first cell that is `bad`, if any is."""
    if bad.any():
        row = int(bad.argmax())
        raise fault(
            column, f"{column.iloc[row][:60]!r} in data row {row + 1}, column {column.name!r}, {reason}"
        )


def option_of(where: "pd.DataFrame | pd.Series[str]", name: str) -> str:
    """The option that sets `name` for the file which the table or column came from."""
    return option(where.attrs.get("file", TableFile("")), name)


def listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in islice(names, 50))


def chosen_name(names: list[str], wanted: str, kind: str) -> str:
    """A column or a sheet, by its name in any letter case, or by its number from 1."""
    if wanted in names:
        return wanted
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    if len(alike) == 1:
        return alike[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    problem = f"several {kind}s are" if alike else f"no {kind} is"
    raise InputError(f"{problem} named {wanted!r}. The {kind}s are {listed(names)}.")


def column_named(table: pd.DataFrame, wanted: str) -> str:
    try:
        return chosen_name(list(table.columns), wanted, "column")
    except InputError as error:
        raise fault(table, str(error)) from None


def text_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """A table in memory as if it had been read from a file: every cell is stripped text.

    The index is a column too, unless it only numbers the rows: it often names the patients or the terms.
    """
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    of_index = [
        (level.name or f"Unnamed: {place}", pd.Series(level))
        for place, level in enumerate(levels)
        if (level.name or level.inferred_type == "string") and level.name not in frame.columns
    ]
    columns: dict[str, pd.Series[str]] = {}
    for name, column in [*frame.reset_index(drop=True).items(), *of_index]:
        text = column.astype("str").fillna("")
        # Numeric ids turn into floats beside a missing value.
        text = text.str.removesuffix(".0") if column.dtype.kind == "f" else text.str.strip()
        if not columns.setdefault(str(name), text).equals(text):
            raise InputError(f"The table has two different columns named {name!r}. Rename or drop one.")
    return pd.DataFrame(columns)


def sample(column: "pd.Series[str]") -> list[str]:
    return column.iloc[sampled(len(column))].tolist()


def sampled(rows: int) -> slice:
    return slice(None, None, max(1, rows // _SAMPLE_ROWS))


def concepts(column: "pd.Series[str]") -> pa.Array:
    """The column's cells. Raises if a spreadsheet has rounded an id to scientific notation."""
    cells = as_texts(column)
    reason = "is an id that a spreadsheet has rounded. Format the column as text and enter the ids again."
    refuse(column, as_numpy(pc.match_substring_regex(cells, _ROUNDED)), reason)
    return cells


def numbers(column: "pd.Series[str]", *, whole: bool = False) -> NDArray[np.float64]:
    """The column as numbers, with NaN for an empty cell or `NA`.

    The column as a whole decides whether a comma or a point is the decimal mark. `1,234` with nothing to
    settle it is refused. So is `1.234` where the numbers are expected to be `whole`.
    """
    cells = as_texts(column).cast(pa.string())
    cells = pc.if_else(pc.is_in(pc.utf8_lower(cells), _NO_NUMBER), None, cells)
    if not whole or not pc.any(pc.match_substring(cells, ".")).as_py():
        try:
            return _floats(cells)
        except pa.ArrowInvalid:
            pass
    cells = pc.replace_substring(cells, "−", "-")
    point, comma = (as_numpy(pc.match_substring_regex(cells, _number(mark)).fill_null(True)) for mark in ".,")
    refuse(column, ~(point | comma), "is not a number.")
    if point.all() and comma.all():
        marked = as_numpy(pc.match_substring_regex(cells, "[.,]").fill_null(False))
        refuse(column, marked, "could hold a decimal mark or a thousands separator. Write 1234 or 1.2340.")
    if not comma.all():
        refuse(column, ~point, "has a decimal comma, but other rows have a decimal point.")
    grouping = "," if point.all() else "."
    cells = pc.replace_substring_regex(cells, f"[{grouping}{_SPACERS}]", "")
    return _floats(pc.replace_substring(cells, ",", "."))


def _number(mark: str) -> str:
    grouping = "," if mark == "." else "."
    digits = rf"(\d+|[1-9]\d{{0,2}}([{grouping}{_SPACERS}]\d{{3}})+)"
    return rf"^[+-]?(({digits}([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?|(?i:inf|infinity))$"


def _floats(cells: pa.Array) -> NDArray[np.float64]:
    return np.array(cells.cast(pa.float64()), dtype=np.float64)
