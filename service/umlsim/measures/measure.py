"""What a measure is, before it is bound to a taxonomy, and the forms in which users give one."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeAlias

from umlsim.resources.options import Options
from umlsim_common.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from umlsim.measures.scorer import Scorer
    from umlsim.snapshot.taxonomy import Snapshot

RESULT_COLUMNS = ("a", "b", "a_id", "b_id", "note")

Build: TypeAlias = Callable[["Snapshot", Options], "Scorer"]


@dataclass(frozen=True, eq=False)
class Measure:
    name: str
    group: str
    formula: str
    range: str
    source: str
    build: Build
    options: Sequence[str] = ()
    aliases: Sequence[str] = ()


MeasureFunction: TypeAlias = Callable[["NDArray[Any]", "NDArray[Any]"], "ArrayLike"]
"""Takes two equally long arrays of ids, and returns a score for each pair."""

MeasureLike: TypeAlias = str | Measure | MeasureFunction
"""A measure's name with its options, a function of two arrays of ids, or a `umlsim.formula`."""


def imported(name: str, *arguments: object) -> Build:
    """The `build` named as `module:function` below this package. It is imported only when it is called."""

    def build(snapshot: "Snapshot", options: Options) -> "Scorer":
        scorer: Scorer = resolve_name(f"{__package__}.{name}")(snapshot, options, *arguments)
        return scorer

    return build


def number_option(text: str, is_valid: Callable[[float], bool], rule: str) -> float:
    """An option's value as a number. `rule` starts the refusal of any other."""
    with suppress(ValueError):
        if is_valid(number := float(text)):
            return number
    raise InputError(f"{rule}, not {text!r}.")


def measure_name(measure: MeasureLike) -> str:
    """The name of a measure's column in a result, and of its edges in a run."""
    if isinstance(measure, str):
        return measure
    if isinstance(measure, Measure):
        return measure.name
    if isinstance(measure, partial) and not hasattr(measure, "__name__"):
        return measure_name(measure.func)
    return getattr(measure, "__name__", type(measure).__name__)
