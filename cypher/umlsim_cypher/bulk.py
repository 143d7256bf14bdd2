"""Writing columns to concepts and their edges in batches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim_common.errors import StaleData
from umlsim_common.progress import progress
from umlsim_cypher.graph import Row, Runner
from umlsim_cypher.writer import Writer

BATCH_ROWS = 10_000


def batches(table: pa.Table, rows: int = BATCH_ROWS) -> Iterator[Row]:
    """A table as query parameters: a list per column."""
    for start in range(0, len(table), rows):
        yield table.slice(start, rows).to_pydict()


def edge_batches(edges: pa.Table) -> Iterator[Row]:
    """Batch edges, sorted by `start`, in CSR form: distinct starts, offsets and ends, as element ids."""
    for first in range(0, len(edges), BATCH_ROWS):
        batch = edges.slice(first, BATCH_ROWS)
        starts = pc.run_end_encode(batch["start"].combine_chunks())
        rest = batch.drop_columns(["start", "end"]).to_pydict()
        offsets = [0, *starts.run_ends.to_pylist()]
        yield {
            "starts": starts.values.to_pylist(),
            "offsets": offsets,
            "ends": batch["end"].to_pylist(),
            **rest,
        }


def write(
    runner: Runner, name: str, parameters: Iterable[Row], label: str, total: int, /, **shared: Any
) -> int:
    """Run a writing query on each batch under a progress bar. Returns how many rows it wrote."""
    written = 0
    with progress(label, total) as advance:
        for result in runner.each(name, parameters, **shared):
            written += result["written"]
            advance(result["written"])
    return written


def write_edges(
    writer: Writer, name: str, parameters: Iterable[Row], label: str, total: int, /, **shared: Any
) -> None:
    """`write`, for a query that only creates edges.

    The managed server locks their ends only as it commits, and the lease admits one commit at a time. So a
    batch can run while the last one commits. Other store formats lock differently, and might deadlock.
    """
    write(writer, name, parameters, label, total, serial=writer.graph.managed is None, **shared)


def gather_nodes(runner: Runner, name: str, table: pa.Table, /, **shared: Any) -> pa.Array:
    """Run a query that finds or creates a node for each row. Returns their element ids."""
    pages = runner.each(name, batches(table), **shared)
    return pa.array([node for page in pages for node in page["nodes"]], pa.large_string())


def element_ids(runner: Runner, load: str, ids: pa.Array) -> pa.Array:
    """Neo4j's element id of each concept. Looking nodes up by it is the fastest way to write edges."""
    nodes = gather_nodes(runner, "concept/nodes", pa.table({"id": ids}), load=load)
    if len(nodes) != len(ids):
        raise StaleData(
            "Some of the vocabulary's concepts were deleted by hand. Load it again with --replace."
        )
    return nodes


def set_properties(
    runner: Runner, load: str, ids: pa.Array, columns: Mapping[str, Sequence[Any] | np.ndarray]
) -> None:
    """Set a property per column on the concepts. NaN sets none."""
    table = pa.table(
        {"id": ids} | {key: pa.array(column, from_pandas=True) for key, column in columns.items()}
    )
    parameters = (
        {"id": batch.pop("id"), "values": list(batch.values())} for batch in batches(table, BATCH_ROWS)
    )
    label = f"Writing {', '.join(columns)}"
    write(runner, "concept/set", parameters, label, len(ids), load=load, keys=list(columns))
