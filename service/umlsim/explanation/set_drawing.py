"""The picture of two sets: a row for each match, with what it adds, and below them what is left over."""

from collections.abc import Sequence
from math import isfinite

from umlsim.explanation import set_data, words
from umlsim.explanation.picture.colours import BLUE, GREEN, INK, ORANGE, QUIET, TINTS, WHITE
from umlsim.explanation.picture.formats import render
from umlsim.explanation.picture.lettering import height_of, paragraph, set_lines, width_of, wrap
from umlsim.explanation.picture.shapes import Group, Line, Outline, Page, Panel, Pen, Text, rounded_rectangle
from umlsim.explanation.set_data import MatchedPair, SetExplanationData

PAIRS_DRAWN = 30
ITEMS_LISTED = 12
NAME_COLUMNS = 38
ANCESTOR_COLUMNS = 32
PADDING = 7
ROW_GAP = 4
LINK = 16
"""The least length of line on each side of an ancestor."""
SCORE_WIDTH = 46
BAR = 80
BAR_THICKNESS = 8
VALUE_WIDTH = 44
LEGEND = "Each row is a member with its best match in the other set. Percentages are frequencies."


def draw(why: SetExplanationData, format: str) -> bytes:
    table = _Table(why)
    caption = wrap(set_data.equation(why), 12, INK, 110, bold=True) + wrap(why.note, 10.5, INK, 120)
    footer = wrap(f"In {words.release(why.provenance)}. {LEGEND}", 9, QUIET, 140)
    return render(Page([paragraph(caption), table.panel(), paragraph(footer)]), format)


def _a_lines(pair: MatchedPair) -> list[Line]:
    return wrap(pair.a, 10.5, INK, NAME_COLUMNS, 3)


def _b_lines(pair: MatchedPair) -> list[Line]:
    return wrap(set_data.with_frequency(pair.b, pair.frequency), 10.5, INK, NAME_COLUMNS, 3)


def _ancestor_lines(pair: MatchedPair) -> list[Line]:
    return wrap(pair.kinship or pair.ancestor, 9, GREEN, ANCESTOR_COLUMNS, 3, bold=pair.kinship == "same")


def _left_over_lines(why: SetExplanationData, side: str, colour: str) -> list[Line]:
    lines = []
    for heading, items in set_data.left_over(why, side).items():
        lines += [Line("", 6, INK), *wrap(heading, 10.5, colour, bold=True)]
        for item in items[:ITEMS_LISTED]:
            lines += wrap(item, 9, INK, 70, 2)
        if len(items) > ITEMS_LISTED:
            lines += wrap(f"and {len(items) - ITEMS_LISTED:,} more", 9, QUIET)
    return lines


