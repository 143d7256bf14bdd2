"""Writes any release's tables to Neo4j, a range of concepts at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import polars as pl
import pyarrow as pa

from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.progress import progress
from umlsim_cypher import bulk
from umlsim_cypher.entry import VocabularyEntry
from umlsim_cypher.graph import Row, Runner
from umlsim_loader.release import KIND_NAME, Release

RANGE_CONCEPTS = 100_000
CONCEPT_BATCH = 5_000
MAX_NAME_BYTES = 8_000
"""The longest value that a Neo4j index takes."""
KIND = ["rel", "rela", "source", "suppressed"]


class ReleaseWriter:
    """Add `vocabulary` to the change, then write the concepts, and then the rest.

    Taxonomies are best built between the two: Neo4j finds ancestors faster among concepts with few edges.
    """

    def __init__(self, writer: Runner, release: Release, name: str, files: Sequence[str]) -> None:
        self._writer = writer
        self._release = release
        self.written: Counter[str] = Counter()
        ids = release.concepts.select("id").collect()["id"]
        if ids.is_empty():
            raise InputError("The release holds no concepts.")
        _check_lengths(release)
        # A taxonomy may need a root above the release's own top concepts, so a number is kept for one.
        root = "C0000000" if release.is_metathesaurus else "ROOT"
        with_root = pl.concat([ids, pl.Series([root])]).unique().sort()
        self._places = pl.DataFrame({"id": with_root}).with_row_index("number")
        self._kinds = release.relations.group_by(KIND).len().sort(KIND).collect(engine="streaming")
        self.vocabulary = replace(
            VocabularyEntry.new(name),
            format=release.format,
            version=release.version,
            files=files,
            concepts=len(ids),
            relations=int(self._kinds["len"].sum()),
            numbers=len(self._places),
            root=root,
            root_number=int(self._places["id"].search_sorted(root)),
            relation_kinds=self._kinds.filter(~pl.col("suppressed")).select(KIND_NAME).to_series().to_list(),
            graded_codes=True,
            has_tree_numbers=not release.tree_numbers.head(1).collect().is_empty(),
            source_concepts=release.source_concepts,
            inverse_relas=release.inverse_relas,
            type_definitions=release.type_definitions,
            is_metathesaurus=release.is_metathesaurus,
            codes_are_xrefs=release.codes_are_xrefs,
            extra_gloss_items=release.extra_gloss_items,
        )

    def write_concepts(self) -> None:
        self._nodes = _write_concepts(self._writer, self._release, self.vocabulary, self._places)
        self.written["concepts"] = len(self._nodes)

    def write_the_rest(self) -> None:
        release = self._release
        nodes = self._nodes

        def write(what: str, batches: Iterator[Row], total: int, **shared: Any) -> None:
            query = f"load/{what.split()[0]}"
            self.written[what] = bulk.write(self._writer, query, batches, f"Writing {what}", total, **shared)

        write(
            "definitions", _definitions(release, nodes), release.definitions.select(pl.len()).collect().item()
        )
        relations = self.vocabulary.relations
        write("relations", _relations(release, nodes, self._kinds), relations, serial=True)
        retired = release.retired.with_columns(pl.col("successor").fill_null("")).collect().to_arrow()
        write("retired ids", bulk.batches(retired), len(retired), load=self.vocabulary.load)


def _check_lengths(release: Release) -> None:
    longest = pl.max_horizontal(pl.col("id", "name").str.len_bytes())
    too_long = release.concepts.filter(longest > MAX_NAME_BYTES).head(1).collect()["id"]
    if len(too_long):
        raise LimitExceeded(f"The id or name of {too_long[0][:40]} is longer than {MAX_NAME_BYTES:,} bytes.")


def _ranges(ids: pl.DataFrame) -> Iterator[tuple[pl.Expr, pl.Expr]]:
    for part in ids.iter_slices(RANGE_CONCEPTS):
        yield pl.lit(part["id"][0]), pl.lit(part["id"][-1])


def _write_concepts(
    writer: Runner, release: Release, vocabulary: VocabularyEntry, places: pl.DataFrame
) -> pl.DataFrame:
    """Returns the `id` and `node` (element id) of each concept, by id."""
    ids: list[pl.Series] = []

    def parameters() -> Iterator[Row]:
        for first, last in _ranges(places):
            concepts = _concepts(release, places, pl.col("id").is_between(first, last))
            ids.append(concepts["id"])
            yield from bulk.batches(concepts.to_arrow(), CONCEPT_BATCH)

    nodes = []
    with progress("Writing concepts", len(places)) as advance:
        for result in writer.each(
            "load/concepts", parameters(), load=vocabulary.load, vocabulary=vocabulary.name
        ):
            nodes.append(pl.Series(result["nodes"]))
            advance(result["written"])
    return pl.DataFrame({"id": pl.concat(ids, rechunk=True), "node": pl.concat(nodes, rechunk=True)})


def _concepts(release: Release, places: pl.DataFrame, in_range: pl.Expr) -> pl.DataFrame:
    concepts = release.concepts.filter(in_range)
    terms = (
        release.terms.filter(in_range)
        .group_by("id", "text")
        .agg(pl.col("source").sort())
        .with_columns(pl.col("source").list.join("|"))
    )
    names = concepts.select("id", text="name")
    synonyms = terms.join(names, on=["id", "text"], how="anti").sort("text").group_by("id")
    codes = release.codes.filter(in_range).sort("code").group_by("id")
    tree_numbers = release.tree_numbers.filter(in_range).sort("tree_number").group_by("id")
    none = pl.lit([], pl.List(pl.String))
    return (
        concepts.join(places.lazy().filter(in_range), on="id")
        .join(terms, left_on=["id", "name"], right_on=["id", "text"], how="left")
        .join(synonyms.agg(synonyms="text", term_sources="source"), on="id", how="left")
        .join(
            codes.agg(codes="code", minor_codes=pl.col("code").filter(~pl.col("main"))), on="id", how="left"
        )
        .join(tree_numbers.agg(tree_numbers="tree_number"), on="id", how="left")
        .select(
            "id",
            "number",
            "name",
            "tree_numbers",
            pl.col("synonyms", "codes", "semantic_types").fill_null(none),
            term_sources=pl.concat_list(
                pl.col("source").fill_null(""), pl.col("term_sources").fill_null(none)
            ),
            minor_codes=pl.when(pl.col("minor_codes").list.len() > 0).then("minor_codes"),
        )
        .sort("id")
        .collect()
    )


def _node_of(nodes: pl.DataFrame, ids: pl.Series) -> pa.Array:
    found = nodes[nodes["id"].search_sorted(ids).clip(upper_bound=len(nodes) - 1)]
    strays = ids.filter(ids != found["id"])
    if len(strays):  # the binary search would give their rows to the next concept
        raise InputError(
            f"The release has a definition or relation of {strays[0]!r}, which is not a concept."
        )
    return found["node"].to_arrow(compat_level=pl.CompatLevel.oldest())


def _definitions(release: Release, nodes: pl.DataFrame) -> Iterator[Row]:
    for first, last in _ranges(nodes):
        part = release.definitions.filter(pl.col("id").is_between(first, last)).collect()
        part = part.with_columns(place=pl.int_range(pl.len()).over("id"))
        yield from bulk.batches(part.drop("id").to_arrow().append_column("node", _node_of(nodes, part["id"])))


def _relations(release: Release, nodes: pl.DataFrame, kinds: pl.DataFrame) -> Iterator[Row]:
    # Absent properties take no room: most relations have no `rela` or are not suppressed.
    properties = [
        [rel, rela or None, source, suppressed or None] for rel, rela, source, suppressed, _ in kinds.rows()
    ]
    numbered = kinds.lazy().with_row_index("kind")
    for first, last in _ranges(nodes):
        in_range = release.relations.filter(pl.col("start").is_between(first, last))
        part = (
            in_range.join(numbered, on=KIND)
            .select("start", "end", "kind")
            .sort("start", "end", "kind")
            .collect()
        )
        ends = {side: _node_of(nodes, part[side]) for side in ("start", "end")}
        for batch in bulk.edge_batches(pa.table(ends | {"kind": part["kind"].to_arrow()})):
            yield batch | {"kinds": properties}
