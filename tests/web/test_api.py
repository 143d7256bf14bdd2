"""The HTTP API gives what the client gives, and refuses what it should."""

import json
import os
import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest
from filelock import FileLock

from awkward import AWKWARD, SHAPES
from served import SERVE
from support import write_obo
from umlsim.io.cells import json_value
from umlsim.snapshot.cache import cache_folder
from umlsim.web import limits
from umlsim_cypher.managed import ManagedServer

PAIR = {"a": "Square", "b": "Golden rectangle"}


def strict(response):
    """The body, which must be JSON that any parser reads."""
    assert response.status_code == 200, response.text
    return json.loads(response.text, parse_constant=pytest.fail)


def records(frame):
    return json_value(frame.to_dict("records"))


def problem(response):
    return response.status_code, response.json()["error"]["type"]


def test_one_score(api):
    answer = strict(api.get("/similarity", params=PAIR | {"measure": "wup"}))
    assert (answer["score"], answer["a_id"], answer["b_id"]) == (0.8, "S:square", "S:golden")
    assert (answer["a_name"], answer["b_name"]) == ("Square", "Golden rectangle")
    assert (answer["taxonomy"], answer["measures"], answer["note"]) == ("shapes", ["wup"], "")
    assert strict(api.get("/similarity?a=Tile&b=Tile&measure=jcn"))["score"] == "inf"


@pytest.mark.parametrize("repeats", [1, 2000])  # large tables are written by other code
def test_many_scores(api, shapes, server_log, repeats):
    a, b = ["Square", "Tile", "no such", None] * repeats, ["Diamond", "Tile", "Tile", "Tile"] * repeats
    body = {"a": a, "b": b, "measures": ["lin", "jcn"]}
    expected = shapes.score(a, b, ["lin", "jcn"])
    assert strict(api.post("/score", json=body | {"names": False}))["rows"] == records(expected)
    answer = strict(api.post("/score", json=body))
    names = {"a_name": ["Square", "Tile", None, None] * repeats, "b_name": shapes.names(expected["b_id"])}
    assert answer["rows"] == records(expected.assign(**names))
    assert [row["jcn"] for row in answer["rows"][1:4]] == ["inf", None, None]
    assert answer["summary"].startswith("Scored") and "Scored" not in server_log.read_text()


def test_a_large_answer_has_names_only_if_asked(api):
    many = ["Tile"] * (limits.NAMED_UNASKED + 1)
    plain = strict(api.post("/score", json={"a": many, "b": many}))
    assert "a_name" not in plain["rows"][0] and '"names": true' in plain["notes"][0]
    assert (
        strict(api.post("/score", json={"a": many, "b": many, "names": True}))["rows"][0]["a_name"] == "Tile"
    )


def test_a_code_may_come_as_a_number(api):
    (row,) = strict(api.post("/score", json={"a": [22298006], "b": ["Tile"]}))["rows"]
    assert row["a"] == "22298006"


def test_a_matrix(api, shapes):
    rows, columns = ["Square", "Tile", "no such"], ["Tile", "Rectangle"]
    body = {"rows": rows, "columns": columns, "measure": "jcn"}
    answer = strict(api.post("/matrix", json=body))
    assert answer["scores"] == json_value(shapes.matrix(rows, columns, "jcn").to_numpy().tolist())
    assert (answer["rows"], answer["scores"][1][0], answer["scores"][2]) == (rows, "inf", [None, None])
    assert answer["notes"] == ["'no such' is not in shapes"]
    above = strict(api.post("/matrix", json=body | {"above": 100}))
    assert above["rows"] == [{"a": "Tile", "b": "Tile", "score": "inf"}]
    assert strict(api.post("/matrix", json={"rows": []}))["scores"] == []


def test_neighbours(api, shapes):
    options = {"measure": "path", "k": 3, "under": "Polygon"}
    expected = records(shapes.nearest("Square", **options))
    assert strict(api.get("/nearest", params=options | {"concept": "Square"}))["rows"] == expected
    among = strict(
        api.post("/nearest", json={"concept": "Square", "candidates": ["Tile"], "measure": "path"})
    )
    assert among["rows"] == [{"id": "S:tile", "name": "Tile", "score": 0.5}]
    assert strict(api.get("/nearest?concept=Square&candidates=Tile&candidates=Tile&measure=path")) == among
    every = shapes.nearest_all(**options)
    named = every.assign(a_name=shapes.names(every["a_id"]), b_name=shapes.names(every["b_id"]))
    assert strict(api.post("/nearest_all", json=options))["rows"] == records(named)


