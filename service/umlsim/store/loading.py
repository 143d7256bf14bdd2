"""Loading a release and building taxonomies, each as one change."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa

from umlsim.snapshot.taxonomy import Snapshot
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.store import ic
from umlsim.text.lexicon import open_lexicon
from umlsim_common import locations
from umlsim_common.errors import InputError
from umlsim_common.progress import note, progress
from umlsim_common.scratch import scratch_folder
from umlsim_cypher import catalog
from umlsim_cypher.change import Change, changing, check_name
from umlsim_cypher.entry import Entry, TaxonomyEntry, VocabularyEntry
from umlsim_cypher.graph import Graph
from umlsim_cypher.importing import can_import
from umlsim_cypher.writer import change_schema
from umlsim_loader.hierarchy import Hierarchy
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions, Release
from umlsim_loader.room import check_room_to_write
from umlsim_loader.rows import ReleaseRows, describe
from umlsim_loader.selection import Recipe, checked_recipe, config_recipe, default_recipes
from umlsim_loader.taxonomy import completed, select_hierarchy, write_hierarchy
from umlsim_loader.writer import import_all, write_hierarchies, write_retired, write_the_rest

LEAST_IMPORTED = 400_000
"""From this many concepts and relations on, the offline importer repays its restart of the server."""


def load(
    graph: Graph,
    paths: Sequence[Path],
    name: str | None,
    *,
    sources: Sequence[str],
    languages: Sequence[str],
    suppressed: bool,
    replace: bool,
    force: bool,
) -> str:
    """Returns the name of the first taxonomy built."""
    with changing(graph, force) as change, scratch_folder() as scratch:
        if name:
            change.check(VocabularyEntry.new(name), replace)
        options = ReadOptions(scratch, sources, languages, suppressed)
        release = read_release(paths, options)
        change.check(VocabularyEntry.new(name or release.name), replace)
        vocabulary = change.add(new_vocabulary(release, name or release.name, paths, options), replace)
        replaced = catalog.of_kind(change.removed.values(), TaxonomyEntry)
        recipes = default_recipes(vocabulary) | recipes_carried_over(replaced, vocabulary)
        snapshots = write_release(change, vocabulary, release, recipes)
        del release  # the index is the load's peak of memory
        write_indexes_and_ic(change, vocabulary, snapshots)
    return next(iter(recipes))


def new_vocabulary(
    release: Release, name: str, paths: Sequence[Path], options: ReadOptions
) -> VocabularyEntry:
    """The release's entry, which records how it was read."""
    note(f"Read {_listed(release.read)}.")
    return dataclasses.replace(
        describe(release, name, [path.name for path in paths]),
        read_sources=list(options.sources),
        read_languages=list(options.languages),
        read_suppressed=options.suppressed,
    )


def write_release(
    change: Change, vocabulary: VocabularyEntry, release: Release, recipes: dict[str, Recipe]
) -> list[Snapshot]:
    """Write a release that is in the change, and these taxonomies. `write_indexes_and_ic` is next."""
    writer = change.writer
    server_is_here = writer.graph.managed is not None
    check_room_to_write(vocabulary.concepts, vocabulary.relations, locations.home(), server_is_here)
    taxonomies = [_add_draft(change, vocabulary, name) for name in recipes]
    hierarchies = {
        taxonomy.stored_name: select_hierarchy(writer, vocabulary, recipes[taxonomy.name], release)
        for taxonomy in taxonomies
    }
    with scratch_folder() as scratch:
        rows = ReleaseRows(release, vocabulary, hierarchies, scratch)
        is_imported = False
        if len(rows) + vocabulary.relations >= LEAST_IMPORTED and can_import(writer):
            is_imported = import_all(writer, rows, scratch)
        if not is_imported:
            nodes = write_hierarchies(writer, rows)
        Vocabulary(writer, vocabulary).keep_concepts(part.to_arrow() for part in rows.concepts())
    snapshots = [
        _complete(change, vocabulary, taxonomy, recipes[taxonomy.name], hierarchies[taxonomy.stored_name])
        for taxonomy in taxonomies
    ]
    if not is_imported:  # these come last, since Cypher finds ancestors faster among few edges
        write_the_rest(writer, rows, nodes)
    retired = release.retired.collect()
    write_retired(writer, vocabulary, retired)
    written = {
        "concepts": vocabulary.concepts,
        "definitions": rows.definition_count,
        "relations": vocabulary.relations,
        "retired ids": len(retired),
    }
    note(f"Wrote the {vocabulary}, version {release.version or 'unknown'}: {_listed(written)}.")
    if left_out := +release.left_out:
        note(f"Left out {_listed(left_out)}.")
    return snapshots


