import csv
import io
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from named_sets import read_sets
from umlsim.io.columns import numbers
from umlsim.io.counts import read_counts
from umlsim.io.reading import read_list, read_pairs
from umlsim.io.table import read_table
from umlsim.io.writing import write_table
from umlsim_common.errors import InputError

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
TERMS = ["heart", "Anemia, Aplastic", '5\'-glim "A"', '"B" cell', "NA", "007", "Sjögren", "a; b", "1,2-Diol"]
PIECES = [
    *",;\t|\"\n\r '=#![]{}:-.\x1e\x1f\0",
    "<>",
    "heart",
    "term",
    "count",
    "1",
    "é",
    "E+",
    "SMOOTH:",
    "hpo_id",
]
cells = st.text(alphabet="ab1é,;\t|\"'=+-@<>#\n ", max_size=8).map(str.strip)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("files") / "table"


@pytest.mark.parametrize("format", ["csv", "tsv", "json", "parquet", "xlsx"])
@seeded
@given(rows=st.lists(st.tuples(cells.filter(bool), cells, st.floats()), min_size=1, max_size=6))
def test_what_is_written_is_read_back(path, format, rows):
    frame = pd.DataFrame(rows, columns=["a", "b", "score"])
    write_table(frame, format, path)
    table = read_table(path)
    assert table[["a", "b"]].equals(frame[["a", "b"]])
    if format == "xlsx":  # a workbook holds 16 digits
        finite = frame["score"].abs() < 1e308
        np.testing.assert_allclose(numbers(table["score"])[finite], frame["score"][finite], rtol=1e-15)
    else:
        np.testing.assert_array_equal(numbers(table["score"]), frame["score"])


@seeded
@given(
    rows=st.lists(st.lists(st.sampled_from(TERMS), min_size=2, max_size=2), min_size=1, max_size=6),
    top=st.sampled_from([[], [["Term1", "Term2"]], [["Study 3"], [], ["a", "b"]], [["Study 3"]]]),
    delimiter=st.sampled_from(",;\t|"),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_the_way_of_saving_changes_no_pair(path, rows, top, delimiter, end, quoting, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end, quoting=quoting).writerows(top + rows)
    path.write_bytes(text.getvalue().encode(encoding))
    assert read_pairs(path, TERMS.__contains__)[0].to_numpy().tolist() == rows


@seeded
@given(terms=st.lists(st.sampled_from(TERMS), min_size=1, max_size=6))
def test_a_list_of_known_terms_comes_back_whole(path, terms):
    path.write_bytes("\n".join(terms).encode())
    assert read_list(path, TERMS.__contains__) == terms


@settings(seeded, max_examples=400)
@given(text=st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_a_table_or_a_clear_error(path, text):
    path.write_bytes(text.encode())
    for read in (read_counts, read_sets, read_list):
        with suppress(InputError):
            read(path, TERMS.__contains__)
    try:
        table = read_table(path)
    except InputError as error:
        assert str(error).startswith(f"{path}: ")
        assert "\n" not in str(error)
    else:
        assert table.columns.is_unique
        assert all(cell == cell.strip() for cell in table.to_numpy().ravel())


@pytest.mark.parametrize("format", ["parquet", "xlsx"])
@seeded
@given(place=st.floats(0, 0.999), byte=st.integers(0, 255))
def test_a_damaged_file_gives_a_table_or_a_clear_error(path, format, place, byte):
    write_table(pd.DataFrame({"a": ["heart"], "b": ["lung"], "score": [0.5]}), format, path)
    data = bytearray(path.read_bytes())
    data[int(place * len(data))] = byte
    path.write_bytes(data)
    try:
        assert all(isinstance(cell, str) for cell in read_table(path).to_numpy().ravel())
    except InputError as error:
        assert str(error).startswith(f"{path}: ")
