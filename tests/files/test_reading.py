import bz2
import datetime
import gzip
import io
import lzma
import re
import sys
import tracemalloc
import zipfile
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from support import DATA, GOLDEN, shared
from umlsim.io import limits
from umlsim.io.columns import numbers
from umlsim.io.reading import read_list, read_pairs
from umlsim.io.source import TableFile
from umlsim.io.table import read_table
from umlsim_common.errors import InputError, InputWarning, LimitExceeded

TERMS = {"heart", "lung", "asthma", "disease", "drug", "anemia", "anemia, aplastic", "heart, artificial"}
PAIRS = [["heart", "lung"], ["asthma", "Anemia, Aplastic"]]


def is_cui(cell):
    return re.fullmatch(r"C\d{7}", cell) is not None


def known(cell):
    return cell.lower() in TERMS or is_cui(cell)


@pytest.fixture
def save(tmp_path):
    def save(content):
        path = tmp_path / "input.txt"
        if isinstance(content, list):
            with xlsxwriter.Workbook(path) as book:
                sheet = book.add_worksheet()
                for number, row in enumerate(content):
                    sheet.write_row(number, 0, row)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def pairs(path, columns=None):
    table, a, b = read_pairs(TableFile(path, columns=columns), known)
    return table[[a, b]].to_numpy().tolist()


@pytest.mark.parametrize(
    "content",
    [
        'heart,lung\nasthma,"Anemia, Aplastic"',
        '\ufeffA,B\r\nheart,lung\r\n\r\n,\r\nasthma,"Anemia, Aplastic"\r\n',
        "TERM 1;TERM 2\rheart;lung\rasthma;Anemia, Aplastic\r",
        "heart\tlung\t\nasthma\tAnemia, Aplastic\n",
        "heart | lung\nasthma | Anemia, Aplastic\n",
        " heart <> lung\n\nasthma<>Anemia, Aplastic\u00a0\n",
        'heart , "lung" \n "asthma", "Anemia, Aplastic"\n',
        'My pairs\n\nExported 2 May, by me\nterm1,term2\nheart,lung\nasthma,"Anemia, Aplastic"\n',
        "My pairs;\n;\nheart;lung\nasthma;Anemia, Aplastic\n",
        "sep=;\nheart;lung\nasthma;Anemia, Aplastic\n",
        "# one, two\n#term1\tterm2\nheart\tlung\nasthma\tAnemia, Aplastic\n",
        "#1;heart;lung\n#2;asthma;Anemia, Aplastic\n",
        "#;Left side;Right side\n1;heart;lung\n2;asthma;Anemia, Aplastic\n",
        "Pair;;Values\nTerm1;Term2;Mean\nheart;lung;1\nasthma;Anemia, Aplastic;2\n",
        "Term2;Term1\nlung;heart\nAnemia, Aplastic;asthma\n",
        '1,2,a_id,b_id,lin,note\nheart,lung,,,0.5,\nasthma,"Anemia, Aplastic",,,0.25,\n',
        "1,5;heart;lung\n2,5;asthma;Anemia, Aplastic\n",
        'heart,lung,x;y\nasthma,"Anemia, Aplastic",y;z\n',
        '"","x","y"\n"1","heart","lung"\n"2","asthma","Anemia, Aplastic"\n',
        'disease,drug,strength\nheart,lung,1\nasthma,"Anemia, Aplastic",2\n',
        '[{"x": "heart", "y": "lung"}, {"y": "Anemia, Aplastic", "x": "asthma", "n": null}]',
        '[["heart", "lung"], ["asthma", "Anemia, Aplastic"]]',
        '{"x": "heart", "y": "lung"}\r\n\r\n{"x": "asthma", "y": "Anemia, Aplastic"}\r\n',
        '\ufeffA\tB\r\nheart\tlung\r\nasthma\t"Anemia, Aplastic"\r\n'.encode("utf-16-le"),
        "\ufeffheart<>lung\nasthma<>Anemia, Aplastic".encode("utf-16-be"),
        gzip.compress(b"heart<>lung\nasthma<>Anemia, Aplastic\n", mtime=0),
        bz2.compress(b"heart<>lung\nasthma<>Anemia, Aplastic\n"),
        lzma.compress(b"heart<>lung\nasthma<>Anemia, Aplastic\n"),
        [["My pairs"], [], ["", "a", "b"], ["", " heart", "lung"], [], ["", "asthma", "Anemia, Aplastic"]],
    ],
)
def test_pairs_as_people_save_them(save, content):
    assert pairs(save(content)) == PAIRS


