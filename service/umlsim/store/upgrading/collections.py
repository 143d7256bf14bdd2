"""The rule for a collection of sets: each member becomes its successor."""

import dataclasses

import numpy as np

from umlsim.arrays.compiled import Array
from umlsim.resources.sets.building import AnnotationFilter, build_collection
from umlsim.resources.sets.collection import Collection
from umlsim.resources.sets.stored import read_as_edited
from umlsim.store import sets
from umlsim.store.upgrading.context import CannotCarry, Source, Step, Target
from umlsim.store.upgrading.successors import Successors
from umlsim_common.errors import StaleData
from umlsim_cypher.entry import SetsEntry


def plan_collection(source: Source, entry: SetsEntry) -> Step:
    """A member with no successor stays in its set as text, and is linked again if a release has it."""
    try:
        old = read_as_edited(source.snapshot(entry.taxonomy), entry)
    except StaleData as error:
        raise CannotCarry(str(error)) from error
    texts = source.carried_texts(entry, "members", old.senses.texts)
    source.report_conflicts(
        entry, "excluded members", _contradicted(old, source.successors), "which the same set has as present"
    )
    rewritten = dataclasses.replace(old, senses=dataclasses.replace(old.senses, texts=texts))

    def write(target: Target) -> None:
        snapshot = target.engine(entry.taxonomy).snapshot
        new = build_collection(snapshot, rewritten.annotations(), None, AnnotationFilter())
        new = dataclasses.replace(new, format=entry.format, aspect=entry.aspect)
        sets.write_sets(target.change, snapshot, target.renewed(entry), new)

    return Step("carried", write, entry.sets)


def _contradicted(old: Collection, successors: Successors) -> Array:
    """The concept of each excluded member that becomes one with a present member of its set."""
    rows = np.flatnonzero(old.senses.codes >= 0)
    rows = rows[~successors.is_lost[old.senses.codes[rows]]]
    concepts = old.senses.codes[rows]
    keys = old.set_of[rows].astype(np.int64) << 32 | successors.groups[concepts]
    is_excluded = np.asarray(old.excluded)[rows]
    return np.asarray(concepts[is_excluded & np.isin(keys, keys[~is_excluded])])
