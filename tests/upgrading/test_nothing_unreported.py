"""What an upgrade cannot carry is reported, however it was given; and what it can, it does."""

import pytest

from releases import NEW, OLD, write_release
from umlsim import ConsentNeeded

MEMBERS = "MATCH (:ConceptSet {id: 'ann'})-[:HAS_MEMBER]->(c) RETURN c.vocabulary, c.id ORDER BY c.id"
ADD_MEMBER = """MATCH (s:ConceptSet {id: 'ann'}), (c:Concept {vocabulary: $vocabulary, id: $id})
CREATE (s)-[:HAS_MEMBER]->(c)"""


def with_synonym(terms, *ids):
    return terms | {id: (*terms[id], 'synonym: "HL" EXACT []') for id in ids}


def lost(report):
    return report.query("action == 'lost'")[["kind", "id"]].to_numpy().tolist()


@pytest.mark.filterwarnings("ignore::umlsim.UmlsimWarning")
def test_a_term_of_several_concepts_that_the_new_release_drops(db, organs, tmp_path):
    db.load(write_release(tmp_path / "1.obo", with_synonym(OLD, "U:2", "U:3"), "1"), replace=True)
    organs.add_ic("counted", {"U:4": 10, "HL": 50})
    organs.add_sets("patients", {"ann": ["HL", "U:6"]})
    kept = write_release(tmp_path / "kept.obo", with_synonym(NEW, "U:2", "U:3"), "2")
    assert lost(db.upgrade(kept, dry_run=True)) == []
    dropped = write_release(tmp_path / "dropped.obo", with_synonym(NEW, "U:2"), "2")
    assert sorted(lost(db.upgrade(dropped, dry_run=True))) == [
        ["members of collection", "U:3"],
        ["rows of IC", "U:3"],
    ]
    with pytest.raises(ConsentNeeded, match="HL"):
        db.upgrade(dropped)


def test_members_that_were_added_by_hand_are_carried(db, organs, fresh, new_file):
    organs.add_sets("patients", {"ann": ["U:7"]})
    db.cypher(ADD_MEMBER, vocabulary="organs", id="U:8")
    db.cypher(ADD_MEMBER, vocabulary="fresh", id="U:12")
    assert lost(db.upgrade(new_file, "organs")) == []
    assert db.cypher(MEMBERS).to_numpy().tolist() == [
        ["organs", "U:11"],
        ["fresh", "U:12"],
        ["organs", "U:7"],
    ]


@pytest.mark.parametrize(("other", "change"), [("GO:1", "retired"), ("U:9", "retired"), ("U:20", "merged")])
def test_two_replacements_are_a_split_unless_they_end_in_one_concept(db, organs, tmp_path, other, change):
    terms = NEW | {
        "U:8": (*NEW["U:8"], f"replaced_by: {other}"),
        "U:20": ("obsolete part", [], "is_obsolete: true", "replaced_by: U:11"),
    }
    db.load(write_release(tmp_path / "2.obo", terms, "2"), "fresh")
    assert db.diff("organs", "fresh").query("id == 'U:8'")["change"].tolist() == [change]


@pytest.fixture
def citing(db, organs, tmp_path):
    terms = {"Z:1": ("part", []), "Z:2": ("lobe", ["Z:1"], "xref: U:8")}
    db.load(write_release(tmp_path / "other.obo", terms, "1"), "fresh")


def test_a_mapping_follows_a_merged_concept(db, citing, new_file):
    db.map("organs", "fresh", store="cited")
    db.upgrade(new_file, "organs")
    assert db.export_run("cited")[["a_id", "b_id"]].to_numpy().tolist() == [["U:11", "Z:2"]]
    assert db.diff(run="cited")["after"].notna().all()


def test_a_reference_to_a_merged_id_stands_for_its_successor(db, organs, new_file, tmp_path):
    db.upgrade(new_file)
    terms = {"Z:1": ("part", []), "Z:2": ("flap", ["Z:1"], "xref: U:5")}
    db.load(write_release(tmp_path / "other.obo", terms, "1"), "fresh")
    assert db.map("fresh", "organs")[["subject_id", "object_id"]].to_numpy().tolist() == [["Z:2", "U:4"]]
    assert db.map("organs", "fresh")[["subject_id", "object_id"]].to_numpy().tolist() == [["U:4", "Z:2"]]
