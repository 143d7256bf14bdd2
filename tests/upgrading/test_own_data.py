"""A user's relationships, labels and properties go to the new concepts, or are listed for consent."""

import re

import pytest

import umlsim
from releases import CARRIED, successor, write_release
from safety.scenes import after_query
from support import GOLDEN


def link(db, pattern, **ids):
    """Create a pattern in which each keyword stands for the concept with that id."""
    matches = ", ".join(f"({name}:UmlsimConcept {{vocabulary: 'organs', id: ${name}}})" for name in ids)
    db.cypher(f"MATCH {matches} {pattern}", **ids)


def rows(db, query):
    return sorted(db.cypher(query).to_numpy().tolist(), key=str)


def lost(report):
    losses = report[report["action"] == "lost"].fillna({"id": "", "count": 0})
    return sorted(losses[["kind", "name", "count", "id"]].to_numpy().tolist())


def test_relationships_of_every_shape_move_with_their_properties(db, organs, new_file):
    organs.score(["U:2"], ["U:3"], store="organ pairs")
    for id in CARRIED:
        link(db, "CREATE (:Mine {was: c.id})-[:HAS {on: date('2020-02-29'), n: [1, 2]}]->(c)", c=id)
    shapes = """CREATE (a)-[:`odd ``type` {own: 1}]->(b), (a)-[:SELF {own: 2}]->(a),
        (b)-[:OUT {own: 3}]->(:Mine),
        (a)-[:IS_A {taxonomy: 'mine', own: 4}]->(b), (b)-[:SIMILAR_TO {run: 'mine', own: 5}]->(a),
        (a)-[:RELATED_TO {rel: 'RO', source: 'me', own: 6}]->(b), (a)-[:DEFINED_AS {own: 7}]->(:Mine),
        (:Mine)-[:IS_A {taxonomy: 'organs', own: 8}]->(a),
        (a)-[:TWICE {own: 9}]->(b), (a)-[:TWICE {own: 9}]->(b)"""
    link(db, shapes, a="U:5", b="U:8")
    own = "MATCH (a)-[r]->(b) WHERE r.own IS NOT NULL RETURN a.id, type(r), properties(r), b.id"
    before = rows(db, own)

    report = db.upgrade(new_file)

    assert rows(db, own) == sorted(([successor(a), *r, successor(b)] for a, *r, b in before), key=str)
    assert len(before) == 10
    patients = """MATCH (v:Vocabulary {name: 'organs'}), (p:Mine)-[r:HAS]->(c)
        RETURN p.was, c.id, c.load = v.load, toString(r.on), r.n"""
    assert rows(db, patients) == [[id, successor(id), True, "2020-02-29", [1, 2]] for id in CARRIED]
    assert report.query("action == 'carried'")["count"].sum() == len(CARRIED) + len(before)
    assert report.query("action == 'redirected' and name == 'HAS'")["id"].tolist() == ["U:5", "U:8"]
    assert rows(db, "MATCH ()-[r:UMLSIM_BECOMES]->() RETURN r") == []


def test_links_to_definitions_and_to_the_catalog_move(db, organs, new_file):
    organs.score(["U:2"], ["U:3"], store="organ pairs")
    link(db, "MATCH (c)-[:DEFINED_AS]->(d) CREATE (:Mine)-[:CITES]->(d) SET d:Checked", c="U:2")
    db.cypher(
        "MATCH (e:Run|Taxonomy|Vocabulary {vocabulary: 'organs'}) CREATE (:Mine)-[:USED]->(e) SET e.by = 'me'"
    )
    assert lost(db.upgrade(new_file)) == []
    cited = "MATCH (:Mine)-[:CITES]->(d:Checked)<-[:DEFINED_AS]-(c) RETURN c.id"
    assert rows(db, cited) == [["U:2"]]
    used = "MATCH (:Mine)-[:USED]->(e:UmlsimEntry) RETURN e.kind, e.by"
    assert rows(db, used) == [["run", "me"], ["taxonomy", "me"], ["vocabulary", "me"]]


def test_labels_and_properties_move_under_the_users_constraints(db, organs, new_file):
    link(db, "SET a:Flagged, a.flag = 'x', a.`my.ic` = 2.5, b:Flagged, b.flag = 'y'", a="U:2", b="U:8")
    link(db, "CREATE (:Mine)-[:TICKET {number: 1}]->(a)", a="U:2")
    db.cypher("CREATE CONSTRAINT one_flag FOR (c:Flagged) REQUIRE c.flag IS UNIQUE")
    db.cypher("CREATE CONSTRAINT one_ticket FOR ()-[r:TICKET]-() REQUIRE r.number IS UNIQUE")
    try:
        db.upgrade(new_file)
    finally:
        db.cypher("DROP CONSTRAINT one_flag")
        db.cypher("DROP CONSTRAINT one_ticket")
    flagged = "MATCH (c:Flagged) RETURN c.id, c.flag, coalesce(c.`my.ic`, 0), COUNT { ()-[:TICKET]->(c) }"
    assert rows(db, flagged) == [["U:11", "y", 0, 0], ["U:2", "x", 2.5, 1]]


