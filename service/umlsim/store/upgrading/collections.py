"""The rule for a collection of sets: each member becomes its successor."""

import dataclasses

from umlsim.resources.sets.building import AnnotationFilter, build_collection
from umlsim.resources.sets.stored import open_stored
from umlsim.store import sets
from umlsim.store.upgrading.context import CannotCarry, Source, Step, Target
from umlsim_common.errors import StaleData
from umlsim_cypher.entry import SetsEntry


def plan_collection(source: Source, entry: SetsEntry) -> Step:
    """A member with no successor stays in its set as text, and is linked again if a release has it."""
    try:
        old = open_stored(source.snapshot(entry.taxonomy), entry)
    except StaleData as error:
        raise CannotCarry(str(error)) from error
    source.report_lost_concepts(entry, "members", old.senses.codes)
    texts = source.successors.rewrite(old.senses.texts)[0]
    rewritten = dataclasses.replace(old, senses=dataclasses.replace(old.senses, texts=texts))

    def write(target: Target) -> None:
        snapshot = target.engine(entry.taxonomy).snapshot
        new = build_collection(snapshot, rewritten.annotations(), None, AnnotationFilter())
        new = dataclasses.replace(new, format=entry.format, aspect=entry.aspect)
        sets.write_sets(target.change, snapshot, target.renewed(entry), new)

    return Step("carried", write, entry.sets)
