import re
import unicodedata

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import GOLDEN, shared
from umlsim.text.pipeline import Pipeline, make_pipeline
from umlsim_common.errors import InputError

SIDE = GOLDEN / "side"


def words(pipeline, *texts):
    tokens = pipeline.tokenize(pa.array(texts, pa.string()))
    flat = tokens.words.take(tokens.ids).to_pylist()
    assert sorted(tokens.words.to_pylist()) == sorted(set(flat))
    return [flat[first:end] for first, end in zip(tokens.offsets, tokens.offsets[1:], strict=False)]


def test_words_are_runs_of_letters_digits_and_underscores():
    assert words(make_pipeline(None), "Anti-inflammatory B12, a_b; Sjögren’s TNF-α", "", None) == [
        ["anti", "inflammatory", "b12", "a_b", "sjögren", "s", "tnf", "α"],
        [],
        [],
    ]
    assert words(make_pipeline("none")) == []


def test_an_accent_written_apart_gives_the_same_word():
    assert words(Pipeline(), unicodedata.normalize("NFD", "Ménière")) == [["ménière"]]


@given(st.lists(st.text("abAB1_ -.é日\U0001d7d8\n", max_size=20), max_size=6), st.integers(0, 2))
def test_splitting_agrees_with_a_regular_expression(texts, skipped):
    tokens = Pipeline().tokenize(pa.array(texts, pa.large_string())[skipped:])
    expected = [re.findall(r"\w+", text.lower()) for text in texts[skipped:]]
    assert tokens.words.take(tokens.ids).to_pylist() == [word for text in expected for word in text]
    assert (tokens.offsets[1:] - tokens.offsets[:-1]).tolist() == list(map(len, expected))


def test_the_default_list_drops_function_words_and_numbers():
    assert words(make_pipeline(), "The results of 12 patients with B12") == [["patients", "b12"]]


def test_the_longest_compound_wins_and_stays_within_its_text():
    pipeline = make_pipeline(SIDE / "stoplist.regex", SIDE / "compounds.txt")
    assert words(pipeline, "Shortness of breath of the blood", "flow", "shortness of") == [
        ["shortness_of_breath", "blood"],
        ["flow"],
        ["shortness"],
    ]
    assert words(Pipeline(compounds=("a b", "a b c", "c d")), "a b c d a b") == [["a_b_c", "d", "a_b"]]


def test_stemming_follows_the_stop_list():
    assert words(Pipeline(("was",), stem=True), "was arteries artery s") == [["arteri", "arteri", "s"]]


def test_the_perls_stop_list_sees_no_boundary_at_an_accent():
    pipeline = make_pipeline(shared("data/counts/umls-similarity/stoplist-nsp.regex"))
    assert words(pipeline, "About a déjà vu") == [["déjà", "vu"]]


def test_a_word_list_as_people_save_it(tmp_path):
    (tmp_path / "stop.txt").write_bytes(b"\xef\xbb\xbfThe \r\n\r\n# mine\r\n@stop.mode=OR\r/ing$/\r\n AND")
    pipeline = make_pipeline(tmp_path / "stop.txt")
    assert words(pipeline, "the mine and mining") == [["mine"]]
    assert Pipeline.from_json(pipeline.to_json()) == pipeline


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_comment_or_a_count_is_no_part_of_an_entry(tmp_path, encoding):
    (tmp_path / "stop").write_text(" | English\nthe #an article\ni    | subject\nof\t120\n", encoding)
    (tmp_path / "compounds").write_text("heart attack,120\ntrisomy 21\nblood_cell\t7\n", encoding)
    pipeline = make_pipeline(tmp_path / "stop", tmp_path / "compounds")
    assert pipeline.stop_words == ("i", "of", "the")
    assert pipeline.compounds == ("blood cell", "heart attack", "trisomy 21")


@pytest.mark.parametrize(
    ("content", "message"),
    [("/a/\n/(/\n", "line 2: the pattern"), ("/open\n", "line 1: a pattern"), ("\n", "lists no words")],
)
def test_a_bad_stop_list_is_refused(tmp_path, content, message):
    (tmp_path / "stop").write_text(content)
    with pytest.raises(InputError, match=message):
        make_pipeline(tmp_path / "stop")
