"""A load of SNOMED CT's size, and the floor that Neo4j sets for each way of writing it.

Into an empty database it goes through the offline importer. Neo4j Community cannot import into a database
that is in use, so any later load writes through transactions.
"""

import os
import shutil
from contextlib import contextmanager
from unittest.mock import patch

import umlsim
from harness import once
from umlsim_cypher.bulk import BATCH_ROWS
from umlsim_cypher.managed import ManagedServer
from umlsim_cypher.managed.launcher import Launcher

CONCEPTS = 370_000
NODES = """UNWIND range($first, $last) AS i
CREATE (:Concept {id: 'C' + i, name: 'Concept number ' + i, synonyms: ['Another name of ' + i]})"""
EDGES = """UNWIND range($first, $last) AS i
MATCH (a) WHERE id(a) = toInteger(i / $degree)
MATCH (b) WHERE id(b) = i * 7919 % $nodes
CREATE (a)-[:RELATED_TO {rel: 'RO', rela: 'finding_site_of', source: 'SNOMEDCT_US'}]->(b)"""


def run(bench):
    release = bench.synthetic(CONCEPTS)
    imports = []
    import_files = Launcher.import_files

    def timed_import(*arguments, **options):
        imports.append(once(lambda: import_files(*arguments, **options)))

    with empty_database(bench) as db, patch.object(Launcher, "import_files", timed_import):

        def load_and_score():
            taxonomy = db.load(release)
            taxonomy.similarity(*bench.ids(taxonomy)[1:3])

        taken = once(load_and_score)
        edges = int(db.cypher("MATCH ()-[r]->() RETURN count(r) AS edges")["edges"][0])
    bench.record("SNOMED-sized: load to first score, into an empty database", "Python", taken, at_most=60)
    bench.record("SNOMED-sized: of that, Neo4j's importer", "Command", *imports)

    with empty_database(bench) as db:
        taken = once(lambda: write_by_transactions(db, edges))
    bench.record("SNOMED-sized: as many nodes and edges by bare transactions", "Cypher", taken, edges)


@contextmanager
def empty_database(bench):
    home = bench.scratch / "empty"
    shutil.rmtree(home, ignore_errors=True)
    with patch.dict(os.environ, UMLSIM_HOME=str(home)):
        try:
            with umlsim.connect() as db:
                yield db
        finally:
            ManagedServer().stop()
            shutil.rmtree(home)


def write_by_transactions(db, edges):
    """The server makes the rows up, and keeps no property index. No file is read and no ancestor is found."""
    for query, count in (NODES, CONCEPTS), (EDGES, edges):
        for first in range(0, count, BATCH_ROWS):
            last = min(first + BATCH_ROWS, count) - 1
            db.cypher(query, first=first, last=last, nodes=CONCEPTS, degree=edges / CONCEPTS)
