"""The 2017 paper's two figures: scores against ratings, and agreement against the threshold."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from umlsim.arrays.compiled import Scores
from umlsim.evaluation.statistics import clip_infinities
from umlsim.io.destination import destination
from umlsim_common.errors import InputError
from umlsim_common.locations import expanded

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SUFFIXES = (".png", ".svg", ".pdf")
PANELS_ACROSS = 3
VECTOR_POINTS = 5_000


def check_file(file: str | os.PathLike[str] | None) -> None:
    if file and Path(file).suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot draw {file}: the name must end in {', '.join(SUFFIXES)}.")


def save(figure: "Figure", file: Path) -> None:
    with destination(expanded(file)) as output:
        figure.savefig(output, format=file.suffix[1:].lower(), dpi=150)


def _panels(count: int) -> tuple["Figure", list["Axes"]]:
    from matplotlib.figure import Figure

    across = min(count, PANELS_ACROSS)
    down = -(-count // across)
    figure = Figure((4.8 * across, 3.8 * down), layout="constrained")
    panels = [figure.add_subplot(down, across, place + 1) for place in range(count)]
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def scatter_plot(ratings: Scores, scores: Mapping[str, Scores], results: pd.DataFrame) -> "Figure":
    """A panel for each row of `evaluate`'s results."""
    figure, panels = _panels(len(results))
    for panel, row in zip(panels, results.to_dict("records"), strict=True):
        some = scores[row["measure"]]
        finite = np.isfinite(some)
        infinite = np.isinf(some)
        panel.scatter(
            ratings[finite], some[finite], 12, alpha=0.5, lw=0, rasterized=len(some) > VECTOR_POINTS
        )
        if infinite.any():
            panel.scatter(
                ratings[infinite], clip_infinities(some)[infinite], 20, marker="x", label="infinite"
            )
            panel.legend()
        title = f"{row['measure']}\nρ = {row['spearman']:.2f} on {row['scored']:,} of {row['pairs']:,} pairs"
        panel.set_title(title, fontsize=10, parse_math=False)
        panel.set(xlabel="Rating", ylabel="Score")
    return figure


def threshold_plot(swept: pd.DataFrame) -> "Figure":
    """A panel for each measure of `sweep`'s results."""
    figure, panels = _panels(swept["measure"].nunique())
    for panel, (measure, rows) in zip(panels, swept.groupby("measure", sort=False), strict=True):
        thresholds = rows["threshold"]
        auto = rows[rows["auto"]]
        panel.fill_between(thresholds, rows["spearman_low"], rows["spearman_high"], alpha=0.15, label="95%")
        panel.plot(thresholds, rows["spearman"], marker=".")
        panel.plot(auto["threshold"], auto["spearman"], "o", label="automatic")
        scored = f"{rows['scored'].min():,} to {rows['scored'].max():,} of {rows['pairs'].max():,} pairs"
        panel.set_title(f"{measure}\n{scored}", fontsize=10, parse_math=False)
        panel.set(xlabel="Threshold", ylabel="Spearman's ρ")
        panel.legend()
    return figure
