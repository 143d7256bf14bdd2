"""Reading ratings: a user's own, and every published set."""

import numpy as np
import pandas as pd
import pytest

from support import shared
from umlsim import InputError
from umlsim.io.ratings import read_ratings

TERMS = {"heart", "lung", "liver", "skin"}


@pytest.fixture
def read(tmp_path):
    def read(text, terms=None, known=TERMS, **options):
        (tmp_path / "ratings").write_text(text, encoding="utf-8")
        (tmp_path / "terms").write_text(terms or "", encoding="utf-8")
        terms = terms and tmp_path / "terms"
        return read_ratings(tmp_path / "ratings", known.__contains__, terms=terms, **options)

    return read


def rows(ratings):
    return ratings.pairs.to_numpy().tolist()


@pytest.mark.parametrize(
    "text",
    [
        "3.5<>heart<>lung\n1<>liver<>skin\n",
        "heart\tlung\t3.5\nliver\tskin\t1\n",
        "Stdev;Term1;Term2;Mean\r\n0,2;heart;lung;3,5\r\n0,1;liver;skin;1\r\n",
        ",a,b,doctors\n0,heart,lung,3.5\n1,liver,skin,1\n",
        "1,heart,lung,3.5\n2,liver,skin,1\n",
        "pair id,first,second,verdict\n17,heart,lung,3.5\n4,liver,skin,1\n",
        '[{"term1": "heart", "term2": "lung", "value": 3.5}, {"term1":"liver", "term2":"skin", "value":1}]',
    ],
)
def test_the_columns_are_found(read, text):
    assert rows(read(text)) == [["heart", "lung", 3.5], ["liver", "skin", 1]]


def test_ids_are_used_where_the_vocabulary_has_them(read):
    text = "Mean,Term1,Term2,CUI1,CUI2\n3,heart,lung,C0000001,C0000002\n"
    assert read(text).columns == ["Term1", "Term2", "Mean"]
    assert read(text, known=TERMS | {"C0000001", "C0000002"}).columns == ["CUI1", "CUI2", "Mean"]


def test_raters_are_averaged_on_request_over_those_who_rated(read):
    text = "a,b,Ann,Bob\nheart,lung,4,1\nliver,skin,,2\nheart,skin,NA,\n"
    with pytest.raises(InputError, match=r"any of 'Ann', 'Bob'\. Choose with --columns rating=COLUMN"):
        read(text)
    assert rows(read(text, columns="rating=Ann")) == [["heart", "lung", 4]]
    both = read(text, columns=["a", "b", "ann", "4"])
    assert rows(both) == [["heart", "lung", 2.5], ["liver", "skin", 2]]
    assert both.notes[-1] == "Left out 1 of 3 rows, which have no rating."


def test_a_dataframe_with_its_own_index_and_numeric_ids():
    frame = pd.DataFrame(
        {"x": [22298006, np.nan], "y": [80891009, 39607008], "r": [1.234, 2.0]}, index=[7, 7]
    )
    ratings = read_ratings(frame, lambda cell: len(cell) == 8)
    assert rows(ratings) == [["22298006", "80891009", 1.234], ["", "39607008", 2]]


def test_terms_come_by_pair_then_by_id_and_else_the_id_stays(read):
    ratings = read(
        "1<>C0000001<>C0000002\n2<>C0000001<>C0000003\n3<>C0000003<>C0000002\n4<>C0000009<>C0000002\n",
        "Term1,Term2,CUI1,CUI2\nheart,lung,C0000001,C0000002\ncor,skin,C0000001,C0000003\n",
    )
    assert rows(ratings) == [
        ["heart", "lung", 1],
        ["cor", "skin", 2],
        ["skin", "lung", 3],
        ["C0000009", "lung", 4],
    ]
    assert "lacks a term for 1 of" in ratings.notes[-1]


def test_terms_come_from_a_list_of_ids(read):
    ratings = read("1<>C0000001<>C0000002\n", "cui,term\nC0000002,lung\nC0000003,skin\nC0000001,heart\n")
    assert rows(ratings) == [["heart", "lung", 1]]