@pytest.mark.parametrize(
    "first",
    [
        ["disease", "asthma"],
        ["hart", "lnug"],
        ["no such term", "heart"],
        ["heart", ""],
        ["hart", ""],
        ["NA", "None"],
        ["IL1", "IL2"],
        ["C123", "C456"],
    ],
)
def test_a_doubtful_first_row_is_data(save, first):
    assert pairs(save(",".join(first) + "\nheart,lung\nasthma,lung\n"))[0] == first


def test_a_mistyped_pair_is_not_a_title(save):
    assert pairs(save("heart,lung\nasthma;lung\n")) == [["heart,lung", ""], ["asthma", "lung"]]


def test_a_header_may_come_again(save):
    assert list(read_table(save("term1,term2\nheart,lung\n" * 2))) == ["term1", "term2"]


def test_a_column_of_categories_is_not_taken_for_half_of_the_pair(save):
    path = save("drug,heart,lnug\ndisease,asthma,lung\ndrug,lung,x\ndrug,anemia,y\n" * 3)
    with pytest.raises(InputError, match=r"any of '1', '2', '3'\. Choose with --columns"):
        pairs(path)
    assert pairs(path, "2,3")[0] == ["heart", "lnug"]


def test_a_missing_rating_does_not_make_a_header(save):
    assert len(pairs(save("hart,lnug,NA\nheart,lung,1\n"))) == 2


def test_naming_the_columns_makes_a_header(save):
    assert pairs(save("Disease,Drug\nheart,lung\n"), ["drug", "disease"]) == [["lung", "heart"]]


def test_what_is_skipped_on_little_evidence_is_reported(save):
    with pytest.warns(InputWarning, match="took 'hart', 'lnug' as the header"):
        assert pairs(save("hart,lnug\nC0000001,C0000002\n")) == [["C0000001", "C0000002"]]
    with pytest.warns(InputWarning, match="'My pairs'"):
        pairs(save("My pairs\nheart,lung\n"))


@pytest.mark.parametrize(
    "terms",
    [
        ["Anemia, Aplastic", "Heart, Artificial"],
        ["heart", "Anemia, Aplastic"],
        ["hart", "C0000001", "C0000002"],
        ["hart", "lnug", "Anemia, Unheard Of"],
        ["heart", "lung", "Anemia, Unheard Of", "1,2-Diol"],
        ["no such term", "NA", "None", "007", "900000000000207008"],
        ['"A" chain', '5\'-glim "A"', "[D]Fever"],
    ],
)
def test_a_list_keeps_its_terms_whole(save, terms):
    assert read_list(save("\n".join(terms)), known) == terms
    assert read_list(save("\n".join(["Concept", *terms])), known) == terms


def test_a_list_is_found_in_a_wider_table(save):
    assert read_list(save("n,name,cui\n1,heart,C0000001\n2,lung,C0000002\n"), known) == [
        "C0000001",
        "C0000002",
    ]
    assert read_list(save(",0\n0,heart\n1,lung\n"), known) == ["heart", "lung"]


def test_a_list_may_be_one_line_and_a_column_is_not_guessed(save):
    assert read_list(save("heart, lung, asthma\n"), known) == ["heart", "lung", "asthma"]
    with pytest.raises(InputError, match=r"any of '1', '2'\. Choose with --columns concept=COLUMN"):
        read_list(save("heart,lung\nasthma,anemia\n"), known)


@pytest.mark.parametrize("separator", "\t;")
def test_the_row_numbers_of_r_have_no_place_in_the_header(save, separator):
    def read(text):
        return read_table(save(text.replace(" ", separator)), known=known).to_dict("list")

    wanted = {"Mean": ["3", "1"], "Term": ["heart", "lung"]}
    assert read('"Mean" "Term"\n"1" 3 "heart"\n"5" 1 "lung"\n') == {"1": ["1", "5"], **wanted}
    assert read("Mean Term\n3 heart \n1 lung \n") == wanted


def test_ids_may_be_parted_by_spaces(save):
    assert pairs(save("C0000001 C0000002\nC0000003   C0000004\n"))[1] == ["C0000003", "C0000004"]


