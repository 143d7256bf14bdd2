"""`link`, on HPO and on a small invented ontology."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import umlsim
from support import write_obo

NAMES = {
    "L:0": "Thing",
    "L:1": "Disease",
    "L:2": "Hepatitis B",
    "L:3": "Hepatitis C",
    "L:4": "Migraine with aura",
    "L:5": "Migraine without aura",
    "L:6": "Glimmer fever type 1",
    "L:7": "Glimmer fever type 2",
    "L:8": "Milk",
    "L:9": "Valve disease",
    "L:10": "Mitral stenosis",
    "L:11": "Aortic regurgitation",
    "L:12": "Nerve disease",
    "L:13": "Multiple sclerosis",
    "L:14": "Optic neuritis",
    "L:15": "Absence of speech",
    "L:16": "Hyperglimmia",
}
PARENTS = {id: ["L:1"] for id in NAMES} | {"L:0": [], "L:1": ["L:0"], "L:8": ["L:0"]}
PARENTS |= {"L:10": ["L:9"], "L:11": ["L:9"], "L:13": ["L:12"], "L:14": ["L:12"]}


@pytest.fixture(scope="module")
def small(db, tmp_path_factory):
    yield db.load(write_obo(tmp_path_factory.mktemp("link") / "linked.obo", PARENTS, NAMES), "linked")
    db.drop_vocabulary("linked")


def names(links):
    return [None if pd.isna(name) else name for name in links["name"]]


def test_spellings_word_order_and_shorthand(hp):
    wanted = {
        "Seizures": "Seizure",
        "athsma": "Asthma",
        "anaemia": "Anemia",
        "stature, short": "Short stature",
        "shortstature": "Short stature",
        "recurrent UTIs": "Recurrent urinary tract infections",
        "low potassium": "Hypokalemia",
        "T2DM": "Type II diabetes mellitus",
        "diarhea x3 days": "Diarrhea",
        "HP:0001250": "Seizure",
    }
    assert names(hp.link(wanted)) == list(wanted.values())


def test_digits_letters_and_negations_decide_between_siblings(small):
    texts = [
        "hep B",
        "hep C",
        "migraine w/o aura",
        "migraine w/ aura",
        "type II glimmer fever",
        "glimmer fever I",
    ]
    links = small.link(texts)
    assert list(links["id"]) == ["L:2", "L:3", "L:5", "L:4", "L:7", "L:6"]
    assert not links["negated"].any()


@pytest.mark.parametrize("text", ["MI", "MILC", "hepatitis D", "hypoglimmia", "L:99"])
def test_what_only_looks_like_a_term_is_no_match(small, text):
    [link] = small.link([text]).itertuples()
    assert pd.isna(link.id) and link.note


def test_cues_are_flagged_and_the_concept_is_kept(hp):
    texts = ["no fever", "h/o asthma", "FHx asthma", "fever, no further details", "?asthma", "afebrile"]
    links = hp.link(texts)
    assert names(links) == ["Fever", "Asthma", "Asthma", "Fever", "Asthma", "Fever"]
    assert list(links["negated"]) == [True, False, False, False, False, True]
    assert list(links["historical"]) == [False, True, False, False, False, False]
    assert list(links["family"]) == [False, False, True, False, False, False]
    assert list(links["uncertain"]) == [False, False, False, False, True, False]


@pytest.mark.parametrize(
    ("text", "name", "is_negated"),
    [
        ("breast cancer, HER2 negative", "Breast carcinoma", False),
        ("rheumatoid arthritis, RF negative", "Rheumatoid arthritis", False),
        ("asthma, covid negative", "Asthma", False),
        ("asthma, seizure free", "Asthma", False),
        ("asthma, seizure free", "Seizure", True),
        ("seizures, EEG (-)", "Seizure", False),
        ("asthma, smoker: N", "Asthma", False),
        ("chest pain - PE excluded", "Chest pain", False),
        ("endocarditis (culture negative)", "Endocarditis", False),
        ("proteinuria (dipstick) negative", "Proteinuria", True),
        ("T2DM, retinopathy: none", "Type II diabetes mellitus", False),
        ("asthma, mild - no", "Asthma", True),
        ("r/o MI, PE", "Myocardial infarction", True),
        ("proteinuria screen negative", "Proteinuria", True),
        ("diabetes, type 2 ruled out", "Type II diabetes mellitus", True),
    ],
)
def test_a_negative_result_denies_only_its_own_clause(hp, text, name, is_negated):
    assert hp.link(text, k=5, min_confidence=0).set_index("name")["negated"][name] == is_negated


def test_contexts_must_line_up_with_their_texts(small):
    with pytest.raises(umlsim.InputError, match="different indexes"):
        small.link(pd.Series(["milk", "MS"], [1, 0]), context=pd.Series(["No MS.", "No milk."]))


def test_each_part_of_an_entry_has_its_own_flags(hp):
    links = hp.link(["cough, no fever", "no fever, but cough"], k=5, min_confidence=0)
    for _, rows in links.groupby("text"):
        negated = dict(zip(rows["name"], rows["negated"], strict=True))
        assert negated["Fever"] and not negated["Cough"]


def test_a_cue_that_is_part_of_a_term_denies_nothing(small):
    assert small.link("absence of speech")[["id", "negated"]].to_numpy().tolist() == [["L:15", False]]


def test_a_lack_denies_a_term_but_is_part_of_any_other_finding(hp):
    links = hp.link(["lack of tremor", "Lack of seizures", "lack of coordination", "lack of insight"])
    assert links["negated"].tolist() == [True, True, False, False]
    assert links["name"].tolist()[:2] == ["Tremor", "Seizure"]


def test_no_before_a_normal_function_is_a_finding_and_no_denial(hp):
    links = hp.link(["no speech", "No pulse", "no seizures", "no bleeding", "spleen not palpable"])
    assert links["name"].tolist()[:3] == ["Absent speech", "Absent pulse", "Seizure"]
    assert links["negated"].tolist() == [False, False, True, True, True]


def test_other_ways_to_say_that_something_normal_is_missing(hp):
    links = hp.link(["speech did not develop", "reflexes not elicited", "no periods", "never walked"])
    assert links["name"].tolist() == ["Absent speech", "Areflexia", "Amenorrhea", "Inability to walk"]
    assert not links["negated"].any()


@pytest.mark.parametrize("k", [1, 3])
def test_denying_something_normal_never_denies_its_abnormality(hp, k):
    links = hp.link(["pulses not palpable", "testis not palpable", "breath sounds not heard"], k=k)
    assert links["id"].isna().tolist() == [True] * 3
    assert links["note"].str.contains("denies something normal").all()
    links = hp.link(["no abnormal pulse", "no LOC", "no gait problems"])
    assert links["id"].notna().all()
    assert links["negated"].all()


def test_a_context_is_read_by_the_same_cues_as_a_document(hp):
    contexts = ["We discussed her sister's asthma.", "ROS: (-) asthma", "There is a lack of asthma."]
    links = hp.link(["asthma"] * 3, context=contexts)
    found = hp.annotate(contexts).query("name == 'Asthma'")
    for flag, expected in {"family": [True, False, False], "negated": [False, True, True]}.items():
        assert links[flag].tolist() == found[flag].tolist() == expected


def test_context_gives_the_sense_the_abbreviations_and_the_flags(small):
    contexts = [
        "MS and aortic regurgitation.",
        "MS with optic neuritis.",
        "",
        "Hepatitis C (HC) is rare. HC...",
    ]
    assert list(small.link(["MS", "MS", "MS", "HC"], context=contexts)["id"]) == [
        "L:10",
        "L:13",
        "L:13",
        "L:3",
    ]
    assert small.link("ON", context="She has optic neuritis. The ON is mild.")["id"][0] == "L:14"
    assert small.link("optic neuritis", context="There is no optic neuritis.")["negated"][0]


def test_abbreviations_of_the_user_and_of_a_corpus(small, tmp_path):
    (tmp_path / "short.csv").write_text("meaning;abbreviation\nmitral stenosis;MS\n")
    (tmp_path / "corpus.txt").write_text("We saw glimmer fever type 2 (GF2) twice.\n")
    assert small.link("h/o ms", abbreviations=tmp_path / "short.csv")["id"][0] == "L:10"
    assert small.link("GF2", corpus=tmp_path / "corpus.txt")["id"][0] == "L:7"
    assert pd.isna(small.link("GF2")["id"][0])


def test_corrections_win_for_entries_with_the_same_words(small):
    corrections = {"hep B": "L:3", "milk": None, "the usual": "Optic neuritis"}
    links = small.link(["Hep-B", "no hep b", "Milk", "the usual", "hep C"], corrections=corrections)
    assert list(links["id"].fillna("")) == ["L:3", "L:3", "", "L:14", "L:3"]
    assert list(links["how"][:4]) == ["correction"] * 4 and links["negated"][1]
    with pytest.raises(umlsim.InputError, match="'hepatitis Z' is not in linked"):
        small.link(["hep B"], corrections={"hep B": "hepatitis Z"})


@pytest.mark.parametrize(("one", "opposite"), [("↑K", "↓K"), ("ER+", "ER-"), ("BP >140", "BP <140")])
def test_a_correction_does_not_reach_the_opposite_sign(hp, one, opposite):
    assert list(hp.link([one, opposite], corrections={one: "Hyperkalemia"})["how"] == "correction") == [
        True,
        False,
    ]


def test_a_correction_keeps_the_flags_of_the_text_and_its_context(hp):
    with pytest.raises(umlsim.InputError, match="is read as negated"):
        hp.link("pt denies SOB", corrections={"pt denies SOB": "Dyspnea"})
    contexts = ["Her mother had turns.", "No turns since May.", "She has no monthlies."]
    corrections = {"turns": "Syncope", "no monthlies": "has Amenorrhea"}
    links = hp.link(["turns", "turns", "no monthlies"], context=contexts, corrections=corrections)
    assert links[["term", "family", "negated"]].to_numpy().tolist() == [
        ["HP:0001279", True, False],
        ["HP:0001279", False, True],
        ["has HP:0000141", False, False],
    ]


def test_the_correction_of_a_negated_text_says_which_it_means(hp):
    with pytest.raises(umlsim.InputError, match="'no monthlies' is read as negated"):
        hp.link("no monthlies", corrections={"no monthlies": "Amenorrhea"})
    corrections = {"no monthlies": "has Amenorrhea", "no turns": "no Syncope", "old turns": "Syncope"}
    links = hp.link(["no monthlies", "no turns", "monthlies", "turns"], corrections=corrections)
    assert links[["name", "negated"]][:2].to_numpy().tolist() == [["Amenorrhea", False], ["Syncope", True]]
    assert list(links["how"] == "correction") == [True, True, False, False]


def test_under(small):
    assert list(small.link(["MS"], under="Valve disease")["id"]) == ["L:10"]
    links = small.link(["milk", "L:8", "optic neuritis"], under=["L:9", "L:12"])
    assert names(links) == [None, None, "Optic neuritis"]


def test_a_bad_text_costs_its_own_row_and_says_why(hp):
    texts = pd.Series([None, " ", "x " * 5000, "頭痛", "qzxwv kjhq", "***", "n/a", "fever"], list("abcdefgh"))
    links = hp.link(texts)
    assert links.index.equals(texts.index) and names(links) == [None] * 7 + ["Fever"]
    reasons = ["empty", "empty", "1,000 characters", "English", "any of its words", "no words", "placeholder"]
    assert all(reason in note for reason, note in zip(reasons, links["note"], strict=False))
    assert list(hp.link([]).columns) == list(links.columns) and links.attrs["vocabulary"] == "hp"


def test_alternatives_are_ranked_and_their_probabilities_add_up_to_one_at_most(hp):
    links = hp.link(pd.Series(["low hairline", ""], [7, 9]), k=4)
    assert list(links.index) == [7, 7, 7, 7, 9] and list(links["rank"]) == [1, 2, 3, 4, 1]
    first = links.loc[7]
    assert first["confidence"].is_monotonic_decreasing and first["confidence"].sum() <= 1
    assert {"Low anterior hairline", "Low posterior hairline"} <= set(first["name"])
    assert pd.isna(hp.link("low hairline", min_confidence=0.9)["id"][0])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "k"),
        ({"k": 101}, "limit"),
        ({"min_confidence": 90}, "0 to 1"),
        ({"context": []}, "0 contexts"),
    ],
)
def test_bad_options(small, options, message):
    with pytest.raises(umlsim.UmlsimError, match=message):
        small.link(["milk"], **options)


PIECES = st.sampled_from(
    [*NAMES.values(), "no", "h/o", "MS", "N/V", ",", "and", "(", "5 mg", "İ", "ß", "w/o"]
)
ENTRIES = st.lists(PIECES | st.text(max_size=6), max_size=5).map(" ".join)


@settings(max_examples=40)
@given(st.lists(st.tuples(ENTRIES, ENTRIES), min_size=1, max_size=6))
def test_any_text_has_one_row_that_the_others_do_not_change(small, pairs):
    texts, contexts = zip(*pairs, strict=True)
    links = small.link(texts, context=contexts)
    assert list(links["text"]) == list(texts)
    assert (links["id"].notna() | (links["note"] != "")).all()
    alone = small.link(texts[-1], context=contexts[-1])
    assert names(alone) == names(links)[-1:]
    np.testing.assert_allclose(alone["confidence"], links["confidence"][-1:], atol=1e-3)
