"""Concepts' vectors in Neo4j. Each set has a label and a vector index of its own, named after its key."""

from collections.abc import Iterable

from umlsim_cypher import bulk
from umlsim_cypher.entry import VectorsEntry
from umlsim_cypher.escaping import identifier, literal
from umlsim_cypher.graph import Graph, Row
from umlsim_cypher.writer import Writer, change_schema

MAX_DIMENSIONS = 4096
"""What a vector index takes."""


def index_name(key: str) -> str:
    return f"umlsim_vectors_{key}"


def _label(key: str) -> str:
    return f"UmlsimEmbedding_{key}"


def write(writer: Writer, entry: VectorsEntry, batches: Iterable[Row]) -> None:
    """Batches have `id` and `vector`. The writer must not be in a transaction: that would block the index.

    Neo4j fills the index in the background, and a search waits for it.
    """
    label = _label(entry.key)
    total = entry.concepts
    shared = {"load": entry.load, "key": entry.key, "label": label}
    bulk.write(writer, "vectors/write", batches, "Writing vectors", total, **shared)
    change_schema(
        writer.graph,
        "vectors/create_index",
        index=identifier(index_name(entry.key)),
        label=identifier(label),
        dimensions=literal(entry.dimensions),
    )


def drop_index(graph: Graph, key: str) -> None:
    change_schema(graph, "vectors/drop_index", index=identifier(index_name(key)))
