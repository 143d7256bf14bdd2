"""Every row against every column, in memory or a block at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from umlsim.arrays.compiled import Scores
from umlsim.arrays.frames import frame_of
from umlsim.arrays.strings import text_column
from umlsim.measures.registry import MeasureLike
from umlsim.measures.scorer import BLOCK_CELLS
from umlsim.scoring.alignment import require_order
from umlsim.scoring.engine import Engine
from umlsim.scoring.notes import member_notes, report
from umlsim.scoring.senses import best_block, with_free_text
from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.locations import expanded
from umlsim_common.progress import progress

MAX_CELLS_IN_MEMORY = 500_000_000
MAX_CELLS = 10**12


class MatrixJob:
    def __init__(
        self,
        engine: Engine,
        rows: Iterable[object],
        columns: Iterable[object] | None,
        measure: MeasureLike,
        source: str | None,
    ) -> None:
        self.engine, self.measure = engine, measure
        self._given = rows, columns
        sides = [
            engine.lexicon.senses(side, source) for side in ([rows] if columns is None else [rows, columns])
        ]
        self.scorer, sides = with_free_text(engine.scorer(measure), *sides)
        self.rows, self.columns = sides[0], sides[-1]
        self.shape = len(self.rows), len(self.columns)
        self.notes = member_notes(engine, self.scorer, *sides)
        """What needs saying about the rows and columns, such as which are unknown."""
        if (cells := self.shape[0] * self.shape[1]) > MAX_CELLS:
            raise LimitExceeded(
                f"A matrix of {cells:,} cells is past the limit of {MAX_CELLS:,}. Try `nearest`."
            )
        report(self.notes)

    def _described(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame.attrs = self.engine.provenance([self.measure]) | {"notes": self.notes}
        return frame

    def _check_memory(self, cells: int) -> None:
        if cells > MAX_CELLS_IN_MEMORY:
            raise LimitExceeded(
                f"Over {MAX_CELLS_IN_MEMORY:,} cells are too many to hold. Give an output file."
            )

    def _square(self, part: slice, block: Scores) -> pd.DataFrame:
        index, columns = (
            pd.Index(text_column(texts)) for texts in (self.rows.texts[part], self.columns.texts)
        )
        return pd.DataFrame(block, index, columns, copy=False)

    def whole(self) -> pd.DataFrame:
        self._check_memory(self.shape[0] * self.shape[1])
        return self._described(self._square(slice(None), best_block(self.scorer, self.rows, self.columns)))

    def blocks(self) -> Iterator[tuple[slice, Scores]]:
        step = max(1, BLOCK_CELLS // 2 // max(self.shape[1], 1))
        with progress("Scoring", self.shape[0]) as advance:
            for first in range(0, max(self.shape[0], 1), step):
                part = slice(first, first + step)
                yield (
                    part,
                    best_block(
                        self.scorer, self.rows, self.columns, (self.rows.codes[part], self.columns.codes)
                    ),
                )
                advance(step)

    def square_parts(self) -> Iterator[pd.DataFrame]:
        """The matrix as people read it, with each row's text in a first column that has no name."""
        for part, block in self.blocks():
            yield self._square(part, block).reset_index(names="", allow_duplicates=True)

    def long_parts(self, above: float | None) -> Iterator[pd.DataFrame]:
        """A row per cell, as `a`, `b` and `score`. With `above`, only the cells that are closer than that."""
        sign = self.scorer.sign
        for part, block in self.blocks():
            rows, columns = np.nonzero(
                np.ones(block.shape, np.bool_) if above is None else sign * block > sign * above
            )
            a, b = self.rows.texts[part].take(rows), self.columns.texts.take(columns)
            yield frame_of({"a": a, "b": b, "score": block[rows, columns]})

    def cells_above(self, above: float) -> pd.DataFrame:
        parts, cells = [], 0
        for part in self.long_parts(above):
            parts.append(part)
            self._check_memory(cells := cells + 6 * len(part))  # a row takes about six cells' room
        return self._described(pd.concat(parts, ignore_index=True))

    def write(self, output: Path | None, above: float | None, format: str | None = None) -> None:
        """`.npy` is the bare square. Parquet, and anything with `above`, is long. The rest are square."""
        from umlsim.io.destination import destination
        from umlsim.io.writing import choose_format, write_blocks

        if not output or output.suffix.lower() != ".npy":
            long = above is not None or choose_format(format, output) in ("parquet", "json")
            write_blocks(self.long_parts(above) if long else self.square_parts(), format, output)
            return
        if above is not None:
            raise InputError("A .npy file holds every cell. Write to .parquet to keep only some.")
        require_order(*self._given)  # the file has no labels
        with destination(expanded(output)) as file:
            np.lib.format.write_array_header_1_0(
                file, {"descr": "<f8", "fortran_order": False, "shape": self.shape}
            )
            for _, block in self.blocks():
                file.write(block.astype("<f8", copy=False).ravel().data)
