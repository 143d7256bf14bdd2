"""Scoring aligned pairs of sets, by best matches or by shared ancestors.

Both methods also return, for each side, a mask of the members that did not contribute.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from umlsim.arrays.blocks import blocks_by_size
from umlsim.arrays.compiled import Array, Scores, every_pair, offsets_of, spans
from umlsim.measures.scorer import BLOCK_CELLS, Scorer
from umlsim.resources.information import open_ic
from umlsim.scoring.combining import Combine, combine_cells
from umlsim.scoring.engine import Engine
from umlsim.scoring.members import Members
from umlsim.scoring.senses import best_block, best_pairs
from umlsim.snapshot.numbering import CodeArray
from umlsim.text.senses import UNKNOWN
from umlsim_common.errors import LimitExceeded
from umlsim_cypher.entry import IcEntry

MAX_CELLS_IN_A_PAIR = 100_000_000


def check_sizes(a: Members, b: Members) -> None:
    if (largest := (a.sizes * b.sizes).max(initial=0)) > MAX_CELLS_IN_A_PAIR:
        raise LimitExceeded(f"Two sets make {largest:,} pairs, and the limit is {MAX_CELLS_IN_A_PAIR:,}.")


def closest_senses(scorer: Scorer, side: Members, other: Members) -> CodeArray:
    """`side.codes`, with each ambiguous member as its one sense that is closest to the other set.

    A member stays ambiguous if none of its senses has a score.
    """
    codes = side.codes.copy()
    ambiguous = np.flatnonzero(codes < UNKNOWN)
    sets = side.set_of[ambiguous]
    sense_starts, senses = side.senses.spread(codes[ambiguous])
    member_starts, members = other.senses.spread(other.codes)
    set_starts = member_starts[other.starts]
    set_sizes = np.diff(set_starts)[sets]
    cell_counts = np.diff(sense_starts) * set_sizes
    for part in blocks_by_size(cell_counts, BLOCK_CELLS):
        sizes = set_sizes[part]
        partners = members[spans(set_starts[sets[part]], sizes)]
        own, theirs = every_pair(
            sense_starts[part.start : part.stop + 1], senses, offsets_of(sizes), partners
        )
        scores = scorer.sign * scorer.pairs(own, theirs)
        places = np.repeat(ambiguous[part], cell_counts[part])
        # Ties go by the unordered pair, so that two ambiguous members choose senses that match each other.
        order = np.lexsort((np.maximum(own, theirs), np.minimum(own, theirs), -scores, places))
        best = order[np.diff(places[order], prepend=-1) != 0]
        best = best[~np.isnan(scores[best])]
        codes[places[best]] = own[best]
    return codes


def ancestor_weights(engine: Engine, ic: str | None) -> Scores:
    """Each node's weight: its IC in SimGIC, and 1 in SimUI."""
    snapshot = engine.snapshot
    return open_ic(snapshot, snapshot.named(IcEntry, ic)) if ic else np.ones(len(snapshot.ancestry))


def shared_ancestry(engine: Engine, sides: Sequence[Members], ic: str | None) -> tuple[Scores, list[Array]]:
    """The Jaccard index of ancestors: SimUI (Gentleman 2005), or with an IC SimGIC (Pesquita et al. 2008)."""
    ancestry = engine.snapshot.ancestry
    unused = []
    weights = ancestor_weights(engine, ic)
    for side in sides:
        starts, concepts = side.senses.spread(side.codes)
        nodes = ancestry.nodes_of(concepts)
        counted = offsets_of((nodes >= 0) & ~np.isnan(weights[nodes]))
        unused.append(np.diff(counted[starts]) == 0)
    a, b = (side.closure(ancestry) for side in sides)
    shared, either = (np.asarray(part @ np.nan_to_num(weights)) for part in (a.multiply(b), a + b))
    defined = (np.diff(a.indptr) > 0) & (np.diff(b.indptr) > 0) & (either > 0)
    return shared / np.where(defined, either, np.nan), unused


def best_matches(scorer: Scorer, a: Members, b: Members, how: Combine) -> tuple[Scores, list[Array]]:
    """Score every member against every member of the other set, and combine the scores by `how`."""
    cell_counts = a.sizes * b.sizes
    scores = np.empty(len(a.sizes))
    a_best = np.full(len(a.codes), np.nan)
    b_best = np.full(len(b.codes), np.nan)
    cells_of = _Cells(scorer, a, b, int(cell_counts.sum()))
    for part in blocks_by_size(cell_counts, BLOCK_CELLS):
        bounds = slice(part.start, part.stop + 1)
        starts = a.starts[bounds], b.starts[bounds]
        combine_cells(cells_of(*starts), *starts, int(how), scorer.sign, a_best, b_best, scores[part])
    return scores, [np.isnan(a_best), np.isnan(b_best)]


class _Cells:
    """Scores pairs of members directly or, if the distinct members are few, from a precomputed matrix."""

    def __init__(self, scorer: Scorer, a: Members, b: Members, cells: int) -> None:
        self._scorer = scorer
        self._senses = (a.senses, b.senses)
        self._matrix = None
        self._a = a.codes
        self._b = b.codes
        a_places, rows = pd.factorize(a.codes)
        b_places, columns = pd.factorize(b.codes)
        if len(rows) * len(columns) < min(cells // 2, 5 * BLOCK_CELLS):
            self._matrix = best_block(scorer, *self._senses, (rows, columns))
            self._a = a_places.astype(np.int32)
            self._b = b_places.astype(np.int32)

    def __call__(self, a_starts: Array, b_starts: Array) -> Scores:
        a, b = every_pair(a_starts, self._a, b_starts, self._b)
        return (
            best_pairs(self._scorer, *self._senses, (a, b)).scores
            if self._matrix is None
            else self._matrix[a, b]
        )
