"""How well measures agree with ratings: each alone, against one another, and over thresholds."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np
import pandas as pd

from umlsim.arrays.compiled import Scores
from umlsim.evaluation import plots, statistics
from umlsim.io.columns import fault
from umlsim.io.ratings import PathOrFrame, read_ratings
from umlsim.io.source import ColumnChoice
from umlsim.measures.embedding.scorer import EmbeddingScorer
from umlsim.measures.measure import MeasureLike
from umlsim.measures.registry import by_name, parse
from umlsim.resources.embedding.texts import has_words
from umlsim.scoring.engine import Engine
from umlsim.scoring.pairs import PairScores, score_pairs
from umlsim.scoring.senses import best_pairs, with_free_text
from umlsim.text.senses import UNKNOWN
from umlsim_common.errors import InputError
from umlsim_common.progress import note, progress

Measures = MeasureLike | Sequence[MeasureLike]
PlotFile = str | os.PathLike[str] | None


class Thresholded(Protocol):
    threshold: float
    bigram_count: int

    def candidate_thresholds(self) -> Sequence[float]: ...


@dataclass(frozen=True)
class Method:
    """The scores that one measure, or one column made elsewhere, gives the rated pairs."""

    scores: Scores
    sign: float = 1.0
    """-1 for a distance."""

    @property
    def closeness(self) -> Scores:
        return self.sign * self.scores


class Trial:
    """One set of ratings, ready to be scored."""

    def __init__(
        self,
        engine: Engine,
        ratings: PathOrFrame,
        columns: ColumnChoice | None = None,
        terms: PathOrFrame | None = None,
        source: str | None = None,
        scores: Sequence[str] = (),
    ) -> None:
        read = read_ratings(ratings, engine.lexicon.knows_codes_of(source), columns, terms, scores)
        self.engine = engine
        self.source = source
        self.pairs = read.pairs
        self.columns = read.columns
        self.ratings: Scores = read.pairs["rating"].to_numpy()
        self.given_scores = read.scores
        self.notes: list[str] = []
        for message in read.notes:
            self.say(message)

    def say(self, message: str) -> None:
        self.notes.append(message)
        note(message)

    def score(self, measures: Mapping[str, MeasureLike]) -> PairScores:
        return score_pairs(
            self.engine, self.pairs["a"], self.pairs["b"], list(measures.values()), self.source
        )

    def methods(self, measures: Mapping[str, MeasureLike]) -> dict[str, Method]:
        """The scores of each measure and then of each given column, with notes on what was scored."""
        if twice := measures.keys() & self.given_scores.keys():
            raise InputError(f"{min(twice)!r} is both a measure and a column of scores. Rename the column.")
        methods = {}
        if measures:
            result = self.score(measures)
            self._require_concepts(result)
            self.say(result.summary())
            for name, scored in result.by_measure.items():
                scores = scored.scores
                if isinstance(scored.scorer, EmbeddingScorer) and scored.scorer.has_model:
                    scores = self._as_written(measures[name], result)
                    self.say(
                        f"{name} encoded each term as it is written, which gives the model's own figure."
                    )
                methods[name] = Method(scores, scored.scorer.sign)
        methods |= {name: Method(scores) for name, scores in self.given_scores.items()}
        for name, method in methods.items():
            if method.sign < 0:
                self.say(f"{name} is a distance, so it is negated: a positive correlation is agreement.")
            if infinite := np.count_nonzero(np.isinf(method.scores)):
                self.say(
                    f"{name} is infinite for {infinite:,} of the pairs. They rank at the end, and "
                    "Pearson's r takes the nearest finite score for them."
                )
        return methods

    def _as_written(self, measure: MeasureLike, result: PairScores) -> Scores:
        """A model's scores for the terms that the raters saw. Elsewhere a synonym stands for its concept."""
        sides = []
        for side in result.a, result.b:
            is_term = has_words(side.texts) & (self.engine.lexicon.numbers(side.texts) < 0)
            sides.append(replace(side, codes=np.where(is_term, np.int32(UNKNOWN), side.codes)))
        scorer, (a, b) = with_free_text(self.engine.scorer(measure), *sides)
        return best_pairs(scorer, a, b).scores

    def _require_concepts(self, result: PairScores) -> None:
        if not any(((scored.a >= 0) & (scored.b >= 0)).any() for scored in result.by_measure.values()):
            raise fault(
                self.pairs,
                f"none of the {len(self.pairs):,} pairs names two concepts. "
                f"The first: {result.frame()['note'][0]}. "
                "Name other columns (--columns), or a file with the terms (--terms).",
            )

    def agreement(self, closeness: Scores) -> dict[str, float]:
        scored = ~np.isnan(closeness)
        counts = {"pairs": len(closeness), "scored": int(scored.sum())}
        return counts | statistics.correlations(self.ratings[scored], closeness[scored])

    def frame(self, rows: list[dict[str, Any]], measures: Iterable[MeasureLike]) -> pd.DataFrame:
        frame = pd.DataFrame(rows)
        frame.attrs = self.engine.provenance(measures) | {"columns": self.columns, "notes": self.notes}
        return frame


