"""Top-k selection with a bounded min-heap, with ties going to the smaller id."""

import numpy as np
from numpy.typing import NDArray

from umlsim.arrays.compiled import Array, Item, Numbers, Scores, in_parts, inlined, kernel
from umlsim_common.errors import InputError, LimitExceeded

MAX_K = 1_000_000


def check_k(k: int, limit: int = MAX_K) -> None:
    if not isinstance(k, int | np.integer) or k < 1:
        raise InputError(f"k must be a whole number, 1 or more, not {k!r}.")
    if k > limit:
        raise LimitExceeded(f"k is {k:,}, and the limit is {limit:,}.")


@inlined
def beats(score: float, concept: int, other_score: float, other: int) -> bool:
    """Whether a concept ranks above another. NaN never does, and any score beats an empty slot (-1)."""
    return score > other_score or (score == other_score and (concept < other or other < 0))


@inlined
def heap_push(concepts: Numbers, scores: Scores, concept: int, score: float) -> None:
    """Offer a concept to a min-heap of the k best."""
    if not beats(score, concept, scores[0], concepts[0]):
        return
    place = 0
    while 2 * place + 1 < len(scores):
        child = 2 * place + 1
        right = 2 * place + 2
        if (
            right < len(scores)
            and concepts[child] >= 0
            and beats(scores[child], concepts[child], scores[right], concepts[right])
        ):
            child = right
        if not beats(score, concept, scores[child], concepts[child]):
            break
        concepts[place] = concepts[child]
        scores[place] = scores[child]
        place = child
    concepts[place] = concept
    scores[place] = score


def empty_heaps(rows: int, k: int, dtype: np.dtype[Item]) -> tuple[NDArray[Item], Scores]:
    """A heap for each row, as `heap_push` takes them."""
    return np.full((rows, k), -1, dtype), np.full((rows, k), -np.inf)


def best_first(concepts: Numbers, scores: Scores, sign: float) -> None:
    """Sort each row's heap in place, best first, and undo the sign by which distances were ranked."""
    scores[concepts < 0] = np.nan
    order = np.arange(len(scores))[:, np.newaxis], np.lexsort((concepts, -scores), axis=1)
    concepts[:] = concepts[order]
    scores[:] = sign * scores[order]


@kernel
def _offer_rows(
    block: Scores, queries: Numbers, candidates: Numbers, sign: float, concepts: Array, scores: Array
) -> None:
    for row in range(len(queries)):
        best_concepts = concepts[row]
        best_scores = scores[row]
        for column in range(len(candidates)):
            if candidates[column] != queries[row]:
                heap_push(best_concepts, best_scores, candidates[column], sign * block[row, column])


def best_of_rows(
    block: Scores, k: int, sign: float, candidates: NDArray[Item], excluded: NDArray[Item] | None = None
) -> tuple[NDArray[Item], Scores]:
    """Each row's k best of the `candidates`, which number the columns, other than the row's `excluded`.

    Ties go to the smaller number. A short row is filled with -1 and NaN.
    """
    own = np.full(len(block), -1, np.int32) if excluded is None else excluded
    best, scores = empty_heaps(len(block), k, candidates.dtype)
    in_parts(lambda p: _offer_rows(block[p], own[p], candidates, sign, best[p], scores[p]), len(block), 8)
    best_first(best, scores, sign)
    return best, scores
