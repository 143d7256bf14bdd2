"""A matrix of scores in the order of its tree, with the tree beside it and the groups outlined."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from scipy.cluster.hierarchy import leaves_list

from umlsim.arrays.compiled import Array, Scores
from umlsim.explanation.picture.colours import FAINT, INK, ORANGE, QUIET
from umlsim.explanation.picture.formats import figure_bytes, plain_style
from umlsim.explanation.picture.lettering import wrap
from umlsim.scoring.clustering import Tree

ALL_NAMED_UP_TO = 70
"""With more items, only the representatives of the largest groups are named."""
MOST_PIXELS = 1_500
NAME_COLUMNS = 70
LABEL_POINTS = 8
LINE_INCHES = 0.15
TREE_INCHES = 1.4
SMALLEST_INCHES = 3
LARGEST_INCHES = 9
DPI = 150


class HeatMap:
    def __init__(self, scores: Scores, sign: float, tree: Tree, names: Sequence[str]) -> None:
        self._scores = scores
        self._sign = sign
        self._tree = tree
        self._names = names
        self._size = len(scores)
        self._order = leaves_list(tree.linkage) if self._size > 1 else np.zeros(1, np.int64)
        self._place = np.argsort(self._order)
        self._names_all = self._size <= ALL_NAMED_UP_TO
        self._inches = max(SMALLEST_INCHES, self._size * LINE_INCHES) if self._names_all else LARGEST_INCHES

    def draw(self, format: str, title: str, scale: str) -> bytes:
        with plain_style():
            width = TREE_INCHES + self._inches
            figure = Figure((width, self._inches))
            cells = figure.add_axes((TREE_INCHES / width, 0, self._inches / width, 1))
            self._draw_cells(figure, cells, scale)
            self._outline_groups(cells)
            self._label(cells)
            self._draw_tree(figure.add_axes((0, 0, TREE_INCHES / width, 1)))
            figure.text(0, 1 + 0.15 / self._inches, _one_line(title, 200), color=INK, size=10, weight="bold")
            return figure_bytes(figure, format, dpi=DPI, bbox_inches="tight")

    def _draw_cells(self, figure: Figure, axes: Axes, scale: str) -> None:
        shown = self._order[:: -(-self._size // MOST_PIXELS)]
        cells = self._scores[np.ix_(shown, shown)]
        finite = cells[np.isfinite(cells)]
        low, high = (finite.min(), finite.max()) if len(finite) else (0, 1)
        axes.set_facecolor(FAINT)  # shows where there is no score
        image = axes.imshow(
            np.clip(cells, low, high),
            cmap="Blues" if self._sign > 0 else "Blues_r",
            vmin=min(low, 0),
            extent=(0, self._size, self._size, 0),
            aspect="auto",
            interpolation="nearest",
        )
        axes.spines[:].set_color(FAINT)
        key = axes.inset_axes((0, -0.25 / self._inches, 2.5 / self._inches, 0.1 / self._inches))
        bar = figure.colorbar(image, key, orientation="horizontal")
        bar.set_label(_one_line(scale, 200), size=LABEL_POINTS)
        key.tick_params(labelsize=LABEL_POINTS)

    @cached_property
    def _group_sizes(self) -> Array:
        return np.bincount(self._tree.groups)[1:]

    @cached_property
    def _group_starts(self) -> Array:
        return np.unique(self._tree.groups[self._order], return_index=True)[1]

    def _outline_groups(self, axes: Axes) -> None:
        for start, size in zip(self._group_starts.tolist(), self._group_sizes.tolist(), strict=True):
            if size * MOST_PIXELS > self._size:
                axes.add_patch(Rectangle((start, start), size, size, fill=False, color=ORANGE, linewidth=1))

    def _label(self, axes: Axes) -> None:
        axes.set(xticks=[], yticks=[])
        representatives = self._tree.representatives.tolist()
        if self._names_all:
            for item, name in enumerate(self._names):
                label = f"{self._tree.groups[item]}. {_one_line(name, NAME_COLUMNS)}"
                self._write(axes, self._place[item] + 0.5, label, bold=item in representatives)
            return
        line = self._size * LINE_INCHES / self._inches
        taken: list[float] = []
        for group, item in enumerate(representatives):  # the largest first, while there is room
            middle = self._group_starts[group] + self._group_sizes[group] / 2
            if all(abs(middle - other) >= line for other in taken):
                taken.append(middle)
                others = self._group_sizes[group] - 1
                label = f"{group + 1}. {_one_line(self._names[item], NAME_COLUMNS)}"
                self._write(axes, middle, f"{label} and {others:,} more" if others else label, bold=False)

    def _write(self, axes: Axes, level: float, label: str, bold: bool) -> None:
        axes.annotate(
            label,
            (self._size, level),
            (4, 0),
            textcoords="offset points",
            annotation_clip=False,
            color=INK,
            size=LABEL_POINTS,
            verticalalignment="center",
            weight="bold" if bold else "normal",
        )

    def _draw_tree(self, axes: Axes) -> None:
        """Draw the dendrogram iteratively: scipy's `dendrogram` recurses, and fails on a deep tree."""
        levels = (self._place + 0.5).tolist()
        heights = [0.0] * self._size
        forks = []
        for first, second, height, _ in self._tree.linkage.tolist():
            upper, lower = ((heights[int(child)], levels[int(child)]) for child in (first, second))
            forks.append([upper, (height, upper[1]), (height, lower[1]), lower])
            levels.append((upper[1] + lower[1]) / 2)
            heights.append(height)
        colours = [
            ORANGE if merge < self._size - len(self._group_sizes) else QUIET for merge in range(len(forks))
        ]
        axes.add_collection(LineCollection(forks, colors=colours, linewidths=1 if self._names_all else 0.5))
        axes.set(xlim=(1.02 * (max(heights) or 1), 0), ylim=(self._size, 0))
        axes.set_axis_off()


def _one_line(text: str, columns: int) -> str:
    return "".join(line.text for line in wrap(text, LABEL_POINTS, INK, columns, max_lines=1))
