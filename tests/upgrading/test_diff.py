"""`diff` gives the same changes from loaded vocabularies, from files and from an upgrade's record."""

import json

import pandas as pd
import pytest

import umlsim
from releases import OLD
from safety.scenes import command_line

CHANGES = [
    ["U:11", "added", "", "lobe of lung"],
    ["U:12", "added", "", "artery"],
    ["U:13", "added", "", "vein"],
    ["U:10", "retired", "humour", ""],
    ["U:9", "retired", "vessel", "U:12, U:13"],
    ["U:5", "merged", "heart valve", "U:4"],
    ["U:8", "merged", "lobe", "U:11"],
    ["U:7", "renamed", "airway", "bronchus"],
    ["U:6", "moved", "U:2", "U:3"],
]


def test_concepts(db, organs, fresh, files):
    written = db.graph.bookmark()
    ways = [db.diff("organs", "fresh"), db.diff("organs", files[1]), db.diff(*map(str, files))]
    assert db.graph.bookmark() == written
    with pytest.raises(umlsim.NotFound, match="has not been through an upgrade"):
        db.diff("organs")
    assert db.vocabularies().set_index("name")["concepts"]["organs"] == len(OLD)
    db.upgrade(files[1])
    for changes in [*ways, db.diff("organs")]:
        assert list(changes.columns) == ["id", "change", "before", "after"]
        assert changes.fillna("").to_numpy().tolist() == CHANGES
        assert changes.attrs["before"] == "organs 1"
    assert db.diff("organs", "fresh").empty


def test_scores_and_their_reasons(db, organs, fresh, new_file):
    pairs = [("U:6", "U:7"), ("U:4", "U:5"), ("U:2", "U:3"), ("U:10", "U:2")]
    a, b = zip(*pairs, strict=True)
    organs.score(a, b, "path", store="organs paths")
    organs.score(["U:4"], ["U:2"], "lin:ic=seco", store="organs lin")
    beside = db.diff("organs", "fresh", run="organs paths")
    db.upgrade(new_file, force=True)
    pd.testing.assert_frame_equal(db.diff(run="organs paths"), beside)
    assert beside[["a_id", "before", "after"]].fillna(-1).to_numpy().tolist() == [
        ["U:4", 1 / 3, 1],
        ["U:6", 1 / 5, 1 / 3],
        ["U:10", 1 / 3, -1],
    ]
    assert beside["why"].tolist() == [
        "the common ancestor was heart and is now valve; heart valve was merged into valve",
        "the common ancestor was body and is now lung; pleura has other parents",
        "humour is retired",
    ]
    assert len(db.diff(run="organs paths", k=1)) == 1
    # Seco's IC is 1 - log(descendants) / log(concepts): 5 of 10 before, and 4 of 9 after.
    assert db.diff(run="organs lin")["why"].item() == "heart had an IC of 0.301 and now has 0.369"


def test_refusals(db, organs, fresh):
    fresh.score(["U:2"], ["U:3"], store="fresh pair")
    for arguments, error, cause in [
        ({}, umlsim.InputError, "Name two releases"),
        ({"before": "organs", "after": "nothing"}, umlsim.NotFound, "no vocabulary named 'nothing'"),
        ({"before": "organs", "after": "nothing.obo"}, umlsim.InputError, "nothing.obo"),
        (
            {"before": "organs", "after": "fresh", "run": "fresh pair"},
            umlsim.InputError,
            "name that one first",
        ),
        ({"before": "organs", "after": "fresh", "k": 0}, umlsim.InputError, "k"),
    ]:
        with pytest.raises(error, match=cause):
            db.diff(**arguments)


def test_the_commands(db, organs, new_file):
    db.cypher("MATCH (c:Concept {vocabulary: 'organs', id: 'U:9'}) CREATE (:Mine)-[:HAS]->(c)")
    preview = command_line("upgrade", new_file, "--dry-run", "--format", "json")
    assert json.loads(preview.stdout)[-1]["id"] == "U:9"
    assert "need --force" in preview.stderr
    done = command_line("upgrade", new_file, "--successor", "U:9=U:12")
    assert done.returncode == 0, done.stderr
    assert "U:9,retired,vessel" in command_line("diff", "organs", "--format", "csv").stdout
