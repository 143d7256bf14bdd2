"""The UMLS reader."""

import random
import shutil
from pathlib import Path

import pytest

from support import GOLDEN
from umlsim_common.errors import InputError, InputWarning
from umlsim_loader import release as schemas
from umlsim_loader.readers import delimited, read_release
from umlsim_loader.readers.rrf import relations
from umlsim_loader.release import ReadOptions

TABLES = "concepts", "terms", "codes", "definitions", "relations", "retired"
A, B, C, D = "C0000001", "C1000002", "C2000003", "CL000004"


def atom(cui, text, source="MSH", *, code="X", tty="MH", lat="ENG", flag="N", suppress="N"):
    return f"{cui}|{lat}|P|L|PF|S|{flag}|A1||||{source}|{tty}|{code}|{text}|0|{suppress}||"


def row(cui1, rel, cui2, rela="", source="MSH", suppress="N"):
    return f"{cui1}|A|AUI|{rel}|{cui2}|A|AUI|{rela}|R||{source}|{source}|||{suppress}||"


ATOMS = [atom(cui, f"name {cui}") for cui in (A, B, C, D)]


@pytest.fixture
def read(tmp_path):
    """Read a release made of the given lines."""

    def read(MRCONSO=ATOMS, MRREL=(), options=None, **others):
        for table, lines in {"MRCONSO": MRCONSO, "MRREL": MRREL, **others}.items():
            (tmp_path / f"{table}.RRF").write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return read_release([tmp_path], ReadOptions(tmp_path / "scratch [1]", **options or {}))

    return read


def rows(table, *columns):
    return table.select(*columns or ["*"]).collect().rows()


def facts(release):
    return rows(release.relations, "start", "rel", "rela", "end")


def test_the_golden_release(tmp_path):
    release = read_release([GOLDEN / "umls"], ReadOptions(tmp_path))
    assert (release.name, release.version) == ("umls", "2000AA")
    for table in TABLES:
        assert getattr(release, table).collect_schema() == getattr(schemas, table.upper())
    assert [len(rows(getattr(release, table))) for table in TABLES] == [87, 138, 128, 85, 150, 0]
    assert rows(release.concepts.filter(id="C9000103"))[0][1:] == (
        "Heart",
        ["Body Part, Organ, or Organ Component"],
    )
    assert release.source_concepts == {"MSH": "C9000001", "MINICT": "C9000002"}
    assert release.inverse_relas == {"inverse_isa": "isa", "has_part": "part_of"}
    assert release.type_definitions["Disease or Syndrome"] == "A state of ill health."


def test_a_shuffled_windows_zip_in_small_blocks_gives_the_same(tmp_path, monkeypatch):
    clean = read_release([GOLDEN / "umls"], ReadOptions(tmp_path))
    folder = shutil.copytree(GOLDEN / "umls", tmp_path / "zip" / "2000AA" / "META")
    for path in folder.iterdir():
        lines = path.read_bytes().splitlines()
        random.Random(1).shuffle(lines)
        path.write_bytes(b"\xef\xbb\xbf" + b"\r\n".join([b"  ", *lines]))
    monkeypatch.setattr(delimited, "BLOCK", 1000)
    monkeypatch.setattr(relations, "_CONCEPTS_PER_PART", 7)
    archive = Path(shutil.make_archive(tmp_path / "umls", "zip", tmp_path / "zip"))
    other = read_release([archive], ReadOptions(tmp_path))
    for table in TABLES:
        found = rows(getattr(other, table))
        assert sorted(found) == sorted(rows(getattr(clean, table)))
        assert [first for first, *_ in found] == sorted(first for first, *_ in found)


@pytest.mark.parametrize("name", ['5\'-glim "A"', '"Snorp', "NA", "null", "a\\b, é", " 007"])
def test_a_name_comes_back_exactly(read, name):
    assert rows(read([atom(A, name), atom(B, "next")]).concepts, "name") == [(name,), ("next",)]


