"""`umlsim link FILE`, and the way back for corrections."""

import pandas as pd
import pytest
from typer.testing import CliRunner

from umlsim.cli import app
from umlsim.io.linking import read_corrections, read_entries
from umlsim.io.table import read_table
from umlsim.io.writing import write_table
from umlsim_common.errors import InputError, InputWarning


def link(*arguments):
    CliRunner().invoke(app, ["link", *map(str, arguments), "-t", "hp"], catch_exceptions=False)


def test_texts_can_be_typed_and_are_never_mixed_up_with_files(hp, tmp_path):
    link("--text", "h/o MI", "--text", "asthma, mild", "-o", tmp_path / "typed.csv")
    assert list(read_table(tmp_path / "typed.csv")["name"]) == ["Myocardial infarction", "Asthma"]
    with pytest.raises(InputError, match="give --text"):
        link("heart attack")
    with pytest.raises(InputError, match="is a file"):
        hp.link(str(tmp_path / "typed.csv"))


def test_a_workbook_is_coded_reviewed_and_coded_again(hp, tmp_path):
    visits = pd.DataFrame({"ID": ["007", "008", "009"], "Problem": ["h/o MI", "funny turns", "fever"]})
    write_table(visits, None, tmp_path / "visits.xlsx")
    link(tmp_path / "visits.xlsx", "-o", tmp_path / "review.xlsx")
    sheet = read_table(tmp_path / "review.xlsx")
    assert list(sheet["ID"]) == ["007", "008", "009"]
    assert list(sheet["link_id"]) == ["HP:0001658", "", "HP:0001945"]

    write_table(sheet.assign(correction=["", "Syncope", "none"]), None, tmp_path / "reviewed.xlsx")
    link(tmp_path / "reviewed.xlsx", "-o", tmp_path / "again.csv")
    again = read_table(tmp_path / "again.csv")
    assert list(again.columns) == list(sheet.columns)
    assert list(again["link_id"]) == ["HP:0001658", "HP:0001279", ""]
    assert list(again["correction"]) == ["", "HP:0001279", "none"]

    (tmp_path / "more.txt").write_text("no funny turns\nasthma, mild\n")
    link(tmp_path / "more.txt", "--corrections", tmp_path / "again.csv", "-o", tmp_path / "more.csv")
    assert list(read_table(tmp_path / "more.csv")["name"]) == ["Syncope", "Asthma"]


def test_a_changed_correction_changes_the_rows_that_follow_it(hp, tmp_path):
    rows = (
        "1,turns,Syncope\n2,h/o turns,\n3,turns,\n4,no monthlies,has Amenorrhea\n5,no blackouts,no Syncope\n"
    )
    (tmp_path / "list.csv").write_text("mrn,problem,correction\n" + rows)
    link(tmp_path / "list.csv", "-o", tmp_path / "first.csv")
    sheet = read_table(tmp_path / "first.csv")
    assert list(sheet["correction"]) == ["HP:0001279", "", "", "has HP:0000141", "no HP:0001279"]
    sheet.loc[0, "correction"] = "Seizure"
    write_table(sheet, None, tmp_path / "changed.csv")
    with pytest.raises(InputError, match="not applied yet"):
        hp.members(tmp_path / "changed.csv")
    link(tmp_path / "changed.csv", "-o", tmp_path / "second.csv")
    assert hp.members(tmp_path / "second.csv")[["name", "excluded"]].to_numpy().tolist() == [
        *[["Seizure", False]] * 3,
        ["Amenorrhea", False],
        ["Syncope", True],
    ]


@pytest.mark.parametrize("marks", ["status,present,absent", "excluded,no,yes", "negated,no,yes"])
def test_a_sheets_own_marks_of_absence_count_beside_links(hp, tmp_path, marks):
    header, present, absent = marks.split(",")
    rows = f"p1,seizures,{present}\np1,ataxia,{absent}\np1,no fever,{present}\n"
    (tmp_path / "list.csv").write_text(f"patient,problem,{header}\n{rows}")
    link(tmp_path / "list.csv", "-o", tmp_path / "sheet.csv")
    excluded = hp.members(tmp_path / "sheet.csv").set_index("name")["excluded"].to_dict()
    assert excluded == {"Seizure": False, "Ataxia": True, "Fever": True}


