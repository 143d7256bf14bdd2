"""One writer at a time, and no dead one in the way."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import umlsim
from safety import scenes
from umlsim_common.scratch import scratch_folder
from umlsim_cypher import writer
from umlsim_cypher.change import changing

WAITING = "Waiting for another umlsim"


def test_another_process_waits_for_a_load_and_both_take_effect(db, releases):
    others = []

    def start_another():
        command = [sys.executable, "-m", "umlsim", "load", releases / "old.obo", "--name", "other"]
        others.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        assert others[0].stderr.readline().startswith(WAITING)
        assert list(db.vocabularies()["name"]) == ["base"]

    with scenes.after_query("load/relations", start_another):
        db.load(releases / "new.obo", "fresh")
    others[0].communicate(timeout=120)
    assert others[0].returncode == 0
    seen = scenes.in_use(db)
    assert list(db.vocabularies()["name"]) == ["base", "fresh", "other"]
    assert seen["other"][:2] == seen["base"][:2] != seen["fresh"][:2]
    assert seen["other"][7] == seen["base"][7] != seen["fresh"][7]


def drop_schema(db):
    db.cypher("MATCH (s:UmlsimStore) DELETE s")
    for kind in "CONSTRAINT", "INDEX":
        for name in db.cypher(f"SHOW {kind} YIELD name, type WHERE type <> 'LOOKUP'")["name"]:
            db.cypher(f"DROP {kind} {name}")


def test_first_writers_wait_their_turn_to_make_the_schema(empty, releases):
    together = threading.Barrier(6)

    def write(_):
        with umlsim.connect() as db:
            together.wait()
            scenes.sweep(db)

    indexes = "SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP'"
    for _ in range(3):
        drop_schema(empty)
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(write, range(6)))
        assert len(empty.cypher(indexes)) == 2
        assert len(empty.cypher("MATCH (s:UmlsimStore) RETURN s")) == 1
    empty.load(releases / "old.obo", "base")  # which adds the three indexes for searching
    assert len(empty.cypher(indexes)) == 5


def test_of_several_first_writers_of_one_name_one_wins(empty, releases):
    drop_schema(empty)
    together = threading.Barrier(4)

    def load(_):
        with umlsim.connect() as db:
            together.wait()
            try:
                return db.load(releases / "old.obo", "same").name
            except umlsim.NameInUse:
                return "refused"

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(load, range(4))) == ["refused"] * 3 + ["same"]
    assert empty.cypher("MATCH (c:Concept) RETURN count(c) AS n")["n"][0] == scenes.CONCEPTS


def leave_lease(db, **holder):
    """The lease of a writer on this machine, with `holder`'s differences, and 20 seconds to run."""
    with changing(db.graph):
        lease = db.cypher("MATCH (s:UmlsimStore) RETURN properties(s) AS lease")["lease"][0]
    lease |= {"expires": int(1000 * (time.time() + 20))} | holder
    db.cypher("MATCH (s:UmlsimStore) SET s = $lease", lease=lease)


def test_a_zombie_or_a_recycled_process_id_does_not_hold_the_lease(empty, capsys):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as child:
        process = psutil.Process(child.pid)
        leave_lease(empty, pid=child.pid, started=process.create_time() - 3600)
        scenes.sweep(empty)
        leave_lease(empty, pid=child.pid, started=process.create_time())
        child.kill()
        while psutil.POSIX and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
        scenes.sweep(empty)
    assert WAITING not in capsys.readouterr().err


def test_a_writer_on_another_machine_is_waited_for_until_its_lease_expires(empty, capsys):
    leave_lease(empty, host="elsewhere", expires=int(1000 * (expiry := time.time() + 2)))
    scenes.sweep(empty)
    assert time.time() >= expiry
    assert capsys.readouterr().err.count(WAITING) == 1


def test_a_slow_writer_keeps_its_lease(empty, monkeypatch):
    monkeypatch.setattr(writer, "LEASE_SECONDS", 1)
    expiry = "MATCH (s:UmlsimStore) RETURN s.expires AS at"
    with changing(empty.graph):
        first = empty.cypher(expiry)["at"][0]
        time.sleep(1.5)
        assert empty.cypher(expiry)["at"][0] > first


@pytest.mark.parametrize(("command", "query"), [("load", "load/concepts"), ("rebuild", "taxonomy/edges")])
def test_a_writer_that_was_taken_for_dead_changes_nothing(command, query, trial, empty, releases):
    check = trial(command)

    def take_over():
        empty.cypher("MATCH (s:UmlsimStore) SET s.owner = 'another', s.expires = 0")

    with scenes.after_query(query, take_over), pytest.raises(umlsim.ServerError, match="another took over"):
        scenes.COMMANDS[command](empty, releases)
    check()


def test_a_live_commands_scratch_folder_is_not_swept(empty):
    with scratch_folder() as folder:
        (folder / "work").write_text("half done")
        scenes.sweep(empty)
        assert (folder / "work").read_text() == "half done"
    assert not folder.exists()