def test_the_choice_of_name(read):
    atoms = [
        atom(A, "suppressed", flag="Y", suppress="O"),
        atom(A, "español", lat="SPA", flag="Y"),
        atom(A, "entry term", tty="ET"),
        atom(A, "heading"),
        atom(A, "flagged", "OTHER", flag="Y"),
        atom(B, "last resort", suppress="E"),
    ]

    def names(**options):
        release = read(atoms, options=options, MRRANK=["0002|MSH|MH|N|", "0001|MSH|ET|N|"])
        return [name for (name,) in rows(release.concepts, "name")]

    assert names() == ["flagged", "last resort"]
    assert names(sources=["msh"], suppressed=False) == ["heading"]
    assert names(languages=["SPA", "ENG"]) == ["español", "last resort"]


def test_a_source_filter_keeps_the_ends_of_its_relations(read):
    atoms = [
        atom(A, "a", "SNOMEDCT_US"),
        atom(B, "b"),
        atom(C, "c"),
        atom(D, "root", "SRC", code="V-SNOMEDCT_US"),
    ]
    links = [
        row(A, "PAR", B, source="SNOMEDCT_US"),
        row(A, "PAR", "C404", source="SNOMEDCT_US"),
        row(B, "PAR", C),
    ]
    release = read(atoms, links, {"sources": ["SNOMEDCT"]})
    assert rows(release.concepts, "name") == [("a",), ("b",), ("root",)]
    assert facts(release) == [(A, "CHD", "", B)]
    assert release.source_concepts == {"SNOMEDCT_US": D}
    assert release.left_out == {
        "atoms of other sources": 1,
        "relation rows of other sources": 1,
        "relations whose end is not a concept": 1,
    }


def test_an_unknown_source_or_language_lists_those_present(read):
    with pytest.raises(InputError, match=r"no source 'MESH'\. Present: MSH"):
        read(options={"sources": ["MESH"]})
    with pytest.raises(InputError, match=r"no language 'en'\. Present: ENG"):
        read(options={"languages": ["en"]})


def test_each_fact_is_stored_once_and_one_way_round(read):
    release = read(
        MRREL=[
            *(row(A, "PAR", B, "inverse_isa"), row(B, "CHD", A, "isa"), row(A, "PAR", B, "inverse_isa")),
            row(A, "RB", C),
            *(row(A, "RO", D, "glim_of"), row(D, "RO", A, "has_glim"), row(B, "RO", D, "glim_of")),
            *(row(C, "RO", B, "may_treat"), row(A, "RO", C, "may_be_treated_by")),
            *(row(C, "SIB", D), row(D, "SIB", C), row(D, "QB", C), row(C, "AQ", D)),
            *(row(D, "PAR", D), row(D, "SY", D)),
        ],
        MRDOC=["RELA|may_treat|rela_inverse|may_be_treated_by|"],
    )
    assert facts(release) == [
        (A, "CHD", "isa", B),
        (A, "RN", "", C),
        (A, "RO", "may_treat", C),
        (A, "RO", "has_glim", D),
        (B, "RO", "may_treat", C),
        (B, "RO", "has_glim", D),
        (C, "SIB", "", D),
        (D, "AQ", "", C),
    ]
    assert release.left_out["relations of a concept to itself"] == 2
    assert release.inverse_relas == {
        "inverse_isa": "isa",
        "glim_of": "has_glim",
        "may_be_treated_by": "may_treat",
    }
    assert release.read["MRREL rows"] == len(facts(release)) + release.left_out.total()


def test_a_fact_is_suppressed_only_if_every_row_is(read):
    links = [row(A, "PAR", B, suppress="O"), row(B, "CHD", A), row(A, "PAR", C, suppress="Y")]
    assert rows(read(MRREL=links).relations, "end", "suppressed") == [(B, False), (C, True)]
    assert facts(read(MRREL=links, options={"suppressed": False})) == [(A, "CHD", "", B)]


def test_a_shared_code_belongs_to_its_best_atom(read):
    atoms = [atom(A, "a", tty="PEP"), atom(B, "b", suppress="O"), atom(C, "c"), atom(D, "d", code="NOCODE")]
    release = read(atoms, MRRANK=["0002|MSH|MH|N|", "0001|MSH|PEP|N|"])
    assert rows(release.codes) == [(A, "MSH:X", False), (B, "MSH:X", False), (C, "MSH:X", True)]


