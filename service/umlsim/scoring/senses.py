"""Scoring texts, which may name several concepts each, or none."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array, Scores, every_pair, offsets_of
from umlsim.arrays.strings import as_texts, joined
from umlsim.measures.scorer import Scorer
from umlsim.snapshot.numbering import CodeArray, ConceptArray
from umlsim.text.senses import UNKNOWN, Senses


@dataclass(frozen=True)
class Scored:
    """Pairs, each by its most similar senses."""

    a: ConceptArray
    b: ConceptArray
    scores: Scores
    scorer: Scorer
    """The scorer that was used. It holds any free texts that `a` and `b` refer to."""

    @cached_property
    def missing(self) -> Array:
        """The rows that have no score."""
        return np.isnan(self.scores).nonzero()[0]


def with_free_text(scorer: Scorer, *sides: Senses) -> tuple[Scorer, list[Senses]]:
    """If the measure can score free text, give the unknown texts numbers in an extended scorer."""
    if not scorer.takes_text:
        return scorer, list(sides)
    unknown = [np.flatnonzero(side.codes == UNKNOWN) for side in sides]
    texts = [side.texts.take(rows).to_pylist() for side, rows in zip(sides, unknown, strict=True)]
    if not (distinct := list(dict.fromkeys(text for some in texts for text in some))):
        return scorer, list(sides)
    scorer, numbers = scorer.with_texts(distinct)
    number_of = dict(zip(distinct, numbers.tolist(), strict=True))
    problems = scorer.text_problems()
    composed = []
    for side, rows, some in zip(sides, unknown, texts, strict=True):
        codes = side.codes.copy()
        codes[rows] = [number_of[text] for text in some]
        composed.append(
            _with_problems(replace(side, codes=codes), rows, [problems.get(text) for text in some])
        )
    return scorer, composed


def _with_problems(side: Senses, rows: Array, problems: list[str | None]) -> Senses:
    """Add to the remarks on unknown texts why the measure could not read them either."""
    rows = rows[np.array([problem is not None for problem in problems], np.bool_)]
    if not len(rows) or side.remarks is None or side.remark_of is None:
        return side
    reasons = as_texts([problem for problem in problems if problem is not None])
    longer = joined(side.remarks.take(side.remark_of[rows]), ", and ", reasons)
    remark_of = side.remark_of.copy()
    remark_of[rows] = len(side.remarks) + np.arange(len(rows))
    return replace(side, remark_of=remark_of, remarks=pa.concat_arrays([side.remarks, longer]))


def best_pairs(
    scorer: Scorer, a: Senses, b: Senses, codes: tuple[CodeArray, CodeArray] | None = None
) -> Scored:
    """Score row by row, or the given `codes` of the two sides. Ties between senses go to the smallest ids."""
    a_codes, b_codes = codes or (a.codes, b.codes)
    a_best = a.sole(a_codes)
    b_best = b.sole(b_codes)
    scores = scorer.pairs(a_best, b_best)
    if not (a.ambiguous or b.ambiguous):
        return Scored(a_best, b_best, scores, scorer)
    rows = np.flatnonzero((a_codes < UNKNOWN) | (b_codes < UNKNOWN))
    # A term can have hundreds of senses, so a pair that recurs is tried once.
    pair = a_codes[rows].astype(np.int64) << 32 | b_codes[rows].view(np.uint32)
    _, first, place = np.unique(pair, return_index=True, return_inverse=True)
    a_starts, a_all = a.spread(a_codes[rows[first]])
    b_starts, b_all = b.spread(b_codes[rows[first]])
    a_tried, b_tried = every_pair(a_starts, a_all, b_starts, b_all)
    tried = scorer.pairs(a_tried, b_tried)
    counts = np.diff(a_starts) * np.diff(b_starts)
    best_first = np.lexsort((-scorer.sign * tried, np.repeat(np.arange(len(first)), counts)))  # NaN last
    best = best_first[offsets_of(counts)[:-1]][place]
    a_best = a_best.copy()
    b_best = b_best.copy()
    a_best[rows] = a_tried[best]
    b_best[rows] = b_tried[best]
    scores[rows] = tried[best]
    return Scored(a_best, b_best, scores, scorer)


def best_block(
    scorer: Scorer, rows: Senses, columns: Senses, codes: tuple[CodeArray, CodeArray] | None = None
) -> Scores:
    """Every row against every column, each cell by its most similar senses."""
    row_codes, column_codes = codes or (rows.codes, columns.codes)
    row_starts, row_all = rows.spread(row_codes)
    column_starts, column_all = columns.spread(column_codes)
    block = scorer.block(row_all, column_all)
    closest = np.fmax if scorer.sign > 0 else np.fmin
    if len(row_all) > len(row_codes):
        block = closest.reduceat(block, row_starts[:-1], axis=0)
    if len(column_all) > len(column_codes):
        block = closest.reduceat(block, column_starts[:-1], axis=1)
    return block
