"""A picture marks the route and the numbers that its measure used. All is read back from the SVG."""

import random
from itertools import pairwise

import pytest
from lxml import etree

from awkward import load_shapes
from support import write_obo
from umlsim.explanation import drawing
from umlsim.explanation.words import number
from umlsim.measures.registry import all_measures

SVG = "{http://www.w3.org/2000/svg}"
BY_HIERARCHY = [m for m in all_measures() if m.group in ("taxonomy", "IC")]
WORDS = ["acute", "renal", "pain", "lesion", "fever", "bone", "heart", "swelling", "nerve", "skin"]


@pytest.fixture(scope="module")
def tangle(db, tmp_path_factory):
    """Many parents at many depths, so that the shortest and the longest routes often differ."""
    chance = random.Random(0)
    folder = tmp_path_factory.mktemp("tangle")
    parents = {"T:0": []}
    for n in range(1, 60):
        parents[f"T:{n}"] = [f"T:{p}" for p in sorted({chance.randrange(n), chance.randrange(n // 2, n)})]
    called = {id: f"{chance.choice(WORDS)} sign{id[2:]}" for id in parents}
    called |= {f"T:{40 + n}": word for n, word in enumerate(WORDS)}  # vector-X needs words that are terms
    names = {id: f'{called[id]}\ndef: "{" ".join(chance.sample(WORDS, 4))}" []' for id in parents}
    taxonomy = db.load(write_obo(folder / "tangle.obo", parents, names), "tangle")
    lines = (
        " and ".join([*chance.sample(list(called.values()), 8), *chance.sample(WORDS, 4)]) for _ in range(300)
    )
    (folder / "notes.txt").write_text("\n".join(lines))
    taxonomy.add_corpus("tangle-notes", folder / "notes.txt")
    yield taxonomy
    db.drop_vocabulary("tangle", force=True)


class Picture:
    def __init__(self, why):
        root = etree.fromstring(why.draw())
        self.text = " ".join(text.text for text in root.iter(f"{SVG}text"))
        self.nodes = {group.get("data-id"): group for group in root.iterfind(".//*[@class='node']")}
        self.edges = list(root.iterfind(".//*[@class='edge']"))

    def marked(self, *routes):
        return {
            (e.get("data-child"), e.get("data-parent")) for e in self.edges if e.get("data-route") in routes
        }

    def lcs(self):
        [id] = [id for id, node in self.nodes.items() if {"LCS"} <= self.tags(node)]
        return id

    def tags(self, node):
        return set((node.findtext(f"{SVG}text") or "").partition(":")[0].split(" · "))

    def bold_figures(self, id):
        last = self.nodes[id].findall(f"{SVG}text")[-1]
        return last.text.split(" · ") if last.get("font-weight") == "bold" else []


def random_pairs(measure, count):
    chance = random.Random(measure)
    return [(f"T:{chance.randrange(60)}", f"T:{chance.randrange(60)}") for _ in range(count)]


def joined(edges, start):
    reached = {start}
    for _ in edges:
        reached |= {end for edge in edges if reached & set(edge) for end in edge}
    return reached


def check_marks(why):
    picture, facts = Picture(why), why.facts
    path = picture.marked("A", "B")
    assert why.b.id in joined(path, why.a.id)
    assert f"= {number(why.score)}" in picture.text
    for fact, value in facts.items():
        part, _, figure = fact.partition("_")
        if fact in ("steps", "via"):
            assert len(path) == value
        elif fact == "shared":
            assert sum(node.get("data-shared") == "true" for node in picture.nodes.values()) == value
        elif fact == "either":
            assert len(picture.nodes) == value
        elif fact in ("max_depth", "lcs_p"):
            assert f"{fact} {number(value)}" in picture.text
        else:
            node = {"a": why.a, "b": why.b, "lcs": why.routes.meeting}[part]
            label = {"depth": "depth", "mindepth": "min depth", "ic": "IC"}[figure]
            assert getattr(node, figure) == pytest.approx(value)
            assert f"{label} {number(value)}" in picture.bold_figures(node.id)
    if "via" in facts:
        assert picture.lcs() in joined(path, why.a.id)
    if depth := facts.get("lcs_depth") or facts.get("lcs_mindepth"):
        chain = why.routes.to_root
        assert (chain[0].id, len(chain), chain[-1].id) == (picture.lcs(), depth, "T:0")
        links = {(child.id, parent.id) for child, parent in pairwise(chain)}
        assert links - path == picture.marked("root")


@pytest.mark.parametrize(
    "measure", [m.name for m in BY_HIERARCHY if m.name not in ("nam", "pks", "wang")] + ["jcn:distance"]
)
def test_a_taxonomy_measure(tangle, measure):
    for a, b in random_pairs(measure, 6):
        check_marks(tangle.explain(a, b, measure))


def test_wang_marks_every_shared_ancestor_and_its_parts_add_up(tangle):
    for a, b in random_pairs("wang", 6):
        why = tangle.explain(a, b, "wang")
        marked = {id for id, node in Picture(why).nodes.items() if node.get("data-shared")}
        assert marked == {c.id for c in tangle.ancestors(a)} & {c.id for c in tangle.ancestors(b)}
        assert sum(part for _, part in why.shared) == pytest.approx(why.score)


def test_nam_where_the_shortest_path_misses_the_lcs(tangle):
    explained = [tangle.explain(a, b, "nam") for a, b in random_pairs("nam", 25)]
    for why in explained:
        check_marks(why)
    detour = next(why for why in explained if why.routes.meeting not in why.path)
    assert (
        str(detour).partition("The shortest path")[2].count("\n↑") + str(detour).count("\n↓")
        == detour.facts["steps"]
    )


def test_pks_where_the_two_depths_differ(tangle):
    explained = [tangle.explain(a, b, "pks") for a, b in random_pairs("pks", 25)]
    for why in explained:
        check_marks(why)
    assert any(why.routes.meeting.depth != why.facts["lcs_mindepth"] for why in explained)


@pytest.mark.parametrize("measure", [m.name for m in all_measures() if m not in BY_HIERARCHY])
def test_any_other_measure_shows_its_evidence_and_claims_no_route(tangle, measure):
    scored = [tangle.explain(a, b, measure) for a, b in random_pairs(measure, 4)]
    scored = [why for why in scored if why.score is not None]
    assert scored
    for why in scored:
        picture = Picture(why)
        assert f"= {number(why.score)}" in picture.text
        assert "uses none of these paths" in why.draw(caption=False).decode()
        assert not any(map(picture.bold_figures, picture.nodes))
        assert ("What the two share" in picture.text) == bool(why.shared)
        assert all(f"{text} {number(part)}" in picture.text for text, part in why.shared)


def test_a_crowd_too_large_to_draw_is_counted(tangle, monkeypatch):
    monkeypatch.setattr(drawing, "DRAWN_AT_MOST", 2)
    why = tangle.explain("T:58", "T:59")
    picture = Picture(why)
    assert f"{len(why.routes.nodes) - len(picture.nodes)} other ancestors are left out" in picture.text


def test_the_release_is_named_once(db, golden, tmp_path):
    why = load_shapes(db, tmp_path).explain("Square", "Tile")
    assert " ".join(["In shapes", why.provenance["version"] or ""]).strip() + "." in Picture(why).text
    ids = golden["msh"]._engine.vocabulary.ids
    other = golden["msh"].explain(ids[1].as_py(), ids[2].as_py())
    assert f"in the taxonomy {golden['msh'].name} of {other.provenance['vocabulary']}" in str(other)
