"""A small database, the commands that change it, and ways to tell what state it is in."""

import json
import os
import random
import signal
import subprocess
import sys
from contextlib import contextmanager
from unittest.mock import patch

import umlsim
from support import write_obo
from umlsim.store import loading
from umlsim_cypher import bulk, catalog, storage
from umlsim_cypher.change import changing
from umlsim_cypher.managed import settings
from umlsim_cypher.managed.settings import java_options
from umlsim_cypher.writer import Writer

CONCEPTS = 60
A, B = "S:41", "S:57"
UNREPEATABLE = {"key", "load", "needs", "created", "since", "digest"}


def for_short_lives(monkeypatch):
    """Servers leave the usual ports alone, and spare the compiling that pays off only after minutes."""
    monkeypatch.setattr(settings, "USUAL_PORTS", settings.ANY_PORTS)
    monkeypatch.setattr(
        settings, "java_options", lambda memory: [*java_options(memory), "-XX:TieredStopAtLevel=1"]
    )


def write_releases(folder):
    """`old.obo` and `new.obo`: the same ids in two different hierarchies."""
    for seed, name in enumerate(["old", "new"]):
        choose = random.Random(seed).sample
        parents = {f"S:{n}": [f"S:{p}" for p in choose(range(n), min(n, 2))] for n in range(CONCEPTS)}
        write_obo(folder / f"{name}.obo", parents)
    return folder


def set_up(db, releases):
    base = db.load(releases / "old.obo", "base")
    base.add_ic("clinic", {f"S:{n}": n + 1 for n in range(CONCEPTS)})
    base.nearest_all("lin:ic=clinic", k=2, store="kept")
    return base


def store_in_stages(db, _):
    with patch.object(bulk, "BATCH_ROWS", 50):
        db.taxonomy("base").nearest_all("path", k=3, store="more")


COMMANDS = {
    "load": lambda db, releases: db.load(releases / "new.obo", "fresh"),
    "replace": lambda db, releases: db.load(releases / "new.obo", "base", replace=True, force=True),
    "build": lambda db, _: db.add_taxonomy("second", "base"),
    "rebuild": lambda db, _: db.add_taxonomy("base", replace=True, force=True),
    "store": lambda db, _: db.taxonomy("base").nearest_all("path", k=3, store="kept", replace=True),
    "staged store": store_in_stages,
    "new ic": lambda db, _: db.taxonomy("base").add_ic("clinic", {A: 1, B: 2}, replace=True, force=True),
}


@contextmanager
def after_query(query, action):
    """Call `action` once, when a writer has first run the named query."""
    rows, pending = Writer.rows, [action]

    def watched(writer, name, /, **parameters):
        result = rows(writer, name, **parameters)
        if name == query and pending:
            pending.pop()()
        return result

    with patch.object(Writer, "rows", watched):
        yield
    assert not pending, f"{query} never ran"


def small_pages():
    """Even this database then takes several pages to copy or erase."""
    return patch.multiple(storage, PAGE_ROWS=40, PAGE_NODES=25, STARTS_AT_ONCE=35)


def die_after(query, command, releases, environment):
    """The body of a child process."""
    os.environ.update(environment)
    with small_pages(), after_query(query, lambda: os.kill(os.getpid(), signal.SIGKILL)):
        COMMANDS[command](umlsim.connect(), releases)


def importing_everything():
    """Even a small first load then goes through the offline importer."""
    return patch.object(loading, "LEAST_IMPORTED", 1)


def die_after_importing(releases, environment):
    """The body of a child process."""
    with importing_everything():
        die_after("import/lists", "load", releases, environment)


def in_use(db):
    """What a user is given, by the client and by the saved queries."""
    seen = {"entries": sorted((entry.kind, entry.name) for entry in catalog.entries(db.graph))}
    for name in db.taxonomies()["name"]:
        pair = {"taxonomy": name, "a": A, "b": B}
        seen[name] = [
            db.taxonomy(name).matrix([f"S:{n}" for n in range(CONCEPTS)]).to_numpy().tolist(),
            db.graph.rows("scores", **pair, ic="sanchez"),
            db.graph.rows("scores", **pair, ic="clinic"),
            db.graph.rows("lcs", **pair),
            db.graph.rows("shortest_path", **pair),
            len(db.graph.rows("lcs_picture", **pair)),
            repr(db.taxonomy(name).explain(A, B, "lin")),
            db.graph.rows("ancestors", taxonomy=name, id=B),
            db.graph.rows("stored_neighbours", taxonomy=name, id="S:1"),
            db.graph.rows("find_concept", taxonomy=name, text="term"),
        ]
    return seen | {f"run {name}": db.export_run(name).to_csv() for name in db.runs()["name"]}


def contents(db, where="NOT n:UmlsimStore"):
    """Every node and relationship, without the keys and times that differ from one run to the next."""

    def plain(labels, properties):
        return sorted(labels), {key: value for key, value in properties.items() if key not in UNREPEATABLE}

    query = f"""MATCH (n) WHERE {where} RETURN labels(n), properties(n),
        [(n)-[r]->(m) | [type(r), properties(r), m.vocabulary, m.id]]"""
    return sorted(
        json.dumps(
            [plain(labels, node), sorted(json.dumps(edge, sort_keys=True) for edge in edges)], sort_keys=True
        )
        for labels, node, edges in db.graph.cypher(query, {})[1]
    )


def sweep(db):
    with changing(db.graph):
        pass


def stray_files(db, home):
    keys = {entry.key for entry in catalog.entries(db.graph)}
    snapshots = [folder.name for folder in home.glob("snapshots/*") if folder.name.split("-")[0] not in keys]
    return snapshots + [folder.name for folder in home.glob("scratch-*")]


def command_line(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "umlsim", *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
