"""What a measure is, before it is bound to a taxonomy, and the forms in which users give one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from umlsim.resources.options import Options

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from umlsim.measures.scorer import Scorer
    from umlsim.snapshot.taxonomy import Snapshot

RESULT_COLUMNS = ("a", "b", "a_id", "b_id", "note")


@dataclass(frozen=True, eq=False)
class Measure:
    name: str
    group: str
    formula: str
    range: str
    source: str
    build: Callable[["Snapshot", Options], "Scorer"]
    options: Sequence[str] = ()
    aliases: Sequence[str] = ()


MeasureFunction: TypeAlias = Callable[["NDArray[Any]", "NDArray[Any]"], "ArrayLike"]
"""Takes two equally long arrays of ids, and returns a score for each pair."""

MeasureLike: TypeAlias = str | Measure | MeasureFunction
"""A measure's name with its options, a function of two arrays of ids, or a `umlsim.formula`."""


def measure_name(measure: MeasureLike) -> str:
    """The name of a measure's column in a result, and of its edges in a run."""
    if isinstance(measure, str):
        return measure
    if isinstance(measure, Measure):
        return measure.name
    if isinstance(measure, partial) and not hasattr(measure, "__name__"):
        return measure_name(measure.func)
    return getattr(measure, "__name__", type(measure).__name__)
