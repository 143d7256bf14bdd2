import pickle

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from umlsim.text.mentions import Mentions

TERMS = {
    "aids": ["Acquired Immunodeficiency Syndrome", "AIDS"],
    "crohn": ["Crohn Disease"],
    "disease": ["Disease", "Illness"],
    "artery": ["Arteries"],
    "coli": ["E. coli"],
    "diabetes": ["Diabetes Mellitus, Type 2"],
    "meniere": ["Ménière"],
    "nsaid": ["NSAID"],
    "ph": ["pH"],
    "junk": ["The", "ALL", "12", "X", "in 3"],
    "sickness": ["Sickness", "Disease", "Illness"],
    "trial": ["AIDS vaccine"],
} | {f"vague{n}": [f"name{n}", "vague"] for n in range(4)}


def finder(terms):
    rows = [{"concept": n, "text": text} for n, texts in enumerate(terms) for text in texts]
    return Mentions([pa.Table.from_pylist(rows)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Crohn's diseases and a disease", ["crohn", "disease"]),
        ("Crohn. Disease", ["disease"]),
        ("hearing aids, Aids and AIDS", ["aids"]),
        ("an AIDS vaccine", ["trial"]),
        ("an ARTERY", ["artery"]),
        ("E. coli, E coli", ["coli", "coli"]),
        ("diabetes mellitus type-2", ["diabetes"]),
        ("Meniere", ["meniere"]),
        ("NSAIDs at low pH, Ph", ["nsaid", "ph"]),
        ("The ALL 12 X in 3", []),
        ("illness", ["disease", "sickness"]),
        ("vague", []),
        ("", []),
    ],
)
def test_what_a_text_mentions(text, expected):
    offsets, concepts = pickle.loads(pickle.dumps(finder(TERMS.values()))).find(pa.array(["Crohn", text]))
    assert [list(TERMS)[concept] for concept in concepts] == expected
    assert offsets.tolist() == [0, 0, len(expected)]


runs = st.lists(st.sampled_from(["red", "blood", "cell"]), max_size=8).map(tuple)


@given(st.lists(runs.filter(len), min_size=1, max_size=8, unique=True), runs)
def test_the_longest_match_wins_from_left_to_right(terms, text):
    expected, at = [], 0
    while at < len(text):
        term = max((term for term in terms if text[at : at + len(term)] == term), key=len, default=None)
        expected += [terms.index(term)] if term else []
        at += len(term) if term else 1
    assert finder([" ".join(term)] for term in terms).find(pa.array([" ".join(text)]))[1].tolist() == expected
