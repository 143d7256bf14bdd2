"""Mappings stored in Neo4j as MAPS_TO edges, under a Run that needs both vocabularies."""

import hashlib
import json
from importlib.metadata import version

import pandas as pd
import pyarrow as pa

from umlsim.snapshot.vocabulary import Vocabulary
from umlsim_cypher import bulk
from umlsim_cypher.change import Change
from umlsim_cypher.entry import RunEntry


def mapping_run(
    name: str, subjects: Vocabulary, objects: Vocabulary, found: pd.DataFrame, min_confidence: float
) -> RunEntry:
    """The entry for a result of `align`."""
    how = {"call": "map", "subject": subjects.name, "object": objects.name, "min_confidence": min_confidence}
    content = json.dumps([subjects.load, objects.load, how]) + found.to_csv(index=False)
    return RunEntry(
        **subjects.entry.child_fields(name, objects.entry.key),
        object_load=objects.load,
        version=" to ".join(f"{side.name} {side.entry.version}".strip() for side in (subjects, objects)),
        edges=len(found),
        how=json.dumps(how),
        umlsim=version("umlsim"),
        digest=hashlib.sha256(content.encode()).hexdigest(),
    )


def write_mapping(
    change: Change,
    run: RunEntry,
    subjects: Vocabulary,
    objects: Vocabulary,
    found: pd.DataFrame,
    replace: bool = False,
) -> RunEntry:
    """Add the entry and write its edges."""
    run = change.add(run, replace)
    edges = pa.Table.from_pandas(found.drop(columns=["subject", "object"]), preserve_index=False)
    for end, side, vocabulary in ("start", "subject", subjects), ("end", "object", objects):
        ids = vocabulary.ids_of(found[side].to_numpy())
        edges = edges.append_column(end, bulk.element_ids(change.writer, vocabulary.load, ids))
    batches = bulk.batches(edges)
    bulk.write_edges(
        change.writer, "mapping/edges", batches, "Storing mappings", len(edges), run=run.stored_name
    )
    return run
