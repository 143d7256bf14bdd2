"""Information content: how much it says to know that something is a given concept."""

import numpy as np

from umlsim.arrays.compiled import Array, Scores
from umlsim.resources.aspects import aspect_roots
from umlsim.snapshot.ancestry import Ancestry
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_cypher import catalog
from umlsim_cypher.entry import IcEntry


def sanchez(ancestry: Ancestry) -> Scores:
    """Sánchez et al. 2011, in bits: few leaves below and many ancestors above make a concept informative."""
    is_leaf = ancestry.sum_below(np.ones(len(ancestry))) == 1
    leaves = ancestry.sum_below(is_leaf) - is_leaf
    return np.log2((leaves.max() + 1) / (leaves / ancestry.sizes + 1))  # type: ignore[no-any-return]


def seco(ancestry: Ancestry) -> Scores:
    """Seco et al. 2004: from 0 at the root to 1 at a leaf, by the count of distinct descendants."""
    log_sizes = np.log(ancestry.sum_below(np.ones(len(ancestry))))
    return 1 - log_sizes / log_sizes.max()  # type: ignore[no-any-return]


INTRINSIC = {"sanchez": sanchez, "seco": seco}


def ic_base(snapshot: Snapshot, entry: IcEntry) -> float:
    """The base of an IC's logarithm, which turns it back into a probability: p = base ** -IC."""
    if not entry.built_in:
        return 10.0
    return 2.0 if entry.name == "sanchez" else float(len(snapshot.ancestry))


def within_aspects(snapshot: Snapshot, ic: Scores) -> Scores:
    """In GO, turn an IC by shares of all counts into one by shares of each term's own aspect."""
    branches = {root: snapshot.ancestry.below(root) for root in aspect_roots(snapshot).tolist()}
    if branches and np.bincount(np.concatenate(list(branches.values()))).max() > 1:
        return ic  # parts join the aspects, and separate totals could make a term commoner than its parent
    shifted = ic.copy()
    for root, branch in branches.items():
        shifted[branch] -= ic[root]
    return shifted


def from_shares(parts: Array, whole: float) -> Scores:
    """Resnik's −log₁₀ p, undefined where nothing was counted."""
    return np.log10(whole / np.where(parts > 0, np.minimum(parts, whole), np.nan))


def from_counts(ancestry: Ancestry, counts: Array, smooth: bool) -> Scores:
    """`counts` are each node's own. A descendant counts once, however many routes lead to it."""
    below = ancestry.sum_below(counts + smooth)
    return from_shares(below, below.max())


def from_annotations(ancestry: Ancestry, nodes: Array, items: Array, smooth: bool) -> Scores:
    """By the distinct items (diseases or genes) that are annotated to a concept or below it."""
    distinct = ancestry.closure(items, nodes).sum(axis=0) + smooth
    return from_shares(distinct, distinct.max())


def from_probabilities(ancestry: Ancestry, nodes: Array, values: Array) -> Scores:
    """Already propagated, but perhaps on another release, so no concept is left rarer than one below it."""
    given = np.zeros(len(ancestry))
    shares = np.zeros(len(ancestry))
    np.maximum.at(given, nodes, values)
    np.maximum.at(shares, ancestry.ancestors, np.repeat(given, ancestry.sizes))
    shares[ancestry.depth == 1] = 1
    shares[np.isclose(shares, 1, rtol=0, atol=1e-12)] = 1
    return from_shares(shares, 1)


def open_ic(snapshot: Snapshot, entry: IcEntry, known: Scores | None = None) -> Scores:
    """The information content of each node. `known` spares reading back what was just written."""

    def read(stored: IcEntry) -> Scores:
        values = np.full(len(snapshot.vocabulary), np.nan)
        for part in snapshot.vocabulary.scan("snapshot/property", "Reading IC", key=stored.property_key):
            values[part["number"]] = part["value"]
        return values[snapshot.ancestry.concept]

    def fetch() -> dict[str, Scores]:
        return {
            "ic": catalog.read_consistently(snapshot.vocabulary.runner, entry, read)
            if known is None
            else known
        }

    stored: Scores = cached_arrays(entry.key, "ic", fetch)["ic"]
    # The root of a GO aspect carries no information. umlsim 0.1.0 stored some for it.
    roots = aspect_roots(snapshot)
    if not (stored[roots] > 0).any():
        return stored
    ic = stored.copy()
    ic[roots[stored[roots] > 0]] = 0
    return ic
