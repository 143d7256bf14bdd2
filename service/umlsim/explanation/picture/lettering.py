"""Wrapping, measuring and setting text."""

import textwrap
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Literal

from umlsim.explanation.picture.shapes import Group, Line, Panel, Point, Text

FAMILIES = (
    *("Arial", "Liberation Sans"),
    "DejaVu Sans",  # comes with matplotlib, so it is always there
    *("Noto Sans CJK JP", "Microsoft YaHei", "Hiragino Sans", "Arial Unicode MS"),
)
"""Each character is taken from the first of these that is installed and has it."""
LEADING = 1.22
BASELINE = 0.95
"""From the top of a line, in font sizes."""
LONGEST_WORD = 60
"""A longer run with no space, such as a sentence in Chinese, has to be broken."""

FONT_LOCK = threading.RLock()
"""matplotlib's fonts and settings are not safe for threads."""


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey and XML cannot hold."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def wrap(
    text: str, size: float, colour: str, columns: int = 200, max_lines: int = 4, bold: bool = False
) -> list[Line]:
    """Wrap text at spaces. Text past `max_lines` is replaced by an ellipsis."""
    words = printable(" ".join(text.split()[: columns * max_lines])).split()
    longest = min(max(map(len, words), default=0), LONGEST_WORD)
    lines = textwrap.wrap(
        " ".join(words),
        max(columns, longest + len(" …")),
        max_lines=max_lines,
        placeholder=" …",
        break_on_hyphens=False,
    )
    return [Line(line, size, colour, bold) for line in lines]


@cache
def installed_families() -> list[str]:
    from matplotlib.font_manager import get_font_names

    installed = set(get_font_names())
    return [family for family in FAMILIES if family in installed]


@lru_cache(maxsize=20_000)
def _advance(character: str, bold: bool) -> float:
    """A character's width in font sizes. One that no font here has may be a full-width one in a browser."""
    from matplotlib.font_manager import FontProperties, findfont, get_font
    from matplotlib.ft2font import LoadFlags

    with FONT_LOCK:
        for family in installed_families():
            font = get_font(
                findfont(FontProperties(family=[family], style="normal", weight=700 if bold else 400))
            )
            if font.get_char_index(ord(character)):
                return font.load_char(ord(character), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM
    return 1.0


def width_of(lines: Sequence[Line]) -> float:
    return max((line.size * sum(_advance(c, line.bold) for c in line.text) for line in lines), default=0)


def height_of(lines: Sequence[Line]) -> float:
    return LEADING * sum(line.size for line in lines)


def set_lines(
    lines: Sequence[Line], at: Point, anchor: Literal["start", "middle", "end"] = "middle"
) -> list[Text]:
    """The lines one under another, with half of their height above `at`."""
    top = at[1] - height_of(lines) / 2
    texts = []
    for line in lines:
        texts.append(Text(line, (at[0], top + BASELINE * line.size), anchor))
        top += LEADING * line.size
    return texts


def paragraph(lines: Sequence[Line]) -> Panel:
    width = width_of(lines)
    height = height_of(lines)
    return Panel(width, height, [Group(set_lines(lines, (width / 2, height / 2)), {"class": "caption"})])
