"""`descendants`, `children`, `expand` and `roll_up`."""

import gzip
import io
import random
from collections import defaultdict
from xml.etree.ElementTree import iterparse

import pandas as pd
import pytest
from typer.testing import CliRunner

import umlsim
from support import shared, write_obo
from umlsim.cli import app
from umlsim.text.under import under_mask


def steps(concepts):
    return [(concept.name, concept.steps) for concept in concepts]


def cells(frame, *columns):
    return frame[list(columns)].astype(object).where(frame.notna(), None).to_numpy().tolist()


def test_every_descriptor_has_the_descendants_of_its_tree_numbers(db, mesh):
    tree_numbers = {}
    with gzip.open(shared("data/mesh/desc2024.xml.gz")) as file:
        for _, record in iterparse(file):
            if record.tag == "DescriptorRecord":
                numbers = [number.text for number in record.iterfind("TreeNumberList/TreeNumber")]
                tree_numbers[record.findtext("DescriptorUI")] = numbers
                record.clear()
    in_branch = defaultdict(set)
    for id, numbers in tree_numbers.items():
        for number in numbers:
            for end in range(3, len(number) + 1, 4):
                in_branch[number[:end]].add(id)
    expected = {
        id: set().union(*map(in_branch.get, numbers)) for id, numbers in tree_numbers.items() if numbers
    }

    found = defaultdict(set)
    for row in db.graph.rows("descendants", taxonomy=mesh.name, ids=list(tree_numbers)):
        found[row["top"]].add(row["id"])
    assert len(expected) == 30_762
    assert found == expected

    snapshot = mesh._engine.snapshot
    # D013285 is at the edge that the descriptor graph drops to break a cycle.
    for id in ["D001523", "D009369", "D013285", *random.Random(0).sample(sorted(expected), 20)]:
        assert {concept.id for concept in mesh.descendants(id)} == expected[id]
        assert set(snapshot.vocabulary.ids.filter(under_mask(snapshot, id)).to_pylist()) == expected[id]
    some = random.Random(1).sample(sorted(expected), 300)
    rolled = mesh.roll_up(some, depth=3)
    tops = {id: [top for top in tree_numbers[id] if "." not in top] for id in expected}
    holder = {number: id for id, numbers in tops.items() for number in numbers}
    assert set(zip(rolled["id"], rolled["category_id"], strict=True)) == {
        (id, holder[number[:3]]) for id in some for number in tree_numbers[id]
    }


def test_descendants_by_heading_and_by_branch(trees):
    assert steps(trees.descendants("Growths")) == [
        ("Growths", 0),
        ("Nerve Growths", 1),
        ("Hard Growth", 1),
        ("Soft Growth", 2),
    ]
    assert steps(trees.descendants("Nerve Growths"))[1:] == [("Soft Growth", 1), ("Nerve Ache", 1)]
    assert steps(trees.descendants("C01.100")) == [("Nerve Growths", 0), ("Soft Growth", 1)]
    assert dict(steps(trees.descendants("CAT-C")))["Nerve Ache"] == 3
    assert len(trees.descendants("ROOT")) == 16
    assert trees.descendants("Female") == []


def test_a_taxonomy_with_supplementary_records_lists_them(db, trees):
    whole = db.add_taxonomy("trees_whole", "trees", relations=["CHD", "RN"])
    assert steps(whole.descendants("Growths"))[3:] == [("Soft Growth", 2), ("soft growth type 1", 3)]
    assert steps(whole.descendants("C01.100"))[2:] == [("soft growth type 1", 2)]
    assert cells(whole.children("C01.100"), "name", "children") == [["Soft Growth", 1]]
    assert whole.children("Soft Growth")["name"].tolist() == ["soft growth type 1"]
    actions = db.add_taxonomy("trees_actions", "trees", relations=["has_pharmacological_action"])
    assert [concept.name for concept in actions.descendants("D01.100")] == [
        "Soothers",
        "Glimate",
        "Snorpic Acid",
    ]


def test_descendants_and_roll_up_mirror_ancestors(hp):
    below = hp.descendants("Seizure")
    assert len(below) == len(set(below)) > 300
    assert [concept.steps for concept in below] == sorted(concept.steps for concept in below)
    snapshot = hp._engine.snapshot
    assert set(snapshot.vocabulary.ids.filter(under_mask(snapshot, "Seizure")).to_pylist()) == {
        c.id for c in below
    }
    some = below[::20]
    rolled = hp.roll_up(some, depth=5)
    for place, concept in enumerate(some):
        above = hp.ancestors(concept)
        assert {one.name: one.steps for one in above}["Seizure"] == concept.steps
        assert set(rolled.loc[[place], "category_id"]) == {one.id for one in above if one.depth == 5}