def test_sets(api, shapes):
    a, b = [["Square", "Tile"], ["no such"]], [["Rectangle"], ["Tile"]]
    scored = strict(api.post("/score_sets", json={"a": a, "b": b, "combine": "max"}))
    assert scored["rows"] == records(shapes.score_sets(a, b, combine="max"))
    sets = {"tiles": ["Tile"], "boxes": ["Square", "Rectangle"]}
    ranked = strict(api.post("/rank_sets", json={"query": ["Square"], "sets": sets}))
    assert ranked["rows"] == records(shapes.rank_sets(["Square"], sets))
    assert ranked["rows"][0]["id"] == "boxes"


def test_reading(api, db, shapes):
    def column(route, name="id", **params):
        return [row[name] for row in strict(api.get(route, params=params))["rows"]]

    assert column("/lcs", **PAIR) == ["S:rectangle"]
    assert column("/path", **PAIR) == ["S:square", "S:rectangle", "S:golden"]
    assert column("/ancestors", concept="Tile") == ["S:tile", "S:shape"]
    assert column("/find", text="sqare") == ["S:square"]
    assert column("/concept", concept="Diamond") == ["S:gem", "S:rhombus"]
    assert "lin" in column("/measures", "measure") and "sanchez" in column("/registered", "name")
    assert column("/vocabularies", "name") == list(db.vocabularies()["name"])
    assert column("/runs", "name") == list(db.runs()["name"])
    assert [row["name"] for row in strict(api.get("/taxonomies"))["rows"] if row["default"]] == ["shapes"]


def test_a_concept_with_its_stored_neighbours(api, db, shapes):
    shapes.nearest_all("path", k=1, store="shapes_near")
    shapes.score(["Tile"], ["Rectangle"], "path", store="shapes_pair")
    try:
        (concept,) = strict(api.get("/concept?concept=Rectangle"))["rows"]
    finally:
        db.drop_run("shapes_near")
        db.drop_run("shapes_pair")
    assert [one["text"] for one in concept["definitions"]] == ["Four right angles."]
    assert [one["name"] for one in concept["parents"]] == ["Quadrilateral"]
    assert [one["name"] for one in concept["children"]] == ["Golden rectangle", "Square"]
    stored = [(one["run"], one["id"], one["score"]) for one in concept["stored"]]
    assert stored == [("shapes_near", "S:golden", 0.5), ("shapes_pair", "S:tile", 0.2)]


def settled(api, **params):
    deadline = time.monotonic() + 240
    while (row := strict(api.get("/standings", params=params))["rows"][0])["state"] == "preparing":
        assert time.monotonic() < deadline
    return row


@pytest.mark.parametrize(("measure", "sign"), [("wup", 1), ("jcn:distance", -1)])
def test_a_standing_is_the_share_of_pairs_that_are_less_close(api, shapes, measure, sign):
    row = settled(api, measure=measure, **PAIR)
    every = shapes.matrix(list(SHAPES), measure=measure).to_numpy()
    assert row["score"] == shapes.similarity(*PAIR.values(), measure)
    assert row["percentile"] == pytest.approx(100 * np.mean(sign * every < sign * row["score"]), abs=3)


def test_a_measure_that_cannot_be_used_says_why(api):
    row = settled(api, measure="lin:ic=absent", **PAIR)
    assert row["state"] == "unavailable" and "no IC named 'absent'" in row["note"]


@pytest.mark.parametrize("id", AWKWARD)
def test_the_offered_cypher_runs(api, db, id):
    why = strict(api.get("/explain", params={"a": id, "b": "Square"}))
    assert (why["a"]["name"], why["lcs"]) == (AWKWARD[id], ["S:polygon"])
    (route,) = db.cypher(why["cypher"])["route"]
    assert [node["id"] for node in route] == why["path"] == [id, "S:polygon", "S:regular", "S:square"]


