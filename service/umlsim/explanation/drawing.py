"""The one picture of a pair, for files, notebooks and the explorer. Graphviz lays it out."""

import html
import textwrap
from collections.abc import Iterator
from itertools import pairwise

from umlsim.explanation import graphviz, words
from umlsim.explanation.grounds import Grounds
from umlsim.explanation.routes import Node
from umlsim_cypher.errors import InputError

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
NAMED_AT_MOST = 24
"""With more ancestors than this off the paths, their names would shrink the paths out of sight."""
PNG_DPI, PNG_INCHES = 300, 20
SVG = "{http://www.w3.org/2000/svg}"

INK, QUIET, FAINT = "#1c2430", "#5d6877", "#c3cad4"
BLUE, ORANGE, GREEN = "#1f5fbf", "#b4500a", "#17694a"
TINTS = {BLUE: "#eaf1fc", ORANGE: "#fdf1e6", GREEN: "#e5f4ec", QUIET: "#ffffff"}


def draw(why: Grounds, format: str, name_all: bool, caption: bool) -> bytes:
    if (format := format.lower()) not in MEDIA_TYPES:
        raise InputError(f"A picture is svg, png or pdf, not {format!r}.")
    sketch = Sketch(why, name_all)
    picture = graphviz.render("\n".join(["digraph {", *sketch.statements(format, caption), "}"]), format)
    return sketch.annotated(picture) if format == "svg" else picture


def _text(text: str, size: float, colour: str, width: int = 200, lines: int = 4, bold: bool = False) -> str:
    """A row of a label. This is the only way by which a name reaches Graphviz."""
    wrapped = textwrap.wrap(
        words.printable(text[: 2 * width * lines]), width, max_lines=lines, placeholder=" …"
    )
    # Graphviz reads \N and the like even in markup.
    markup = "<br/>".join(html.escape(line).replace("\\", "\\\\") for line in wrapped) or " "
    return f'<font point-size="{size}" color="{colour}">{f"<b>{markup}</b>" if bold else markup}</font>'


def _table(*cells: str, padding: int = 0) -> str:
    rows = "".join(f"<tr><td>{cell}</td></tr>" for cell in cells)
    return f'<table border="0" cellspacing="0" cellpadding="{padding}">{rows}</table>'


