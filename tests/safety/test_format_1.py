"""A home and a backup made by umlsim 0.1.0 open whole, and all that they hold can be replaced and dropped."""

import json
import tarfile
from math import log10

import pytest

import umlsim
from safety import format_1, scenes
from support import GOLDEN
from umlsim_cypher.managed import ManagedServer

ANSWERS = json.loads((format_1.FOLDER / "answers.json").read_text())

# A new count reads "disease of the lung" as Lung Disease, where 0.1.0 found Disease and Lung. These are the
# mentions below each pair's common ancestor, of 121 in all.
MENTIONS_BELOW = [121, 47, 29, 21, 21, 29, 9, 9, 9, 47, 11]
RECOUNTED_IC = {str(row): round(log10(121 / count), 6) for row, count in enumerate(MENTIONS_BELOW)}
RECOUNTED = ANSWERS | {"scores": ANSWERS["scores"] | {"res:ic=notes": RECOUNTED_IC}}


@pytest.fixture(params=["home", "backup"])
def old_home(request, tmp_path, monkeypatch):
    home = tmp_path / "home"
    monkeypatch.setenv("UMLSIM_HOME", str(home))
    scenes.for_short_lives(monkeypatch)
    try:
        if request.param == "home":
            with tarfile.open(format_1.FOLDER / "home.tar.xz") as archive:
                archive.extractall(home, filter="data")
        else:
            restored = scenes.command_line("db", "restore", format_1.FOLDER / "backup.zip")
            assert restored.returncode == 0, restored.stderr
        yield home
    finally:
        ManagedServer(home).stop()


def test_it_opens_whole_and_can_be_replaced_and_dropped(old_home, tmp_path):
    assert all(len(set(scores.values())) > 1 for scores in ANSWERS["scores"].values())
    with umlsim.connect() as db:
        written = db.graph.bookmark()
        assert format_1.answers(db) == ANSWERS
        assert db.graph.bookmark() == written
        scenes.sweep(db)
        assert format_1.answers(db) == ANSWERS

        format_1.add_everything(db, tmp_path, replace=True, force=True)
        assert format_1.answers(db) == RECOUNTED
        db.add_taxonomy("mini_msh", replace=True, force=True)
        format_1.add_everything(db, tmp_path)
        assert format_1.answers(db) == RECOUNTED

        with pytest.raises(umlsim.ConsentNeeded, match=" 2 of your own relationships"):
            db.drop_vocabulary("mini")
        db.load(GOLDEN / "umls", "mini", sources=["MSH"], replace=True, force=True)
        db.drop_vocabulary("mini")
        assert scenes.contents(db) == ['[[["Patient"], {"name": "own"}], []]'] * 2
        assert {folder.name for folder in old_home.glob("corpora/*")} <= {"unfinished"}  # holds only locks


@pytest.mark.parametrize("old_home", ["home"], indirect=True)
def test_all_that_it_holds_goes_through_an_upgrade(old_home):
    with umlsim.connect() as db:
        relations = db.vocabularies()["relations"].tolist()
        report = db.upgrade(GOLDEN / "umls")
        assert report.query("kind in ['relationship', 'label', 'property']")["count"].tolist() == [2]
        assert db.vocabularies()["relations"].tolist() == relations  # it was loaded with one source
        assert format_1.answers(db) == ANSWERS
        assert db.diff("mini").empty and db.diff(run="kept").empty