def test_terms_line_up_before_unrated_rows_are_left_out(read):
    ratings = read("NA<>C0000001<>C0000002\n2<>C0000003<>C0000004\n", "heart<>lung\nliver<>skin\n")
    assert rows(ratings) == [["liver", "skin", 2]]


def test_a_slipped_decimal_point_is_flagged_and_kept(read):
    ratings = read("".join(f"heart,lung,{value}\n" for value in (1, 2.5, 3, 1.5, 350, 4, 2)))
    assert "350 in data row 5" in ratings.notes[-1] and "from 1 to 4" in ratings.notes[-1]
    assert ratings.pairs["rating"].max() == 350


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("heart<>lung\n", {}, "3 columns are needed"),
        ("a,b,score\n", {}, "no rows"),
        ("a,b,score\nheart,lung,\n", {"columns": ["a", "b", "score"]}, "holds no ratings"),
        ("a,b,score\nheart,lung,2\nliver,skin,high\n", {}, "'high' in data row 2"),
        ("a,b,score\nheart,lung,2\nliver,skin,inf\n", {}, "finite"),
        ("a,b,score\nheart,lung,2\n", {"columns": ["a", "b", "mean"]}, "no column is named 'mean'"),
        ("a,b,score\nheart,lung,2\n", {"columns": ["a", "a", "score"]}, "named twice"),
        ("a,b,score\nheart,lung,2\n", {"columns": ["score"]}, "needs 2 for the concept"),
        (
            "1<>C0000001<>C0000002\n",
            {"terms": "heart<>lung\nliver<>skin\n"},
            "2 rows do not line up with the 1",
        ),
    ],
)
def test_refusals(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


@pytest.mark.parametrize(
    ("name", "terms", "pairs", "exact", "first"),
    [
        ("UMNSRS_similarity.csv", None, 566, 369, ["Glaucoma", "Fibrillation", 279]),
        ("UMNSRS_relatedness.csv", None, 587, 366, ["Carbatrol", "Dilantin", 797.5]),
        ("UMNSRS_reduced_sim.gold", "UMNSRS_similarity.csv", 401, 261, ["Glaucoma", "Fibrillation", 279]),
        ("UMNSRS_reduced_rel.gold", "UMNSRS_relatedness.csv", 430, 260, ["Carbatrol", "Dilantin", 564.5]),
        ("UMNSRS_similarity_mod449_word2vec.csv", None, 449, 317, ["tylenol", "motrin", 1067]),
        ("UMNSRS_relatedness_mod458_word2vec.csv", None, 458, 321, ["acetylcysteine", "tylenol", 1109]),
        ("MayoSRS.gold", "MayoSRS.terms", 101, 43, ["difficulty walking", "antalgic gait", 6.69]),
        ("MiniMayoSRS.csv", None, 29, 17, ["Renal failure", "Kidney failure", 4]),
        ("MiniMayoSRS.physicians", "MiniMayoSRS.csv", 29, 17, ["Renal failure", "Kidney failure", 4]),
        ("MiniMayoSRS.coders", "MiniMayoSRS.csv", 29, 17, ["Renal failure", "Kidney failure", 4]),
        ("Hliaoutakis_MeSH36.json", None, 36, 36, ["Anemia", "Appendicitis", 0.03125]),
        ("Bio-SimLex.txt", None, 988, 183, ["therapy", "treatment", 9.32]),
    ],
)
def test_published_sets(mesh, name, terms, pairs, exact, first):
    standards, known = shared("data/standards"), mesh._engine.lexicon.knows
    ratings = read_ratings(standards / name, known, terms=terms and standards / terms)
    assert (len(ratings.pairs), rows(ratings)[0]) == (pairs, first)
    assert sum(known(a) and known(b) for a, b, _ in rows(ratings)) == exact
    absurd = [note.split(",")[0] for note in ratings.notes if "absurd" in note]
    assert absurd == ["The rating 633690000677.25 in data row 108"] * (name == "UMNSRS_reduced_rel.gold")