@pytest.mark.parametrize("command", [["link"], ["roll-up", "--depth", "3"]])
@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_a_files_numbers_stay_numbers(hp, tmp_path, command, suffix):
    visits = pd.DataFrame({"mrn": ["007", "8"], "term": ["Myopia", "Ataxia"], "n": [3, 4], "kg": [2.5, None]})
    write_table(visits, None, file := tmp_path / f"visits.{suffix}")
    arguments = [*command, str(file), "-t", "hp", "-o", str(tmp_path / "out.parquet")]
    CliRunner().invoke(app, arguments, catch_exceptions=False)
    written = pd.read_parquet(tmp_path / "out.parquet")
    assert (list(written["mrn"]), written["n"].sum(), written["kg"].sum()) == (["007", "8"], 7, 2.5)


def test_linked_entries_are_sets_of_the_patients_own_signs(hp):
    problems = pd.DataFrame({"patient": list("aaabb")})
    links = hp.link(["h/o asthma", "no fever", "FHx myopia", "?ataxia", "low hairline"], k=2)
    members = hp.members(problems.join(links))
    assert set(members[["set", "name", "excluded"]].itertuples(index=False)) == {
        ("a", "Asthma", False),
        ("a", "Fever", True),
        ("b", "Low anterior hairline", False),
    }


@pytest.mark.parametrize("entries", [["#NOF", "asthma", "fever"], ["#1 HTN", "#2 asthma"], ["# HTN", "gout"]])
def test_an_entry_that_begins_with_a_hash_is_no_comment(tmp_path, entries):
    (tmp_path / "list.txt").write_text("\n".join(entries))
    assert list(read_entries(tmp_path / "list.txt").texts) == entries


@pytest.mark.parametrize(
    "content",
    [
        'mrn,diagnosis,seen\nP001,"asthma, mild",2020-01-02\nP002,HTN,2020-01-03\n',
        "Clinic list\n\nPatient ID;Problem;Problem date\n1;asthma, mild;2.1.2020\n2;HTN;3.1.2020\n",
        "patient\twhat\nPT001\tasthma, mild\nPT002\tHTN\n",
        "asthma, mild\nHTN\n",
        'patient, problem\nanna, "asthma, mild"\nben, HTN\n',
    ],
)
def test_the_column_of_texts_is_found(tmp_path, content):
    (tmp_path / "list.csv").write_text(content)
    assert list(read_entries(tmp_path / "list.csv").texts) == ["asthma, mild", "HTN"]


def test_doubt_about_columns_or_corrections_is_refused(tmp_path):
    (tmp_path / "two.csv").write_text("problem,complaint\nasthma,cough\n")
    with pytest.raises(InputError, match="--columns text=COLUMN"):
        read_entries(tmp_path / "two.csv")
    (tmp_path / "twice.csv").write_text("text,correction\nMS,HP:1\nMS,HP:2\n")
    with pytest.raises(InputError, match="two corrections"):
        read_corrections(tmp_path / "twice.csv")


def test_a_sheet_that_lost_its_alternatives_still_needs_its_corrections_applied(hp, tmp_path):
    (tmp_path / "list.csv").write_text("patient,problem\np1,fits\n")
    link(tmp_path / "list.csv", "-o", tmp_path / "review.csv")
    sheet = read_table(tmp_path / "review.csv").assign(correction="Syncope").drop(columns="alternatives")
    with pytest.raises(InputError, match="not applied yet"):
        hp.rank_sets(sheet, {"one": ["Syncope"]})
    assert hp.link("fits", corrections=sheet)["name"].tolist() == ["Syncope"]


def test_an_edit_outside_the_corrections_is_not_undone_in_silence(hp, tmp_path):
    (tmp_path / "list.csv").write_text("patient,problem\np1,asthma\np2,fever\n")
    link(tmp_path / "list.csv", "-o", tmp_path / "review.csv")
    write_table(
        read_table(tmp_path / "review.csv").assign(family=["false", "true"]), None, tmp_path / "a.csv"
    )
    with pytest.warns(InputWarning, match=r"'family' is now different in 1 row, .* 2 \('fever'\)"):
        link(tmp_path / "a.csv", "-o", tmp_path / "b.csv")


@pytest.mark.parametrize(("correction", "name"), [("none", ""), ("has Syncope", "Syncope")])
def test_a_correction_reaches_the_same_text_with_cues(hp, correction, name):
    links = hp.link(["h/o fits", "?fits", "no fits"], corrections={"fits": correction})
    assert links["name"].fillna("").tolist() == [name] * 3
    assert links["negated"].tolist() == [False, False, True]


def test_a_blank_corrects_nothing_in_any_form(hp):
    table = pd.DataFrame({"term": ["asthma", "fits"], "correction": [float("nan"), "Syncope"]})
    for given in table, table.set_index("term")["correction"], {"asthma": "", "fits": "Syncope"}:
        assert hp.link(table["term"], corrections=given)["name"].tolist() == ["Asthma", "Syncope"]
