"""Turns a vocabulary's parent links into one rooted, acyclic hierarchy."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array

from umlsim_common.errors import LimitExceeded

MAX_DEPTH = 10_000
INACTIVE_CONTAINERS = [
    "C1274012",
    "C1274013",
    "C1274014",
    "C1274015",
    "C1274021",
    "C1276325",
    "C1443286",
    "C2733115",
]
"""SNOMED CT's containers of inactive concepts in the UMLS, which UMLS::Similarity also leaves out."""


@dataclass(frozen=True)
class Hierarchy:
    root: str
    concepts: pl.DataFrame
    """`id`, `depth` and `mindepth`, by id."""
    edges: pl.DataFrame
    """`child` and `parent`."""
    dropped: pl.DataFrame
    """The edges that closed a cycle."""


def make_hierarchy(
    links: pl.DataFrame, spare_root: str, source_concepts: Mapping[str, str] | None
) -> Hierarchy:
    """`links` has `child`, `parent` and `source`, and no self-loops.

    With `source_concepts` (the UMLS), each source's top concepts become children of the source's concept, and
    those become children of `spare_root`. Otherwise `spare_root` is added only if there are several top
    concepts.
    """
    edges = links.select("child", "parent")
    if source_concepts is None:
        tops = _tops(edges)
        root = tops[0] if len(tops) == 1 else spare_root
        edges = pl.concat([edges, pl.DataFrame({"child": tops, "parent": root})])
    else:
        root = spare_root
        edges = _under_sources(links, root, source_concepts).filter(
            ~pl.col("child").is_in(INACTIVE_CONTAINERS)
        )
    return _acyclic(edges.filter(pl.col("child") != pl.col("parent")).unique(), root)


def _under_sources(links: pl.DataFrame, root: str, source_concepts: Mapping[str, str]) -> pl.DataFrame:
    own_concept = pl.col("source").replace_strict(dict(source_concepts), default=root, return_dtype=pl.String)

    def hang(concepts: pl.DataFrame) -> pl.DataFrame:
        first_source = concepts.group_by("child").agg(pl.col("source").min())
        return first_source.select("child", parent=own_concept)

    parentless = links.select("source", child="parent").join(links, on=["source", "child"], how="anti")
    sources = pl.DataFrame({"child": pl.Series(source_concepts.values(), dtype=pl.String)})
    edges = pl.concat(
        [
            links.select("child", "parent"),
            hang(parentless.filter(pl.col("child") != own_concept)),
            sources.with_columns(parent=pl.lit(root)),
        ]
    )
    closed_cycles = links.filter(pl.col("child").is_in(_tops(edges).implode()))
    return pl.concat([edges, hang(closed_cycles)])


def _numbered(edges: pl.DataFrame) -> tuple[pl.Series, NDArray[np.int64], NDArray[np.int64]]:
    ids = pl.concat([edges["child"], edges["parent"]]).unique().sort()
    child, parent = (ids.search_sorted(edges[end]).to_numpy().astype(np.int64) for end in ("child", "parent"))
    return ids, child, parent


def _adjacency(child: NDArray[np.int64], parent: NDArray[np.int64], size: int) -> csr_array:
    return csr_array((np.ones(len(child)), (parent, child)), shape=(size, size))


def _tops(edges: pl.DataFrame) -> pl.Series:
    """The concepts with no parent, and the smallest id of each cycle that has no parent outside itself."""
    ids, child, parent = _numbered(edges)
    _, component = csgraph.connected_components(_adjacency(child, parent, len(ids)), connection="strong")
    components, smallest = np.unique(component, return_index=True)
    with_parent = component[child[component[child] != component[parent]]]
    return ids.gather(np.sort(smallest[~np.isin(components, with_parent)]))


def _acyclic(edges: pl.DataFrame, root: str) -> Hierarchy:
    ids, child, parent = _numbered(edges)
    top = int(ids.search_sorted(root))
    level = csgraph.dijkstra(_adjacency(child, parent, len(ids)), indices=[top], unweighted=True)[0]
    reached = np.isfinite(level)
    usable = reached[parent]
    _, component = csgraph.connected_components(
        _adjacency(child[usable], parent[usable], len(ids)), connection="strong"
    )
    # Within a strongly connected component, keep only the edges that lead away from the root.
    parent_first = (level[parent] < level[child]) | ((level[parent] == level[child]) & (parent < child))
    kept = usable & ((component[child] != component[parent]) | parent_first)
    depth = _longest_chains(_adjacency(child[kept], parent[kept], len(ids)), top)
    concepts = pl.DataFrame({"id": ids, "depth": depth, "mindepth": level + 1}).filter(reached)
    return Hierarchy(
        root,
        concepts.cast({"mindepth": pl.Int64}),
        edges.filter(kept).sort("child", "parent"),
        edges.filter(usable & ~kept).sort("child", "parent"),
    )


def _longest_chains(children: csr_array, root: int) -> NDArray[np.int64]:
    """Each concept's longest path from the root, by Kahn's topological sort, one level at a time."""
    parents_left = np.bincount(children.indices, minlength=children.shape[0])
    depth = np.zeros_like(parents_left)
    ready = np.array([root])
    for rounds in range(1, MAX_DEPTH + 1):
        depth[ready] = rounds
        below, parents_done = np.unique(children[ready].indices, return_counts=True)
        parents_left[below] -= parents_done
        ready = below[parents_left[below] == 0]
        if not len(ready):
            return depth
    raise LimitExceeded(f"The hierarchy is more than {MAX_DEPTH:,} levels deep.")
