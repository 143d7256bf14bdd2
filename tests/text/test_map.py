"""`map`, its SSSOM file and its stored run."""

import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

import umlsim
from umlsim.cli import app
from umlsim_common.errors import ConsentNeeded, InputError, NameInUse, NotFound

MOUSE = """
1 body
2 hindlimb | is_a: M:1
3 forelimb | is_a: M:1
4 hindlimb digit | is_a: M:1 | relationship: part_of M:2 | synonym: "digit" EXACT []
5 muscle | is_a: M:1
6 gracilis | is_a: M:5
7 jaw muscle | is_a: M:5
8 renal artery | is_a: M:1
9 gullet | is_a: M:1 | xref: H:9
10 voice box | is_a: M:1 | xref: UMLS:C0000001
11 rib 1 | is_a: M:1
12 patellar sac | is_a: M:1 | synonym: "PS" EXACT []
13 food pipe | is_a: M:1 | xref: H:9
14 tail | is_a: M:1 | xref: H:14 {source="narrowMatch"}
"""
HUMAN = """
1 Body
2 Hind_Limb | is_a: H:1
3 Forelimbs | is_a: H:1
4 Finger | is_a: H:1 | relationship: part_of H:3 | synonym: "Digit" EXACT []
5 Muscle | is_a: H:1
6 Gracilis Muscle | is_a: H:5
7 Toe | is_a: H:1 | relationship: part_of H:2 | synonym: "Digit" EXACT []
8 Artery of the "Kidney" | is_a: H:1
9 Esophagus | is_a: H:1 | synonym: "Gullet" EXACT []
10 Larynx | is_a: H:1 | xref: UMLS:C0000001
11 Rib 2 | is_a: H:1
12 Pubic Symphysis | is_a: H:1 | synonym: "PS" EXACT []
14 Coccyx | is_a: H:1
"""
EXPECTED = {
    *{(f"M:{n}", "skos:exactMatch", f"H:{n}") for n in (1, 2, 3, 5, 6, 8, 9, 10)},
    ("M:4", "skos:exactMatch", "H:7"),
    ("M:7", "skos:broadMatch", "H:5"),
    ("M:13", "skos:closeMatch", "H:9"),
}
EDGES = "MATCH (a)-[r:MAPS_TO]->(b) RETURN a.id AS a, r.predicate AS predicate, b.id AS b, r.run AS run"


def triples(frame):
    return set(zip(frame["subject_id"], frame["predicate_id"], frame["object_id"], strict=True))


@pytest.fixture(scope="module")
def load(db, tmp_path_factory):
    def load_one(name, prefix, lines):
        stanzas = [
            f"[Term]\nid: {prefix}:{line.replace(' ', chr(10) + 'name: ', 1).replace(' | ', chr(10))}\n"
            for line in lines.strip().splitlines()
        ]
        path = tmp_path_factory.mktemp("map") / f"{name}.obo"
        path.write_text("format-version: 1.2\ndata-version: 2020-01-01\n\n" + "\n".join(stanzas))
        db.load(path, name)

    load_one("mouse", "M", MOUSE)
    load_one("human", "H", HUMAN)
    yield load_one
    for name in "mouse", "human":
        db.drop_vocabulary(name, force=True)


def test_codes_terms_and_neighbours_each_decide_a_mapping(db, load, monkeypatch):
    found = db.map("mouse", "human")
    assert triples(found) == EXPECTED
    evidence = found.set_index("subject_id")["comment"]
    assert evidence["M:4"] == "same terms 'digit' and 'Digit'; parents agree"
    assert evidence["M:9"].startswith("cross-reference H:9; same terms 'gullet' and 'Gullet'")
    assert evidence["M:10"].startswith("both cite UMLS:C0000001")
    backwards = {(b, predicate, a) for a, predicate, b in triples(db.map("human", "mouse"))}
    assert backwards == EXPECTED - {("M:7", "skos:broadMatch", "H:5")}
    assert db.map("mouse", "human", min_confidence=1).empty
    monkeypatch.setattr("umlsim.resources.mapping.alignment.MAX_SUBJECTS_SEARCHED", 0)
    assert triples(db.map("mouse", "human")) == backwards


