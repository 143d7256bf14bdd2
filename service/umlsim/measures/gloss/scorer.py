"""What the gloss measures share: each is symmetric, and holds a bounded amount of text at a time."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping

import numpy as np

from umlsim.arrays.compiled import Array, Numbers, Scores
from umlsim.measures.scorer import BLOCK_CELLS, Scorer
from umlsim.resources.gloss.glosses import Glosses

TOKENS_AT_ONCE = 32_000_000
EVIDENCE_SHOWN = 12


class GlossScorer(Scorer):
    def __init__(self, glosses: Glosses) -> None:
        super().__init__(len(glosses.lengths))
        self.glosses = glosses
        self.settings = {"gloss": glosses.name}
        self.needs = glosses.needs

    @abstractmethod
    def _score(self, concepts: Numbers, first: Array, second: Array) -> Scores:
        """Pairs of places in `concepts`. Those with the same `first` are together."""

    def _too_long(self, concepts: Numbers) -> bool:
        return len(concepts) > 2 and bool(self.glosses.lengths_of(concepts).sum() > TOKENS_AT_ONCE)

    def _batches(self, concepts: Numbers) -> Iterator[slice]:
        """Runs of the concepts, of which two may be held at once."""
        batch = np.cumsum(self.glosses.lengths_of(concepts)) // (TOKENS_AT_ONCE // 2)
        bounds = np.flatnonzero(np.diff(batch, prepend=-1, append=-1)).tolist()
        return map(slice, bounds, bounds[1:])

    def pairs(self, a: Numbers, b: Numbers) -> Scores:
        out = np.empty(len(a))
        waiting = [np.argsort(a, kind="stable")]
        while waiting:
            rows = waiting.pop()
            concepts, places = np.unique(np.r_[a[rows], b[rows]], return_inverse=True)
            if self._too_long(concepts):
                waiting += np.array_split(rows, 2)
            else:
                out[rows] = self._score(concepts, places[: len(rows)], places[len(rows) :])
        return out

    def block(self, rows: Numbers, columns: Numbers) -> Scores:
        if len(rows) > len(columns):  # a row costs far more than a cell
            return np.ascontiguousarray(self.block(columns, rows).T)
        out = np.empty((len(rows), len(columns)))
        step = max(1, BLOCK_CELLS // max(len(columns), 1))
        for first in range(0, len(rows), step):
            some = rows[first : first + step]
            band = out[first : first + step]
            for down in self._batches(some):
                for across in self._batches(columns):
                    band[down, across] = self._tile(some[down], columns[across])
        return out

    def _tile(self, rows: Numbers, columns: Numbers) -> Scores:
        first, second = np.indices((len(rows), len(columns))).reshape(2, -1)
        return self._score(np.r_[rows, columns], first, second + len(rows)).reshape(len(rows), len(columns))

    def domain(self) -> Numbers:
        return np.flatnonzero(self.glosses.lengths).astype(np.int32)

    def gaps(self, concepts: Numbers) -> Mapping[str, Array]:
        return {"has no gloss": self.glosses.lengths_of(concepts) == 0}