def test_stray_quotes_swallow_no_rows(save):
    assert pairs(save('"heart\tlung\nasthma\tlung"\n')) == [['"heart', "lung"], ["asthma", 'lung"']]
    assert pairs(save('"heart,lung\nasthma,lung\n')) == [['"heart', "lung"], ["asthma", "lung"]]
    with pytest.raises(InputError, match="line 2 has a stray quote"):
        pairs(save('"heart","lung"\n"asthma,lung\n"heart","lung"\n'))


def test_cells_are_text_and_columns_are_distinct(save):
    table = read_table(save('id,id,,note\n007,900000000000207008,1.50,"two\nlines"\nNA,None\n'))
    assert table.to_dict("list") == {
        "id": ["007", "NA"],
        "id.2": ["900000000000207008", "None"],
        "3": ["1.50", ""],
        "note": ["two\nlines", ""],
    }
    assert set(table.dtypes) == {pd.StringDtype(na_value=np.nan)}


def test_a_workbook_keeps_ids_and_decimals(save):
    rows = [
        ["a", "b", "score"],
        ["900000000000207008", 123456789012345, 0.1234567890123],
        ["007", 22298006, 2],
    ]
    assert read_table(save(rows)).to_numpy().tolist() == [
        ["900000000000207008", "123456789012345", "0.1234567890123"],
        ["007", "22298006", "2"],
    ]


@pytest.mark.parametrize(
    "content", ["a,b\nheart,9.9E+17\n", "a;b\nheart;9,9E+17\n", [["a", "b"], ["heart", 1234567890123456]]]
)
def test_a_rounded_id_is_refused_by_name(save, content):
    with pytest.raises(
        InputError, match=r"(?i)e\+1\d' in data row 1, column 'b', is an id that a spreadsheet"
    ):
        pairs(save(content))


