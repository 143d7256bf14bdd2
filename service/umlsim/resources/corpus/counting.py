"""The third stage, on the workers: each matrix is added up over all parts, a band of rows at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.sparse import count_matmul, from_lists, sum_matrices
from umlsim.arrays.storage import read_arrays, write_arrays
from umlsim.resources.corpus.census import KINDS, CorpusTotals, concepts_file, word_ids_file

BAND_CELLS = 12_000_000
"""The cells expected in a band, which set a worker's memory."""


@dataclass(frozen=True)
class CountTask:
    """One task: some rows of `bigrams`, `cooccurrence.KIND` or `language.KIND`."""

    matrix: str
    rows: range
    width: int
    window: int
    parts: Path
    """A file that lists them, which keeps the task small."""

    @property
    def receipt(self) -> Path:
        """The counts."""
        return self.parts.with_suffix(f".{self.matrix}.{self.rows.start}-{self.rows.stop}.band")

    def __call__(self) -> None:
        parts = [self.parts.with_name(name) for name in self.parts.read_text(encoding="ascii").split()]
        total = sum_matrices(map(self._bigrams if self.matrix == "bigrams" else self._by_concept, parts))
        total = total.tocsc().tocsr()  # sorts each row, in linear time
        lengths = np.diff(total.indptr)
        write_arrays(self.receipt, {"lengths": lengths, "columns": total.indices, "counts": total.data})

    def _by_concept(self, path: Path) -> Sparse:
        (what, kind), verdict = self.matrix.split("."), read_arrays(concepts_file(path))
        starts, concepts = verdict[f"{kind}.starts"], verdict[f"{kind}.concepts"]
        inside = np.flatnonzero((concepts >= self.rows.start) & (concepts < self.rows.stop))
        chosen = from_lists(
            np.searchsorted(inside, starts), concepts[inside] - self.rows.start, len(self.rows)
        )
        if what == "cooccurrence":
            return count_matmul(chosen.T.tocsr(), from_lists(starts, concepts, self.width))
        part, numbers = read_arrays(path), read_arrays(word_ids_file(path))["numbers"]
        counts = count_matmul(
            chosen.T.tocsr(), from_lists(part["token_starts"], part["tokens"], len(numbers))
        )
        return csr_array((counts.data, numbers[counts.indices], counts.indptr), (len(self.rows), self.width))

    def _bigrams(self, path: Path) -> Sparse:
        part, kept = read_arrays(path), read_arrays(concepts_file(path))["kept"].view(bool)
        words, ends = read_arrays(word_ids_file(path))["numbers"][part["tokens"]], part["text_starts"][1:]
        inside = (words >= self.rows.start) & (words < self.rows.stop)
        at = np.flatnonzero(inside & np.repeat(kept, np.diff(part["token_starts"])))
        room = np.repeat(ends, np.diff(np.searchsorted(at, part["text_starts"]))) - at

        def apart(step: int) -> Sparse:
            first = at[room > step]
            cells = words[first] - np.int32(self.rows.start), words[first + step]
            return csr_array((np.ones(len(first), np.int32), cells), (len(self.rows), self.width))

        return sum_matrices(map(apart, range(1, self.window + 1)))


def warm_up() -> None:
    """Load the compiler and the kernel, which a new worker can do before it has a task."""
    one = from_lists(np.array([0, 1]), np.array([0]), 1)
    count_matmul(one, one)


def plan_bands(census: CorpusTotals, window: int, parts: Path) -> dict[str, list[CountTask]]:
    """Each matrix's bands, from its first row to its last."""
    words, concepts = len(census.words), len(census.by_concept["headings.documents"])
    shapes = {}
    for kind in reversed(KINDS):  # the longest work first
        shapes[f"language.{kind}"] = census.by_concept[f"{kind}.tokens"], words
        shapes[f"cooccurrence.{kind}"] = census.by_concept[f"{kind}.links"], concepts
    shapes["bigrams"] = census.words["count"].to_numpy() * window, words
    return {
        matrix: [CountTask(matrix, rows, width, window, parts) for rows in _cut(occurrences, width)]
        for matrix, (occurrences, width) in shapes.items()
    }


def _cut(occurrences: Array, width: int) -> Iterator[range]:
    """Heaps' law says how many of a row's occurrences are distinct. Its constants here are generous."""
    cells = np.minimum(np.minimum(occurrences, 20 * occurrences**0.6), width) + 1
    starts = np.flatnonzero(np.diff(np.cumsum(cells) // BAND_CELLS)) + 1
    return (range(first, end) for first, end in pairwise([0, *starts.tolist(), len(cells)]))
