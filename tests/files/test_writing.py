import csv
import gzip
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umlsim.io.cells import arrow_table, json_value
from umlsim.io.encoding import csv_rows
from umlsim.io.table import read_table
from umlsim.io.writing import FORMATS, as_json, choose_format, write_blocks, write_table
from umlsim_common.errors import InputError, LimitExceeded

SCORES = pd.DataFrame({"a": ["heart", "x, y", "", "007"], "lin": [1 / 3, np.nan, np.inf, -np.inf]})


def test_csv_is_the_default_in_a_pipe(capsys):
    write_table(SCORES, None, None)
    assert capsys.readouterr().out == 'a,lin\nheart,0.3333333333333333\n"x, y",\n,inf\n007,-inf\n'


def test_a_terminal_gets_a_table_and_no_binary(monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert choose_format(None, None) == "table"
    with pytest.raises(InputError, match="--output"):
        choose_format("parquet", None)


def test_a_name_that_starts_with_a_tilde_is_a_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(SCORES, None, Path("~draft.csv"))
    assert (tmp_path / "~draft.csv").read_text().startswith("a,lin")


def test_dev_stdout_is_added_to_and_not_replaced(capsys):
    print("earlier")
    write_table(SCORES, "csv", Path("/dev/stdout"))
    assert capsys.readouterr().out.startswith("earlier\na,lin")


def test_the_table_is_aligned_and_rounded(capsys):
    write_table(SCORES, "table", None)
    assert capsys.readouterr().out.splitlines() == [
        "a         lin",
        "-----  ------",
        "heart  0.3333",
        "x, y",
        "          inf",
        "007      -inf",
    ]


def test_the_table_shows_markup_and_escapes_as_text(capsys):
    write_table(pd.DataFrame({"\x1b[2J": ["[bold]x\n\x9b31m\u202e"]}), "table", None)
    assert capsys.readouterr().out.splitlines()[::2] == ["\ufffd[2J", "[bold]x \ufffd31m\ufffd"]


def test_json_has_null_and_named_infinities(capsys):
    write_table(SCORES, "json", None)
    assert [row["lin"] for row in json.loads(capsys.readouterr().out)] == [1 / 3, None, "inf", "-inf"]
    assert json_value({"x": [np.float32("inf"), np.nan, 1.5]}) == {"x": ["inf", None, 1.5]}


def test_text_never_becomes_a_formula(capsys, tmp_path):
    cells = ["=1+1", "@x", "-2+3", "+x", "\t=1", "'=1", "-1.5", "+3", "-1,5", "<r><f>1</f></r>"]
    frame = pd.DataFrame({"=name": cells})
    write_table(frame, "csv", None)
    assert capsys.readouterr().out.split("\n")[:10] == [
        *("'=name", "'=1+1", "'@x", "'-2+3", "'+x", "'\t=1", "''=1"),
        *("-1.5", "+3", '"-1,5"'),
    ]
    write_table(frame, None, tmp_path / "out.xlsx")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    assert read_table(tmp_path / "out.xlsx")["=name"].tolist() == [cell.strip() for cell in cells]


@pytest.mark.parametrize("format", ["csv", "tsv", "json", "parquet", "xlsx"])
def test_blocks_make_one_table(tmp_path, format):
    write_table(SCORES, None, tmp_path / f"whole.{format}")
    write_blocks((SCORES[:0], SCORES[:1], SCORES[1:]), None, tmp_path / f"parts.{format}")
    parts = read_table(tmp_path / f"parts.{format}")
    assert parts.equals(read_table(tmp_path / f"whole.{format}"))
    assert parts["a"].tolist() == SCORES["a"].tolist()


@pytest.mark.parametrize("format", FORMATS)
def test_a_failure_leaves_the_old_file(tmp_path, format):
    def blocks():
        yield SCORES
        raise KeyboardInterrupt

    output = tmp_path / "out"
    output.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_blocks(blocks(), format, output)
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_text() == "old"


@pytest.mark.parametrize("format", FORMATS)
def test_lists_and_mixed_values_are_written(tmp_path, format):
    frame = pd.DataFrame({"terms": [["p", "q"], None], "mixed": [1, "one"], "none": None, "map": [{}, {}]})
    frame["kind"] = pd.Categorical(["first", "second"])
    write_table(frame, format, tmp_path / "out")
    if format == "parquet":
        assert pd.read_parquet(tmp_path / "out")["mixed"].tolist() == ["1", "one"]
    elif format == "table":
        assert '["p", "q"]  1' in (tmp_path / "out").read_text()
    else:
        table = read_table(tmp_path / "out", expect=frame.columns)
        assert table.iloc[0].tolist() == ['["p", "q"]', "1", "", "{}", "first"]


@pytest.mark.parametrize(
    ("format", "text"), [("csv", "a,lin\n"), ("json", "[]\n"), ("table", "a  lin\n-  ---\n")]
)
def test_no_rows(capsys, format, text):
    write_table(SCORES[:0], format, None)
    assert capsys.readouterr().out == text


@pytest.mark.parametrize("format", ["csv", "tsv", "json"])
def test_a_large_table_is_written_like_a_small_one(tmp_path, format):
    frame = SCORES.assign(
        text=["=1", 'a\r=b "c"', "d\te\n", "é"], flag=True, rank=1, other=[np.inf, 1, 2, None]
    )
    write_table(frame, format, tmp_path / "small")
    write_table(pd.concat([frame] * 2000), format, tmp_path / "large")
    small = (tmp_path / "small").read_bytes().removesuffix(b"\n]\n")
    assert (tmp_path / "large").read_bytes()[: len(small)] == small


def test_a_small_table_needs_no_slow_import():
    code = """
import sys, pandas
from umlsim.io.writing import write_table
for format in "table", "csv", "json":
    write_table(pandas.DataFrame({"lin": [0.5]}), format, None)
sys.exit(" ".join({"polars", "rich", "xlsxwriter"} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_gz_suffix_compresses(tmp_path):
    write_table(SCORES, None, tmp_path / "out.TSV.gz")
    assert gzip.decompress((tmp_path / "out.TSV.gz").read_bytes()).startswith(b"a\tlin\n")


def test_mistakes_are_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot write .*out\.csv: No such file"):
        write_table(SCORES, None, tmp_path / "nowhere" / "out.csv")
    with pytest.raises(InputError, match="no format 'xml'"):
        write_table(SCORES, "xml", None)
    with pytest.raises(LimitExceeded, match="1,048,576 rows"):
        write_table(pd.DataFrame({"n": np.zeros(2**20)}), None, tmp_path / "out.xlsx")


CELLS = {
    "text": st.none() | st.text('ab ,"\t\n\r\\é\x01'),
    "number": st.floats(),
    "flag": st.booleans(),
    "count": st.integers(-(2**63), 2**63 - 1),
}


@settings(max_examples=60)
@given(st.lists(st.fixed_dictionaries(CELLS), min_size=1, max_size=5))
def test_the_standard_library_reads_back_every_value(rows):
    frame = pd.DataFrame(rows, columns=list(CELLS))
    records = json.loads(as_json(frame))
    assert records == json_value(rows)
    assert not any(isinstance(record["number"], int) for record in records)
    for separator in ",\t":
        text = csv_rows(arrow_table(frame), separator).tobytes().decode()
        read = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
        assert [cells[0] for cells in read] == [row["text"] or "" for row in rows]
        np.testing.assert_array_equal([float(cells[1] or "nan") for cells in read], frame["number"])
        assert [cells[2:] for cells in read] == [
            [str(row["flag"]).lower(), str(row["count"])] for row in rows
        ]


def test_an_empty_cell_in_a_single_column_keeps_its_row(capsys):
    write_table(pd.DataFrame({"lin": [1.0, np.nan]}), "csv", None)
    assert capsys.readouterr().out == 'lin\n1.0\n""\n'
