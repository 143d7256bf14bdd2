"""Adding information content to a taxonomy: from its hierarchy, or from a user's counts."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from umlsim.compiled import Scores
from umlsim.lookup.senses import UNKNOWN
from umlsim.measures.information import INTRINSIC, from_annotations, from_counts, from_probabilities
from umlsim.snapshot.view import View, ic_property
from umlsim_cypher import bulk
from umlsim_cypher.catalog import Entry
from umlsim_cypher.change import Change
from umlsim_cypher.errors import InputError
from umlsim_cypher.progress import note

CountsSource = str | os.PathLike[str] | Mapping[str, float]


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

    if isinstance(source, str | os.PathLike):
        counts = read_counts(source, view.lexicon.knows)
    elif hasattr(source, "items"):
        counts = Counts("counts", list(source.keys()), _checked(source))
    else:
        raise InputError(f"Counts come as a file or a mapping, not as a {type(source).__name__}.")
    senses, ancestry = view.lexicon.senses(counts.concepts, every_sense=True), view.ancestry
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
