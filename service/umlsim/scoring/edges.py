"""Scored pairs of concepts, as they are stored or returned."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from umlsim.arrays.compiled import Array, Numbers, Scores


@dataclass(frozen=True)
class Edges:
    a: Numbers
    b: Numbers
    scores: Scores
    ranks: Array | None = None
    previous: Scores | None = None
    """Each pair's score in the release before, or NaN."""

    @classmethod
    def concat(cls, parts: Iterable["Edges"]) -> "Edges":
        return cls(*map(np.concatenate, zip(*((p.a, p.b, p.scores, p.ranks) for p in parts), strict=True)))

    def storable(self, size: int) -> "Edges":
        """The pairs that can be stored: scored, not free text, deduplicated and sorted by id."""
        rows = np.flatnonzero(~np.isnan(self.scores) & (self.a < size) & (self.b < size))
        rows = rows[np.unique(self.a[rows].astype(np.int64) << 32 | self.b[rows], return_index=True)[1]]
        return Edges(
            self.a[rows], self.b[rows], self.scores[rows], None if self.ranks is None else self.ranks[rows]
        )