def test_a_large_number_in_another_column_is_kept(save):
    assert pairs(save("heart,lung,9.9E+17\n")) == [["heart", "lung"]]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(b"heart,lung\n")))
    assert pairs("-") == [["heart", "lung"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n,,\n", "is empty"),
        ("# nothing\n", "only comments"),
        ("heart\nlung\n", "2 columns are needed, but it has 1"),
        ("a,b\nheart,lung\nAnemia, Aplastic,lung\n", "row 3 has more cells"),
        ("a;b\nheart;lung\npain; chest;lung\n", "row 3 has more cells.*holds ';'"),
        (b"heart,lung\rlung,heart\r\nlung,\x81", "not text in UTF-8.*--encoding"),
        ("heart,lung\n".encode("utf-16-le"), "not text in UTF-8"),
        ("heart,lung\r\nlung,heart".encode("utf-16")[:-1], "not text in UTF-8"),
        ('{"a": 1}\n{"a": 2}\n{"a": }', "line 3 is not valid JSON"),
        ('[{"a": 1}\n{"a": 2}]', "line 2 is not valid JSON"),
        (b"\xef\xbb\xbfheart,lung\nSj\xf6gren,lung\n", "not text in UTF-8"),
        (gzip.compress(b"heart,lung\n", mtime=0)[:-6], "cut short"),
        (b"PK\x03\x04 and no more", "not a readable .xlsx"),
        (b"PAR1\x15 and no more", "damaged Parquet"),
        ('[{"a": 1},\n{"a": }]', "line 2 is not valid JSON"),
        ('{"a": [1]}', "list of records"),
        pytest.param("[" * 100_000, "nested too deeply", id="nested"),
        pytest.param("a,b\n" + "x" * 2**21, "line 2 is over the limit", id="long"),
        pytest.param("x," * 20_000, "the limit is 16,384", id="wide"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(save, content, message):
    with pytest.raises(InputError, match=f"input.txt: .*{message}"):
        pairs(save(content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.csv: No such file"):
        read_table(tmp_path / "nowhere.csv")


@pytest.mark.parametrize("packed", [True, False])
def test_a_table_past_the_size_limit_is_refused_in_little_memory(tmp_path, packed):
    with (path := tmp_path / "huge.csv").open("wb") as file:
        if packed:
            file.write(gzip.compress(b"a,b\n" * (1 << 18)) * 1025)
        else:
            file.truncate(limits.MAX_BYTES + 1)
    tracemalloc.start()
    try:
        with pytest.raises(LimitExceeded, match="1,024 MiB"):
            read_table(path)
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()


def test_a_table_that_expands_beyond_reason_is_refused(save):
    with pytest.raises(LimitExceeded, match="it expands past the limit of 200 times"):
        read_table(save(gzip.compress(b"\n" * (1 << 20)) * 40))


def test_the_size_limit_holds_after_decompression(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", "x" * 20_000)
    for content in (gzip.compress(b"a,b\n" * 5000), packed.getvalue()):
        with pytest.raises(LimitExceeded, match="uncompressed"):
            read_table(save(content))


def test_a_stray_cell_far_away_is_refused_before_it_fills_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "heart")
        sheet.write("XFD1048576", "x")
    with pytest.raises(LimitExceeded, match="17,179,869,184 cells"):
        read_table(tmp_path / "far.xlsx")


def test_columns_are_picked_by_name_or_number(save):
    path = save("Mean,Term1,Term2\n1,heart,lung\n")
    assert pairs(path, [" term2", 1]) == [["lung", "1"]]
    for wanted in (["Term1", "4"], ["Term1", "0"]):
        with pytest.raises(InputError, match="The columns are 'Mean', 'Term1', 'Term2'"):
            pairs(path, wanted)
    with pytest.raises(InputError, match="needs 2 for the concept, not 1"):
        pairs(path, "Term1")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.5", "", "NA", "-2e3", "1.234"], [1.5, np.nan, np.nan, -2000, 1.234]),
        (["1,5", "1,234", "−3", ""], [1.5, 1.234, -3, np.nan]),
        (["0,125"], [0.125]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.234,5", "1.000"], [1234.5, 1000]),
        (["1,234.5", "1 000", "1'000"], [1234.5, 1000, 1000]),
    ],
)
def test_numbers(cells, expected):
    np.testing.assert_array_equal(numbers(pd.Series(cells, dtype="str")), expected)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["7", "1,234"], "thousands separator"),
        (["1.5", "2,5"], "other rows have a decimal point"),
        (["1", "high"], "is not a number"),
        (["1", "1,23,4"], "is not a number"),
    ],
)
def test_doubtful_numbers_are_refused_by_row(cells, message):
    with pytest.raises(InputError, match=f"'{cells[1]}' in data row 2, column 'n', .*{message}"):
        numbers(pd.Series(cells, dtype="str", name="n"))


def test_the_perls_ratings_give_their_concepts():
    assert pairs(GOLDEN / "input" / "ratings.txt")[3] == ["C9000175", "C9000103"]


def test_the_vocabulary_decides_between_ids_and_terms():
    path = DATA / "ratings" / "UMNSRS_similarity.csv"
    published = pd.read_csv(path)
    terms = {*published.Term1[::2], *published.Term2[::2]}
    every_term = {*published.Term1, *published.Term2}
    assert read_pairs(path, terms.__contains__)[1:] == ("Term1", "Term2")
    assert read_pairs(path, lambda cell: is_cui(cell) or cell in every_term)[1:] == ("CUI1", "CUI2")


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("Bio-SimLex.txt", (988, 3)),
        ("Hliaoutakis_MeSH36.json", (36, 3)),
        ("MayoSRS.gold", (101, 3)),
        ("MayoSRS.terms", (101, 2)),
        ("MiniMayoSRS.csv", (29, 6)),
        ("UMNSRS_relatedness_mod458_word2vec.csv", (458, 6)),
    ],
)
def test_published_ratings_lose_no_row(name, shape):
    assert read_table(shared(f"data/standards/{name}")).shape == shape


def test_a_workbooks_leading_zeros_dates_and_times_are_kept(tmp_path):
    cells = {
        "0000123": (123, "0000000"),
        "003.1": (3.1, "000.0"),
        "250.10": (250.1, "000.00"),
        "008.0": (8, "000.0"),
        "00501": (501, "00000;@"),
        "00501-0001": (5010001, r"00000\-0000"),
        "2.345": (2.345, "0.00"),
        "08:30:00": (datetime.time(8, 30), "hh:mm"),
        "30:00:00": (1.25, "[h]:mm"),
        "1950-01-02": (datetime.date(1950, 1, 2), "dd/mm/yyyy"),
        "2020-01-02 03:04:05": (datetime.datetime(2020, 1, 2, 3, 4, 5), "dd/mm/yyyy hh:mm"),
    }
    with xlsxwriter.Workbook(tmp_path / "formats.xlsx") as book:
        sheet = book.add_worksheet()
        for column, (value, shown) in enumerate(cells.values(), 2):
            sheet.write(3, column, value, book.add_format({"num_format": shown}))
    assert read_table(TableFile(tmp_path / "formats.xlsx", header=False)).iloc[0].tolist() == list(cells)
