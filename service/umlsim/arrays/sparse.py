"""CSR matrices: making them, scaling them, and summing many."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array, vstack

from umlsim.arrays.compiled import Array, Sparse, kernel, offsets_of

TINY = 1e-12
CELLS_HELD = 4_000_000


def from_lists(starts: Array, columns: Array, width: int, dtype: type[np.generic] = np.int32) -> Sparse:
    """A row per list. A column that a list repeats is added up by any product."""
    parts = np.ones(len(columns), dtype), columns.astype(np.int32, copy=False), starts.astype(np.int32)
    return csr_array(parts, (len(starts) - 1, width))


def incidence(starts: Array, columns: Array, width: int, kept: Array) -> Sparse:
    """True where a list holds a column. Only the `kept` lists have any."""
    lengths = np.diff(starts)
    return from_lists(offsets_of(lengths * kept), columns[np.repeat(kept, lengths)], width, np.bool_)


def from_coordinates(
    rows: Array, columns: Array, shape: tuple[int, int], values: Array | None = None
) -> Sparse:
    """Cells that are given twice are added up."""
    data = np.ones(len(rows), np.float32) if values is None else values.astype(np.float32)
    return csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def with_data(matrix: Sparse, values: Array) -> Sparse:
    return csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), matrix.shape)


def binary(matrix: Sparse) -> Sparse:
    return with_data(matrix, matrix.data != 0)


def scale_columns(matrix: Sparse, weights: Array) -> Sparse:
    return with_data(matrix, matrix.data * weights[matrix.indices])


def scale_rows(matrix: Sparse, weights: Array) -> Sparse:
    return with_data(matrix, matrix.data * np.repeat(weights.astype(np.float32), np.diff(matrix.indptr)))


def l1_normalize(matrix: Sparse) -> Sparse:
    """Rows scaled to add up to one."""
    return scale_rows(matrix, 1 / np.maximum(matrix.sum(axis=1), TINY))


def l2_normalize(matrix: Sparse) -> Sparse:
    squares = with_data(matrix, matrix.data**2).sum(axis=1)
    return scale_rows(matrix, 1 / np.sqrt(np.maximum(squares, TINY)))


def idf(matrix: Sparse) -> Array:
    """How rare each column is among the rows. Always above zero."""
    holders = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return np.log((matrix.shape[0] + 2) / (holders + 1)).astype(np.float32)


@kernel
def _add_rows(
    width: int, bounds: Array, chosen: Array, starts: Array, columns: Array, counts: Array
) -> tuple[Array, Array, Array]:
    most = 1
    for row in range(len(bounds) - 1):
        cells = 0
        for pick in chosen[bounds[row] : bounds[row + 1]]:
            cells += starts[pick + 1] - starts[pick]
        most += min(width, cells)
    # Only the pages that are written take memory.
    ends = np.zeros(len(bounds), np.int32)
    found = np.empty(most, np.int32)
    sums = np.empty(most, np.int32)
    totals = np.zeros(width, np.int32)
    filled = np.uint64(0)
    for row in range(len(bounds) - 1):
        for pick in chosen[bounds[row] : bounds[row + 1]]:
            for at in range(np.uint64(starts[pick]), np.uint64(starts[pick + 1])):
                found[filled] = column = np.uint32(columns[at])
                filled += np.uint64(totals[column] == 0)
                totals[column] += counts[at]
        for at in range(np.uint64(ends[row]), filled):
            sums[at] = totals[found[at]]
            totals[found[at]] = 0
        ends[row + 1] = filled
    return sums[:filled], found[:filled], ends


def count_matmul(chosen: Sparse, matrix: Sparse) -> Sparse:
    """`chosen @ matrix`, where `chosen` holds ones and `matrix` positive counts. Rows come back unsorted.

    It makes one pass where scipy makes two, and this is most of the work of counting.
    """
    arrays = chosen.indptr, chosen.indices, matrix.indptr, matrix.indices, matrix.data
    alike = (np.require(array, np.int32, "W") for array in arrays)  # so that one compiled version serves
    return csr_array(_add_rows(matrix.shape[1], *alike), (chosen.shape[0], matrix.shape[1]))


def sum_matrices(matrices: Iterable[Sparse]) -> Sparse:
    """In time that grows with the cells given, and memory that grows with those of the sum."""
    held: list[Sparse] = []
    cells = limit = 0
    for matrix in matrices:
        held.append(matrix)
        cells += matrix.nnz + matrix.shape[0]
        if len(held) > 1 and cells > max(limit, CELLS_HELD):
            held = [_sum(held)]
            cells = held[0].nnz
            limit = 2 * cells
    return _sum(held)


def _sum(matrices: list[Sparse]) -> Sparse:
    """Unlike `+`, this needs no sorted rows, and takes any number of terms in one pass."""
    count = len(matrices)
    height = matrices[0].shape[0]
    if count == 1:
        return matrices.pop()
    stacked = vstack(matrices, format="csr")
    matrices.clear()
    same_row = np.arange(count * height).reshape(count, height).T.ravel()
    return count_matmul(from_lists(np.arange(height + 1) * count, same_row, count * height), stacked)
