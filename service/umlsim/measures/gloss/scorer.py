"""What the gloss measures share: each is symmetric, and holds a bounded amount of text at a time."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping

import numpy as np

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array, Scores
from umlsim.measures.scorer import BLOCK_CELLS, Scorer
from umlsim.resources.gloss.glosses import Glosses
from umlsim.snapshot.numbering import CONCEPT, ConceptArray

TOKENS_AT_ONCE = 32_000_000
EVIDENCE_SHOWN = 12


class GlossScorer(Scorer):
    def __init__(self, glosses: Glosses) -> None:
        super().__init__(len(glosses.lengths))
        self.glosses = glosses
        self.settings = {"gloss": glosses.name}
        self.needs = glosses.needs

    @abstractmethod
    def _score(self, concepts: ConceptArray, first: Array, second: Array) -> Scores:
        """Score the pairs `concepts[first]`, `concepts[second]`. They come grouped by `first`."""

    def _too_long(self, concepts: ConceptArray) -> bool:
        return len(concepts) > 2 and bool(self.glosses.lengths_of(concepts).sum() > TOKENS_AT_ONCE)

    def _batches(self, concepts: ConceptArray) -> Iterator[slice]:
        """Slices of the concepts, small enough that the glosses of two slices fit in memory together."""
        batch = np.cumsum(self.glosses.lengths_of(concepts)) // (TOKENS_AT_ONCE // 2)
        bounds = np.flatnonzero(np.diff(batch, prepend=-1, append=-1)).tolist()
        return map(slice, bounds, bounds[1:])

    def pairs(self, a: ConceptArray, b: ConceptArray) -> Scores:
        out = np.empty(len(a))
        stack = [np.argsort(a, kind="stable")]
        while stack:
            rows = stack.pop()
            concepts, inverse = np.unique(np.r_[a[rows], b[rows]], return_inverse=True)
            if self._too_long(concepts):
                stack += np.array_split(rows, 2)
            else:
                out[rows] = self._score(concepts, inverse[: len(rows)], inverse[len(rows) :])
        return out

    def block(self, rows: ConceptArray, columns: ConceptArray) -> Scores:
        if len(rows) > len(columns):  # preparing a row is the costly part, so have fewer rows
            return np.ascontiguousarray(self.block(columns, rows).T)
        out = np.empty((len(rows), len(columns)))
        for part in blocks(len(rows), BLOCK_CELLS // max(len(columns), 1)):
            band_rows = rows[part]
            band = out[part]
            for row_batch in self._batches(band_rows):
                for column_batch in self._batches(columns):
                    band[row_batch, column_batch] = self._tile(band_rows[row_batch], columns[column_batch])
        return out

    def _tile(self, rows: ConceptArray, columns: ConceptArray) -> Scores:
        first, second = np.indices((len(rows), len(columns))).reshape(2, -1)
        return self._score(np.r_[rows, columns], first, second + len(rows)).reshape(len(rows), len(columns))

    def domain(self) -> ConceptArray:
        return np.flatnonzero(self.glosses.lengths).astype(CONCEPT)

    def gaps(self, concepts: ConceptArray) -> Mapping[str, Array]:
        return {"has no gloss": self.glosses.lengths_of(concepts) == 0}
