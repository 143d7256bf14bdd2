"""From a measure as users give it, such as `lin:ic=seco` or a Python function, to its scorer."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from umlsim.measures.measure import RESULT_COLUMNS, Measure, MeasureLike, measure_name
from umlsim_common.errors import InputError, NotFound

if TYPE_CHECKING:
    import pandas as pd

    from umlsim.measures.scorer import Scorer
    from umlsim.snapshot.taxonomy import Snapshot

FAMILIES = [
    "umlsim.measures.hierarchy.formulas",
    "umlsim.measures.gloss.catalogue",
    "umlsim.measures.corpus.catalogue",
    "umlsim.measures.embedding.catalogue",
]
"""Modules with a list `MEASURES`. Each is imported only when those before it lack the name."""
DEFAULT_MEASURE = "lin"
PYTHON_MARK = " (Python)"
"""Ends the recorded name of a measure that was passed as an object, and so cannot be found by name."""


def built_in_measures() -> Iterator[Measure]:
    for family in FAMILIES:
        yield from import_module(family).MEASURES


def all_measures() -> Iterator[Measure]:
    """The built-in measures, and then those of installed packages."""
    yield from built_in_measures()
    from umlsim.measures.own.plugins import installed_measures

    names = (name for measure in built_in_measures() for name in (measure.name, *measure.aliases))
    yield from installed_measures(frozenset(names))


def measures() -> "pd.DataFrame":
    """Every measure, with its formula, range, options and source."""
    import pandas as pd

    rows = [(m.name, m.group, m.formula, m.range, ", ".join(m.options), m.source) for m in all_measures()]
    return pd.DataFrame(rows, columns=["measure", "group", "formula", "range", "options", "source"])


def by_name(measures: MeasureLike | Sequence[MeasureLike]) -> dict[str, MeasureLike]:
    """One measure or several, each once, by the name of its column."""
    if isinstance(measures, (str, Measure)) or callable(measures):
        measures = [measures]
    named: dict[str, MeasureLike] = {}
    for measure in measures:
        name = measure_name(measure)
        takes_a_column = name in RESULT_COLUMNS and not isinstance(measure, str)
        if takes_a_column or named.setdefault(name, measure) != measure:
            raise InputError(f"Two columns would be named {name!r}. Give the function another __name__.")
    return named


def is_python(spelled_out: str) -> bool:
    """Whether a recorded measure was a Python object, which only its author can run again."""
    return spelled_out.endswith(PYTHON_MARK)


def parse(measure: MeasureLike) -> tuple[Measure, dict[str, str]]:
    """The measure, and the options that were given with its name."""
    if isinstance(measure, Measure):
        return measure, {}
    if callable(measure):
        from umlsim.measures.own.function import function_measure

        return function_measure(measure), {}
    if not isinstance(measure, str):
        raise InputError(
            f"A measure is a string such as 'lin', or a function, not a {type(measure).__name__}."
        )
    name, *given = (part.strip() for part in measure.split(":"))
    found = next((known for known in all_measures() if name.lower() in (known.name, *known.aliases)), None)
    if not found:
        raise NotFound.among("measure", name, (known.name for known in all_measures()))
    options = {
        key.strip().lower(): value.strip() for key, _, value in (option.partition("=") for option in given)
    }
    if len(options) < len(given):
        raise InputError(f"{measure!r} gives an option twice.")
    if unknown := [key for key in options if key not in found.options]:
        raise InputError(
            f"{found.name} has no option {unknown[0]!r}. Its options: {', '.join(found.options) or 'none'}."
        )
    return found, options


def build_scorer(snapshot: "Snapshot", measure: MeasureLike) -> "Scorer":
    found, options = parse(measure)
    scorer = found.build(snapshot, options)
    settings = (f"{key}={value}" if value else key for key, value in scorer.settings.items())
    scorer.spelled_out = ":".join([found.name, *settings])
    if not isinstance(measure, str):
        scorer.spelled_out += PYTHON_MARK
    return scorer
