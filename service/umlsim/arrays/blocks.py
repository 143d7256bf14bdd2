"""Matrices too large for memory: made a block of rows at a time, and mapped from a temporary file."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile

import numpy as np

from umlsim.arrays.compiled import Array, offsets_of
from umlsim_common import locations

ROWS = 5_000


def blocks(size: int, rows: int = ROWS) -> Iterator[slice]:
    """Slices that cover `range(size)`. There is always one, so that an empty result keeps its width."""
    rows = max(rows, 1)
    for first in range(0, max(size, 1), rows):
        yield slice(first, min(first + rows, size))


def blocks_by_size(sizes: Array, limit: int) -> Iterator[slice]:
    """As `blocks`, for rows of unequal sizes. A block's sizes add up to at most `limit`, or it is one row."""
    starts = offsets_of(sizes.astype(np.int64))
    first = 0
    while True:
        fitting = int(np.searchsorted(starts, starts[first] + limit, "right")) - 1
        end = min(max(fitting, first + 1), first + ROWS, len(sizes))
        yield slice(first, end)
        if end == len(sizes):
            return
        first = end


def on_disk(parts: Iterable[Array]) -> Array:
    """The parts stacked, as a writable array whose file goes when it does."""
    # The file is in the home because the temporary folder is often small, or is itself memory.
    with TemporaryFile(dir=locations.snapshots()) as file:
        rows = 0
        for part in parts:
            file.write(part.tobytes())  # unlike a write to a map, this reports a full disk as an error
            rows += len(part)
        if not file.tell():
            return np.zeros((rows, part.shape[1]), part.dtype)
        file.flush()
        return np.asarray(np.memmap(file, part.dtype, "r+", shape=(rows, part.shape[1])))
