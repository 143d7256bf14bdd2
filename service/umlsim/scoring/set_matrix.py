"""Every set of a collection against every other, and each set's nearest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Scores, offsets_of
from umlsim.arrays.frames import frame_of
from umlsim.arrays.ranking import best_of_rows, check_k
from umlsim.arrays.strings import as_texts
from umlsim.measures.measure import MeasureLike
from umlsim.resources.sets.collection import Collection
from umlsim.scoring.combining import Combine
from umlsim.scoring.edges import Edges
from umlsim.scoring.engine import Engine
from umlsim.scoring.matching import ancestor_weights
from umlsim.scoring.members import Given, Members
from umlsim.scoring.notes import member_notes, report
from umlsim.scoring.set_blocks import FlatSets, score_blocks
from umlsim.scoring.sets import SetScores
from umlsim.scoring.streamed import StreamedMatrix
from umlsim.text.senses import UNKNOWN
from umlsim_common.errors import InputError, NotFound, UmlsimError
from umlsim_common.progress import progress


@dataclass(frozen=True)
class ChosenSets:
    """Some or all of a collection's sets."""

    whole: Collection
    positions: Array
    sets: Collection

    @classmethod
    def of(cls, whole: Collection, only: Iterable[object] | None = None) -> "ChosenSets":
        """`only` has ids, names or gene symbols. Its order is kept, and a repeat counts once.

        A list of genes mostly has some without annotations. Those are left out, and named in the notes.
        """
        if only is None:
            return cls(whole, np.arange(len(whole)), whole)
        positions, failures = _positions(whole, as_texts([only] if isinstance(only, str) else list(only)))
        if failures and not len(positions):
            raise failures[0]
        notes = tuple(f"left out: {str(failure).rstrip('.')}" for failure in failures)
        return cls(whole, positions, replace(whole.take(positions), notes=notes))


def _positions(sets: Collection, texts: pa.Array) -> tuple[Array, list[UmlsimError]]:
    """Exact ids, and names that only one set has, are matched in bulk. `find` takes the rest."""
    names = sets.names.to_pandas()
    sole_names = pa.array(names.mask(names.duplicated(keep=False)), sets.names.type)
    exact = pc.coalesce(pc.index_in(texts, sets.ids), pc.index_in(texts, sole_names))
    positions = []
    failures: list[UmlsimError] = []
    for text, position in zip(texts.to_pylist(), exact.to_pylist(), strict=True):
        try:
            positions.append(sets.find(text) if position is None else position)
        except (NotFound, InputError) as failure:
            failures.append(failure)
    return pd.unique(np.array(positions, np.int64)), failures


def labels_of(sets: Collection, labels: str) -> pa.Array:
    """Ids or names. A name that several sets have is followed by the id, so that labels stay distinct."""
    if labels == "id":
        return sets.ids
    if labels != "name":
        raise InputError(f"Sets are labelled by `id` or `name`, not by {labels!r}.")
    names = sets.names.to_pandas()
    return as_texts(names.mask(names.duplicated(keep=False), names + " (" + sets.ids.to_pandas() + ")"))


