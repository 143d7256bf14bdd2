"""/openapi.json is whole and true: every reading call has a route, and answers keep to their schemas."""

import inspect
import json

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.specs.openapi.checks import positive_data_acceptance

import umlsim

SERVED_BY = {
    "browser_link": "explain",
    "default_taxonomy": "overview",
    "describe": "concept",
    "knows": "senses",
    "pair_query": "explain",
    "ping": "health",
    "require_known": "senses",
    "sample": "example",
    "score_pair": "similarity",
    "taxonomy": "taxonomies",
}
"""The calls whose route has another name."""
WRITING = ("add_", "drop", "load", "store_", "upgrade", "use_")
"""These change the database, which a request never does."""
STREAMING = ("stream_", "write_")
"""These give what another call gives, in parts or in a file."""
NOT_SERVED = {
    "close": "it concerns the connection",
    "one_revision": "every route does this",
    "cypher": "a request holds no Cypher",
    "py2neo": "a request holds no Cypher",
    "paper_tables": "it reads a folder",
}


def test_every_reading_call_has_a_route(described):
    routes = {path.removeprefix("/api/") for path in described["paths"]}
    calls = {
        name
        for owner in (umlsim.Database, umlsim.Taxonomy)
        for name, _ in inspect.getmembers(owner, inspect.isfunction)
        if not name.startswith(("_", *WRITING, *STREAMING))
    }
    assert SERVED_BY.keys() | NOT_SERVED.keys() <= calls
    assert {name for name in calls - NOT_SERVED.keys() if SERVED_BY.get(name, name) not in routes} == set()


def test_every_answer_has_a_schema(described):
    for path, operations in described["paths"].items():
        for operation in operations.values():
            assert all(body.get("schema") for body in operation["responses"]["200"]["content"].values()), path


def test_the_token_is_described(described, guarded_url):
    guarded = httpx.get(f"{guarded_url}/openapi.json", timeout=120, trust_env=False).json()
    assert guarded["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    assert (guarded["security"], described["security"]) == ([{"token": []}], [{"token": []}, {}])
    assert guarded["paths"]["/api/health"]["get"]["security"] == []


def test_the_routes_that_put_a_score_in_context(api, shapes):
    pair = {"a": "Square", "b": "Tile"}
    (row,) = api.get("/percentiles", params=pair | {"measure": "wup"}).json()["rows"]
    others = api.get("/random_scores?measure=wup").json()["scores"]
    assert row["score"] == shapes.similarity("Square", "Tile", "wup")
    assert row["percentile"] == pytest.approx(100 * sum(one < row["score"] for one in others) / len(others))
    assert row["tied"] == pytest.approx(100 * others.count(row["score"]) / len(others))
    assert api.get("/provenance?measure=lin").json()["measures"] == ["lin:ic=sanchez"]


def test_names_and_a_stored_run(api, db, shapes):
    rows = api.post("/names", json={"ids": ["S:tile", "Tile", None]}).json()["rows"]
    assert [row["name"] for row in rows] == ["Tile", None, None]
    shapes.score(["Tile"], ["Tile"], "jcn", store="shapes_exported")
    try:
        (edge,) = api.get("/export_run?name=shapes_exported").json()["rows"]
    finally:
        db.drop_run("shapes_exported")
    assert (edge["a_name"], edge["score"], edge["rank"]) == ("Tile", "inf", None)
    assert api.get("/export_run?name=shapes_exported").status_code == 404


def test_the_query_that_draws_two_sets(api, db, shapes):
    shapes.add_sets("drawn", {"one": ["Square"], "two": ["Tile"]})
    try:
        answer = api.get("/set_query?a=one&b=two&within=drawn&against=drawn").json()
        assert len(db.cypher(answer["cypher"])) > 0
    finally:
        shapes.drop("sets", "drawn", force=True)


CONCEPTS = ["Square", "Diamond", "S:markup", "Tile"]
"""Among them are an ambiguous term and a name with markup."""


def with_real_values(value, name=""):
    """Random text names nothing, and would be refused before any work was done."""
    if isinstance(value, dict):
        return {key: with_real_values(item, key) for key, item in value.items() if key != "source"}
    if isinstance(value, list):
        return [with_real_values(item, name) for item in value]
    if not isinstance(value, str) or name in ("combine", "format", "kind", "labels", "linkage"):
        return value
    return "jcn" if name.startswith("measure") else CONCEPTS[len(value) % len(CONCEPTS)]


def test_generated_requests_get_documented_answers(url, described):
    schema = schemathesis.openapi.from_dict(json.loads(json.dumps(described)))
    succeeded = set()
    for result in schema.get_all_operations():
        operation = result.ok()

        @settings(max_examples=4, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy())
        def check(case):
            for part in case.query, case.body:
                if isinstance(part, dict):
                    part.pop("taxonomy", None)  # the session's other taxonomies are large
            for _ in "as generated", "with real values":
                # A request can fit the schema and still be refused, as when two lists differ in length.
                response = case.call_and_validate(
                    base_url=url, excluded_checks=[positive_data_acceptance], timeout=120
                )
                if response.status_code == 200:
                    succeeded.add(case.path)
                case.query = with_real_values(case.query)
                case.body = with_real_values(case.body)

        check()
    assert {"/api/similarity", "/api/explain", "/api/concept", "/api/matrix"} <= succeeded
