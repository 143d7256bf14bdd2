"""Stage 3, on the workers: add up each matrix over all the parts.

A whole matrix may not fit in memory, so each task counts a *band*: a range of its rows. With D the binary
document-concept matrix and W the document-word counts, `cooccurrence` is DᵀD and `language` is DᵀW. Both are
counted for each of the two `KINDS` of D. `bigrams` counts the pairs of words within the window.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.sparse import count_matmul, from_lists, sum_matrices
from umlsim.arrays.storage import read_arrays, write_arrays
from umlsim.resources.corpus.totals import KINDS, CorpusTotals, concepts_file, word_ids_file

BAND_CELLS = 12_000_000
"""The non-zero cells expected in a band. This sets a worker's memory."""
HEAPS_FACTOR = 20
HEAPS_EXPONENT = 0.6
"""Heaps' law: n occurrences have about `factor * n ** exponent` distinct values. These overestimate."""


@dataclass(frozen=True)
class CountTask:
    matrix: str
    """`bigrams`, `cooccurrence.KIND` or `language.KIND`."""
    rows: range
    width: int
    window: int
    part_list: Path
    """A file with the names of the parts, so that each task need not carry them."""

    @property
    def done_file(self) -> Path:
        """Holds the band's counts."""
        return self.part_list.with_suffix(f".{self.matrix}.{self.rows.start}-{self.rows.stop}.band")

    def __call__(self) -> None:
        names = self.part_list.read_text(encoding="ascii").split()
        band = sum_matrices(self._count(self.part_list.with_name(name)) for name in names)
        band = band.tocsc().tocsr()  # sorts each row's columns, in linear time
        lengths = np.diff(band.indptr)
        write_arrays(self.done_file, {"lengths": lengths, "columns": band.indices, "counts": band.data})

    def _count(self, path: Path) -> Sparse:
        """What one part adds to the band."""
        if self.matrix == "bigrams":
            return self._count_bigrams(path)
        name, kind = self.matrix.split(".")
        saved = read_arrays(concepts_file(path))
        indptr = saved[f"{kind}.indptr"]
        concepts = saved[f"{kind}.indices"]
        in_band = np.flatnonzero((concepts >= self.rows.start) & (concepts < self.rows.stop))
        band_indptr = np.searchsorted(in_band, indptr)
        band_concepts = concepts[in_band] - self.rows.start
        concept_documents = from_lists(band_indptr, band_concepts, len(self.rows)).T.tocsr()
        if name == "cooccurrence":
            return count_matmul(concept_documents, from_lists(indptr, concepts, self.width))

        part = read_arrays(path)
        word_ids = read_arrays(word_ids_file(path))["word_ids"]
        document_words = from_lists(part["token_offsets"], part["tokens"], len(word_ids))
        counts = count_matmul(concept_documents, document_words)
        return csr_array((counts.data, word_ids[counts.indices], counts.indptr), (len(self.rows), self.width))

    def _count_bigrams(self, path: Path) -> Sparse:
        part = read_arrays(path)
        kept = read_arrays(concepts_file(path))["kept"].view(bool)
        words = read_arrays(word_ids_file(path))["word_ids"][part["tokens"]]
        in_band = (words >= self.rows.start) & (words < self.rows.stop)
        positions = np.flatnonzero(in_band & np.repeat(kept, np.diff(part["token_offsets"])))
        positions_per_text = np.diff(np.searchsorted(positions, part["text_offsets"]))
        words_to_end_of_text = np.repeat(part["text_offsets"][1:], positions_per_text) - positions

        def pairs_at(distance: int) -> Sparse:
            first = positions[words_to_end_of_text > distance]
            rows = words[first] - np.int32(self.rows.start)
            columns = words[first + distance]
            return csr_array((np.ones(len(first), np.int32), (rows, columns)), (len(self.rows), self.width))

        return sum_matrices(map(pairs_at, range(1, self.window + 1)))


def plan_bands(totals: CorpusTotals, window: int, part_list: Path) -> dict[str, list[CountTask]]:
    """Each matrix's tasks, from its first row to its last."""
    word_count = len(totals.words)
    concept_count = len(totals.by_concept["headings.documents"])
    row_sums_and_width = {}
    for kind in reversed(KINDS):  # the slowest first
        row_sums_and_width[f"language.{kind}"] = totals.by_concept[f"{kind}.tokens"], word_count
        row_sums_and_width[f"cooccurrence.{kind}"] = totals.by_concept[f"{kind}.links"], concept_count
    row_sums_and_width["bigrams"] = totals.words["count"].to_numpy() * window, word_count
    return {
        matrix: [CountTask(matrix, rows, width, window, part_list) for rows in _bands(row_sums, width)]
        for matrix, (row_sums, width) in row_sums_and_width.items()
    }


def _bands(row_sums: Array, width: int) -> Iterator[range]:
    """Ranges of rows that should each have about `BAND_CELLS` non-zero cells."""
    distinct = np.minimum(row_sums, HEAPS_FACTOR * row_sums**HEAPS_EXPONENT)
    cells = np.minimum(distinct, width) + 1
    starts = np.flatnonzero(np.diff(np.cumsum(cells) // BAND_CELLS)) + 1
    return (range(first, end) for first, end in pairwise([0, *starts.tolist(), len(cells)]))