class SetMatrix(StreamedMatrix):
    """Its cells equal the scores of `score_sets`."""

    def __init__(
        self,
        engine: Engine,
        rows: ChosenSets,
        columns: ChosenSets,
        measure: MeasureLike,
        combine: str,
        labels: str = "id",
    ) -> None:
        self.engine = engine
        self.rows = rows
        self.columns = columns
        self.pairwise = SetScores(engine, Given.of(rows.sets), Given.of(columns.sets), measure, combine)
        self.scorer = self.pairwise.scorer
        super().__init__(labels_of(rows.sets, labels), labels_of(columns.sets, labels), self.scorer.sign)
        self.notes = self._notes()
        report(self.notes)

    def _notes(self) -> list[str]:
        sides = self.pairwise.members
        notes = [*self.rows.sets.notes, *self.rows.whole.notes, *self.columns.whole.notes]
        for side, labels in zip(sides, (self.row_labels, self.column_labels), strict=True):
            empty = labels.take(np.flatnonzero(side.sizes == 0)).to_pylist()
            notes += [f"the set {label} has no known member" for label in empty]
        notes += member_notes(self.engine, self.scorer, *(side.senses for side in sides))
        return list(dict.fromkeys(notes))

    def made_from(self) -> dict[str, Any]:
        provenance = self.engine.provenance([self.pairwise.measure])
        return provenance | {"combine": self.pairwise.combine, "notes": self.notes}

    def blocks(self) -> Iterator[tuple[slice, Scores]]:
        rows, columns = self.pairwise.members
        is_ambiguous_row = _has_ambiguous_member(rows)
        is_ambiguous_column = _has_ambiguous_member(columns)
        with progress("Scoring sets", self.shape[0]) as advance:
            for part, block in self._by_ancestors() if self.pairwise.by_ancestors else self._by_members():
                if is_ambiguous_row[part].any() or is_ambiguous_column.any():
                    # The sense of an ambiguous member depends on the other set, so these go pair by pair.
                    a, b = np.nonzero(is_ambiguous_row[part, None] | is_ambiguous_column)
                    block[a, b] = self.pairwise.scores(a + part.start, b)[0]
                yield part, block
                advance(len(block))

    def _by_members(self) -> Iterator[tuple[slice, Scores]]:
        rows, columns = self.pairwise.members
        for part, block in score_blocks(
            self.scorer, _flat(rows), _flat(columns), Combine[self.pairwise.combine.upper()]
        ):
            if np.isinf(block).any():
                self.pairwise.refuse_infinite_means(block, np.outer(rows.sizes[part], columns.sizes))
            yield part, block

    def _by_ancestors(self) -> Iterator[tuple[slice, Scores]]:
        """SimUI and SimGIC: the weight of the shared ancestors is a product of two matrices."""
        from scipy.sparse import csr_array

        ancestry = self.engine.snapshot.ancestry
        weights = np.nan_to_num(ancestor_weights(self.engine, self.scorer.settings.get("ic")))
        closures = [side.closure(ancestry) for side in self.pairwise.members]
        rows, columns = closures
        row_totals, column_totals = (
            np.where(np.diff(side.indptr), np.asarray(side @ weights), np.nan) for side in closures
        )
        weighted = csr_array(columns.multiply(weights).T)
        for part in self.row_blocks():
            shared = (rows[part] @ weighted).toarray()
            with np.errstate(invalid="ignore"):
                scores = shared / (row_totals[part, None] + column_totals - shared)
            yield part, np.minimum(scores, 1)  # rounding can pass 1

    def nearest_parts(self, k: int, above: float | None) -> Iterator[Edges]:
        """Each row's `k` closest other sets, as places among the rows and columns. Ties go by id."""
        check_k(k)
        column_ids = self.columns.sets.ids
        by_id = pc.sort_indices(column_ids).to_numpy().astype(np.int32)
        id_ranks = np.argsort(by_id).astype(np.int32)
        own_ranks = np.full(self.shape[0], -1, np.int32)
        if self.rows.whole is self.columns.whole:
            own_ranks[:] = pc.index_in(self.rows.sets.ids, column_ids.take(by_id)).fill_null(-1)
        for part, block in self.blocks():
            found, scores = best_of_rows(
                block, max(1, min(k, self.shape[1])), self.sign, id_ranks, own_ranks[part]
            )
            row, place = np.nonzero(found >= 0 if above is None else self.sign * scores > self.sign * above)
            a = (row + part.start).astype(np.int32)
            yield Edges(a, by_id[found[row, place]], scores[row, place], place + 1)

    def nearest_frame(self, edges: Edges) -> pd.DataFrame:
        a = self.row_labels.take(edges.a)
        b = self.column_labels.take(edges.b)
        return self.described(frame_of({"a": a, "b": b, "rank": edges.ranks, "score": edges.scores}))


def _has_ambiguous_member(sets: Members) -> Array:
    return np.bincount(sets.set_of[sets.codes < UNKNOWN], minlength=len(sets.sizes)) > 0


def _flat(sets: Members) -> FlatSets:
    """The sets in CSR form, without their ambiguous members."""
    is_sole = sets.codes >= 0
    return FlatSets(offsets_of(is_sole)[sets.starts], sets.codes[is_sole])
