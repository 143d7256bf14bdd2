"""What the picture of a pair shows. `picture` lays it out and writes it.

Each role has its own line or tag as well as a colour, so the picture survives printing in grey.
"""

from collections.abc import Hashable, Iterator
from itertools import pairwise
from math import inf

from umlsim.explanation import words
from umlsim.explanation.data import ExplanationData
from umlsim.explanation.picture.bars import Bar, bar_chart
from umlsim.explanation.picture.colours import BLUE, FAINT, GREEN, INK, ORANGE, QUIET, TINTS, WHITE
from umlsim.explanation.picture.diagram import Box, Diagram, Link
from umlsim.explanation.picture.formats import render
from umlsim.explanation.picture.lettering import paragraph, wrap
from umlsim.explanation.picture.shapes import Line, Page, Panel, Pen
from umlsim.explanation.routes import Node
from umlsim_cypher.entry import ROOT_NAME

NAMED_AT_MOST = 24
"""With more off-path ancestors than this, they are drawn as dots to keep the paths readable."""
DRAWN_AT_MOST = 300
"""With more than this, they are only counted: the layout would be slow and unreadable."""
ROUTE_WEIGHT = 12

ROUTE_PENS = {"root": Pen(QUIET, 1.3), "A": Pen(BLUE, 2.4), "B": Pen(ORANGE, 2.4, dashed=True)}


def draw(why: ExplanationData, format: str, name_all: bool, caption: bool) -> bytes:
    if why.shared and not why.lcs:
        panels = [_bridge(why), *([_working(why)] if caption else [])]
        legend = []
    else:
        hierarchy = _Hierarchy(why, name_all)
        panels = [hierarchy.panel()]
        if remarks := hierarchy.remarks():
            panels.append(paragraph(wrap(" ".join(remarks), 10.5, QUIET, 80)))
        if caption:
            panels += [_working(why), *([_shared_bars(why)] if why.shared else [])]
        legend = hierarchy.legend()
    if caption:
        panels.append(
            paragraph(wrap(" ".join([f"In {words.release(why.provenance)}.", *legend]), 9, QUIET, 100))
        )
    return render(Page(panels), format)


class _Hierarchy:
    """The pair with its ancestors, and the routes that the measure took."""

    def __init__(self, why: ExplanationData, name_all: bool) -> None:
        self.why = why
        routes = why.routes
        # Where routes overlap, the later one is shown.
        self.routes = {"root": routes.to_root, "A": routes.from_a, "B": routes.from_b}
        self.colours = {
            node: ROUTE_PENS[name].colour for name, route in self.routes.items() for node in route
        }
        self.colours |= dict.fromkeys([*why.lcs, *filter(None, [routes.meeting, routes.turn])], GREEN)
        self.colours |= {why.b: ORANGE, why.a: BLUE}
        self.others = [node for node in routes.nodes.values() if node not in self.colours]
        self.left_out = len(self.others) > DRAWN_AT_MOST
        self.dots = not name_all and len(self.others) > NAMED_AT_MOST
        self.counted = routes.common_ancestors() if "shared" in why.facts or routes.all_ancestors else set()
        """The ancestors that the measure counts as shared."""
        if routes.all_ancestors:  # `wang` leaves out a root that umlsim added
            self.counted = {node for node in self.counted if node.name != ROOT_NAME}

    def panel(self) -> Panel:
        boxes: dict[Hashable, Box] = {
            node: _marked_box(self.why, node, colour, node in self.counted)
            for node, colour in self.colours.items()
        }
        if not self.left_out:
            boxes |= {node: self._other_box(node) for node in self.others}
        links = [link for link in self._links() if link.first in boxes and link.second in boxes]
        return Diagram(boxes, links, in_order=(self.why.a, self.why.b)).panel()

    def remarks(self) -> list[str]:
        """Remarks that are needed to read the picture correctly. They are shown even without a caption."""
        why = self.why
        remarks = []
        if why.lcs and not why.routes.used:
            remarks.append(
                f"{why.measure.partition(':')[0]} uses none of these paths. They show where A and B lie."
            )
        if why.routes.all_ancestors:
            remarks.append("Every shared ancestor counts. So do shared wholes, whose links are not drawn.")
        elif self.counted:
            shared, either = (words.number(why.facts[name]) for name in ("shared", "either"))
            remarks.append(f"Of the {either} ancestors, A and B included, the two share {shared}.")
        if self.left_out:
            remarks.append(f"{len(self.others):,} other ancestors are left out.")
        return remarks

    def legend(self) -> list[str]:
        legend = ["Arrows lead to parents."] if self.why.routes.nodes else []
        if self.dots and not self.left_out:
            legend.append(f"Dots are the {len(self.others)} other ancestors.")
        return legend

    def _other_box(self, node: Node) -> Box:
        counted = node in self.counted
        colour = GREEN if counted else FAINT
        attributes = _attributes(self.why, node, counted)
        if self.dots:
            return Box([], Pen(colour), colour, title=str(node), attributes=attributes)
        lines = [*wrap(node.name, 10.5, QUIET, 18), *(wrap("shared", 9, GREEN, bold=True) if counted else [])]
        return Box(lines, Pen(colour, 0.5), TINTS[colour], title=str(node), attributes=attributes)

    def _links(self) -> Iterator[Link]:
        route_of: dict[tuple[Node, Node], str] = {}
        for name, route in self.routes.items():
            for one, other in pairwise(route):
                route_of[(one, other) if other.id in one.parents else (other, one)] = name
        nodes = self.why.routes.nodes
        for node in nodes.values():
            for parent in filter(None, map(nodes.get, node.parents)):
                route_of.setdefault((node, parent), "")
        for (child, parent), name in route_of.items():
            attributes = {"data-child": child.id or "", "data-parent": parent.id or "", "data-route": name}
            pen = ROUTE_PENS.get(name, Pen(FAINT, 0.8))
            yield Link(parent, child, pen, "first", ROUTE_WEIGHT if name else 1, attributes)