def write_indexes_and_ic(change: Change, vocabulary: VocabularyEntry, snapshots: list[Snapshot]) -> None:
    """The last steps of a load. On a first one, Neo4j fills its search indexes beside the other two."""
    graph = change.writer.graph
    if graph.rows("schema/failed_search_indexes"):  # as after a full disk; Neo4j never retries
        change_schema(graph, "schema/drop_search_indexes")
    change_schema(graph, "schema/create_search_indexes")
    pa.default_memory_pool().release_unused()
    with progress("Indexing terms", None):  # now, so that the first score is quick
        open_lexicon(Vocabulary(change.writer, vocabulary)).index  # noqa: B018
    for snapshot in snapshots:
        ic.write_intrinsic(change, snapshot)
    with progress("Indexing names in Neo4j", None):
        change_schema(graph, "schema/await_search_indexes")


def _listed(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "nothing"


def recipes_carried_over(
    taxonomies: Sequence[TaxonomyEntry], vocabulary: VocabularyEntry
) -> dict[str, Recipe]:
    """The replaced release's taxonomies, where the new one has links for them."""
    recipes = {old.name: Recipe.of(old) for old in taxonomies}
    if not vocabulary.is_metathesaurus:  # there is one source, which may be named after the file
        sources = default_recipes(vocabulary)[vocabulary.name].sources
        recipes = {name: Recipe(sources, old.relations, old.relas) for name, old in recipes.items()}
    return {name: recipe for name, recipe in recipes.items() if recipe.kinds(vocabulary)}


def add_taxonomy(
    graph: Graph,
    name: str,
    vocabulary: str | None,
    *,
    sources: Sequence[str],
    relations: Sequence[str],
    relas: Sequence[str],
    config: Path | None,
    replace: bool,
    force: bool,
) -> None:
    check_name("taxonomy", name)
    if config and (sources or relations or relas):
        raise InputError("Give a config file or sources and relations, not both.")
    with changing(graph, force) as change:
        old = next(
            (entry for entry in catalog.of_kind(change.existing, TaxonomyEntry) if entry.name == name), None
        )
        base = _vocabulary(change.existing, vocabulary or (old.vocabulary if old else None))
        if config:
            recipe = config_recipe(base, config)
        elif old and old.load == base.load and not (sources or relations or relas):
            recipe = Recipe.of(old)
        else:
            recipe = checked_recipe(base, sources, relations, relas)
        taxonomy = _add_draft(change, base, name, replace)
        hierarchy = select_hierarchy(change.writer, base, recipe)
        write_hierarchy(change.writer, base, taxonomy, hierarchy)
        ic.write_intrinsic(change, _complete(change, base, taxonomy, recipe, hierarchy))


def _vocabulary(entries: Sequence[Entry], name: str | None) -> VocabularyEntry:
    vocabularies = catalog.of_kind(entries, VocabularyEntry)
    if name is None and len(vocabularies) != 1:
        raise InputError(f"Name the vocabulary. Loaded: {', '.join(v.name for v in vocabularies) or 'none'}.")
    return catalog.pick(vocabularies, VocabularyEntry, name or vocabularies[0].name)


def _add_draft(
    change: Change, vocabulary: VocabularyEntry, name: str, replace: bool = False
) -> TaxonomyEntry:
    taxonomy = change.add(vocabulary.new_taxonomy(name), replace)
    for old in catalog.of_kind(change.removed.values(), TaxonomyEntry):
        if old.name == name:  # a rebuilt default stays the default
            return dataclasses.replace(taxonomy, chosen=old.chosen, since=old.since)
    return dataclasses.replace(taxonomy, since=taxonomy.created)


def _complete(
    change: Change, vocabulary: VocabularyEntry, draft: TaxonomyEntry, recipe: Recipe, hierarchy: Hierarchy
) -> Snapshot:
    """Fill in the entry of a taxonomy whose edges are written, and have Cypher find its ancestor sets."""
    taxonomy = completed(change.writer, draft, recipe, hierarchy)
    change.update(taxonomy)
    snapshot = Snapshot(change.writer, taxonomy.name, [vocabulary, taxonomy])
    snapshot.ancestry  # noqa: B018
    return snapshot
