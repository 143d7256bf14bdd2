"""A command that dies, or loses its server or disk space, changes all or nothing and can be run again."""

import os
import signal
import time
from contextlib import suppress

import psutil
import pytest

import umlsim
from safety import scenes
from umlsim_cypher.managed import processes
from umlsim_cypher.writer import change_schema

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="needs Linux's signals and limits")

# Each command dies after each of these queries.
POINTS = {
    "load": ["load/concepts", "taxonomy/edges", "catalog/publish"],
    "replace": [
        "load/relations",
        "snapshot/ancestors",
        "catalog/retire",
        "sweep/outgoing",
        "sweep/vocabulary",
    ],
    "build": ["taxonomy/edges", "concept/set", "catalog/publish"],
    "rebuild": ["taxonomy/edges", "taxonomy/checksum", "catalog/publish", "sweep/taxonomy", "copy/taxonomy"],
    "store": ["catalog/draft", "run/edges", "catalog/publish", "sweep/run", "copy/run", "catalog/swap"],
    "staged store": ["catalog/draft", "run/edges", "catalog/publish"],
    "new ic": ["catalog/publish", "concept/set", "sweep/properties", "copy/properties"],
}
AFTER_THE_SWITCH = ("sweep/", "copy/", "catalog/swap")
EVERY_POINT = [(command, query) for command, queries in POINTS.items() for query in queries]
# A restart takes seconds, so the server dies at every point only with UMLSIM_TEST_EVERY_POINT=1.
SOME_POINTS = [(command, queries[1]) for command, queries in POINTS.items()] + [
    ("replace", "sweep/vocabulary"),
    ("store", "copy/run"),
]


@pytest.mark.parametrize(("command", "query"), EVERY_POINT)
def test_the_process_is_killed(command, query, trial, children, releases):
    check = trial(command)
    child = children.Process(target=scenes.die_after, args=(query, command, releases, dict(os.environ)))
    child.start()
    child.join(120)
    assert child.exitcode == -signal.SIGKILL
    check(took_effect=query.startswith(AFTER_THE_SWITCH))


def test_the_next_load_rebuilds_an_index_that_failed(empty, releases):
    def states():
        with suppress(umlsim.ServerError):  # it reports a failed index
            empty.cypher("CALL db.awaitIndex('umlsim_concept_name')")
        return set(empty.cypher("SHOW INDEXES YIELD state")["state"])

    change_schema(empty.graph, "schema/drop_search_indexes")
    empty.cypher("CREATE (:Concept:Mine {name: $name})", name="too long to index " * 1_000)
    empty.load(releases / "old.obo", "base")
    assert "FAILED" in states()
    empty.cypher("MATCH (n:Mine) DELETE n")
    empty.load(releases / "new.obo", "second")
    assert "FAILED" not in states()


@pytest.mark.parametrize(
    ("command", "query"), EVERY_POINT if os.environ.get("UMLSIM_TEST_EVERY_POINT") else SOME_POINTS
)
def test_the_server_is_killed(command, query, trial, empty, releases, capsys):
    def kill_server():
        os.kill(pid := empty.graph.managed.status().pid, signal.SIGKILL)
        while processes.is_alive(pid):
            time.sleep(0.01)

    check, took_effect = trial(command), query.startswith(AFTER_THE_SWITCH)
    with scenes.after_query(query, kill_server):
        if took_effect:
            scenes.COMMANDS[command](empty, releases)
        else:
            with pytest.raises(umlsim.ServerError, match=r"^Neo4j at \S+ went away .* run this again\.$"):
                scenes.COMMANDS[command](empty, releases)
    check(took_effect)
    assert "Waiting for another umlsim" not in capsys.readouterr().err


def test_ctrl_c_in_a_notebook(trial, empty, releases, request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    check = trial("rebuild")
    interrupt = scenes.after_query("taxonomy/checksum", lambda: signal.raise_signal(signal.SIGINT))
    with interrupt, pytest.raises(KeyboardInterrupt):
        scenes.COMMANDS["rebuild"](empty, releases)
    check()


@pytest.mark.parametrize("command", ["replace", "rebuild"])
def test_the_client_runs_out_of_space(command, trial, releases):
    check = trial(command)
    arguments = {
        "replace": ["load", releases / "new.obo", "--name", "base"],
        "rebuild": ["taxonomy", "add", "base"],
    }
    done = scenes.command_line(
        *arguments[command],
        *("--replace", "--force"),
        preexec_fn=lambda: psutil.Process().rlimit(psutil.RLIMIT_FSIZE, (512, 512)),
    )
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert done.stderr.splitlines()[-1].startswith("umlsim: ")
    assert "File too large" in done.stderr.splitlines()[-1]
    check()