class Sketch:
    """Each role has its own line and tag as well as a colour, so the picture survives printing in grey."""

    def __init__(self, why: Grounds, name_all: bool) -> None:
        self.why, routes = why, why.routes
        self.ways = [(routes.from_a, BLUE), (routes.from_b, ORANGE), (routes.to_root, QUIET)]
        self.colours = {node: colour for way, colour in self.ways for node in way}
        self.colours |= dict.fromkeys([*why.lcs, *filter(None, [routes.meeting])], GREEN)
        self.colours |= {why.a: BLUE} | ({} if why.a == why.b else {why.b: ORANGE})
        self.bridge = bool(why.shared) and not why.lcs
        """With no way through the taxonomy, as for free text, what the two share is drawn between them."""
        self.ancestors = {} if self.bridge else routes.nodes
        nodes = dict.fromkeys([*self.colours, *self.ancestors.values()])
        self.places = {node: place for place, node in enumerate(nodes)}
        self.dots = bool(why.lcs) and not name_all and len(nodes) - len(self.colours) > NAMED_AT_MOST

    def statements(self, format: str, caption: bool) -> Iterator[str]:
        raster = f'dpi={PNG_DPI} size="{PNG_INCHES},{PNG_INCHES}"' if format == "png" else ""
        yield f"graph [fontname=Arial ranksep=0.24 nodesep=0.16 pad=0.15 outputorder=edgesfirst {raster}]"
        yield 'node [fontname=Arial shape=box style="rounded,filled" width=0 height=0 margin="0.1,0.04"]'
        yield "edge [dir=back arrowsize=0.55]"
        if caption:
            yield f"label=<{self._caption()}>"
        for node, place in self.places.items():
            yield f"n{place} [{self._look(node)}]"
        yield from self._bridge() if self.bridge else self._edges()

    def _look(self, node: Node) -> str:
        if not (colour := self.colours.get(node)):
            if self.dots:
                return f'shape=point width=0.11 height=0.11 color="{FAINT}" fillcolor="{FAINT}"'
            name = _text(node.name, 10.5, QUIET, 18)
            return f'label=<{name}> color="#e3e7ed" fillcolor="#f6f7f9" margin="0.08,0.04"'
        roles, end = words.roles(self.why, node), node in (self.why.a, self.why.b)
        ink, quiet = ("#ffffff", "#ffffff") if end else (INK, QUIET)
        figures = " · ".join(words.figures(node))
        if roles:
            cells = [
                _text(
                    f"{' · '.join(roles)}: {node.id or 'free text'}",
                    10.5,
                    quiet if end else colour,
                    bold=True,
                ),
                _text(node.name, 12 if "other LCS" in roles else 15, ink, 26, bold="other LCS" not in roles),
            ]
        else:
            cells = [_text(node.name, 12, ink, 44 if colour == QUIET else 32)]
        label = _table(*cells, *([_text(figures, 9, quiet)] if figures else []))
        dashed = ",dashed" if colour == ORANGE and not end else ""
        return (
            f'label=<{label}> color="{colour}" fillcolor="{colour if end else TINTS[colour]}" '
            f'style="rounded,filled{dashed}" peripheries={2 if node in self.why.lcs else 1} '
            f"penwidth={2 if node == self.why.routes.meeting else 1}"
        )

    def _edges(self) -> Iterator[str]:
        lines = {BLUE: "penwidth=2.4", ORANGE: "penwidth=2.4 style=dashed", QUIET: "penwidth=1.3"}
        looks = {}
        for way, colour in self.ways:
            for one, other in pairwise(way):
                link = (one, other) if other.id in one.parents else (other, one)
                looks[link] = f'color="{colour}" {lines[colour]} weight=12'
        nodes = self.ancestors
        for node in nodes.values():
            for parent in filter(None, map(nodes.get, node.parents)):
                looks.setdefault((node, parent), f'color="{FAINT}" penwidth=0.8 arrowsize=0.45')
        for (child, parent), look in looks.items():
            yield f"n{self.places[parent]} -> n{self.places[child]} [{look}]"

    def _bridge(self) -> Iterator[str]:
        yield "graph [rankdir=LR ranksep=0.9 nodesep=0.08]"
        a, b = self.places[self.why.a], self.places[self.why.b]
        for place, (text, part, share) in enumerate(self._shares()):
            label = _table(_text(text, 12, INK, 44), _text(words.number(part), 9, QUIET))
            line = f"dir=none penwidth={0.5 + 2.5 * share:.2f}"
            yield f's{place} [label=<{label}> color="{GREEN}" fillcolor="{TINTS[GREEN]}"]'
            yield f'n{a} -> s{place} [{line} color="{BLUE}" headport=w]'
            yield f's{place} -> n{b} [{line} color="{ORANGE}" style=dashed tailport=e]'

    def _shares(self) -> Iterator[tuple[str, float, float]]:
        """What is shared, each with its weight, and that as a share of the largest."""
        largest = max(abs(part) for _, part in self.why.shared)
        for text, part in self.why.shared:
            yield text, part, abs(part) / largest if 0 < largest < float("inf") else 0

    def _caption(self) -> str:
        why = self.why
        equation, *more = words.equation(why)
        cells = [" ", _text(equation, 12, INK, 80, bold=True)]
        cells += [_text(line, 10.5, INK, 100, 8) for line in [*more, why.note] if line]
        cells += [self._shared()] if why.shared and not self.bridge else []
        dots = f" Dots are the {len(self.places) - len(self.colours)} other ancestors." if self.dots else ""
        arrows = " Arrows lead to parents." if self.ancestors else ""
        return _table(*cells, _text(f"In the {words.release(why)}.{arrows}{dots}", 9, QUIET, 110), padding=2)

    def _shared(self) -> str:
        rows = []
        for text, part, share in self._shares():
            size = f'fixedsize="true" width="{2 + round(120 * share)}" height="8"'
            bar = (
                f'<table border="0" cellspacing="0" cellpadding="0" align="left" {size}>'
                f'<tr><td {size} bgcolor="{GREEN}"></td></tr></table>'
            )
            rows.append(
                f'<tr><td align="right">{_text(text, 10.5, INK, 60, 1)}</td><td align="left">{bar}</td>'
                f'<td align="left">{_text(words.number(part), 9, QUIET)}</td></tr>'
            )
        return f'<table border="0" cellspacing="0" cellpadding="2">{"".join(rows)}</table>'

    def annotated(self, svg: bytes) -> bytes:
        """Give each concept its id, and its whole name as a tooltip, in place of Graphviz's own names."""
        from lxml import etree

        root = etree.fromstring(svg, etree.XMLParser(remove_comments=True, resolve_entities=False))
        named = {f"n{place}": node for node, place in self.places.items()}
        for group in root.iter(f"{SVG}g"):
            group.attrib.pop("id", "")  # several pictures may share a page
            if (title := group.find(f"{SVG}title")) is None:
                continue
            if node := named.get(title.text or ""):
                title.text = words.printable(str(node))
                group.set("data-id", words.printable(node.id or ""))
                group.set("data-roles", " ".join(words.roles(self.why, node)))
            else:
                group.remove(title)
        for text in root.iter(f"{SVG}text"):
            text.set("font-family", "Arial, Helvetica, sans-serif")
        return etree.tostring(root, encoding="utf-8")