def test_children_follow_one_branch_at_a_time(trees):
    assert cells(trees.children(), "code", "children") == [["CAT-D", 3], ["CAT-C", 2]]
    assert cells(trees.children("CAT-C"), "code", "children") == [["MSH:C01", 2], ["MSH:C02", 1]]
    branch = trees.children("MSH:C02.100")
    assert branch["name"].tolist() == ["Nerve Ache", "Soft Growth"]
    assert branch.attrs["lineage"] == ["ROOT", "CAT-C", "MSH:C02", "MSH:C02.100"]
    assert trees.children("MSH:C01.100")["name"].tolist() == ["Soft Growth"]
    assert trees.children("Female").empty


def test_expand_gives_each_concept_once_with_its_best_reason(trees):
    with pytest.warns(umlsim.ScoreWarning, match="'xyzzy' is not in trees"):
        frame = trees.expand(["Growths", "xyzzy", None, "C01.100", "D900001", "Female"])
    assert cells(frame, "name", "reason", "concept", "steps") == [
        ["Growths", "listed", "Growths", 0],
        [None, "unknown", "xyzzy", None],
        ["Nerve Growths", "listed", "C01.100", 0],
        ["Female", "listed", "Female", 0],
        ["Hard Growth", "descendant", "Growths", 1],
        ["Soft Growth", "descendant", "C01.100", 1],
    ]
    assert "outside the taxonomy" in frame["note"][3]
    assert frame.attrs["version"] == "2024"
    assert trees.expand([]).empty


@pytest.mark.parametrize(("measure", "least"), [("path", 0.5), ("cdist:distance", 1)])
def test_expand_adds_what_is_at_least_so_similar(trees, measure, least):
    frame = trees.expand(["Glimate", "Hard Growth", "Female"], least, measure, descendants=False)
    assert cells(frame[frame["reason"] == "similar"], "name", "concept", "score") == [
        ["Growths", "Hard Growth", least],
        ["Salts", "Glimate", least],
    ]


def test_roll_up_keeps_every_code_and_a_series_index(trees):
    codes = pd.Series(
        ["Soft Growth", "Nerve Ache", "soft growth type 1", "Glimate", "?", None], list("abcdef")
    )
    frame = trees.roll_up(codes, to=["Nerve Ills", "Growths"])
    assert list(zip(frame.index, frame["category_name"].fillna(frame["note"]), strict=True)) == [
        ("a", "Nerve Ills"),
        ("a", "Growths"),
        ("b", "Nerve Ills"),
        ("c", "Nerve Ills"),
        ("c", "Growths"),
        ("d", "D900010 is under none of the categories"),
        ("e", "'?' is not in trees"),
        ("f", "a concept is missing"),
    ]


@pytest.mark.parametrize(
    ("code", "options", "categories"),
    [
        ("Nerve Ache", {"depth": 1}, ["(root)"]),
        ("Nerve Ache", {"depth": 2}, ["Diseases (category)"]),
        ("Nerve Ache", {"depth": 3}, ["Nerve Ills"]),
        ("Nerve Ache", {"depth": 4}, ["Nerve Growths"]),
        ("Growths", {"depth": 4}, ["Growths"]),
        ("Soft Growth", {"depth": 3}, ["Growths", "Nerve Ills"]),
        ("C01.100.100", {"depth": 3}, ["Growths"]),
        ("Nerve Ache", {"to": "Nerve Growths"}, ["Nerve Growths"]),
        ("Nerve Ache", {"to": "C01.100"}, []),
        ("Hard Growth", {"to": "Nerve Growths"}, []),
        ("Female", {"depth": 2}, []),
    ],
)
def test_roll_up_follows_tree_numbers(trees, code, options, categories):
    assert trees.roll_up(code, **options)["category_name"].dropna().tolist() == categories


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give either"),
        ({"to": "Growths", "depth": 2}, "Give either"),
        ({"depth": 0}, "from 1, the root, to 5"),
        ({"depth": 2.5}, "whole number"),
        ({"to": []}, "no categories"),
        ({"to": ["Growths", "xyzzy"]}, "category 'xyzzy' is not in"),
        ({"to": ["Female"]}, "category 'Female' is outside"),
    ],
)
def test_roll_up_refuses(trees, options, message):
    with pytest.raises(umlsim.InputError, match=message):
        trees.roll_up(["Soft Growth"], **options)


