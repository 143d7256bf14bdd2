"""Users' files at the command line: the table options, and inputs that are never overwritten."""

import csv
import io
import os
import sys

import pytest
from typer.main import get_command

from support import write_obo
from umlsim import InputError, TableFile
from umlsim.cli import app, main

RATINGS = "a,b,rating\nSeizure,Ataxia,2\nMyopia,Hypermetropia,3\nAnemia,Myopia,1\n"


@pytest.fixture
def umlsim(capfd, monkeypatch, tmp_path):
    """Runs a command in a folder of its own. Gives its exit status or last words, and its rows."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["umlsim", *line.split()])
        capfd.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, list(csv.DictReader(io.StringIO(capfd.readouterr().out)))

    return run


@pytest.mark.parametrize(
    "path", ["score", "nearest", "matrix", "sets", "evaluate", "ic add", "corpus add", "vectors add"]
)
def test_every_command_has_the_same_table_options(path):
    command = get_command(app)
    for word in path.split():
        command = command.get_command(None, word)
    flags = {flag for parameter in command.params for flag in parameter.opts}
    assert {"--columns", "--sheet", "--separator", "--header", "--encoding"} <= flags


@pytest.mark.parametrize(
    "line",
    [
        "evaluate r.csv -o r.csv",
        "evaluate other.csv --terms r.csv -o ./r.csv",
        "evaluate r.csv --plot soft.png",
        "sets r.csv -o hard.csv",
        "sets other.csv --against soft.png -o r.csv",
        "score --pairs r.csv -o r.csv",
        "matrix other.csv r.csv -o r.csv",
        "nearest Seizure --candidates r.csv -o r.csv",
    ],
)
def test_no_command_overwrites_its_input(umlsim, tmp_path, line):
    (tmp_path / "r.csv").write_text(RATINGS)
    (tmp_path / "soft.png").symlink_to("r.csv")
    os.link("r.csv", "hard.csv")
    assert "it is also the input" in umlsim(line)[0]
    assert (tmp_path / "r.csv").read_text() == RATINGS


def test_a_plot_from_python_overwrites_no_input(hp, tmp_path):
    (tmp_path / "r.svg").write_text(RATINGS)
    with pytest.raises(InputError, match="it is also the input"):
        hp.evaluate(tmp_path / "r.svg", plot=tmp_path / "r.svg")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nearest problems.xlsx -m embedding", "is a file's name"),
        ("score a.csv b.csv -m embedding", "is a file's name"),
        ("evaluate r.csv -o x.svg --plot x.svg", "Name two files"),
        ("cluster s.csv -o x.svg --heat-map x.svg", "Name two files"),
        ("cluster s.csv --heat-map s.csv", "it is also the input"),
        ("score A B --sheet 2", "is for a table"),
        ("sets s.csv -o x.png -t hp", "cannot be written as .png"),
        ("sets s.csv -o x.csv -t hp", "No set of s.csv got a score"),
        ("score --pairs s.csv -o x.csv --store nothing -t hp", "none of the 2 pairs"),
        ("matrix s.csv --columns 2 -o x.csv -t hp", "names no concept"),
    ],
)
def test_a_command_that_can_give_no_result_fails(umlsim, hp, db, tmp_path, line, message):
    (tmp_path / "s.csv").write_text("set,term\np1,qqq\np2,zzz\n")
    assert message in umlsim(line)[0]
    assert [path.name for path in tmp_path.iterdir()] == ["s.csv"]
    assert "nothing" not in set(db.runs()["name"])


def test_a_second_table_has_options_of_its_own(umlsim, hp, tmp_path):
    (tmp_path / "s.csv").write_text("patient,term\nx,Seizure\n")
    (tmp_path / "d.csv").write_text("id,chart,term\n1,A77,Seizure\n2,B12,Myopia\n3,B12,Ataxia\n")
    line = "sets s.csv --against d.csv -k 1 -t hp"
    assert "--against-columns set=COLUMN" in umlsim(line)[0]
    (best,) = umlsim(f"{line} --against-columns set=chart")[1]
    assert (best["id"], float(best["score"])) == ("A77", 1)
    assert hp.rank_sets(["Seizure"], TableFile("d.csv", columns="chart"))["id"][0] == "A77"


def test_the_options_reach_documents_and_vectors(umlsim, db, tmp_path):
    names = {"W:1": "organ", "W:2": "heart", "W:3": "lung"}
    write_obo(tmp_path / "w.obo", {"W:1": [], "W:2": ["W:1"], "W:3": ["W:1"]}, names)
    db.load(tmp_path / "w.obo", "optioned")
    (tmp_path / "notes.txt").write_text("born:seen:said\n1950:2021:heart pain\n2021:1999:lung pain\n")
    line = "corpus add n notes.txt --separator : --header --years 2020-2024 -t optioned --columns text=said"
    assert "--columns year=COLUMN" in umlsim(line)[0]
    assert umlsim(f"{line},year=seen")[0] == 0
    assert db.taxonomy("optioned").registered("corpus")["years"].tolist() == ["2021-2021"]
    (tmp_path / "v.csv").write_text("x,y,key\n1,0,heart\n2,0,lung\n")
    assert umlsim("vectors add v v.csv --columns key=key -t optioned")[0] == 0
    assert db.taxonomy("optioned").similarity("heart", "lung", "embedding:vectors=v") == pytest.approx(1)


def test_inheritance_and_onset_are_not_signs(hp, tmp_path):
    signs = ["HP:0000252", "HP:0001250"]
    rows = [f"1\tGENA\t{term}\tx\t-\tOMIM:1\n" for term in (*signs, "HP:0000007", "HP:0003593")]
    (tmp_path / "genes.txt").write_text("".join(rows))
    assert hp.rank_sets(signs, tmp_path / "genes.txt", "lin")[["id", "score"]].to_numpy().tolist() == [
        ["NCBIGene:1", 1]
    ]
