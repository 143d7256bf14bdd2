"""Scores for pairs of texts, by one measure or several."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.arrays.frames import frame_of
from umlsim.arrays.strings import joined
from umlsim.measures.measure import MeasureLike
from umlsim.measures.registry import by_name
from umlsim.scoring.engine import Engine
from umlsim.scoring.notes import Notes, coverage_hint, scoring_progress
from umlsim.scoring.senses import Scored, best_pairs, with_free_text
from umlsim.snapshot.numbering import ConceptArray
from umlsim.text.senses import UNKNOWN, Senses
from umlsim_common.errors import InputError


@dataclass(frozen=True)
class PairScores:
    engine: Engine
    a: Senses
    b: Senses
    measures: dict[str, MeasureLike]
    by_measure: dict[str, Scored]
    """`measures` and `by_measure` are keyed by the name of the measure's column."""

    def frame(self, index: "pd.Index[Any] | None" = None) -> pd.DataFrame:
        """A row per pair: `a`, `b`, `a_id`, `b_id`, each measure, and `note`."""
        first = next(iter(self.by_measure.values()))
        texts = {
            "a": self.a.texts,
            "b": self.b.texts,
            "a_id": self._ids(self.a, first.a),
            "b_id": self._ids(self.b, first.b),
        }
        scores = {measure: scored.scores for measure, scored in self.by_measure.items()}
        provenance = self.engine.provenance(self.measures.values())
        return frame_of(texts | scores | {"note": self._notes()}, provenance, index)

    def _ids(self, side: Senses, concepts: ConceptArray) -> pa.Array:
        return side.texts if side.remark_of is None else self.engine.vocabulary.ids_of(concepts)

    def _notes(self) -> pa.LargeStringArray:
        notes = Notes(len(self.a))
        first = next(iter(self.by_measure.values()))
        ids = self.engine.vocabulary.ids_of
        notes.add_remarks(self.a)
        notes.add_remarks(self.b)
        for measure, scored in self.by_measure.items():
            scorer = scored.scorer
            notes.add_text_remarks(scorer, scored.a)
            notes.add_text_remarks(scorer, scored.b)
            if len(rows := scored.missing):
                explained = notes.add_gaps(self.engine, scorer, rows, scored.a[rows])
                explained |= notes.add_gaps(self.engine, scorer, rows, scored.b[rows])
                notes.add(rows[~explained], f"{measure} is undefined for this pair")
            if self.a.ambiguous or self.b.ambiguous:
                other_a = (self.a.codes < UNKNOWN) & (scored.a != first.a)
                other_b = (self.b.codes < UNKNOWN) & (scored.b != first.b)
                for differs, chosen in (other_a, scored.a), (other_b, scored.b):
                    rows = np.flatnonzero(differs & ~np.isnan(scored.scores))
                    notes.add(rows, joined(f"{measure} took ", ids(chosen[rows])))
        return notes.column()

    @property
    def complete(self) -> bool:
        return not any(len(scored.missing) for scored in self.by_measure.values())

    def summary(self) -> str:
        """How many pairs were scored, and what would score more."""
        measures_by_count: dict[int, list[str]] = {}
        hint = ""
        for measure, scored in self.by_measure.items():
            missing = scored.missing
            measures_by_count.setdefault(len(scored.scores) - len(missing), []).append(measure)
            if not hint and len(missing):
                hint = coverage_hint(self.engine, scored.scorer, np.r_[scored.a[missing], scored.b[missing]])
        counts = (
            f"{count:,} of {len(self.a):,} pairs by {', '.join(some)}"
            for count, some in measures_by_count.items()
        )
        return f"Scored {'; '.join(counts)}.{hint}"


def score_pairs(
    engine: Engine,
    a: Iterable[object],
    b: Iterable[object],
    measures: MeasureLike | Sequence[MeasureLike],
    source: str | None = None,
) -> PairScores:
    if not (named := by_name(measures)):
        raise InputError("Name at least one measure.")
    scorers = {name: engine.scorer(measure) for name, measure in named.items()}
    a_senses = engine.lexicon.senses(a, source)
    b_senses = engine.lexicon.senses(b, source)
    if len(a_senses) != len(b_senses):
        raise InputError(f"The two sides must be equally long, not {len(a_senses):,} and {len(b_senses):,}.")
    by_measure = {}
    reported = [a_senses, b_senses]
    for measure, scorer in scorers.items():
        scorer, sides = with_free_text(scorer, a_senses, b_senses)
        with scoring_progress(len(a_senses)):
            by_measure[measure] = best_pairs(scorer, sides[0], sides[1])
        if scorer.text_problems():  # its remarks also say why it could not read some texts
            reported = [replace(side, codes=given.codes) for side, given in zip(sides, reported, strict=True)]
    return PairScores(engine, reported[0], reported[1], named, by_measure)
