"""Frames, and the files that pandas makes of them, are read as their owner sees them, or refused."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from umlsim.io.counts import read_counts
from umlsim.io.documents import table as documents
from umlsim.io.ratings import read_ratings
from umlsim.io.source import TableFile
from umlsim.io.table import read_table
from umlsim.io.vectors import read_vectors
from umlsim_common.errors import InputError
from umlsim_common.files import InputFile

RATED = pd.DataFrame(
    {"Term1": ["Fever", "Fever", "Cough"], "Term2": ["Cough", "Ataxia", "Ataxia"], "Mean": [3.0, 1.0, 2.0]}
)


def known(cell):
    return cell in ("Fever", "Cough", "Ataxia")


def rated(table, **options):
    return read_ratings(table, known, **options).pairs.to_numpy().tolist()


def test_terms_in_the_index_and_in_merged_cells(tmp_path):
    indexed = RATED.set_index(["Term1", "Term2"])
    indexed.to_excel(tmp_path / "merged.xlsx")
    assert openpyxl.load_workbook(tmp_path / "merged.xlsx").active.merged_cells.ranges
    numbered = RATED.set_axis(pd.Index([7, 3, 5], name="pair"))
    for given_table in indexed, tmp_path / "merged.xlsx", numbered:
        assert rated(given_table) == RATED.to_numpy().tolist()


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.integers(1, 3), min_size=1, max_size=4), st.integers(0, 2), st.integers(0, 2))
def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path_factory, heights, rows_above, columns_before):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("signs")
    expected = []
    for number, height in enumerate(heights):
        first = rows_above + len(expected) + 1
        sheet.cell(first, columns_before + 1, f"p{number}")
        for row in range(first, first + height):
            sheet.cell(row, columns_before + 2, f"s{row}")
            expected.append([f"p{number}", f"s{row}"])
        sheet.merge_cells(None, first, columns_before + 1, first + height - 1, columns_before + 1)
    book.save(file := tmp_path_factory.mktemp("merged") / "book.xlsx")
    assert read_table(TableFile(file, header=False)).to_numpy().tolist() == expected


def test_frames_that_cannot_be_read_one_way_are_refused():
    ids = RATED.assign(Term1=["C1", "C1", "C2"], Term2=["C2", "C3", "C3"])
    terms = RATED[["Term1", "Term2"]]
    assert rated(ids, terms=terms) == RATED.to_numpy().tolist()
    with pytest.raises(InputError, match="different indexes"):
        rated(ids.sort_values("Mean"), terms=terms)
    with pytest.raises(InputError, match="two different columns named 'Mean'"):
        rated(pd.concat([RATED, RATED["Mean"] * 2], axis=1))
    assert rated(pd.concat([RATED, RATED["Mean"]], axis=1)) == RATED.to_numpy().tolist()
    with pytest.raises(InputError, match="not a Series"):
        rated(RATED["Mean"])


def test_the_index_in_parquet_is_no_dimension(tmp_path):
    table = pd.DataFrame({"term": ["a", "Fever", "b", "Cough", "Ataxia"], "x": [1.0, 2, 3, 4, 5], "y": 0.5})
    table = table[table["term"].map(known)]
    for frame in table, table.set_index("term").rename_axis(None):
        frame.to_parquet(tmp_path / "vectors.parquet")
        keys, values = read_vectors(tmp_path / "vectors.parquet")
        assert keys.to_pylist() == ["Fever", "Cough", "Ataxia"]
        assert values.tolist() == [[2, 0.5], [4, 0.5], [5, 0.5]]


def test_a_tally_of_patients_is_not_taken_for_their_ids(tmp_path):
    rows = pd.DataFrame({"term": ["Fever"] * 12 + ["Cough"] * 3, "patient_id": range(15)})
    rows.groupby("term").count().to_csv(file := tmp_path / "tally.csv")
    with pytest.raises(InputError, match="count=patient_id or set=patient_id"):
        read_counts(file, known)
    assert read_counts(TableFile(file, columns="count=patient_id"), known).values.tolist() == [3, 12]


def test_tags_as_numpy_writes_them(tmp_path):
    tags = ["Fever", "Cough", *["Ataxia"] * 12]  # enough for NumPy to break the line
    pd.DataFrame({"text": ["Some words."], "tags": [np.array(tags)]}).to_csv(tmp_path / "d.csv", index=False)
    (table,) = documents.read(InputFile(tmp_path / "d.csv"), known)
    assert set(table["tags"][0].as_py()) == {"Fever", "Cough", "Ataxia"}
