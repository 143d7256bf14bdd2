"""Whatever a user gives as sets, or as one set, turned into a `Collection`."""

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from umlsim.arrays.frames import as_pandas, is_table
from umlsim.arrays.strings import as_texts, text_column
from umlsim.io.annotations import TABLE, Annotations
from umlsim.io.sets import StoredName, frame_annotations, read_annotations
from umlsim.io.source import TablePath, as_table_file
from umlsim.resources.sets.building import AnnotationFilter, Words, build_collection, single_set
from umlsim.resources.sets.collection import Collection
from umlsim.resources.sets.stored import OwnNodes, open_stored
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.lexicon import open_lexicon
from umlsim_common.errors import InputError, NotFound
from umlsim_common.locations import expanded
from umlsim_common.progress import progress
from umlsim_cypher.change import NAME
from umlsim_cypher.entry import SetsEntry

COLLECTIONS_KEPT = 8
SETTLED_SECONDS = 2
"""A younger file is read anew each time: a second edit within the clock's tick would go unnoticed."""

_opened: WeakKeyDictionary[Snapshot, dict[object, Collection]] = WeakKeyDictionary()


def open_sets(
    snapshot: Snapshot,
    given: Any,
    source: str | None = None,
    *,
    aspect: str | None = None,
    evidence: Words | None = None,
    prefix: Words | None = None,
) -> Collection:
    """Many sets: a stored collection's name, a path, a mapping, a Series of lists or a table."""
    selection = AnnotationFilter.of(aspect, evidence, prefix)
    if isinstance(given, Collection):
        return given
    if _is_stored_name(snapshot, given):
        entry = snapshot.named(SetsEntry, given)
        is_other_aspect = selection.aspect not in ("", entry.aspect)
        if is_other_aspect or selection.evidence not in ((), tuple(entry.evidence)) or selection.prefixes:
            raise InputError(f"The annotations of the {entry} were chosen when it was added. Add another.")
        return _kept(snapshot, entry.key, lambda: open_stored(snapshot, entry))

    def build() -> Collection:
        return build_collection(snapshot, _annotations(snapshot, given, source), source, selection)

    if isinstance(given, str | os.PathLike) and (version := _file_version(given)):
        return _kept(snapshot, (version, source, selection), build)
    return build()


def open_beside(snapshot: Snapshot, given: Any, other: Collection, source: str | None) -> Collection:
    """Sets to be compared with `other`, and so of the same aspect of GO unless they are stored."""
    aspect = None if _is_stored_name(snapshot, given) else other.aspect or None
    return open_sets(snapshot, given, source, aspect=aspect)


def locate_set(
    snapshot: Snapshot,
    given: Any,
    source: str | None = None,
    within: Collection | None = None,
    nearby: Collection | None = None,
) -> tuple[Collection, Collection | None]:
    """One set as a collection of one, and the collection that it was found in by name.

    It is a list of concepts, a phenopacket, or a set's id, name or symbol. A name is sought only `within`, if
    that is given. Otherwise it is sought `nearby`, and then in all that are stored.
    """
    if is_one_set(given):
        return single_set(snapshot, members_of(given), source, "" if nearby is None else nearby.aspect), None
    near = [sets for sets in (within, nearby) if sets is not None][:1]
    if _names_a_set(given, near):
        holder = _holder(snapshot, given, near) if within is None else within
        return holder.take(np.array([holder.find(given)])), holder
    sets = open_sets(snapshot, given, source)
    if len(sets) != 1:
        raise InputError(f"Give one set here, not {len(sets):,}.")
    return sets, None


def open_queries(snapshot: Snapshot, given: Any, source: str | None, ranked: Collection) -> Collection:
    """One set or many, in any form that `locate_set` or `open_sets` takes."""
    if is_one_set(given) or (_names_a_set(given, [ranked]) and not snapshot.find(SetsEntry, given)):
        return locate_set(snapshot, given, source, nearby=ranked)[0]
    return open_beside(snapshot, given, ranked, source)


def is_one_set(given: Any) -> bool:
    """Whether it is a plain list of concepts."""
    if isinstance(given, pd.Series):
        return not any(map(pd.api.types.is_list_like, given))
    if isinstance(given, str | os.PathLike | Mapping | Collection | OwnNodes) or is_table(given):
        return False
    return isinstance(given, Iterable)


