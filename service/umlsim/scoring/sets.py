"""How alike two sets of concepts are, and which of many sets is most like one.

A member that is unknown, or has no score against the other set, is left out and named in the note.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array, Scores
from umlsim.arrays.frames import frame_of
from umlsim.arrays.strings import joined
from umlsim.measures.hierarchy.scorers import DEFAULT_IC
from umlsim.measures.measure import MeasureLike
from umlsim.resources.sets.collection import Collection
from umlsim.scoring.alignment import shared_index
from umlsim.scoring.combining import Combine
from umlsim.scoring.engine import Engine
from umlsim.scoring.likelihood import LIKELIHOOD
from umlsim.scoring.matching import best_matches, check_sizes, closest_senses, shared_ancestry
from umlsim.scoring.members import Given, Members
from umlsim.scoring.notes import Notes, scoring_progress
from umlsim.scoring.senses import with_free_text
from umlsim_common.errors import InputError, NotFound
from umlsim_common.progress import progress

COMBINES = [*(how.name.lower() for how in Combine), "simui", "simgic"]
PAIRS_AT_ONCE = 100_000

Sets = Iterable[Iterable[object]]


class SetScores:
    """Scores set `a_sets[i]` of one side against set `b_sets[i]` of the other."""

    def __init__(self, engine: Engine, a: Given, b: Given, measure: MeasureLike, combine: str) -> None:
        if (combine := combine.lower()) not in COMBINES:
            if combine == LIKELIHOOD:
                raise InputError("The likelihood weighs a set against its collection. Use it with rank_sets.")
            raise NotFound.among("way to combine", combine, COMBINES)
        self.engine = engine
        self.measure = measure
        self.combine = combine
        self.given = (a, b)
        self.by_ancestors = combine in ("simui", "simgic")
        self.scorer = engine.scorer(measure)
        senses = [a.senses, b.senses]
        if self.by_ancestors:  # of the measure, only its IC matters
            self.measure = (
                "cmatch" if combine == "simui" else f"res:ic={self.scorer.settings.get('ic', DEFAULT_IC)}"
            )
            self.scorer = engine.scorer(self.measure)
        self.scorer, senses = with_free_text(self.scorer, *senses)
        self.members = Members.of(a, senses[0]), Members.of(b, senses[1])

    def scores(self, a_sets: Array | None = None, b_sets: Array | None = None) -> tuple[Scores, pa.Array]:
        """Each pair's score and note. By default the sets are paired in order."""
        sides = [
            side if sets is None else side.take(sets)
            for side, sets in zip(self.members, (a_sets, b_sets), strict=True)
        ]
        if not self.by_ancestors:
            check_sizes(*sides)
        notes = Notes(len(sides[0].sizes))
        for given, side, sets in zip(self.given, sides, (a_sets, b_sets), strict=True):
            self._remarks(notes, given, side, sets)
        sides = [self._one_sense_each(notes, side, other) for side, other in (sides, sides[::-1])]
        if self.by_ancestors:
            scores, unused = shared_ancestry(self.engine, sides, self.scorer.settings.get("ic"))
        else:
            scores, unused = best_matches(self.scorer, sides[0], sides[1], Combine[self.combine.upper()])
            self.refuse_infinite_means(scores, sides[0].sizes * sides[1].sizes)
        for side, left_out in zip(sides, unused, strict=True):
            if left_out.any():
                starts, codes = side.senses.spread(side.codes[left_out])
                rows = np.repeat(side.set_of[left_out], np.diff(starts))
                explained = notes.add_gaps(self.engine, self.scorer, rows, codes)
                ids = self.engine.vocabulary.ids_of(codes[~explained])
                notes.add(rows[~explained], joined(ids, " has no score against the other set"))
            notes.add(np.flatnonzero(side.sizes == 0), "a set has no known member")
        return scores, notes.column()

    def _one_sense_each(self, notes: Notes, side: Members, other: Members) -> Members:
        if not side.senses.ambiguous:
            return side
        codes = closest_senses(self.scorer, side, other)
        chosen = codes != side.codes
        ids = self.engine.vocabulary.ids_of(codes[chosen])
        notes.add(side.set_of[chosen], joined("an ambiguous member was taken as ", ids))
        return Members.distinct(side.senses, side.set_of, codes, len(side.sizes))

    def refuse_infinite_means(self, scores: Scores, member_pairs: Array) -> None:
        if self.combine != "max" and (np.isinf(scores) & (member_pairs > 1)).any():
            raise InputError(
                f"{self.measure} is infinite for a concept with itself, so sets that share one member would "
                "tie with identical sets. Use a finite measure, such as lin, cmatch or jcn:distance."
            )

    def _remarks(self, notes: Notes, given: Given, side: Members, sets: Array | None) -> None:
        if given.senses.remark_of is not None:
            own = Notes(given.count)
            own.add_remarks(given.senses, given.set_of)
            own.add_text_remarks(self.scorer, side.senses.sole(), given.set_of)
            notes.add_column(own.column() if sets is None else own.column().take(sets))

    def describe(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame.attrs = self.engine.provenance([self.measure]) | {"combine": self.combine}
        return frame


def score_sets(
    engine: Engine, a: Sets, b: Sets, measure: MeasureLike, combine: str, source: str | None
) -> pd.DataFrame:
    index = shared_index(a, b)
    given = Given.read(engine, a, source), Given.read(engine, b, source)
    if given[0].count != given[1].count:
        raise InputError(
            f"The two sides must hold equally many sets, not {given[0].count:,} and {given[1].count:,}."
        )
    job = SetScores(engine, *given, measure, combine)
    with scoring_progress(len(job.members[0].codes)):
        scores, notes = job.scores()
    return job.describe(frame_of({"score": scores, "note": notes}, index=index))


def score_set_pairs(
    engine: Engine, sets: Collection, measure: MeasureLike, combine: str
) -> Iterator[pd.DataFrame]:
    """Each set against each later one, in parts: `a`, `b`, `score` and `note`."""
    given = Given.of(sets)
    job = SetScores(engine, given, given, measure, combine)
    places = np.arange(len(sets))
    with progress("Scoring sets", len(sets) * (len(sets) - 1) // 2) as advance:
        for part in blocks(len(sets), PAIRS_AT_ONCE // max(len(sets), 1)):
            rows, b = np.nonzero(places[part, None] < places)
            a = rows + part.start
            scores, notes = job.scores(a, b)
            columns = {"a": sets.ids.take(a), "b": sets.ids.take(b), "score": scores, "note": notes}
            yield job.describe(frame_of(columns))
            advance(len(a))
