"""Every set against every set, a block of rows at a time.

Sets share most of their members. So each distinct member of the rows is scored once against the distinct
members of the columns, and its best match in each column's set is found once for a whole block.
"""

from collections.abc import Iterator
from contextlib import closing
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np

from umlsim.arrays.compiled import Array, Scores, in_parts, inlined, kernel
from umlsim.measures.scorer import Scorer
from umlsim.scoring.combining import Combine
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim_common import locations
from umlsim_common.errors import LimitExceeded

BLOCK_CELLS = 16_000_000
"""The most cells that one block's member scores and best matches may hold."""
MAX_CELLS_OF_A_SET = 250_000_000
"""The same for one very large set, which cannot be split between blocks."""
KEPT_BYTES = 2 << 30
"""The size limit of the temporary file of member scores. Scores that do not fit are recomputed."""
LANES = 16
"""The SIMD width: how many members' best matches are found at once."""
NO_SCORE = -np.inf


class FlatSets(NamedTuple):
    """Set `i` has the distinct members `members[starts[i]:starts[i + 1]]`."""

    starts: Array
    members: Array

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def part(self, sets: slice) -> "FlatSets":
        starts = self.starts[sets.start : sets.stop + 1]
        return FlatSets(starts - starts[0], self.members[starts[0] : starts[-1]])

    def factorized(self) -> tuple[ConceptArray, "FlatSets"]:
        """Dictionary-encode the members: the distinct ones, and the sets as indices into them."""
        distinct, places = np.unique(self.members, return_inverse=True)
        return distinct.astype(CONCEPT), FlatSets(self.starts.astype(np.uint64), places.astype(np.uint32))


@kernel
def _best_in_each_set(cells: Scores, columns: FlatSets, width: int, best: Scores) -> None:
    """For each row of `cells`, its greatest cell among the members of each set.

    `width` rows at a time are transposed, in cache-sized tiles, so that the inner loop is contiguous. `width`
    is an argument because LLVM unrolls a loop of constant length instead of vectorising it.
    """
    starts, members = columns
    tile = np.full((cells.shape[1], width), NO_SCORE)
    tops = np.empty((width, width))
    for first in range(0, len(cells), width):
        rows = min(width, len(cells) - first)
        for left in range(0, len(tile), width):
            for lane in range(rows):
                row = cells[first + lane]
                for member in range(np.uint64(left), np.uint64(min(left + width, len(tile)))):
                    tile[member, lane] = row[member]
        for left in range(0, best.shape[1], width):
            sets = min(width, best.shape[1] - left)
            for column in range(sets):
                for lane in range(width):
                    tops[column, lane] = NO_SCORE
                for i in range(starts[left + column], starts[left + column + 1]):
                    member = members[i]
                    for lane in range(width):
                        score = tile[member, lane]
                        top = tops[column, lane]
                        tops[column, lane] = score if score > top else top
            for lane in range(rows):
                out = best[first + lane, left:]
                for column in range(sets):
                    out[column] = tops[column, lane]


@inlined
def _add_defined(values: Scores, sums: Scores, counts: Scores) -> None:
    for i in range(len(values)):
        is_defined = values[i] > NO_SCORE
        sums[i] += values[i] if is_defined else 0.0
        counts[i] += 1.0 if is_defined else 0.0


@inlined
def _keep_greater(values: Scores, greatest: Scores) -> None:
    for i in range(len(values)):
        greatest[i] = values[i] if values[i] > greatest[i] else greatest[i]


@kernel
def _best_match_means(
    cells: Scores, best: Scores, starts: Array, members: Array, columns: FlatSets, pooled: bool, out: Scores
) -> None:
    """`cells` and `best` have a row for each of `members`."""
    best_in_row = np.empty(cells.shape[1])
    sums = np.empty(out.shape[1])
    counts = np.empty(out.shape[1])
    for row in range(len(out)):
        best_in_row[:] = NO_SCORE
        sums[:] = 0
        counts[:] = 0
        for member in members[starts[row] : starts[row + 1]]:
            _keep_greater(cells[member], best_in_row)
            _add_defined(best[member], sums, counts)
        for column in range(out.shape[1]):
            total = 0.0
            count = 0
            for i in range(columns.starts[column], columns.starts[column + 1]):
                score = best_in_row[columns.members[i]]
                if score > NO_SCORE:
                    total += score
                    count += 1
            if pooled:
                out[row, column] = (sums[column] + total) / (counts[column] + count)
            else:
                out[row, column] = (sums[column] / counts[column] + total / count) / 2


@kernel
def _maxima(best: Scores, starts: Array, members: Array, out: Scores) -> None:
    for row in range(len(out)):
        out[row] = NO_SCORE
        for member in members[starts[row] : starts[row + 1]]:
            _keep_greater(best[member], out[row])
        for column in range(out.shape[1]):
            if out[row, column] == NO_SCORE:
                out[row, column] = np.nan