def test_retired_cuis(read):
    changes = [("C1", "SY", "C2"), ("C2", "SY", A), ("C3", "DEL", ""), ("C4", "RB", B), ("C5", "SUBX", "")]
    release = read(
        MRCUI=[f"{old}|2019AB|{rel}|||{new}|Y|" for old, rel, new in [*changes, ("C6", "SY", "C404")]]
    )
    assert rows(release.retired) == [("C1", A, True), ("C2", A, True), ("C3", None, False), ("C4", B, False)]
    assert release.left_out == {
        "CUIs outside this subset": 1,
        "retired CUIs whose successor is not loaded": 1,
    }


@pytest.mark.parametrize("cut", [1, 2, 30])
def test_a_last_line_cut_short_names_the_file_and_line(read, monkeypatch, cut):
    monkeypatch.setattr(delimited, "BLOCK", 150)
    with pytest.raises(InputError, match=r"MRCONSO\.RRF, line 6: .*cut short"):
        read([*ATOMS, "", atom(A, "last")[:-cut]])


def test_a_damaged_release_leaves_nothing_in_the_graph(db, tmp_path):
    folder = shutil.copytree(GOLDEN / "umls", tmp_path / "META")
    content = (folder / "MRCONSO.RRF").read_bytes()
    (folder / "MRCONSO.RRF").write_bytes(content[:-10])
    with pytest.raises(InputError, match=rf"MRCONSO\.RRF, line {len(content.splitlines())}: .*cut short"):
        db.load(folder, "cut_short")
    assert db.cypher("MATCH (n) WHERE 'cut_short' IN [n.vocabulary, n.name] RETURN n").empty


def test_a_concept_with_no_text_is_no_end_of_a_relation(read):
    atoms = [atom(A, "a"), atom(B, ""), atom(C, "c"), atom("", "nobody's")]
    release = read(atoms, [row(A, "PAR", B), row(A, "PAR", C)])
    assert rows(release.concepts, "id") == [(A,), (C,)]
    assert facts(release) == [(A, "CHD", "", C)]
    assert release.left_out == {"atoms with no CUI or no text": 2, "relations whose end is not a concept": 1}


def test_a_rank_past_any_real_one_is_no_rank(read):
    release = read([atom(A, "a", tty="ET"), atom(A, "b")], MRRANK=[f"{'9' * 19}|MSH|ET|N|", "0001|MSH|MH|N|"])
    assert rows(release.concepts, "name") == [("b",)]


@pytest.mark.parametrize(("folder", "version"), [("2025ab/META", "2025AB"), ("subset", "2000AA")])
def test_without_mrdoc_the_version_is_the_folders_or_mrsabs(tmp_path, monkeypatch, folder, version):
    monkeypatch.chdir(shutil.copytree(GOLDEN / "umls", tmp_path / folder))
    Path("MRDOC.RRF").unlink()
    assert read_release([Path()], ReadOptions(tmp_path)).version == version


@pytest.mark.parametrize("line", [atom(B, "caf\xe9"), "caf\xe9|"])
def test_another_encoding_names_the_line(tmp_path, line):
    (tmp_path / "MRREL.RRF").touch()
    (tmp_path / "MRCONSO.RRF").write_text(f"{ATOMS[0]}\n{line}\n{ATOMS[2]}\n", "latin-1")
    with pytest.raises(InputError, match=r"MRCONSO\.RRF, line 2: "):
        read_release([tmp_path], ReadOptions(tmp_path))


def test_the_installers_shortened_rows_are_refused(read):
    with pytest.raises(InputError, match=r"no CUI1.*metathesaurus-full"):
        read(MRREL=[row(A, "PAR", B), row("", "PAR", C)])


def test_a_row_count_that_differs_from_mrfiles_is_noted(read):
    with pytest.warns(InputWarning, match=r"has 4 rows, but MRFILES\.RRF lists 5"):
        read(MRFILES=["MRCONSO.RRF|Names|CUI|18|5|100|"])
