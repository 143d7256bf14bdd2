"""Dense vectors from sparse counts: PPMI, randomized SVD and products."""

import numpy as np

from umlsim.arrays.compiled import Array, Sparse, frozen, in_parts, kernel
from umlsim.arrays.sparse import (
    TINY,
    l1_normalize,
    l2_normalize,
    scale_columns,
    with_data,
)


def row_norms(vectors: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))  # type: ignore[no-any-return]


def normalize_rows(vectors: Array, floor: float = TINY) -> Array:
    """Scale the rows, in place, to length one. Those shorter than `floor` stay short in proportion."""
    vectors /= np.maximum(row_norms(vectors), np.float32(floor))[:, None]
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


def matmul_dense(matrix: Sparse, vectors: Array) -> Array:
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
    ratios = scale_columns(l1_normalize(counts), 1 / background)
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
        image = _orthonormal(matmul_dense(matrix, _orthonormal(matmul_dense(turned, image))))
    found = matmul_dense(turned, image)
    axes, values = (part[..., :count] for part in _axes(found))
    return found @ (axes / values), values
