"""The evidence behind a score, its tree and its picture."""

import json
import math
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from lxml import etree

import umlsim
from awkward import AWKWARD, load_crowd, load_shapes
from umlsim.measures.hierarchy.formulas import MEASURES

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def shapes(db, tmp_path_factory):
    return load_shapes(db, tmp_path_factory.mktemp("shapes"))


def drawn(svg):
    """Each concept's group, by id."""
    return {
        group.get("data-id"): group for group in etree.fromstring(svg).iter(f"{SVG}g") if group.get("data-id")
    }


def lines(group):
    return [text.text for text in group.iter(f"{SVG}text")]


def height(group):
    return float(group.find(f"{SVG}text").get("y"))


def ids(nodes):
    return [node.id for node in nodes]


def worked_out(working):
    signs = str.maketrans({"·": "*", "−": "-", "₂": "2", "^": "**", "²": "**2"})
    return eval(working.translate(signs).replace(" in any direction", ""), vars(math) | {"ln": math.log})


def test_the_working_has_the_numbers_of_the_score(shapes):
    why = shapes.explain("Square", "Golden rectangle", "wup")
    assert (why.working, why.score) == ("2 · 4 / (2 · 4 + 2)", 0.8)
    assert why.facts == {"lcs_depth": 4, "via": 2}
    assert ids(why.path) == ["S:square", "S:rectangle", "S:golden"]
    assert [node.depth for node in why.path] == [5, 4, 5]


def test_the_tree(shapes):
    why = shapes.explain("Square", "Equilateral triangle", "wup")
    tree = [line.partition("  depth")[0] for line in str(why).splitlines()]
    assert tree[4:] == [
        "wup = 2 · 3 / (2 · 3 + 2) = 0.75",
        "from lcs_depth 3, via 2",
        "",
        "Shape (S:shape)",
        "└ Polygon (S:polygon)",
        "  └ [LCS] Regular polygon (S:regular)",
        "    ├ [A] Square (S:square)",
        "    └ [B] Equilateral triangle (S:equilateral)",
        "",
        "Other least common subsumers:",
        "  [other LCS] Tile (S:tile)",
    ]


@pytest.mark.parametrize("measure", [measure.name for measure in MEASURES])
def test_explanations_agree_with_scores_and_with_the_graph(golden, measure):
    taxonomy = golden["both"]
    engine, chance = taxonomy._engine, random.Random(measure)
    concepts = engine.vocabulary.ids_of(engine.snapshot.ancestry.concept).to_pylist()
    for _ in range(6):
        a, b = chance.choices(concepts, k=2)
        why = taxonomy.explain(a, b, measure)
        assert why.score == taxonomy.similarity(a, b, measure)
        if math.isfinite(why.score):
            assert worked_out(why.working) == pytest.approx(why.score, rel=1e-3, abs=1e-3)
        assert ids(why.lcs) == ids(taxonomy.lcs(a, b))
        assert (why.path[0].id, why.path[-1].id) == (a, b)
        assert all(x.id in y.parents or y.id in x.parents for x, y in pairwise(why.path))
        assert set(why.routes.nodes) >= {*ids(taxonomy.ancestors(a)), *ids(taxonomy.ancestors(b))}
        meeting = why.routes.meeting
        steps = len(why.path) - 1
        seen = {"via": steps, "steps": steps, "a_ic": why.a.ic, "b_depth": why.b.depth}
        seen |= {"lcs_depth": meeting.depth, "lcs_ic": meeting.ic} if meeting else {}
        for fact in seen.keys() & why.facts.keys():
            assert why.facts[fact] == pytest.approx(seen[fact])


def test_a_path_in_any_direction_may_dip_below_the_pair(shapes):
    why = shapes.explain("Rectangle", "Tile", "upath")
    assert ids(why.path) == ["S:rectangle", "S:square", "S:tile"]
    assert "↓ Square" in str(why) and "↑ [B] Tile" in str(why)
    assert "S:square" in drawn(why.draw())


def test_a_concept_outside_the_taxonomy_has_a_reason_and_a_picture(golden):
    engine = golden["msh"]._engine
    inside = engine.vocabulary.ids[engine.snapshot.ancestry.concept[-1]].as_py()
    outside = engine.vocabulary.ids[int(engine.snapshot.ancestry.node.argmin())].as_py()
    why = golden["msh"].explain(inside, outside)
    assert (why.score, why.note, why.lcs) == (None, f"{outside} is outside the taxonomy", [])
    assert "outside the taxonomy" in lines(drawn(why.draw())[outside])


def test_an_ambiguous_term_takes_its_closest_sense(shapes):
    why = shapes.explain("Diamond", "Rectangle")
    assert (why.a.id, why.note) == ("S:rhombus", "'Diamond' names 2 concepts")


