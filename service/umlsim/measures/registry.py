"""From a string such as `lin:ic=seco` to its scorer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from umlsim.resources.options import Options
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


@dataclass(frozen=True)
class Measure:
    name: str
    group: str
    formula: str
    range: str
    source: str
    build: Callable[["Snapshot", Options], "Scorer"]
    options: Sequence[str] = ()
    aliases: Sequence[str] = ()


def all_measures() -> Iterator[Measure]:
    for family in FAMILIES:
        yield from import_module(family).MEASURES


def measures() -> "pd.DataFrame":
    """Every measure, with its formula, range, options and source."""
    import pandas as pd

    rows = [(m.name, m.group, m.formula, m.range, ", ".join(m.options), m.source) for m in all_measures()]
    return pd.DataFrame(rows, columns=["measure", "group", "formula", "range", "options", "source"])


def parse(measure: str) -> tuple[Measure, dict[str, str]]:
    if not isinstance(measure, str):
        raise InputError(f"A measure is a string such as 'lin', not a {type(measure).__name__}.")
    name, *given = (part.strip() for part in measure.split(":"))
    found = next((known for known in all_measures() if name.lower() in (known.name, *known.aliases)), None)
    if not found:
        raise NotFound.among("measure", name, (known.name for known in all_measures()))
    options = {
        key.strip().lower(): value.strip() for key, _, value in (option.partition("=") for option in given)
    }
    if len(options) < len(given):
        raise InputError(f"{measure!r} gives an option twice.")
    for key in options.keys() - found.options:
        raise InputError(
            f"{found.name} has no option {key!r}. Its options: {', '.join(found.options) or 'none'}."
        )
    return found, options


def build_scorer(snapshot: "Snapshot", measure: str) -> "Scorer":
    found, options = parse(measure)
    scorer = found.build(snapshot, options)
    settings = (f"{key}={value}" if value else key for key, value in scorer.settings.items())
    scorer.spelled_out = ":".join([found.name, *settings])
    return scorer
