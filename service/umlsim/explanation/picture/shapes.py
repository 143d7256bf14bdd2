"""What a picture is made of. Lengths are in points, and y grows downwards."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Point = tuple[float, float]
Step = tuple[Literal["M", "L", "C", "Z"], Sequence[Point]]
"""A command of an SVG path: move, line, cubic curve or close."""

DASHES = (5.0, 2.5)
_ARC = 0.4477
"""How far from a corner, in radii, the control points of a quarter circle lie."""


@dataclass(frozen=True)
class Pen:
    colour: str
    width: float = 1
    dashed: bool = False


@dataclass(frozen=True)
class Outline:
    steps: Sequence[Step]
    pen: Pen | None = None
    fill: str | None = None


@dataclass(frozen=True)
class Line:
    """One line of text."""

    text: str
    size: float
    colour: str
    bold: bool = False


@dataclass(frozen=True)
class Text:
    line: Line
    at: Point
    """On the baseline."""
    anchor: Literal["start", "middle", "end"] = "middle"


@dataclass(frozen=True)
class Group:
    """In SVG, an element that a page can find by its attributes, with `title` as its tooltip."""

    shapes: Sequence[Outline | Text]
    attributes: Mapping[str, str] = field(default_factory=dict)
    title: str = ""


@dataclass(frozen=True)
class Panel:
    """Groups in the order of painting, within a rectangle whose top left corner is (0, 0)."""

    width: float
    height: float
    groups: Sequence[Group]


@dataclass(frozen=True)
class Page:
    """Panels one under another, each centred."""

    panels: Sequence[Panel]
    margin: float = 10

    @property
    def width(self) -> float:
        return max(panel.width for panel in self.panels) + 2 * self.margin

    @property
    def height(self) -> float:
        return sum(panel.height + self.margin for panel in self.panels) + self.margin

    def placed(self) -> Iterator[tuple[Panel, Point]]:
        """Each panel with its top left corner."""
        top = self.margin
        for panel in self.panels:
            yield panel, ((self.width - panel.width) / 2, top)
            top += panel.height + self.margin


def polygon(first: Point, *others: Point) -> list[Step]:
    return [("M", [first]), *(("L", [point]) for point in others), ("Z", [])]


def rounded_rectangle(centre: Point, width: float, height: float, radius: float) -> list[Step]:
    left = centre[0] - width / 2
    right = centre[0] + width / 2
    top = centre[1] - height / 2
    bottom = centre[1] + height / 2
    radius = min(radius, width / 2, height / 2)
    arc = radius * _ARC
    return [
        ("M", [(left + radius, top)]),
        ("L", [(right - radius, top)]),
        ("C", [(right - arc, top), (right, top + arc), (right, top + radius)]),
        ("L", [(right, bottom - radius)]),
        ("C", [(right, bottom - arc), (right - arc, bottom), (right - radius, bottom)]),
        ("L", [(left + radius, bottom)]),
        ("C", [(left + arc, bottom), (left, bottom - arc), (left, bottom - radius)]),
        ("L", [(left, top + radius)]),
        ("C", [(left, top + arc), (left + arc, top), (left + radius, top)]),
        ("Z", []),
    ]
