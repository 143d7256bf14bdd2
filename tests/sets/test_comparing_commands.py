"""`umlsim explain-sets`, `set-matrix` and `cluster`."""

import io
import json
import sys

import numpy as np
import pandas as pd
import pytest

from umlsim.cli import main


@pytest.fixture
def umlsim(hp, capfd, monkeypatch, tmp_path):
    """Runs a command on HPO, in a folder with a few patients. Gives its status or last words, and output."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.csv").write_text("patient,sign\na,Myopia\nb,High myopia\nc,Seizure\nc,Ataxia\nd,Seizure\n")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["umlsim", *arguments, "-t", "hp"])
        capfd.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capfd.readouterr().out

    return run


def table(result):
    assert result[0] == 0
    return pd.read_csv(io.StringIO(result[1]))


def test_explain_sets(umlsim, tmp_path):
    assert "Seizure, in both" in umlsim("explain-sets", "c", "d", "--against", "p.csv")[1]
    _, out = umlsim("explain-sets", "-s", "Myopia", "a", "--against", "p.csv", "--format", "json")
    assert json.loads(out)["score"] == 1
    assert umlsim("explain-sets", "-a", "Myopia", "-b", "Ataxia", "-o", "why.svg")[0] == 0
    assert "Ataxia" in (tmp_path / "why.svg").read_text()
    assert "Give two sets" in umlsim("explain-sets", "c")[0]


def test_set_matrix(umlsim, hp, tmp_path):
    assert umlsim("set-matrix", "p.csv", "-o", "m.npy")[0] == 0
    np.testing.assert_array_equal(np.load(tmp_path / "m.npy"), hp.set_matrix("p.csv"))
    assert table(umlsim("set-matrix", "p.csv", "-k", "1", "--format", "csv"))["b"].tolist() == list("badc")
    (tmp_path / "some.txt").write_text("d\nb\n")
    square = table(umlsim("set-matrix", "p.csv", "--only", "some.txt", "--format", "csv"))
    assert list(square.columns[1:]) == ["d", "b"]


def test_cluster(umlsim, tmp_path):
    found = table(umlsim("cluster", "p.csv", "--heat-map", "map.pdf", "--format", "csv"))
    assert found["group"].tolist() == [1, 1, 2, 2]
    assert (tmp_path / "map.pdf").read_bytes().startswith(b"%PDF")
    (tmp_path / "signs.txt").write_text("Myopia\nSeizure\nHigh myopia\n")
    assert table(umlsim("cluster", "signs.txt", "--format", "csv"))["group"].tolist() == [1, 2, 1]


def test_enriched_terms_are_thinned(umlsim, tmp_path):
    (tmp_path / "e.csv").write_text(
        "term,pvalue,p.adjust\nMyopia,.01,.2\nSeizure,.01,.1\nHigh myopia,.02,1e-3\n"
    )
    thin = "cluster", "e.csv", "--concepts", "--representatives", "--format", "csv"
    assert "--columns" in umlsim(*thin)[0]
    assert table(umlsim(*thin, "--columns", "p=p.adjust"))["name"].tolist() == ["High myopia", "Seizure"]
    (tmp_path / "e.csv").write_text(
        "ID,GeneRatio,pvalue\nMyopia,3/20,.2\nSeizure,3/20,.1\nHigh myopia,2/20,.01\n"
    )
    unflagged = umlsim("cluster", "e.csv", "--representatives", "--format", "csv")
    assert table(unflagged)["name"].tolist() == ["High myopia", "Seizure"]