def test_typed_errors(api):
    unknown = api.get("/similarity?a=Sqare&b=Tile")
    assert problem(unknown) == (404, "UnknownConcept") and unknown.json()["error"]["suggestions"] == [
        "Square"
    ]
    assert problem(api.get("/similarity", params=PAIR | {"measure": "nope"})) == (404, "NotFound")
    assert problem(api.get("/similarity", params=PAIR | {"taxonomy": "nope"})) == (404, "NotFound")
    assert problem(api.get("/nothing")) == (404, "NotFound")
    as_json = {"content-type": "application/json"}
    for response in [
        api.get("/similarity?a=Square"),
        api.get("/nearest?concept=Square&k=0"),
        api.get("/picture", params=PAIR | {"format": "dot"}),
        api.post("/score", json={"a": ["Square"], "b": []}),
        api.post("/score", json={"a": [["Square"]], "b": ["Tile"]}),
        api.post("/score", content=b"{", headers=as_json),
    ]:
        assert problem(response) == (422, "InputError"), response.text
    half_a_character = rb'{"a": ["\ud800"], "b": ["Tile"], "taxonomy": "\ud800"}'
    assert api.post("/score", content=half_a_character, headers=as_json).status_code in (404, 422)


@pytest.mark.parametrize(
    ("method", "address", "body", "status", "words"),
    [
        ("GET", "/similarity?a=Tile&b=Tile&measures=wup", None, 422, "no 'measures' in its query string"),
        ("GET", "/lcs?a=Tile&b=Tile&taxnomy=hp", None, 422, "It takes: a, b, taxonomy."),
        ("GET", "/similarity?a=Tile&b=Tile&measure=wup&measure=lin", None, 422, "only one 'measure'"),
        ("POST", "/score?taxonomy=hp", {"a": [], "b": []}, 422, "no 'taxonomy' in its query string"),
        ("POST", "/score", {"A": [], "b": []}, 422, "takes no 'A'"),
        ("POST", "/score", None, 422, "Content-Type: application/json"),
        ("POST", "/matrix", {"rows": [], "above": False}, 422, "above: Input should be a valid number"),
        ("GET", "/score", None, 405, "which are POST"),
        ("GET", "/", None, 404, "/openapi.json"),
    ],
)
def test_a_slip_is_named_and_never_passed_over(api, method, address, body, status, words):
    response = api.request(method, address, json=body)
    assert response.status_code == status and words in response.json()["error"]["message"]


def test_a_request_can_neither_store_nor_name_a_file(api, db, tmp_path):
    stored = api.post("/score", json={"a": ["Square"], "b": ["Tile"], "store": "sneaked"})
    assert problem(stored) == (422, "InputError") and "sneaked" not in set(db.runs()["name"])
    (tmp_path / "sets.csv").write_text("set,concept\none,Tile\n")
    from_file = api.post("/rank_sets", json={"query": ["Tile"], "sets": str(tmp_path / "sets.csv")})
    assert problem(from_file) == (404, "NotFound")  # a text is only ever a collection's name
    assert api.get(api.base_url.copy_with(raw_path=b"/static/%2e%2e/app.py")).status_code == 404


