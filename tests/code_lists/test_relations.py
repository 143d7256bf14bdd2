"""`connections` and `relations`, with their pictures."""

import json
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

import umlsim
from umlsim.cli import app

ACTION = "has_pharmacological_action"


def drawn_ids(result):
    groups = ElementTree.fromstring(result.draw()).iter("{http://www.w3.org/2000/svg}g")
    return sorted(filter(None, (group.get("data-id") for group in groups)))


def test_a_drug_its_action_and_another_drug(trees, tmp_path):
    found = trees.connections("Glimate", "Snorpic Acid")
    assert str(found) == f"Glimate -{ACTION}-> Soothers <-{ACTION}- Snorpic Acid"
    assert drawn_ids(found) == ["D900008", "D900010", "D900012"]
    found.save(tmp_path / "found.pdf")
    assert (tmp_path / "found.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("name", ["is_a", "PAR", "chd"])
def test_chosen_relations(trees, name):
    (path,) = trees.connections("Glimate", "Snorpic Acid", name)
    assert [concept.name for concept in path][1:-1] == ["Salts", "Chemicals and Drugs (category)", "Acids"]


def test_a_hub_is_passed_only_if_there_is_no_other_way(trees):
    # Soothers has three relations, and so has the category.
    through_hub = trees.connections("Salts", "Snorpic Acid", max_degree=2)
    assert len(through_hub) == 2
    assert through_hub.note == "Every path passes a hub, with over 2 relations."
    # Nerve Growths has four, so the way round it is taken.
    assert {path.concepts[1].name for path in trees.connections("Growths", "Nerve Ills")} == {
        "Diseases (category)",
        "Nerve Growths",
    }
    for options in {"max_degree": 3}, {"k": 1}:
        (path,) = trees.connections("Growths", "Nerve Ills", **options)
        assert path.concepts[1].name == "Diseases (category)"


def test_no_path_the_same_concept_and_a_supplementary_record(trees):
    apart = trees.connections("Glimate", "Growths")
    assert not apart
    assert apart.note == "No path joins Glimate (D900010) and Growths (D900001)."
    assert drawn_ids(apart) == ["D900001", "D900010"]
    same = trees.connections("Glimate", "D900010")
    assert str(same) == "Glimate"
    assert drawn_ids(same) == ["D900010"]
    assert str(trees.connections("Soft Growth", "C900001")) == "Soft Growth <-mapped_to- soft growth type 1"
    with pytest.raises(umlsim.NotFound, match=f"Known: {ACTION}, is_a, mapped_to"):
        trees.connections("Glimate", "Salts", "treats")


def test_a_users_own_links_are_no_relations_of_the_release(db, trees):
    ends = (
        "(a:Concept {vocabulary: 'trees', id: 'D900010'}), (b:Concept {vocabulary: 'trees', id: 'D900001'})"
    )
    db.cypher(f"MATCH {ends} CREATE (a)-[:RELATED_TO {{mine: true}}]->(b)")
    try:
        assert not trees.connections("Glimate", "Growths")
        assert "Growths" not in str(trees.relations("Glimate"))
    finally:
        db.cypher("MATCH ()-[r:RELATED_TO {mine: true}]->() DELETE r")


def test_relations_and_stored_neighbours(db, trees):
    trees.nearest("Soothers", "path", k=2, store="soothing")
    around = trees.relations("Soothers", k=1)
    db.drop_run("soothing")
    assert str(around).splitlines() == [
        "Soothers (D900008)",
        "  -is_a->",
        "    Remedies (D900007)",
        f"  <-{ACTION}-",
        "    Glimate (D900010)",
        "    and 1 more",
        "  stored in soothing · path",
        "    Remedies (D900007) 0.5",
        "    and 1 more",
    ]
    assert drawn_ids(around) == ["D900007", "D900007", "D900008", "D900010"]
    assert drawn_ids(trees.relations("Female")) == ["D900013"]


def test_commands(trees, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, [*arguments, "-t", "trees"], catch_exceptions=False).stdout

    found = json.loads(
        run("connections", "Glimate", "Salts", "--relations", "is_a,mapped_to", "--format", "json")
    )
    assert found["paths"][0]["relations"] == [[{"name": "is_a", "forward": True}]]
    run("relations", "Glimate", "-o", str(tmp_path / "around.svg"))
    assert "Soothers" in (tmp_path / "around.svg").read_text()
