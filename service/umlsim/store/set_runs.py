"""Each set's nearest sets, stored as a run of SIMILAR_TO edges between ConceptSet nodes."""

import json
from typing import Any

import pyarrow as pa

from umlsim.io.sets import StoredName
from umlsim.measures.measure import measure_name
from umlsim.resources.sets.opening import open_sets
from umlsim.scoring.edges import Edges
from umlsim.scoring.engine import Engine
from umlsim.scoring.set_matrix import ChosenSets, SetMatrix
from umlsim.store import runs
from umlsim_common.errors import InputError, StaleData
from umlsim_cypher import bulk
from umlsim_cypher.change import Change
from umlsim_cypher.entry import RunEntry, SetsEntry
from umlsim_cypher.graph import Graph


def store(graph: Graph, matrix: SetMatrix, name: str, k: int, above: float | None, replace: bool) -> Edges:
    """Find and store each row's nearest."""
    run = _entry(matrix, name, k, above)
    runs.check_free(graph, name, run.measures, replace)
    edges = Edges.concat(matrix.nearest_parts(k, above))
    run = _completed(run, matrix, edges)
    runs.store_once(graph, run, replace, lambda change: write(change, matrix, run, edges, replace))
    return edges


def score_again(engine: Engine, old: RunEntry) -> tuple[SetMatrix, RunEntry, Edges]:
    """Repeat a run on the collections that have the same names in the engine's snapshot, for `write`."""
    how = json.loads(old.how)
    rows = ChosenSets.of(open_sets(engine.snapshot, StoredName(how["sets"])), how.get("only"))
    columns = rows
    if "against" in how:
        columns = ChosenSets.of(open_sets(engine.snapshot, StoredName(how["against"])))
    matrix = SetMatrix(engine, rows, columns, old.measures[0], how["combine"])
    edges = Edges.concat(matrix.nearest_parts(how["k"], how.get("above")))
    run = _completed(_entry(matrix, old.name, how["k"], how.get("above")), matrix, edges)
    return matrix, run, edges


def _collection(chosen: ChosenSets) -> SetsEntry:
    if chosen.whole.entry is None:
        raise InputError(
            "Scores are stored as edges between stored sets. Store these first, with `umlsim collection add` "
            "(add_sets), and then give the collection's name."
        )
    return chosen.whole.entry


def _entry(matrix: SetMatrix, name: str, k: int, above: float | None) -> RunEntry:
    rows = _collection(matrix.rows)
    columns = _collection(matrix.columns)
    made_from = matrix.made_from()
    how: dict[str, Any] = {"call": "set_matrix", "sets": rows.name, "combine": made_from["combine"], "k": k}
    if matrix.columns is not matrix.rows:
        how["against"] = columns.name
    if above is not None:
        how["above"] = float(above)
    if matrix.rows.sets is not matrix.rows.whole:
        how["only"] = matrix.rows.sets.ids.to_pylist()
    return RunEntry(
        **matrix.engine.snapshot.entry.child_fields(
            name, *sorted({rows.key, columns.key, *matrix.scorer.needs})
        ),
        measures=[measure_name(matrix.pairwise.measure)],
        options=made_from["measures"],
        version=made_from["version"],
        how=json.dumps(how, default=int),
        sets=rows.key,
    )


def _completed(run: RunEntry, matrix: SetMatrix, edges: Edges) -> RunEntry:
    """Its digest is of the sets' places in their whole collections."""
    a = matrix.rows.positions[edges.a]
    b = matrix.columns.positions[edges.b]
    return runs.completed(run, {run.measures[0]: Edges(a, b, edges.scores, edges.ranks)})


def write(change: Change, matrix: SetMatrix, run: RunEntry, edges: Edges, replace: bool) -> RunEntry:
    run = change.add(run, replace)
    starts = _element_ids(change, matrix.rows)
    ends = _element_ids(change, matrix.columns) if matrix.columns is not matrix.rows else starts
    runs.write_edges(change, run, run.measures[0], edges, starts.take, ends.take)
    return run


def _element_ids(change: Change, chosen: ChosenSets) -> pa.Array:
    """The server's own address of each set."""
    entry = _collection(chosen)
    ids = pa.table({"id": chosen.sets.ids})
    nodes = bulk.gather_nodes(change.writer, "set_run/nodes", ids, key=entry.key)
    if len(nodes) != len(ids):
        raise StaleData(f"Sets of the {entry} were deleted by hand. Add it again with --replace.")
    return nodes