class _Table:
    """Its columns are A's member, the ancestor, B's member, their score, and a bar for what they add."""

    def __init__(self, why: SetExplanationData) -> None:
        self._why = why
        pairs = set_data.pairs(why)
        self._pairs = pairs[:PAIRS_DRAWN]
        self._rest = pairs[PAIRS_DRAWN:]
        self._largest = max((abs(p.contribution) for p in pairs if isfinite(p.contribution)), default=0) or 1
        self._a_title = wrap(f"A: {set_data.title(why.a)}", 10.5, WHITE, NAME_COLUMNS, bold=True)
        self._b_title = wrap(f"B: {set_data.title(why.b)}", 10.5, WHITE, NAME_COLUMNS, bold=True)
        self._a_left_over = _left_over_lines(why, "a", BLUE)
        self._b_left_over = _left_over_lines(why, "b", ORANGE)

        self._a_width = max(map(width_of, [self._a_title, *map(_a_lines, self._pairs)])) + 2 * PADDING
        self._b_width = max(map(width_of, [self._b_title, *map(_b_lines, self._pairs)])) + 2 * PADDING
        between = max([SCORE_WIDTH, *(width_of(_ancestor_lines(pair)) for pair in self._pairs)])
        self._b_left = max(self._a_width + between + 2 * LINK, width_of(self._a_left_over) + LINK)
        self._middle = (self._a_width + self._b_left) / 2
        self._score_middle = self._b_left + self._b_width + SCORE_WIDTH / 2
        self._bar_left = self._b_left + self._b_width + (SCORE_WIDTH if why.measure else LINK)

    def panel(self) -> Panel:
        top = max(height_of(self._a_title), height_of(self._b_title)) + 2 * PADDING
        groups = [self._header(top)]
        top += ROW_GAP
        for pair in self._pairs:
            height = max(height_of(lines(pair)) for lines in (_a_lines, _b_lines, _ancestor_lines)) + PADDING
            groups.append(self._row(pair, top + height / 2, height))
            top += height + ROW_GAP
        if self._rest:
            added = sum(pair.contribution for pair in self._rest)
            rest = wrap(f"Not drawn: {len(self._rest):,} more, adding {added:.3g}", 9, QUIET)
            groups.append(Group(set_lines(rest, (self._middle, top + height_of(rest) / 2))))
            top += height_of(rest)
        for lines, left in (self._a_left_over, 0.0), (self._b_left_over, self._b_left):
            texts = set_lines(lines, (left, top + height_of(lines) / 2), "start")
            groups.append(Group(texts, {"class": "left-over"}))
        width = max(self._bar_left + BAR + VALUE_WIDTH, self._b_left + width_of(self._b_left_over))
        return Panel(width, top + max(height_of(self._a_left_over), height_of(self._b_left_over)), groups)

    def _header(self, height: float) -> Group:
        level = height / 2
        shapes = [
            *_box(self._a_title, 0, self._a_width, level, height, Pen(BLUE), BLUE),
            *_box(self._b_title, self._b_left, self._b_width, level, height, Pen(ORANGE), ORANGE),
        ]
        if self._pairs:
            shapes += set_lines(wrap("through", 9, QUIET), (self._middle, level))
            shapes += set_lines(
                wrap("score" if self._why.measure else "", 9, QUIET), (self._score_middle, level)
            )
            shapes += set_lines(wrap("adds", 9, QUIET), (self._bar_left, level), "start")
        return Group(shapes, {"class": "header"})

    def _row(self, pair: MatchedPair, level: float, height: float) -> Group:
        ancestor = _ancestor_lines(pair)
        clear = width_of(ancestor) / 2 + ROW_GAP if ancestor else 0
        pen = Pen(GREEN, 2 if pair.kinship == "same" else 1, dashed=not pair.kinship)
        spans = (self._a_width, self._middle - clear), (self._middle + clear, self._b_left)
        length = max(1, BAR * min(abs(pair.contribution) / self._largest, 1))
        bar = rounded_rectangle((self._bar_left + length / 2, level), length, BAR_THICKNESS, 1)
        added = wrap(f"{pair.contribution:.3f}", 9, QUIET)
        shapes = [
            *(Outline([("M", [(start, level)]), ("L", [(end, level)])], pen) for start, end in spans),
            *set_lines(ancestor, (self._middle, level)),
            *_box(_a_lines(pair), 0, self._a_width, level, height, Pen(BLUE), TINTS[BLUE]),
            *_box(_b_lines(pair), self._b_left, self._b_width, level, height, Pen(ORANGE), TINTS[ORANGE]),
            *set_lines(
                wrap(f"{pair.score:.2f}" if self._why.measure else "", 9, INK), (self._score_middle, level)
            ),
            Outline(bar, fill=GREEN if pair.contribution >= 0 else QUIET),
            *set_lines(added, (self._bar_left + length + ROW_GAP, level), "start"),
        ]
        return Group(shapes, {"class": "match"}, f"{pair.a} ~ {pair.b}")


def _box(
    lines: Sequence[Line], left: float, width: float, level: float, height: float, pen: Pen, fill: str
) -> list[Outline | Text]:
    centre = left + width / 2, level
    return [Outline(rounded_rectangle(centre, width, height, 5), pen, fill), *set_lines(lines, centre)]
