"""Information content: how much it says to know that something is a given concept."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from umlsim.compiled import Array, Scores
from umlsim.lookup.senses import UNKNOWN
from umlsim.snapshot.ancestry import Ancestry
from umlsim.snapshot.view import View, ic_property
from umlsim_cypher import bulk
from umlsim_cypher.catalog import Entry
from umlsim_cypher.change import Change
from umlsim_cypher.errors import InputError
from umlsim_cypher.progress import note

CountsSource = str | Path | Mapping[str, float]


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
    given, shares = np.zeros(len(ancestry)), np.zeros(len(ancestry))
    np.maximum.at(given, nodes, values)
    np.maximum.at(shares, ancestry.ancestors, np.repeat(given, ancestry.sizes))
    shares[ancestry.depth == 1] = 1
    shares[np.isclose(shares, 1, rtol=0, atol=1e-12)] = 1
    return from_shares(shares, 1)


def write_ic(
    change: Change,
    view: View,
    values: Mapping[str, Scores],
    replace: bool = False,
    needs: tuple[str, ...] = (),
    **details: Any,
) -> list[Entry]:
    """Register each named IC, given by node, and write it onto the concepts."""
    if taken := [name for name in values if name in INTRINSIC and not details.get("builtIn")]:
        raise InputError(f"The IC {taken[0]!r} is built in. Choose another name.")
    entries = [change.add(view.entry.child("ic", name, needs, **details), replace) for name in values]
    columns = {ic_property(entry): view.ic(entry, known=values[entry.name]) for entry in entries}
    for entry in entries:
        entry.details["concepts"] = int(np.isfinite(values[entry.name]).sum())
    bulk.set_properties(
        change.writer, view.vocabulary.load, view.vocabulary.ids_of(view.ancestry.concept), columns
    )
    return entries


def write_intrinsic(change: Change, view: View) -> None:
    values = {name: compute(view.ancestry) for name, compute in INTRINSIC.items()}
    write_ic(change, view, values, builtIn=True, source="the hierarchy")


def from_source(view: View, source: CountsSource, smooth: bool) -> Scores:
    """IC from a user's file or mapping. Says what it left out."""
    from umlsim.files.counts import Counts, read_counts

    if isinstance(source, str | Path):
        counts = read_counts(source, view.lexicon.knows)
    else:
        counts = Counts("counts", list(source.keys()), _checked(source))
    senses, ancestry = view.lexicon.senses(counts.concepts), view.ancestry
    starts, concepts = senses.spread()
    # As in UMLS::Similarity, a term's count goes whole to every concept that it names.
    rows, nodes = np.repeat(np.arange(len(senses)), np.diff(starts)), ancestry.nodes_of(concepts)
    rows, nodes = rows[nodes >= 0], nodes[nodes >= 0]
    used, unknown = len(np.unique(rows)), int(np.count_nonzero(senses.codes == UNKNOWN))
    left_out = counts.left_out + Counter(
        {
            "rows of unknown concepts": unknown,
            "rows of concepts outside the taxonomy": len(senses) - used - unknown,
        }
    )
    if not used or (counts.values is not None and not counts.values[rows].any()):
        raise InputError(f"No concept of the {view.entry} has a count there, among {len(senses):,} rows.")
    note(
        f"Used {used:,} rows of {counts.kind}."
        + "".join(f" Left out {n:,} {why}." for why, n in left_out.items())
    )
    if counts.values is None:
        return from_annotations(
            ancestry, nodes, pa.array(counts.items).dictionary_encode().indices.to_numpy()[rows], smooth
        )
    if counts.kind == "counts":
        return from_counts(ancestry, np.bincount(nodes, counts.values[rows], len(ancestry)), smooth)
    if smooth:
        raise InputError("Probabilities are already propagated and cannot be smoothed. Give the counts.")
    return from_probabilities(ancestry, nodes, counts.values[rows])


def _checked(counts: Mapping[str, float]) -> Scores:
    for concept, count in counts.items():
        if not isinstance(count, int | float | np.number) or not 0 <= count < np.inf:
            raise InputError(
                f"The count of {concept!r} is {count!r}. It must be a finite number, zero or more."
            )
    return np.array([count for _, count in counts.items()], np.float64)
