"""A small bar chart with a heading."""

from collections.abc import Sequence
from typing import NamedTuple

from umlsim.explanation.picture.lettering import height_of, set_lines, width_of
from umlsim.explanation.picture.shapes import Group, Line, Outline, Panel, Text, rounded_rectangle

LONGEST = 120
SHORTEST = 2
THICKNESS = 8
GAP = 5


class Bar(NamedTuple):
    label: Sequence[Line]
    share: float
    """Of the longest bar's length."""
    value: Sequence[Line]


def bar_chart(heading: Sequence[Line], bars: Sequence[Bar], colour: str) -> Panel:
    labels = max(width_of(bar.label) for bar in bars)
    chart = labels + GAP + SHORTEST + LONGEST + GAP + max(width_of(bar.value) for bar in bars)
    width = max(chart, width_of(heading))
    axis = (width - chart) / 2 + labels + GAP
    shapes: list[Outline | Text] = [*set_lines(heading, (width / 2, height_of(heading) / 2))]
    top = height_of(heading) + GAP
    for bar in bars:
        height = max(height_of(bar.label), height_of(bar.value)) + GAP / 2
        middle = top + height / 2
        length = SHORTEST + LONGEST * bar.share
        shapes += set_lines(bar.label, (axis - GAP, middle), "end")
        shapes.append(
            Outline(rounded_rectangle((axis + length / 2, middle), length, THICKNESS, 1), fill=colour)
        )
        shapes += set_lines(bar.value, (axis + length + GAP, middle), "start")
        top += height
    return Panel(width, top, [Group(shapes, {"class": "bars"})])