def _is_stored_name(snapshot: Snapshot, given: Any) -> bool:
    """Whether to take it for a collection's name. Such a name wins over a file's: write ./NAME for that."""
    if not isinstance(given, str):
        return False
    if isinstance(given, StoredName) or snapshot.find(SetsEntry, given):
        return True
    return bool(NAME.fullmatch(given)) and not _is_a_path(given)


def members_of(members: object) -> list[object]:
    """The items of what should be one set."""
    if is_table(members):
        raise InputError("A set is a list of concepts, not a table. Give one of its columns.")
    if isinstance(members, Mapping):
        raise InputError(
            "A set is a list of concepts, not a mapping. For frequencies or absent signs, give a table "
            "with the columns set, concept, frequency and excluded."
        )
    if isinstance(members, str) or not isinstance(members, Iterable):
        raise InputError(
            f"Each set must be a list of concepts, not {members!r:.40}. One set alone goes in a list too."
        )
    return list(members)


def _is_a_path(text: str) -> bool:
    return not isinstance(text, StoredName) and (text == "-" or os.path.exists(expanded(text)))  # noqa: PTH110


def _names_a_set(given: Any, near: Sequence[Collection]) -> bool:
    """A set's name wins over a file's, as a collection's does."""
    return isinstance(given, str) and (not _is_a_path(given) or any(len(s.positions(given)) for s in near))


def _holder(snapshot: Snapshot, name: str, near: Sequence[Collection]) -> Collection:
    """The collection that has a set of this name: a `near` one, or else the only stored one."""
    searched = list(near)
    if not any(len(sets.positions(name)) for sets in near):
        searched += [open_sets(snapshot, StoredName(entry.name)) for entry in snapshot.of_kind(SetsEntry)]
    holders = [sets for sets in searched if len(sets.positions(name))]
    if len(holders) > 1:
        places = " and in ".join(map(str, holders))
        raise InputError(f"{name!r} names a set in {places}. Give its members, from `members`.")
    if not holders:
        hint = next(filter(None, (sets.suggestion(name) for sets in searched)), "")
        raise NotFound(
            f"{name[:200]!r} names no set, collection or file.{hint or ' One concept alone goes in a list.'}"
        )
    return holders[0]


def _annotations(snapshot: Snapshot, given: Any, source: str | None) -> Annotations:
    known = open_lexicon(snapshot.vocabulary).knows_codes_of(source)
    if isinstance(given, str | os.PathLike):
        with progress("Reading sets", None):
            return read_annotations(given, known)
    if isinstance(given, OwnNodes):
        return given.read(snapshot)
    if isinstance(given, Mapping | pd.Series):
        return _mapping_annotations(given)
    if isinstance(frame := as_pandas(given), pd.DataFrame):
        return frame_annotations(frame, known)
    raise InputError(
        "Sets are a collection's name, a file, a mapping, a pandas Series or a table, "
        f"not a {type(given).__name__}."
    )


def _mapping_annotations(given: "Mapping[Any, Any] | pd.Series[Any]") -> Annotations:
    ids = pd.Series(text_column(as_texts([str(key) for key, _ in given.items()])))
    if not ids.is_unique:
        raise InputError(
            f"The set {ids[ids.duplicated()].iloc[0]!r} is named twice. "
            'Group its members first, as in df.groupby("set")["concept"].agg(list).'
        )
    sets = [members_of(members) or [""] for _, members in given.items()]
    set_id = ids.repeat([len(members) for members in sets]).reset_index(drop=True)
    member = pd.Series(text_column(as_texts(list(chain.from_iterable(sets)))))
    return Annotations.of(TABLE, set_id, member)


def _file_version(path: TablePath) -> object:
    """What changes when a file or the way to read it does. None if that cannot be told."""
    place = expanded(path)
    if not os.path.isfile(place):  # noqa: PTH113
        return None
    status = place.stat()
    if time.time() - status.st_ctime < SETTLED_SECONDS:
        return None
    return place.resolve(), status.st_ctime_ns, status.st_mtime_ns, status.st_size, repr(as_table_file(path))


def _kept(snapshot: Snapshot, key: object, make: Callable[[], Collection]) -> Collection:
    kept = _opened.setdefault(snapshot, {})
    sets = kept.get(key)
    if sets is None:
        if len(kept) >= COLLECTIONS_KEPT:
            kept.clear()
        sets = kept[key] = make()
    return sets
