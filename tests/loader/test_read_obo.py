"""The OBO reader."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import hpo, shared
from umlsim_common.errors import InputError, LimitExceeded
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions

ONTOLOGY = r"""format-version: 1.2
date: yesterday, about noon
data-version: xx/releases/2025-01-16
ontology: xx.obo

[Term]
id: XX:1
name: disorder ! the root
alt_id: XX:1

[Term]
id: XX:2
name: 5'-glim "A" {source="x"}
alt_id: XX:9
alt_id: XX:8
def: "A \"snorp\" ! in the glim." [XX:editor]
synonym: "snorp {acute} é" EXACT layperson [] {source="x"}
synonym: "glim trouble" RELATED []
synonym: "Disorder" BROAD []
xref: UMLS_CUI:C9000002 {source="XX:map"}
xref: MESH:D900002 "Snorposis"
xref: SNOMEDCT_US_2023_03_01:900002
xref: see the "book
creation_date: 31/31/31
is_a: XX:1 {source="XX:a"} ! disorder
is_a: XX:404
is_a: XX:3 {gci_relation="R:2", gci_filler="XX:3"}
relationship: BFO:0000050 XX:3 ! glim
relationship: RO:1 XX:1

[Term]
id: XX:3
xref: UMLS:C9000002
is_obsolete: false
relationship: is_a XX:1

[Term]
id: XX:6
is_obsolete: true
replaced_by: XX:7

[Term]
id: XX:7
is_obsolete: true
replaced_by: XX:3
consider: XX:1

[Term]
id: XX:8
is_obsolete: true
replaced_by: XX:3

[Term]
id: XX:5
is_obsolete: true
replaced_by: XX:5

