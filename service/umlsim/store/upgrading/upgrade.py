"""Replacing a vocabulary by a new release, with all that was made from it, in one change."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.snapshot.freshness import has_its_edges
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.store import loading
from umlsim.store.upgrading import history, own_data, rules
from umlsim.store.upgrading.context import Source, Step, Target
from umlsim.store.upgrading.outline import CHANGES, ReleaseOutline, concept_changes
from umlsim.store.upgrading.report import LOST, Report, ReportLine
from umlsim.store.upgrading.successors import Successors
from umlsim_common.errors import InputError, NotFound, ServerError, StaleData
from umlsim_common.progress import note, progress
from umlsim_common.scratch import scratch_folder
from umlsim_cypher import additions, catalog
from umlsim_cypher.change import Change, changing
from umlsim_cypher.entry import KINDS, Entry, TaxonomyEntry, VocabularyEntry
from umlsim_cypher.graph import Graph
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions, Release
from umlsim_loader.selection import Recipe

LEAST_SHARE_KEPT = 0.5
"""A release in which fewer of the old concepts have a successor is probably the wrong file."""


@dataclass(frozen=True)
class Request:
    paths: Sequence[Path]
    vocabulary: str | None = None
    successors: Mapping[str, str] = dataclasses.field(default_factory=dict)
    sources: Sequence[str] = ()
    languages: Sequence[str] = ()
    suppressed: bool | None = None
    """Each of these three, where it is not given, is as the old release was read."""


@dataclass
class Plan:
    source: Source
    release: Release
    vocabulary: VocabularyEntry
    changes: pl.DataFrame
    recipes: dict[str, Recipe]
    steps: dict[str, Step]
    own_data: list[ReportLine]
    """The report on the user's relationships, labels and properties."""
    unshared_types: list[str]

    def report(self) -> Report:
        return Report(self.source.report.lines + self.own_data)


def upgrade(graph: Graph, request: Request, dry_run: bool, force: bool) -> pd.DataFrame:
    """Returns the report."""
    if dry_run:
        with scratch_folder() as scratch:
            return _plan(graph, request, scratch).report().frame()
    # The report names every loss, so the change's own, coarser question is not asked.
    with changing(graph, force=True) as change, scratch_folder() as scratch:
        plan = _plan(graph, request, scratch)
        _require_tidied(change, plan.source.vocabulary.entry)
        plan.report().require_consent(force)
        _carry_out(plan, change)
        plan.report().require_consent(force)
    new = plan.vocabulary
    note(f"Upgraded the {new} from {new.earlier_versions[-1] or 'unknown'} to {new.version or 'unknown'}.")
    return plan.report().frame()


def _plan(graph: Graph, request: Request, scratch: Path) -> Plan:
    """Read the release, and work out what becomes of everything. Nothing is written."""
    entries = catalog.entries(graph)
    old, options, release = read_like(graph, entries, request, scratch)
    _require_known_kinds(graph, old.entry)
    new = loading.new_vocabulary(release, old.name, request.paths, options)
    versions = [*old.entry.earlier_versions, old.entry.version]
    new = dataclasses.replace(new, earlier_versions=versions)

    outline = ReleaseOutline.of_release(release)
    changes = concept_changes(ReleaseOutline.of_vocabulary(old), outline)
    source = Source(graph, entries, old, Successors(old, outline, request.successors), Report(), release)
    _report_release(source, release, options, changes)

    dependants = catalog.dependants(entries, old.entry)
    taxonomies = catalog.of_kind(dependants, TaxonomyEntry)
    recipes = loading.recipes_carried_over(taxonomies, new)
    if taxonomies and not recipes:
        raise InputError(f"The new release has no relations for any taxonomy of the {old.entry}.")
    for taxonomy in taxonomies:
        if not has_its_edges(graph, taxonomy):
            reason = "it is built from the release alone"
            source.report.add(ReportLine("edits by hand of taxonomy", taxonomy.name, LOST, note=reason))
    steps = rules.plan_steps(source, dependants, list(recipes))
    found = additions.survey(graph, [old.entry, *dependants])
    lines = own_data.preview(source, found, [old.load, *steps], release)
    return Plan(source, release, new, changes, recipes, steps, lines, found.unshared_types)


