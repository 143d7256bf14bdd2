"""A database with a user's own graph in it, to be upgraded by a process that is killed."""

import os
import signal
from unittest.mock import patch

import umlsim
from releases import CARRIED
from safety import scenes
from umlsim_cypher import storage

LINKS = 60
OWN_GRAPH = """
MATCH (c:UmlsimConcept) WHERE c.id IN $ids
WITH c ORDER BY c.id
SET c:Seen, c.note = CASE WHEN c.id <> 'U:5' THEN c.id END
WITH collect(c) AS concepts
UNWIND range(0, $links / 3 - 1) AS n
WITH n, concepts[n % size(concepts)] AS c, concepts[n * 3 % size(concepts)] AS other
CREATE (p:Patient {n: n})-[:HAS {own: 3 * n}]->(c)-[:SEEN_IN {own: 3 * n + 1}]->(p),
       (c)-[:NEAR {own: 3 * n + 2}]->(other)
"""


def set_up(db, old_file):
    organs = db.load(old_file)
    organs.add_ic("clinic", dict.fromkeys(CARRIED, 2))
    organs.nearest_all("lin:ic=clinic", k=2, store="kept")
    db.cypher(OWN_GRAPH, ids=CARRIED, links=LINKS)


def in_use(db):
    """What umlsim's own calls give."""
    organs = db.taxonomy("organs")
    scores = organs.score(CARRIED, CARRIED[::-1], ["path", "lin:ic=clinic"])
    return organs.provenance()["version"], scores.to_csv(), db.export_run("kept").to_csv()


def own_graph(db):
    """The number of each of the user's links and each note, and how many lie on a release not in use."""
    found = db.graph.cypher(
        """MATCH (v:Vocabulary)
        RETURN COLLECT { MATCH ()-[r]->() WHERE r.own IS NOT NULL RETURN r.own ORDER BY r.own },
               COLLECT { MATCH (c:Seen) WHERE c.note IS NOT NULL RETURN c.note ORDER BY c.note },
               COUNT { (c:UmlsimConcept)-[r]-() WHERE r.own IS NOT NULL AND c.load <> v.load }""",
        {},
    )
    return found[1][0]


def tiny_pages():
    """The user's links then do not fit in the transaction that puts the new release in use."""
    return patch.multiple(storage, PAGE_ROWS=7, PAGE_NODES=3)


def die_after(query, times, small, new_file, environment):
    """The body of a child process. It dies when a writer has run the query so many times."""
    os.environ.update(environment)
    rows = scenes.Writer.rows
    left = [times]

    def counted(writer, name, /, **parameters):
        result = rows(writer, name, **parameters)
        left[0] -= name == query
        if not left[0]:
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    scenes.Writer.rows = counted
    if small:
        tiny_pages().start()
    umlsim.connect().upgrade(new_file)
