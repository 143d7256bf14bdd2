"""GO's three aspect roots carry no information."""

import shutil

import numpy as np
import pytest

import umlsim
from support import write_obo
from umlsim.snapshot.cache import cache_folder
from umlsim_cypher.entry import IcEntry

FUNCTION, PROCESS, COMPONENT = "GO:0003674", "GO:0008150", "GO:0005575"
CATALYSIS, BINDING = "GO:0003824", "GO:0005488"
WITH_IC = ("res", "lin", "jcn", "faith", "rel")
PARENTS = {
    FUNCTION: [],
    PROCESS: [],
    COMPONENT: [],
    CATALYSIS: [FUNCTION],
    BINDING: [FUNCTION],
    "GO:1": [BINDING],
    "GO:2": [BINDING],
    "GO:3": [PROCESS],
    "GO:4": [PROCESS],
    "GO:5": [COMPONENT],
}


@pytest.fixture(scope="module")
def go(db, tmp_path_factory):
    go = db.load(write_obo(tmp_path_factory.mktemp("go") / "go.obo", PARENTS), "small_go")
    go.add_ic("counted", dict.fromkeys(PARENTS, 1))
    yield go
    db.drop_vocabulary("small_go", force=True)


def both_ways(db, taxonomy, a, b, ic="sanchez"):
    """The pair's `res` and `lin`, which Python and Cypher must agree on."""
    rows = db.graph.rows("scores", taxonomy=taxonomy.name, a=a, b=b, ic=ic)
    in_cypher = {row["measure"]: row["score"] for row in rows}
    scores = {name: taxonomy.similarity(a, b, f"{name}:ic={ic}") for name in WITH_IC}
    assert scores == pytest.approx({name: in_cypher[name] for name in scores})
    return scores["res"], scores["lin"]


@pytest.mark.parametrize("ic", ["sanchez", "seco", "counted"])
def test_terms_that_share_only_an_aspect_score_zero(db, go, ic):
    for a, b in (CATALYSIS, BINDING), ("GO:3", "GO:4"), (COMPONENT, "GO:5"), ("GO:1", "GO:3"):
        assert both_ways(db, go, a, b, ic) == (0, 0)


@pytest.mark.parametrize("ic", ["sanchez", "seco", "counted"])
def test_two_aspects_roots_are_unrelated(db, go, ic):
    assert both_ways(db, go, FUNCTION, PROCESS, ic) == (0, 0)
    assert go.similarity(FUNCTION, PROCESS, f"jcn:ic={ic}") == 0
    assert go.similarity(FUNCTION, PROCESS, "wang") == 0


def test_an_ic_from_annotations_is_by_each_aspects_own_genes_without_those_of_unknown_function(go, tmp_path):
    annotations = [("a", "GO:3"), ("b", "GO:4"), ("c", PROCESS), *((gene, "GO:1") for gene in "abcde")]
    file = tmp_path / "few.csv"
    file.write_text("gene,term\n" + "".join(f"{gene},{term}\n" for gene, term in annotations))
    go.add_ic("few", umlsim.TableFile(file, columns={"set": "gene", "concept": "term"}))
    assert go.similarity("GO:3", "GO:3", "res:ic=few") == pytest.approx(np.log10(2))
    assert go.similarity("GO:3", "GO:3", "rel:ic=few") == pytest.approx(1 / 2)


def test_two_genes_of_unknown_function_have_no_score(go):
    scores = go.score_sets([[PROCESS], [PROCESS, "GO:3"]], [[PROCESS], ["GO:3"]])
    assert scores["score"].fillna(-1).tolist() == [-1, 1]
    assert scores["note"].str.contains("root of GO").all()
    with pytest.warns(umlsim.ScoreWarning, match="root of GO"):
        assert go.set_matrix({"a": [PROCESS], "b": [PROCESS]}, "wang").isna().all(axis=None)


def test_no_other_concept_changes(db, go):
    # Of the six leaves, two are below binding, which has three ancestors with itself.
    assert both_ways(db, go, "GO:1", "GO:2")[0] == pytest.approx(np.log2(7 / (2 / 3 + 1)))
    stored = db.cypher("MATCH (c:Concept) WHERE c.`small_go.ic.sanchez` = 0 RETURN c.id AS id")
    assert set(stored["id"]) == {FUNCTION, PROCESS, COMPONENT, "ROOT"}


def test_an_aspect_deep_in_another_ontology_is_an_ordinary_concept(db, tmp_path):
    upper = {"BFO:1": [], "BFO:2": ["BFO:1"], "BFO:3": ["BFO:1"], PROCESS: ["BFO:2"]}
    merged = db.load(write_obo(tmp_path / "merged.obo", upper | {"GO:3": [PROCESS], "GO:4": [PROCESS]}))
    assert min(both_ways(db, merged, "GO:3", "GO:4")) > 0
    db.drop_vocabulary("merged")


def test_the_ic_that_0_1_0_stored_for_an_aspect_is_not_used(db, go):
    db.cypher(
        "MATCH (c:Concept {vocabulary: 'small_go', id: $id}) SET c.`small_go.ic.seco` = 0.3", id=FUNCTION
    )
    shutil.rmtree(cache_folder(go._engine.snapshot.named(IcEntry, "seco").key))
    with umlsim.connect() as again:
        assert both_ways(again, again.taxonomy("small_go"), CATALYSIS, BINDING, "seco") == (0, 0)
        assert both_ways(again, again.taxonomy("small_go"), FUNCTION, BINDING, "seco") == (0, 0)
