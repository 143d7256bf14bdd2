"""Boxes joined by links, laid out in layers and turned into shapes."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
from scipy.optimize import isotonic_regression

from umlsim.explanation.picture.layout import Edge, lay_out
from umlsim.explanation.picture.lettering import height_of, set_lines, width_of
from umlsim.explanation.picture.shapes import (
    Group,
    Line,
    Outline,
    Panel,
    Pen,
    Point,
    Step,
    Text,
    polygon,
    rounded_rectangle,
)

DOT = 8
RADIUS = 9
PADDING_ACROSS = 9
PADDING_DOWN = 4
SECOND_BORDER = 3.5
PORT_SPACING = 11
"""Between the ends of links on one side of a box."""
GAP_PER_SHIFT = 0.1
"""The gap between two layers grows with its links' horizontal extent, to keep them distinguishable."""
WIDEST_EXTRA_GAP = 40


@dataclass(frozen=True)
class Box:
    """With no lines, it is a dot."""

    lines: Sequence[Line]
    pen: Pen
    fill: str
    double: bool = False
    title: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def size(self) -> Point:
        if not self.lines:
            return DOT, DOT
        border = SECOND_BORDER if self.double else 0
        return (
            width_of(self.lines) + 2 * (PADDING_ACROSS + border),
            height_of(self.lines) + 2 * (PADDING_DOWN + border),
        )

    def group(self, centre: Point) -> Group:
        width, height = self.size
        insets = [0, SECOND_BORDER] if self.double else [0]
        shapes: list[Outline | Text] = [
            Outline(
                rounded_rectangle(centre, width - 2 * by, height - 2 * by, RADIUS - by), self.pen, self.fill
            )
            for by in insets
        ]
        return Group(
            [*shapes, *set_lines(self.lines, centre)], {"class": "node", **self.attributes}, self.title
        )


@dataclass(frozen=True)
class Link:
    """`first` and `second` are keys of boxes. The first lies in an earlier layer, so links form no cycle."""

    first: Hashable
    second: Hashable
    pen: Pen
    arrow_at: Literal["first", "second"] | None = None
    weight: float = 1
    attributes: Mapping[str, str] = field(default_factory=dict)


