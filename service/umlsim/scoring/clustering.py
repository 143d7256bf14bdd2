"""Hierarchical clustering of a square matrix of scores, cut into groups with a representative each."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from scipy.cluster import hierarchy
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from umlsim.arrays.compiled import Array, Scores
from umlsim_common.errors import InputError, LimitExceeded, NotFound
from umlsim_common.progress import progress

Linkage = Literal["average", "complete", "single"]
LINKAGES = get_args(Linkage)
MAX_ITEMS = 20_000
CUTS_TRIED = 40
SILHOUETTE_ITEMS = 1_000
"""Above this many items, the silhouette is estimated from an evenly spaced sample."""


@dataclass(frozen=True)
class Cut:
    """How to build the tree and where to cut it. By default, the cut with the best mean silhouette."""

    groups: int | None = None
    above: float | None = None
    linkage: Linkage = "average"

    def __post_init__(self) -> None:
        if self.linkage not in LINKAGES:
            raise NotFound.among("linkage", self.linkage, LINKAGES)
        if self.groups is not None and self.above is not None:
            raise InputError("Give the number of groups or the score to cut at, not both.")
        if self.groups is not None and (not isinstance(self.groups, int | np.integer) or self.groups < 1):
            raise InputError(f"The number of groups must be a whole number, 1 or more, not {self.groups!r}.")
        if self.above is not None and (
            not isinstance(self.above, int | float | np.number) or np.isnan(self.above)
        ):
            raise InputError(f"The score to cut at must be a number, not {self.above!r}.")


@dataclass(frozen=True)
class Tree:
    """A dendrogram and its flat clusters. The items are the rows of the score matrix."""

    distances: Scores
    linkage: Scores
    """As scipy gives it."""
    groups: Array
    """Each item's group, from 1 for the largest."""
    representatives: Array
    """The item that stands for each group, in the order of groups."""


def check_count(items: int) -> None:
    if items > MAX_ITEMS:
        raise LimitExceeded(f"There are {items:,} items to cluster, and the limit is {MAX_ITEMS:,}.")


def cluster(scores: Scores, sign: float, cut: Cut, p_values: Scores | None = None) -> Tree:
    """Cluster the items. A group's representative has the lowest p-value or, without any, is the medoid."""
    distances, top = _distances(scores, sign)
    linkage = np.zeros((0, 4))
    if len(scores) > 1:
        with progress("Clustering", None):
            linkage = hierarchy.linkage(squareform(distances, checks=False), cut.linkage)
    if cut.groups is not None:
        if cut.groups > len(scores):
            raise InputError(f"{len(scores):,} items with scores cannot make {cut.groups:,} groups.")
        merges = len(scores) - cut.groups
    elif cut.above is not None:
        merges = int(np.count_nonzero(linkage[:, 2] < top - sign * cut.above))
    else:
        with progress("Choosing the number of groups", None):
            merges = _best_cut(distances, linkage)
    groups = _groups_after(linkage, merges)
    return Tree(distances, linkage, groups, _representatives(distances, groups, p_values))


def _distances(scores: Scores, sign: float) -> tuple[Scores, float]:
    """Convert scores to distances, and return the top score too. Missing scores get the largest distance."""
    is_finite = np.isfinite(scores)
    top = float(scores.max(where=is_finite, initial=1)) if sign > 0 else 0.0
    distances = top - scores if sign > 0 else scores.copy()
    if not is_finite.all():
        farthest = distances.max(where=is_finite, initial=0)
        np.nan_to_num(distances, copy=False, nan=farthest, posinf=farthest, neginf=0)
    np.fill_diagonal(distances, 0)
    return distances, top


def _groups_after(linkage: Scores, merges: int) -> Array:
    """Each item's group after the first merges. scipy's own cuts miss the wanted count where heights tie."""
    size = len(linkage) + 1
    top = np.arange(size + merges)
    for merge in reversed(range(merges)):
        top[linkage[merge, :2].astype(np.int64)] = top[size + merge]
    _, first_items, group_of, sizes = np.unique(
        top[:size], return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((first_items, -sizes)))[group_of] + 1


def _best_cut(distances: Scores, linkage: Scores) -> int:
    """The number of merges with the best mean silhouette (Rousseeuw 1987), never splitting a tie."""
    heights = linkage[:, 2]
    possible = np.flatnonzero(np.diff(heights) > 0) + 1
    if not len(possible):  # all items are equally far apart
        return len(heights) if heights.max(initial=0) < 0.5 else 0
    sample = np.unique(np.linspace(0, len(distances) - 1, SILHOUETTE_ITEMS).astype(np.int64))
    to_sample = np.ascontiguousarray(distances[:, sample])

    def best_of(cuts: Array) -> int:
        return int(
            np.argmax([_silhouette(to_sample, sample, _groups_after(linkage, cut) - 1) for cut in cuts])
        )

    while len(possible) > CUTS_TRIED:
        # Coarse-to-fine search: try evenly spaced cuts, plus more with few groups, then zoom in on the best.
        even = np.linspace(1, len(possible), CUTS_TRIED // 2)
        crowded = np.geomspace(1, len(possible), CUTS_TRIED // 2)
        tried = np.unique(len(possible) - np.r_[even, crowded].round().astype(np.int64))
        best = best_of(possible[tried])
        possible = possible[tried[max(best - 1, 0)] : tried[min(best + 1, len(tried) - 1)] + 1]
    return int(possible[best_of(possible)])


def _silhouette(to_sample: Scores, sample: Array, groups: Array) -> float:
    """`to_sample` has every item's distance to each sampled one. An item alone in its group counts as 0."""
    sizes = np.bincount(groups)
    membership = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    sums = np.asarray(membership @ to_sample)
    own = groups[sample], np.arange(len(sample))
    others_in_group = sizes[groups[sample]] - 1
    within = sums[own] / np.maximum(others_in_group, 1)
    sums[own] = np.inf
    between = (sums / sizes[:, None]).min(axis=0)
    spread = np.maximum(np.maximum(within, between), np.finfo(float).tiny)
    return float(np.mean(np.where(others_in_group > 0, (between - within) / spread, 0)))


def _representatives(distances: Scores, groups: Array, p_values: Scores | None) -> Array:
    spread = np.array([row[groups == group].sum() for row, group in zip(distances, groups, strict=True)])
    significance = np.zeros(len(groups)) if p_values is None else p_values  # NaN sorts last
    order = np.lexsort((spread.round(12), significance, groups))
    return order[np.diff(groups[order], prepend=0) > 0]
