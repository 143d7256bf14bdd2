"""The advice for a path whose name or first bytes could mislead."""

import shutil
from pathlib import Path

import pytest

from support import GOLDEN, write_obo
from umlsim_common.errors import InputError
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions


def read(*paths):
    return read_release(paths, ReadOptions(paths[0].parent))


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"<!DOCTYPE html><html>Sign in", "is a web page"), (b"", "is empty"), (b"Denied", "holds no release")],
)
def test_a_failed_download_is_not_taken_for_the_zip_that_it_is_named_as(tmp_path, content, message):
    (tmp_path / "umls.zip").write_bytes(content)
    with pytest.raises(InputError, match=rf"umls\.zip {message}"):
        read(tmp_path / "umls.zip")


def test_a_zip_in_a_folder_is_named(tmp_path):
    shutil.make_archive(tmp_path / "downloads" / "umls", "zip", GOLDEN / "umls")
    with pytest.raises(InputError, match=r"umls\.zip is a zip inside a folder"):
        read(tmp_path / "downloads")


def test_a_tar_archive_is_not_taken_for_the_file_inside_it(tmp_path):
    (folder := tmp_path / "unpacked").mkdir()
    write_obo(folder / "x.obo", {"X:1": []})
    archive = Path(shutil.make_archive(tmp_path / "x", "gztar", folder))
    with pytest.raises(InputError, match=r"x\.tar\.gz is a tar archive\. Unpack it"):
        read(archive)
    shutil.move(archive, folder)
    assert read(folder).name == "x"


@pytest.mark.parametrize("name", ["MRSAT.RRF", "sct2_StatedRelationship_Snapshot_INT_20250101.txt"])
def test_a_table_that_is_not_read_points_to_the_folder(tmp_path, name):
    (tmp_path / name).write_text("a|b|\n")
    with pytest.raises(InputError, match=rf"{name} is a table that umlsim does not read\. Give .* folder"):
        read(tmp_path / name, GOLDEN / "umls" / "MRCONSO.RRF")
