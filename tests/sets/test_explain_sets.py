"""An explanation of two sets accounts for every member and for the whole score."""

import random

import pandas as pd
import pytest
from lxml import etree

import umlsim
from support import write_obo

pytestmark = pytest.mark.filterwarnings("ignore::umlsim.ScoreWarning")
PARENTS = {
    "sign": [],
    "eye": ["sign"],
    "heart": ["sign"],
    "skin": ["sign"],
    "bone": ["sign"],
    "myopia": ["eye"],
    "high_myopia": ["myopia"],
    "squint": ["eye"],
    "murmur": ["heart"],
    "rash": ["skin"],
    "fracture": ["bone"],
}
PATIENT = ["high_myopia", "squint", "murmur", "rash", "nonsense"]
DISEASES = {"D1": ["myopia", "murmur", "fracture"], "D2": ["rash"], "D3": ["fracture"]}


@pytest.fixture(scope="module")
def signs(db, tmp_path_factory):
    parents = {f"X:{name}": [f"X:{parent}" for parent in above] for name, above in PARENTS.items()}
    names = {f"X:{name}": name for name in PARENTS}
    yield db.load(write_obo(tmp_path_factory.mktemp("signs") / "x.obo", parents, names), "explained")
    db.drop_vocabulary("explained", force=True)


def test_who_matched_whom_and_through_what(signs):
    why = signs.explain_sets(PATIENT, "D1", against=DISEASES)
    rows = why.matches.set_index(["side", "name"])
    assert rows.loc[("a", "squint"), ["match_name", "ancestor_name"]].tolist() == ["myopia", "eye"]
    assert rows.loc[("a", "murmur"), ["score", "contribution"]].tolist() == [1, 1 / 8]
    assert rows["status"][rows["status"] != "matched"].to_dict() == {
        ("a", "rash"): "unmatched",
        ("a", "nonsense"): "unknown",
        ("b", "fracture"): "unmatched",
    }
    for words in "murmur, in both", "high_myopia ~ myopia, broader in B", "through eye", "in B (1): fracture":
        assert words in str(why)


@pytest.mark.parametrize("combine", ["bma", "pooled", "max", "average", "simui", "simgic"])
@pytest.mark.parametrize("measure", ["lin", "wang", "upath", "jcn:distance"])
def test_contributions_add_up_to_the_score(signs, measure, combine):
    rng = random.Random(measure + combine)
    for _ in range(3):
        a, b = (rng.choices([*PARENTS, "nonsense"], k=4) for _ in "ab")
        why = signs.explain_sets(a, b, measure, combine)
        assert why.score == signs.score_sets([a], [b], measure, combine)["score"][0]
        assert why.matches["contribution"].sum() == pytest.approx(why.score)
        assert len(why.matches) == len(set(a)) + len(set(b))


def test_a_likelihood_is_the_one_that_ranked(signs):
    for row in signs.rank_sets(PATIENT, DISEASES, combine="likelihood").itertuples():
        why = signs.explain_sets(PATIENT, row.id, combine="likelihood", against=DISEASES)
        assert why.score == row.score == pytest.approx(why.matches["contribution"].sum())
        assert "nonsense" in why.note
    with pytest.raises(umlsim.InputError, match="--against"):
        signs.explain_sets(PATIENT, ["rash"], combine="likelihood")


def test_an_excluded_member_adds_nothing_and_shows_what_contradicts_it(signs):
    table = pd.DataFrame({"set": "p", "concept": ["murmur", "eye", "rash"], "excluded": [False, True, True]})
    why = signs.explain_sets("p", "D1", within=table, against=DISEASES)
    assert why.score == signs.explain_sets(["murmur"], DISEASES["D1"]).score
    assert "Excluded in A (2): eye, but B has myopia; rash" in str(why)


def test_the_picture_has_each_match_and_keeps_text_as_text(signs):
    picture = etree.fromstring(signs.explain_sets([*PATIENT, "<b>$x$"], DISEASES["D1"]).draw())
    rows = [row[0].text for row in picture.iterfind(".//*[@class='match']")]
    assert rows == ["murmur ~ murmur", "high_myopia ~ myopia", "squint ~ myopia"]
    assert {"rash", "fracture", "<b>$x$"} <= set(picture.itertext())


@pytest.mark.parametrize("a", [[], ["nonsense"]])
def test_a_set_with_no_known_member_has_a_reason(signs, a):
    why = signs.explain_sets(a, ["rash"])
    assert why.score is None
    assert "no known member" in str(why)
    assert b"undefined" in why.draw()
