"""Wang et al. 2007: how much of two concepts' meaning comes from the ancestors that they share.

A concept gives each ancestor a semantic value: the greatest product of edge weights on a way up to it.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from umlsim.arrays.compiled import Array, Scores, in_parts, kernel, offsets_of, score_in_parts
from umlsim.measures.hierarchy.scorers import PAIRS_PER_THREAD, TaxonomyScorer
from umlsim.measures.hierarchy.typed_edges import TypedEdges, typed_edges
from umlsim.measures.measure import number_option
from umlsim.measures.scorer import Evidence
from umlsim.resources.options import Options
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.numbering import CONCEPT, ConceptArray, NodeArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_common.progress import progress

DEFAULT_WEIGHTS = {"is_a": 0.8, "part_of": 0.6}
SHARED_SHOWN = 12


class SparseRows(NamedTuple):
    """A sparse matrix by rows, with each row's columns in order."""

    starts: Array
    columns: Array
    values: Scores

    @classmethod
    def of(cls, matrix: "csr_array[np.float64]") -> "SparseRows":
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)


@kernel
def _semantic_values(parents: SparseRows) -> SparseRows:
    """Each node's value for itself and each ancestor. Parts may form cycles, so values are relaxed."""
    size = len(parents.starts) - 1
    starts = np.zeros(size + 1, np.int64)
    ancestors = [np.int32(0) for _ in range(0)]
    values = [0.0 for _ in range(0)]
    best = np.zeros(size)
    for node in range(size):
        best[node] = 1.0
        reached = [node]
        queue = [node]
        for child in queue:
            for edge in range(parents.starts[child], parents.starts[child + 1]):
                parent = parents.columns[edge]
                value = best[child] * parents.values[edge]
                if value > best[parent]:
                    if best[parent] == 0:
                        reached.append(parent)
                    best[parent] = value
                    queue.append(parent)
        reached.sort()
        for ancestor in reached:
            ancestors.append(np.int32(ancestor))
            values.append(best[ancestor])
            best[ancestor] = 0
        starts[node + 1] = len(ancestors)
    return SparseRows(starts, np.array(ancestors), np.array(values))


@kernel
def _row_sums(rows: SparseRows) -> Scores:
    """Added in the order that the scores use, so that a concept scores exactly 1 with itself."""
    sums = np.zeros(len(rows.starts) - 1)
    for row in range(len(sums)):
        for i in range(rows.starts[row], rows.starts[row + 1]):
            sums[row] += rows.values[i]
    return sums


@kernel
def _score_pairs(above: SparseRows, totals: Scores, a: NodeArray, b: NodeArray, out: Scores) -> None:
    for pair in range(len(out)):
        if a[pair] < 0 or b[pair] < 0:
            out[pair] = np.nan
            continue
        shared = 0.0
        i = above.starts[a[pair]]
        j = above.starts[b[pair]]
        while i < above.starts[a[pair] + 1] and j < above.starts[b[pair] + 1]:
            difference = above.columns[i] - above.columns[j]
            if difference == 0:
                shared += above.values[i] + above.values[j]
            i += difference <= 0
            j += difference >= 0
        out[pair] = shared / (totals[a[pair]] + totals[b[pair]])


@kernel
def _score_block(
    above: SparseRows, totals: Scores, rows: NodeArray, below: SparseRows, column_totals: Scores, out: Scores
) -> None:
    """`below` lists the block's columns under each ancestor, so only shared ancestors are visited."""
    for place, node in enumerate(rows):
        row = out[place]
        if node < 0:
            row[:] = np.nan
            continue
        row[:] = 0
        for i in range(above.starts[node], above.starts[node + 1]):
            ancestor = above.columns[i]
            value = above.values[i]
            for j in range(np.uint64(below.starts[ancestor]), np.uint64(below.starts[ancestor + 1])):
                row[np.uint32(below.columns[j])] += value + below.values[j]
        total = totals[node]
        for column in range(len(row)):
            row[column] /= total + column_totals[column]


def _weight(options: Options, name: str) -> float:
    rule = f"The weight {name} is a number from 0 to 1"
    return number_option(options.get(name, str(DEFAULT_WEIGHTS[name])), lambda x: 0 <= x <= 1, rule)


