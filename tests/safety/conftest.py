"""These tests kill their server and empty its database, so it is not the session's."""

import multiprocessing
import shutil
from functools import cache
from types import SimpleNamespace

import pytest

import umlsim
from safety import scenes
from umlsim_cypher.managed import ManagedServer


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    return scenes.write_releases(tmp_path_factory.mktemp("releases"))


@pytest.fixture(scope="session")
def own_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("safety")
    yield folder
    ManagedServer(folder).stop()


@pytest.fixture(scope="session")
def children():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["umlsim.client.database", "umlsim.store.loading", "pytest"])
    return context


@pytest.fixture
def empty(own_home, monkeypatch):
    monkeypatch.setenv("UMLSIM_HOME", str(own_home))
    scenes.for_short_lives(monkeypatch)
    with umlsim.connect() as db:
        _clear(db, own_home)
        yield db


def _clear(db, home):
    db.cypher("MATCH (n) WHERE NOT n:UmlsimStore DETACH DELETE n")
    shutil.rmtree(home / "snapshots", ignore_errors=True)


@pytest.fixture
def db(empty, releases):
    """Holds the vocabulary and taxonomy `base`, the IC `clinic` and the run `kept`."""
    scenes.set_up(empty, releases)
    return empty


@pytest.fixture(scope="session")
def states(own_home, releases):
    """The state that a command leaves when nothing disturbs it; for None, the state before any."""

    @cache
    def after(command):
        with umlsim.connect() as db:
            _clear(db, own_home)
            scenes.set_up(db, releases)
            if command:
                scenes.COMMANDS[command](db, releases)
            state = SimpleNamespace(in_use=scenes.in_use(db), contents=scenes.contents(db))
            _clear(db, own_home)
            return state

    return after


@pytest.fixture
def trial(empty, states, releases, own_home):
    """Sets the database up for a command. What it returns checks the outcome of that command's failure."""

    def begin(command):
        before, after = states(None), states(command)
        scenes.set_up(empty, releases)

        def check(took_effect=False):
            expected = after if took_effect else before
            assert scenes.in_use(empty) == expected.in_use
            scenes.sweep(empty)
            assert scenes.contents(empty) == expected.contents
            scenes.COMMANDS[command](empty, releases)
            assert scenes.in_use(empty) == after.in_use
            assert scenes.contents(empty) == after.contents
            assert scenes.stray_files(empty, own_home) == []

        assert before.in_use != after.in_use
        return check

    return begin