def test_what_cannot_be_carried_is_listed_and_needs_consent(db, organs, new_file):
    link(db, "CREATE (p:Mine)-[:HAS]->(a), (p)-[:HAS]->(b), (p)-[:HAS]->(c)", a="U:9", b="U:10", c="U:2")
    link(
        db, "SET a.note = 'kept', b.note = 'other', a.same = 1, b.same = 1, c:Odd", a="U:4", b="U:5", c="U:10"
    )
    link(db, "MATCH (c)-[:DEFINED_AS]->(d) CREATE (:Mine)-[:CITES]->(d)", c="U:7")
    link(db, "MATCH (c)-[r:IS_A]->() SET r.checked = true", c="U:2")
    link(db, "CREATE (a)-[:RELATED_TO {rel: 'RO', source: 'ORGANS'}]->(a)", a="U:2")
    expected = [
        ["label", "Odd", 1, "U:10"],
        ["properties on umlsim's relationship", "IS_A", 1, ""],
        ["property", "note", 1, "U:5"],
        ["relationship", "CITES", 1, "U:7"],
        ["relationship", "HAS", 1, "U:10"],
        ["relationship", "HAS", 1, "U:9"],
        ["relationship", "RELATED_TO", 1, ""],
    ]
    written = db.graph.bookmark()
    preview = db.upgrade(new_file, dry_run=True)
    assert db.graph.bookmark() == written
    assert lost(preview) == expected
    assert "may have become U:12, U:13" in preview.query("id == 'U:9'")["note"].item()
    with pytest.raises(umlsim.ConsentNeeded, match=r"Nothing was changed.*and 2 more\. --dry-run"):
        db.upgrade(new_file)
    assert organs.provenance()["version"] == "1"

    assert db.upgrade(new_file, force=True).equals(preview)
    assert rows(db, "MATCH (:Mine)-[:HAS]->(c) RETURN c.id") == [["U:2"]]
    assert rows(db, "MATCH (c:Concept) WHERE c.same = 1 RETURN c.id, c.note") == [["U:4", "kept"]]


def test_a_link_that_is_made_during_the_upgrade_moves_too(db, organs, new_file):
    old_load = organs.provenance()["load"]
    create = "MATCH (c:UmlsimConcept {load: $load, id: 'U:8'}) CREATE (:Mine)-[:HAS]->(c)"
    with after_query("taxonomy/edges", lambda: db.cypher(create, load=old_load)):
        db.upgrade(new_file)
    assert rows(db, "MATCH (:Mine)-[:HAS]->(c) RETURN c.id") == [["U:11"]]


def test_the_user_can_name_a_successor(db, organs, new_file):
    link(db, "CREATE (:Mine)-[:HAS]->(a)", a="U:9")
    for wrong, cause in [
        ({"U:9": "U:99"}, "not an id of the new release"),
        ({"U:99": "U:12"}, "not an id of the old release"),
        ({"U:2": "U:12"}, "still in the new release"),
    ]:
        with pytest.raises(umlsim.InputError, match=cause):
            db.upgrade(new_file, successors=wrong)
    db.upgrade(new_file, successors={"U:9": "U:13"})
    assert rows(db, "MATCH (:Mine)-[:HAS]->(c) RETURN c.name") == [["vein"]]


def test_edits_of_the_hierarchy_and_a_wrong_file_need_consent(db, organs, new_file, tmp_path):
    other = write_release(tmp_path / "other.obo", {"X:1": ("one", []), "X:2": ("two", ["X:1"])}, "9")
    with pytest.raises(umlsim.ConsentNeeded, match="Is this the right file"):
        db.upgrade(other, "organs")
    link(db, "CREATE (a)-[:IS_A {taxonomy: 'organs'}]->(b)", a="U:4", b="U:3")
    with pytest.raises(umlsim.ConsentNeeded, match="edits by hand"):
        db.upgrade(new_file)


def test_load_points_to_upgrade(db, organs, new_file):
    link(db, "CREATE (:Mine)-[:HAS]->(a)", a="U:2")
    hint = re.escape("umlsim upgrade FILE --vocabulary organs")
    with pytest.raises(umlsim.NameInUse, match=hint):
        db.load(new_file)
    with pytest.raises(umlsim.ConsentNeeded, match=hint):
        db.load(new_file, replace=True)


def test_nothing_of_a_fresh_load_is_taken_for_the_users(db, golden):
    """This fails if a load starts to write a property or an edge that `additions` does not know."""
    report = db.upgrade(GOLDEN / "umls", "mini", dry_run=True)
    assert not {"relationship", "label", "property"} & set(report["kind"])
    assert "lost" not in set(report["action"])
    assert "rebuilt" in set(report["action"])
