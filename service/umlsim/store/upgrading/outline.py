"""What two releases are compared by, and the concepts that changed between them."""

from dataclasses import dataclass
from typing import Self

import polars as pl
import pyarrow as pa

from umlsim.snapshot.vocabulary import Vocabulary
from umlsim_cypher.entry import ROOT_NAME
from umlsim_loader.release import Release

CHANGES = ("added", "retired", "merged", "renamed", "moved")


@dataclass(frozen=True)
class ReleaseOutline:
    """A release's concepts and hierarchy, from its files or from the database."""

    concepts: pl.DataFrame
    """`id` and `name`."""
    links: pl.DataFrame
    """`id`, `parent` and `rel`, which is CHD or RN."""
    retired: pl.DataFrame
    """As `umlsim_loader.release.RETIRED`."""

    @classmethod
    def of_release(cls, release: Release) -> Self:
        upward = release.relations.filter(pl.col("rel").is_in(["CHD", "RN"]), ~pl.col("suppressed"))
        return cls(
            concepts=release.concepts.select("id", "name").collect(),
            links=upward.select(id="start", parent="end", rel="rel").unique().collect(engine="streaming"),
            retired=release.retired.collect(),
        )

    @classmethod
    def of_vocabulary(cls, vocabulary: Vocabulary) -> Self:
        concepts = pl.DataFrame(pa.table({"id": vocabulary.ids, "name": vocabulary.names}))
        upward = pl.DataFrame(vocabulary.relations("CHD", "RN")).filter(~pl.col("suppressed"))
        upward = upward.select("start", "end", "rel").unique()
        ids = concepts["id"]
        is_added_root = (pl.col("id") == vocabulary.entry.root) & (pl.col("name") == ROOT_NAME)
        return cls(
            concepts=concepts.filter(~is_added_root),
            links=upward.select(id=ids.gather(upward["start"]), parent=ids.gather(upward["end"]), rel="rel"),
            retired=pl.DataFrame(vocabulary.retired).with_columns(pl.col("successor").replace("", None)),
        )

    def parents(self) -> pl.DataFrame:
        """`id`, and its `parents` as one text. Broader concepts count only where a release has no parents."""
        proper = self.links.filter(rel="CHD")
        links = self.links if proper.is_empty() else proper
        return links.group_by("id").agg(parents=pl.col("parent").unique().sort().str.join(", "))

    def fates(self) -> pl.DataFrame:
        """For each retired `id`: its one exact `successor`, and the `candidates` as one text. Or nulls."""
        named = self.retired.drop_nulls("successor")
        return named.group_by("id").agg(
            successor=pl.col("successor").filter("exact").first(),
            candidates=pl.col("successor").unique().sort().str.join(", "),
        )


def concept_changes(before: ReleaseOutline, after: ReleaseOutline) -> pl.DataFrame:
    """A row per change: `id`, `change`, `before` and `after`."""
    old = before.concepts.join(before.parents(), on="id", how="left")
    new = after.concepts.join(after.parents(), on="id", how="left")
    staying = old.join(new, on="id", suffix="_after")
    gone = old.join(new, on="id", how="anti").join(after.fates(), on="id", how="left")
    nothing = pl.lit(None, pl.String)
    is_merged = pl.col("successor").is_not_null()
    is_renamed = pl.col("name") != pl.col("name_after")
    is_moved = pl.col("parents").ne_missing(pl.col("parents_after"))
    tables = {
        "added": new.join(old, on="id", how="anti").select("id", before=nothing, after="name"),
        "retired": gone.filter(~is_merged).select("id", before="name", after="candidates"),
        "merged": gone.filter(is_merged).select("id", before="name", after="successor"),
        "renamed": staying.filter(is_renamed).select("id", before="name", after="name_after"),
        "moved": staying.filter(is_moved).select("id", before="parents", after="parents_after"),
    }
    return pl.concat(
        tables[change].sort("id").select("id", pl.lit(change).alias("change"), "before", "after")
        for change in CHANGES
    )
