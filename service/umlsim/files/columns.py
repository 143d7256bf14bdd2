"""Choosing a table's columns, and reading them as concepts or as numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from umlsim.files.grid import Known
from umlsim.files.header import CONCEPT_WORDS, is_number, words
from umlsim.lookup.texts import as_texts, flags
from umlsim_cypher.errors import InputError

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


def pick_columns(
    table: pd.DataFrame, wanted: Sequence[str] | None, count: int, known: Known | None = None
) -> list[str]:
    """The names of `count` columns: those `wanted`, by name in any case or by number from 1.

    With none wanted, the columns that most look like concepts: Term1 before Term2, else in the table's order.
    """
    names = list(table.columns)
    if wanted:
        if len(wanted) != count:
            raise fault(table, f"name {count} columns, not {len(wanted)}. {_listing(table)}")
        return [_column_named(table, str(name).strip()) for name in wanted]
    require_columns(table, count)
    chosen = names if len(names) == count else _concept_columns(table, count, known)
    are_sides = count == 2 and _stem(chosen[0]) == _stem(chosen[1]) != []
    return sorted(chosen, key=str.casefold) if are_sides else chosen


def require_columns(table: pd.DataFrame, count: int) -> None:
    if len(table.columns) < count:
        raise fault(table, f"{count} columns are needed, but it has {len(table.columns)}. {_listing(table)}")


def _listing(table: pd.DataFrame) -> str:
    return f"The columns are {', '.join(map(repr, table.columns[:50]))}."


def _column_named(table: pd.DataFrame, wanted: str) -> str:
    names = list(table.columns)
    if wanted in names:
        return wanted
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    if len(alike) == 1:
        return alike[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise fault(
        table, f"{'several columns are' if alike else 'no column is'} named {wanted!r}. {_listing(table)}"
    )


def sample(column: "pd.Series[str]") -> list[str]:
    return column.iloc[:: max(1, len(column) // _SAMPLE_ROWS)].tolist()


def _concept_columns(table: pd.DataFrame, count: int, known: Known | None) -> list[str]:
    names = list(table.columns)
    merit = {name: _merit(name, sample(table[name]), known) for name in names}
    ranked = sorted(names, key=lambda name: merit[name], reverse=True)
    chosen = ranked[:count]
    if count == 2:
        # Term1 goes with Term2, even if CUI1 is known a little more often: it is the same side again.
        twins = [name for name in ranked[1:] if _stem(name) == _stem(ranked[0]) != []]
        if twins and merit[twins[0]][0] >= merit[ranked[1]][0] / 2:
            chosen = [ranked[0], twins[0]]
    return sorted(chosen, key=names.index)


def _stem(name: str) -> list[str]:
    return [word for word in words(name) if word not in ("a", "b")] or ["a"] * (name.casefold() in ("a", "b"))


def _merit(name: str, cells: list[str], known: Known | None) -> tuple[float, bool, bool, bool]:
    """The share of concepts; then whether they are ids, whether they are text, and what the header says."""
    cells = cells or [""]
    # Ratings and row numbers can be source codes by chance, and a column of "yes" or "female" is of concepts.
    small_numbers = all(is_number(cell) and len(cell) < 5 for cell in cells if cell)
    headed = not set(CONCEPT_WORDS).isdisjoint(words(name)) or name.casefold() in ("a", "b")
    share = sum(known(cell) for cell in cells if cell) / len(cells) if known else 0
    if small_numbers or (not headed and len(cells) >= 10 and len(set(cells)) <= 3):
        share /= 10
    ids = share > 0 and all(" " not in cell and cell[-1:].isdigit() for cell in cells if cell)
    text = not all(is_number(cell) for cell in cells if cell)
    return share * (1.5 if headed and not small_numbers else 1), ids, text, headed


def concepts(column: "pd.Series[str]") -> pa.Array:
    """The column's cells, once it is sure that none is an id that a spreadsheet has rounded."""
    cells = as_texts(column)
    reason = "is an id that a spreadsheet has rounded. Format the column as text and enter the ids again."
    refuse(column, flags(pc.match_substring_regex(cells, _ROUNDED)), reason)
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
    point, comma = (flags(pc.match_substring_regex(cells, _number(mark)).fill_null(True)) for mark in ".,")
    refuse(column, ~(point | comma), "is not a number.")
    if point.all() and comma.all():
        marked = flags(pc.match_substring_regex(cells, "[.,]").fill_null(False))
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
