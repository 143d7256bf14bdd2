"""The commands, run as a user runs them."""

import csv
import io
import json
import re
import signal
import subprocess
import sys

import pytest

from support import GOLDEN, write_obo
from umlsim.cli import main


@pytest.fixture
def umlsim(golden, capfd, monkeypatch):
    """Runs a command in this process. Gives its exit status or last words, its output, and its notes."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["umlsim", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capfd.readouterr()

    return run


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_one_pair(umlsim):
    status, out, _ = umlsim(
        "score", "heart", "lung", "-m", "path", "-m", "jcn:distance", "-t", "msh", "--format", "json"
    )
    (row,) = json.loads(out)
    assert (status, row["a_id"], row["path"], list(row)[-2:]) == (
        0,
        "C9000103",
        0.2,
        ["jcn:distance", "note"],
    )


def test_a_pairs_file_keeps_its_columns_and_is_stored(umlsim, tmp_path):
    (tmp_path / "p.csv").write_text(
        "Study;Term1;Term2;note\r\n007;heart;lung;=1+1\r\n008;heart;nothing;mine\r\n"
    )
    status, out, err = umlsim(
        "score", "--pairs", tmp_path / "p.csv", "-m", "path", "-t", "msh", "--store", "cli"
    )
    first, second = rows(out)
    assert list(first) == ["Study", "Term1", "Term2", "note", "a_id", "b_id", "path", "note_2"]
    assert (first["Study"], first["note"], first["path"]) == ("007", "'=1+1", "0.2")
    assert (second["path"], second["note"]) == ("", "mine")
    assert status == 0 and err.count("Scored 1 of 2 pairs") == 1
    assert [row["score"] for row in rows(umlsim("run", "export", "cli")[1])] == ["0.2"]
    assert "cli" in umlsim("run", "list")[1]
    assert "the run 'cli'. Use --force" in umlsim("taxonomy", "drop", "msh")[0]
    assert umlsim("run", "drop", "cli")[0] == 0


def test_nothing_is_stored_if_the_output_cannot_be_written(umlsim, db, tmp_path):
    output = tmp_path / "absent" / "x.csv"
    assert (
        "Cannot write"
        in umlsim("score", "heart", "lung", "-t", "msh", "--store", "unwritten", "-o", output)[0]
    )
    assert "unwritten" not in set(db.runs()["name"])


def test_an_explanation_with_no_suffix_is_text(umlsim, golden, tmp_path):
    assert umlsim("explain", "heart", "lung", "-t", "msh", "-o", tmp_path / "why")[0] == 0
    assert (tmp_path / "why").read_text(encoding="utf-8") == f"{golden['msh'].explain('heart', 'lung')}\n"


@pytest.mark.parametrize(
    ("typed", "offered"), [("sc", "score"), ("taxonomy u", "use"), ("score --me", "--measure")]
)
def test_shell_completion(umlsim, monkeypatch, typed, offered):
    monkeypatch.setenv("_UMLSIM_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"umlsim {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert umlsim()[:2] == (0, f"{offered}\n")


def test_a_vocabulary_from_load_to_drop(umlsim, tmp_path):
    path = write_obo(tmp_path / "t.obo", {"T:1": [], "T:2": ["T:1"], "T:3": ["T:1", "T:9"]})
    status, _, err = umlsim("load", path, "--name", "typed")
    assert status == 0 and "Read 3 terms" in err and "Built the taxonomy 'typed'" in err
    assert "--replace" in umlsim("load", path, "--name", "typed")[0]
    (tmp_path / "counts.tsv").write_text("T:2\t1\nT:3\t9\n")
    assert umlsim("ic", "add", "mine", tmp_path / "counts.tsv", "-t", "typed")[0] == 0
    assert (
        rows(umlsim("score", "T:2", "T:2", "-m", "res:ic=mine", "-t", "typed")[1])[0]["res:ic=mine"] == "1.0"
    )
    assert {row["name"] for row in rows(umlsim("ic", "list", "-t", "typed")[1])} == {
        "sanchez",
        "seco",
        "mine",
    }
    assert "typed" in umlsim("vocabulary", "list")[1] and "typed" in umlsim("taxonomy", "list")[1]
    assert umlsim("ic", "drop", "mine", "-t", "typed")[0] == 0
    assert umlsim("vocabulary", "drop", "typed")[0] == 0
    assert "typed" not in umlsim("taxonomy", "list")[1]


def test_neighbours_matrices_and_sets(umlsim, golden, tmp_path):
    msh = golden["msh"]
    assert [row["id"] for row in rows(umlsim("nearest", "heart", "-k", 3, "-t", "msh")[1])] == list(
        msh.nearest("heart", k=3).id
    )
    assert len(rows(umlsim("nearest", "--all", "-k", 2, "-t", "msh")[1])) == 2 * 74
    out = umlsim("matrix", GOLDEN / "input" / "matrix.txt", "-m", "path", "-t", "msh")[1]
    assert rows(out)[0]["C9000111"] == "0.2"
    (tmp_path / "sets.csv").write_text("patient,concept\np1,heart\np2,lung\np3,heart\np3,lung\n")
    pairs = rows(umlsim("sets", tmp_path / "sets.csv", "-m", "path", "-t", "msh")[1])
    assert [(row["a"], row["b"], row["score"]) for row in pairs] == [
        ("p1", "p2", "0.2"),
        ("p1", "p3", "0.8"),
        ("p2", "p3", "0.8"),
    ]
    ranked = rows(
        umlsim("sets", tmp_path / "sets.csv", "--against", tmp_path / "sets.csv", "-k", 1, "-t", "msh")[1]
    )
    assert [(row["set"], row["id"]) for row in ranked] == [("p1", "p1"), ("p2", "p2"), ("p3", "p3")]


def test_find_and_measures(umlsim):
    assert rows(umlsim("find", "myocardal", "infarction", "-t", "msh")[1])[0]["id"] == "C9000121"
    assert {"lin", "upath", "faith"} < {row["measure"] for row in rows(umlsim("measures")[1])}


def test_the_demo(umlsim, db, hp):
    status, out, _ = umlsim("demo")
    assert status == 0 and "Atrial septal defect   Ventricular septal defect  0.8876" in out
    assert "Abnormal cardiovascular system physiology" in out and "Nyctalopia" in out
    assert re.search(r"h/o MI +HP:0001658", out) and re.search(r"1 +OMIM:154700 +Marfan syndrome", out)
    assert len(db.export_run("demo")) == 15
    assert umlsim("demo")[:2] == (0, out)
    db.drop_run("demo")
    hp.drop("sets", "diseases")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", "heart"], "Give two concepts"),
        (["score", "hart", "lung", "-t", "msh"], "Did you mean 'Heart'"),
        (["score", "heart", "lung", "-t", "nope"], "no taxonomy named 'nope'"),
        (["score", "heart", "lung", "-t", "msh", "--format", "pdf"], "no format 'pdf'"),
        (["score", "heart", "lung", "-t", "msh", "-o", "/no/such/folder/x.csv"], "folder is missing"),
        (["explain", "heart", "lung", "-t", "msh", "-o", "."], "it is a folder"),
        (["score", "--pairs", "absent.csv"], "absent.csv"),
        (["load", "absent.obo"], "absent.obo"),
        (["nearest"], "Give one concept, or --all"),
        (["run", "export", "nope"], "no run named 'nope'"),
        (["ic", "drop", "seco", "-t", "msh"], "cannot be dropped"),
        (["taxonomy", "list", "--uri", "http://127.0.0.1"], "not a Neo4j address"),
    ],
)
def test_a_mistake_ends_in_one_line(umlsim, arguments, message):
    last_words = umlsim(*arguments)[0]
    assert message in last_words and "\n" not in last_words


@pytest.mark.parametrize(
    "stop", [lambda process: process.stdout.close(), lambda process: process.send_signal(signal.SIGINT)]
)
def test_a_closed_pipe_and_ctrl_c_end_cleanly(hp, stop):
    command = [sys.executable, "-m", "umlsim", "nearest", "--all", "-k", "100", "-t", "hp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"a_id,b_id,rank,score\n"
        stop(process)
        if not process.stdout.closed:
            process.stdout.read()
        assert process.stderr.read().strip() == b""
    assert process.returncode != 0


def test_help_imports_nothing_heavy():
    code = "import sys, umlsim.cli; print(sorted({'neo4j', 'numpy', 'pandas', 'rich'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_help_says_where_to_start():
    shown = subprocess.run(
        [sys.executable, "-m", "umlsim", "--help"], capture_output=True, text=True, check=True
    )
    assert "umlsim demo" in " ".join(shown.stdout.split())
