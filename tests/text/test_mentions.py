import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umlsim.text.matching import make_key_filter
from umlsim.text.mentions import Mentions
from umlsim.text.punctuated import index_punctuated
from umlsim.text.spans import AncestorArrays, SpanFinder
from umlsim.text.term_index import build_term_index

TERMS = {
    "aids": ["Acquired Immunodeficiency Syndrome", "AIDS"],
    "crohn": ["Crohn Disease"],
    "disease": ["Disease", "Illness"],
    "artery": ["Arteries"],
    "coli": ["E. coli"],
    "diabetes": ["Diabetes Mellitus, Type 2"],
    "mellitus": ["Diabetes Mellitus"],
    "pyrene": ["Benzo(a)pyrene"],
    "wort": ["St. John's Wort"],
    "ache": ["Abdominal Pain", "Pain, Abdominal"],
    "chest": ["Chest Pain"],
    "ratio": ["CD4:CD8 Ratio"],
    "meniere": ["Ménière"],
    "nsaid": ["NSAID"],
    "ph": ["pH"],
    "junk": ["The", "ALL", "12", "X", "in 3"],
    "sickness": ["Sickness", "Disease", "Illness"],
    "scan": ["SCAN1"],
    "trial": ["AIDS vaccine"],
} | {f"vague{n}": [f"name{n}", "vague"] for n in range(4)}


def finder(terms):
    rows = [{"concept": n, "text": text} for n, texts in enumerate(terms) for text in texts]
    size = rows[-1]["concept"] + 1
    tables = [pa.Table.from_pylist(rows)]
    index = build_term_index(tables, size)
    no_hierarchy = AncestorArrays(np.full(size, -1, np.int32), np.zeros(1, np.uint32), np.zeros(0, np.uint32))
    arrays = SpanFinder(
        index, no_hierarchy, make_key_filter(index.keys), index_punctuated(index, tables)
    ).to_arrays()
    return Mentions(SpanFinder.from_arrays(arrays))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Crohn's diseases and a disease", ["crohn", "disease"]),
        ("Crohn. Disease", ["disease"]),
        ("hearing aids, Aids and AIDS", ["aids"]),
        ("artery of the disease", ["artery", "disease"]),
        ("an AIDS vaccine", ["trial"]),
        ("scan 1 of SCAN1", ["scan"]),
        ("an ARTERY", ["artery"]),
        ("E. coli, E coli", ["coli", "coli"]),
        ("diabetes mellitus type-2", ["diabetes"]),
        ("Diabetes mellitus, type 2 began", ["diabetes"]),
        ("diabetes mellitus. Type 2", ["mellitus"]),
        ("diabetes, mellitus type 2", []),
        ("diabetes mellitus, type 2a", ["mellitus"]),
        ("benzo[a]pyrene and St. John's wort", ["pyrene", "wort"]),
        ("low CD4:CD8 ratios", ["ratio"]),
        ("pain, abdominal", ["ache"]),
        ("pain, abdominal distension", []),
        ("pain, abdominal, pelvic", []),
        ("pain. Abdominal", []),
        ("chest pain, abdominal", ["chest"]),
        ("Meniere", ["meniere"]),
        ("NSAIDs at low pH, Ph", ["nsaid", "ph"]),
        ("The ALL 12 X in 3", []),
        ("illness", ["disease", "sickness"]),
        ("vague", []),
        ("", []),
    ],
)
def test_what_a_text_mentions(text, expected):
    offsets, concepts = finder(TERMS.values()).find(pa.array(["Crohn", text]))
    assert [list(TERMS)[concept] for concept in concepts] == expected
    assert offsets.tolist() == [0, 0, len(expected)]


WORDS = ["red", "blood", "cell", "count"]
bags = st.frozensets(st.sampled_from(WORDS), min_size=1)


@settings(max_examples=30)
@given(st.lists(bags, min_size=1, max_size=6, unique=True), st.permutations(WORDS))
def test_a_run_with_the_words_of_a_term_is_found_unless_a_longer_one_holds_it(terms, text):
    runs = [
        (start, end) for start in range(4) for end in range(start + 1, 5) if set(text[start:end]) in terms
    ]
    longest = [run for run in runs if not any(a <= run[0] and run[1] <= b for a, b in set(runs) - {run})]
    found = finder([" ".join(sorted(term, key=text.index))] for term in terms).find(
        pa.array([" ".join(text)])
    )
    assert found[1].tolist() == [terms.index(set(text[start:end])) for start, end in longest]
