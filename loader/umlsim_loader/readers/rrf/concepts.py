"""MRCONSO, MRSTY and MRDEF: the concepts, with their names, terms, codes and definitions."""

from collections import Counter
from dataclasses import dataclass

import polars as pl

from umlsim_common.errors import InputError
from umlsim_common.progress import progress
from umlsim_loader.readers.rrf.package import SUPPRESSED, Package
from umlsim_loader.readers.rrf.selection import Subset
from umlsim_loader.readers.tables import among, keep
from umlsim_loader.release import CODES, CONCEPTS, ReadOptions
from umlsim_loader.spill import Spill

_PART = pl.col("id").str.head(3)
"""The partition key: `C` and two digits. A partition has at most 100,000 concepts, and they sort by id."""
_CODE_GROUPS = 8


@dataclass(frozen=True)
class Atoms:
    """All of MRCONSO, spilled to disk: a relation may need a name from a source that was not chosen."""

    spill: Spill
    cuis: pl.Series
    """Sorted. If suppressed rows are left out, only the CUIs that have an unsuppressed row."""
    selection: Subset
    source_concepts: dict[str, str]


@dataclass(frozen=True)
class Concepts:
    concepts: pl.LazyFrame
    terms: pl.LazyFrame
    codes: pl.LazyFrame
    definitions: pl.LazyFrame


def read_atoms(package: Package, options: ReadOptions) -> Atoms:
    ranks = package.table("MRRANK").group_by("source", "tty").agg(pl.col("rank").max())
    flagged = (pl.col("ts") == "P") & (pl.col("stt") == "PF") & (pl.col("ispref") == "Y")
    stands_for_source = (pl.col("source") == "SRC") & pl.col("code").str.starts_with("V-")
    spill = Spill(options.scratch)
    cuis = []
    origins = []
    roots = []
    left_out: Counter[str] = Counter()
    for block in package.blocks("MRCONSO"):
        rows = keep(
            block, pl.all_horizontal(pl.col("id", "text") != ""), left_out, "atoms with no CUI or no text"
        )
        rows = rows.join(ranks, on=["source", "tty"], how="left").select(
            *("id", "lat", "aui", "source", "code", "text"),
            suppress=pl.when(stands_for_source).then(pl.lit("N")).otherwise("suppress"),
            rank=pl.col("rank").cast(pl.Int64, strict=False).fill_null(0),
            flagged=flagged,
        )
        spill.scatter(rows, _PART)
        cuis.append((rows if options.suppressed else rows.filter(~SUPPRESSED))["id"].unique())
        origins.append(rows.select("source", "lat").unique())
        roots += rows.filter(stands_for_source).select(pl.col("code").str.slice(2), "id").rows()
    present = pl.concat(origins)
    if present.is_empty():
        raise InputError("MRCONSO.RRF has no rows.")
    selection = Subset(options, set(present["source"]), set(present["lat"]), left_out)
    if present.filter(selection.in_sources, selection.in_languages).is_empty():
        spoken = ", ".join(sorted(set(present.filter(selection.in_sources)["lat"])))
        raise InputError(f"The chosen sources have no term in the chosen languages. They have: {spoken}.")
    source_concepts = {source: cui for source, cui in sorted(roots) if source in selection.sources}
    return Atoms(spill, pl.concat(cuis).unique().sort(), selection, source_concepts)


