"""How well measures agree with ratings: each alone, against one another, and over thresholds."""

import os
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np
import pandas as pd

from umlsim.arrays.compiled import Scores
from umlsim.evaluation import plots, statistics
from umlsim.io.columns import fault
from umlsim.io.overwriting import refuse_overwriting
from umlsim.io.ratings import Table, read_ratings
from umlsim.io.source import ColumnChoice
from umlsim.measures.registry import parse
from umlsim.scoring.engine import Engine
from umlsim.scoring.pairs import score_pairs
from umlsim_common.errors import InputError
from umlsim_common.progress import note, progress

Columns = ColumnChoice | None
PlotFile = str | os.PathLike[str] | None


class Thresholded(Protocol):
    threshold: float
    bigram_count: int

    def candidate_thresholds(self) -> Sequence[float]: ...


class Trial:
    """One set of ratings, ready to be scored."""

    def __init__(
        self, engine: Engine, ratings: Table, columns: Columns, terms: Table | None, source: str | None
    ) -> None:
        read = read_ratings(ratings, engine.lexicon.knower(source), columns, terms)
        self.engine, self.source, self.pairs, self.columns = engine, source, read.pairs, read.columns
        self.ratings: Scores = read.pairs["rating"].to_numpy()
        self.notes: list[str] = []
        for message in read.notes:
            self.say(message)

    def say(self, message: str) -> None:
        self.notes.append(message)
        note(message)

    def scores(self, measures: Sequence[str], report: bool = True) -> dict[str, Scores]:
        """Each measure's scores, turned so that more is closer. `report` says what became of them."""
        result = score_pairs(self.engine, self.pairs["a"], self.pairs["b"], measures, self.source)
        scores = {m: self.engine.scorer(m).sign * scored.scores for m, scored in result.by_measure.items()}
        if not report:
            return scores
        if not any(((scored.a >= 0) & (scored.b >= 0)).any() for scored in result.by_measure.values()):
            raise fault(
                self.pairs,
                f"none of the {len(self.pairs):,} pairs names two concepts. "
                f"The first: {result.frame()['note'][0]}. "
                "Name other columns (--columns), or a file with the terms (--terms).",
            )
        self.say(result.summary())
        for measure, some in scores.items():
            if self.engine.scorer(measure).sign < 0:
                self.say(f"{measure} is a distance, so it is negated: a positive correlation is agreement.")
            if infinite := np.count_nonzero(np.isinf(some)):
                self.say(
                    f"{measure} is infinite for {infinite:,} of the pairs. They rank at the end, and "
                    "Pearson's r takes the nearest finite score for them."
                )
        return scores

    def agreement(self, scores: Scores) -> dict[str, float]:
        scored = ~np.isnan(scores)
        counts = {"pairs": len(scores), "scored": int(scored.sum())}
        return counts | statistics.correlations(self.ratings[scored], scores[scored])

    def frame(self, rows: list[dict[str, Any]], measures: Sequence[str]) -> pd.DataFrame:
        frame = pd.DataFrame(rows)
        frame.attrs = self.engine.provenance(measures) | {"columns": self.columns, "notes": self.notes}
        return frame


def _distinct(measures: str | Sequence[str]) -> list[str]:
    if not (distinct := [measures] if isinstance(measures, str) else list(dict.fromkeys(measures))):
        raise InputError("Name at least one measure.")
    return distinct


def evaluate(
    engine: Engine,
    ratings: Table,
    measures: str | Sequence[str],
    *,
    columns: Columns = None,
    terms: Table | None = None,
    source: str | None = None,
    plot: PlotFile = None,
) -> pd.DataFrame:
    """A row per measure: `measure`, `pairs`, `scored`, then `spearman`, `pearson` and `kendall`.

    Each correlation has a 95% interval (`_low`, `_high`) and a p-value (`_p`). `columns` are the two of
    concepts and then the ratings to average. `terms` names the concepts of a file that has only ids.
    `plot` is a file for the scatter plots.
    """
    plots.check_file(plot)
    refuse_overwriting(plot, [ratings, terms])
    trial = Trial(engine, ratings, columns, terms, source)
    scores = trial.scores(_distinct(measures))
    frame = trial.frame([{"measure": m} | trial.agreement(some) for m, some in scores.items()], list(scores))
    if plot:
        as_given = {measure: engine.scorer(measure).sign * some for measure, some in scores.items()}
        plots.save(plots.scatter_plot(trial.ratings, as_given, frame), Path(plot))
    return frame


def compare(
    engine: Engine,
    ratings: Table,
    measures: Sequence[str],
    *,
    columns: Columns = None,
    terms: Table | None = None,
    source: str | None = None,
) -> pd.DataFrame:
    """A row for every two measures, with their Spearman correlations on the `shared` pairs that both score.

    Williams's test allows for the pairs being the same. Fisher's r-to-z test does not.
    """
    if len(measures := _distinct(measures)) < 2:
        raise InputError("Name at least two measures to compare.")
    trial = Trial(engine, ratings, columns, terms, source)
    rows = []
    for (measure, first), (other, second) in combinations(trial.scores(measures).items(), 2):
        both = ~np.isnan(first) & ~np.isnan(second)
        row = {"measure": measure, "other": other, "pairs": len(both), "shared": int(both.sum())}
        rows.append(row | statistics.contrast(trial.ratings[both], first[both], second[both]))
    return trial.frame(rows, measures)


def sweep(
    engine: Engine,
    ratings: Table,
    measures: str | Sequence[str],
    *,
    thresholds: Sequence[float] | None = None,
    columns: Columns = None,
    terms: Table | None = None,
    source: str | None = None,
    plot: PlotFile = None,
) -> pd.DataFrame:
    """`evaluate`'s row for each vector-X measure at each `threshold`, with the `bigrams` that it keeps.

    `auto` marks the row of the automatic threshold. `plot` is a file for the threshold plot.
    """
    plots.check_file(plot)
    refuse_overwriting(plot, [ratings, terms])
    automatic = {measure: _at_threshold(measure, "auto") for measure in _distinct(measures)}
    trial = Trial(engine, ratings, columns, terms, source)
    trial.scores(list(automatic.values()))
    rows = []
    for measure, at_auto in automatic.items():
        auto = cast(Thresholded, engine.scorer(at_auto))
        tried = map(float, auto.candidate_thresholds() if thresholds is None else thresholds)
        variants = {t: _at_threshold(measure, repr(t)) for t in tried} | {float(auto.threshold): at_auto}
        with progress(f"Sweeping {measure}", len(variants)) as advance:
            for threshold, variant in sorted(variants.items()):
                bigrams = cast(Thresholded, engine.scorer(variant)).bigram_count
                row = {"measure": measure, "threshold": threshold, "auto": variant == at_auto}
                scores = trial.scores([variant], report=False)[variant]
                rows.append(row | {"bigrams": bigrams} | trial.agreement(scores))
                advance(1)
    frame = trial.frame(rows, list(automatic.values()))
    if plot:
        plots.save(plots.threshold_plot(frame), Path(plot))
    return frame


def _at_threshold(measure: str, threshold: str) -> str:
    found, options = parse(measure)
    if "threshold" not in found.options:
        raise InputError(f"{found.name} has no threshold to sweep. Name a measure such as vector-res.")
    if "threshold" in options:
        raise InputError(f"Leave the threshold out of {measure!r}, and list those to try in --thresholds.")
    return f"{measure}:threshold={threshold}"
