"""A file's cells as text, before any row is taken for a title or a header."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from umlsim.arrays.strings import TEXT
from umlsim.io.limits import check_shape

Known = Callable[[str], bool]
"""Says whether a cell names a concept."""


@dataclass(frozen=True)
class Grid:
    columns: list[pa.Array]
    names: list[str] | None = None
    """The columns' names, where the format itself holds them."""
    widths: NDArray[np.int64] | None = None
    """The cells in each row of a text file."""
    separator: str | None = None
    are_numbers: list[pa.Array] | None = None
    """Which cells are numbers, where the format says."""


def stripped(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(cells.cast(TEXT).fill_null(""))


def columns_of(rows: Sequence[Sequence[str]], width: int = 0) -> list[pa.Array]:
    """Turn rows into at least `width` columns, filling short rows with empty cells."""
    width = max(width, max(map(len, rows), default=0))
    check_shape(len(rows), width)
    return [pa.array([row[i] if i < len(row) else "" for row in rows], TEXT) for i in range(width)]
