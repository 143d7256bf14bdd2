"""The routes that compare measures with ratings give what the client gives."""

import pandas as pd
import pytest

from support import write_obo
from umlsim.io.cells import json_value

RATED = {
    "a": ["Square", "Square", "Square", "Tile", "Polygon", "Tile"],
    "b": ["Rectangle", "Golden rectangle", "S:gem", "S:gem", "Quadrilateral", "Shape"],
    "rating": [5, 4, 1, 2, 3.5, None],
}
MINE = [0.9, 0.7, 0.2, 0.1, None, 0.3]


@pytest.mark.parametrize("call", ["evaluate", "compare"])
def test_measures_and_scores_made_elsewhere(api, shapes, call):
    answer = api.post(f"/{call}", json=RATED | {"measures": ["wup", "jcn"], "scores": {"mine": MINE}}).json()
    expected = getattr(shapes, call)(pd.DataFrame(RATED | {"mine": MINE}), ["wup", "jcn"], scores="mine")
    assert len(answer["rows"]) == 3 and answer["rows"] == json_value(expected.to_dict("records"))
    assert any("no rating" in note for note in answer["notes"])


def test_a_sweep(api, db, tmp_path):
    parents = {"W:1": [], "W:2": ["W:1"], "W:3": ["W:2"]}
    names = {"W:1": "organ", "W:2": "heart", "W:3": "valve"}
    swept = db.load(write_obo(tmp_path / "swept.obo", parents, names), "swept")
    (tmp_path / "matrix").write_text("1: 2 3\n2: 1 3\n")
    (tmp_path / "index").write_text("heart 1 0 7\nvalve 2 7 7\n")
    try:
        swept.add_matrix("words", tmp_path / "matrix", tmp_path / "index")
        body = {"a": ["W:1", "W:2"], "b": ["W:2", "W:3"], "rating": [2, 1], "taxonomy": "swept"}
        answer = api.post(
            "/sweep", json=body | {"measures": ["vector-path:matrix=words"], "thresholds": [0.9]}
        )
    finally:
        db.drop_vocabulary("swept", force=True)
    assert [row["threshold"] for row in answer.json()["rows"] if not row["auto"]] == [0.9]


@pytest.mark.parametrize(
    ("change", "words"),
    [({"rating": [1]}, "'rating' has 1 values"), ({"scores": {"a": MINE}}, "cannot be named 'a'")],
)
def test_lists_that_do_not_fit_are_refused(api, change, words):
    response = api.post("/evaluate", json=RATED | change)
    assert response.status_code == 422 and words in response.json()["error"]["message"]
