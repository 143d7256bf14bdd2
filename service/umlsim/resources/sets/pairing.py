"""Opening the two sides of a comparison, which may come from different collections or from none."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from umlsim.io.sets import StoredName
from umlsim.resources.sets.collection import Collection
from umlsim.resources.sets.opening import is_stored_name, open_set, open_sets
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_common.errors import NotFound
from umlsim_common.locations import expanded
from umlsim_cypher.entry import SetsEntry


def open_beside(snapshot: Snapshot, given: Any, other: Collection, source: str | None) -> Collection:
    """Sets to be compared with `other`, and so from the same aspect of GO unless they are stored."""
    aspect = None if is_stored_name(snapshot, given) else other.aspect or None
    return open_sets(snapshot, given, source, aspect=aspect)


def locate_set(
    snapshot: Snapshot, given: Any, source: str | None, within: Collection | None, nearby: Collection | None
) -> tuple[Collection, Collection | None]:
    """One set, and the collection that it was found in by name.

    A name is sought only `within`, if that is given. Otherwise it is sought `nearby`, and then in all that
    are stored.
    """
    if not _is_a_name(given):
        return open_set(snapshot, given, source), None
    if within is not None:
        return within.take(np.array([within.find(given)])), within
    near = [] if nearby is None else [nearby]
    found = open_set(snapshot, given, source, within=near)
    stored = (open_sets(snapshot, StoredName(entry.name)) for entry in snapshot.of_kind(SetsEntry))
    return found, _first_with(chain(near, stored), given)


def _is_a_name(given: Any) -> bool:
    if isinstance(given, StoredName):
        return True
    return isinstance(given, str) and not os.path.exists(expanded(given))  # noqa: PTH110


def _first_with(collections: Iterable[Collection], name: str) -> Collection | None:
    for sets in collections:
        with suppress(NotFound):
            sets.find(name)
            return sets
    return None
