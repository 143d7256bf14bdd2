"""A matrix that is computed a block of rows at a time, and the forms in which it is returned or written."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Scores
from umlsim.arrays.frames import frame_of
from umlsim.arrays.strings import text_column
from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.locations import expanded

MAX_CELLS_IN_MEMORY = 500_000_000
CELLS_AT_ONCE = 2_000_000
MAX_CELLS = 10**12
CELLS_IN_A_LONG_ROW = 6
"""A row of a long table takes about as much memory as this many cells."""


class StreamedMatrix(ABC):
    def __init__(self, row_labels: pa.Array, column_labels: pa.Array, sign: float) -> None:
        self.row_labels = row_labels
        self.column_labels = column_labels
        self.sign = sign
        self.shape = len(row_labels), len(column_labels)
        if (cells := self.shape[0] * self.shape[1]) > MAX_CELLS:
            raise LimitExceeded(
                f"A matrix of {cells:,} cells is past the limit of {MAX_CELLS:,}. Try `nearest`."
            )

    @abstractmethod
    def blocks(self) -> Iterator[tuple[slice, Scores]]:
        """Each run of rows, with its scores against all columns. There is always at least one."""

    @abstractmethod
    def made_from(self) -> dict[str, Any]:
        """The `attrs` of a result."""

    def require_order(self) -> None:  # noqa: B027
        """Refuse rows or columns that have no order, before writing a file that has no labels."""

    def row_blocks(self) -> Iterator[slice]:
        return blocks(self.shape[0], CELLS_AT_ONCE // max(self.shape[1], 1))

    def all_cells(self) -> Scores:
        cells = np.empty(self.shape)
        for rows, block in self.blocks():
            cells[rows] = block
        return cells

    def described(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame.attrs.update(self.made_from())
        return frame

    def _check_memory(self, cells: int) -> None:
        if cells > MAX_CELLS_IN_MEMORY:
            raise LimitExceeded(
                f"Over {MAX_CELLS_IN_MEMORY:,} cells are too many to hold. Give an output file."
            )

    def _square(self, rows: slice, block: Scores) -> pd.DataFrame:
        index = pd.Index(text_column(self.row_labels[rows]))
        return pd.DataFrame(block, index, pd.Index(text_column(self.column_labels)), copy=False)

    def collect(self) -> pd.DataFrame:
        self._check_memory(self.shape[0] * self.shape[1])
        return self.described(self._square(slice(None), self.all_cells()))

    def square_parts(self) -> Iterator[pd.DataFrame]:
        """The matrix as people read it, with each row's label in a first column that has no name."""
        for rows, block in self.blocks():
            yield self._square(rows, block).reset_index(names="", allow_duplicates=True)

    def long_parts(self, above: float | None) -> Iterator[pd.DataFrame]:
        """A row per cell, as `a`, `b` and `score`. With `above`, only the cells that are closer than that."""
        for part, block in self.blocks():
            kept = np.ones(block.shape, np.bool_) if above is None else self.sign * block > self.sign * above
            rows, columns = np.nonzero(kept)
            a = self.row_labels[part].take(rows)
            yield frame_of({"a": a, "b": self.column_labels.take(columns), "score": block[rows, columns]})

    def cells_above(self, above: float) -> pd.DataFrame:
        parts = []
        cells = 0
        for part in self.long_parts(above):
            parts.append(part)
            cells += CELLS_IN_A_LONG_ROW * len(part)
            self._check_memory(cells)
        return self.described(pd.concat(parts, ignore_index=True))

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
        self.require_order()
        with destination(expanded(output)) as file, ThreadPoolExecutor(1) as writer:
            np.lib.format.write_array_header_1_0(
                file, {"descr": "<f8", "fortran_order": False, "shape": self.shape}
            )
            written = writer.submit(file.write, b"")
            for _, block in self.blocks():  # each is written while the next is computed
                written.result()
                written = writer.submit(file.write, block.astype("<f8", copy=False).ravel().data)
            written.result()
