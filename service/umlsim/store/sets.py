"""Storing a collection of sets in Neo4j."""

import os
from dataclasses import replace as with_fields
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from umlsim.arrays.strings import TEXT
from umlsim.io.arguments import as_words
from umlsim.resources.sets.building import Words
from umlsim.resources.sets.collection import Collection
from umlsim.resources.sets.opening import open_sets
from umlsim.resources.sets.stored import OwnNodes, open_stored, unlinked_json
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.lexicon import with_source
from umlsim.text.senses import Senses
from umlsim_common.errors import InputError, InputWarning, LimitExceeded
from umlsim_common.locations import expanded
from umlsim_common.progress import counted, note, warn
from umlsim_cypher import bulk
from umlsim_cypher.change import Change, changing
from umlsim_cypher.entry import SetsEntry
from umlsim_cypher.graph import Graph
from umlsim_cypher.writer import change_schema

MAX_ID_LENGTH = 1_000
"""Neo4j cannot index a much longer text."""
REMARKS_SHOWN = 5


def add_sets(
    graph: Graph,
    snapshot: Snapshot,
    name: str,
    given: Any,
    *,
    source: str | None,
    aspect: str | None,
    evidence: Words | None,
    prefix: Words | None,
    replace: bool,
    force: bool,
) -> None:
    if isinstance(given, str) and os.path.exists(expanded(given)):  # noqa: PTH110
        given = Path(given)  # a folder may have the name of the collection that it replaces
    entry = SetsEntry(
        **snapshot.entry.child_fields(name), source=_described(given), evidence=as_words(evidence or None)
    )
    with changing(graph, force) as change:
        change.check(entry, replace)
        sets = open_sets(snapshot, given, source, aspect=aspect, evidence=evidence, prefix=prefix)
        _check(snapshot, sets)
        if source and not sets.entry:  # unknown codes are kept as text, which must say whose codes they are
            texts = with_source(sets.senses.texts, source)
            sets = with_fields(sets, senses=with_fields(sets.senses, texts=texts))
        entry = write_sets(change, snapshot, entry, sets, replace)
    summary = [counted(entry.sets, "set"), counted(entry.members, "member")]
    if excluded := np.count_nonzero(sets.excluded & (sets.senses.codes >= 0)):
        summary[-1] += f", of which {excluded:,} are marked as excluded"
    note(f"Stored the {entry}: {'; '.join([*summary, *sets.notes])}.")
    _warn_of_members(sets.senses)


def write_sets(
    change: Change, snapshot: Snapshot, entry: SetsEntry, sets: Collection, replace: bool = False
) -> SetsEntry:
    """Add the entry, and write its sets, whose members were looked up in `snapshot`."""
    writer = change.writer
    linked = np.flatnonzero(sets.senses.codes >= 0)
    entry = with_fields(entry, format=sets.format, aspect=sets.aspect, sets=len(sets), members=len(linked))
    change_schema(writer.graph, "sets/schema")
    entry = change.add(entry, replace)

    nodes = pa.table(
        {
            "number": np.arange(len(sets)),
            "id": sets.ids,
            "name": sets.names,
            "unlinked": pa.array(unlinked_json(sets), TEXT),
        }
    )
    marks = {"key": entry.key, "collection": entry.stored_name, "taxonomy": entry.taxonomy}
    set_nodes = bulk.gather_nodes(writer, "sets/nodes", nodes, serial=True, **marks)

    concepts, concept_of = np.unique(sets.senses.codes[linked], return_inverse=True)
    concept_nodes = bulk.element_ids(writer, entry.load, snapshot.vocabulary.ids_of(concepts))
    edges = pa.table(
        {
            "start": set_nodes.take(sets.set_of[linked]),
            "end": concept_nodes.take(concept_of),
            "frequency": pa.array(sets.frequency[linked], from_pandas=True),
            "cases": pa.array(sets.cases[linked], from_pandas=True).cast(pa.int64()),
            "excluded": sets.excluded[linked],
        }
    )
    bulk.write_edges(writer, "sets/members", bulk.edge_batches(edges), "Writing members", len(edges))
    open_stored(snapshot, entry, known=sets)
    return entry


def _described(given: Any) -> str:
    if isinstance(given, str | os.PathLike):
        return Path(given).name
    return str(given) if isinstance(given, OwnNodes) else f"a {type(given).__name__}"


def _check(snapshot: Snapshot, sets: Collection) -> None:
    ids = sets.ids.to_pylist()
    if not ids:
        raise InputError("There are no sets to store.")
    if not all(ids):
        raise InputError("A set has an empty id.")
    if max(map(len, ids)) > MAX_ID_LENGTH:
        raise LimitExceeded(f"A set's id is longer than the limit of {MAX_ID_LENGTH:,} characters.")
    if not (sets.senses.codes >= 0).any():
        example = f" For example, {sets.senses.remark(0)}." if len(sets.senses) else ""
        raise InputError(f"No member of these sets is a concept of {snapshot.vocabulary.name}.{example}")


def _warn_of_members(senses: Senses) -> None:
    """Name the members that are unknown, ambiguous or retired."""
    if senses.remark_of is None or senses.remarks is None:
        return
    kinds = {"that name no single concept": senses.codes < 0, "that were given another id": senses.codes >= 0}
    for what, rows in kinds.items():
        places = senses.remark_of[rows & (senses.remark_of >= 0)]
        if len(places):
            remarks = senses.remarks.take(np.unique(places)).to_pylist()
            more = f"; and {len(remarks) - REMARKS_SHOWN:,} more" if len(remarks) > REMARKS_SHOWN else ""
            shown = "; ".join(remarks[:REMARKS_SHOWN])
            warn(f"Members {what}: {len(places):,} ({shown}{more}).", InputWarning)
