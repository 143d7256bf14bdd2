"""Properties that spare the saved queries a traversal. Their answers are the same without them."""

import numpy as np
import pyarrow as pa
from scipy.sparse import csgraph, csr_array

from umlsim.arrays.compiled import Array, offsets_of
from umlsim.snapshot.ancestry import Ancestry

MOST_ANCESTORS = 128
"""A concept with more gets no list, so that a deep hierarchy does not take quadratic room."""
LOPSIDED = 0.9
"""A junction is of little use if one of its branches has more than this share of the concepts."""
JUNCTIONS_TRIED = 10


def ancestor_numbers(ancestry: Ancestry) -> pa.Array:
    """For each node, the concept numbers of itself and its ancestors."""
    is_listed = ancestry.sizes <= MOST_ANCESTORS
    numbers = ancestry.concept[ancestry.ancestors[np.repeat(is_listed, ancestry.sizes)]]
    offsets = offsets_of(np.where(is_listed, ancestry.sizes, 0))
    return pa.LargeListArray.from_arrays(offsets, numbers, mask=pa.array(~is_listed))


def branches(ancestry: Ancestry) -> pa.Array:
    """For each node, `[branch, steps]`: which side of the junction it is on, and how far from it.

    The junction is a concept at the top, such as SNOMED CT's root, through which every path from one branch
    to another passes. So two concepts in different branches are the sum of their steps apart.
    """
    is_parent = ancestry.steps == 1
    children = np.repeat(np.arange(len(ancestry), dtype=np.int32), ancestry.sizes)[is_parent]
    parents = ancestry.ancestors[is_parent].astype(np.int32)

    def links(kept: Array | slice) -> "csr_array[np.float64]":
        ends = children[kept], parents[kept]
        return csr_array((np.ones(len(ends[0])), ends), shape=(len(ancestry), len(ancestry)))

    # In the UMLS the root and a source's concept stand above the real top, so the search moves down.
    junction = int(ancestry.depth.argmin())
    for tried in range(1, JUNCTIONS_TRIED + 1):
        others = links((children != junction) & (parents != junction))
        _, branch = csgraph.connected_components(others, directed=False)
        sizes = np.bincount(branch)
        below = children[parents == junction]
        entrances = below[branch[below] == sizes.argmax()]
        if tried == JUNCTIONS_TRIED or sizes.max() <= LOPSIDED * len(ancestry) or len(entrances) != 1:
            break
        junction = int(entrances[0])
    steps = csgraph.dijkstra(links(slice(None)), directed=False, indices=[junction], unweighted=True)[0]
    return pa.FixedSizeListArray.from_arrays(np.column_stack([branch, steps.astype(np.int32)]).ravel(), 2)