def evaluate(trial: Trial, measures: Measures, plot: PlotFile = None) -> pd.DataFrame:
    """A row of correlations for each measure and each column of scores."""
    named = by_name(measures)
    if not (methods := trial.methods(named)):
        raise InputError("Name at least one measure, or a column of scores.")
    rows = [{"measure": name} | trial.agreement(method.closeness) for name, method in methods.items()]
    frame = trial.frame(rows, named.values())
    if plot:
        scores = {name: method.scores for name, method in methods.items()}
        plots.save(plots.scatter_plot(trial.ratings, scores, frame), Path(plot))
    return frame


def compare(trial: Trial, measures: Measures) -> pd.DataFrame:
    """A row for every two measures or columns of scores, on the pairs that both score."""
    named = by_name(measures)
    if len(named) + len(trial.given_scores) < 2:
        raise InputError("Name at least two measures or columns of scores to compare.")
    closeness = {name: method.closeness for name, method in trial.methods(named).items()}
    rows = []
    for (name, first), (other, second) in combinations(closeness.items(), 2):
        both = ~np.isnan(first) & ~np.isnan(second)
        row = {"measure": name, "other": other, "pairs": len(both), "shared": int(both.sum())}
        rows.append(row | statistics.contrast(trial.ratings[both], first[both], second[both]))
    return trial.frame(rows, named.values())


def sweep(
    trial: Trial, measures: Measures, thresholds: Sequence[float] | None = None, plot: PlotFile = None
) -> pd.DataFrame:
    """`evaluate`'s row for each vector-X measure at each threshold."""
    if not (named := by_name(measures)):
        raise InputError("Name at least one measure.")
    automatic = {name: _at_threshold(measure, "auto") for name, measure in named.items()}
    trial.methods(by_name(list(automatic.values())))  # for its notes and its refusals
    rows = []
    for name, at_auto in automatic.items():
        auto = cast(Thresholded, trial.engine.scorer(at_auto))
        tried = map(float, auto.candidate_thresholds() if thresholds is None else thresholds)
        variants = {t: _at_threshold(name, repr(t)) for t in tried} | {float(auto.threshold): at_auto}
        with progress(f"Sweeping {name}", len(variants)) as advance:
            for threshold, variant in sorted(variants.items()):
                scored = trial.score({variant: variant}).by_measure[variant]
                bigrams = cast(Thresholded, scored.scorer).bigram_count
                row = {"measure": name, "threshold": threshold, "auto": variant == at_auto}
                rows.append(row | {"bigrams": bigrams} | trial.agreement(scored.scores))
                advance(1)
    frame = trial.frame(rows, automatic.values())
    if plot:
        plots.save(plots.threshold_plot(frame), Path(plot))
    return frame


def _at_threshold(measure: MeasureLike, threshold: str) -> str:
    found, options = parse(measure)
    if "threshold" not in found.options:
        raise InputError(f"{found.name} has no threshold to sweep. Name a measure such as vector-res.")
    if "threshold" in options:
        raise InputError(f"Leave the threshold out of {measure!r}, and list those to try in --thresholds.")
    return f"{measure}:threshold={threshold}"
