"""Files outside Neo4j, when a corpora folder or a database has several users."""

import os
import shutil
import stat
import zipfile

import pytest

import umlsim
from safety import scenes
from umlsim.store import backup
from umlsim_common import locations
from umlsim_cypher import kept
from umlsim_cypher.entry import VectorsEntry
from umlsim_cypher.managed import ManagedServer

ANOTHER_KEY = "0123456789abcdef"


@pytest.fixture
def shared(tmp_path, monkeypatch):
    monkeypatch.setenv("UMLSIM_CORPORA", str(tmp_path / "shared"))
    return tmp_path / "shared"


def add_vectors(db, name, tmp_path):
    """Returns their folder."""
    (file := tmp_path / "two.vec").write_text("2 2\nS:1 1 0\nS:2 -1 0\n")
    db.taxonomy("base").add_vectors(name, file)
    return locations.corpora() / db.taxonomy("base")._engine.snapshot.named(VectorsEntry, name).key


def score(db, name):
    return db.taxonomy("base").similarity("S:1", "S:2", f"embedding:vectors={name}")


def test_a_restored_copy_and_its_original_touch_only_their_own_files(db, shared, tmp_path, monkeypatch):
    folders = {name: add_vectors(db, name, tmp_path) for name in ("first", "second", "old")}
    (theirs := shared / ANOTHER_KEY / "vectors.arrow").parent.mkdir()
    theirs.write_text("another database's")
    backup.backup(file := tmp_path / "backup.zip")
    with zipfile.ZipFile(file) as archive:
        saved = set(archive.namelist()) - {backup.MANIFEST, backup.GRAPH}
    assert saved == {f"corpora/{folder.name}/vectors.arrow" for folder in folders.values()}
    assert os.name != "posix" or stat.S_IMODE(file.stat().st_mode) == 0o600

    next(folders["old"].glob(f"{kept.CLAIM}*")).unlink()  # as umlsim 0.1 wrote it
    with zipfile.ZipFile(file, "a") as archive:  # whose backups took every file
        archive.write(theirs, f"corpora/{ANOTHER_KEY}/vectors.arrow")
    inodes = {path: path.stat().st_ino for path in shared.glob("*/*.arrow")}
    original_home = locations.home()
    monkeypatch.setenv("UMLSIM_HOME", str(tmp_path / "copy"))
    try:
        backup.restore(file)
        with umlsim.connect() as copy:
            copy.taxonomy("base").drop("vectors", "first", force=True)
            copy.taxonomy("base").drop("vectors", "old", force=True)
            assert {path: path.stat().st_ino for path in shared.glob("*/*.arrow")} == inodes
            with monkeypatch.context() as patch:
                patch.setenv("UMLSIM_HOME", str(original_home))
                assert [score(db, name) for name in folders] == [-1, -1, -1]
                db.drop_vocabulary("base", force=True)
            assert set(shared.iterdir()) == {folders["second"], theirs.parent}
            assert score(copy, "second") == -1
            copy.drop_vocabulary("base", force=True)
    finally:
        ManagedServer(tmp_path / "copy").stop()
    assert list(shared.iterdir()) == [theirs.parent]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and folders that open")
def test_a_corpus_is_synced_and_shared_before_it_comes_into_use(db, shared, tmp_path, monkeypatch):
    shared.mkdir()
    shared.chmod(0o770)
    (notes := tmp_path / "notes.csv").write_text("text,codes\nred cells,S:11\nwhite cells,S:12\n")
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda opened: synced.add(os.fstat(opened).st_ino))
    published = []

    def look():
        published.extend(path for folder in shared.glob("[0-9a-f]*") for path in [folder, *folder.iterdir()])
        assert {path.stat().st_ino for path in published} <= synced

    with scenes.after_query("catalog/publish", look):
        db.taxonomy("base").add_corpus("notes", notes)
    assert {"corpus.json", "bigrams.counts.npy"} <= {path.name for path in published}
    for path in [*published, shared / "unfinished"]:
        assert stat.S_IMODE(path.stat().st_mode) == (0o770 if path.is_dir() else 0o660)


def test_a_colleagues_snapshots_of_a_replaced_release_go(db, releases, tmp_path, monkeypatch):
    def as_colleague():
        with monkeypatch.context() as patch:
            patch.setenv("UMLSIM_HOME", str(tmp_path))
            with umlsim.connect(db.graph.uri, db.graph.auth) as theirs:
                theirs.taxonomy("base").similarity(scenes.A, scenes.B, "lin")
        return set(tmp_path.glob("snapshots/*"))

    old = as_colleague()
    another_databases = shutil.copytree(min(old), tmp_path / "snapshots" / f"{ANOTHER_KEY}-2")
    scenes.COMMANDS["replace"](db, releases)
    new = as_colleague()
    assert old.isdisjoint(new)
    assert {another_databases} < new