def _weighted_parents(edges: TypedEdges, size: int, is_a: float, part_of: float) -> SparseRows:
    order = np.argsort(edges.child, kind="stable")
    starts = offsets_of(np.bincount(edges.child, minlength=size))
    return SparseRows(starts, edges.parent[order], np.where(edges.is_a, is_a, part_of)[order])


class WangScorer(TaxonomyScorer):
    def __init__(self, snapshot: Snapshot, options: Options) -> None:
        super().__init__(snapshot)
        self._vocabulary = snapshot.vocabulary
        weights = {name: _weight(options, name) for name in DEFAULT_WEIGHTS}
        self.settings = {name: repr(weight) for name, weight in weights.items()}
        size = len(self.ancestry)

        def make() -> dict[str, Array]:
            parents = _weighted_parents(typed_edges(snapshot), size, **weights)
            with progress("Weighing ancestors", None):
                values = _semantic_values(parents)
            return values._asdict() | {"totals": _row_sums(values)}

        variant = np.array(list(weights.values())).tobytes().hex()
        arrays = cached_arrays(snapshot.entry.key, f"wang-{variant}", make)
        self._totals = arrays.pop("totals")
        self._above = SparseRows(**arrays)
        self._matrix = csr_array((self._above.values, self._above.columns, self._above.starts), (size, size))

    def pairs(self, a: ConceptArray, b: ConceptArray) -> Scores:
        fill = partial(_score_pairs, self._above, self._totals)
        return score_in_parts(fill, self.ancestry.nodes_of(a), self.ancestry.nodes_of(b), PAIRS_PER_THREAD)

    def block(self, rows: ConceptArray, columns: ConceptArray) -> Scores:
        nodes = self.ancestry.nodes_of(rows)
        column_nodes = self.ancestry.nodes_of(columns)
        below = SparseRows.of(self._matrix[np.maximum(column_nodes, 0)].T.tocsr())
        column_totals = np.where(column_nodes < 0, np.nan, self._totals[column_nodes])
        out = np.empty((len(rows), len(columns)))
        in_parts(
            lambda part: _score_block(
                self._above, self._totals, nodes[part], below, column_totals, out[part]
            ),
            len(rows),
            16 * PAIRS_PER_THREAD // (len(columns) + 1),
        )
        return out

    def subsumers(self, a: ConceptArray, b: ConceptArray) -> ConceptArray:
        """The shared ancestor that contributes most. It may be a whole that both are part of."""
        a_nodes = self.ancestry.nodes_of(a)
        b_nodes = self.ancestry.nodes_of(b)
        shared = self._contributions(np.maximum(a_nodes, 0), np.maximum(b_nodes, 0))
        has_one = (a_nodes >= 0) & (b_nodes >= 0) & (np.diff(shared.indptr) > 0)
        return np.where(has_one, self.ancestry.concept[shared.argmax(axis=1).ravel()], np.int32(-1))

    def _contributions(self, a: NodeArray, b: NodeArray) -> "csr_array[np.float64]":
        """A row for each pair of nodes, with the sum of their two values at each shared ancestor."""
        of_a = self._matrix[a]
        of_b = self._matrix[b]
        return (of_a.multiply(of_b > 0) + of_b.multiply(of_a > 0)).tocsr()

    def evidence(self, a: int, b: int) -> Evidence:
        nodes = self.ancestry.nodes_of(np.array([a, b], CONCEPT))
        shared = self._contributions(nodes[:1], nodes[1:])
        a_total, b_total = self._totals[nodes].tolist()
        facts = {"shared_value": float(shared.sum()), "a_value": a_total, "b_value": b_total}
        working = "{shared_value:.5g} / ({a_value:.5g} + {b_value:.5g})".format_map(facts)

        order = np.lexsort((shared.indices, -shared.data))
        names = self._vocabulary.names_of(self.ancestry.concept[shared.indices[order]]).to_pylist()
        parts = list(zip(names, (shared.data[order] / (a_total + b_total)).tolist(), strict=True))
        if len(parts) > SHARED_SHOWN + 1:
            rest = parts[SHARED_SHOWN:]
            parts[SHARED_SHOWN:] = [(f"{len(rest)} more ancestors", sum(part for _, part in rest))]
        return Evidence(working, facts, parts)
