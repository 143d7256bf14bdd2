"""What is particular to matrices, neighbours and sets. Their values are checked on random hierarchies."""

import random

import numpy as np
import pandas as pd
import pytest

from support import hpo, write_obo
from umlsim.scoring import streamed

HEART, LUNG = "C9000103", "C9000111"


@pytest.fixture(scope="module")
def ids(hp):
    return hp._engine.vocabulary.ids_of(hp._engine.snapshot.ancestry.concept).to_pylist()


def test_a_streamed_matrix_equals_the_one_in_memory(hp, ids, tmp_path, monkeypatch):
    monkeypatch.setattr(streamed, "CELLS_AT_ONCE", 1_000)
    rows, columns = [*ids[:150], "nothing"], ids[100:200]
    whole = hp.matrix(rows, columns)
    assert whole.attrs["notes"] == ["'nothing' is not in hp"]
    for name in "m.npy", "m.parquet", "m.csv":
        hp.write_matrix(tmp_path / name, rows, columns)
    np.testing.assert_array_equal(np.load(tmp_path / "m.npy"), whole)
    np.testing.assert_array_equal(pd.read_parquet(tmp_path / "m.parquet").score, whole.to_numpy().ravel())
    np.testing.assert_allclose(pd.read_csv(tmp_path / "m.csv", index_col=0).loc[rows, columns], whole)
    hp.write_matrix(tmp_path / "close.parquet", rows, columns, above=0.5)
    close = pd.read_parquet(tmp_path / "close.parquet")
    assert close.to_numpy().tolist() == [
        [a, b, score] for (a, b), score in whole.stack().items() if score > 0.5
    ]
    assert close.equals(hp.matrix(rows, columns, above=0.5))


@pytest.mark.parametrize(
    "measure", ["lin", "res", "jcn", "path", "wup", "nam", "zhong", "pks", "cmatch", "upath"]
)
def test_neighbours_on_a_real_ontology_are_exact(hp, ids, measure):
    queries = random.Random(1).sample(ids, 15)
    for query, row in hp.matrix(queries, ids, measure).iterrows():
        wanted = row.drop(query).sort_values(ascending=False, kind="stable")[:10]
        found = hp.nearest(query, measure)
        assert (list(found.id), list(found.score)) == (list(wanted.index), list(wanted))


def test_neighbours_under_an_ancestor_or_of_a_type(db, golden):
    msh = golden["msh"]
    everything = msh.nearest(HEART, k=999)
    under = [id for id in everything.id if "C9000116" in {c.id for c in msh.ancestors(id)}]
    assert list(msh.nearest(HEART, k=5, under="C9000116").id) == under[:5]
    typed = set(
        db.cypher(
            "MATCH (c:Concept {vocabulary: 'mini'}) "
            "WHERE 'Disease or Syndrome' IN c.semanticTypes RETURN c.id AS id"
        ).id
    )
    assert (
        list(msh.nearest(HEART, k=5, semantic_type="disease or syndrome").id)
        == [id for id in everything.id if id in typed][:5]
    )
    within = msh.nearest_all(k=2, under="C9000116")
    assert set(within.a_id) == set(under) >= set(within.b_id)


def test_the_neighbours_of_an_ambiguous_term(golden):
    both, senses = golden["both"], ["C9000146", "C9000147", "C9000180"]
    others = [id for id in both._engine.vocabulary.ids.to_pylist() if id not in senses]
    wanted = both.matrix(["cold"], others).iloc[0].sort_values(ascending=False, kind="stable")[:7]
    found = both.nearest("cold", k=7)
    assert list(found.id) == list(wanted.index)
    assert list(both.score(found.sense, found.id).lin) == list(wanted)


@pytest.mark.parametrize("combine", ["bma", "simui"])
def test_an_ambiguous_member_with_no_sense_inside_is_reported(db, tmp_path, combine):
    parents, names = {"T:1": [], "T:2": ["T:1"], "T:3": [], "T:4": []}, {"T:3": "twin", "T:4": "twin"}
    twins = db.load(write_obo(tmp_path / "twins.obo", parents, names), "twins")
    found = twins.score_sets([["twin", "T:2"]], [["T:2"]], combine=combine).iloc[0]
    assert found.score == 1 and "T:3 is outside the taxonomy; T:4 is outside" in found.note
    db.drop_vocabulary("twins")


def test_a_concept_outside_has_no_neighbours_and_says_why(golden):
    found = golden["msh"].nearest("C9000175")
    assert found.empty and found.attrs["notes"] == ["C9000175 is outside the taxonomy"]


def test_members_without_a_score_are_left_out_and_reported(golden):
    found = golden["msh"].score_sets(
        [[HEART, "heart", "nothing", "hiccup"], [], ["hiccup"]], [[LUNG], [LUNG], [LUNG]], "path", "pooled"
    )
    np.testing.assert_array_equal(found.score, [0.2, np.nan, np.nan])
    assert found.note[0] == "'nothing' is not in mini; C9000175 is outside the taxonomy"
    assert "a set has no known member" in found.note[1]


def test_simui_and_simgic(golden):
    msh, a, b = golden["msh"], ["C9000138", "C9000121", "hiccup"], ["C9000144", LUNG]
    x, y = ({ancestor.id for member in side for ancestor in msh.ancestors(member)} for side in (a, b))
    ic = {id: msh.similarity(id, id, "res:ic=seco") for id in x | y}
    by_count = msh.score_sets([a], [b], combine="simui").iloc[0]
    assert (by_count.score, by_count.note) == (len(x & y) / len(x | y), "C9000175 is outside the taxonomy")
    wanted = sum(ic[id] for id in x & y) / sum(ic.values())
    assert msh.score_sets([a], [b], "lin:ic=seco", "simgic").score[0] == pytest.approx(wanted)


@pytest.mark.parametrize("combine", ["bma", "simgic"])
def test_ranking_diseases(hp, combine):
    diseases = hp.members(hpo("phenotype.hpoa")).query("not excluded").groupby("set")["id"].agg(list)
    patient = [*diseases["OMIM:154700"][::2], "no such sign"]
    ranked = hp.rank_sets(patient, hpo("phenotype.hpoa"), "lin", 5, combine)
    assert (ranked.id[0], ranked.name[0]) == ("OMIM:154700", "Marfan syndrome")
    assert ranked.attrs["notes"][0] == "'no such sign' is not in hp"
    one_by_one = hp.score_sets([patient] * 5, [diseases[id] for id in ranked.id], "lin", combine)
    np.testing.assert_allclose(ranked.score, one_by_one.score)
    assert ranked.score.is_monotonic_decreasing
