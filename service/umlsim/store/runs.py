"""Scores stored in Neo4j as SIMILAR_TO edges, under a Run that records how they were made."""

import dataclasses
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.arrays.compiled import Numbers, Scores
from umlsim.measures.measure import MeasureLike, measure_name
from umlsim.measures.registry import by_name
from umlsim.measures.scorer import Scorer
from umlsim.scoring.edges import Edges
from umlsim.scoring.engine import Engine
from umlsim.snapshot.numbering import ConceptArray
from umlsim_common.errors import NameInUse, StaleData
from umlsim_common.progress import counted, note
from umlsim_cypher import bulk, catalog, storage
from umlsim_cypher.change import Change, changing, check_name
from umlsim_cypher.entry import Entry, RunEntry
from umlsim_cypher.graph import Graph, Row, Runner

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


def check_free(graph: Graph, name: str, measures: MeasureLike | Sequence[MeasureLike], replace: bool) -> None:
    """Before long work, refuse a name that `store` is sure to refuse."""
    check_name("run", name)
    for run in catalog.entries(graph, RunEntry):
        if run.name == name and set(run.measures) != set(by_name(measures)) and not replace:
            raise NameInUse.by(run)


def store(
    graph: Graph,
    engine: Engine,
    name: str,
    by_measure: Mapping[Any, Edges] | Sequence[tuple[MeasureLike, Edges]],
    replace: bool,
    **how: Any,
) -> None:
    """Store each measure's edges. `how` is the call that made them, for the record."""
    scored = list(by_measure.items() if isinstance(by_measure, Mapping) else by_measure)
    scorers = {measure_name(measure): engine.scorer(measure) for measure, _ in scored}
    edges = {measure_name(measure): some.storable(len(engine.vocabulary)) for measure, some in scored}
    made_from = engine.provenance(measure for measure, _ in scored)
    needs = sorted({key for scorer in scorers.values() for key in scorer.needs})
    run = RunEntry(
        **engine.snapshot.entry.child_fields(name, *needs),
        measures=list(edges),
        options=made_from["measures"],
        version=made_from["version"],
        how=json.dumps({key: value for key, value in how.items() if value is not None}, default=str),
    )
    run = completed(run, edges)
    store_once(graph, run, replace, lambda change: write(change, engine, run, edges, scorers, replace))


def store_once(graph: Graph, run: RunEntry, replace: bool, write_run: Callable[[Change], object]) -> None:
    """Write the run in a change of its own, unless it already holds the same scores."""
    with changing(graph) as change:
        old = change.holder(run)
        if isinstance(old, RunEntry) and old.digest == run.digest and not replace:
            note(f"The {run} already holds these scores.")
            return
        write_run(change)
    note(f"Stored {counted(run.edges, 'score')} as the {run}.")


def completed(run: RunEntry, by_measure: Mapping[str, Edges]) -> RunEntry:
    """The entry with the fields that depend on its edges."""
    return dataclasses.replace(
        run,
        edges=sum(len(edges.a) for edges in by_measure.values()),
        umlsim=version("umlsim"),
        digest=_digest([*run.needs, *run.options], by_measure),
    )


def write(
    change: Change,
    engine: Engine,
    run: RunEntry,
    by_measure: Mapping[str, Edges],
    scorers: Mapping[str, Scorer],
    replace: bool = False,
) -> RunEntry:
    """Add the entry and write its edges, which are in order. The scorers name each pair's common ancestor."""
    run = change.add(run, replace)
    concepts = np.unique(np.concatenate([end for edges in by_measure.values() for end in (edges.a, edges.b)]))
    nodes = bulk.element_ids(change.writer, run.load, engine.vocabulary.ids_of(concepts))

    def nodes_of(numbers: Numbers) -> pa.Array:
        return nodes.take(concepts.searchsorted(numbers))

    for measure, edges in by_measure.items():
        name_lcs = partial(_lcs_ids, engine, scorers[measure]) if measure in scorers else None
        write_edges(change, run, measure, edges, nodes_of, nodes_of, name_lcs)
    return run


def _lcs_ids(engine: Engine, scorer: Scorer, a: ConceptArray, b: ConceptArray) -> pa.Array:
    lcs = scorer.subsumers(a, b)
    return pa.nulls(len(a)) if lcs is None else engine.vocabulary.ids_of(lcs)


def write_edges(
    change: Change,
    run: RunEntry,
    measure: str,
    edges: Edges,
    start_nodes: Callable[[Numbers], pa.Array],
    end_nodes: Callable[[Numbers], pa.Array],
    name_lcs: Callable[[ConceptArray, ConceptArray], pa.Array] | None = None,
) -> None:
    """Write SIMILAR_TO edges between concepts or sets. The functions give a batch's element ids and LCS."""

    def batches() -> Iterator[Row]:
        for first in range(0, len(edges.a), bulk.BATCH_ROWS):
            part = slice(first, first + bulk.BATCH_ROWS)
            a = edges.a[part]
            b = edges.b[part]
            none = pa.nulls(len(a))
            columns = {
                "start": start_nodes(a),
                "end": end_nodes(b),
                "score": _without_nan(edges.scores[part]),
                "previous": none if edges.previous is None else _without_nan(edges.previous[part]),
                "lcs": name_lcs(a, b) if name_lcs else none,
                "rank": none if edges.ranks is None else edges.ranks[part],
            }
            yield from bulk.edge_batches(pa.table(columns))

    marks = {"run": run.stored_name, "measure": measure}
    bulk.write_edges(change.writer, "run/edges", batches(), f"Storing {measure}", len(edges.a), **marks)


def _digest(settings: list[str], by_measure: Mapping[str, Edges]) -> str:
    digest = hashlib.sha256(json.dumps(sorted(settings)).encode())
    for measure, edges in sorted(by_measure.items()):
        digest.update(measure.encode())
        for column in edges.a, edges.b, edges.scores, edges.ranks:
            digest.update(b"" if column is None else column.tobytes())
    return digest.hexdigest()


def _without_nan(scores: Scores) -> pa.Array:
    return pa.array(scores, from_pandas=True)


def export(graph: Graph, name: str) -> Iterator[pd.DataFrame]:
    """A run's edges in parts, in the order of ids."""
    run = catalog.pick(catalog.entries(graph, RunEntry), RunEntry, name)
    is_empty = True
    for pages in storage.read_edges(graph, f"{run.edge_kind}/export", run):
        require_unmoved(graph, run)
        is_empty = False
        yield _frame([edge for page in pages for edge in page["edges"]])
    require_unmoved(graph, run)
    if is_empty:
        yield _frame([])


def _frame(edges: list[list[Any]]) -> pd.DataFrame:
    frame = pd.DataFrame(edges, columns=list(EXPORTED)).astype(EXPORTED)
    return frame.sort_values(["a_id", "rank", "b_id", "measure"], ignore_index=True)


def require_unmoved(runner: Runner, run: Entry) -> None:
    """Refuse to go on once another command may have deleted some of the edges."""
    if catalog.current(runner, run).stored_name != run.stored_name:
        raise StaleData(f"The {run} was being replaced while it was being read. Run this again.")
