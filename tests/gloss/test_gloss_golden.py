"""The expected gloss scores of the invented UMLS, and what each setting puts in a gloss."""

import numpy as np
import pandas as pd
import pytest

from support import GOLDEN

SIDE = GOLDEN / "side"


def segments(taxonomy, concept, gloss="default"):
    engine = taxonomy._engine
    glosses = engine.scorer(f"lesk:gloss={gloss}").glosses
    words = [*glosses.words.to_pylist(), "|"]
    text = " ".join(words[token] for token in glosses.texts(engine.lexicon.numbers([concept])).tokens)
    return [segment.strip() for segment in text.split("|")[:-1]]


@pytest.mark.parametrize("config", ["def-paper", "def-all", "def-cui"])
def test_expected_scores(mini, config):
    table = pd.read_csv(GOLDEN / "expected" / f"{config}.tsv", sep="\t")
    for column in table.columns[2:]:
        measure, *options = column.split(":")
        mini.add_gloss(
            "golden",
            config=GOLDEN / "config" / f"{config}.config",
            stoplist=SIDE / "stoplist.regex" if "stop" in options else None,
            compounds=SIDE / "compounds.txt" if "compounds" in options else None,
            replace=True,
        )
        scores = mini.score(table.cui1, table.cui2, f"{measure}:gloss=golden").iloc[:, 4]
        np.testing.assert_allclose(scores, table[column], rtol=0, atol=1e-9, err_msg=column)


def test_the_umls_default_is_the_papers(mini):
    mini.add_gloss("paper", config=GOLDEN / "config" / "def-paper.config")
    ids = mini._engine.vocabulary.ids.to_pylist()[1:]
    assert mini.matrix(ids, measure="lesk").equals(mini.matrix(ids, measure="lesk:gloss=paper"))


def test_sources_limit_names_but_not_those_of_src(mini, tmp_path):
    mini.add_gloss("names", items="term")
    mini.add_gloss("spanish", items=["TERM"], sources="mshspa")
    (tmp_path / "config").write_text("SABDEF :: exclude MSH, SRC\nRELDEF :: include TERM, SY\n")
    mini.add_gloss("others", config=tmp_path / "config")
    assert segments(mini, "C9000103", "names") == ["heart", "heart", "corazón"]
    assert segments(mini, "C9000103", "spanish") == ["corazón"]
    assert segments(mini, "C9000103", "others") == ["heart", "corazón"]
    for gloss in "spanish", "others":
        assert segments(mini, "C9000001", gloss) == ["invented subject headings"]
    assert segments(mini, "C0000000", "names") == []
    listed = mini.registered("gloss").set_index("name")
    assert list(listed.sources[["names", "spanish", "others"]]) == ["all", "MSHSPA", "all, not MSH, not SRC"]


def test_reladef_narrows_hierarchical_links(mini, tmp_path):
    (tmp_path / "config").write_text("RELDEF :: include CHD\nRELADEF :: include has_part, part_of\n")
    mini.add_gloss("parts", config=tmp_path / "config")
    mini.add_gloss("own", items="CUI")
    valve, muscle = (segments(mini, concept, "own") for concept in ("C9000104", "C9000105"))
    assert valve and muscle
    assert segments(mini, "C9000103", "parts") == valve + muscle


def test_types_and_stems(mini):
    mini.add_gloss("types", items="ST", stoplist=None, stem=True)
    assert segments(mini, "C9000103", "types") == ["a name piec of the bodi"]


OBO = """format-version: 1.2

[Term]
id: X:1
name: organ
def: "Body part." []

[Term]
id: X:2
name: heart
def: "Blood pump." []
synonym: "cor" EXACT []
is_a: X:1

[Term]
id: X:3
name: valve
is_a: X:1
relationship: part_of X:2
"""


def test_an_ontologys_other_links_count_both_ways(db, tmp_path):
    (tmp_path / "x.obo").write_text(OBO)
    organs = db.load(tmp_path / "x.obo", "gloss_organs")
    organs.add_gloss("named", items="RO,LINKNAME")
    assert segments(organs, "X:3") == ["body part", "blood pump", "valve"]
    assert segments(organs, "X:2") == ["body part", "blood pump", "cor", "heart"]
    assert segments(organs, "X:2", "named") == ["valve"]
    assert segments(organs, "X:3", "named") == ["blood pump", "heart"]
    assert organs.similarity("heart", "valve", "lesk") == 8
    db.drop_vocabulary("gloss_organs", force=True)


def test_a_concept_needs_a_gloss_and_no_hierarchy(mini):
    mini.add_gloss("defined", items="CUI")
    scores = mini.score(["C9000175", "C9000123"], ["C9000175", "C9000103"], "o1vector:gloss=defined")
    assert mini.similarity("C9000175", "C9000175", "lin") is None
    assert scores.iloc[0, 4] == 1 and np.isnan(scores.iloc[1, 4])
    assert list(scores.note) == ["", "C9000123 has no gloss"]
