"""What a user may type for a concept, and what the result says about it."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import umlsim
from support import write_obo

HEART, LUNG = "C9000103", "C9000111"


@pytest.mark.parametrize(
    "typed",
    [
        "HP:0001250",
        "hp:0001250",
        "HP_0001250",
        " HP:0001250\t",
        "seizure",
        "SEIZURE",
        "Séizure",
        "epileptic  seizure",
        "HP:0002279",
        "C0036572",
        "UMLS:C0036572",
    ],
)
def test_every_spelling_of_a_concept(hp, typed):
    assert hp.score([typed], ["Ataxia"]).a_id[0] == "HP:0001250"
    assert hp.similarity(typed, "HP:0001250") == 1


def test_a_retired_id_says_what_it_stands_for(hp):
    assert (
        hp.score(["HP:0002279"], ["Ataxia"]).note[0] == "'HP:0002279' is retired, and stands for HP:0001250"
    )


def test_a_near_spelling_is_suggested_and_never_used(hp):
    with pytest.raises(umlsim.UnknownConcept, match=r"'seizzure' is not in hp\. Did you mean") as raised:
        hp.similarity("seizzure", "Ataxia")
    assert raised.value.suggestions[0] == "Seizure"


def test_a_bad_row_costs_only_itself(golden, recwarn):
    scores = golden["msh"].score([HEART, "no such", None, "hiccup", "heart"], [LUNG] * 5, "path")
    assert list(scores.columns) == ["a", "b", "a_id", "b_id", "path", "note"]
    np.testing.assert_array_equal(scores.path, [0.2, np.nan, np.nan, np.nan, 0.2])
    assert list(scores.note) == [
        "",
        "'no such' is not in mini",
        "a concept is missing",
        "C9000175 is outside the taxonomy",
        "",
    ]
    assert list(scores.a_id.fillna("")) == [HEART, "", "", "C9000175", HEART]
    assert "Scored 2 of 5 pairs by path" in str(recwarn.pop(umlsim.ScoreWarning).message)
    assert golden["msh"].similarity("hiccup", "heart") is None


def test_a_batch_names_the_source_that_would_cover_it(golden):
    assert "source MINICT would cover 100%" in golden["msh"].score(["C9000181"], [HEART]).attrs["summary"]


@pytest.mark.parametrize("measure", ["path", "lin", "jcn:distance", "nam"])
@pytest.mark.parametrize("other", ["pneumonia", "C9000147", "C9000181", "cold"])
def test_an_ambiguous_term_takes_its_closest_sense(golden, measure, other):
    both, senses = golden["both"], ["C9000146", "C9000147", "C9000180"]
    each = both.score(senses, [other] * 3, measure)[measure]
    best = each.idxmin() if "distance" in measure else each.idxmax()
    row = both.score(["cold"], [other], measure).iloc[0]
    assert (row.a_id, row[measure], row.note) == (senses[best], each[best], "'cold' names 3 concepts")
    assert both.matrix(["cold", HEART], [HEART, other], measure).iloc[0, 1] == each[best]
    assert both.score_sets([["cold"]], [[other]], measure).score[0] == each[best]


def test_the_note_says_when_measures_take_different_senses(golden):
    both = golden["both"]
    others = both._engine.vocabulary.ids.to_pylist()
    by_path, by_res = (both.score(["cold"] * len(others), others, measure) for measure in ("path", "res"))
    together = both.score(["cold"] * len(others), others, ["path", "res"])
    differ = (by_path.a_id != by_res.a_id) & by_res.res.notna()
    assert differ.any() and list(together.a_id) == list(by_path.a_id)
    assert list(together.note.str.contains("res took C9")) == list(differ)


@pytest.mark.parametrize(
    "wrap",
    [
        tuple,
        iter,
        np.array,
        pd.Series,
        pd.Index,
        pa.array,
        lambda x: pd.Series(x, dtype="category"),
        lambda x: pd.Series(x, [7, 3], object),
        lambda x: pa.chunked_array([x[:1], x[1:]]),
    ],
)
def test_any_sequence_serves(golden, wrap):
    assert list(golden["msh"].score(wrap([HEART, "lung"]), wrap([LUNG, LUNG]), "path").path) == [0.2, 1]


def test_results_serve_as_concepts_and_say_what_made_them(golden):
    msh = golden["msh"]
    assert msh.similarity(msh.ancestors("heart")[1], "heart", "path") == 0.5
    made = msh.score([HEART], [LUNG], ["lin", "jcn:distance:ic=seco"]).attrs
    assert (made["taxonomy"], made["version"], made["measures"]) == (
        "msh",
        "2000AA",
        ["lin:ic=sanchez", "jcn:ic=seco:distance"],
    )
    assert msh.score([], []).empty


def test_codes_with_their_source_or_bare(db, tmp_path):
    path = write_obo(
        tmp_path / "codes.obo", {"T:1": [], "T:2": ["T:1"], "T:3": ["T:1"], "404684003": ["T:3"]}
    )
    text = path.read_text()
    for id, codes in {
        "T:2": ["ICD10CM:I21.9", "RXNORM:0161", "ICD9CM:36.10"],
        "T:3": ["ICD9CM:361.0"],
    }.items():
        text = text.replace(f"id: {id}\n", f"id: {id}\n" + "".join(f"xref: {code}\n" for code in codes))
    path.write_text(text)
    coded = db.load(path, "coded")
    assert list(coded.score(["I21.9", "i219", "I21"], ["I219"] * 3, source="ICD10CM").a_id.fillna("")) == [
        "T:2",
        "T:2",
        "",
    ]
    nine = coded.score(["36.10", " 361.0", "3610", "99"], ["361.0"] * 4, source="ICD9CM")
    assert list(nine.a_id[:3]) == ["T:2", "T:3", "T:3"]
    assert list(nine.note[2:]) == ["'ICD9CM:3610' names 2 concepts", "'ICD9CM:99' is not in coded"]
    assert coded.similarity("rxnorm:0161", "T:2") == 1
    assert list(coded.score(pd.Series([404684003, None]), [404684003, "T:3"]).a_id.fillna("")) == [
        "404684003",
        "",
    ]
    with pytest.raises(umlsim.InputError, match="rounded"):
        coded.score([9.90000001e17], ["T:1"])
    db.drop_vocabulary("coded")


def test_the_added_root_hides_no_concept_called_root(db, tmp_path):
    parents = {"P:1": [], "P:2": ["P:1"], "P:3": [], "P:4": ["P:3"]}
    plants = db.load(write_obo(tmp_path / "plants.obo", parents, {"P:2": "root"}), "plants")
    assert [c.id for c in plants.ancestors("Root")] == ["P:2", "P:1", "ROOT"]
    db.drop_vocabulary("plants")


def test_awkward_names_come_back_exactly(db, tmp_path):
    names = {"T:1": '5\'-glim "A"', "T:2": '"Quoted', "T:3": "NA", "T:4": "β-glim 𝛼 <b>&"}
    odd = db.load(
        write_obo(tmp_path / "odd.obo", {"T:1": [], "T:2": ["T:1"], "T:3": ["T:2"], "T:4": ["T:3"]}, names),
        "odd",
    )
    assert {c.id: c.name for c in odd.ancestors("T:4")} == names
    assert list(odd.score(names.values(), ["5’-glim “A”"] * 4).a_id) == list(names)
    assert [odd.find(name).id[0] for name in names.values()] == list(names)
    db.drop_vocabulary("odd")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.score([HEART], []), "equally long"),
        (lambda t: t.score("heart", "lung"), "list of concepts"),
        (lambda t: t.score(22298006, 194828000), "list of concepts"),
        (lambda t: t.add_ic("pairs", [(HEART, 1)]), "a file or a mapping"),
        (lambda t: t.score([[HEART]], [LUNG]), "not a list"),
        (lambda t: t.similarity(HEART, LUNG, "linn"), "no measure named 'linn'"),
        (lambda t: t.similarity(HEART, LUNG, "path:ic=seco"), "path has no option 'ic'"),
        (lambda t: t.similarity(HEART, LUNG, "lin:ic=clinic"), "no IC named 'clinic'. Known: corpus"),
        (lambda t: t.similarity(HEART, LUNG, ["lin"]), "A measure is a string"),
        (lambda t: t.ancestors("cold"), "Choose one: C9000146, C9000147"),
        (lambda t: t.nearest(HEART, k=0), "k must be"),
        (lambda t: t.nearest(HEART, k=10**9), "limit"),
        (lambda t: t.matrix([HEART] * 30_000), "too many to hold"),
        (lambda t: t.score_sets([HEART], [LUNG]), "Each set must be a list"),
        (lambda t: t.score_sets([[HEART]], [[LUNG]], combine="best"), "Known: average, bma"),
    ],
)
def test_mistakes_are_named(golden, call, message):
    with pytest.raises(umlsim.UmlsimError, match=message):
        call(golden["msh"])
