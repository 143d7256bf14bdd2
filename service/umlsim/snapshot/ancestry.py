"""The transitive closure of a taxonomy: each concept's ancestors, as computed by Cypher, in CSR form."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, offsets_of
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.numbering import NODE, ConceptArray, NodeArray
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim_common.errors import LimitExceeded
from umlsim_cypher.catalog import read_consistently
from umlsim_cypher.entry import TaxonomyEntry

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_ANCESTOR_PAIRS = 500_000_000
STEP_BITS = 16


@dataclass(frozen=True)
class Ancestry:
    """The taxonomy's concepts are its nodes, numbered from 0 in the order of their ids."""

    concept: ConceptArray
    """The concept of each node."""
    node: NodeArray
    """The node of each concept of the vocabulary, or -1."""
    starts: Array
    """A node's ancestors, itself included, are `ancestors[starts[node]:starts[node + 1]]`.

    This is CSR's `indptr`. Each row is sorted deepest first, then by id. Common ancestors are then adjacent
    and the best comes early, which helps branch prediction in the kernels.
    """
    ancestors: Array
    steps: Array
    """The shortest distance, in edges, up to each of `ancestors`."""
    depth: Array
    mindepth: Array

    def __len__(self) -> int:
        return len(self.concept)

    @cached_property
    def sizes(self) -> Array:
        """How many ancestors each node has."""
        return np.diff(self.starts).astype(np.int64)

    @property
    def owners(self) -> NodeArray:
        """The row index of each element of `ancestors`: the node that it is an ancestor of."""
        return np.repeat(np.arange(len(self), dtype=NODE), self.sizes)

    def nodes_of(self, concepts: ConceptArray) -> NodeArray:
        """Each concept's node, or -1 if it is unknown or outside the taxonomy."""
        return np.where(concepts >= 0, self.node[np.maximum(concepts, 0)], np.int32(-1))

    def concepts_of(self, nodes: NodeArray) -> ConceptArray:
        """Each node's concept, and -1 for -1."""
        return np.where(nodes >= 0, self.concept[nodes], np.int32(-1))

    def closure(self, groups: Array, nodes: NodeArray, count: int | None = None) -> "csr_array[np.bool_]":
        """A boolean group-by-node matrix that marks each group's nodes and all their ancestors.

        A node of -1 is skipped.
        """
        from scipy.sparse import csr_array

        inside = nodes >= 0
        shape = (int(groups.max()) + 1 if count is None else count, len(self))
        members: csr_array[np.bool_] = csr_array(
            (np.ones(inside.sum(), np.bool_), (groups[inside], nodes[inside])), shape
        )
        return members @ self.as_matrix

    @cached_property
    def as_matrix(self) -> "csr_array[np.bool_]":
        """The boolean node-by-ancestor matrix. Every node is its own ancestor."""
        from scipy.sparse import csr_array

        parts = (
            np.ones(len(self.ancestors), np.bool_),
            self.ancestors.view(np.int32),
            self.starts.view(np.int32),
        )
        return csr_array(parts, (len(self), len(self)))

    def sum_below(self, values: Array) -> Array:
        """For each node, the sum of `values` over it and its distinct descendants."""
        return np.bincount(self.ancestors, np.repeat(values, self.sizes), len(self))

    def above(self, node: int) -> NodeArray:
        """A node and its ancestors."""
        return self.ancestors[self.starts[node] : self.starts[node + 1]].view(NODE)

    def below(self, node: int) -> NodeArray:
        """A node and its descendants."""
        rows = np.searchsorted(self.starts, np.flatnonzero(self.ancestors == node), side="right") - 1
        return rows.astype(NODE)


def open_ancestry(vocabulary: Vocabulary, taxonomy: TaxonomyEntry) -> Ancestry:
    def fetch() -> dict[str, Array]:
        return ancestry_arrays(
            vocabulary, *read_consistently(vocabulary.runner, taxonomy, partial(_read, vocabulary))
        )

    return Ancestry(**cached_arrays(taxonomy.key, "ancestry", fetch))


def _read(vocabulary: Vocabulary, taxonomy: TaxonomyEntry) -> tuple[list[Array], ...]:
    numbers = []
    depths = []
    sizes = []
    ancestors = []
    steps = []
    pairs = 0
    for part in vocabulary.scan("snapshot/ancestors", "Finding ancestors", taxonomy=taxonomy.stored_name):
        number = np.array(part["number"], np.int32)
        sets = pa.array(part["packed"], pa.list_(pa.int64()))
        packed = sets.flatten().to_numpy()
        size = pc.list_value_length(sets).to_numpy()
        # Put the concept's rank in the top 16 bits, so that one sort orders concepts and their ancestors.
        by_concept = np.argsort(number)
        packed = np.sort(np.repeat(np.argsort(by_concept), size) << 48 | packed) & (1 << 48) - 1
        numbers.append(number[by_concept])
        depths.append(np.array(part["depth"], np.int32)[by_concept])
        sizes.append(size[by_concept])
        ancestors.append((packed >> STEP_BITS).astype(np.int32))
        steps.append(packed.astype(np.uint16))
        if (pairs := pairs + len(packed)) > MAX_ANCESTOR_PAIRS:
            raise LimitExceeded(
                f"The {taxonomy} has over {MAX_ANCESTOR_PAIRS:,} ancestor pairs. Choose fewer sources."
            )
    return numbers, depths, sizes, ancestors, steps


def ancestry_arrays(
    vocabulary: Vocabulary,
    numbers: list[Array],
    depths: list[Array],
    sizes: list[Array],
    ancestors: list[Array],
    steps: list[Array],
) -> dict[str, Array]:
    """The fields of an `Ancestry`. Each argument is a list of batches, in the order of concept numbers."""
    concept = np.concatenate(numbers)
    depth = np.concatenate(depths)
    node = np.full(len(vocabulary), -1, np.int32)
    node[concept] = np.arange(len(concept))
    for size, nodes, edges in zip(sizes, ancestors, steps, strict=True):  # in place, to spare memory
        nodes[:] = node[nodes]
        order = np.argsort((np.repeat(np.arange(len(size)), size) << 32) - depth[nodes], kind="stable")
        nodes[:] = nodes[order]
        edges[:] = edges[order]
    all_ancestors = np.concatenate(ancestors).view(np.uint32)
    all_steps = np.concatenate(steps)
    return {
        "concept": concept,
        "node": node,
        "starts": offsets_of(np.concatenate(sizes)).astype(np.uint32),
        "ancestors": all_ancestors,
        "steps": all_steps,
        "depth": depth,
        "mindepth": all_steps[all_ancestors == depth.argmin()].astype(np.int32) + 1,
    }
