"""Every row against every column, in memory or a block at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

from umlsim.arrays.compiled import Scores
from umlsim.measures.measure import MeasureLike
from umlsim.scoring.alignment import require_order
from umlsim.scoring.engine import Engine
from umlsim.scoring.notes import member_notes, report, scoring_progress
from umlsim.scoring.senses import best_block, with_free_text
from umlsim.scoring.streamed import StreamedMatrix
from umlsim_common.progress import progress


class MatrixJob(StreamedMatrix):
    def __init__(
        self,
        engine: Engine,
        rows: Iterable[object],
        columns: Iterable[object] | None,
        measure: MeasureLike,
        source: str | None,
    ) -> None:
        self.engine = engine
        self.measure = measure
        self._given = rows, columns
        sides = [
            engine.lexicon.senses(side, source) for side in ([rows] if columns is None else [rows, columns])
        ]
        self.scorer, sides = with_free_text(engine.scorer(measure), *sides)
        self.rows = sides[0]
        self.columns = sides[-1]
        super().__init__(self.rows.texts, self.columns.texts, self.scorer.sign)
        self.notes = member_notes(engine, self.scorer, *sides)
        """Notes on the rows and columns, such as which are unknown."""
        report(self.notes)

    def made_from(self) -> dict[str, Any]:
        return self.engine.provenance([self.measure]) | {"notes": self.notes}

    def require_order(self) -> None:
        require_order(*self._given)

    def all_cells(self) -> Scores:
        """In one block, which spares a copy, and the repeated preparation of the columns."""
        with scoring_progress(self.shape[0] * self.shape[1]):
            return best_block(self.scorer, self.rows, self.columns)

    def blocks(self) -> Iterator[tuple[slice, Scores]]:
        with progress("Scoring", self.shape[0]) as advance:
            for part in self.row_blocks():
                codes = self.rows.codes[part], self.columns.codes
                yield part, best_block(self.scorer, self.rows, self.columns, codes)
                advance(part.stop - part.start)
