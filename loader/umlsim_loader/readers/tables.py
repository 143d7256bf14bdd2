"""What the readers share: turning the rows that they found into the tables of a release."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from umlsim_common.errors import InputError, LimitExceeded
from umlsim_loader.release import (
    CODES,
    CONCEPTS,
    DEFINITIONS,
    RELATIONS,
    RETIRED,
    TERMS,
    ReadOptions,
    Release,
)

MAX_CHAIN = 100
"""The most steps from a retired id to a live one."""

LOOSE_ENDS = "relations whose end is not a concept"


def keep(rows: pl.DataFrame, wanted: pl.Expr, left_out: Counter[str], reason: str) -> pl.DataFrame:
    """The wanted rows. The others are counted under the reason."""
    kept = rows.filter(wanted)
    if kept.height < rows.height:
        left_out[reason] += rows.height - kept.height
    return kept


def among(column: str, values: pl.Series) -> pl.Expr:
    return pl.col(column).is_in(values.implode())


def check_sources(title: str, spellings: Sequence[str], options: ReadOptions) -> None:
    """For a release of one source, which is all that a filter can name."""
    for wanted in options.sources:
        if wanted.strip().upper() not in spellings:
            raise InputError(f"This {title} release has no source {wanted!r}. Present: {spellings[0]}.")


def refuse_filters(title: str, source: str, options: ReadOptions) -> None:
    """For a release of one source, whose terms are not marked by language."""
    check_sources(title, [source], options)
    if options.languages:
        raise InputError(f"{title} cannot be filtered by language. Leave the language out.")


def follow_successors(links: pl.DataFrame, live: pl.Series, left_out: Counter[str]) -> pl.DataFrame:
    """Resolve each retired id to live concepts, transitively. `links` has the columns of `RETIRED`.

    A chain is exact if each step is. An id that was split among several concepts has no exact successor.
    """
    links = keep(links, ~among("id", live), left_out, "retired ids that are also live ids")
    steps = links.drop_nulls("successor").unique()
    onward = steps.select(successor="id", following="successor", also_exact="exact")
    reached = frontier = steps
    for _ in range(MAX_CHAIN):
        frontier = (
            frontier.join(onward, on="successor")
            .select("id", successor="following", exact=pl.col("exact") & pl.col("also_exact"))
            .unique()
            .join(reached, on=RETIRED.names(), how="anti")
        )
        if frontier.is_empty():
            break
        reached = pl.concat([reached, frontier])
    else:
        raise LimitExceeded(f"{frontier['id'].min()!r} is replaced more than {MAX_CHAIN} times over.")
    known = among("successor", live) | among("successor", links["id"])
    keep(steps, known, left_out, "successors that are not concepts")
    # A replacement in another ontology, or one that is itself deleted, still makes it a split.
    is_final = ~among("successor", steps.filter("exact")["id"])
    successors = (
        reached.group_by("id", "successor")
        .agg(pl.col("exact").any())
        .with_columns(exact=pl.col("exact") & ((pl.col("exact") & is_final).sum().over("id") == 1))
        .filter(among("successor", live))
    )
    return (
        links.select(pl.col("id").unique())
        .join(successors, on="id", how="left")
        .with_columns(pl.col("exact").fill_null(False))
        .sort("id", ~pl.col("exact"), "successor")
    )


Rows = pl.DataFrame | Sequence[tuple[str | bool | None, ...]]


@dataclass
class Draft:
    """A single-source release being built in memory. Its rows may have duplicates and dangling ids."""

    format: str
    name: str
    version: str
    source: str
    codes_are_xrefs: bool = False
    extra_gloss_items: Sequence[str] = ("RO",)
    read: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)

    def finish(
        self,
        *,
        names: Rows,
        terms: Rows,
        codes: Rows,
        definitions: Rows,
        relations: Rows,
        retired: Rows,
        minor_codes: Rows = (),
    ) -> Release:
        """`relations` are (start, end, rel, rela), `retired` as in `RETIRED`, and the rest (id, text).

        The first name of an id is its name. `minor_codes` are the codes that are not `main`, as in `CODES`.
        """
        left_out = self.left_out
        source = pl.lit(self.source)
        named = _frame(names, TERMS, 2)
        concepts = named.unique("id", keep="first").sort("id")
        if concepts.is_empty():
            raise InputError(f"The release {self.name!r} has no live concept.")
        live = concepts["id"]

        def texts(rows: pl.DataFrame) -> pl.DataFrame:
            distinct = rows.filter(pl.col("text") != "").unique(maintain_order=True)
            return distinct.sort("id", maintain_order=True).with_columns(source=source)

        facts = _frame(relations, RELATIONS, 4).unique().sort(pl.all())
        facts = keep(facts, among("start", live) & among("end", live), left_out, LOOSE_ENDS)
        main = _frame(codes, CODES, 2).with_columns(main=True)
        minor = _frame(minor_codes, CODES, 2).with_columns(main=False)
        no_types = pl.lit([], CONCEPTS["semantic_types"])
        return Release(
            format=self.format,
            name=self.name,
            version=self.version,
            concepts=concepts.select("id", name="text", semantic_types=no_types).lazy(),
            terms=texts(pl.concat([named, _frame(terms, TERMS, 2)])).lazy(),
            codes=pl.concat([main, minor]).unique().sort(pl.all()).lazy(),
            definitions=texts(_frame(definitions, DEFINITIONS, 2)).lazy(),
            relations=facts.with_columns(source=source, suppressed=False).lazy(),
            retired=follow_successors(_frame(retired, RETIRED, 3), live, left_out).lazy(),
            codes_are_xrefs=self.codes_are_xrefs,
            extra_gloss_items=self.extra_gloss_items,
            read=self.read,
            left_out=+left_out,
        )


def _frame(rows: Rows, table: pl.Schema, width: int) -> pl.DataFrame:
    """The rows as the first columns of the table."""
    schema = pl.Schema(list(table.items())[:width])
    if isinstance(rows, pl.DataFrame):
        return rows.select(pl.nth(i).cast(kind).alias(name) for i, (name, kind) in enumerate(schema.items()))
    return pl.DataFrame(rows, schema=schema, orient="row")


def snake_case(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower()).strip("_")
