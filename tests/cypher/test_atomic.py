"""Files that appear whole or not at all."""

import os
import stat

import pytest

from umlsim_common import atomic

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and folders that open")


def test_a_failure_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    file = tmp_path / ("n" * 255)
    atomic.write_text(file, "old")
    with pytest.raises(KeyboardInterrupt), atomic.replacing(file) as draft:
        draft.write_text("new")
        raise KeyboardInterrupt
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(file, "old")]


@posix_only
def test_the_content_is_synced_before_the_rename_and_the_folder_after(tmp_path, monkeypatch):
    file = tmp_path / "file"
    synced = []
    monkeypatch.setattr(os, "fsync", lambda opened: synced.append((os.fstat(opened).st_ino, file.exists())))
    atomic.write_text(file, "text")
    assert synced == [(file.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


@posix_only
def test_the_mode_is_the_given_one_or_else_the_old_files(tmp_path):
    file = tmp_path / "file"
    file.touch()
    file.chmod(0o640)
    atomic.write_text(file, "text")
    assert stat.S_IMODE(file.stat().st_mode) == 0o640
    atomic.write_text(file, "text", atomic.PRIVATE)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_only_the_named_files_drafts_are_removed(tmp_path):
    with atomic.replacing(tmp_path / "kept") as kept:
        with pytest.raises(FileNotFoundError), atomic.replacing(tmp_path / "lost"):
            atomic.remove_drafts(tmp_path / "lost")
        assert kept.exists()
