"""`umlsim db backup` and `restore`."""

import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import umlsim
from safety import scenes
from umlsim.store import backup
from umlsim_common import locations
from umlsim_cypher.change import changing
from umlsim_cypher.entry import CorpusEntry, IcEntry
from umlsim_cypher.managed import ManagedServer
from umlsim_cypher.managed.launcher import Launcher

KEY = "0123456789abcdef"


def add_files(db, name):
    """A corpus's entry and a file of it, whose path is returned."""
    with changing(db.graph) as change:
        taxonomy = db.taxonomy("base")._engine.snapshot.entry
        entry = change.add(CorpusEntry(**taxonomy.child_fields(name)))
        (file := locations.corpora() / entry.key / "part" / "counts.arrow").parent.mkdir(parents=True)
        file.write_text(name)
    return file


@pytest.fixture(scope="module")
def saved(own_home, releases, tmp_path_factory):
    file = tmp_path_factory.mktemp("backups") / "Zoë's backup.zip"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UMLSIM_HOME", str(own_home))
        scenes.for_short_lives(patch)
        with umlsim.connect() as db:
            db.cypher("MATCH (n) WHERE NOT n:UmlsimStore DETACH DELETE n")
            scenes.set_up(db, releases)
            db.cypher("MATCH (c:Concept {id: 'S:5'}) CREATE (:Patient {name: 'own'})-[:HAS]->(c)")
            counts = add_files(db, "saved").relative_to(locations.corpora())
            contents, in_use = scenes.contents(db), scenes.in_use(db)
            ic_counts = f"{db.taxonomy('base')._engine.snapshot.named(IcEntry, 'clinic').key}/counts.arrow"
            backup.backup(file)
            assert ManagedServer().status()
            assert scenes.contents(db) == contents
    return SimpleNamespace(file=file, contents=contents, in_use=in_use, counts=counts, ic_counts=ic_counts)


def altered(saved, folder, changes):
    """A copy of the backup with some members replaced, added or (for None) left out."""
    with zipfile.ZipFile(saved.file) as old, zipfile.ZipFile(file := folder / "altered.zip", "w") as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if content is not None:
                new.writestr(name, content)
    return file


def test_restoring_needs_consent_and_brings_back_graph_and_files(saved, db, releases, own_home):
    (locations.corpora() / saved.counts).unlink()
    db.load(releases / "new.obo", "later")
    later, before = add_files(db, "later"), scenes.contents(db)
    with pytest.raises(umlsim.ConsentNeeded, match=r"would delete .*run 'kept', vocabulary 'later'.*--force"):
        backup.restore(saved.file)
    assert scenes.contents(db) == before

    (another_databases := locations.corpora() / KEY).mkdir()
    backup.restore(saved.file, force=True)
    assert list(another_databases.iterdir()) == []
    another_databases.rmdir()
    assert (scenes.contents(db), scenes.in_use(db)) == (saved.contents, saved.in_use)
    assert (locations.corpora() / saved.counts).read_text() == "saved"
    assert not later.exists()
    assert not list(own_home.glob("neo4j/*-restore")) + list(own_home.glob("neo4j/staging"))


def test_a_restore_that_is_cut_short_or_will_not_open_keeps_the_old_data(saved, db, tmp_path, monkeypatch):
    before, server, rename = scenes.contents(db), ManagedServer(), Path.rename

    with zipfile.ZipFile(saved.file) as archive:
        half_a_dump = {backup.GRAPH: archive.read(backup.GRAPH)[:5000]}
    with pytest.raises(umlsim.ServerError, match="Java failed"):
        backup.restore(altered(saved, tmp_path, half_a_dump), force=True)
    assert scenes.contents(db) == before

    def interrupted(source, target):
        if target == server.data_dir:  # the old data is put aside, and the new is not yet in its place
            raise KeyboardInterrupt
        return rename(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "rename", interrupted)
        backup.restore(saved.file, force=True)
    with pytest.raises(umlsim.ConsentNeeded):
        backup.restore(saved.file)
    assert scenes.contents(db) == before

    def spoil(launcher, *arguments, home=None, admin=Launcher.admin):
        admin(launcher, *arguments, home=home)
        if home:
            (home / "data" / "databases" / "neo4j" / "neostore").write_bytes(b"spoilt" * 9999)

    monkeypatch.setattr(Launcher, "admin", spoil)
    with pytest.raises(umlsim.ServerError, match="The change was undone"):
        backup.restore(saved.file, force=True)
    assert scenes.contents(db) == before


