"""Lists of numbers as sparse matrices, and sums of many such matrices."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array, vstack

from umlsim.compiled import Array, offsets_of

Counts: TypeAlias = "csr_array[Any, tuple[int, int]]"
CELLS_HELD = 4_000_000


def ones_at(starts: Array, columns: Array, width: int, dtype: type[np.generic] = np.int32) -> Counts:
    """A row per list. A column that a list repeats is added up by any product."""
    parts = np.ones(len(columns), dtype), columns.astype(np.int32, copy=False), starts.astype(np.int32)
    return csr_array(parts, (len(starts) - 1, width))


def incidence(starts: Array, columns: Array, width: int, kept: Array) -> Counts:
    """True where a list holds a column. Only the `kept` lists have any."""
    lengths = np.diff(starts)
    return ones_at(offsets_of(lengths * kept), columns[np.repeat(kept, lengths)], width, np.bool_)


def summed(matrices: Iterable[Counts]) -> Counts:
    """In time that grows with the cells given, and memory that grows with those of the sum."""
    held: list[Counts] = []
    cells = limit = 0
    for matrix in matrices:
        held.append(matrix)
        cells += matrix.nnz + matrix.shape[0]
        if len(held) > 1 and cells > max(limit, CELLS_HELD):
            held = [_sum(held)]
            cells = held[0].nnz
            limit = 2 * cells
    return _sum(held)


def _sum(matrices: list[Counts]) -> Counts:
    """As one product, which unlike `+` needs no sorted rows and takes any number of terms."""
    count, height = len(matrices), matrices[0].shape[0]
    if count == 1:
        return matrices.pop()
    stacked = vstack(matrices, format="csr")
    matrices.clear()
    same_row = np.arange(count * height).reshape(count, height).T.ravel()
    return ones_at(np.arange(height + 1) * count, same_row, count * height) @ stacked
