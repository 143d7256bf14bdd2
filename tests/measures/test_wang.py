"""Wang's measure follows is-a and part-of links, each with its weight."""

import random

import pytest

import umlsim
from agreement import check_agreement
from support import ROOT

PROCESS, FUNCTION = "GO:0008150", "GO:0003674"
TERMS = {
    PROCESS: [],
    FUNCTION: [],
    "GO:1": [f"is_a: {PROCESS}"],
    "GO:2": [f"is_a: {PROCESS}", "relationship: part_of GO:1"],
    "GO:3": ["is_a: GO:1", "relationship: regulates GO:2"],
    "GO:4": [f"is_a: {FUNCTION}", "relationship: part_of GO:1"],
    "GO:5": ["is_a: GO:1", "relationship: part_of GO:1", "relationship: part_of GO:6"],
    "GO:6": [f"is_a: {PROCESS}", "relationship: part_of GO:5"],
}


def as_obo():
    stanzas = ("\n".join(["[Term]", f"id: {id}", f"name: term {id}", *links]) for id, links in TERMS.items())
    return "format-version: 1.2\n\n" + "\n\n".join(stanzas) + "\n"


@pytest.fixture(scope="module")
def go(db, tmp_path_factory):
    file = tmp_path_factory.mktemp("wang") / "go.obo"
    file.write_text(as_obo())
    yield db.load(file, "typed_go")
    db.drop_vocabulary("typed_go", force=True)


@pytest.fixture(scope="module")
def with_parts(db, go):
    return db.add_taxonomy("typed_go_parts", "typed_go", relations="is_a,part_of")


def test_a_part_counts_although_the_taxonomy_is_of_is_a_alone(go):
    # GO:2 gives itself 1, GO:1 0.6 and the root 0.8. GO:3 gives itself 1, GO:1 0.8 and the root 0.64.
    assert go.similarity("GO:2", "GO:3", "wang") == pytest.approx((1.4 + 1.44) / (2.4 + 2.44))
    assert go.similarity("GO:2", "GO:3", "wang:part_of=0") == pytest.approx(1.44 / (1.8 + 2.44))
    assert go.similarity("GO:2", "GO:3", "wang:is_a=0.5") == pytest.approx((1.1 + 0.75) / (2.1 + 1.75))


def test_a_taxonomy_with_parts_keeps_their_weight(go, with_parts):
    for a, b in ("GO:2", "GO:3"), ("GO:5", "GO:3"):
        assert with_parts.similarity(a, b, "wang") == go.similarity(a, b, "wang")


def test_aspects_are_joined_only_by_a_taxonomy_that_asks_for_it(go, with_parts):
    assert go.similarity("GO:4", "GO:1", "wang") == 0
    assert with_parts.similarity("GO:4", "GO:1", "wang") > 0


def test_cypher_agrees_on_every_pair_even_where_parts_form_a_cycle(db, go):
    for a in TERMS:
        for b in TERMS:
            [row] = db.graph.rows("wang", taxonomy=go.name, a=a, b=b)
            assert row["score"] == pytest.approx(go.similarity(a, b, "wang"))


def test_every_way_to_score_agrees(db, tmp_path):
    # Under another prefix, since sets leave out GO's roots.
    (tmp_path / "typed.obo").write_text(as_obo().replace("GO:", "T:"))
    ids = sorted(["ROOT", *(id.replace("GO:", "T:") for id in TERMS)])
    check_agreement(db.load(tmp_path / "typed.obo", "typed"), ids, "wang", random.Random(0))
    db.drop_vocabulary("typed")


def test_the_explanation_names_the_whole_that_both_share(go):
    why = go.explain("GO:2", "GO:3", "wang")
    assert dict(why.shared) == pytest.approx({f"term {PROCESS}": 1.44 / 4.84, "term GO:1": 1.4 / 4.84})
    assert "wang:is_a=0.8:part_of=0.6 = 2.84 / (2.4 + 2.44)" in str(why)


@pytest.mark.parametrize("weight", ["", "much", "-0.1", "1.5", "nan"])
def test_a_bad_weight_is_refused(go, weight):
    with pytest.raises(umlsim.InputError, match="from 0 to 1"):
        go.similarity("GO:2", "GO:3", f"wang:part_of={weight}")


def test_wang_and_rel_on_real_terms_are_those_of_goatools(db):
    """The values are goatools 1.6.9's on the same files. benchmarks/genes.py compares many more."""
    data = ROOT / "docs" / "tutorials" / "data"
    real = db.load(data / "go-excerpt.obo", "real_go")
    real.add_ic("genes", data / "genes-excerpt.gaf")
    a = ["GO:0006298", "GO:0007596", "GO:0061621", "GO:0032922"]
    b = ["GO:0006302", "GO:0007597", "GO:0006094", "GO:0042752"]
    scores = real.score(a, b, ["wang", "rel:ic=genes"])
    db.drop_vocabulary("real_go", force=True)
    assert scores["wang"].tolist() == pytest.approx([0.90135545, 0.64381647, 0.19554754, 0.34966727])
    assert scores["rel:ic=genes"].tolist() == pytest.approx([0.57753036, 0, 0.47689072, 0.04511659])
