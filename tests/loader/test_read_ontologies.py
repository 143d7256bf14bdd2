"""OWL and OBO Graph JSON."""

import gzip
import json

import pyoxigraph
import pytest

from support import shared
from umlsim_common.errors import InputError, LimitExceeded
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions

PREFIXES = """@prefix : <http://example.org/body.owl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix o: <http://www.geneontology.org/formats/oboInOwl#> .
"""
TURTLE = f"""{PREFIXES}
<http://example.org/body.owl> a owl:Ontology ; owl:versionInfo "2" ; owl:imports <http://127.0.0.1:9/never> .
:B_1 a owl:Class ; rdfs:label "Körper"@de , "body"@en ; rdfs:subClassOf owl:Thing .
:B_2 a owl:Class ; rdfs:label "heart" ; o:hasRelatedSynonym :genid1 ;
  o:hasDefinition [ rdfs:label "A pump." ] ; o:hasDbXref "MESH:D006321" , "MESH:D1" ;
  rdfs:subClassOf :B_1 , [ owl:onProperty :UNDEFINED_part_of ; owl:someValuesFrom :Chest ] ,
    [ owl:onProperty :UNDEFINED_part_of ; owl:allValuesFrom :B_1 ] , [ owl:unionOf (:Chest :B_1) ] .
[] a owl:Axiom ; owl:annotatedSource :B_2 ; owl:annotatedTarget "MESH:D1" ; o:source "MONDO:relatedTo" .
:genid1 a o:Synonym ; rdfs:label "cor" .
:Chest a owl:Class ;
  owl:equivalentClass [ owl:intersectionOf (:B_1 [ owl:onProperty :has ; owl:someValuesFrom :B_2 ]) ] .
:B_9 a owl:Class ; owl:deprecated true ; <http://purl.obolibrary.org/obo/IAO_0100001> :B_2 .
<http://one.example/Arm> rdfs:subClassOf :B_1 .
<http://two.example/Arm> rdfs:subClassOf :B_1 .
"""
XML_TOP = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:base="http://example.org/x"
xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">"""


def converted(content, source, target):
    return pyoxigraph.serialize(pyoxigraph.parse(content, source), format=target)


RDF_XML = converted(TURTLE, pyoxigraph.RdfFormat.TURTLE, pyoxigraph.RdfFormat.RDF_XML)


@pytest.fixture
def read(tmp_path):
    def read(content, name="ontology.owl"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_release([tmp_path / name], ReadOptions(tmp_path / "scratch"))

    return read


def rows(table, *columns):
    return sorted(table.select(columns or "*").collect().rows(), key=str)


@pytest.mark.parametrize(
    "content", [TURTLE, TURTLE.replace("\n", "\r\n").encode("utf-16"), RDF_XML], ids=["ttl", "UTF-16", "xml"]
)
def test_what_is_read_of_owl(read, content):
    release = read(content)
    arms = ["http://one.example/Arm", "http://two.example/Arm"]
    assert (release.name, release.version) == ("body", "2")
    assert dict(rows(release.concepts, "id", "name")) == {
        "B:1": "body",
        "B:2": "heart",
        "Chest": "Chest",
    } | dict.fromkeys(arms, "Arm")
    assert {("B:1", "Körper"), ("B:2", "cor")} < set(rows(release.terms, "id", "text"))
    assert rows(release.definitions, "id", "text") == [("B:2", "A pump.")]
    assert rows(release.relations, "start", "end", "rela") == [
        ("B:2", "B:1", "isa"),
        ("B:2", "Chest", "part_of"),
        ("Chest", "B:1", "isa"),
        ("Chest", "B:2", "has"),
        *((arm, "B:1", "isa") for arm in arms),
    ]
    assert {code: main for id, code, main in rows(release.codes) if id == "B:2"} == {
        "MSH:D006321": True,
        "MSH:D1": False,
        "http://example.org/body.owl#B_2": True,
    }
    assert rows(release.retired) == [("B:9", "B:2", True)]
    assert release.left_out["imports (never fetched)"] == 1
    assert release.left_out["superclasses that are not a class or a simple restriction"] == 2


def test_entities_a_base_and_another_encoding(read):
    text = f"""<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE rdf:RDF [<!ENTITY x "http://example.org/x#">]>
    {XML_TOP}<owl:Class rdf:ID="a"><rdfs:label>Ménière</rdfs:label>
    <rdfs:subClassOf rdf:resource="&x;b"/></owl:Class>
    <owl:Class rdf:about="#b"/></rdf:RDF>"""
    release = read(text.encode("latin-1"))
    assert rows(release.concepts, "id", "name") == [("a", "Ménière"), ("b", "b")]
    assert rows(release.relations, "start", "end") == [("a", "b")]


def test_every_format_of_the_symptom_ontology_gives_one_release(read):
    def tables(content):
        release = read(content)
        names = "concepts", "terms", "codes", "definitions", "relations", "retired"
        return release.name, release.version, *(rows(getattr(release, name)) for name in names)

    obo, owl, graph = (
        shared(f"data/ontologies/symp.{end}.gz").read_bytes() for end in ("obo", "owl", "json")
    )
    turtle = converted(gzip.decompress(owl), pyoxigraph.RdfFormat.RDF_XML, pyoxigraph.RdfFormat.TURTLE)
    expected = tables(obo)
    assert len(expected[2]) == 895
    for other in owl, graph, turtle:
        assert tables(other) == expected


def test_scores_are_the_same_from_every_format(db):
    matrices = []
    for end in "obo", "owl", "json":
        symptoms = db.load(shared(f"data/ontologies/symp.{end}.gz"), "symptoms")
        matrices.append(symptoms.nearest_all("lin", k=5).to_dict("list"))
        db.drop_vocabulary("symptoms")
    assert matrices[0]["score"] and matrices[0] == matrices[1] == matrices[2]


def test_a_folder_with_several_formats_loads_its_obo(tmp_path):
    (tmp_path / "x.obo").write_text("[Term]\nid: X:1\n")
    (tmp_path / "x.owl").write_bytes(RDF_XML)
    assert read_release([tmp_path], ReadOptions(tmp_path / "scratch")).format == "obo"


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (RDF_XML[:-20], r"line \d+: the XML is cut short"),
        (TURTLE[:-8], r"line 1\d: the Turtle is cut short"),
        (TURTLE.encode("latin-1"), "line 7: not UTF-8"),
        (f"{XML_TOP}\n<owl:Class rdf:about='#a' rdf:ID='b'/></rdf:RDF>", "line 3: the RDF from here on"),
        (f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]>{XML_TOP}<owl:Class>&e10;</owl:Class></rdf:RDF>', "XML"),
        (f'<!DOCTYPE r [<!ENTITY e SYSTEM "secret">]>{XML_TOP}<owl:Class>&e;</owl:Class></rdf:RDF>', "XML"),
        (PREFIXES, "no live concept"),
        ('<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "Save it as RDF/XML or Turtle"),
        ("Prefix(owl:=<http://www.w3.org/2002/07/owl#>)", "Save it as RDF/XML or Turtle"),
        ('{"graphs": [{"nodes": [\n{"id"', "cut short or damaged.*line 2"),
        (json.dumps({"graphs": [{"nodes": [{"id": "a"}, {"lbl": "b"}]}]}), r"graphs\[0\].nodes\[1\].id"),
        ('{"graphs": [{"nodes": [{"id": "a", "type": "Class"}]}]}', r"nodes\[0\].type.*'CLASS'"),
        ('{"graphs": ' + "[" * 100_000, "cut short or damaged"),
    ],
    ids=range(13),
)
def test_damage_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    "start", [f"{XML_TOP}<owl:Class>", f'{PREFIXES}:a rdfs:label """'], ids=["xml", "ttl"]
)
def test_an_endless_record_is_refused(read, start):
    with pytest.raises(LimitExceeded, match="16 MB"):
        read(start + f"<a>{'x' * 1000}</a>\n" * 18_000)


