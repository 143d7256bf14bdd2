"""A first load of SNOMED CT's size, beside Neo4j's offline importer writing the same graph.

The importer is a floor and not a rival. It needs a stopped server and an empty database, and it is given
the finished graph: the files read, the hierarchies built and the ancestors found.
"""

import os
import shutil
from contextlib import contextmanager
from unittest.mock import patch

import polars as pl

import umlsim
from harness import once
from umlsim_cypher.managed import ManagedServer, java
from umlsim_cypher.managed.jars import NEO4J
from umlsim_cypher.writer import change_schema

PAGE = 50_000
LIST_SEPARATOR = "\x1f"
NODES = """UNWIND range($first, $last) AS id
MATCH (n:UmlsimConcept|UmlsimDefinition) WHERE id(n) = id
RETURN collect(n {.*, `:ID`: id, `:LABEL`: labels(n)})"""
EDGES = """UNWIND range($first, $last) AS id
MATCH (a)-[r]->(b) WHERE id(a) = id
RETURN collect(r {.*, `:START_ID`: id, `:END_ID`: id(b), `:TYPE`: type(r)})"""
SIZE = """RETURN COUNT { (:UmlsimConcept) } + COUNT { (:UmlsimDefinition) }, COUNT { ()-[]->() }"""
TYPES = {pl.String: "string", pl.Int64: "long", pl.Float64: "double", pl.Boolean: "boolean"}


def run(bench):
    release = bench.synthetic(370_000)
    with empty_home(bench.scratch / "loaded"), umlsim.connect() as db:

        def load_and_score():
            taxonomy = db.load(release)
            taxonomy.similarity(*bench.ids(taxonomy)[1:3])

        taken = once(load_and_score)
        size = db.graph.cypher(SIZE, {})[1]
        nodes = export(db, NODES, bench.scratch / "nodes.csv")
        edges = export(db, EDGES, bench.scratch / "edges.csv")

    with empty_home(bench.scratch / "imported") as home:
        ManagedServer().start()  # a load's time leaves out the first start too
        ManagedServer().stop()
        steps = {"import": once(lambda: import_graph(home / "neo4j", nodes, edges))}
        steps["start"] = once(ManagedServer().start)
        with umlsim.connect() as db:
            steps["index"] = once(lambda: make_indexes(db))
            if db.graph.cypher(SIZE, {})[1] != size:
                raise SystemExit("The importer wrote another graph.")
    print("The importer's steps:", ", ".join(f"{step} {seconds:.0f} s" for step, seconds in steps.items()))
    floor = {"peer": "neo4j-admin import", "peer_seconds": sum(steps.values())}
    bench.record("SNOMED-sized: load to first score, in an empty home", "Python", taken, at_most=60, **floor)


@contextmanager
def empty_home(home):
    shutil.rmtree(home, ignore_errors=True)
    with patch.dict(os.environ, UMLSIM_HOME=str(home)):
        try:
            yield home
        finally:
            ManagedServer().stop()
            shutil.rmtree(home)


def export(db, query, path):
    """Write the nodes or edges as the importer's CSV, whose header gives each property's type."""
    last = db.graph.cypher("MATCH (n) RETURN max(id(n))", {})[1][0][0]
    pages = []
    for first in range(0, last + 1, PAGE):
        rows = db.graph.cypher(query, {"first": first, "last": first + PAGE - 1})[1][0][0]
        pages.append(pl.DataFrame(rows, infer_schema_length=None))
    table = pl.concat(pages, how="diagonal_relaxed")
    columns = {}
    for name, kind in table.schema.items():
        column = pl.col(name)
        if isinstance(kind, pl.List):
            column = column.cast(pl.List(pl.String)).list.join(LIST_SEPARATOR)
            suffix = f":{TYPES[kind.inner]}[]"
        else:
            suffix = f":{TYPES[kind]}"
        columns[name if name.startswith(":") else name + suffix] = column
    table.select(**columns).write_csv(path)
    return path


def import_graph(root, nodes, edges):
    java.run(
        *("-Xmx2g", "-cp", str(NEO4J.lib / "*"), "org.neo4j.cli.AdminTool", "database", "import", "full"),
        *(f"--nodes={nodes}", f"--relationships={edges}", "--id-type=integer", "--array-delimiter=U+001F"),
        "--overwrite-destination",
        folder=root,
        NEO4J_HOME=str(root),
        NEO4J_CONF=str(root / "conf"),
    )


def make_indexes(db):
    change_schema(db.graph, "schema/create_search_indexes")
    change_schema(db.graph, "schema/create")
    db.cypher("CALL db.awaitIndexes(3600)")
