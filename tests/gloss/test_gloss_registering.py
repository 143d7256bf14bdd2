"""Adding glosses and matrices: the files that people have, the mistakes that they make, and the commands."""

import gzip
import json
import shutil

import pytest
from typer.testing import CliRunner

import umlsim
from support import GOLDEN, shared
from umlsim.cli import app
from umlsim.io.word_matrix import read_matrix
from umlsim_common import locations
from umlsim_common.errors import ConsentNeeded, InputError, NameInUse, StaleData
from umlsim_common.files import InputFile
from umlsim_cypher.entry import MatrixEntry

SIDE = GOLDEN / "side"
INDEX = "heart 1 0 12\nlung 2 12 10\nvein 3 0\n"
MATRIX = "1: 2 5 3 1 \n2: 1 2.5 \n"
PAIR = "C9000138", "C9000144"


def read(tmp_path, matrix=MATRIX, index=INDEX):
    for name, content in ("matrix", matrix), ("index", index):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    words, cells = read_matrix(InputFile(tmp_path / "matrix"), InputFile(tmp_path / "index"))
    return words.to_pylist(), cells.toarray().tolist()


@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n",
        lambda text: text.replace(" \n", "\n").strip(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_a_matrix_as_people_save_it(tmp_path, saved):
    wanted = ["heart", "lung", "vein"], [[0, 5, 1], [2.5, 0, 0], [0, 0, 0]]
    assert read(tmp_path, saved(MATRIX), saved(INDEX)) == wanted


def test_a_row_of_megabytes(tmp_path):
    assert read(tmp_path, "1: " + "2 1 " * 600_000 + "\n2: 1 1\n")[1][0] == [0, 600_000, 0]


@pytest.mark.parametrize(
    ("matrix", "index", "message"),
    [
        (INDEX, MATRIX, "index, line 1: .* is not like an index's"),
        (INDEX, INDEX, "matrix, line 1: .* is not like a matrix's"),
        ("1: 2 5 3\n", INDEX, "line 1: .* is not like"),
        ("1: 2 5\n2: 1 2 x y\n", INDEX, "line 2: .* is not like"),
        ("1: 2 nan\n", INDEX, "line 1: .* is not like"),
        ("1: 9 5\n", INDEX, "the word id 9 is not in"),
        ("9: 1 5\n", INDEX, "the word id 9 is not in"),
        (MATRIX * 2, INDEX, "line 3: the word id 1 has a second row"),
        ("1: 2 5 3 1 \n", INDEX, "lacks the row of 'lung'"),
        ("2: 1 2.5 \n1: 2 5", INDEX, "line 2: the file is cut short"),
        (MATRIX, INDEX + "lung 4 0\n", "line 4: the word 'lung' or its id 4 came before"),
        (MATRIX, "", "lists no words"),
        ("", "heart 1 0\n", "has no cells"),
    ],
)
def test_a_bad_matrix_is_named(tmp_path, matrix, index, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, matrix, index)


def test_the_perls_own_matrix():
    folder = shared("data/counts/umls-similarity")
    words, cells = read_matrix(
        InputFile(folder / "vector-matrix.dat"), InputFile(folder / "vector-index.dat")
    )
    assert (len(words), int((cells.sum(axis=1) > 0).sum())) == (2873, 1800)
    assert (words[1].as_py(), cells[1, 2160], cells[1, 2308]) == ("16s", 110, 274)


def test_fractions_and_negative_cells(mini, tmp_path):
    read(tmp_path, "1: 1 -0.3 3 1e-3\n2: 1 7e5 3 4e5\n")
    mini.add_matrix("signed", tmp_path / "matrix", tmp_path / "index")
    mini.add_gloss("bare", items="TERM", sources="MSH")
    wanted = (-0.3 * 7 + 1e-3 * 4) / ((0.3**2 + 1e-3**2) * (7**2 + 4**2)) ** 0.5
    assert mini.similarity("heart", "lung", "vector:gloss=bare:matrix=signed") == pytest.approx(
        wanted, abs=1e-9
    )
    with pytest.raises(InputError, match=r"several matrices \(perl, signed\)"):
        mini.similarity("heart", "lung", "vector")
    folder = locations.corpora() / mini._engine.snapshot.named(MatrixEntry, "signed").key
    shutil.move(folder, tmp_path / "moved")
    with pytest.raises(StaleData, match="Set UMLSIM_CORPORA"):
        mini.similarity("heart", "lung", "vector:matrix=signed")
    shutil.move(tmp_path / "moved", folder)
    mini.drop("matrix", "signed")
    assert not folder.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"items": "CUI,PARENT"}, "no gloss item named 'PARENT'"),
        ({"sources": "NCI"}, "no source named 'NCI'. Known: MINICT, MSH, MSHSPA, SRC"),
        ({"config": GOLDEN / "config" / "msh.config"}, "describes a taxonomy"),
        ({"config": GOLDEN / "config" / "def-cui.config", "items": "CUI"}, "not both"),
        ({"items": "CUI", "sources": "MSHSPA"}, "No concept .* would have a gloss"),
        ({"stoplist": "no-such-file"}, "no-such-file"),
    ],
)
def test_a_bad_gloss_leaves_the_old_one(mini, options, message):
    mini.add_gloss("kept", items="CUI", replace=True)
    before = mini.similarity(*PAIR, "lesk:gloss=kept")
    with pytest.raises(umlsim.UmlsimError, match=message):
        mini.add_gloss("kept", replace=True, **options)
    assert mini.similarity(*PAIR, "lesk:gloss=kept") == before


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        ("lesk:gloss=nameless", "no gloss named 'nameless'"),
        ("vector:corpus=nameless", "no corpus named 'nameless'"),
        ("vector:corpus=a:matrix=perl", "not both"),
        ("vector:mincount=0", "mincount must be"),
        ("vector:mincount=1000", "No word of the gloss"),
        ("vector-res:mincount=1000", "No bigram of the matrix"),
        ("vector-jcn:distance", "no option 'distance'"),
        ("vector-path:ic=seco", "no option 'ic'"),
        *((f"vector-res:threshold={bad}", "The threshold is") for bad in ("", "high", "nan", "inf", "-1")),
    ],
)
def test_bad_options(mini, measure, message):
    with pytest.raises(umlsim.UmlsimError, match=message):
        mini.similarity(*PAIR, measure)


