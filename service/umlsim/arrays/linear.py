"""The linear algebra that learning and composing vectors share."""

import numpy as np
from scipy.sparse import csr_array

from umlsim.arrays.compiled import Array, Sparse, frozen, in_parts, kernel

TINY = 1e-12


def sparse(rows: Array, columns: Array, shape: tuple[int, int], values: Array | None = None) -> Sparse:
    """Cells that are given twice are added up."""
    data = np.ones(len(rows), np.float32) if values is None else values.astype(np.float32)
    return csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def with_data(matrix: Sparse, values: Array) -> Sparse:
    return csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), matrix.shape)


def binary(matrix: Sparse) -> Sparse:
    return with_data(matrix, matrix.data != 0)


def by_column(matrix: Sparse, weights: Array) -> Sparse:
    return with_data(matrix, matrix.data * weights[matrix.indices])


def by_row(matrix: Sparse, weights: Array) -> Sparse:
    return with_data(matrix, matrix.data * np.repeat(weights.astype(np.float32), np.diff(matrix.indptr)))


def averaging(matrix: Sparse) -> Sparse:
    """Rows scaled to add up to one."""
    return by_row(matrix, 1 / np.maximum(matrix.sum(axis=1), TINY))


def l2_normalize(matrix: Sparse) -> Sparse:
    squares = with_data(matrix, matrix.data**2).sum(axis=1)
    return by_row(matrix, 1 / np.sqrt(np.maximum(squares, TINY)))


def idf(matrix: Sparse) -> Array:
    """How rare each column is among the rows. Always above zero."""
    holders = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return np.log((matrix.shape[0] + 2) / (holders + 1)).astype(np.float32)


def lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))  # type: ignore[no-any-return]


def unit(vectors: Array, floor: float = TINY) -> Array:
    """Scale the rows, in place, to length one. Those shorter than `floor` stay short in proportion."""
    vectors /= np.maximum(lengths(vectors), np.float32(floor))[:, None]
    return vectors


@kernel
def _multiply(starts: Array, columns: Array, values: Array, vectors: Array, out: Array) -> None:
    for row in range(len(out)):
        total = out[row]
        for at in range(starts[row], starts[row + 1]):
            value = values[at]
            vector = vectors[columns[at]]
            for i in range(len(total)):
                total[i] += value * np.float32(vector[i])


def times(matrix: Sparse, vectors: Array) -> Array:
    """`matrix @ vectors` on every core, without a copy of the vectors, whatever their type."""
    out = np.zeros((matrix.shape[0], vectors.shape[1]), np.float32)
    starts = matrix.indptr.astype(np.int64)
    columns = matrix.indices.astype(np.int32, copy=False)
    values = matrix.data.astype(np.float32, copy=False)
    dense = frozen(vectors)
    in_parts(lambda part: _multiply(starts[part.start :], columns, values, dense, out[part]), len(out), 500)
    return out


def ppmi(counts: Sparse, background: Array) -> Sparse:
    """Rows of positive pointwise mutual information, at length one. `background` is each column's chance."""
    ratios = by_column(averaging(counts), 1 / background)
    weights = with_data(ratios, np.log(np.maximum(ratios.data, 1))).copy()
    weights.eliminate_zeros()
    return l2_normalize(weights)


def _axes(vectors: Array) -> tuple[Array, Array]:
    """The right singular vectors and values of a tall matrix, greatest first, less those lost in rounding."""
    squares, axes = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    kept = np.flatnonzero(squares > max(squares[-1] * 1e-6, TINY) if len(squares) else [])[::-1]
    return axes[:, kept].astype(np.float32), np.sqrt(squares[kept]).astype(np.float32)


def _orthonormal(vectors: Array) -> Array:
    axes, values = _axes(vectors)
    return vectors @ (axes / values)


def principal_axes(
    matrix: Sparse, count: int, spare_axes: int = 24, power_iterations: int = 2
) -> tuple[Array, Array]:
    """Up to `count` right singular vectors and values, by seeded randomized SVD (Halko et al. 2011)."""
    turned = matrix.T.tocsr()
    image = np.random.default_rng(0).standard_normal((matrix.shape[0], count + spare_axes), np.float32)
    for _ in range(power_iterations):
        image = _orthonormal(times(matrix, _orthonormal(times(turned, image))))
    found = times(turned, image)
    axes, values = (part[..., :count] for part in _axes(found))
    return found @ (axes / values), values