def test_limits(api):
    def chunks():
        yield from [b" " * 2**20] * (1 + limits.BODY_BYTES // 2**20)

    many = ["x"] * 10_001
    for response in [
        api.post("/score", json={"a": ["x"] * (limits.ITEMS + 1), "b": []}),
        api.post("/matrix", json={"rows": many}),
        api.post("/score_sets", json={"a": [many], "b": [many]}),
        api.post("/rank_sets", json={"query": many, "sets": {"one": many}}),
        api.get("/nearest?concept=Square&k=10001"),
        api.post("/score", content=b"".join(chunks())),
        api.post("/score", content=chunks(), headers={"content-type": "application/json"}),
    ]:
        assert problem(response) == (413, "LimitExceeded"), response.text


def test_the_host_header_is_checked(api):
    assert problem(api.get("/health", headers={"host": "elsewhere.example"})) == (403, "Forbidden")
    assert problem(api.get("/health", headers={"host": "localhost.example:80"})) == (403, "Forbidden")
    assert strict(api.get("/health", headers={"host": "LOCALHOST:9"}))["status"] == "ok"


def test_the_description_and_the_page_policy(api, url):
    assert {"/api/similarity", "/api/score", "/api/health"} <= strict(api.get(f"{url}/openapi.json"))[
        "paths"
    ].keys()
    assert api.get(f"{url}/docs").status_code == api.get(f"{url}/redoc").status_code == 404
    assert "default-src 'none'" in api.get(f"{url}/").headers["content-security-policy"]


def test_a_token_guards_all_but_health(guarded_url, token):
    with httpx.Client(base_url=f"{guarded_url}/api", timeout=120, trust_env=False) as client:
        assert strict(client.get("/health"))["status"] == "ok"
        for headers in {}, {"authorization": f"Bearer {token}x"}, {"authorization": "Bearer é".encode()}:
            refused = client.get("/taxonomies", headers=headers)
            assert (
                problem(refused) == (401, "Unauthorized") and refused.headers["www-authenticate"] == "Bearer"
            )
        allowed = client.get("/similarity?a=Tile&b=Tile", headers={"authorization": f"Bearer {token}"})
        assert strict(allowed)["score"] == 1


def test_serve_refuses_an_open_address_without_a_token_and_a_port_in_use(url):
    def refusal(*options):
        environment = os.environ | {"UMLSIM_TOKEN": ""}
        done = subprocess.run([*SERVE, *options], capture_output=True, text=True, env=environment, timeout=60)
        assert done.returncode == 1 and done.stderr.count("\n") == 1
        return done.stderr

    assert "Set UMLSIM_TOKEN" in refusal("--host", "0.0.0.0", "--port", "0")
    assert "Try another --port" in refusal("--port", url.rpartition(":")[2])


def test_slow_requests_hold_up_no_others(api, db, tmp_path):
    """More requests than there are threads wait for a table whose lock this test holds."""
    engine = db.load(write_obo(tmp_path / "slow.obo", {"L:1": [], "L:2": ["L:1"]}), "slow")._engine
    folder = cache_folder(engine.snapshot.entry.key)
    (folder / "adjacency.arrow").unlink(missing_ok=True)
    body = {"a": ["L:1"], "b": ["L:2"], "measures": ["upath"], "taxonomy": "slow"}
    with ThreadPoolExecutor(50) as pool:
        with FileLock(folder / "adjacency.lock"):
            waiting = [pool.submit(api.post, "/score", json=body) for _ in range(50)]
            for _ in range(30):
                assert strict(api.get("/similarity?a=Tile&b=Tile"))["score"] == 1
            assert strict(api.get("/health"))["status"] == "ok"
            assert not any(request.done() for request in waiting)
        assert {strict(request.result())["rows"][0]["upath"] for request in waiting} == {0.5}
    db.drop_vocabulary("slow")


def test_ctrl_c_does_not_wait_for_a_slow_request(shapes):
    folder = cache_folder(shapes._engine.snapshot.entry.key)
    body = {"a": ["Tile"], "b": ["Square"], "measures": ["upath"]}
    command = [*SERVE, "--port", "0", "-t", shapes.name]
    with (
        FileLock(folder / "adjacency.lock"),
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
    ):
        (folder / "adjacency.arrow").unlink(missing_ok=True)
        try:
            address = re.search(r"under (\S+)\. ", server.stderr.readline())[1]
            strict(httpx.get(f"{address}health", timeout=120, trust_env=False))
            with pytest.raises(httpx.ReadTimeout):
                httpx.post(f"{address}score", json=body, timeout=0.5, trust_env=False)
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=30)[1]
        finally:
            server.kill()


def test_it_outlives_a_restart_of_neo4j(api, db, home):
    assert ManagedServer(home).stop()
    response = api.get("/lcs", params=PAIR)
    assert problem(response) == (503, "ServerError") and "Neo4j is starting" in response.text
    deadline = time.monotonic() + 240
    while "retry-after" in response.headers:
        assert time.monotonic() < deadline
        time.sleep(int(response.headers["retry-after"]))
        response = api.get("/lcs", params=PAIR)
    assert [row["id"] for row in strict(response)["rows"]] == ["S:rectangle"]
    assert "shapes" in set(db.taxonomies()["name"])  # and the session's own connection follows
