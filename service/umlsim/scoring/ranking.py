"""Ranking a collection's sets for each of many queries, as diseases for a cohort of patients."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array, Scores
from umlsim.arrays.frames import frame_of
from umlsim.arrays.ranking import best_of_rows, check_k
from umlsim.arrays.strings import TEXT, joined
from umlsim.io.annotations import HPO_FORMATS
from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim.resources.sets.collection import Collection
from umlsim.scoring.engine import Engine
from umlsim.scoring.likelihood import LIKELIHOOD, Likelihood
from umlsim.scoring.members import Given, Members
from umlsim.scoring.notes import Notes, member_notes, report
from umlsim.scoring.set_matrix import ChosenSets, SetMatrix
from umlsim.scoring.streamed import CELLS_AT_ONCE
from umlsim.text.senses import UNKNOWN
from umlsim_common.errors import InputError
from umlsim_common.progress import progress

DEFAULT_COMBINE = "bma"


def chosen_method(sets: Collection, measure: Any, combine: str | None) -> tuple[Any, str]:
    """The measure and the way to combine, with their defaults. `LIKELIHOOD` has no measure."""
    if measure is None and combine is None and sets.format in HPO_FORMATS:
        return None, LIKELIHOOD
    combine = (combine or DEFAULT_COMBINE).lower()
    if combine != LIKELIHOOD:
        return DEFAULT_MEASURE if measure is None else measure, combine
    if measure is not None:
        raise InputError("The likelihood uses frequencies, not a measure. Leave the measure out.")
    return None, LIKELIHOOD


class _ByMeasure(SetMatrix):
    """Scores and notes from a measure of concepts."""

    def __init__(
        self, engine: Engine, queries: Collection, sets: Collection, measure: Any, combine: str
    ) -> None:
        super().__init__(engine, ChosenSets.of(queries), ChosenSets.of(sets), measure, combine)
        self.provenance = engine.provenance([self.pairwise.measure])

    def _notes(self) -> list[str]:
        """No matrix-wide notes: each row of a ranking has its own."""
        return []

    def row_notes(self, queries: Array, sets: Array, scores: Scores) -> pa.Array:
        return self.pairwise.scores(queries, sets)[1]

    def query_notes(self) -> list[str]:
        return member_notes(self.engine, self.scorer, self.pairwise.members[0].senses)


class _ByLikelihood:
    sign = 1.0

    def __init__(self, engine: Engine, queries: Given, sets: Collection) -> None:
        self._likelihood = Likelihood.of(engine, sets)
        self._queries = Members.of(queries, queries.senses)
        self._remarks = _member_notes(engine, queries)
        self._query_notes = self._remarks.column()
        self._set_notes = sets.derived(_member_notes, lambda: _member_notes(engine, Given.of(sets)).column())
        self._queries_at_once = max(1, CELLS_AT_ONCE // len(sets))
        self.provenance = engine.provenance([])

    def blocks(self) -> Iterator[tuple[slice, Scores]]:
        count = len(self._query_notes)
        if count <= self._queries_at_once:  # a progress bar would cost more than the work
            yield slice(0, count), self._likelihood.scores(self._queries)
            return
        with progress("Ranking", count) as advance:
            for part in blocks(count, self._queries_at_once):
                yield part, self._likelihood.scores(self._queries.take(np.arange(part.start, part.stop)))
                advance(part.stop - part.start)

    def row_notes(self, queries: Array, sets: Array, scores: Scores) -> pa.Array:
        notes = Notes(len(queries))
        notes.add_column(self._query_notes.take(queries))
        notes.add_column(self._set_notes.take(sets))
        notes.add(np.flatnonzero(scores == 0), "no sign matches")
        return notes.column()

    def query_notes(self) -> list[str]:
        return self._remarks.distinct()


def _member_notes(engine: Engine, given: Given) -> Notes:
    """For each set, its members that are unknown, retired or outside the taxonomy."""
    notes = Notes(given.count)
    notes.add_remarks(given.senses, given.set_of)
    codes = given.senses.codes
    nodes = engine.snapshot.ancestry.nodes_of(given.senses.sole())
    outside = np.flatnonzero((codes >= 0) & (nodes < 0))
    ids = engine.vocabulary.ids_of(codes[outside])
    notes.add(given.set_of[outside], joined(ids, " is outside the taxonomy"))
    is_used = (nodes >= 0) | (codes < UNKNOWN)
    is_empty = np.bincount(given.set_of[is_used], minlength=given.count) == 0
    notes.add(np.flatnonzero(is_empty), "a set has no known member")
    return notes


class Ranking:
    """The best sets for each query: best first, and then by id."""

    def __init__(
        self,
        engine: Engine,
        queries: Collection,
        sets: Collection,
        measure: Any,
        combine: str | None,
        k: int | None,
    ) -> None:
        if k is not None:
            check_k(k)
        if not len(sets) or not len(queries):
            raise InputError(f"There are no sets to rank{' for' if len(sets) else ''}.")
        self._engine = engine
        self._queries = queries
        self._sets = sets
        self._k = min(k or len(sets), len(sets))
        self._by_id = sets.derived("by id", lambda: pc.sort_indices(sets.ids).to_numpy().astype(np.int64))
        self._places_by_id = sets.derived("places", lambda: np.argsort(self._by_id).astype(np.int32))
        measure, self._combine = chosen_method(sets, measure, combine)
        self._method = (
            _ByLikelihood(engine, Given.of(queries), sets)
            if self._combine == LIKELIHOOD
            else _ByMeasure(engine, queries, sets, measure, self._combine)
        )
        self._is_scored = np.zeros(len(sets), np.bool_)

    def frame(self) -> pd.DataFrame:
        frames = list(self.parts())
        frame = frames[0] if len(frames) == 1 else pd.concat(frames, ignore_index=True)
        frame.attrs = frames[0].attrs | {"notes": self._notes()}
        return frame

    def parts(self) -> Iterator[pd.DataFrame]:
        """A few queries' rows at a time, so that memory does not grow with the cohort."""
        for part, block in self._method.blocks():
            yield self._rows(np.arange(part.start, part.stop), block)
        report(self._notes())

    def _notes(self) -> list[str]:
        notes = [*self._queries.notes, *self._method.query_notes()]
        # HPO files always drop inheritance and onset terms, which needs no warning.
        if self._sets.format not in HPO_FORMATS:
            notes += self._sets.notes
        if unscored := np.count_nonzero(~self._is_scored):
            notes.append(f"sets with no score: {unscored:,}")
        return list(dict.fromkeys(notes))

    def _rows(self, queries: Array, block: Scores) -> pd.DataFrame:
        self._is_scored |= ~np.isnan(block).all(axis=0)
        best, scores = best_of_rows(block, self._k, self._method.sign, self._places_by_id)

        # A query that no set has a score for keeps one row, whose note says why.
        rows, places = np.nonzero((best >= 0) | (np.arange(self._k) == 0))
        is_blank = best[rows, places] < 0
        sets = self._by_id[best[rows, places]]
        shown = pa.array(sets, mask=is_blank)
        notes = self._method.row_notes(queries[rows], sets, scores[rows, places])
        if is_blank.any():
            own = _member_notes(self._engine, Given.of(self._queries.take(queries[rows[is_blank]]))).column()
            reasons = pc.if_else(pc.equal(own, ""), pa.scalar("no set has a score against it", TEXT), own)
            notes = pc.replace_with_mask(notes, pa.array(is_blank), reasons)
        frame = frame_of(
            {
                "query": self._queries.ids.take(queries[rows]),
                "rank": places + 1,
                "id": self._sets.ids.take(shown),
                "name": self._sets.names.take(shown),
                "score": scores[rows, places],
                "note": notes,
            }
        )
        frame.attrs = self._method.provenance | {"combine": self._combine}
        return frame
