"""The `note` column: why a row has no score, or how its texts were understood."""

from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array
from umlsim.arrays.strings import TEXT, joined
from umlsim.measures.hierarchy.scorers import OUTSIDE
from umlsim.measures.scorer import Scorer
from umlsim.scoring.engine import Engine
from umlsim.snapshot.numbering import ConceptArray
from umlsim.text.senses import Senses
from umlsim_common.errors import ScoreWarning
from umlsim_common.progress import progress, warn

CONCEPTS_SAMPLED = 1_000
NOTES_SHOWN = 20
SCORES_WORTH_PROGRESS = 20_000


class Notes:
    """Collects remarks sparsely, so that rows without one cost nothing."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._rows: list[Array] = []
        self._texts: list[pa.Array] = []

    def add(self, rows: Array, texts: pa.Array | str) -> None:
        if len(rows):
            self._rows.append(rows)
            self._texts.append(
                pa.repeat(pa.scalar(texts, TEXT), len(rows)) if isinstance(texts, str) else texts
            )

    def add_column(self, column: pa.Array) -> None:
        """Add a note for each row. Empty ones are skipped."""
        rows = np.flatnonzero(pc.binary_length(column))
        self.add(rows, column.take(rows))

    def add_remarks(self, senses: Senses, row_of: Array | None = None) -> None:
        """Add the look-up's remarks. `row_of` maps each text to its row; by default, text i is row i."""
        if senses.remark_of is not None and senses.remarks is not None:
            places = np.flatnonzero(senses.remark_of >= 0)
            self.add(
                places if row_of is None else row_of[places], senses.remarks.take(senses.remark_of[places])
            )

    def add_text_remarks(self, scorer: Scorer, numbers: ConceptArray, row_of: Array | None = None) -> None:
        """How the scorer read free text. `row_of` is as in `add_remarks`."""
        if scorer.takes_text:
            for places, remarks in scorer.text_remarks(numbers):
                self.add(places if row_of is None else row_of[places], remarks)

    def add_gaps(self, engine: Engine, scorer: Scorer, rows: Array, concepts: ConceptArray) -> Array:
        """Note why each row's concept has no score. Returns a mask of those explained, or unknown."""
        explained = concepts < 0
        known = np.flatnonzero(~explained & (concepts < scorer.size))
        for reason, lacking in scorer.gaps(concepts[known]).items():
            places = known[lacking & ~explained[known]]
            self.add(rows[places], joined(engine.vocabulary.ids_of(concepts[places]), f" {reason}"))
            explained[places] = True
        return explained

    def distinct(self) -> list[str]:
        """Each remark once, whatever its rows, in the order of its first row."""
        if not self._rows:
            return []
        by_row = np.argsort(np.concatenate(self._rows), kind="stable")
        return list(pa.concat_arrays(self._texts).take(by_row).unique().to_pylist())

    def column(self) -> pa.LargeStringArray:
        """Each row's distinct remarks in the order that they came, or the empty string."""
        if not self._rows:
            return pa.Array.from_buffers(
                TEXT, self.size, [None, pa.py_buffer(np.zeros(self.size + 1, np.int64)), pa.py_buffer(b"")]
            )
        rows = np.concatenate(self._rows).astype(np.int64)
        texts = pa.concat_arrays(self._texts)
        distinct = np.sort(
            np.unique(rows << 32 | texts.dictionary_encode().indices.to_numpy(), return_index=True)[1]
        )
        order = distinct[np.argsort(rows[distinct], kind="stable")]
        starts = np.r_[0, np.cumsum(np.bincount(rows[order], minlength=self.size))]
        return pc.binary_join(pa.LargeListArray.from_arrays(starts, texts.take(order)), pa.scalar("; ", TEXT))


def coverage_hint(engine: Engine, scorer: Scorer, concepts: ConceptArray) -> str:
    """Which source's taxonomy would cover the most of those concepts that are outside this one."""
    known = np.unique(concepts[(concepts >= 0) & (concepts < scorer.size)])
    outside = known[scorer.gaps(known).get(OUTSIDE, np.zeros(len(known), np.bool_))]
    if not len(outside):
        return ""
    kinds = [kind.split("|") for kind in engine.vocabulary.entry.relation_kinds]
    others = {source for source, rel, _ in kinds if rel == "CHD"} - set(engine.snapshot.entry.sources)
    term_sources = engine.vocabulary.concepts["term_sources"]
    sample = outside[:: 1 + len(outside) // CONCEPTS_SAMPLED].tolist()
    covers = Counter(
        source
        for c in sample
        for source in sorted(others.intersection("|".join(term_sources[c].as_py()).split("|")))
    )
    hint = f" Concepts outside the {engine.snapshot.entry}: {len(outside):,}."
    for source, count in covers.most_common(1):
        hint += f" A taxonomy of the source {source} would cover {count / len(sample):.0%} of them."
    return hint


def member_notes(engine: Engine, scorer: Scorer, *sides: Senses) -> list[str]:
    """The distinct notes on lists of concepts, for results that have no note column."""
    distinct_notes: list[str] = []
    for side in sides:
        notes = Notes(len(side))
        concepts = side.sole()
        notes.add_remarks(side)
        notes.add_gaps(engine, scorer, np.arange(len(side)), concepts)
        notes.add_text_remarks(scorer, concepts)
        distinct_notes += filter(None, notes.column().unique().to_pylist())
    return list(dict.fromkeys(distinct_notes))


def scoring_progress(scores: int) -> AbstractContextManager[object]:
    """Show that one call is at work, unless its scores are too few to keep a slow measure busy."""
    return progress("Scoring", None) if scores >= SCORES_WORTH_PROGRESS else nullcontext()


def report(notes: Sequence[str]) -> None:
    """Tell the user the first few of a result's notes."""
    if notes:
        more = f"; and {len(notes) - NOTES_SHOWN:,} more" if len(notes) > NOTES_SHOWN else ""
        warn(f"Note: {'; '.join(notes[:NOTES_SHOWN])}{more}.", ScoreWarning)
