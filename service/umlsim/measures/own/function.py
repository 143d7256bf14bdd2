"""A Python function of two arrays of ids, as a measure."""

import inspect

import numpy as np

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Scores
from umlsim.measures.measure import Measure, MeasureFunction, measure_name
from umlsim.measures.scorer import Evidence, Scorer
from umlsim.snapshot.numbering import ConceptArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_common.cancelling import STOP, check_cancelled
from umlsim_common.errors import InputError

GROUP = "own"
PAIRS_PER_CALL = 100_000


class FunctionScorer(Scorer):
    def __init__(self, snapshot: Snapshot, function: MeasureFunction) -> None:
        super().__init__(len(snapshot.vocabulary))
        self._vocabulary = snapshot.vocabulary
        self._function = function
        self._name = measure_name(function)

    def domain(self) -> ConceptArray:
        return np.delete(super().domain(), self._vocabulary.entry.root_number)

    def pairs(self, a: ConceptArray, b: ConceptArray) -> Scores:
        scores = np.full(len(a), np.nan)
        # The root that umlsim adds is not in the release, so a user's function cannot know its id.
        root = self._vocabulary.entry.root_number
        known = np.flatnonzero((a >= 0) & (b >= 0) & (a != root) & (b != root))
        for part in blocks(len(known), PAIRS_PER_CALL) if len(known) else ():
            check_cancelled(STOP.get())
            rows = known[part]
            scores[rows] = self._call(a[rows], b[rows])
        return scores

    def evidence(self, a: int, b: int) -> Evidence:
        return Evidence(f"the function {self._name} of the two ids")

    def _call(self, a: ConceptArray, b: ConceptArray) -> Scores:
        a_ids, b_ids = (self._vocabulary.ids_of(side).to_numpy(zero_copy_only=False) for side in (a, b))
        try:
            returned = self._function(a_ids, b_ids)
        except Exception as error:
            raise InputError(
                f"The measure {self._name} raised {type(error).__name__}: {error}. "
                f"It was called with two arrays of {len(a):,} ids."
            ) from error
        expected = f"The measure {self._name} must return one number for each of the {len(a):,} pairs"
        try:
            scores = _as_numbers(returned)
        except (TypeError, ValueError) as error:
            raise InputError(f"{expected}, but its result is not numbers: {error}.") from error
        if scores.shape != (len(a),):
            found = f"an array of shape {scores.shape}" if scores.ndim else repr(returned)
            raise InputError(f"{expected}, but it returned {found}.")
        if _is_shuffled(returned):
            raise InputError(
                f"{expected}, in their order, but its Series has a shuffled index. "
                "Return its .sort_index() if the index numbers the pairs, and else its .to_numpy()."
            )
        return scores


def _is_shuffled(returned: object) -> bool:
    import pandas as pd

    if not isinstance(returned, pd.Series) or returned.index.dtype.kind != "i":
        return False
    in_order = np.arange(len(returned))
    return np.array_equal(np.sort(returned.index), in_order) and not np.array_equal(returned.index, in_order)


def _as_numbers(returned: object) -> Scores:
    """None, pandas' NA and masked values become NaN. Text is refused, even if it looks like a number."""
    import pandas as pd

    if isinstance(returned, np.ma.MaskedArray):
        returned = np.ma.filled(returned.astype(np.float64), np.nan)
    values = np.asarray(returned)
    if values.dtype == object:
        values = np.array(np.where(pd.isna(values), np.nan, values).tolist())
    if values.dtype.kind not in "biuf":
        raise TypeError(f"it has the type {type(returned).__name__}, with values of the type {values.dtype}")
    return values.astype(np.float64)


def summary_of(function: object) -> str:
    """The first line of a docstring, which describes the measure in `umlsim measures`."""
    return (inspect.getdoc(function) or "").partition("\n")[0]


def function_measure(function: MeasureFunction) -> Measure:
    return Measure(
        name=measure_name(function),
        group=GROUP,
        formula=summary_of(function),
        range="",
        source="",
        build=lambda snapshot, options: FunctionScorer(snapshot, function),
    )
