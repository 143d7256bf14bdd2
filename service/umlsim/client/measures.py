"""What can be said of the measures without a database."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from umlsim.client.aliases import MeasureName
from umlsim.measures import registry
from umlsim.measures.hierarchy import formulas

HIERARCHY_MEASURES = frozenset(measure.name for measure in formulas.MEASURES) - {"wang"}
"""The measures that read only the taxonomy and its IC. The first use of any other may take minutes.

`wang` also reads the release's other relations.
"""
PREPARED_UNASKED_UP_TO = 200_000
"""Concepts. In a larger vocabulary, a measure outside the hierarchy takes minutes and gigabytes."""


@dataclass(frozen=True)
class ParsedMeasure:
    """A measure and the options that were given with it, from `parse_measure`."""

    name: str
    group: str
    takes: Sequence[str]
    """The names of all its options."""
    options: dict[str, str]


def list_measures() -> pd.DataFrame:
    """List the measures that can be named.

    Returns
    -------
    pandas.DataFrame
        A row for each: `measure`, `group`, `formula`, `range`, `options` and `source`.

    Examples
    --------
    >>> umlsim.list_measures().set_index("measure").loc["lin", "group"]
    'IC'
    """
    return registry.measures()


def parse_measure(measure: MeasureName) -> ParsedMeasure:
    """Check a measure's name and the names of its options.

    Parameters
    ----------
    measure : str
        As in `lin` or `lin:ic=seco`.

    Returns
    -------
    ParsedMeasure
        Its full `name` and its `group`, the options that it `takes`, and the `options` that were given.

    Raises
    ------
    NotFound
        If no measure has this name.
    InputError
        If it has no such option.

    Examples
    --------
    >>> parsed = umlsim.parse_measure("LIN:ic=seco")
    >>> parsed.name, parsed.options
    ('lin', {'ic': 'seco'})
    """
    found, options = registry.parse(measure)
    return ParsedMeasure(found.name, found.group, found.options, options)