def read_like(
    graph: Graph, entries: Sequence[Entry], request: Request, scratch: Path
) -> tuple[Vocabulary, ReadOptions, Release]:
    """The loaded vocabulary that the request is about, and the new release, read with the same filters."""
    loaded = catalog.of_kind(entries, VocabularyEntry)
    if not loaded:
        raise NotFound("Nothing is loaded yet. Run `umlsim load FILE` first.")
    name = request.vocabulary or (loaded[0].name if len(loaded) == 1 else None)
    options = ReadOptions(scratch, request.sources, request.languages, request.suppressed is not False)
    release = None
    if name is None:  # only the release itself can say which vocabulary it is
        release = read_release(request.paths, options)
        name = release.name
        if name not in [entry.name for entry in loaded]:
            names = ", ".join(entry.name for entry in loaded)
            raise InputError(f"Name the vocabulary to upgrade with --vocabulary. Loaded: {names}.")
    old = Vocabulary(graph, catalog.pick(loaded, VocabularyEntry, name))
    wanted = ReadOptions(
        scratch / "filtered",
        request.sources or _sources_read(old),
        request.languages or old.entry.read_languages,
        old.entry.read_suppressed is not False if request.suppressed is None else request.suppressed,
    )
    if release is None or dataclasses.replace(wanted, scratch=scratch) != options:
        release = read_release(request.paths, wanted)
    return old, wanted, release


def _sources_read(old: Vocabulary) -> Sequence[str]:
    """umlsim 0.1 did not record its filters, so there they are the sources that the terms have."""
    if old.entry.read_suppressed is not None or not old.entry.is_metathesaurus:
        return old.entry.read_sources
    # The concept that stands for a source comes with it, although its own source is SRC.
    implied = pa.array([old.entry.root, *old.entry.source_concepts.values()], old.ids.type)
    chosen = old.concepts["term_sources"].filter(pc.invert(pc.is_in(old.ids, implied)))
    joined = pc.list_flatten(chosen).unique()
    return sorted(set(pc.split_pattern(joined, "|").flatten().to_pylist()) - {""})


def _require_known_kinds(graph: Graph, old: VocabularyEntry) -> None:
    if unknown := set(graph.row("catalog/kinds", load=old.load)["kinds"]) - KINDS.keys():
        raise StaleData(
            f"A newer umlsim stored {', '.join(sorted(unknown))} with the {old}. Upgrade umlsim first."
        )


def _require_tidied(change: Change, old: VocabularyEntry) -> None:
    """Links that are still on their way from an earlier release would be left without a destination."""
    if any(
        draft.name == old.name for draft in catalog.of_kind(catalog.drafts(change.writer), VocabularyEntry)
    ):
        raise ServerError(f"An earlier change of the {old} could not be cleared up, for the reason above.")


def _report_release(source: Source, release: Release, options: ReadOptions, changes: pl.DataFrame) -> None:
    old = source.vocabulary.entry
    said = [f"from {old.version or 'unknown'} to {release.version or 'unknown'}"]
    if options.sources:
        said.append(f"sources {', '.join(options.sources)}")
    if options.languages:
        said.append(f"languages {', '.join(options.languages)}")
    elif old.read_suppressed is None and old.format in ("umls", "snomed"):
        said.append("any earlier choice of languages was not recorded; give --language to keep to it")
    source.report.add(ReportLine("vocabulary", old.name, "upgraded", note="; ".join(said)))
    for change in CHANGES:
        if count := len(changes.filter(change=change)):
            source.report.add(ReportLine("concepts", old.name, change, count))
    lost = int(source.successors.is_lost.sum())
    if lost > (1 - LEAST_SHARE_KEPT) * old.concepts:
        reason = "most have no successor. Is this the right file, and all of the release?"
        source.report.add(ReportLine("concepts", old.name, LOST, lost, note=reason))


def _carry_out(plan: Plan, change: Change) -> None:
    vocabulary = change.add(plan.vocabulary, replace=True)
    snapshots = loading.write_release(change, vocabulary, plan.release, plan.recipes)
    loading.write_indexes_and_ic(change, vocabulary, snapshots)
    history.save_changes(vocabulary, plan.changes)
    target = Target(plan.source, change, vocabulary)
    for key, step in plan.steps.items():
        try:
            with progress(f"Carrying the {change.removed[key]} over", None):
                step.write(target)
        except (InputError, NotFound) as error:
            raise InputError(
                f"Nothing was changed, because the {change.removed[key]} cannot be made from the new "
                f"release: {error} Drop it, and upgrade again."
            ) from error
    plan.own_data = own_data.prepare(target, plan.unshared_types)
