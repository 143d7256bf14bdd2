"""No transaction grows with the data: this server refuses one that needs more memory than a few pages."""

from unittest.mock import patch

import pytest

import umlsim
from safety import scenes
from support import write_obo
from umlsim_cypher import bulk, storage
from umlsim_cypher.managed import ManagedServer, settings
from umlsim_loader import writer

CONCEPTS = 8_000
HUB = "S:0"
# Neo4j counts memory in steps of 2 MB unless it is told otherwise.
LIMIT = "db.memory.transaction.max=6m\ninternal.dbms.initial_transaction_heap_grab_size=16k\n"
EDGES = "MATCH ()-[r:SIMILAR_TO]->() RETURN r.run AS run, r.measure AS measure, count(*) AS edges"


@pytest.fixture(scope="module")
def tight_home(tmp_path_factory):
    home, usual = tmp_path_factory.mktemp("tight"), settings.neo4j_conf
    with pytest.MonkeyPatch.context() as patches:
        scenes.for_short_lives(patches)
        patches.setattr(settings, "neo4j_conf", lambda *given: usual(*given) + LIMIT)
        (server := ManagedServer(home)).start()
    yield home
    server.stop()


@pytest.fixture(scope="module")
def star(tmp_path_factory):
    """Every concept is a child of the hub."""
    parents = {HUB: []} | {f"S:{n}": [HUB] for n in range(1, CONCEPTS)}
    return write_obo(tmp_path_factory.mktemp("star") / "star.obo", parents)


@pytest.fixture
def tight(tight_home, star, monkeypatch):
    monkeypatch.setenv("UMLSIM_HOME", str(tight_home))
    monkeypatch.setattr(bulk, "BATCH_ROWS", 500)
    monkeypatch.setattr(writer, "CONCEPT_BATCH", 250)
    monkeypatch.setattr(storage, "PAGE_ROWS", 500)
    monkeypatch.setattr(storage, "PAGE_NODES", 250)
    monkeypatch.setattr(storage, "STARTS_AT_ONCE", 3_000)
    with umlsim.connect() as db:
        db.load(star, "star")
        yield db
        db.drop_vocabulary("star", force=True)
        assert db.cypher("MATCH (n) WHERE NOT n:UmlsimStore RETURN n").empty


def edges(db):
    return db.cypher(EDGES).to_numpy().tolist()


def test_whatever_was_stored_can_be_replaced_and_dropped(tight, star, capsys):
    taxonomy, everyone = tight.taxonomy("star"), [f"S:{n}" for n in range(CONCEPTS)]
    for measure in "path", "wup":  # all the edges start at one concept
        taxonomy.score([HUB] * CONCEPTS, everyone, measure, store="r", replace=True)
        assert edges(tight) == [["r", measure, CONCEPTS]]
    assert list(tight.export_run("r")["b_id"]) == sorted(everyone)
    with pytest.raises(umlsim.ServerError, match="memory"):  # the limit is low enough to matter
        tight.cypher("MATCH ()-[r:SIMILAR_TO]->() DELETE r")
    tight.drop_run("r")
    assert edges(tight) == []

    for count in 1, 2:
        taxonomy.add_ic("clinic", dict.fromkeys(everyone, 1) | {"S:1": count}, replace=True)
    ic = tight.cypher("MATCH (c:Concept) RETURN c.`star.ic.clinic` AS ic, count(*) AS n ORDER BY ic")
    assert list(ic["n"]) == [1, 1, CONCEPTS - 2]

    tight.add_taxonomy("star", replace=True, force=True)
    built = "MATCH (c)-[r:IS_A]->() RETURN r.taxonomy AS name, c.`star.depth` AS depth, count(*) AS n"
    assert tight.cypher(built).to_numpy().tolist() == [["star", 2, CONCEPTS - 1]]

    taxonomy.score(everyone, [HUB] * CONCEPTS, "path", store="r")
    tight.load(star, "star", replace=True, force=True)
    assert edges(tight) == []
    assert tight.cypher("MATCH (c:Concept) RETURN count(c) AS n")["n"][0] == CONCEPTS
    assert "clear" not in capsys.readouterr().err


