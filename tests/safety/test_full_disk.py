"""A full disk harms nothing, and a transaction log that one has damaged can be repaired."""

import random

import psutil
import pytest

import umlsim
from safety import full_disk, scenes
from umlsim_cypher.managed import ManagedServer
from umlsim_cypher.managed.log_tail import repeated_tail

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="needs Linux's tmpfs and signals")
PAGE = 4096


@pytest.fixture
def small_home(tmp_path, monkeypatch):
    scenes.for_short_lives(monkeypatch)
    try:
        with full_disk.small_disk(tmp_path) as home:
            monkeypatch.setenv("UMLSIM_HOME", str(home))
            yield home
    except full_disk.CannotMount as error:
        pytest.skip(f"needs the right to mount a tmpfs: {error}")


def test_a_disk_that_fills_and_empties_leaves_the_data_whole(small_home, releases):
    fills = full_disk.Fills(small_home, releases)
    assert fills.run(seed=0, query="load/concepts")
    fills.release_reserved_room()
    assert "Neo4j could not write its files" in str(fills.run(seed=1, query="load/concepts"))

    # A user's own query finds the disk full. Room is back before anything stops the server.
    with umlsim.connect() as db:
        before = scenes.in_use(db)
        full_disk.fill(filler := small_home.parent / "filler")
        with pytest.raises(Exception, match="TransactionLogError"), db.graph.session() as session:
            session.run("CREATE (:Own {text: $text})", text="x" * 5 * PAGE).consume()
    filler.unlink()
    assert ManagedServer().stop()
    with umlsim.connect() as db:
        assert scenes.in_use(db) == before


def repeat_a_partial_write(log, after):
    """What Neo4j leaves if it shuts down once room is back: the bytes that had fitted, twice."""
    content = log.read_bytes()
    start = len(content) - len(content[after:].lstrip(b"\0"))
    log.write_bytes(content[:start] + 2 * content[start : start + 414])


@pytest.mark.parametrize("seed", range(20))
def test_only_a_repeated_write_is_found_at_the_end_of_a_log(seed):
    chance = random.Random(seed)
    committed = chance.randbytes(5_000) + b"\1"
    partial = b"\7" + chance.randbytes(chance.randint(8, 900)) + b"x" * chance.choice([1, 50])
    zeros = bytes(chance.randint(0, 9))
    assert repeated_tail(committed + partial + zeros + partial) == len(partial)
    assert repeated_tail(committed) == 0


@pytest.fixture
def lone_db(tmp_path, releases, monkeypatch):
    """In a home of its own, which no other test needs if the repair fails."""
    monkeypatch.setenv("UMLSIM_HOME", str(tmp_path / "home"))
    scenes.for_short_lives(monkeypatch)
    try:
        with umlsim.connect() as db:
            scenes.set_up(db, releases)
            yield db
    finally:
        ManagedServer().stop()


def test_a_damaged_log_is_named_copied_and_cut(lone_db):
    db = lone_db
    server = ManagedServer()
    before = scenes.contents(db)
    log = full_disk.newest_log(server)
    end = len(log.read_bytes().rstrip(b"\0"))
    db.cypher("UNWIND range(1, 100) AS n CREATE ()")
    process = psutil.Process(server.status().pid)
    process.kill()
    server.stop()
    repeat_a_partial_write(log, end)
    damaged = log.read_bytes()

    with pytest.raises(umlsim.ServerError, match=r"transaction log is damaged\. Run `umlsim db repair`"):
        server.start()
    assert log.read_bytes() == damaged
    done = scenes.command_line("db", "repair")
    assert done.returncode == 0, done.stderr
    (copy,) = server.home.glob("neo4j/transactions-before-repair-*")
    assert str(copy) in done.stderr
    assert (copy / "neo4j" / log.name).read_bytes() == damaged
    assert scenes.contents(db) == before

    db.cypher("CREATE (:Later)")
    assert server.repair() is None
    assert len(db.cypher("MATCH (n:Later) RETURN n")) == 1
