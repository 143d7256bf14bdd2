"""Builds a taxonomy in Neo4j: its IS_A edges and its concepts' depths."""

from dataclasses import replace

import polars as pl
import pyarrow as pa

from umlsim_common.errors import InputError
from umlsim_common.progress import note
from umlsim_cypher import bulk
from umlsim_cypher.entry import ROOT_NAME, TaxonomyEntry, VocabularyEntry
from umlsim_cypher.graph import Runner
from umlsim_cypher.writer import Writer
from umlsim_loader.hierarchy import Hierarchy, make_hierarchy
from umlsim_loader.release import KIND_NAME, Release
from umlsim_loader.selection import Recipe

LINKS = pl.Schema({"child": pl.String, "parent": pl.String, "source": pl.String})
DROPPED_SHOWN = 5


def select_hierarchy(
    runner: Runner, vocabulary: VocabularyEntry, recipe: Recipe, release: Release | None = None
) -> Hierarchy:
    """The links come from the release during its load, and from Neo4j afterwards."""
    links = _upward_links(runner, vocabulary, recipe, release).filter(pl.col("child") != pl.col("parent"))
    if links.is_empty():
        wanted = ", ".join([*recipe.relations, *recipe.relas])
        raise InputError(
            f"The {vocabulary} has no {wanted} links in {', '.join(recipe.sources) or 'any source'}, "
            "so no hierarchy."
        )
    own = {s: c for s, c in vocabulary.source_concepts.items() if s in recipe.sources}
    return make_hierarchy(links, vocabulary.root, own if vocabulary.is_metathesaurus else None)


def write_hierarchy(
    writer: Writer, vocabulary: VocabularyEntry, taxonomy: TaxonomyEntry, hierarchy: Hierarchy
) -> None:
    """Add a hierarchy's root, edges and depths to a vocabulary that is already loaded."""
    load = vocabulary.load
    if hierarchy.root == vocabulary.root:
        root = {"id": vocabulary.root, "number": vocabulary.root_number, "name": ROOT_NAME}
        writer.rows("taxonomy/root", load=load, vocabulary=vocabulary.name, **root)
    concepts = hierarchy.concepts
    ids = pa.array(concepts["id"], pa.large_string())
    nodes = bulk.element_ids(writer, load, ids)
    start, end = (
        nodes.take(concepts["id"].search_sorted(hierarchy.edges[side]).to_arrow())
        for side in ("child", "parent")
    )
    write_is_a(writer, taxonomy.stored_name, pa.table({"start": start, "end": end}))
    depths = concepts["depth"].to_numpy(), concepts["mindepth"].to_numpy()
    bulk.set_properties(writer, load, ids, dict(zip(taxonomy.depth_properties, depths, strict=True)))


def write_is_a(writer: Writer, taxonomy: str, edges: pa.Table) -> None:
    """`edges` has the element ids `start` and `end`, and is sorted by `start`."""
    batches = bulk.edge_batches(edges)
    bulk.write_edges(writer, "taxonomy/edges", batches, "Writing is-a edges", len(edges), taxonomy=taxonomy)


def completed(writer: Runner, taxonomy: TaxonomyEntry, recipe: Recipe, hierarchy: Hierarchy) -> TaxonomyEntry:
    """The entry of a taxonomy whose hierarchy has been written."""
    concepts = hierarchy.concepts
    edges = hierarchy.edges
    dropped = [f"{child} -> {parent}" for child, parent in hierarchy.dropped.rows()]
    taxonomy = replace(
        taxonomy,
        sources=recipe.sources,
        relations=recipe.relations,
        relas=recipe.relas,
        root=hierarchy.root,
        concepts=len(concepts),
        edges=len(edges),
        depth=int(concepts["depth"].to_numpy().max()),
        dropped_edges=dropped,
        checksum=writer.row("taxonomy/checksum", load=taxonomy.load, taxonomy=taxonomy.stored_name)[
            "checksum"
        ],
    )
    note(f"Built the {taxonomy}: {len(concepts):,} concepts, {len(edges):,} edges, {taxonomy.depth} levels.")
    if dropped:
        shown = ", ".join(dropped[:DROPPED_SHOWN]) + (", ..." if len(dropped) > DROPPED_SHOWN else "")
        note(f"  Edges dropped to break cycles: {len(dropped):,} ({shown}).")
    return taxonomy


def _upward_links(
    runner: Runner, vocabulary: VocabularyEntry, recipe: Recipe, release: Release | None
) -> pl.DataFrame:
    downward = recipe.downward_kinds(vocabulary)
    upward = [kind for kind in recipe.kinds(vocabulary) if kind not in downward]
    links = _links(runner, vocabulary, upward, release)
    if not downward:
        return links
    stored = _links(runner, vocabulary, downward, release)
    return pl.concat([links, stored.select(child="parent", parent="child", source="source")])


def _links(
    runner: Runner, vocabulary: VocabularyEntry, kinds: list[str], release: Release | None
) -> pl.DataFrame:
    if release:
        chosen = release.relations.filter(
            ~pl.col("suppressed"), KIND_NAME.is_in(pl.lit(kinds, pl.List(pl.String)))
        )
        return chosen.select(child="start", parent="end", source="source").collect(engine="streaming")
    pages = runner.pages("taxonomy/links", load=vocabulary.load, kinds=kinds)
    return pl.concat(pl.DataFrame({column: page[column] for column in LINKS}, LINKS) for page in pages)
