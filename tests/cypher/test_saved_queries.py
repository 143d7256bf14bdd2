"""The queries that users run in Browser, and those of the manual."""

import random
import re

import pytest

from support import ROOT
from umlsim_cypher.browser import pair_query
from umlsim_cypher.browser.saved import EXAMPLES, TITLES, saved_queries
from umlsim_cypher.library import QUERIES

IN_THE_MANUAL = re.findall(
    r"```cypher\n(.*?)\n```", (ROOT / "docs" / "graph.md").read_text("utf-8"), re.DOTALL
)
INFARCTION, ANGINA = EXAMPLES["a"], EXAMPLES["b"]


@pytest.fixture(scope="module")
def stored(db, hp, tmp_path_factory):
    (file := tmp_path_factory.mktemp("vectors") / "two.vec").write_text(
        f"2 2\n{INFARCTION} 1 0\n{ANGINA} 1 1\n"
    )
    hp.add_vectors("saved", file)
    hp.nearest(INFARCTION, "lin", k=3, store="saved nearest")
    hp.score([ANGINA], [INFARCTION], "wup", store="saved pair")
    hp.add_sets("patients", {"anna": ["Tall stature", "Lens subluxation", "Seizure", ANGINA]})
    hp.add_sets("diseases", {"OMIM:154700": ["Ectopia lentis", "Tall stature", INFARCTION]})
    yield
    hp.drop("sets", "patients")
    hp.drop("sets", "diseases")
    hp.drop("vectors", "saved")
    db.drop_run("saved nearest")
    db.drop_run("saved pair")


def test_the_guide_and_the_manual_have_every_saved_query():
    assert set(TITLES) == {file.stem for file in QUERIES.glob("*.cypher")}
    for saved in saved_queries():
        assert saved.statement in IN_THE_MANUAL
        assert set(re.findall(r"\$(\w+)", saved.statement)) <= set(EXAMPLES)


@pytest.mark.parametrize("query", IN_THE_MANUAL, ids=range(len(IN_THE_MANUAL)))
def test_each_query_of_the_manual_finds_something(query, db, stored):
    assert len(db.cypher(query, EXAMPLES | {"vectors": "saved"})) > 0


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("heart attack", ["Myocardial infarction"]),
        (" SEIZURE ", ["Seizure"]),
        ("myocard infarct", ["Myocardial infarction"]),
        ("abnormal CD4/CD8 ratio", ["Abnormal CD4:CD8 ratio"]),
        ('"ataxia (\\', ["Ataxia"]),
        ("ataxia OR xyzzy", []),
        ("*:*", []),
        ("", []),
    ],
)
def test_find_concept_takes_any_text(text, first, db, hp):
    assert [row["name"] for row in db.graph.rows("find_concept", taxonomy="hp", text=text)][:1] == first


def test_the_picture_joins_the_pair_through_each_lcs(db, hp):
    ids = db.cypher("MATCH (c:Concept) WHERE c.`hp.depth` > 5 RETURN c.id AS id ORDER BY id")["id"].tolist()
    choose = random.Random(0).choice
    pairs = [(choose(ids), choose(ids)) for _ in range(40)] + [(ANGINA, ANGINA), (ANGINA, "HP:0000001")]
    twins = """MATCH (a)-[:IS_A {taxonomy: 'hp'}]->()<-[:IS_A {taxonomy: 'hp'}]-(b) WHERE a.`hp.depth` = 12
        WITH a, b, count(*) AS parents WHERE parents > 1 RETURN a.id, b.id LIMIT 5"""
    pairs += db.cypher(twins).to_numpy().tolist()
    most = 0
    for a, b in pairs:
        rows = db.graph.rows("lcs_picture", taxonomy="hp", a=a, b=b)
        assert {row["lcs"]["id"]: len(row["edges"]) for row in rows} == {c.id: c.steps for c in hp.lcs(a, b)}
        assert {(row["route"][0]["id"], row["route"][-1]["id"]) for row in rows} == {(a, b)}
        most = max(most, len(rows))
    assert most > 1
    assert db.cypher(pair_query("hp", "$b", "' OR true //")).empty


def test_stored_neighbours_are_the_runs(db, hp, stored):
    rows = db.graph.rows("stored_neighbours", taxonomy="hp", id=INFARCTION)
    nearest = hp.nearest(INFARCTION, "lin", k=3)
    assert [(row["id"], row["score"]) for row in rows if row["run"].startswith("saved ")] == [
        *zip(nearest["id"], nearest["score"], strict=True),
        (ANGINA, hp.similarity(ANGINA, INFARCTION, "wup")),
    ]


def test_two_sets_score_in_cypher_as_in_python(db, hp, stored):
    (row,) = db.graph.rows("set_scores", **EXAMPLES)
    sets = [[hp.members(name)["id"]] for name in ("patients", "diseases")]
    assert row == pytest.approx({how: hp.score_sets(*sets, "lin", how)["score"][0] for how in row})
    assert set(row) == {"bma", "pooled", "max", "average"}


def test_the_picture_of_two_sets_has_each_best_match(db, hp, stored):
    rows = db.cypher(hp.set_query("anna", "154700", within="patients", against="diseases"))
    assert [(a["name"], b and b["name"]) for a, b in zip(rows["a"], rows["b"], strict=True)] == [
        ("Tall stature", "Tall stature"),
        ("Lens subluxation", "Ectopia lentis"),
        ("Angina pectoris", "Myocardial infarction"),
        ("Seizure", None),
    ]
