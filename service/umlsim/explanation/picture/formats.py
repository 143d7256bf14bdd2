"""Writing a page as SVG, PNG or PDF."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal
from xml.etree.ElementTree import Element, SubElement, tostring

from umlsim.explanation.picture.lettering import FONT_LOCK, installed_families, printable
from umlsim.explanation.picture.shapes import DASHES, Outline, Page, Step, Text
from umlsim.io.destination import destination
from umlsim_common.errors import InputError
from umlsim_common.locations import expanded

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.figure import Figure

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
PNG_DPI = 300
PNG_MAX_PIXELS = 6000
"""Along the longer side. A larger picture gets a lower resolution."""
POINTS_PER_INCH = 72
ALIGNMENTS: dict[str, Literal["left", "center", "right"]] = {
    "start": "left",
    "middle": "center",
    "end": "right",
}


def render(page: Page, format: str) -> bytes:
    return _svg(page) if _checked(format) == "svg" else _with_matplotlib(page, format)


def save_picture(path: str | os.PathLike[str], draw: Callable[[Any], bytes]) -> None:
    """Write what `draw` gives for the format of the file's suffix."""
    output = expanded(path)
    picture = draw(output.suffix[1:])
    with destination(output) as file:
        file.write(picture)


def _checked(format: str) -> str:
    if format.lower() not in MEDIA_TYPES:
        raise InputError(f"A picture is svg, png or pdf, not {format!r}.")
    return format.lower()


@contextmanager
def plain_style() -> Iterator[None]:
    """Draw with matplotlib, whatever the user's own style. Text stays editable, and is never read as math."""
    from matplotlib import style

    settings = {
        "font.family": installed_families(),
        "lines.scale_dashes": False,
        "pdf.fonttype": 42,
        "svg.fonttype": "none",
        "text.parse_math": False,
    }
    with FONT_LOCK, style.context(["default", settings]):
        yield


def figure_bytes(figure: "Figure", format: str, **options: Any) -> bytes:
    output = io.BytesIO()
    figure.savefig(output, format=_checked(format), **options)
    return output.getvalue()


def _svg(page: Page) -> bytes:
    """Written here and not by matplotlib, whose SVG has no tooltips, data attributes or class names."""
    width = f"{page.width:.0f}"
    height = f"{page.height:.0f}"
    root = Element(
        "svg",
        {"font-family": "Arial, Helvetica, 'Liberation Sans', sans-serif"},
        xmlns="http://www.w3.org/2000/svg",
        width=f"{width}pt",
        height=f"{height}pt",
        viewBox=f"0 0 {width} {height}",
    )
    SubElement(root, "rect", width=width, height=height, fill="#ffffff")
    for panel, (left, top) in page.placed():
        moved = SubElement(root, "g", transform=f"translate({left:.1f} {top:.1f})")
        for group in panel.groups:
            attributes = {name: printable(value) for name, value in group.attributes.items()}
            element = SubElement(moved, "g", attributes)
            if group.title:
                SubElement(element, "title").text = printable(group.title)
            element.extend(
                _svg_text(one) if isinstance(one, Text) else _svg_path(one) for one in group.shapes
            )
    return tostring(root, encoding="unicode").encode()


def _svg_text(text: Text) -> Element:
    line = text.line
    element = Element("text", x=f"{text.at[0]:.1f}", y=f"{text.at[1]:.1f}", fill=line.colour)
    element.attrib |= {"font-size": f"{line.size:g}", "text-anchor": text.anchor}
    if line.bold:
        element.set("font-weight", "bold")
    element.text = line.text
    return element


def _svg_path(outline: Outline) -> Element:
    steps = (command + " ".join(f"{x:.1f},{y:.1f}" for x, y in points) for command, points in outline.steps)
    element = Element("path", d="".join(steps), fill=outline.fill or "none")
    if pen := outline.pen:
        element.attrib |= {"stroke": pen.colour, "stroke-width": f"{pen.width:.3g}"}
        if pen.dashed:
            element.set("stroke-dasharray", " ".join(map(str, DASHES)))
    return element


def _with_matplotlib(page: Page, format: str) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.transforms import Affine2D

    inches = page.width / POINTS_PER_INCH, page.height / POINTS_PER_INCH
    with plain_style():
        figure = Figure(inches)
        for panel, (left, top) in page.placed():
            to_fractions = (
                Affine2D().translate(left, top - page.height).scale(1 / page.width, -1 / page.height)
            )
            for group in panel.groups:
                for shape in group.shapes:
                    artist = _text_artist(shape) if isinstance(shape, Text) else _path_artist(shape)
                    artist.set_transform(to_fractions + figure.transFigure)
                    figure.add_artist(artist)
        return figure_bytes(figure, format, dpi=min(PNG_DPI, PNG_MAX_PIXELS / max(inches)))


def _text_artist(text: Text) -> "Artist":
    import matplotlib.text

    return matplotlib.text.Text(
        *text.at,
        text.line.text,
        color=text.line.colour,
        fontsize=text.line.size,
        fontweight="bold" if text.line.bold else "normal",
        horizontalalignment=ALIGNMENTS[text.anchor],
    )


def _path_artist(outline: Outline) -> "Artist":
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path

    codes = {"M": Path.MOVETO, "L": Path.LINETO, "C": Path.CURVE4, "Z": Path.CLOSEPOLY}
    steps: Sequence[Step] = [(command, points or [(0, 0)]) for command, points in outline.steps]
    path = Path(
        [point for _, points in steps for point in points],
        [codes[command] for command, points in steps for _ in points],
    )
    patch = PathPatch(path, facecolor=outline.fill or "none", edgecolor="none")
    if pen := outline.pen:
        patch.set(edgecolor=pen.colour, linewidth=pen.width, linestyle=(0, DASHES) if pen.dashed else "solid")
    return patch
