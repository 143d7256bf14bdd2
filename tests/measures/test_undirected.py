"""`upath`'s search against scipy's, on graphs large enough to have landmarks."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse import csgraph, csr_array

from umlsim.measures.hierarchy.undirected import PAIRS_WORTH_LANDMARKS, UndirectedGraph
from umlsim_cypher.entry import new_key


class DirectParents(SimpleNamespace):
    def __len__(self):
        return self.size


@pytest.mark.parametrize(
    ("size", "extra_edges", "reach"),
    [(2, 0, 1), (300, 0, 9), (600, 3, 2), (900, 200, 900), (900, 2_000, 50), (1_500, 500, 2)],
    ids=["one edge", "a tree", "few cycles", "sparse", "dense", "too long for landmarks"],
)
def test_distances_are_exact(size, extra_edges, reach):
    rng = np.random.default_rng(size)
    child = np.r_[1:size, rng.integers(1, size, extra_edges)]
    parent = child - rng.integers(1, np.minimum(child, reach) + 1)
    child, parent = np.unique(np.c_[child, parent], axis=0).T
    ancestry = DirectParents(size=size, owners=child, ancestors=parent, steps=np.ones(len(child)))
    graph = UndirectedGraph(ancestry, new_key())
    edges = csr_array((np.ones(len(child)), (child, parent)), (size, size))
    expected = csgraph.shortest_path(edges, directed=False, unweighted=True)
    for count in 500, 5 * PAIRS_WORTH_LANDMARKS:
        a, b = rng.integers(size, size=(2, count), dtype=np.int32)
        np.testing.assert_array_equal(graph.pairs(a, b), expected[a, b])
    np.testing.assert_array_equal(graph.block(a[:9], b[:99]), expected[np.ix_(a[:9], b[:99])])
