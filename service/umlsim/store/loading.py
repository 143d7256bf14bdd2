"""Loading a release and building taxonomies, each as one change."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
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
from umlsim_cypher.graph import Graph, Runner
from umlsim_cypher.writer import change_schema
from umlsim_loader.readers import read_release
from umlsim_loader.release import ReadOptions, Release
from umlsim_loader.room import check_room_to_write
from umlsim_loader.selection import Recipe, checked_recipe, config_recipe, default_recipes
from umlsim_loader.taxonomy import build_taxonomy
from umlsim_loader.writer import ReleaseWriter

REINDEX_CONCEPTS = 50_000
"""From this size on, new search indexes cost less than updating the empty ones."""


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
        writer = release_writer(change.writer, release, name or release.name, paths, options)
        vocabulary = change.add(writer.vocabulary, replace)
        replaced = catalog.of_kind(change.removed.values(), TaxonomyEntry)
        recipes = default_recipes(vocabulary) | recipes_carried_over(replaced, vocabulary)
        write_release(change, writer, release, recipes)
        del writer, release  # the index is the load's peak of memory
        prepare_index(change.writer, vocabulary)
    return next(iter(recipes))


def release_writer(
    runner: Runner, release: Release, name: str, paths: Sequence[Path], options: ReadOptions
) -> ReleaseWriter:
    """A writer whose entry records how the release was read. It has written nothing yet."""
    note(f"Read {_listed(release.read)}.")
    writer = ReleaseWriter(runner, release, name, [path.name for path in paths])
    writer.vocabulary = dataclasses.replace(
        writer.vocabulary,
        read_sources=list(options.sources),
        read_languages=list(options.languages),
        read_suppressed=options.suppressed,
    )
    return writer


def write_release(
    change: Change, writer: ReleaseWriter, release: Release, recipes: dict[str, Recipe]
) -> None:
    """Write the release, whose entry is in the change, and build these taxonomies."""
    vocabulary = writer.vocabulary
    graph = change.writer.graph
    server_is_here = graph.managed is not None
    check_room_to_write(vocabulary.concepts, vocabulary.relations, locations.home(), server_is_here)
    for taxonomy in recipes:
        change.check(vocabulary.new_taxonomy(taxonomy))
    reindex = _needs_new_indexes(change, vocabulary)
    if reindex:
        change_schema(graph, "schema/drop_search_indexes")
    writer.write_concepts()
    for taxonomy, recipe in recipes.items():
        _build(change, vocabulary, taxonomy, recipe, release)
    if reindex:
        change_schema(graph, "schema/create_search_indexes")
    writer.write_the_rest()
    if reindex:
        with progress("Indexing names", None):
            change_schema(graph, "schema/await_search_indexes")
    note(f"Wrote the {vocabulary}, version {release.version or 'unknown'}: {_listed(writer.written)}.")
    if left_out := +release.left_out:
        note(f"Left out {_listed(left_out)}.")


def _needs_new_indexes(change: Change, vocabulary: VocabularyEntry) -> bool:
    """Neo4j fills a new index faster than it updates one, and does so in the background."""
    if catalog.of_kind(change.existing, VocabularyEntry):  # whose readers need the indexes meanwhile
        return False
    return vocabulary.concepts >= REINDEX_CONCEPTS or not change.writer.graph.rows("schema/search_index")


def prepare_index(runner: Runner, vocabulary: VocabularyEntry) -> None:
    """Make the index of terms now, so that the first score is quick."""
    pa.default_memory_pool().release_unused()
    with progress("Indexing terms", None):
        open_lexicon(Vocabulary(runner, vocabulary)).index  # noqa: B018


def _listed(counts: Counter[str]) -> str:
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
        _build(change, base, name, recipe, replace=replace)


def _vocabulary(entries: Sequence[Entry], name: str | None) -> VocabularyEntry:
    vocabularies = catalog.of_kind(entries, VocabularyEntry)
    if name is None and len(vocabularies) != 1:
        raise InputError(f"Name the vocabulary. Loaded: {', '.join(v.name for v in vocabularies) or 'none'}.")
    return catalog.pick(vocabularies, VocabularyEntry, name or vocabularies[0].name)


def _build(
    change: Change,
    vocabulary: VocabularyEntry,
    name: str,
    recipe: Recipe,
    release: Release | None = None,
    replace: bool = False,
) -> None:
    taxonomy = change.add(vocabulary.new_taxonomy(name), replace)
    taxonomy = dataclasses.replace(taxonomy, since=taxonomy.created)
    for old in catalog.of_kind(change.removed.values(), TaxonomyEntry):
        if old.name == name:  # a rebuilt default stays the default
            taxonomy = dataclasses.replace(taxonomy, chosen=old.chosen, since=old.since)
    taxonomy = build_taxonomy(change.writer, vocabulary, taxonomy, recipe, release)
    change.update(taxonomy)
    ic.write_intrinsic(change, Snapshot(change.writer, name, [vocabulary, taxonomy]))
