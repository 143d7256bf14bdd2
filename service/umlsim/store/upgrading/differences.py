"""What changed between two releases: their concepts, or the scores of a run."""

import os
from pathlib import Path

import pandas as pd
import polars as pl

from umlsim.arrays.ranking import check_k
from umlsim.scoring.engine import Engine
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.store.upgrading import history, rules, scores
from umlsim.store.upgrading.comparison import Comparison, compare_run, explained
from umlsim.store.upgrading.outline import ReleaseOutline, concept_changes
from umlsim.store.upgrading.successors import Successors
from umlsim.store.upgrading.upgrade import Request, read_like
from umlsim_common.errors import InputError
from umlsim_common.locations import expanded
from umlsim_common.scratch import scratch_folder
from umlsim_cypher import catalog
from umlsim_cypher.change import NAME
from umlsim_cypher.entry import Entry, RunEntry, TaxonomyEntry, VocabularyEntry
from umlsim_cypher.graph import Graph
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions
from umlsim_loader.selection import Recipe

Side = str | os.PathLike[str]
"""The name of a vocabulary or of one of its taxonomies, or the path of a release."""


def diff(
    graph: Graph, before: Side | None, after: Side | None, run: str | None, k: int | None
) -> pd.DataFrame:
    if k is not None:
        check_k(k)
    entries = catalog.entries(graph)
    if run is not None:
        stored = catalog.pick(entries, RunEntry, run)
        changed, versions = _changed_scores(graph, entries, stored, before, after)
        table = explained(changed, k)
    elif before is None:
        raise InputError("Name two releases, a vocabulary that was upgraded, or a run.")
    else:
        table, versions = _changed_concepts(graph, entries, before, after)
    frame = (table if k is None else table.head(k)).to_pandas()
    frame.attrs = dict(zip(("before", "after"), versions, strict=True))
    return frame


def _is_name(side: Side) -> bool:
    return isinstance(side, str) and bool(NAME.fullmatch(side))


def _vocabulary(entries: list[Entry], side: Side) -> VocabularyEntry:
    if not _is_name(side):
        raise InputError(f"This needs the name of a loaded vocabulary, not the path {side}.")
    is_vocabulary = any(entry.name == side for entry in catalog.of_kind(entries, VocabularyEntry))
    owners = [entry.vocabulary for entry in catalog.of_kind(entries, TaxonomyEntry) if entry.name == side]
    return catalog.pick(entries, VocabularyEntry, owners[0] if owners and not is_vocabulary else str(side))


def _release(name: str, version: str) -> str:
    return f"{name} {version}".strip()


def _changed_concepts(
    graph: Graph, entries: list[Entry], before: Side, after: Side | None
) -> tuple[pl.DataFrame, list[str]]:
    if after is None:
        entry = _vocabulary(entries, before)
        changes = history.read_changes(entry).collect()
        return changes, [_release(entry.name, one) for one in (entry.earlier_versions[-1], entry.version)]
    old, old_release = _outline(graph, entries, before, after)
    new, new_release = _outline(graph, entries, after, before)
    return concept_changes(old, new), [old_release, new_release]


def _outline(graph: Graph, entries: list[Entry], side: Side, other: Side) -> tuple[ReleaseOutline, str]:
    """A file is read with the filters of the loaded vocabulary that it is compared with."""
    if _is_name(side):
        entry = _vocabulary(entries, side)
        return ReleaseOutline.of_vocabulary(Vocabulary(graph, entry)), _release(entry.name, entry.version)
    paths: list[Path] = [expanded(side)]
    with scratch_folder() as scratch:
        if _is_name(other):
            release = read_like(graph, entries, Request(paths, _vocabulary(entries, other).name), scratch)[2]
        else:
            release = read_release(paths, ReadOptions(scratch))
        return ReleaseOutline.of_release(release), _release(release.name, release.version)


def _changed_scores(
    graph: Graph, entries: list[Entry], run: RunEntry, before: Side | None, after: Side | None
) -> tuple[pl.LazyFrame, list[str]]:
    own = catalog.pick(entries, VocabularyEntry, run.vocabulary)
    if before is not None and _vocabulary(entries, before) != own:
        raise InputError(f"The {run} was stored with the {own}, so name that one first.")
    if after is None:
        changes = history.read_changes(run)
        if rules.call_of(run) == "map":  # its version names both releases
            return changes, [repr(one) for one in (run.earlier_versions[-1], run.version)]
        return changes, [_release(own.name, one) for one in (run.earlier_versions[-1], own.version)]
    if rules.call_of(run) not in scores.CALLS:
        raise InputError(f"The {run} is not between concepts, so it cannot be scored in another vocabulary.")
    old = Snapshot(graph, run.taxonomy, entries)
    new = Engine(Snapshot(graph, _counterpart(entries, old.entry, after).name, entries))
    numbers = Successors(old.vocabulary, ReleaseOutline.of_vocabulary(new.vocabulary), {}).numbers_in(
        new.vocabulary
    )
    changed = compare_run(
        Comparison(old, new, numbers), scores.scorers_of(new, run), scores.read_run(old.vocabulary, run)
    )
    return changed.lazy(), [_release(one.name, one.version) for one in (own, new.vocabulary.entry)]


def _counterpart(entries: list[Entry], taxonomy: TaxonomyEntry, side: Side) -> TaxonomyEntry:
    """The taxonomy that `side` names, or the only one of its vocabulary that is defined like this one."""
    vocabulary = _vocabulary(entries, side)
    own = [one for one in catalog.of_kind(entries, TaxonomyEntry) if one.load == vocabulary.load]
    wanted = Recipe.of(taxonomy).kinds(vocabulary)
    alike = [one for one in own if Recipe.of(one).kinds(vocabulary) == wanted]
    named = [one for one in own if one.name == side]
    if side != vocabulary.name or len(alike) != 1:
        alike = named
    if not alike:
        names = ", ".join(one.name for one in own) or "none"
        raise InputError(f"Name the taxonomy of the {vocabulary} to score the run in. It has: {names}.")
    return alike[0]
