"""A release as the rows of the graph, a range of concepts at a time. Edges name concepts by number."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.progress import progress
from umlsim_cypher.entry import ROOT_NAME, VocabularyEntry
from umlsim_loader.hierarchy import Hierarchy
from umlsim_loader.release import CONCEPTS, KIND_NAME, Release
from umlsim_loader.spill import Spill

RANGE_CONCEPTS = 100_000
MAX_NAME_BYTES = 8_000
"""The longest value that a Neo4j index takes."""
KIND = ["rel", "rela", "source", "suppressed"]


def describe(release: Release, name: str, files: Sequence[str]) -> VocabularyEntry:
    """The catalog entry of a release that is to be written."""
    ids = release.concepts.select("id").collect()["id"]
    if ids.is_empty():
        raise InputError("The release holds no concepts.")
    _check_lengths(release)
    # A taxonomy may need a root above the release's own top concepts, so a number is kept for one.
    root = "C0000000" if release.is_metathesaurus else "ROOT"
    kinds = release.relations.group_by(KIND).len().sort(KIND).collect(engine="streaming")
    return replace(
        VocabularyEntry.new(name),
        format=release.format,
        version=release.version,
        files=files,
        concepts=len(ids),
        relations=int(kinds["len"].sum()),
        numbers=len(ids) + (root not in ids),
        root=root,
        root_number=int((ids < root).sum()),
        relation_kinds=kinds.filter(~pl.col("suppressed")).select(KIND_NAME).to_series().to_list(),
        graded_codes=True,
        has_tree_numbers=not release.tree_numbers.head(1).collect().is_empty(),
        source_concepts=release.source_concepts,
        inverse_relas=release.inverse_relas,
        type_definitions=release.type_definitions,
        is_metathesaurus=release.is_metathesaurus,
        codes_are_xrefs=release.codes_are_xrefs,
        extra_gloss_items=release.extra_gloss_items,
    )


def _check_lengths(release: Release) -> None:
    longest = pl.max_horizontal(pl.col("id", "name").str.len_bytes())
    too_long = release.concepts.filter(longest > MAX_NAME_BYTES).head(1).collect()["id"]
    if len(too_long):
        raise LimitExceeded(f"The id or name of {too_long[0][:40]} is longer than {MAX_NAME_BYTES:,} bytes.")


class ReleaseRows:
    """Both ways of writing a release, by transactions and by import, take these rows."""

    def __init__(
        self,
        release: Release,
        vocabulary: VocabularyEntry,
        hierarchies: Mapping[str, Hierarchy],
        scratch: Path,
    ) -> None:
        """`hierarchies` are those of its taxonomies, by their stored names."""
        self.vocabulary = vocabulary
        self.hierarchies = hierarchies
        self._release = release
        concepts = release.concepts
        ids = release.concepts.select("id").collect()["id"]
        places = pl.concat([ids, pl.Series([vocabulary.root])]).unique().sort().to_frame("id")
        self._places = places.with_row_index("number")
        if vocabulary.root not in ids:
            if any(hierarchy.root == vocabulary.root for hierarchy in hierarchies.values()):
                root = pl.LazyFrame([(vocabulary.root, ROOT_NAME, [])], CONCEPTS, orient="row")
                concepts = pl.concat([root, release.concepts])
            else:
                self._places = self._places.filter(pl.col("id") != vocabulary.root)
        # Made once, since polars hashes all of an enum's values for each new expression.
        self._row_of_id = pl.first().cast(pl.Enum(self._places["id"]), strict=False).to_physical()
        self.definition_count: int = release.definitions.select(pl.len()).collect().item()
        self._concepts = Spill(scratch)
        with progress("Gathering terms", len(self)) as advance:
            for number, in_range in enumerate(self._ranges("id")):
                part = self._with_terms(concepts.filter(in_range), in_range).collect()
                self._concepts.add(f"{number:09}", part)
                advance(len(part))

    def __len__(self) -> int:
        return len(self._places)

    def concepts(self) -> Iterator[pl.DataFrame]:
        """By id. The columns are named as the nodes' properties are."""
        return map(self._concepts.read, self._concepts.parts)

    def with_depths(self, concepts: pl.DataFrame) -> pl.DataFrame:
        """Adds each taxonomy's depth properties, which are null outside it."""
        for name, hierarchy in self.hierarchies.items():
            keys = self.vocabulary.new_taxonomy(name).depth_properties
            depths = hierarchy.concepts.rename(dict(zip(("depth", "mindepth"), keys, strict=True)))
            concepts = concepts.join(depths, on="id", how="left", maintain_order="left")
        return concepts

    def is_a(self, taxonomy: str) -> pl.DataFrame:
        """`start` and `end`, sorted."""
        edges = self.hierarchies[taxonomy].edges
        return pl.DataFrame({"start": self._numbers(edges["child"]), "end": self._numbers(edges["parent"])})

    def definitions(self) -> Iterator[pl.DataFrame]:
        """`concept`, `text`, `source`, and `place` among the concept's definitions."""
        for in_range in self._ranges("id"):
            part = self._release.definitions.filter(in_range).collect()
            place = pl.int_range(pl.len()).over("id")
            yield part.with_columns(concept=self._numbers(part["id"]), place=place).drop("id")

    def relations(self) -> Iterator[pl.DataFrame]:
        """`start`, `end` and the columns of `KIND`, sorted."""
        for in_range in self._ranges("start"):
            part = self._release.relations.filter(in_range).collect()
            part = part.with_columns(start=self._numbers(part["start"]), end=self._numbers(part["end"]))
            # Absent properties take no room: most relations have no `rela` or are not suppressed.
            yield part.sort("start", "end", *KIND).with_columns(
                pl.col("rela").replace("", None), suppressed=pl.when("suppressed").then(True)
            )

    def _ranges(self, column: str) -> Iterator[pl.Expr]:
        for part in self._places["id"].to_frame().iter_slices(RANGE_CONCEPTS):
            yield pl.col(column).is_between(pl.lit(part["id"][0]), pl.lit(part["id"][-1]))

    def _numbers(self, ids: pl.Series) -> pl.Series:
        rows = ids.to_frame().select(self._row_of_id).to_series()
        if rows.null_count():
            stray = ids.filter(rows.is_null())[0]
            raise InputError(
                f"The release has a definition or relation of {stray!r}, which is not a concept."
            )
        return self._places["number"].gather(rows)

    def _with_terms(self, concepts: pl.LazyFrame, in_range: pl.Expr) -> pl.LazyFrame:
        release = self._release
        terms = (
            release.terms.filter(in_range)
            .sort("source")
            .group_by("id", "text")
            .agg("source")
            .with_columns(pl.col("source").list.join("|"))
        )
        names = concepts.select("id", text="name")
        synonyms = terms.join(names, on=["id", "text"], how="anti").sort("text").group_by("id")
        codes = release.codes.filter(in_range).sort("code").group_by("id")
        tree_numbers = release.tree_numbers.filter(in_range).sort("tree_number").group_by("id")
        none = pl.lit([], pl.List(pl.String))
        return (
            concepts.join(self._places.lazy().filter(in_range), on="id")
            .join(terms, left_on=["id", "name"], right_on=["id", "text"], how="left")
            .join(synonyms.agg(synonyms="text", sources="source"), on="id", how="left")
            .join(codes.agg(codes="code", minor=pl.col("code").filter(~pl.col("main"))), on="id", how="left")
            .join(tree_numbers.agg(treeNumbers="tree_number"), on="id", how="left")
            .select(
                "id",
                "number",
                "name",
                "treeNumbers",
                pl.col("synonyms", "codes").fill_null(none),
                semanticTypes=pl.col("semantic_types").fill_null(none),
                termSources=pl.concat_list(pl.col("source").fill_null(""), pl.col("sources").fill_null(none)),
                minorCodes=pl.when(pl.col("minor").list.len() > 0).then("minor"),
            )
            .sort("id")
        )
