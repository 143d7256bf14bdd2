"""A caller can silence notes, send them elsewhere, and make warnings errors."""

import logging
import subprocess
import sys
import warnings

import pytest

import umlsim
from umlsim_common.progress import note


def test_notes_go_to_standard_error_until_silenced(capsys, caplog):
    note("100% of it")
    with caplog.at_level(logging.WARNING, "umlsim"):
        note("hidden")
    assert capsys.readouterr().err == "100% of it\n"
    assert caplog.record_tuples == [("umlsim", logging.INFO, "100% of it")]


def test_an_application_that_logs_sees_each_note_once():
    program = "import logging, umlsim_common.progress as p; logging.basicConfig(); p.note('once')"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stderr == "INFO:umlsim:once\n"


def test_a_warning_points_at_the_callers_line(hp):
    with pytest.warns(umlsim.ScoreWarning, match="Scored 0 of 1") as caught:
        hp.score(["Seizure"], ["no such thing"])
    assert caught[0].filename == __file__


def test_a_warning_made_an_error_stores_nothing(db, hp):
    with warnings.catch_warnings(action="error"), pytest.raises(umlsim.ScoreWarning):
        hp.score(["Seizure", "Seizure"], ["Ataxia", "no such thing"], store="strict")
    assert "strict" not in set(db.runs()["name"])
