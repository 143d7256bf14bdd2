"""Results that could mislead: infinite means, ambiguous members, and lists of neighbours that stop short."""

import pytest
from fastapi.testclient import TestClient

from support import write_obo
from umlsim import InputError, LimitExceeded
from umlsim.scoring import nearest
from umlsim.web.app import create_app
from umlsim.web.service import Service

HEART, MIND, OTHER = "M:2", "M:3", "M:4"
LEAVES = [f"M:{number}" for number in range(100, 190)]
NAMES = {"M:20": "ASD", "M:30": "ASD", "M:21": "twin", "M:31": "twin", "M:22": "Murmur", "M:32": "Mania"}


@pytest.fixture(scope="module")
def tree(db, tmp_path_factory):
    parents = {"M:1": [], HEART: ["M:1"], MIND: ["M:1"], OTHER: ["M:1"]}
    parents |= {id: [HEART if id.startswith("M:2") else MIND] for id in NAMES}
    parents |= {id: [OTHER] for id in LEAVES}
    yield db.load(write_obo(tmp_path_factory.mktemp("tree") / "tree.obo", parents, NAMES), "meaning")
    db.drop_vocabulary("meaning")


@pytest.mark.parametrize("measure", ["jcn", "batet"])
def test_a_mean_of_infinite_scores_is_refused(tree, measure):
    sets = {"poor": ["M:20", "M:100"], "same": ["M:20", "M:22"]}
    with pytest.raises(InputError, match="jcn:distance"):
        tree.rank_sets(sets["same"], sets, measure)
    assert tree.rank_sets(sets["same"], sets, "jcn:distance")["id"].tolist() == ["same", "poor"]
    assert tree.rank_sets(["M:21"], sets, measure)["id"].tolist() == ["same", "poor"]


@pytest.mark.parametrize("combine", ["bma", "pooled", "max", "average", "simui", "simgic"])
def test_an_ambiguous_member_has_one_sense_in_each_pair_of_sets(tree, combine):
    given = [["ASD"], ["ASD"], ["ASD", "M:30"], ["ASD"]]
    meant = [["M:20"], ["M:30"], ["M:30"], ["M:20"]]
    others = [["M:20", "M:30"], ["M:31", "M:100"], ["M:31"], ["twin"]]
    expected = tree.score_sets(meant, [*others[:3], ["M:21"]], "path", combine)["score"].tolist()
    found = tree.score_sets(given, others, "path", combine)
    assert found["score"].tolist() == expected
    assert tree.score_sets(others, given, "path", combine)["score"].tolist() == expected
    assert "taken as M:30" in found["note"][1]


@pytest.mark.parametrize(("measure", "above"), [("path", 0.3), ("cdist:distance", 2.5), ("upath", 0.3)])
def test_above_without_k_gives_all_that_pass(tree, measure, above):
    found = tree.nearest("M:100", measure, above=above)
    assert found["id"].tolist() == [OTHER, "M:1", *LEAVES[1:]]
    assert len(tree.nearest("M:100", measure, 3, above=above)) == 3
    assert len(tree.nearest("M:100", measure)) == 10
    assert tree.nearest_all(measure, above=above).equals(tree.nearest_all(measure, 1000, above=above))


def test_all_that_pass_are_still_limited(tree):
    with pytest.raises(LimitExceeded, match="Give k"):
        nearest.NeighboursJob(tree._engine, "path", None, nearest.Among(), 0.3).collect(1000)


def test_nearest_says_which_concept_a_text_named(tree):
    found = tree.nearest("murmur ")
    assert found.attrs["concepts"] == [{"id": "M:22", "name": "Murmur"}]
    assert "names Murmur (M:22)" in found.attrs["notes"][0]
    assert tree.nearest("M:22").attrs["notes"] == []


def test_above_without_k_over_http(db, tree):
    api = TestClient(create_app(Service(db, None), None, ""))
    asked = {"taxonomy": tree.name, "measure": "path", "above": 0.3}
    assert len(api.get("/api/nearest", params=asked | {"concept": "M:100"}).json()["rows"]) == 91
    rows = api.post("/api/nearest_all", json=asked).json()["rows"]
    assert len(rows) == len(tree.nearest_all("path", 1000, above=0.3))