def test_an_ambiguous_term_is_never_guessed(db, tmp_path):
    parents = {"T:1": [], "T:2": ["T:1"], "T:3": ["T:1"]}
    twins = db.load(write_obo(tmp_path / "twins.obo", parents, {"T:2": "Cold", "T:3": "Cold"}))
    with pytest.raises(umlsim.InputError, match="Choose one: T:2, T:3"):
        twins.descendants("Cold")
    for frame in twins.expand(["Cold"]), twins.roll_up(["Cold"], depth=1):
        assert cells(frame, "id", "note") == [[None, "'Cold' names several concepts. Choose one: T:2, T:3"]]
    db.drop_vocabulary(twins.name)


def test_a_mesh_without_tree_numbers_gives_no_list(db, old_trees):
    calls = (
        old_trees.descendants,
        old_trees.children,
        old_trees.expand,
        lambda c: old_trees.roll_up(c, depth=2),
    )
    for call in calls:
        with pytest.raises(umlsim.StaleData, match="umlsim upgrade"):
            call("Growths")
    for query, column in ("descendants", "name"), ("roll_up", "category_name"):
        (row,) = db.graph.rows(query, taxonomy="trees", ids=["D900001"], categories=[], depth=2)
        assert "Load it again" in row[column]


def command(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "-t", "trees"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout), dtype=str)


def test_commands_take_concepts_or_a_file(trees, tmp_path):
    visits = tmp_path / "visits.csv"
    visits.write_text("id;code\n007;D900004\n008;\n009;D900010\n")
    (tmp_path / "groups.txt").write_text("Growths\nNerve Ills\n")
    rolled = command("roll-up", visits, "--to", tmp_path / "groups.txt")
    assert cells(rolled, "id", "id_2", "category_name") == [
        ["007", "D900004", "Growths"],
        ["007", "D900004", "Nerve Ills"],
        ["008", None, None],
        ["009", "D900010", None],
    ]
    assert command("roll-up", "Glimate", "--to", "Salts", "--to", "CAT-D")["category_id"].tolist() == [
        "D900009",
        "CAT-D",
    ]
    assert (
        command("expand", visits)["id"].tolist()
        == trees.expand(visits)["id"].tolist()
        == ["D900004", "D900010"]
    )
    assert command("expand", "Salts", "Remedies")["name"].tolist() == [
        "Salts",
        "Remedies",
        "Glimate",
        "Soothers",
    ]
    assert command("descendants", "Salts")["steps"].tolist() == ["0", "1"]
    assert command("children", "Salts")["name"].tolist() == ["Glimate"]
    with pytest.raises(umlsim.InputError, match=r"missing\.csv"):
        command("expand", tmp_path / "missing.csv")
    with pytest.raises(umlsim.InputError, match="None of the codes"):
        command("expand", "xyzzy", "plugh")


@pytest.mark.parametrize("call", ["ancestors", "descendants", "children", "relations"])
def test_following_a_retired_id_is_said(hp, call):
    with pytest.warns(umlsim.ScoreWarning, match="HP:0002279.*HP:0001250"):
        getattr(hp, call)("HP:0002279")


def test_a_sheet_that_link_wrote_is_a_code_list(trees, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, [*map(str, arguments), "-t", trees.name])

    visits, sheet = tmp_path / "visits.csv", tmp_path / "sheet.csv"
    visits.write_text("id,problem\nD900004,Glimate\nD900010,Salts\n")  # its own ids look like concepts too
    assert run("link", visits, "-o", sheet).exit_code == 0
    linked = trees.link(["Glimate", "Salts"])["id"].tolist()
    assert trees.expand(sheet, descendants=False)["id"].tolist() == linked

    pd.read_csv(sheet).assign(correction=["D900004", "none"]).to_csv(sheet, index=False)
    with pytest.raises(umlsim.InputError, match="corrections are not applied"):
        trees.expand(sheet)
    assert run("link", sheet, "-o", tmp_path / "coded.csv").exit_code == 0
    assert trees.expand(tmp_path / "coded.csv", descendants=False)["id"].tolist() == ["D900004"]


@pytest.mark.parametrize("header", ["patient;dx", "case;icd", "Sample;DX"])
def test_clinical_shorthand_in_a_header(header, trees, tmp_path):
    (visits := tmp_path / "visits.csv").write_text(f"{header}\np1;D900004\np2;D900010\n")
    assert trees.expand(visits, descendants=False)["concept"].tolist() == ["D900004", "D900010"]