def test_a_users_many_relationships_are_counted_and_deleted_in_pages(tight, capsys):
    tight.cypher("MATCH (c:Concept {id: 'S:1'}) CREATE (c)-[:DEFINED_AS]->(:UmlsimDefinition)")
    for target in "(n:Concept {id: 'S:1'})", "(n:UmlsimDefinition)", "(n:Taxonomy)":
        tight.cypher(
            f"MATCH {target}, (c:Concept {{id: 'S:2'}}) UNWIND range(1, 12000) AS i "
            "CALL (n, c) { CREATE (n)-[:SEEN_WITH]->(c) } IN TRANSACTIONS OF 500 ROWS"
        )
    with pytest.raises(umlsim.ConsentNeeded, match="12,000 of your own relationships to the nodes"):
        tight.drop_vocabulary("star")
    assert "clear" not in capsys.readouterr().err


def test_an_upgrade_moves_many_relationships_and_scores_in_pages(tight, star, capsys):
    tight.taxonomy("star").score([HUB] * CONCEPTS, [f"S:{n}" for n in range(CONCEPTS)], "path", store="r")
    tight.cypher(
        "MATCH (a:Concept {id: 'S:1'}), (b:Concept {id: 'S:2'}) UNWIND range(1, 12000) AS i "
        "CALL (a, b, i) { CREATE (a)-[:SEEN_WITH {i: i}]->(b) } IN TRANSACTIONS OF 500 ROWS"
    )
    tight.upgrade(star)
    moved = (
        "MATCH (v:Vocabulary), (a)-[r:SEEN_WITH]->(b) RETURN a.load = v.load AND b.load = v.load, sum(r.i)"
    )
    assert tight.cypher(moved).to_numpy().tolist() == [[True, sum(range(12_001))]]
    assert edges(tight) == [["r", "path", CONCEPTS]]
    assert "clear" not in capsys.readouterr().err


def test_a_failed_clean_up_blocks_nothing(tight, capsys):
    taxonomy, everyone = tight.taxonomy("star"), [f"S:{n}" for n in range(CONCEPTS)]
    taxonomy.score([HUB] * CONCEPTS, everyone, "path", store="r")
    with patch.object(storage, "PAGE_ROWS", 10 * CONCEPTS):
        taxonomy.score([HUB], ["S:1"], "wup", store="r", replace=True)
        assert "Could not clear up after the run 'r'" in capsys.readouterr().err
        taxonomy.score([HUB], ["S:2"], "lin", store="r", replace=True)
        taxonomy.score([HUB], ["S:3"], "res", store="r~1")
        assert list(tight.export_run("r")["measure"]) == ["lin"]
        stored = tight.graph.rows("stored_neighbours", taxonomy="star", id=HUB)
        assert [(row["run"], row["id"]) for row in stored] == [("r", "S:2"), ("r~1", "S:3")]
        with pytest.raises(umlsim.ConsentNeeded, match=r"delete the run 'r', the run 'r~1'\. Use"):
            tight.drop_vocabulary("star")
    scenes.sweep(tight)
    assert sorted(edges(tight)) == [["r", "lin", 1], ["r~1", "res", 1]]


def test_a_database_that_the_first_release_left_unable_to_write_recovers(tight, star):
    """umlsim 0.1 retired a vocabulary like this, and then failed at every try to delete it."""
    tight.taxonomy("star").score([HUB] * CONCEPTS, [f"S:{n}" for n in range(CONCEPTS)], "path", store="r")
    tight.cypher(
        "MATCH (e:UmlsimEntry) SET e:UmlsimDraft, e.retired = true, e.erased = false "
        "REMOVE e:UmlsimEntry:Vocabulary:Taxonomy:InformationContent:Run"
    )
    with pytest.raises(umlsim.ServerError, match="memory"):
        tight.cypher("MATCH (c:UmlsimConcept {id: $id}) DETACH DELETE c", id=HUB)
    tight.load(star, "star")
    assert edges(tight) == []
    assert tight.cypher("MATCH (c:Concept) RETURN count(c) AS n")["n"][0] == CONCEPTS