def test_a_suppressed_relation_is_no_evidence(db, load):
    """The hindlimb's digit is part of both limbs, and only the relation that stands decides."""
    load("withdrawn", "M", MOUSE.replace("part_of M:2", "part_of M:2 | relationship: part_of M:3"))
    db.cypher(
        "MATCH (:Concept {vocabulary: 'withdrawn', id: 'M:4'})-[r:RELATED_TO]->({id: 'M:3'})"
        " SET r.suppressed = true"
    )
    found = triples(db.map("withdrawn", "human"))
    db.drop_vocabulary("withdrawn", force=True)
    assert found == EXPECTED


def test_bad_input_is_named(db, load):
    with pytest.raises(NotFound, match="mouse"):
        db.map("mose", "human")
    with pytest.raises(InputError, match="two different"):
        db.map("mouse", "mouse")
    with pytest.raises(InputError, match="result of `map`"):
        umlsim.write_sssom(pd.DataFrame())


def read_sssom(path):
    lines = path.read_text().splitlines()
    header = [line[1:] for line in lines if line.startswith("#")]
    return yaml.safe_load("\n".join(header)), pd.read_csv(path, sep="\t", skiprows=len(header))


def test_the_command_writes_sssom(db, load, tmp_path):
    path = tmp_path / "a.sssom.tsv"
    CliRunner().invoke(app, ["map", "mouse", "human", "-o", str(path)], catch_exceptions=False)
    metadata, table = read_sssom(path)
    assert metadata["curie_map"].keys() == {"M", "H", "skos", "semapv"}
    assert metadata["subject_source_version"] == "2020-01-01"
    assert {"license", "mapping_set_id"} <= metadata.keys()
    assert table.equals(db.map("mouse", "human"))


def test_bare_ids_and_addresses_become_curies(db, load, tmp_path):
    found = db.map("mouse", "human")[:1].assign(subject_id="http://example.org/a#X_1", object_id="D001249")
    found.attrs["object"]["source"] = "MSH"
    umlsim.write_sssom(found, tmp_path / "a.tsv")
    metadata, table = read_sssom(tmp_path / "a.tsv")
    expanded = [
        metadata["curie_map"][curie.split(":")[0]] + curie.split(":")[1]
        for curie in table.loc[0, ["subject_id", "object_id"]]
    ]
    assert expanded == ["http://example.org/a#X_1", "http://id.nlm.nih.gov/mesh/D001249"]


def test_a_label_is_never_a_spreadsheets_formula(db, load, tmp_path):
    umlsim.write_sssom(db.map("mouse", "human")[:1].assign(subject_label="=1+1"), tmp_path / "a.tsv")
    assert read_sssom(tmp_path / "a.tsv")[1].loc[0, "subject_label"] == "'=1+1"


def test_a_stored_mapping_is_a_run(db, load, monkeypatch):
    monkeypatch.setattr("umlsim_cypher.storage.PAGE_ROWS", 3)
    db.map("mouse", "human", store="m")
    assert set(db.cypher(EDGES).itertuples(index=False)) == {(*triple, "m") for triple in EXPECTED}
    assert db.runs().set_index("name").loc["m", "edges"] == len(EXPECTED)
    assert set(db.export_run("m")[["a_id", "measure", "b_id"]].itertuples(index=False)) == EXPECTED
    with pytest.raises(NameInUse):
        db.map("mouse", "human", store="m", min_confidence=0.9)
    sure = db.map("mouse", "human", store="m", min_confidence=0.9, replace=True)
    assert 0 < len(sure) < len(EXPECTED)
    assert set(db.cypher(EDGES).itertuples(index=False)) == {(*triple, "m") for triple in triples(sure)}
    db.drop_run("m")
    assert db.cypher(EDGES).empty


@pytest.mark.parametrize("sides", [("mouse", "other"), ("other", "mouse")])
def test_dropping_either_vocabulary_asks_for_the_run_and_takes_its_edges(db, load, sides):
    load("other", "H", HUMAN)
    db.map(*sides, store="m")
    with pytest.raises(ConsentNeeded, match=r"would also delete the run 'm'\. "):
        db.drop_vocabulary("other")
    db.drop_vocabulary("other", force=True)
    assert db.cypher(EDGES).empty
    assert "m" not in set(db.runs()["name"])
