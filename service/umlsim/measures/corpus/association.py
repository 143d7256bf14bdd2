"""Measures of how often two concepts are in the same document."""

from collections.abc import Callable
from functools import partial

import numpy as np

from umlsim.arrays.compiled import Array, Scores, kernel, score_in_parts
from umlsim.measures.corpus.base import CorpusScorer, counted
from umlsim.measures.scorer import Evidence
from umlsim.resources.options import Options
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.snapshot.taxonomy import Snapshot

PAIRS_PER_THREAD = 20_000


def _llr(both: Array, a: Array, b: Array, total: float) -> Array:
    """Dunning's log-likelihood ratio G², summed over the four cells of the contingency table."""

    def cell(observed: Array, row: Array, column: Array) -> Array:
        # The difference is exact, so the logarithm keeps its digits where little departs from chance.
        excess = (observed * total - row * column) / (row * column)
        return np.where(observed == 0, 0, observed * np.log1p(excess))

    alone = cell(a - both, a, total - b) + cell(b - both, b, total - a)
    neither = cell(total - a - b + both, total - a, total - b)
    return np.asarray(np.maximum(2 * (cell(both, a, b) + alone + neither), 0))


FORMULAS: dict[str, tuple[Callable[[Array, Array, Array, float], Array], str]] = {
    "dice": (lambda both, a, b, total: 2 * both / (a + b), "2·{both} / ({a} + {b})"),
    "jaccard": (lambda both, a, b, total: both / (a + b - both), "{both} / ({a} + {b} − {both})"),
    "overlap": (lambda both, a, b, total: both / np.minimum(a, b), "{both} / min({a}, {b})"),
    "pmi": (lambda both, a, b, total: np.log2(total * both / (a * b)), "log₂({total}·{both} / ({a}·{b}))"),
    "llr": (_llr, "2·Σ O·ln(O / E), where {both} have both and chance gives {a}·{b} / {total}"),
}
"""Each measure as a function of four document counts (both, a, b, total), and the text that shows it."""


@kernel
def _look_up(
    starts: Array, columns: Array, counts: Array, a: ConceptArray, b: ConceptArray, out: Scores
) -> None:
    out[:] = 0
    for i in range(len(out)):
        if a[i] >= 0:
            first = starts[a[i]]
            end = starts[a[i] + 1]
            at = first + np.searchsorted(columns[first:end], b[i])
            if at < end and columns[at] == b[i]:
                out[i] = counts[at]


class Association(CorpusScorer):
    def __init__(self, snapshot: Snapshot, options: Options, name: str) -> None:
        super().__init__(snapshot, options)
        self._formula, self._working = FORMULAS[name]
        self._together = self.corpus.cooccurrence(self.mentions)

    def pairs(self, a: ConceptArray, b: ConceptArray) -> Scores:
        return self._scores(self._both(a, b), a, b)

    def block(self, rows: ConceptArray, columns: ConceptArray) -> Scores:
        both = self._together[np.maximum(rows, 0)][:, np.maximum(columns, 0)].toarray()
        return self._scores(both.astype(np.float64), rows[:, None], columns[None, :])

    def evidence(self, a: int, b: int) -> Evidence:
        both = int(self._both(np.array([a], CONCEPT), np.array([b], CONCEPT))[0])
        with_a = int(self.documents[a])
        with_b = int(self.documents[b])
        total = self.corpus.documents
        facts = {"documents with a": with_a, "documents with b": with_b, "documents with both": both}
        working = self._working.format(both=both, a=with_a, b=with_b, total=total)
        return Evidence(working, facts | {"documents": total})

    def _both(self, a: ConceptArray, b: ConceptArray) -> Scores:
        matrix = self._together
        return score_in_parts(
            partial(_look_up, matrix.indptr, matrix.indices, matrix.data), a, b, PAIRS_PER_THREAD
        )

    def _scores(self, both: Scores, a: ConceptArray, b: ConceptArray) -> Scores:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self._formula(
                both, counted(self.documents, a), counted(self.documents, b), float(self.corpus.documents)
            )
