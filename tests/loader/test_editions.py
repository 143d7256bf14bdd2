"""Releases as their publishers ship them, and as downloads leave them."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import ROOT, hpo, write_obo
from umlsim_common.errors import InputError
from umlsim_common.files import MB, InputFile, _whole_lines
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions

BASE = next((ROOT / "tests" / "data" / "rf2-invented").glob("*InventedRF2*")) / "Snapshot"
GB, US = "900000000000508004", "900000000000509007"
TUMOUR = "990000009005"


@pytest.fixture
def read(tmp_path):
    return lambda *paths, **options: read_release(paths, ReadOptions(tmp_path / "scratch", **options))


def edited(tmp_path, table, *replacements):
    folder = shutil.copytree(BASE, tmp_path / "edition")
    [path] = folder.rglob(f"*_{table}*")
    for old, new in replacements:
        assert old in path.read_text(encoding="utf-8")
        path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    return folder


def names(release):
    return dict(release.concepts.select("id", "name").collect().rows())


@pytest.mark.parametrize(
    ("refset", "language"),
    [("999001261000000100", "en-GB"), ("999000691000001104", "en-GB"), ("32570271000036106", "en-AU")],
)
def test_a_national_edition_is_named_by_its_own_refset(read, tmp_path, refset, language):
    edition = edited(tmp_path, "Language", (GB, refset))
    assert names(read(edition))[TUMOUR] == "Bloop tumour"
    assert names(read(edition, languages=[language]))[TUMOUR] == "Bloop tumour"
    assert names(read(edition, languages=["en-US"]))[TUMOUR] == "Bloop tumor"


def test_an_unknown_refset_beats_the_fully_specified_name(read, tmp_path):
    edition = edited(tmp_path, "Language", (GB, "9900001"), (US, "9900002"))
    assert names(read(edition))[TUMOUR] == "Bloop tumour"


@pytest.mark.parametrize("refset", ["1186921001", "1186924009"])
def test_the_newer_associations_offer_successors(read, tmp_path, refset):
    retired = read(edited(tmp_path, "Association", ("900000000000523009", refset))).retired
    assert retired.filter(id="990000013003").select("successor", "exact").collect().rows() == [
        ("990000005004", False),
        ("990000008002", False),
    ]


@pytest.mark.parametrize(
    ("date", "version", "name"),
    [("20250201", "20250201", "Bloop growth"), ("20190101", "20250101", "Bloop tumor")],
)
def test_a_delta_changes_its_snapshot_if_it_is_later(read, tmp_path, date, version, name):
    package = edited(tmp_path, "Description")
    [snapshot] = package.rglob("sct2_Description_*")
    header, *rows = snapshot.read_text(encoding="utf-8").splitlines()
    [row] = [row for row in rows if "\tBloop tumor\t" in row]
    row = row.replace("20200131", date).replace("tumor", "growth")
    (package / f"sct2_Description_Delta-en_INT_{date}.txt").write_text(f"{header}\n{row}\n", encoding="utf-8")
    release = read(package)
    assert (release.version, names(release)) == (version, names(read(BASE)) | {TUMOUR: name})


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_hpo_cut_between_two_stanzas_is_refused(read, tmp_path, share):
    whole = hpo("hp.obo").read_bytes()
    (tmp_path / "cut.obo").write_bytes(whole[: whole.index(b"[Term]", int(share * len(whole)))])
    with pytest.raises(InputError, match=r"cut short or incomplete: [\d,]+ links lead .* such as HP:"):
        read(tmp_path / "cut.obo")


def test_only_missing_terms_of_its_own_make_an_ontology_incomplete(read, tmp_path):
    imported = {f"A:{number}": [f"BFO:{number}"] for number in range(20)}
    assert len(names(read(write_obo(tmp_path / "base.obo", imported)))) == 20
    with pytest.raises(InputError, match="3 links lead"):
        read(write_obo(tmp_path / "small.obo", {"A:1": ["A:9"], "A:2": ["A:9"], "A:3": ["A:8"]}))


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_huge_line_of_owl_axioms_is_skipped(read, tmp_path, end):
    path = write_obo(tmp_path / "axioms.obo", {"A:1": [], "A:2": ["A:1"]})
    text = path.read_text().replace("\n", "\nowl-axioms: " + "SubClassOf(a b)\\n" * (MB // 4) + "\n", 1)
    path.write_text(text, newline=end)
    assert list(names(read(path))) == ["A:1", "A:2"]


@settings(max_examples=200)
@given(st.lists(st.text("ab:", max_size=12)), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(1, 9))
def test_lines_are_cut_alike_wherever_the_chunks_end(lines, end, size):
    data = "".join(line + end for line in lines).encode()
    chunks = [data[start : start + size] for start in range(0, len(data), size)]
    blocks = _whole_lines(InputFile(ROOT / "README.md"), chunks, MB, b"ab:")
    expected = "".join(("ab:" if line.startswith("ab:") else line) + "\n" for line in lines)
    assert b"".join(block for _, block in blocks).decode() == expected