def read_concepts(package: Package, atoms: Atoms, relation_ends: pl.Series) -> Concepts:
    selection = atoms.selection
    left_out = atoms.selection.left_out
    all_types, all_definitions, concepts, terms, codes, definitions = (
        Spill(selection.scratch) for _ in range(6)
    )
    for block in package.blocks("MRSTY"):
        all_types.scatter(block, _PART)
    for block in package.blocks("MRDEF"):
        all_definitions.scatter(selection.rows(block, "definitions"), _PART)

    parts = sorted({*atoms.spill.parts, *all_types.parts, *all_definitions.parts})
    with progress("Naming concepts", len(parts)) as advance:
        for part in parts:
            ends = relation_ends.filter(relation_ends.str.starts_with(part))
            rows = _chosen_atoms(atoms.spill.take(part), atoms, ends)
            names = rows.filter(pl.col("id").is_first_distinct()).select("id", name="text")
            loaded = among("id", names["id"])
            types = keep(all_types.take(part), loaded, left_out, "semantic types of concepts not loaded")
            concepts.add(part, _with_types(names, types))
            terms.add(part, rows.select("id", "text", "source").unique(maintain_order=True))
            codes.add(part, _ranked_codes(rows, selection))
            texts = keep(all_definitions.take(part), loaded, left_out, "definitions of concepts not loaded")
            definitions.add(part, texts.select("id", "text", "source").sort("id", maintain_order=True))
            advance(1)
    return Concepts(concepts.scan(), terms.scan(), _mark_main(codes, selection), definitions.scan())


def _chosen_atoms(rows: pl.DataFrame, atoms: Atoms, relation_ends: pl.Series) -> pl.DataFrame:
    """The atoms to keep, by concept, with its name first."""
    selection = atoms.selection
    left_out = atoms.selection.left_out
    rows = selection.usable(rows, "atoms")
    names_source = (pl.col("source") == "SRC") & pl.col("id").is_in(list(atoms.source_concepts.values()))
    languages = list(dict.fromkeys([*selection.languages, "ENG"]))
    language = pl.col("lat").replace_strict(languages, range(len(languages)), default=len(languages))
    rows = rows.with_columns(chosen=names_source | (selection.in_sources & selection.in_languages)).sort(
        "id", ~pl.col("chosen"), SUPPRESSED, language, ~pl.col("flagged"), -pl.col("rank"), "aui"
    )
    wanted = pl.col("chosen") | (pl.col("id").is_first_distinct() & among("id", relation_ends))
    rows = rows.with_columns(wanted=wanted)
    rows = keep(rows, pl.col("wanted") | selection.in_sources, left_out, "atoms of other sources")
    return keep(rows, pl.col("wanted"), left_out, "atoms in other languages")


def _with_types(names: pl.DataFrame, types: pl.DataFrame) -> pl.DataFrame:
    listed = types.unique(maintain_order=True).group_by("id").agg(semantic_types="type")
    none = pl.lit([], CONCEPTS["semantic_types"])
    joined = names.join(listed, on="id", how="left", maintain_order="left")
    return joined.with_columns(pl.col("semantic_types").fill_null(none))


def _ranked_codes(rows: pl.DataFrame, selection: Subset) -> pl.DataFrame:
    """Each code of each concept, with the `merit` of its best atom."""
    coded = rows.filter(selection.in_sources | pl.col("chosen"), ~pl.col("code").is_in(["", "NOCODE"]))
    merit = pl.col("rank") - SUPPRESSED.cast(pl.Int64) * (1 << 32)
    codes = coded.select("id", code=pl.concat_str("source", "code", separator=":"), merit=merit)
    return codes.group_by("id", "code", maintain_order=True).agg(pl.col("merit").max())


def _mark_main(ranked: Spill, selection: Subset) -> pl.LazyFrame:
    """Mark each code's main concept. A code can span partitions, so the rows are regrouped by its hash."""
    marked = Spill(selection.scratch)
    others = []
    marked.add("", pl.DataFrame(schema=CODES))
    with progress("Ranking codes", _CODE_GROUPS) as advance:
        for group in range(_CODE_GROUPS):
            rows = ranked.scan().filter(pl.col("code").hash() % _CODE_GROUPS == group).collect()
            shared = rows.filter(pl.col("code").is_duplicated()).sort(-pl.col("merit"), "id")
            others.append(shared.filter(~pl.col("code").is_first_distinct()).select("id", "code", main=False))
            advance(1)
    secondary = pl.concat(others)
    for part in ranked.parts:
        own = secondary.filter(part == _PART)
        rows = ranked.take(part).join(own, on=["id", "code"], how="left", maintain_order="left")
        marked.add(part, rows.select("id", "code", pl.col("main").fill_null(True)))
    return marked.scan()