@kernel
def _averages(cells: Scores, starts: Array, members: Array, columns: FlatSets, out: Scores) -> None:
    sums = np.empty(cells.shape[1])
    counts = np.empty(cells.shape[1])
    for row in range(len(out)):
        sums[:] = 0
        counts[:] = 0
        for member in members[starts[row] : starts[row + 1]]:
            _add_defined(cells[member], sums, counts)
        for column in range(out.shape[1]):
            total = 0.0
            count = 0.0
            for i in range(columns.starts[column], columns.starts[column + 1]):
                total += sums[columns.members[i]]
                count += counts[columns.members[i]]
            out[row, column] = total / count


class _MemberScores:
    """Members' scores against the columns' members, signed so that more is closer.

    Scores that a later block needs are spilled to a temporary file to save memory.
    """

    def __init__(self, scorer: Scorer, columns: ConceptArray, last_block: dict[int, int]) -> None:
        self._scorer = scorer
        self._columns = columns
        self._last_block = last_block
        self._offsets: dict[int, int] = {}
        self._end = 0
        self._file = TemporaryFile(dir=locations.snapshots())  # noqa: SIM115

    def close(self) -> None:
        self._file.close()

    def fill(self, block: int, members: ConceptArray, cells: Scores) -> None:
        is_new = np.array([member not in self._offsets for member in members.tolist()], np.bool_)
        if is_new.any():
            scores = self._scorer.block(members[is_new], self._columns)
            cells[is_new] = scores if self._scorer.sign > 0 else -scores
        for member, row, new in zip(members.tolist(), cells, is_new.tolist(), strict=True):
            if not new:
                self._file.seek(self._offsets[member])
                self._file.readinto(row.data)
            elif self._last_block[member] > block and self._end < KEPT_BYTES:
                self._offsets[member] = self._file.seek(self._end)
                self._end += self._file.write(row.data)


def _row_blocks(rows: FlatSets, most: int) -> Iterator[slice]:
    """Consecutive sets with at most `most` distinct members in all. A larger set gets a block to itself."""
    first = 0
    seen: set[int] = set()
    for row in range(rows.size):
        members = rows.members[rows.starts[row] : rows.starts[row + 1]].tolist()
        seen.update(members)
        if row > first and (len(seen) > most or row - first >= most // 4):
            yield slice(first, row)
            first = row
            seen = set(members)
    yield slice(first, rows.size)


def score_blocks(
    scorer: Scorer, rows: FlatSets, columns: FlatSets, how: Combine
) -> Iterator[tuple[slice, Scores]]:
    """The scores of each run of rows against all columns. Members are concepts; NaN is no score.

    A member with no score against the other set is left out of that pair.
    """
    column_members, columns = columns.factorized()
    width = len(column_members) + columns.size + 1
    if (largest := np.diff(rows.starts).max(initial=0)) * width > MAX_CELLS_OF_A_SET:
        raise LimitExceeded(
            f"A set has {largest:,} members. The limit here is {MAX_CELLS_OF_A_SET // width:,}."
        )
    blocks = list(_row_blocks(rows, BLOCK_CELLS // width))
    last_block: dict[int, int] = {}
    most_members = 0
    for number, block in enumerate(blocks):
        members = dict.fromkeys(rows.part(block).members.tolist(), number)
        last_block |= members
        most_members = max(most_members, len(members))

    cells = np.empty((most_members, len(column_members)))
    best = np.empty((most_members, columns.size))
    with closing(_MemberScores(scorer, column_members, last_block)) as member_scores:
        for number, block in enumerate(blocks):
            distinct, sets = rows.part(block).factorized()
            member_scores.fill(number, distinct, cells[: len(distinct)])
            scores = _combined(cells[: len(distinct)], best[: len(distinct)], sets, columns, how)
            yield block, scores if scorer.sign > 0 else 0 - scores


def _combined(cells: Scores, best: Scores, rows: FlatSets, columns: FlatSets, how: Combine) -> Scores:
    out = np.empty((rows.size, columns.size))

    def find_best(tiles: slice) -> None:
        part = slice(tiles.start * LANES, tiles.stop * LANES)
        _best_in_each_set(cells[part], columns, LANES, best[part])

    def combine(part: slice) -> None:
        starts = rows.starts[part.start : part.stop + 1]
        if how == Combine.AVERAGE:
            _averages(cells, starts, rows.members, columns, out[part])
        elif how == Combine.MAX:
            _maxima(best, starts, rows.members, out[part])
        else:
            _best_match_means(cells, best, starts, rows.members, columns, how == Combine.POOLED, out[part])

    if how != Combine.AVERAGE:
        in_parts(find_best, -(-len(cells) // LANES), 4)
    in_parts(combine, rows.size, 4)
    return out
