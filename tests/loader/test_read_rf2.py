"""The SNOMED CT reader, on an invented base package and extension."""

import shutil
from pathlib import Path

import pytest

from support import ROOT
from umlsim_common.errors import InputError
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions

EXTENSION, BASE = sorted((ROOT / "tests" / "data" / "rf2-invented").iterdir())
TABLES = "concepts", "terms", "codes", "definitions", "relations", "retired"


@pytest.fixture
def read(tmp_path):
    return lambda *paths, **options: read_release(paths, ReadOptions(tmp_path, **options))


def rows(table, *columns):
    return table.select(*columns or ["*"]).collect().rows()


def names(release):
    return dict(rows(release.concepts, "id", "name"))


def is_a(release):
    return set(rows(release.relations.filter(rel="CHD", rela="isa"), "start", "end"))


def test_the_base_package(read):
    release = read(BASE)
    assert (release.name, release.version) == ("snomed", "20250101")
    assert (len(names(release)), len(is_a(release)), len(rows(release.definitions))) == (13, 13, 2)
    assert {("NA",), ("None",)} <= set(rows(release.terms.filter(id="990000011001"), "text"))
    assert any(text.startswith('"') for (text,) in rows(release.terms.filter(id="990000010000"), "text"))
    assert ("990000006003", "SNOMEDCT_US:990000006003", True) in rows(release.codes)


def test_a_relation_is_named_by_its_type_or_else_by_the_type_id(read, tmp_path):
    folder = shutil.copytree(BASE / "Snapshot", tmp_path / "copy")
    assert rows(read(folder).relations.filter(rel="RO"), "rela") == [("363698007",)]
    [path] = folder.rglob("sct2_Relationship_*")
    path.write_bytes(path.read_bytes().replace(b"363698007", b"900000000000441003"))
    assert rows(read(folder).relations.filter(rel="RO"), "rela") == [("invented_model_component",)]


def test_full_and_zip_give_what_the_snapshot_gives(read, tmp_path):
    snapshot = read(BASE / "Snapshot")
    for other in read(BASE / "Full"), read(Path(shutil.make_archive(tmp_path / "package", "zip", BASE))):
        for table in TABLES:
            assert sorted(rows(getattr(other, table))) == sorted(rows(getattr(snapshot, table)))


@pytest.mark.parametrize("paths", [(BASE, EXTENSION), (EXTENSION, BASE), (BASE.parent,)])
def test_an_extension_overrides_rows_by_id(read, paths):
    release = read(*paths)
    assert (release.version, len(names(release)), len(is_a(release))) == ("20250401", 15, 15)
    assert {end for start, end in is_a(release) if start == "990000009005"} == {"990000004000"}
    assert ("990000007007", "990000006003") in is_a(release), "inactive only under another row id"
    assert names(release)["990000006003"] == "Snorp syndrome"
    assert [len(id) for id, name in names(release).items() if name == "Coastal snorposis"] == [18]
    assert release.left_out["relations whose end is not a concept"] == 1


@pytest.mark.parametrize(
    ("languages", "name"),
    [([], "Bloop tumor"), (["en-gb"], "Bloop tumour"), (["900000000000508004", "en-US"], "Bloop tumour")],
)
def test_the_language_refset_picks_the_name(read, languages, name):
    assert names(read(BASE, languages=languages))["990000009005"] == name


def test_without_a_refset_the_name_is_the_fully_specified_one(read):
    assert names(read(BASE / "Snapshot" / "Terminology"))["138875005"] == "Invented root (root)"


def test_inactive_concepts_lead_to_their_successors(read):
    retired = read(BASE).retired
    assert rows(retired.filter(exact=True), "id", "successor") == [
        ("990000012008", "990000006003"),
        ("990000014009", "990000006003"),
    ]
    assert rows(retired.filter(exact=False), "id") == [("990000013003",)] * 2


def test_what_cannot_be_loaded(read):
    with pytest.raises(InputError, match=r"Delta.*Snapshot or Full"):
        read(BASE, EXTENSION / "Delta")
    with pytest.raises(InputError, match="give the edition that it extends"):
        read(EXTENSION)
    with pytest.raises(InputError, match=r"'fr'\. Present: en-GB, en-US"):
        read(BASE, languages=["fr"])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: b"", "line 1: the file is empty"),
        (lambda text: text[:-5], "line 17: .*cut short"),
        (lambda text: text.replace(b"990000001008", b"9.9E+11"), r"line 4: id is '9\.9E\+11'"),
        (lambda text: text.partition(b"\n")[2], "line 1: the header should be"),
    ],
)
def test_damage_names_the_file_and_line(read, tmp_path, damage, message):
    folder = shutil.copytree(BASE / "Snapshot", tmp_path / "copy")
    [path] = folder.rglob("sct2_Concept_*")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=f"{path.name}, {message}"):
        read(folder)
