"""An upgrade that dies leaves the old release or the new, and each of the user's links exactly once."""

import multiprocessing
import os
import signal

import psutil
import pytest

import umlsim
from releases import CARRIED, write_both
from safety import scenes, upgrade_scene
from umlsim_cypher import handover

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="needs Linux's signals")

WHOLE = [list(range(upgrade_scene.LINKS)), [id for id in CARRIED if id != "U:5"]]
# The query after which the process dies, its how-manieth run, whether pages are tiny, and the outcome.
POINTS = [
    ("taxonomy/edges", 1, False, "old"),
    ("run/edges", 1, False, "old"),
    ("handover/prepare", 1, True, "old"),
    ("handover/finish", 1, False, "old"),  # inside the transaction that puts the new release in use
    ("handover/cancel", 1, False, "new"),
    ("handover/links", 6, True, "new, with links on their way"),
    ("sweep/outgoing", 1, True, "new"),
    ("sweep/vocabulary", 1, True, "new"),
]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return write_both(tmp_path_factory.mktemp("organs"))


@pytest.fixture(scope="module")
def children():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["umlsim.client.database", "umlsim.store.upgrading.upgrade", "pytest"])
    return context


@pytest.fixture(scope="module")
def undisturbed():
    """Filled by the first test: what is in use, and the whole graph, in the old state and the new."""
    return {}


@pytest.fixture
def expected(empty, files, undisturbed):
    if not undisturbed:
        upgrade_scene.set_up(empty, files[0])
        undisturbed["old"] = upgrade_scene.in_use(empty), scenes.contents(empty)
        empty.upgrade(files[1])
        undisturbed["new"] = upgrade_scene.in_use(empty), scenes.contents(empty)
        assert undisturbed["old"][0] != undisturbed["new"][0]
        empty.drop_vocabulary("organs", force=True)
        empty.cypher("MATCH (p:Patient) DELETE p")
    upgrade_scene.set_up(empty, files[0])
    return undisturbed


@pytest.mark.parametrize(("query", "times", "small", "outcome"), POINTS)
def test_the_process_is_killed(query, times, small, outcome, empty, expected, files, children, own_home):
    arguments = query, times, small, files[1], dict(os.environ)
    child = children.Process(target=upgrade_scene.die_after, args=arguments)
    child.start()
    child.join(120)
    assert child.exitcode == -signal.SIGKILL

    in_use, contents = expected[outcome[:3]]
    assert upgrade_scene.in_use(empty) == in_use
    *own, on_their_way = upgrade_scene.own_graph(empty)
    assert own == WHOLE
    assert bool(on_their_way) == outcome.endswith("on their way")
    scenes.sweep(empty)
    assert scenes.contents(empty) == contents
    if outcome == "old":
        empty.upgrade(files[1])
        assert scenes.contents(empty) == expected["new"][1]
    assert scenes.stray_files(empty, own_home) == []


def test_the_old_release_stays_until_its_links_can_move(empty, expected, files, monkeypatch):
    def refuse(*_):
        raise umlsim.ServerError("Neo4j: out of memory")

    with upgrade_scene.tiny_pages(), monkeypatch.context() as patches:
        patches.setattr(handover, "finish", refuse)
        empty.upgrade(files[1])
        with pytest.raises(umlsim.ServerError, match="could not be cleared up"):
            empty.upgrade(files[1], force=True)
        *own, on_their_way = upgrade_scene.own_graph(empty)
        assert own == WHOLE and on_their_way
    scenes.sweep(empty)
    assert scenes.contents(empty) == expected["new"][1]
