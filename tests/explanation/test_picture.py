"""Laying out and writing diagrams. No test here needs a database."""

import io
import json
import os
import subprocess
import sys
from itertools import combinations, pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from umlsim.explanation.picture.diagram import Box, Diagram, Link
from umlsim.explanation.picture.formats import PNG_MAX_PIXELS, render
from umlsim.explanation.picture.layout import Edge, lay_out
from umlsim.explanation.picture.lettering import wrap
from umlsim.explanation.picture.shapes import Page, Pen, Text
from umlsim.explanation.words import number

PEN = Pen("#000000")
seeded = settings(max_examples=60, derandomize=True, deadline=None)


def box(text):
    return Box(wrap(text, 12, "#000000", 20), PEN, "#ffffff")


def bounds(outline):
    xs, ys = zip(*(point for _, points in outline.steps for point in points), strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def overlap(one, other):
    return all(one[axis] < other[axis + 2] - 0.01 and other[axis] < one[axis + 2] - 0.01 for axis in (0, 1))


@st.composite
def acyclic_diagrams(draw):
    names = draw(st.lists(st.text("ab W", max_size=50), min_size=1, max_size=12))
    possible = list(combinations(range(len(names)), 2))
    pairs = draw(st.lists(st.sampled_from(possible), unique=True)) if possible else []
    arrows = st.sampled_from(["first", "second", None])
    links = [Link(*pair, PEN, draw(arrows), draw(st.sampled_from([1, 12]))) for pair in pairs]
    return dict(enumerate(map(box, names))), links


@seeded
@given(acyclic_diagrams(), st.booleans())
def test_nothing_overlaps_a_box_and_links_join_their_boxes(diagram, sideways):
    boxes, links = diagram
    panel = Diagram(boxes, links, sideways=sideways).panel()
    edges, nodes = panel.groups[: len(links)], panel.groups[len(links) :]
    frames = [bounds(node.shapes[0]) for node in nodes]
    assert not any(overlap(*pair) for pair in combinations(frames, 2))
    for left, top, right, bottom in frames:
        assert min(left, top, panel.width - right, panel.height - bottom) > -0.01
    for link, edge in zip(sorted(links, key=lambda link: link.weight), edges, strict=True):
        across = 0 if sideways else 1
        extents = [bounds(shape) for shape in edge.shapes]
        assert min(one[across] for one in extents) == pytest.approx(frames[link.first][across + 2])
        assert max(one[across + 2] for one in extents) == pytest.approx(frames[link.second][across])
        # A curve lies within the bounds of its control points.
        steps = edge.shapes[0].steps
        for (_, before), (_, points) in pairwise(steps):
            xs, ys = zip(before[-1], *points, strict=True)
            assert not any(overlap((min(xs), min(ys), max(xs), max(ys)), frame) for frame in frames)


def test_a_parent_is_centred_and_an_avoidable_crossing_is_avoided():
    left, right, parent = lay_out([40, 40, 40], [Edge(2, 0), Edge(2, 1)], 10).position
    assert (right - left, parent) == pytest.approx((50, (left + right) / 2))
    # Depth first, node 2 comes before 3 and the edge from 1 crosses.
    at = lay_out([10] * 4, [Edge(0, 2), Edge(0, 3), Edge(1, 2)], 10).position
    assert (at[0] < at[1]) == (at[3] < at[2])


def test_a_cycle_is_refused():
    with pytest.raises(ValueError, match="cycle"):
        lay_out([10, 10], [Edge(0, 1), Edge(1, 0)], 10)


@seeded
@given(st.lists(st.text("abc-,", min_size=1, max_size=60), min_size=1, max_size=80), st.integers(10, 60))
def test_text_is_broken_and_cut_only_between_words(words, columns):
    shown = " ".join(line.text for line in wrap(" ".join(words), 12, "#000000", columns, 3)).split()
    assert shown == words or (shown[-1] == "…" and len(shown) > 1 and shown[:-1] == words[: len(shown) - 1])


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0.99988, "0.99988"),
        (1 - 2**-20, "0.999999"),
        (1.0, "1"),
        (-0.0, "0"),
        (123456.0, "123456"),
        (2 / 3, "0.66667"),
        (float("inf"), "∞"),
    ],
)
def test_a_fraction_never_looks_whole(value, shown):
    assert number(value) == shown


def test_a_png_states_its_resolution_and_its_text_stays_in_the_box():
    page = Page([Diagram({0: box("$\\frac$ Wolff-Parkinson-White log₂")}, []).panel()])
    assert any(isinstance(shape, Text) for shape in page.panels[0].groups[0].shapes)
    image = Image.open(io.BytesIO(render(page, "png")))
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.1)
    assert image.width == pytest.approx(page.width * 300 / 72, abs=1)
    inset = (page.margin + 4) * 300 / 72
    inside = image.convert("L").crop((inset, inset, image.width - inset, image.height - inset))
    left, _, right, _ = inside.point(lambda grey: grey < 128).getbbox()
    assert 0 < left < 40 and 0 < inside.width - right < 40


def test_a_huge_png_has_a_lower_resolution():
    page = Page([Diagram({n: box("a wide row of boxes") for n in range(30)}, []).panel()])
    image = Image.open(io.BytesIO(render(page, "png")))
    assert image.width == pytest.approx(PNG_MAX_PIXELS, abs=1)
    assert image.width / image.info["dpi"][0] == pytest.approx(page.width / 72, rel=0.01)


DRAW_AND_LIST_LIBRARIES = """
import json, psutil
def libraries():
    return {mapped.path for mapped in psutil.Process().memory_maps() if ".so" in mapped.path}
from umlsim.explanation import drawing
from umlsim.explanation.data import ExplanationData
from umlsim.explanation.routes import Node, Routes
release = dict.fromkeys(["taxonomy", "vocabulary", "version"], "x")
why = ExplanationData(
    Node(None, "one"), Node(None, "two"), "m", 1.0, "", "", {}, [("word", 1.0)], Routes(), release
)
assert all(drawing.draw(why, format, False, True) for format in ("svg", "png", "pdf"))
print(json.dumps(sorted(libraries())))
"""
IN_EVERY_SYSTEM = {
    *("ld-linux-x86-64", "ld-linux-aarch64", "libc", "libm", "libdl", "librt", "libutil", "libpthread"),
    *("libgcc_s", "libstdc++", "libz"),
}
FOR_PYTHON_ITSELF = {
    "libssl",
    "libcrypto",
    "libbz2",
    "liblzma",
    "libffi",
    "libuuid",
    "libexpat",
    "libzstd",
    "libmpdec",
}


@pytest.mark.skipif(sys.platform != "linux", reason="The list of libraries is that of Linux.")
def test_drawing_loads_no_library_that_a_bare_system_lacks():
    command = [sys.executable, "-c", DRAW_AND_LIST_LIBRARIES]
    loaded = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    own = tuple(os.path.realpath(folder) for folder in sys.path if folder)
    from_system = {Path(path).name.partition(".so")[0] for path in loaded if not path.startswith(own)}
    assert "libc" in from_system
    assert {
        name for name in from_system if not name.startswith("libpython")
    } <= IN_EVERY_SYSTEM | FOR_PYTHON_ITSELF