def test_second_order_needs_a_corpus(golden):
    with pytest.raises(umlsim.UmlsimError, match="has no corpus"):
        golden["isa"].similarity(*PAIR, "vector")


def test_a_run_guards_what_it_was_made_from(db, mini):
    mini.add_gloss("used")
    mini.add_ic("used", SIDE / "msh.icfrequency")
    with pytest.raises(NameInUse):
        mini.add_gloss("used")
    with pytest.raises(InputError, match="built in"):
        mini.add_gloss("default")
    mini.score(PAIR[:1], PAIR[1:], "vector-res:gloss=used:ic=used:threshold=0", store="gloss run")
    for kind, name in ("gloss", "used"), ("ic", "used"), ("matrix", "perl"):
        with pytest.raises(ConsentNeeded):
            mini.drop(kind, name)
    db.drop_run("gloss run")


def test_commands(mini):
    def run(*words):
        result = CliRunner().invoke(app, [*map(str, words), "--taxonomy", mini.name], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    def listed(command):
        return {row["name"]: row for row in json.loads(run("gloss", command, "--format", "json"))}

    run("gloss", "add", "typed", "--items", "cui", "--source", "MSH", "--stoplist", "none")
    run("gloss", "add-matrix", "typed", SIDE / "vector.matrix", SIDE / "vector.index")
    assert [listed("list")["typed"][key] for key in ("sources", "items", "stem")] == ["MSH", "CUI", False]
    assert [listed("list-matrices")["typed"][key] for key in ("words", "cells")] == [204, 394]
    scored = json.loads(run("score", "heart", "heart", "-m", "lesk:gloss=typed", "--format", "json"))
    assert scored[0]["lesk:gloss=typed"] == 11**2
    run("gloss", "drop", "typed")
    run("gloss", "drop-matrix", "typed")
    assert "typed" not in listed("list") | listed("list-matrices")