[Typedef]
id: RO:1
name: Negatively regulates
"""
fuzz = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("obo") / "any name"

    def read(text, **options):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_release([path], ReadOptions(path.parent, **options))

    return read


def rows(table, *columns):
    return table.select(*columns or ["*"]).collect().rows()


@pytest.mark.parametrize(
    "text", [ONTOLOGY, "\ufeff" + ONTOLOGY.replace("\n", " \r\n")], ids=["LF", "Windows"]
)
def test_terms_and_their_texts(read, text):
    release = read(text)
    assert (release.format, release.name, release.version) == ("obo", "xx", "2025-01-16")
    name = '5\'-glim "A"'
    assert rows(release.concepts) == [("XX:1", "disorder", []), ("XX:2", name, []), ("XX:3", "XX:3", [])]
    assert rows(release.terms.filter(id="XX:2"), "text") == [(name,), ("snorp {acute} é",), ("glim trouble",)]
    assert rows(release.definitions) == [("XX:2", 'A "snorp" ! in the glim.', "XX")]


def test_relations_codes_and_what_is_left_out(read):
    release = read(ONTOLOGY)
    assert rows(release.relations, "start", "end", "rel", "rela") == [
        ("XX:2", "XX:1", "CHD", "isa"),
        ("XX:2", "XX:1", "RO", "negatively_regulates"),
        ("XX:2", "XX:3", "RO", "part_of"),
        ("XX:3", "XX:1", "CHD", "isa"),
    ]
    assert rows(release.codes) == [
        ("XX:2", "MSH:D900002", True),
        ("XX:2", "SNOMEDCT_US:900002", True),
        ("XX:2", "UMLS:C9000002", True),
        ("XX:3", "UMLS:C9000002", True),
    ]
    assert release.left_out == {
        "relations whose end is not a concept": 1,
        "relations that hold only under a condition": 1,
        "cross-references that are not codes": 1,
        "inexact synonyms that name another term exactly": 1,
        "obsolete terms (kept as retired ids)": 4,
        "retired ids that are also live ids": 1,
    }


def test_a_term_with_no_parent_takes_its_logical_definition_in_json_too(read):
    obo = "format-version: 1.2\nontology: xx\n" + "".join(f"[Term]\nid: XX:{n}\nname: n{n}\n" for n in (1, 2))
    definition = 'intersection_of: XX:1 ! n1\nintersection_of: part_of XX:2 {source="a b"} ! n2\n'
    obo += f"[Term]\nid: XX:3\nname: n3\n{definition}[Term]\nid: XX:4\nname: n4\nis_a: XX:3\n{definition}"
    iri = "http://purl.obolibrary.org/obo/XX_{}".format
    parts = {"genusIds": [iri(1)], "restrictions": [None, {"propertyId": "part_of", "fillerId": iri(2)}]}
    graph = {
        "id": "xx",
        "nodes": [{"id": iri(n), "lbl": f"n{n}", "type": "CLASS"} for n in (1, 2, 3, 4)],
        "edges": [{"sub": iri(4), "pred": "is_a", "obj": iri(3)}],
        "logicalDefinitionAxioms": [{"definedClassId": iri(n), **parts} for n in (3, 4)],
    }
    for text in obo, json.dumps({"graphs": [graph]}):
        links = rows(read(text).relations, "start", "end", "rela")
        assert links == [("XX:3", "XX:1", "isa"), ("XX:3", "XX:2", "part_of"), ("XX:4", "XX:3", "isa")]


def test_retired_ids_lead_to_live_terms(read):
    assert rows(read(ONTOLOGY).retired) == [
        ("XX:5", None, False),
        ("XX:6", "XX:3", True),
        ("XX:6", "XX:1", False),
        ("XX:7", "XX:3", True),
        ("XX:7", "XX:1", False),
        ("XX:8", "XX:2", True),
        ("XX:8", "XX:3", False),
        ("XX:9", "XX:2", True),
    ]


def test_a_term_that_was_split_has_no_exact_successor(read):
    split = "[Term]\nid: XX:4\nis_obsolete: true\nreplaced_by: XX:1\nreplaced_by: XX:2\n"
    assert rows(read(ONTOLOGY + split).retired.filter(id="XX:4"), "exact") == [(False,), (False,)]


@pytest.mark.parametrize("last", [b'def: "cut sh', b"is_a:", b"synon", b"[Term]", b"id: X:2", b"name: \xe9"])
def test_damage_names_the_line(read, last):
    with pytest.raises(InputError, match="any name, line 3: "):
        read(b"[Term]\nid: X:1\n" + last)


@pytest.mark.parametrize(
    ("written", "name"),
    [('a {why="b ! c"} ! d', "a"), ("! to be named", "X:1"), ('5" disk ! a "b"', '5" disk'), ("a!", "a!")],
)
def test_a_comment_is_no_part_of_a_name(read, written, name):
    assert rows(read(f"[Term]\nid: X:1\nname: {written}\n").concepts, "name") == [(name,)]


def test_a_long_name_of_unclosed_qualifiers_is_only_text(read):
    release = read("[Term]\nid: X:1\nname: a" + ' {a=\\"' * 100_000)
    assert rows(release.concepts, "name") == [("a" + ' {a="' * 100_000,)]


def test_a_chain_of_replacements_has_a_limit(read):
    chain = "".join(f"[Term]\nid: Y:{n}\nis_obsolete: true\nreplaced_by: Y:{n + 1}\n" for n in range(101))
    with pytest.raises(LimitExceeded, match="more than 100 times"):
        read(ONTOLOGY + chain)


def test_a_filter_that_cannot_apply_is_refused(read):
    with pytest.raises(InputError, match="Present: XX"):
        read(ONTOLOGY, sources=["MSH"])
    with pytest.raises(InputError, match="by language"):
        read(ONTOLOGY, languages=["FRE"])


@fuzz
@given(st.text('ab é"\\!{}[]=:,\n\t\u2028', min_size=1).map(str.strip).filter(bool))
def test_any_escaped_text_comes_back(read, text):
    quoted = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    plain = quoted.replace("!", "\\!").replace("{", "\\{")
    release = read(f'[Term]\nid: X:1\nname: {plain} {{a="b"}} ! c\ndef: "{quoted}" [] {{a="b"}} ! "c"\n')
    assert rows(release.concepts, "name") == rows(release.definitions, "text") == [(text,)]


@fuzz
@given(st.lists(st.tuples(st.integers(0, len(ONTOLOGY)), st.integers(0, 40), st.text('"\\!{}[]: \n\r\0X'))))
def test_any_damage_gives_a_sound_release_or_a_clear_error(read, edits):
    text = ONTOLOGY
    for at, cut, inserted in edits:
        text = text[:at] + inserted + text[at + cut :]
    try:
        release = read(text)
    except InputError as error:
        assert "\n" not in str(error)
        return
    ids = {id for (id,) in rows(release.concepts, "id")}
    assert ids == {id for (id,) in rows(release.terms, "id")}
    assert all({start, end} <= ids for start, end in rows(release.relations, "start", "end"))
    assert all(id not in ids and to in {*ids, None} for id, to in rows(release.retired, "id", "successor"))


def test_the_human_phenotype_ontology(tmp_path):
    release = read_release([hpo("hp.obo")], ReadOptions(tmp_path))
    assert (release.name, release.version) == ("hp", "2025-01-16")
    assert (len(rows(release.concepts)), len(rows(release.relations))) == (19_484 - 450, 23_392)
    assert rows(release.codes.filter(code="UMLS:C3714581"), "id") == [("HP:0000003",)]


@pytest.mark.parametrize(("name", "live"), [("symp", 895), ("ms", 2674), ("heartjogging", 33)])
def test_other_real_ontologies(tmp_path, name, live):
    release = read_release([shared(f"reference/samples/obo/{name}.obo")], ReadOptions(tmp_path))
    assert len(rows(release.concepts)) == live
