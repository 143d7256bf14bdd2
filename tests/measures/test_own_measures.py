"""Functions, formulas and installed measures go wherever a measure's name does."""

import random
import subprocess
import sys
from functools import partial
from math import log2

import numpy as np
import pandas as pd
import pytest

import umlsim
from agreement import check_agreement
from umlsim import InputError
from umlsim.measures.own.plugins import installed_measures


def closeness_of_digits(a_ids, b_ids):
    """One less the difference of the last digits, in tenths."""
    return [1 - abs(int(a[-1]) - int(b[-1])) / 10 for a, b in zip(a_ids, b_ids, strict=True)]


@umlsim.formula(lcs="most_informative", ic="corpus")
def my_res(pair):
    return pair.lcs_ic


@umlsim.formula(lcs="deepest", distance=True)
def my_distance(pair):
    return log2(pair.steps * (pair.max_depth - pair.lcs_depth) + 2)


@pytest.fixture(scope="module")
def ids(golden):
    return golden["msh"]._engine.vocabulary.ids.to_pylist()


@pytest.mark.parametrize("measure", [closeness_of_digits, my_res, my_distance])
def test_every_way_to_score_agrees_with_pairs(golden, ids, measure):
    check_agreement(golden["msh"], ids, measure, random.Random(0))


@pytest.mark.parametrize(("own", "built_in"), [(my_res, "res:ic=corpus"), (my_distance, "nam:distance")])
def test_a_formula_equals_the_built_in_one(golden, ids, own, built_in):
    taxonomy = golden["msh"]
    assert taxonomy.matrix(ids, measure=own).equals(taxonomy.matrix(ids, measure=built_in))
    assert taxonomy.nearest_all(own, 3).equals(taxonomy.nearest_all(built_in, 3))


def test_a_function_sees_only_known_ids(hp):
    seen = []

    def same(a_ids, b_ids):
        seen.extend([*a_ids, *b_ids])
        return a_ids == b_ids

    frame = hp.score(["Seizure", "xqzvkw", "Myopia"], ["HP:0001250", "Myopia", "Seizure"], [same, "lin"])
    assert frame["same"].tolist() == pytest.approx([1, np.nan, 0], nan_ok=True)
    assert set(seen) == {"HP:0001250", "HP:0000545"}
    assert frame.attrs["measures"] == ["same (Python)", "lin:ic=sanchez"]


@pytest.mark.parametrize(
    "returned", [[None, 2], pd.Series([pd.NA, 2], dtype="Int64"), np.ma.array([1, 2], mask=[True, False])]
)
def test_a_missing_value_is_no_score(hp, returned):
    frame = hp.score(["Seizure"] * 2, ["Myopia"] * 2, partial(lambda a, b, result: result, result=returned))
    assert frame["<lambda>"].tolist() == pytest.approx([np.nan, 2], nan_ok=True)
    assert frame["note"].tolist() == ["<lambda> is undefined for this pair", ""]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda a, b: 1 / 0, "raised ZeroDivisionError"),
        (lambda a: a, "raised TypeError.*two arrays of 2 ids"),
        (lambda a, b: 0.5, "each of the 2 pairs, but it returned 0.5"),
        (lambda a, b: None, "returned None"),
        (lambda a, b: [1], r"shape \(1,\)"),
        (lambda a, b: np.ones((2, 2)), r"shape \(2, 2\)"),
        (lambda a, b: ["1", "2"], "not numbers"),
        (lambda a, b: pd.Series([0.9, 0.1], index=[1, 0]), "shuffled index"),
        (lambda a, b: [[1], [1, 2]], "not numbers"),
        (lambda a, b: {"a": 1, "b": 2}, "not numbers"),
        ([lambda a, b: [1, 2], lambda a, b: [2, 1]], "Two columns would be named"),
        (umlsim.formula(lcs="nearest")(lambda pair: pair.depht), "cannot be compiled.*depht.*lcs_depth"),
    ],
)
def test_a_bad_measure_gets_one_error_and_stores_nothing(db, hp, function, message):
    with pytest.raises(InputError, match=message):
        hp.score(["Seizure"] * 2, ["Myopia"] * 2, function, store="by a bad function")
    assert "by a bad function" not in db.runs()["name"].tolist()


def test_a_run_and_an_explanation_name_the_function(db, hp):
    hp.score(["Seizure"], ["Myopia"], [closeness_of_digits, "lin"], store="own")
    hp.nearest("Seizure", closeness_of_digits, 2, store="own neighbours")
    try:
        edges = db.cypher("MATCH ()-[s:SIMILAR_TO {run: 'own'}]->() RETURN s.measure AS m, s.score AS score")
        assert edges.set_index("m")["score"]["closeness_of_digits"] == 0.5
        assert db.runs().set_index("name")["options"]["own neighbours"] == "closeness_of_digits (Python)"
    finally:
        db.drop_run("own")
        db.drop_run("own neighbours")
    assert "closeness_of_digits" in repr(hp.explain("Seizure", "Myopia", closeness_of_digits))


def test_an_explanation_shows_the_facts_that_a_formula_read(hp):
    explanation = hp.explain("Seizure", "Myopia", my_distance)
    assert explanation.facts == hp.explain("Seizure", "Myopia", "nam").facts


@pytest.fixture
def package(tmp_path, monkeypatch):
    """An installed package, as pip would leave it."""
    (tmp_path / "lab_measures.py").write_text(
        "import umlsim\n"
        "def same(a, b):\n"
        "    '''1 for one concept.'''\n"
        "    return a == b\n"
        "@umlsim.formula(lcs='most_informative')\n"
        "def resnik(pair):\n"
        "    return pair.lcs_ic\n"
    )
    (info := tmp_path / "lab-1.2.dist-info").mkdir()
    (info / "METADATA").write_text("Name: lab\nVersion: 1.2\n")
    (info / "entry_points.txt").write_text(
        "[umlsim.measures]\nidentical = lab_measures:same\nresnik = lab_measures:resnik\n"
        "broken = lab_missing:f\nlin = lab_measures:same\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    installed_measures.cache_clear()
    yield tmp_path
    installed_measures.cache_clear()


def test_a_package_adds_measures_by_name(hp, package):
    with pytest.warns(umlsim.InputWarning, match="'lin' of lab 1.2"):
        row = hp.score(["Myopia"], ["Cataract"], ["identical", "resnik:ic=seco", "res:ic=seco", "lin"]).iloc[
            0
        ]
    assert row["identical"] == 0 < row["lin"]
    assert row["resnik:ic=seco"] == row["res:ic=seco"]
    with pytest.raises(InputError, match=r"broken of lab 1\.2 could not be loaded.*lab_missing"):
        hp.similarity("Myopia", "Cataract", "broken")

    command = [sys.executable, "-m", "umlsim", "measures", "--format", "csv"]
    listed = subprocess.run(command, cwd=package, check=True, capture_output=True, encoding="utf-8").stdout
    assert "identical,own,1 for one concept.,,,lab 1.2" in listed
