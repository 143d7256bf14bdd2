"""Caches are bounded, and are never read by other code than made them."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import umlsim
from umlsim.snapshot import cache
from umlsim_common import locations
from umlsim_cypher.library import QUERIES


@pytest.fixture(autouse=True)
def new_home(tmp_path, monkeypatch):
    monkeypatch.setenv("UMLSIM_HOME", str(tmp_path / "home"))


def cached(name, value=0):
    return cache.cached_arrays("key", name, lambda: {"values": np.full(1000, value)})["values"][0]


def names():
    return {file.stem for file in cache.cache_folder("key").iterdir()}


def test_the_least_recently_used_variants_go(monkeypatch):
    monkeypatch.setattr(cache, "VARIANTS_KEPT", 3)
    others = {"ancestry", "table-deepest", f"gloss-{0:016x}"}
    for name in others:
        cached(name)
    for number in 1, 2, 3, 1, 4, 5:
        cached(f"rows-{number:016x}")
    assert names() == others | {f"rows-{number:016x}" for number in (1, 4, 5)}


def test_large_variants_go_sooner(monkeypatch):
    monkeypatch.setattr(cache, "VARIANT_BYTES", 100)
    assert [cached(f"rows-{number:016x}", number) for number in range(4)] == [0, 1, 2, 3]
    assert names() == {f"rows-{number:016x}" for number in (2, 3)}


@pytest.mark.parametrize("file", ["package/measures/embedding/composing.py", "queries/lcs.cypher"])
def test_a_change_of_code_changes_the_fingerprint(file, tmp_path):
    compiled = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(Path(umlsim.__file__).parent, tmp_path / "package", ignore=compiled)
    queries = shutil.copytree(QUERIES, tmp_path / "queries")
    assert cache.fingerprint(package, queries) == cache.CODE
    with (tmp_path / file).open("a") as source:
        source.write("WEIGHT = 0.5\n")
    assert cache.fingerprint(package, queries) != cache.CODE


def test_other_codes_caches_are_not_read_and_go_once_unused(monkeypatch):
    for code in "idle", "running", "own":
        monkeypatch.setattr(cache, "CODE", code)
        assert cached("ancestry", len(code)) == len(code)
        if code != "running":
            os.utime(cache.cache_folder("key"), (0, 0))
    cache.evict_other_versions()
    assert {folder.name for folder in locations.snapshots().iterdir()} == {"key-running", "key-own"}