class Diagram:
    """Layers run from the top down, or from left to right if `sideways`.

    Inside, a point is (position along a layer, level across the layers), whichever way they run.
    """

    def __init__(
        self,
        boxes: Mapping[Hashable, Box],
        links: Sequence[Link],
        *,
        sideways: bool = False,
        spacing: float = 12,
        layer_gap: float = 20,
        in_order: tuple[Hashable, Hashable] | None = None,
    ) -> None:
        """The diagram is mirrored if that puts the two boxes `in_order` along the layers."""
        self._boxes = list(boxes.values())
        self._links = links
        self._sideways = sideways
        number = {key: at for at, key in enumerate(boxes)}
        sizes = np.array([self._oriented(box.size) for box in self._boxes])
        edges = [Edge(number[link.first], number[link.second], link.weight) for link in links]
        layout = lay_out(sizes[:, 0].tolist(), edges, spacing)
        self._layer = layout.layer
        self._chains = layout.chains
        bends = len(layout.layer) - len(boxes)
        self._breadth, self._thickness = np.pad(sizes, [(0, bends), (0, 0)]).T
        position = np.array(layout.position)
        if in_order and position[number[in_order[0]]] > position[number[in_order[1]]]:
            position = -position
        self._position = position - (position - self._breadth / 2).min()
        self._ports = self._spread_ports()
        self._starts, self._ends = self._layer_levels(layer_gap)

    def panel(self) -> Panel:
        by_weight = sorted(zip(self._links, self._chains, strict=True), key=lambda pair: pair[0].weight)
        groups = [self._link(link, chain) for link, chain in by_weight]
        for node, box in enumerate(self._boxes):
            groups.append(box.group(self._oriented((self._position[node], self._level(node)))))
        width, height = self._oriented(((self._position + self._breadth / 2).max(), self._ends[-1]))
        return Panel(width, height, groups)

    def _oriented(self, point: Point) -> Point:
        return (point[1], point[0]) if self._sideways else point

    def _level(self, node: int) -> float:
        layer = self._layer[node]
        return (self._starts[layer] + self._ends[layer]) / 2

    def _spread_ports(self) -> dict[tuple[int, int], float]:
        """Where a link meets a node, by that node and the next on the link. Ports keep the links' order."""
        sides = defaultdict(set)
        for chain in self._chains:
            for upper, lower in pairwise(chain):
                sides[upper, "lower"].add(lower)
                sides[lower, "upper"].add(upper)
        position = self._position
        reach = np.maximum(self._breadth / 2 - RADIUS - 2, 0)
        ports = {}
        for (node, _), unordered in sides.items():
            others = sorted(unordered, key=lambda other: position[other])
            # Two boxes share the sideways distance by their sizes, so a link is straight where it can be.
            share = reach[node] / np.maximum(reach[node] + reach[others], 1)
            wanted = np.clip((position[others] - position[node]) * share, -reach[node], reach[node])
            apart = np.linspace(0, min(PORT_SPACING * (len(others) - 1), 2 * reach[node]), len(others))
            offsets = np.clip(isotonic_regression(wanted - apart).x, -reach[node], reach[node] - apart[-1])
            for other, offset in zip(others, offsets + apart, strict=True):
                ports[node, other] = float(position[node] + offset)
        return ports

    def _layer_levels(self, gap: float) -> tuple[list[float], list[float]]:
        thickness = np.zeros(max(self._layer) + 1)
        np.maximum.at(thickness, list(self._layer), self._thickness)
        shift = np.zeros(len(thickness))
        for (node, other), port in self._ports.items():
            layer = max(self._layer[node], self._layer[other])
            shift[layer] = max(shift[layer], abs(port - self._ports[other, node]))
        ends = np.cumsum(thickness + gap + np.minimum(GAP_PER_SHIFT * shift, WIDEST_EXTRA_GAP)) - gap
        return (ends - thickness).tolist(), ends.tolist()

    def _link(self, link: Link, chain: Sequence[int]) -> Group:
        """A link runs straight through layers and curves only between them, so it crosses no box."""
        first = chain[0]
        last = chain[-1]
        points = [(self._ports[first, chain[1]], self._level(first) + self._thickness[first] / 2)]
        for upper, lower in pairwise(chain):
            points.append((self._ports[upper, lower], self._ends[self._layer[upper]]))
            points.append((self._ports[lower, upper], self._starts[self._layer[lower]]))
        points.append((points[-1][0], self._level(last) - self._thickness[last] / 2))
        heads = []
        if link.arrow_at == "second":
            points.reverse()
        if link.arrow_at:
            heads.append(self._arrowhead(points, link.pen))
        steps: list[Step] = [("M", [self._oriented(points[0])])]
        for start, end in pairwise(points):
            middle = (start[1] + end[1]) / 2
            steps.append(
                ("C", [self._oriented(point) for point in ((start[0], middle), (end[0], middle), end)])
            )
        return Group([Outline(steps, link.pen), *heads], {"class": "edge", **link.attributes})

    def _arrowhead(self, points: list[Point], pen: Pen) -> Outline:
        """The head at the first point. The line is shortened to end under it."""
        position, tip = points[0]
        length = 3.5 + 1.6 * pen.width
        forward = 1 if points[-1][1] > tip else -1
        base = tip + forward * length
        points[0] = (position, base)
        if (points[1][1] - base) * forward < 0:
            points[1] = points[0]
        corners = [(position, tip), (position - 0.45 * length, base), (position + 0.45 * length, base)]
        return Outline(polygon(*map(self._oriented, corners)), fill=pen.colour)
