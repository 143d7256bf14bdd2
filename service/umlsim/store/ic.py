"""Adding information content to a taxonomy: from its hierarchy, or from a user's counts."""

import dataclasses
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Scores
from umlsim.resources.aspects import aspect_roots
from umlsim.resources.information import (
    INTRINSIC,
    from_annotations,
    from_counts,
    from_probabilities,
    open_ic,
    within_aspects,
)
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.lexicon import open_lexicon
from umlsim.text.senses import UNKNOWN
from umlsim_common.errors import InputError
from umlsim_common.progress import counted, note
from umlsim_cypher import bulk
from umlsim_cypher.change import Change, changing
from umlsim_cypher.entry import IcEntry
from umlsim_cypher.graph import Graph

if TYPE_CHECKING:
    from umlsim.io.counts import Counts

CountsSource = str | os.PathLike[str] | Mapping[str, float]


def add_ic(
    graph: Graph,
    snapshot: Snapshot,
    name: str,
    counts: CountsSource,
    *,
    smooth: bool,
    replace: bool,
    force: bool,
) -> None:
    source = Path(counts).name if isinstance(counts, str | os.PathLike) else "a mapping"
    entry = IcEntry(**snapshot.entry.child_fields(name), source=source, smooth=smooth)
    with changing(graph, force) as change:
        change.check(entry, replace)
        write_counted(change, snapshot, entry, _read(snapshot, counts), smooth, replace)


def write_counted(
    change: Change, snapshot: Snapshot, entry: IcEntry, counts: "Counts", smooth: bool, replace: bool = False
) -> None:
    """Add an IC from a user's rows, and keep the rows for the next release."""
    from umlsim.resources.kept_counts import keep_counts

    write_ic(change, snapshot, [(entry, _from_rows(snapshot, counts, smooth))], replace)
    keep_counts(entry, counts)


def write_ic(
    change: Change,
    snapshot: Snapshot,
    ics: Iterable[tuple[IcEntry, Scores]],
    replace: bool = False,
    other_columns: Mapping[str, pa.Array] | None = None,
) -> None:
    """Add each entry, and write its values, given by node, onto the concepts."""
    columns = dict(other_columns or {})
    for entry, values in ics:
        if entry.name in INTRINSIC and not entry.built_in:
            raise InputError(f"The IC {entry.name!r} is built in. Choose another name.")
        added = change.add(dataclasses.replace(entry, concepts=int(np.isfinite(values).sum())), replace)
        columns[added.property_key] = open_ic(snapshot, added, known=values)
    bulk.set_properties(
        change.writer,
        snapshot.vocabulary.load,
        snapshot.vocabulary.ids_of(snapshot.ancestry.concept),
        columns,
    )


def write_intrinsic(change: Change, snapshot: Snapshot) -> None:
    """Write what follows from a new taxonomy's hierarchy, in one pass over its concepts."""
    from umlsim.store import shortcuts  # scipy is slow to import

    ics = []
    for name, compute in INTRINSIC.items():
        entry = IcEntry(**snapshot.entry.child_fields(name), source="the hierarchy", built_in=True)
        ics.append((entry, compute(snapshot.ancestry)))
    columns = shortcuts.ancestor_numbers(snapshot.ancestry), shortcuts.branches(snapshot.ancestry)
    named = dict(zip(snapshot.entry.shortcut_properties, columns, strict=True))
    write_ic(change, snapshot, ics, other_columns=named)


def _read(snapshot: Snapshot, source: CountsSource) -> "Counts":
    from umlsim.io.counts import Counts, read_counts

    if isinstance(source, str | os.PathLike):
        return read_counts(source, open_lexicon(snapshot.vocabulary).knows)
    if hasattr(source, "items") and not hasattr(source, "columns"):  # a Series, but no DataFrame
        return Counts("counts", list(source.keys()), _checked(source))
    raise InputError(
        f"Counts come as a file or a mapping such as a Series, not as a {type(source).__name__}."
    )


def _from_rows(snapshot: Snapshot, counts: "Counts", smooth: bool) -> Scores:
    """Says what it left out."""
    senses = open_lexicon(snapshot.vocabulary).senses(counts.concepts, every_sense=True)
    ancestry = snapshot.ancestry
    starts, concepts = senses.spread()
    # As in UMLS::Similarity, a term's count goes whole to every concept that it names.
    rows = np.repeat(np.arange(len(senses)), np.diff(starts))
    nodes = ancestry.nodes_of(concepts)
    rows = rows[nodes >= 0]
    nodes = nodes[nodes >= 0]
    inside = len(np.unique(rows))
    unknown = int(np.count_nonzero(senses.codes == UNKNOWN))
    left_out = counts.left_out + Counter(
        {
            "rows of unknown concepts": unknown,
            "rows of concepts outside the taxonomy": len(senses) - inside - unknown,
        }
    )
    if counts.values is None and (at_root := np.isin(nodes, aspect_roots(snapshot))).any():
        left_out["annotations to the root of a GO aspect"] = int(at_root.sum())  # they mean "unknown"
        rows = rows[~at_root]
        nodes = nodes[~at_root]
    used = len(np.unique(rows))
    if not used or (counts.values is not None and not counts.values[rows].any()):
        raise InputError(f"No concept of the {snapshot.entry} has a count there, among {len(senses):,} rows.")
    note(
        f"Used {counted(used, 'row')} of {counts.kind}."
        + "".join(f" Left out {n:,} {why}." for why, n in left_out.items())
    )
    if counts.values is None:
        items = pa.array(counts.items).dictionary_encode().indices.to_numpy()[rows]
        return within_aspects(snapshot, from_annotations(ancestry, nodes, items, smooth))
    if counts.kind == "counts":
        own_counts = np.bincount(nodes, counts.values[rows], len(ancestry))
        return within_aspects(snapshot, from_counts(ancestry, own_counts, smooth))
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
