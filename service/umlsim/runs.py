"""Scores stored in Neo4j as SIMILAR_TO edges, under a Run that records how they were made."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.compiled import Array, Numbers, Scores
from umlsim.snapshot.view import View
from umlsim_cypher import bulk, catalog
from umlsim_cypher.change import changing, check_name
from umlsim_cypher.errors import NameInUse
from umlsim_cypher.graph import Graph, Row
from umlsim_cypher.progress import note

AT_ONCE = 100_000
"""Up to this many edges go in one transaction, so that Cypher never shows a part of them."""
EXPORTED = {
    "a_id": "str",
    "a_name": "str",
    "b_id": "str",
    "b_name": "str",
    "measure": "str",
    "score": "float64",
    "rank": "Int64",
    "lcs": "str",
}


@dataclass(frozen=True)
class Edges:
    a: Numbers
    b: Numbers
    scores: Scores
    ranks: Array | None = None

    @classmethod
    def joined(cls, parts: Iterable["Edges"]) -> "Edges":
        return cls(*map(np.concatenate, zip(*((p.a, p.b, p.scores, p.ranks) for p in parts), strict=True)))

    def storable(self, size: int) -> "Edges":
        """Each scored pair of real concepts once, in the order of ids."""
        rows = np.flatnonzero(~np.isnan(self.scores) & (self.a < size) & (self.b < size))
        rows = rows[np.unique(self.a[rows].astype(np.int64) << 32 | self.b[rows], return_index=True)[1]]
        return Edges(
            self.a[rows], self.b[rows], self.scores[rows], None if self.ranks is None else self.ranks[rows]
        )


def check_free(graph: Graph, name: str, measures: Sequence[str], replace: bool) -> None:
    """Before long work, refuse a name that `store` is sure to refuse."""
    check_name("run", name)
    for run in catalog.entries(graph, "run"):
        if run.name == name and set(run.details["measures"]) != set(measures) and not replace:
            raise NameInUse.by(run)


def store(
    graph: Graph, view: View, name: str, by_measure: Mapping[str, Edges], replace: bool, **how: Any
) -> None:
    """`how` is the call that made them, for the record."""
    edges = {measure: some.storable(len(view.vocabulary)) for measure, some in by_measure.items()}
    total, made_from = sum(len(some.a) for some in edges.values()), view.provenance(list(edges))
    needs = sorted({key for measure in edges for key in view.scorer(measure).needs})
    run = view.entry.child(
        "run",
        name,
        needs,
        measures=list(edges),
        options=made_from["measures"],
        version=made_from["version"],
        edges=total,
        how=json.dumps({key: value for key, value in how.items() if value is not None}, default=str),
        umlsim=version("umlsim"),
        digest=_digest([view.entry.key, *needs, *made_from["measures"]], edges),
    )
    with changing(graph) as change:
        if (old := change.holder(run)) and old.details["digest"] == run.details["digest"] and not replace:
            note(f"The {run} already holds these scores.")
            return
        change.add(run, replace)
        concepts = np.unique(np.concatenate([end for some in edges.values() for end in (some.a, some.b)]))
        nodes = bulk.element_ids(change.writer, run.load, view.vocabulary.ids_of(concepts))
        if total <= AT_ONCE:
            change.writer.begin()
        for measure, some in edges.items():
            batches = _batches(view, measure, some, concepts, nodes)
            bulk.write(
                change.writer,
                "run/edges",
                batches,
                f"Storing {measure}",
                len(some.a),
                serial=True,
                run=name,
                measure=measure,
            )
    note(f"Stored {total:,} scores as the {run}.")


def _digest(settings: list[str], by_measure: Mapping[str, Edges]) -> str:
    digest = hashlib.sha256(json.dumps(sorted(settings)).encode())
    for measure, edges in sorted(by_measure.items()):
        digest.update(measure.encode())
        for column in edges.a, edges.b, edges.scores, edges.ranks:
            digest.update(b"" if column is None else column.tobytes())
    return digest.hexdigest()


def _batches(view: View, measure: str, edges: Edges, concepts: Numbers, nodes: pa.Array) -> Iterator[Row]:
    for first in range(0, len(edges.a), bulk.BATCH_ROWS):
        part = slice(first, first + bulk.BATCH_ROWS)
        a, b = edges.a[part], edges.b[part]
        lcs = view.scorer(measure).subsumers(a, b)
        columns = {
            "start": nodes.take(concepts.searchsorted(a)),
            "end": nodes.take(concepts.searchsorted(b)),
            "score": edges.scores[part],
            "lcs": pa.nulls(len(a)) if lcs is None else view.vocabulary.ids_of(lcs),
            "rank": pa.nulls(len(a)) if edges.ranks is None else edges.ranks[part],
        }
        yield from bulk.edge_batches(pa.table(columns))


def export(graph: Graph, name: str) -> Iterator[pd.DataFrame]:
    """A run's edges in parts, in the order of ids."""
    run = catalog.pick(catalog.entries(graph, "run"), "run", name)
    found = graph.row("run/starts", load=run.load, run=name)
    # Each part holds whole concepts, and about a batch of edges.
    batch_of = np.cumsum(found["edges"]) // bulk.BATCH_ROWS
    ends = [*(np.flatnonzero(np.diff(batch_of)) + 1).tolist(), len(batch_of)]
    parts = ({"ids": found["ids"][first:end]} for first, end in pairwise([0, *ends]))
    for part in graph.each("run/export", parts, load=run.load, run=name):
        yield pd.DataFrame(part["edges"], columns=list(EXPORTED)).astype(EXPORTED)
