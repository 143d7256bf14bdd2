"""Writes a release's rows to Neo4j: in transactions, or into an empty database by the offline importer."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from umlsim_common.progress import progress
from umlsim_cypher import bulk
from umlsim_cypher.entry import VocabularyEntry
from umlsim_cypher.graph import Row, Runner
from umlsim_cypher.importing import Import
from umlsim_cypher.writer import Writer
from umlsim_loader.rows import KIND, ReleaseRows
from umlsim_loader.taxonomy import write_is_a

CONCEPT_BATCH = 5_000


def write_hierarchies(writer: Writer, rows: ReleaseRows) -> pa.Array:
    """Write the concepts and the IS_A edges. Returns the element id for each concept number."""
    vocabulary = rows.vocabulary
    is_written = np.zeros(vocabulary.numbers, np.bool_)

    def parameters() -> Iterator[Row]:
        for concepts in rows.concepts():
            is_written[concepts["number"].to_numpy()] = True
            with_depths = rows.with_depths(concepts)
            keys = with_depths.columns[concepts.width :]
            for batch in bulk.batches(with_depths.to_arrow(), CONCEPT_BATCH):
                values = [batch.pop(key) for key in keys]
                yield batch | {"keys": keys, "values": values}

    nodes = []
    with progress("Writing concepts", len(rows)) as advance:
        for page in writer.each(
            "load/concepts", parameters(), load=vocabulary.load, vocabulary=vocabulary.name
        ):
            nodes.append(pa.array(page["nodes"], pa.large_string()))
            advance(page["written"])
    by_number = pa.concat_arrays(nodes).take(pa.array(is_written.cumsum() - 1, mask=~is_written))
    for taxonomy in rows.hierarchies:
        write_is_a(writer, taxonomy, _with_element_ids(rows.is_a(taxonomy), by_number, "start", "end"))
    return by_number


def write_the_rest(writer: Writer, rows: ReleaseRows, nodes: pa.Array) -> None:
    """Write the definitions and relations. `nodes` is the result of `write_hierarchies`."""

    def definitions() -> Iterator[Row]:
        for part in rows.definitions():
            yield from bulk.batches(_with_element_ids(part, nodes, "concept"))

    def relations() -> Iterator[Row]:
        for part in rows.relations():
            kinds = part.select(KIND).unique().with_row_index("kind")
            edges = part.join(kinds, on=KIND, nulls_equal=True, maintain_order="left").drop(KIND)
            for batch in bulk.edge_batches(_with_element_ids(edges, nodes, "start", "end")):
                yield batch | {"kinds": kinds.drop("kind").rows()}

    bulk.write(writer, "load/definitions", definitions(), "Writing definitions", rows.definition_count)
    count = rows.vocabulary.relations
    bulk.write_edges(writer, "load/relations", relations(), "Writing relations", count)


def _with_element_ids(table: pl.DataFrame, nodes: pa.Array, *columns: str) -> pa.Table:
    result = table.drop(columns).to_arrow()
    found = {column: nodes.take(table[column].to_arrow()) for column in columns}
    return pa.table(found | dict(zip(result.column_names, result.columns, strict=True)))


def import_all(writer: Writer, rows: ReleaseRows, folder: Path) -> bool:
    """Do the work of the two functions above at once. Returns False if the database is no longer empty."""
    vocabulary = rows.vocabulary
    graph = Import(folder)
    with progress("Preparing the import", len(rows) + vocabulary.relations) as advance:
        marks = {"load": pl.lit(vocabulary.load), "vocabulary": pl.lit(vocabulary.name)}
        for concepts in rows.concepts():
            concepts = rows.with_depths(concepts).with_columns(node="number", **marks)
            graph.add_nodes(["Concept", "UmlsimConcept"], concepts)
            advance(len(concepts))
        next_node = vocabulary.numbers
        for definitions in rows.definitions():
            definitions = definitions.with_row_index("node", next_node)
            next_node += len(definitions)
            graph.add_nodes(["Definition", "UmlsimDefinition"], definitions.drop("concept"))
            graph.add_edges("DEFINED_AS", definitions.select(start="concept", end="node"))
        for taxonomy in rows.hierarchies:
            graph.add_edges("IS_A", rows.is_a(taxonomy).with_columns(taxonomy=pl.lit(taxonomy)))
        for relations in rows.relations():
            graph.add_edges("RELATED_TO", relations)
            advance(len(relations))
    return graph.run(writer)


def write_retired(writer: Runner, vocabulary: VocabularyEntry, retired: pl.DataFrame) -> None:
    """Write the retired ids. They go by transactions, whichever way the concepts went."""
    batches = bulk.batches(retired.with_columns(pl.col("successor").fill_null("")).to_arrow())
    bulk.write(writer, "load/retired", batches, "Writing retired ids", len(retired), load=vocabulary.load)
