"""Scored pairs of concepts, as they are stored or returned."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from umlsim.arrays.compiled import Array, Scores


@dataclass(frozen=True)
class Edges:
    a: Array
    b: Array
    """`a` and `b` are concepts or, for a matrix of sets, places among its rows and columns."""
    scores: Scores
    ranks: Array | None = None
    previous: Scores | None = None
    """Each pair's score in the release before, or NaN."""

    def _columns(self) -> tuple[Any, ...]:
        return self.a, self.b, self.scores, self.ranks, self.previous

    @classmethod
    def concat(cls, parts: Iterable["Edges"]) -> "Edges":
        """One or more parts, which all have the same optional columns."""
        first, *others = parts
        if not others:
            return first
        by_column = zip(*(part._columns() for part in [first, *others]), strict=True)
        columns: list[Any] = [None if some[0] is None else np.concatenate(some) for some in by_column]
        return cls(*columns)

    def take(self, rows: Array) -> "Edges":
        columns: list[Any] = [None if column is None else column[rows] for column in self._columns()]
        return Edges(*columns)

    def storable(self, size: int) -> "Edges":
        """The pairs that can be stored: scored, not free text, deduplicated and sorted by id."""
        rows = np.flatnonzero(~np.isnan(self.scores) & (self.a < size) & (self.b < size))
        _, firsts = np.unique(self.a[rows].astype(np.int64) << 32 | self.b[rows], return_index=True)
        return self.take(rows[firsts])
