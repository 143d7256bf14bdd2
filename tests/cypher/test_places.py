"""The home is private, and a shared corpora folder decides who may use what is in it."""

import os
import shutil
import stat

import pytest

from umlsim_common import locations
from umlsim_common.scratch import scratch_folder
from umlsim_cypher import kept
from umlsim_cypher.managed import ManagedServer

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def open_folders(*folders):
    for folder in folders:
        folder.mkdir()
        folder.chmod(0o755)


@pytest.fixture
def place(tmp_path, monkeypatch):
    monkeypatch.setenv("UMLSIM_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("UMLSIM_CORPORA", raising=False)
    before = os.umask(0o022)
    yield tmp_path / "home"
    os.umask(before)


def use_scratch():
    with scratch_folder():
        pass


@pytest.mark.parametrize("use", [locations.corpora, locations.snapshots, use_scratch])
@pytest.mark.parametrize("from_0_1", [False, True])
def test_any_use_makes_the_home_private(use, from_0_1, place):
    if from_0_1:
        open_folders(place, place / "corpora", place / "snapshots", place / "neo4j")
    use()
    assert mode(place) == 0o700


def test_in_a_folder_of_the_users_only_umlsims_parts_are_closed(place):
    open_folders(place, place / "thesis", place / "corpora")
    locations.snapshots()
    modes = {path.name: mode(path) for path in [place, *place.iterdir()]}
    assert modes == {"home": 0o755, "thesis": 0o755, "corpora": 0o700, "snapshots": 0o700}


def test_a_homes_corpora_that_are_named_as_shared_stay_open(place, monkeypatch):
    open_folders(place, place / "corpora")
    monkeypatch.setenv("UMLSIM_CORPORA", str(place / "corpora"))
    assert [mode(path) for path in (locations.snapshots(), place, place / "corpora")] == [0o700, 0o755, 0o755]


@pytest.mark.parametrize("umask", [0o022, 0o077])
@pytest.mark.parametrize(("folders", "files"), [(0o2770, 0o660), (0o755, 0o644), (0o700, 0o600)])
def test_files_follow_the_shared_folders_permissions(umask, folders, files, place, tmp_path, monkeypatch):
    (shared := tmp_path / "shared").mkdir()
    shared.chmod(folders)
    monkeypatch.setenv("UMLSIM_CORPORA", str(shared))
    os.umask(umask)
    kept.make_folder(folder := shared / "unfinished" / "work")
    (folder / "counts").touch()
    kept.settle(folder)
    assert [mode(path) for path in (shared, folder.parent, folder)] == [folders] * 3
    assert mode(folder / "counts") == files


def test_a_corpora_folder_that_umlsim_makes_is_private(place, tmp_path, monkeypatch):
    monkeypatch.setenv("UMLSIM_CORPORA", str(tmp_path / "large disk" / "corpora"))
    kept.make_folder(locations.corpora() / "key")
    assert mode(locations.corpora()) == 0o700


def test_a_moved_home_is_the_same_database_and_a_copied_one_is_another(place, tmp_path):
    def id_of(home):
        return kept.managed_id(ManagedServer(home))

    (place / "neo4j").mkdir(parents=True)
    original = id_of(place)
    kept.claim_for_restore(place / "corpora" / "key", original, is_own=False)
    copy = shutil.copytree(place, tmp_path / "copy")
    assert id_of(copy) == id_of(copy) != original
    assert [path.name for path in copy.glob("corpora/key/*")] == [kept.CLAIM + id_of(copy)]
    assert id_of(place.rename(tmp_path / "moved")) == original
