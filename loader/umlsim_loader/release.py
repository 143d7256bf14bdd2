"""The tables that every reader yields and the one writer stores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

CONCEPTS = pl.Schema({"id": pl.String(), "name": pl.String(), "semantic_types": pl.List(pl.String)})
"""One row per concept."""

TERMS = pl.Schema({"id": pl.String, "text": pl.String, "source": pl.String})
"""Distinct rows: every string that names the concept, its name included."""

CODES = pl.Schema({"id": pl.String, "code": pl.String, "main": pl.Boolean})
"""Distinct `SOURCE:CODE`s. `main` is false where the code belongs more to another concept, or is cited
only as broader, narrower or related."""

DEFINITIONS = pl.Schema({"id": pl.String, "text": pl.String, "source": pl.String})
"""The definitions of one concept are in the release's order."""

RELATIONS = pl.Schema(
    {
        "start": pl.String,
        "end": pl.String,
        "rel": pl.String,
        "rela": pl.String,
        "source": pl.String,
        "suppressed": pl.Boolean,
    }
)
"""Each fact once, read start to end, in the UMLS's words: `CHD` or `RN` lead from child to parent, and
`PAR` and `RB` never occur. `rela` is empty where there is none. Both ends are concepts."""

KIND_NAME = pl.concat_str("source", "rel", "rela", separator="|")
"""A relation's kind, by which a taxonomy selects it."""

RETIRED = pl.Schema({"id": pl.String, "successor": pl.String, "exact": pl.Boolean})
"""Ids that are no longer concepts. A successor is a live concept, or null where the id was deleted.
An `exact` successor stands for the id; the others are only offered."""

TREE_NUMBERS = pl.Schema({"id": pl.String, "tree_number": pl.String})
"""MeSH's positions in its trees, such as `C14.280.647`. A category's is its letter."""


@dataclass(frozen=True)
class ReadOptions:
    """What to keep of a release. An empty filter keeps everything."""

    scratch: Path
    """A folder for spilled tables. It lasts until the release is written."""
    sources: Sequence[str] = ()
    languages: Sequence[str] = ()
    suppressed: bool = True


@dataclass
class Release:
    """A release as lazy tables, so that a large one can stay on disk.

    The writer takes each table in ranges of its first column. A table on disk is sorted by that column.
    """

    format: str
    """The name shown in listings, such as `obo`. No behaviour depends on it."""
    name: str
    version: str
    concepts: pl.LazyFrame
    terms: pl.LazyFrame
    codes: pl.LazyFrame
    definitions: pl.LazyFrame
    relations: pl.LazyFrame
    retired: pl.LazyFrame
    tree_numbers: pl.LazyFrame = field(default_factory=lambda: pl.LazyFrame(schema=TREE_NUMBERS))
    source_concepts: Mapping[str, str] = field(default_factory=dict)
    """For the UMLS, the concept that stands for each source."""
    inverse_relas: Mapping[str, str] = field(default_factory=dict)
    """The stored `rela` for each one that was turned round, as `isa` for `inverse_isa`."""
    type_definitions: Mapping[str, str] = field(default_factory=dict)
    """The definition of each semantic type, by its name."""
    is_metathesaurus: bool = False
    """Whether it merges several sources under CUIs, each with a hierarchy of its own."""
    codes_are_xrefs: bool = False
    """Whether its codes are cross-references to other vocabularies, and not its own identifiers."""
    extra_gloss_items: Sequence[str] = ()
    """What the default gloss takes besides the papers' items, such as `RO` where such links are curated."""
    read: Counter[str] = field(default_factory=Counter)
    """How many of what were read, as in `{"MRREL rows": 612}`."""
    left_out: Counter[str] = field(default_factory=Counter)
    """How many of what were not kept, and why, as in `{"relations whose end is not a concept": 2}`."""