def test_a_new_home_needs_no_consent_and_a_shared_folder_keeps_its_files(saved, tmp_path, monkeypatch):
    (theirs := tmp_path / "shared" / KEY).mkdir(parents=True)
    monkeypatch.setenv("UMLSIM_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("UMLSIM_CORPORA", str(theirs.parent))
    scenes.for_short_lives(monkeypatch)
    try:
        backup.restore(saved.file)
        with umlsim.connect() as db:
            assert scenes.in_use(db) == saved.in_use
    finally:
        ManagedServer().stop()
    assert (theirs.parent / saved.counts).read_text() == "saved"
    assert theirs.exists()


def manifest(**changes):
    return json.dumps({"format": 1, "graphFormat": 1, "files": []} | changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({backup.MANIFEST: manifest(format=backup.FORMAT + 1)}, "newer format"),
        ({backup.MANIFEST: manifest(graphFormat=backup.GRAPH_FORMAT + 1)}, "newer format"),
        ({backup.MANIFEST: manifest(files=[f"corpora/{KEY}/gone"])}, "lacks .*gone"),
        ({backup.MANIFEST: "[]"}, "not made by"),
        ({backup.MANIFEST: None}, "not made by"),
        ({backup.GRAPH: None}, "lacks 'neo4j.dump'"),
        ({"../beside": "x"}, "no part of a backup"),
        ({f"corpora/{KEY}/../../beside": "x"}, "no part of a backup"),
        ({f"corpora/{KEY}/..\\..\\beside": "x"}, "no part of a backup"),
    ],
)
def test_a_bad_archive_is_refused_before_anything_is_written(changes, message, saved, tmp_path, monkeypatch):
    monkeypatch.setenv("UMLSIM_HOME", str(tmp_path / "home"))
    with pytest.raises(umlsim.UmlsimError, match=message):
        backup.restore(altered(saved, tmp_path, changes), force=True)
    assert [path.name for path in tmp_path.iterdir()] == ["altered.zip"]


def test_a_cut_or_changed_archive_is_refused(saved, tmp_path, monkeypatch):
    monkeypatch.setenv("UMLSIM_HOME", str(tmp_path / "home"))
    whole, file = saved.file.read_bytes(), tmp_path / "damaged.zip"
    middle = len(whole) // 2
    for content in b"", whole[:middle], whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]:
        file.write_bytes(content)
        with pytest.raises(umlsim.InputError, match="is damaged"):
            backup.restore(file, force=True)
    assert not locations.home().exists()


def test_a_backup_overwrites_nothing_unasked_and_holds_only_data(saved, empty):
    whole = saved.file.read_bytes()
    with pytest.raises(umlsim.NameInUse, match="--replace"):
        backup.backup(saved.file)
    assert saved.file.read_bytes() == whole
    with zipfile.ZipFile(saved.file) as archive:
        files = sorted(f"corpora/{path}" for path in (saved.counts.as_posix(), saved.ic_counts))
        assert archive.namelist() == [backup.MANIFEST, backup.GRAPH, *files]


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_an_outside_server_is_refused(command, empty, tmp_path, monkeypatch):
    monkeypatch.setenv("UMLSIM_URI", empty.graph.uri)
    done = scenes.command_line("db", command, tmp_path / "backup.zip")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "only the managed one" in done.stderr
