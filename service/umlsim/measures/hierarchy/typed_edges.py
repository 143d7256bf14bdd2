"""A taxonomy's edges together with its vocabulary's part-of links, each with its type."""

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array
from umlsim.resources.aspects import aspect_of_nodes
from umlsim.snapshot.numbering import NODE, NodeArray
from umlsim_loader.selection import STORED_AS, Recipe

if TYPE_CHECKING:
    from umlsim.snapshot.taxonomy import Snapshot

NODE_BITS = 32


class TypedEdges(NamedTuple):
    """Between the taxonomy's nodes. Two nodes may be joined once by each type."""

    child: NodeArray
    parent: NodeArray
    is_a: Array
    """False for part-of, and for any other relation that the taxonomy was built from."""


def typed_edges(snapshot: "Snapshot") -> TypedEdges:
    """The root that umlsim adds above several top concepts has no meaning, so no edge leads to it."""
    ancestry = snapshot.ancestry
    vocabulary = snapshot.vocabulary.entry
    is_edge = (ancestry.steps == 1) & (ancestry.concept[ancestry.ancestors] != vocabulary.root_number)
    edges = _packed(ancestry.owners[is_edge], ancestry.ancestors[is_edge])

    own = Recipe.of(snapshot.entry)
    parts = Recipe(own.sources, ["part_of"])
    part_kinds = set(parts.kinds(vocabulary))
    own_kinds = set(own.kinds(vocabulary))
    is_a_kinds = {kind for kind in own_kinds - part_kinds if kind.split("|")[1] in STORED_AS}

    other_edges = np.intersect1d(edges, _links(snapshot, own, own_kinds - is_a_kinds))
    if len(other_edges):
        edges = np.setdiff1d(edges, np.setdiff1d(other_edges, _links(snapshot, own, is_a_kinds)))

    # The full GO makes some functions part of a process. Following those links would pool its aspects.
    part_links = _links(snapshot, parts, part_kinds)
    aspect = aspect_of_nodes(snapshot)
    part, whole = _unpacked(part_links)
    other_edges = np.union1d(other_edges, part_links[aspect[part] == aspect[whole]])

    is_a = np.repeat([True, False], [len(edges), len(other_edges)])
    return TypedEdges(*_unpacked(np.concatenate([edges, other_edges])), is_a)


def _links(snapshot: "Snapshot", recipe: Recipe, kinds: Collection[str]) -> Array:
    """The vocabulary's relations of these kinds that join two nodes, packed, and leading up."""
    if not kinds:
        return np.zeros(0, np.int64)
    relations = snapshot.vocabulary.relations(*{kind.split("|")[1] for kind in kinds})
    kind = pc.binary_join_element_wise(relations["source"], relations["rel"], relations["rela"], "|")

    def is_among(some: Collection[str]) -> Array:
        return np.asarray(pc.is_in(kind, pa.array(list(some), pa.string())))

    start = snapshot.ancestry.nodes_of(relations["start"].to_numpy())
    end = snapshot.ancestry.nodes_of(relations["end"].to_numpy())
    leads_down = is_among(recipe.downward_kinds(snapshot.vocabulary.entry))
    wanted = is_among(kinds) & ~np.asarray(relations["suppressed"]) & (start >= 0) & (end >= 0)
    return np.asarray(np.where(leads_down, _packed(end, start), _packed(start, end))[wanted])


def _packed(child: Array, parent: Array) -> Array:
    return np.asarray(child.astype(np.int64) << NODE_BITS | parent)


def _unpacked(edges: Array) -> tuple[NodeArray, NodeArray]:
    return (edges >> NODE_BITS).astype(NODE), edges.astype(NODE)
