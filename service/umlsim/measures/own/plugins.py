"""Measures that installed packages add through the entry-point group `umlsim.measures`."""

import re
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import NoReturn

from umlsim.measures.measure import RESULT_COLUMNS, Measure
from umlsim.measures.own.function import GROUP, function_measure
from umlsim_common.errors import InputError, InputWarning
from umlsim_common.progress import warn

ENTRY_POINT_GROUP = "umlsim.measures"


@cache
def installed_measures(built_in_names: frozenset[str]) -> list[Measure]:
    """A package can neither replace a measure, nor break the others by failing to load."""
    taken = {*built_in_names, *RESULT_COLUMNS}
    installed = []
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: (point.name, point.value)):
        name = point.name.lower()
        package = f"{point.dist.name} {point.dist.version}" if point.dist else point.module
        if name in taken or not re.fullmatch(r"[\w.-]+", name):
            message = f"Left out the measure {point.name!r} of {package}: its name is taken, or is no word."
            warn(message, InputWarning)
            continue
        taken.add(name)
        installed.append(replace(_load(point, package), name=name, source=package))
    return installed


def _load(point: EntryPoint, package: str) -> Measure:
    try:
        loaded = point.load()
    except Exception as error:
        return _broken(point.name, package, f"{type(error).__name__}: {error}")
    if isinstance(loaded, Measure):
        return loaded
    if callable(loaded):
        return function_measure(loaded)
    return _broken(point.name, package, f"{point.value} is neither a function nor a formula")


def _broken(name: str, package: str, cause: str) -> Measure:
    """A measure that is listed, and says what is wrong when it is used."""

    def refuse(*_: object) -> NoReturn:
        raise InputError(f"The measure {name} of {package} could not be loaded: {cause}.")

    return Measure(name, GROUP, f"could not be loaded: {cause}", "", package, refuse)
