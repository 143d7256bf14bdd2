"""MRREL, reduced to one row per fact. CUIs are dictionary-encoded as positions in the sorted CUIs."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from umlsim_common.errors import InputError
from umlsim_common.progress import progress
from umlsim_loader.readers.rrf.inverses import Inverses
from umlsim_loader.readers.rrf.package import FULL_DOWNLOAD, SUPPRESSED, Package
from umlsim_loader.readers.rrf.selection import Subset
from umlsim_loader.readers.tables import LOOSE_ENDS, keep
from umlsim_loader.release import RELATIONS
from umlsim_loader.spill import Spill

_CONCEPTS_PER_PART = 100_000
_BLOCKS_PER_BATCH = 16
_START = pl.col("start")
_END = pl.col("end")


@dataclass(frozen=True)
class Relations:
    table: pl.LazyFrame
    ends: pl.Series
    """The CUIs that some relation touches."""
    inverse_relas: dict[str, str]


def read_relations(
    package: Package, selection: Subset, cuis: pl.Series, stated_inverses: Mapping[str, str]
) -> Relations:
    inverses = Inverses(stated_inverses)
    rows, kinds = _number_rows(package, selection, cuis, inverses)
    kinds, inverse_relas = inverses.orient(kinds)
    stored = ["stored_rel", "stored_rela", "source"]
    kinds = kinds.with_columns(fact=pl.struct(stored).rank("dense") - 1)
    labels = kinds.unique("fact").sort("fact").select(rel="stored_rel", rela="stored_rela", source="source")
    oriented = Spill(selection.scratch)
    with progress("Orienting relations", len(rows.parts)) as advance:
        for batch in rows.parts:
            turned = _orient(rows.take(batch), kinds, selection.left_out)
            oriented.scatter(turned, _START // _CONCEPTS_PER_PART)
            advance(1)

    table = Spill(selection.scratch)
    touched = np.zeros(len(cuis), dtype=bool)
    table.add("", pl.DataFrame(schema=RELATIONS))
    with progress("Sorting relations", len(oriented.parts)) as advance:
        for part in oriented.parts:
            facts = _distinct(oriented.take(part), selection.left_out)
            touched[facts["start"].to_numpy()] = touched[facts["end"].to_numpy()] = True
            ends = pl.DataFrame({side: cuis.gather(facts[side]) for side in ("start", "end")})
            table.add(part.zfill(9), ends.hstack(labels[facts["fact"]]).hstack([facts["suppressed"]]))
            advance(1)
    return Relations(table.scan(), cuis.filter(touched), inverse_relas)


def _number_rows(
    package: Package, selection: Subset, cuis: pl.Series, inverses: Inverses
) -> tuple[Spill, pl.DataFrame]:
    """The chosen rows as numbers, and the (rel, rela, source) that each `kind` stands for."""
    spill = Spill(selection.scratch)
    kinds = []
    places = pl.col("start", "end").cast(pl.Enum(cuis), strict=False).to_physical().cast(pl.UInt32)
    for number, block in enumerate(package.blocks("MRREL")):
        if (block["end"] == "").any():
            raise InputError(
                f"MRREL.RRF has rows with no CUI1, as in the installer's .nlm archives. Load {FULL_DOWNLOAD}."
            )
        rows = selection.rows(block, "relation rows").with_columns(places)
        rows = keep(rows, _START.is_not_null() & _END.is_not_null(), selection.left_out, LOOSE_ENDS)
        inverses.observe(rows)
        rows = rows.with_columns(kind=pl.struct("rel", "rela", "source").hash())
        kinds.append(rows.select("kind", "rel", "rela", "source").unique("kind"))
        spill.add(
            str(number // _BLOCKS_PER_BATCH), rows.select("start", "end", "kind", suppressed=SUPPRESSED)
        )
    return spill, pl.concat(kinds).unique("kind")


def _orient(rows: pl.DataFrame, kinds: pl.DataFrame, left_out: Counter[str]) -> pl.DataFrame:
    rows = rows.join(kinds.select("kind", "fact", "turned", "symmetric"), on="kind")
    rows = keep(rows, _START != _END, left_out, "relations of a concept to itself")
    turned = pl.col("turned") | (pl.col("symmetric") & (_START > _END))
    return rows.select(
        "fact",
        "suppressed",
        start=pl.when(turned).then(_END).otherwise(_START),
        end=pl.when(turned).then(_START).otherwise(_END),
    )


def _distinct(rows: pl.DataFrame, left_out: Counter[str]) -> pl.DataFrame:
    facts = rows.group_by("start", "end", "fact").agg(pl.col("suppressed").all())
    left_out["relation rows that repeat or mirror another"] += rows.height - facts.height
    return facts.sort("start", "end", "fact")
