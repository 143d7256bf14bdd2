"""Which rule carries each kind of entry. An entry that has none is reported as lost."""

import json
from collections.abc import Callable, Sequence
from graphlib import TopologicalSorter
from typing import Any

from umlsim.resources.kept_files import UnreadableFiles
from umlsim.store.upgrading import collections, corpus, files, information, mappings, scores, set_scores
from umlsim.store.upgrading.context import CannotCarry, Source, Step
from umlsim.store.upgrading.report import LOST, ReportLine
from umlsim_cypher.entry import (
    CorpusEntry,
    Entry,
    GlossEntry,
    IcEntry,
    MatrixEntry,
    RunEntry,
    SetsEntry,
    TaxonomyEntry,
    VectorsEntry,
)

Rule = Callable[[Source, Any], Step]

RULES: dict[type[Entry], Rule] = {
    IcEntry: information.plan_ic,
    GlossEntry: files.plan_gloss,
    MatrixEntry: files.plan_matrix,
    VectorsEntry: files.plan_vectors,
    CorpusEntry: corpus.plan_corpus,
    SetsEntry: collections.plan_collection,
}
RUN_RULES: dict[str, Rule] = {
    **dict.fromkeys(scores.CALLS, scores.plan_run),
    "set_matrix": set_scores.plan_set_run,
    "map": mappings.plan_mapping,
}
"""By the call that made the run."""


def plan_steps(source: Source, doomed: Sequence[Entry], taxonomies: Sequence[str]) -> dict[str, Step]:
    """The step for each entry that can be carried, by its key, in an order in which they can be taken.

    `taxonomies` names those that the new release can build.
    """
    by_key = {entry.key: entry for entry in doomed}
    needs = {entry.key: [key for key in entry.needs if key in by_key] for entry in doomed}
    steps: dict[str, Step] = {}
    for key in TopologicalSorter(needs).static_order():
        entry = by_key[key]
        try:
            if lost := [by_key[needed] for needed in needs[key] if needed not in steps]:
                raise CannotCarry(f"it was made from the {lost[0]}, which cannot be carried")
            steps[key] = step = _step(source, entry, taxonomies)
            line = ReportLine(entry.noun(), entry.name, step.action, step.amount, note=step.note)
        except (CannotCarry, UnreadableFiles) as reason:
            line = ReportLine(entry.noun(), entry.name, LOST, note=str(reason).rstrip("."))
        if not entry.is_built_in:
            source.report.add(line)
    return steps


def _step(source: Source, entry: Entry, taxonomies: Sequence[str]) -> Step:
    if isinstance(entry, TaxonomyEntry):
        if entry.name not in taxonomies:
            raise CannotCarry("the new release has none of the relations that it is made of")
        return Step("rebuilt", lambda _: None)  # while the release is written
    rule = RUN_RULES.get(call_of(entry)) if isinstance(entry, RunEntry) else RULES.get(type(entry))
    if not rule:
        raise CannotCarry("umlsim cannot make this again. Export it now, and add it again after the upgrade")
    return rule(source, entry)


def call_of(run: RunEntry) -> str:
    return str(json.loads(run.how or "{}").get("call"))
