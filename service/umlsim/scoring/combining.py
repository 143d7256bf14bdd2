"""From the scores of two sets' members to one score."""

from enum import IntEnum

import numpy as np

from umlsim.arrays.compiled import Array, Scores, kernel


class Combine(IntEnum):
    BMA = 0
    """The mean of the two directions' mean best matches."""
    POOLED = 1
    """The mean of all members' best matches."""
    MAX = 2
    AVERAGE = 3


@kernel
def combine_cells(
    cells: Scores,
    a_starts: Array,
    b_starts: Array,
    how: int,
    sign: float,
    a_best: Scores,
    b_best: Scores,
    out: Scores,
) -> None:
    """Combine each pair of sets' cells, ignoring NaN. Fills `a_best` and `b_best`, which start as NaN."""
    cell = 0
    for pair in range(len(out)):
        total = 0.0
        defined = 0
        for i in range(a_starts[pair], a_starts[pair + 1]):
            best = np.nan
            for j in range(b_starts[pair], b_starts[pair + 1]):
                score = sign * cells[cell]
                cell += 1
                best = np.fmax(best, score)
                b_best[j] = np.fmax(b_best[j], score)
                if score == score:  # not NaN
                    total += score
                    defined += 1
            a_best[i] = best
        a_sum = 0.0
        a_count = 0
        b_sum = 0.0
        b_count = 0
        top = np.nan
        for best in a_best[a_starts[pair] : a_starts[pair + 1]]:
            if best == best:
                a_sum += best
                a_count += 1
                top = np.fmax(top, best)
        for best in b_best[b_starts[pair] : b_starts[pair + 1]]:
            if best == best:
                b_sum += best
                b_count += 1
        if not defined:
            out[pair] = np.nan
        elif how == Combine.BMA:
            out[pair] = sign * (a_sum / a_count + b_sum / b_count) / 2
        elif how == Combine.POOLED:
            out[pair] = sign * (a_sum + b_sum) / (a_count + b_count)
        else:
            out[pair] = sign * (top if how == Combine.MAX else total / defined)
