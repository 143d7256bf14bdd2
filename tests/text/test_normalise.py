import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umlsim.arrays.strings import TEXT
from umlsim.text.normalise import normal_forms, read_words, stems


def normal(text):
    words = read_words(pa.array([text], TEXT))
    return normal_forms(words.words).take(words.ids)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Oesophageal tumours", "esophageal tumor"),
        ("anaemia, diarrhoea, goitre", "anemia diarrhea goiter"),
        ("Crohn’s", "crohns"),
        ("TNFα", "TNF-alpha"),
        ("type II", "Type 2"),
        ("B12", "b-12"),
        ("calculi stenoses vertebrae teeth", "calculus stenosis vertebra tooth"),
        ("Ménière", "meniere"),
    ],
)
def test_spellings_of_the_same_words_have_one_normal_form(a, b):
    assert normal(a) == normal(b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("hypertensive ischemic necrotic", "hypertension ischaemia necrosis"),
        ("atrial ventricular ovarian abdominal", "atrium ventricle ovary abdomen"),
        ("hypoplastic epileptic metastatic", "hypoplasia epilepsy metastases"),
    ],
)
def test_related_words_have_one_stem(a, b):
    assert stems(normal(a)) == stems(normal(b))


@pytest.mark.parametrize(
    ("a", "b"), [("hypokalemia", "hyperkalemia"), ("retinitis", "retina"), ("type I", "type II"), ("B", "C")]
)
def test_different_words_keep_different_stems(a, b):
    assert stems(normal(a)) != stems(normal(b))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text(max_size=30), max_size=4))
def test_positions_lead_back_to_the_words(texts):
    words = read_words(pa.array(texts, TEXT))
    found = [
        texts[i][start:end] for i, start, end in zip(words.owners(), words.starts, words.ends, strict=True)
    ]
    assert found == words.words.take(words.ids).to_pylist()
    assert len(stems(normal_forms(words.words))) == len(words.words)