def test_a_class_has_its_place_however_that_is_stated(read):
    release = read(f"""{PREFIXES}
    :top rdfs:label "never declared as a class" .
    :a rdfs:subClassOf :top .
    :b rdfs:subClassOf owl:Thing ; owl:equivalentClass [ owl:intersectionOf (:a :top) ] .
    :old a owl:Class , owl:DeprecatedClass .
    <http://purl.obolibrary.org/obo/A_B_1> rdfs:subClassOf :a .
    :older a owl:Class ; owl:deprecated true ; <http://purl.obolibrary.org/obo/IAO_0100001> "X_1" .
    :X_1 rdfs:subClassOf :a .
    """)
    parents = [("A_B:1", "a"), ("X:1", "a"), ("a", "top"), ("b", "a"), ("b", "top")]
    assert rows(release.relations, "start", "end") == parents
    assert dict(rows(release.retired, "id", "successor")) == {"old": None, "older": "X:1"}


SKOS = "http://www.w3.org/2004/02/skos/core#"
X_1 = "http://purl.obolibrary.org/obo/X_1"
BROAD_MATCH = {
    "xrefs": [{"val": "MESH:D1"}],
    "basicPropertyValues": [{"pred": f"{SKOS}broadMatch", "val": "MESH:D1"}],
}


@pytest.mark.parametrize(
    "content",
    [
        '[Term]\nid: X:1\nxref: MESH:D1\nproperty_value: broadMatch "MESH:D1" xsd:string\n',
        f'{PREFIXES}<{X_1}> a owl:Class ; rdfs:label "x" ; '
        f'o:hasDbXref "MESH:D1" ; <{SKOS}broadMatch> "MESH:D1" .',
        json.dumps({"graphs": [{"nodes": [{"id": X_1, "lbl": "x", "meta": BROAD_MATCH}]}]}),
    ],
    ids=["obo", "ttl", "json"],
)
def test_a_broader_match_is_a_minor_code_in_every_format(read, content):
    assert rows(read(content).codes) == [("X:1", "MSH:D1", False)]


def test_a_node_with_no_type_is_a_concept_only_in_the_hierarchy(read):
    nodes = [{"id": "a", "type": "CLASS"}, {"id": "b"}, {"id": "http://example.org/slim", "lbl": "A subset"}]
    graph = {"nodes": nodes, "edges": [{"sub": "b", "pred": "is_a", "obj": "a"}]}
    assert rows(read(json.dumps({"graphs": [graph]})).concepts, "id") == [("a",), ("b",)]