def test_an_unknown_concept_is_an_error_with_suggestions(shapes):
    with pytest.raises(umlsim.UnknownConcept) as caught:
        shapes.explain("Sqare", "Tile")
    assert caught.value.suggestions == ["Square"]


def test_a_gloss_measure_shows_what_is_shared(shapes):
    why = shapes.explain("Square", "Rectangle", "lesk")
    assert why.score == shapes.similarity("Square", "Rectangle", "lesk") > 0
    phrase = why.shared[0][0]
    assert phrase in str(why)
    assert phrase in [line.strip() for line in lines(etree.fromstring(why.draw()))]


def test_free_text_is_joined_to_a_concept_by_what_they_share(hp):
    why = hp.explain("pain in the chest at night", "Angina pectoris", "embedding")
    assert (why.a.id, why.a.name, why.lcs) == (None, "pain in the chest at night", [])
    assert why.score == hp.similarity(why.a.name, why.b, "embedding") and "composed" in why.note
    svg = why.draw(caption=False)
    assert list(drawn(svg)) == [why.b.id]
    assert why.shared[0][0] in " ".join(lines(etree.fromstring(svg)))


def test_the_picture_tells_roles_apart_without_colour(shapes):
    groups = drawn(shapes.explain("Square", "Equilateral triangle", "wup").draw())
    tags = {
        id: lines(group)[0].removesuffix(f": {id}") for id, group in groups.items() if group.get("data-roles")
    }
    assert tags == {"S:square": "A", "S:equilateral": "B", "S:regular": "LCS", "S:tile": "other LCS"}
    assert len(groups["S:regular"].findall(f"{SVG}path")) == 2
    assert min(groups, key=lambda id: height(groups[id])) == "S:shape"
    assert height(groups["S:regular"]) < height(groups["S:square"])


def test_an_identical_pair_is_one_box(shapes):
    why = shapes.explain("Square", "Square", "jcn")
    assert lines(drawn(why.draw())["S:square"])[0].startswith("A · B · LCS")
    assert "= ∞" in str(why)


@pytest.mark.parametrize("id", AWKWARD)
def test_names_stay_text(shapes, id):
    why = shapes.explain(id, "Square")
    assert why.a.name == AWKWARD[id]
    group = drawn(why._repr_svg_().encode())[id]
    assert " ".join(lines(group)[1:-1]) == AWKWARD[id]
    assert group.findtext(f"{SVG}title") == f"{AWKWARD[id]} ({id})"
    assert AWKWARD[id] in str(why)
    assert shapes.find(AWKWARD[id])["id"][0] == id


def test_control_characters_reach_neither_terminal_nor_picture(shapes):
    why = shapes.explain("S:control", "Square")
    assert "\x1b" in why.a.name and "\x1b" not in str(why)
    assert "Red\ufffd[31m" in lines(drawn(why.draw())["S:control"])


def test_a_hundred_ancestors_leave_the_paths_legible(db, tmp_path):
    why = load_crowd(db, tmp_path).explain("C:a", "C:b")
    svg = why.draw()
    named = [id for id, group in drawn(svg).items() if lines(group)]
    assert len(drawn(svg)) == 103 and sorted(named) == sorted(ids(why.path))
    assert max(map(float, etree.fromstring(svg).get("viewBox").split())) < 1000
    assert all(map(lines, drawn(why.draw(name_all=True)).values()))


def test_saving(shapes, tmp_path):
    why = shapes.explain("Square", "Tile")
    for name, start in ("a.svg", b"<svg"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"):
        why.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    with pytest.raises(umlsim.InputError, match="svg, png or pdf"):
        why.save(tmp_path / "a.gif")
    assert not (tmp_path / "a.gif").exists()


def test_threads_draw_the_same_picture(shapes):
    why = shapes.explain("Square", "Equilateral triangle")
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(why.draw, ["svg"] * 24)) == {why.draw()}


def test_the_command(shapes, tmp_path):
    def run(*options):
        command = [sys.executable, "-m", "umlsim", "explain", "Square", "Square", "-t", shapes.name, *options]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    assert run().stdout == f"{shapes.explain('Square', 'Square')}\n"
    assert json.loads(run("-m", "jcn", "--format", "json").stdout)["score"] == "inf"
    saved = run("-o", tmp_path / "pair.svg")
    [said] = saved.stderr.splitlines()
    assert saved.returncode == 0 and said.startswith("Taxonomy: shapes. Release: shapes")
    assert "S:square" in drawn((tmp_path / "pair.svg").read_bytes())
    assert "cannot be written as 'gif'" in run("-o", tmp_path / "pair.gif").stderr
