"""A large first load goes through Neo4j's offline importer. It must differ in nothing but its speed."""

import json
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import psutil
import pytest

import umlsim
from safety import scenes
from support import GOLDEN
from umlsim.snapshot.cache import cache_folder
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim_cypher import catalog, importing
from umlsim_cypher.entry import VocabularyEntry
from umlsim_cypher.managed import ManagedServer
from umlsim_cypher.managed.launcher import Launcher

AWKWARD_TEXTS = ['a "quote", a comma', "back\\", "two\nlines\r", f"unit{importing.LIST_SEPARATOR}sep", "😀 é"]
OWN_NODES = "MATCH (n:Patient) RETURN n.name AS name"


def server_id(db):
    return db.graph.managed.status().pid


def indexes(db):
    """Without those that other tests' collections and vectors left."""
    found = db.cypher("SHOW INDEXES YIELD name, type, state WHERE NOT name =~ 'umlsim_(set|vectors).*'")
    return sorted(found.to_numpy().tolist())


def awkward_ontology(folder):
    """Two top concepts, so that a root is added, and a definition longer than the importer's usual buffer."""
    iri = "http://purl.obolibrary.org/obo/X_{}".format
    nodes = [
        {
            "id": iri(number),
            "type": "CLASS",
            "lbl": text,
            "meta": {
                "synonyms": [{"pred": "hasExactSynonym", "val": f"{text} too"}],
                "definition": {"val": text},
            },
        }
        for number, text in enumerate(AWKWARD_TEXTS)
    ]
    long_text = {"definition": {"val": '"x' * (importing.LEAST_BUFFER_BYTES // 2)}}
    nodes.append({"id": iri(9), "type": "CLASS", "lbl": "No synonyms", "meta": long_text})
    edges = [{"sub": iri(a), "pred": "is_a", "obj": iri(b)} for a, b in [(1, 0), (2, 0), (4, 3), (9, 3)]]
    path = folder / "awkward.json"
    path.write_text(json.dumps({"graphs": [{"nodes": nodes, "edges": edges}]}), encoding="utf-8")
    return path


@pytest.mark.parametrize("release", [lambda _: GOLDEN / "umls", awkward_ontology], ids=["umls", "awkward"])
def test_the_graph_is_the_one_that_transactions_write(release, empty, tmp_path):
    source = release(tmp_path)
    empty.load(source, "base")
    expected = scenes.contents(empty), indexes(empty)
    empty.drop_vocabulary("base")
    before = server_id(empty)
    with scenes.importing_everything():
        empty.load(source, "base")
    assert server_id(empty) != before
    assert (scenes.contents(empty), indexes(empty)) == expected

    (entry,) = catalog.entries(empty.graph, VocabularyEntry)
    kept = Vocabulary(empty.graph, entry).concepts
    (cache_folder(entry.load) / "concepts.arrow").unlink()
    assert Vocabulary(empty.graph, entry).concepts.equals(kept)


@pytest.mark.parametrize(
    ("make", "unmake"),
    [
        ("CREATE ()", "MATCH (n) WHERE labels(n) = [] DELETE n"),
        ("CREATE INDEX mine FOR (p:Patient) ON (p.name)", "DROP INDEX mine"),
        ("CREATE CONSTRAINT mine FOR (p:Patient) REQUIRE p.id IS UNIQUE", "DROP CONSTRAINT mine"),
    ],
)
def test_a_database_with_anything_of_the_users_is_not_replaced(make, unmake, empty, releases):
    empty.cypher(make)
    before = server_id(empty)
    try:
        with scenes.importing_everything():
            empty.load(releases / "old.obo", "base")
        assert server_id(empty) == before
    finally:
        empty.cypher(unmake)


@pytest.mark.parametrize(("owner", "step"), [(Launcher, "import_files"), (ManagedServer, "swap_in")])
def test_what_is_stored_at_the_last_moment_is_kept(owner, step, empty, releases):
    original = getattr(owner, step)

    def store_first(*arguments, **options):
        with umlsim.connect() as other:
            other.cypher("CREATE (:Patient {name: 'late'})")
        return original(*arguments, **options)

    with scenes.importing_everything(), patch.object(owner, step, store_first):
        base = empty.load(releases / "old.obo", "base")
    assert empty.cypher(OWN_NODES)["name"].tolist() == ["late"]
    assert base.similarity(scenes.A, scenes.A) == 1


def test_an_open_transaction_is_not_cut_off(empty, releases):
    with umlsim.connect() as other, other.graph.session() as session, session.begin_transaction() as open_one:
        open_one.run("CREATE (:Patient {name: 'slow'})").consume()
        with scenes.importing_everything(), scenes.after_query("load/concepts", open_one.commit):
            empty.load(releases / "old.obo", "base")
    assert empty.cypher(OWN_NODES)["name"].tolist() == ["slow"]


def test_a_reader_and_a_waiting_writer_outlive_the_restart(empty, releases, capsys):
    original = Launcher.import_files
    waiting = []
    with umlsim.connect() as reader, umlsim.connect() as writer, ThreadPoolExecutor(1) as pool:

        def import_while_one_waits(*arguments, **options):
            waiting.append(pool.submit(writer.load, releases / "new.obo", "second"))
            while "Waiting for another umlsim" not in capsys.readouterr().err:
                assert not waiting[0].done()
                time.sleep(0.05)
            original(*arguments, **options)

        before = server_id(empty)
        with scenes.importing_everything(), patch.object(Launcher, "import_files", import_while_one_waits):
            empty.load(releases / "old.obo", "base")
            waiting[0].result()
        assert server_id(empty) != before
        assert sorted(reader.taxonomies()["name"]) == ["base", "second"]


@pytest.mark.skipif(not psutil.LINUX, reason="needs Linux's signals")
def test_a_load_that_is_killed_after_the_import_leaves_nothing(empty, releases, own_home, children):
    load = scenes.COMMANDS["load"]
    load(empty, releases)
    expected = scenes.in_use(empty), scenes.contents(empty), indexes(empty)
    empty.drop_vocabulary("fresh")
    child = children.Process(target=scenes.die_after_importing, args=(releases, dict(os.environ)))
    child.start()
    child.join(120)
    assert child.exitcode == -signal.SIGKILL
    assert empty.vocabularies().empty
    (own_home / "neo4j" / "staging" / "of a killed importer").mkdir(parents=True)
    scenes.sweep(empty)
    assert not (own_home / "neo4j" / "staging").exists()
    assert scenes.contents(empty) == []
    load(empty, releases)
    assert (scenes.in_use(empty), scenes.contents(empty), indexes(empty)) == expected
    assert scenes.stray_files(empty, own_home) == []


def test_an_import_that_fails_changes_nothing(empty, releases, own_home):
    before = server_id(empty)
    broken = patch.object(importing.Import, "_options", lambda _: ["--nodes=missing.csv"])
    with scenes.importing_everything(), broken, pytest.raises(umlsim.ServerError, match=r"missing\.csv"):
        empty.load(releases / "old.obo", "base")
    assert server_id(empty) == before
    assert scenes.contents(empty) == []
    assert not list(own_home.glob("neo4j/staging")) + scenes.stray_files(empty, own_home)


def test_the_server_can_be_stopped_from_within_an_import(empty, releases):
    """A failed write does that, while the import holds the server's lock."""
    stop = scenes.after_query("import/open_transactions", empty.graph.managed.stop)
    with scenes.importing_everything(), stop, pytest.raises(umlsim.ServerError, match="went away"):
        empty.load(releases / "old.obo", "base")
    scenes.sweep(empty)
    assert scenes.contents(empty) == []
