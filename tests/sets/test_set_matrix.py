"""All sets against all: equal to `score_sets`, streamed, and stored as a run."""

import random
from itertools import product

import numpy as np
import pandas as pd
import pytest

import umlsim
from support import write_obo
from umlsim.scoring import set_blocks
from umlsim_cypher import storage

pytestmark = pytest.mark.filterwarnings("ignore::umlsim.ScoreWarning")
COMBINES = ["bma", "pooled", "max", "average", "simui", "simgic"]
MEASURES = ["lin", "wang", "lin:ic=some", "res:ic=some", "jcn:distance"]


@pytest.fixture(scope="module")
def tree(db, tmp_path_factory):
    rng = random.Random(0)
    parents = {"S:0": [], "S:alone": []}
    parents |= {f"S:{n}": sorted({f"S:{rng.randrange(n)}", f"S:{rng.randrange(n)}"}) for n in range(1, 50)}
    file = write_obo(tmp_path_factory.mktemp("matrix") / "s.obo", parents, {"S:30": "twin", "S:45": "twin"})
    tree = db.load(file, "set_matrix")
    tree.add_ic("some", {f"S:{n}": n for n in range(20, 40)})
    yield tree
    db.drop_vocabulary("set_matrix", force=True)


@pytest.fixture(scope="module")
def sets():
    rng = random.Random(1)
    drawn = {f"set {n:02}": [f"S:{m}" for m in rng.sample(range(50), rng.randint(1, 20))] for n in range(30)}
    odd = {"empty": [], "unknown": ["nothing"], "outside": ["S:alone", "S:7"], "vague": ["twin", "S:9"]}
    return odd | drawn


@pytest.fixture(scope="module")
def stored(tree, sets):
    tree.add_sets("all", sets)
    return "all"


@pytest.mark.parametrize(("measure", "combine"), list(product(MEASURES, COMBINES)))
@pytest.mark.parametrize("kept_bytes", [2_000, 2**30])
def test_each_cell_is_the_pairs_score(tree, sets, measure, combine, kept_bytes, monkeypatch):
    monkeypatch.setattr(set_blocks, "BLOCK_CELLS", 3_000)
    monkeypatch.setattr(set_blocks, "KEPT_BYTES", kept_bytes)
    matrix = tree.set_matrix(sets, measure, combine)
    assert list(matrix.index) == list(matrix.columns) == list(sets)
    pairwise = tree.score_sets(*zip(*product(sets.values(), repeat=2), strict=True), measure, combine)
    np.testing.assert_allclose(matrix.to_numpy().ravel(), pairwise["score"], 1e-12, 1e-12)
    assert "the set empty has no known member" in matrix.attrs["notes"]


@pytest.mark.parametrize("measure", ["lin", "wang"])
def test_one_less_the_matrix_is_a_distance_matrix(tree, sets, measure):
    distances = 1 - tree.set_matrix(sets, measure, only=list(sets)[4:]).to_numpy()
    assert (distances == distances.T).all() and (distances >= 0).all() and not distances.diagonal().any()


def test_files_hold_what_memory_does(tree, sets, tmp_path, monkeypatch):
    monkeypatch.setattr(set_blocks, "BLOCK_CELLS", 3_000)
    matrix = tree.set_matrix(sets)
    for name in "m.npy", "m.csv", "m.parquet":
        assert tree.write_set_matrix(tmp_path / name, sets).tolist() == list(sets)
    np.testing.assert_array_equal(np.load(tmp_path / "m.npy"), matrix)
    np.testing.assert_allclose(pd.read_csv(tmp_path / "m.csv", index_col=0), matrix, 1e-5)
    np.testing.assert_array_equal(pd.read_parquet(tmp_path / "m.parquet")["score"], matrix.to_numpy().ravel())


@pytest.mark.parametrize(("measure", "sign"), [("res", 1), ("jcn:distance", -1)])
def test_the_nearest_are_other_sets_with_ties_by_id(tree, sets, measure, sign):
    wanted = []
    for a, row in tree.set_matrix(sets, measure, "max").iterrows():
        best = sorted(row.drop(a).dropna().items(), key=lambda cell: (-sign * cell[1], cell[0]))[:3]
        wanted += [[a, b, rank, score] for rank, (b, score) in enumerate(best, 1)]
    assert tree.set_matrix(sets, measure, "max", k=3).to_numpy().tolist() == wanted


def test_only_keeps_its_order_and_names_what_it_lacks(tree, sets):
    with pytest.warns(umlsim.ScoreWarning, match="no such set"):
        matrix = tree.set_matrix(sets, only=["set 09", "no such set", "SET 02", "set 09"])
    assert matrix.equals(tree.set_matrix(sets).loc[["set 09", "set 02"], ["set 09", "set 02"]])


def test_other_sets_can_be_the_columns(tree, sets):
    some = {"x": sets["set 03"]}
    assert tree.set_matrix(some, against=sets).shape == (1, len(sets))
    assert tree.set_matrix(some, against=sets, k=1).to_numpy().tolist() == [["x", "set 03", 1, 1.0]]


def test_a_run_is_listed_exported_replaced_and_dropped(db, tree, stored, monkeypatch):
    monkeypatch.setattr(storage, "PAGE_ROWS", 25)
    monkeypatch.setattr(storage, "STARTS_AT_ONCE", 20)
    count = "MATCH (:ConceptSet)-[r:SIMILAR_TO]->(:ConceptSet) WHERE r.run =~ 'near sets.*' RETURN count(r)"
    assert tree.set_matrix(stored, store="near sets").shape == (34, 34)
    assert db.runs().set_index("name")["edges"]["near sets"] == db.cypher(count).iloc[0, 0] == 320
    with pytest.raises(umlsim.NameInUse):
        tree.set_matrix(stored, k=2, store="near sets")

    nearest = tree.set_matrix(stored, "wang", k=2, store="near sets", replace=True)
    exported = db.export_run("near sets")[["a_id", "b_id", "rank", "score"]]
    assert exported.to_numpy().tolist() == sorted(nearest.to_numpy().tolist(), key=lambda row: row[::2])
    assert db.cypher(count).iloc[0, 0] == 64
    with pytest.raises(umlsim.ConsentNeeded, match="near sets"):
        tree.drop("sets", stored)
    db.drop_run("near sets")
    assert db.cypher(count).iloc[0, 0] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"store": "unstored"}, "Store these first"),
        ({"only": ["no such set"]}, "no such set"),
        ({"measure": "jcn"}, "infinite"),
        ({"combine": "likelihood"}, "rank_sets"),
        ({"k": 0}, "k must be"),
        ({"labels": "symbol"}, "labelled"),
    ],
)
def test_refusals(tree, sets, options, message):
    with pytest.raises(umlsim.UmlsimError, match=message):
        tree.set_matrix(sets, **options)