def _attributes(why: ExplanationData, node: Node, counted: bool) -> dict[str, str]:
    attributes = {"data-id": node.id or "", "data-roles": " ".join(words.roles(why, node))}
    return attributes | ({"data-shared": "true"} if counted else {})


def _marked_box(why: ExplanationData, node: Node, colour: str, counted: bool = False) -> Box:
    """The box of a concept on a route. Any numbers that the score used are shown in bold."""
    roles = words.roles(why, node)
    filled = node in (why.a, why.b)
    ink = WHITE if filled else INK
    if roles:
        minor = roles == ["other LCS"]
        lines = wrap(
            f"{' · '.join(roles)}: {node.id or 'free text'}", 10.5, WHITE if filled else colour, bold=True
        )
        lines += wrap(node.name, 12 if minor else 15, ink, 26, bold=not minor)
    else:
        lines = wrap(node.name, 12, ink, 44 if colour == QUIET else 32)
    if used := [*words.figures_used(why, node), *(["shared"] if counted else [])]:
        lines += wrap(" · ".join(used), 10.5, ink, bold=True)
    else:
        lines += wrap(" · ".join(words.figures(why, node)), 9, WHITE if filled else QUIET)
    pen = Pen(colour, 2 if node == why.routes.meeting else 1, dashed=colour == ORANGE and not filled)
    fill = colour if filled else TINTS[GREEN if counted else colour]
    return Box(lines, pen, fill, node in why.lcs, str(node), _attributes(why, node, counted))


def _bridge(why: ExplanationData) -> Panel:
    """With no route through the taxonomy, as for free text, what the two share is drawn between them."""
    boxes: dict[Hashable, Box] = {"A": _marked_box(why, why.a, BLUE), "B": _marked_box(why, why.b, ORANGE)}
    links = []
    for place, (text, part, share) in enumerate(_shares(why)):
        lines = [*wrap(text, 12, INK, 44), *wrap(words.number(part), 9, QUIET)]
        boxes[place] = Box(lines, Pen(GREEN), TINTS[GREEN])
        width = 0.5 + 2.5 * share
        links += [Link("A", place, Pen(BLUE, width)), Link(place, "B", Pen(ORANGE, width, dashed=True))]
    return Diagram(boxes, links, sideways=True, spacing=6, layer_gap=50).panel()


def _shares(why: ExplanationData) -> Iterator[tuple[str, float, float]]:
    """What is shared, each with its weight, and that as a share of the largest."""
    largest = max(abs(part) for _, part in why.shared)
    for text, part in why.shared:
        yield text, part, abs(part) / largest if 0 < largest < inf else 0


def _shared_bars(why: ExplanationData) -> Panel:
    bars = [
        Bar(wrap(text, 10.5, INK, 60, 2), share, wrap(words.number(part), 9, QUIET))
        for text, part, share in _shares(why)
    ]
    return bar_chart(wrap(words.SHARED_HEADING, 10.5, INK, bold=True), bars, GREEN)


def _working(why: ExplanationData) -> Panel:
    equation, *more = words.equation(why)
    lines: list[Line] = wrap(equation, 12, INK, 80, bold=True)
    for text in [*more, words.facts(why), why.note]:
        lines += wrap(text, 10.5, INK, 100, 8)
    return paragraph(lines)
