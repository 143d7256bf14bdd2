"""The routes that explain, compare and cluster sets."""

import pytest

SETS = {"p": ["Square", "Tile"], "q": ["Square"], "r": ["S:rhombus"], "none": ["nothing"]}


def test_explain_sets(api, shapes):
    body = {"a": ["Rectangle", "nothing"], "b": "p", "against": SETS, "svg": True}
    why = api.post("/explain_sets", json=body).json()
    assert why["score"] == pytest.approx(sum(row["contribution"] for row in why["rows"]))
    assert why["score"] == shapes.explain_sets(["Rectangle"], SETS["p"]).score
    assert (why["b"]["id"], why["rows"][0]["match_name"], why["svg"][:4]) == ("p", "Square", "<svg")


def test_set_matrix(api):
    square = api.post("/set_matrix", json={"sets": SETS}).json()
    assert (square["rows"], square["scores"][0][0], square["scores"][0][3]) == (list(SETS), 1, None)
    nearest = api.post("/set_matrix", json={"sets": SETS, "k": 1}).json()
    assert [row["b"] for row in nearest["rows"]][:2] == ["q", "p"]


def test_cluster(api):
    found = api.post("/cluster", json={"items": SETS, "groups": 2, "svg": True}).json()
    assert [row["group"] for row in found["rows"]] == [1, 1, 2, None]
    assert "<svg" in found["svg"]
    assert "limit" in api.post("/cluster", json={"items": ["Square"] * 3_000}).text


def test_a_name_is_never_a_path(api, tmp_path):
    file = tmp_path / "sets.csv"
    file.write_text("set,concept\np,Square\n")
    asked = {
        "/explain_sets": {"a": str(file), "b": ["Square"]},
        "/set_matrix": {"sets": str(file)},
        "/cluster": {"items": str(file)},
    }
    for route, body in asked.items():
        assert api.post(route, json=body).is_client_error


def test_no_route_takes_a_collections_name_for_a_path(api, tmp_path):
    file = tmp_path / "sets.csv"
    file.write_text("set,concept\none,Square\ntwo,Tile\n")
    path = str(file)
    for route, body in [
        ("/rank_sets", {"query": ["Tile"], "sets": path}),
        ("/rank_sets", {"query": path, "sets": {"one": ["Tile"]}}),
        ("/explain_sets", {"a": ["Tile"], "b": "one", "against": path}),
        ("/explain_sets", {"a": "one", "b": ["Tile"], "within": path}),
        ("/set_matrix", {"sets": path}),
        ("/set_matrix", {"sets": {"one": ["Tile"]}, "against": path}),
        ("/cluster", {"items": path}),
    ]:
        assert api.post(route, json=body).status_code == 404, body
