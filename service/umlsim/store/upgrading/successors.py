"""Which concept of a new release stands for each concept of the old one."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers
from umlsim.arrays.strings import TEXT, as_texts
from umlsim.snapshot.numbering import ConceptArray
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.store.upgrading.outline import ReleaseOutline
from umlsim.text.keys import keys_of
from umlsim.text.lexicon import open_lexicon
from umlsim_common.errors import InputError
from umlsim_loader.release import Release


class Successors:
    """A concept's successor has its id, or is the one that the release or else the user names for it."""

    def __init__(self, old: Vocabulary, new: ReleaseOutline, chosen: Mapping[str, str]) -> None:
        self.old = old
        old_ids = pl.Series("id", old.ids)
        live = new.concepts["id"]
        _check_chosen(chosen, old_ids, live)
        stays = pl.col("id").is_in(live.implode()) | (pl.col("id") == old.entry.root)
        named = pl.col("id").replace_strict(dict(chosen), default=pl.col("successor"))
        self._table = (
            old_ids.to_frame()
            .join(new.fates(), on="id", how="left", maintain_order="left")
            .with_columns(
                successor=pl.when(stays).then("id").otherwise(named if chosen else "successor"),
                is_retired=pl.col("id").is_in(new.retired["id"].implode()),
            )
        )
        self.ids: pa.Array = self._table["successor"].to_arrow().cast(TEXT)
        """By the old concept's number. Null where it has no successor."""
        self.is_lost: Array = self._table["successor"].is_null().to_numpy()
        self.is_merged: Array = (self._table["successor"] != old_ids).fill_null(False).to_numpy()

    @cached_property
    def groups(self) -> Array:
        """A number for each old concept, which those with the same successor share. -1 where it has none."""
        return np.asarray(self.ids.dictionary_encode().indices.fill_null(-1))

    def of(self, concept_id: str) -> str | None:
        successor: str | None = self.ids[open_lexicon(self.old).number(concept_id)].as_py()
        return successor

    def numbers_in(self, new: Vocabulary) -> ConceptArray:
        """Each old concept's number in the new vocabulary, or -1."""
        return np.where(self.is_lost, np.int32(-1), open_lexicon(new).numbers(self.ids.fill_null("")))

    def why_lost(self, number: int) -> str:
        row = self._table.row(number, named=True)
        name = self.old.names[number].as_py()
        if row["candidates"]:
            return f"{name} is retired, and may have become {row['candidates']}. Choose with --successor"
        fate = "is retired, with no successor" if row["is_retired"] else "is not in the new release"
        return f"{name} {fate}. Name a concept for it with --successor"

    def rewrite(self, texts: pa.Array | list[str]) -> tuple[pa.Array, Numbers]:
        """Replace each text that named one concept by its successor's id, and leave the others.

        Also returns the old number of each text's concept, which is negative where it had none or several.
        """
        texts = as_texts(texts)
        concepts = open_lexicon(self.old).senses(texts, every_sense=True).codes
        places = pa.array(concepts, mask=concepts < 0)
        return pc.coalesce(self.ids.take(places), self.old.ids.take(places), texts), concepts

    def lost_senses(self, texts: pa.Array, release: Release) -> Iterator[tuple[int, int]]:
        """For texts that name several concepts: each one's row, with each old concept that it will lose."""
        offsets, concepts = open_lexicon(self.old).senses(texts, every_sense=True).spread()
        rows = np.repeat(np.arange(len(texts)), np.diff(offsets))
        successors = self.ids.take(concepts).to_pylist()
        codes = release.codes.select("id", text="code")
        bare_codes = codes.with_columns(pl.col("text").str.replace("^[^:]*:", ""))
        names = pl.concat([release.terms.select("id", "text"), codes, bare_codes])
        names = names.filter(pl.col("id").is_in(pl.lit(successors, pl.List(pl.String))))
        ids, spellings = names.collect().get_columns()
        kept = set(zip(ids, keys_of(as_texts(spellings.to_list())).tolist(), strict=True))
        keys = keys_of(texts).tolist()
        for row, concept, successor in zip(rows.tolist(), concepts.tolist(), successors, strict=True):
            if (successor, keys[row]) not in kept:
                yield row, concept


def one_of_each(keys: Array, is_merged: Array) -> Array:
    """The place of one row for each distinct key, in their order. Rows of merged concepts give way."""
    order = np.argsort(is_merged, kind="stable")
    return order[np.unique(keys[order], return_index=True)[1]]


def _check_chosen(chosen: Mapping[str, str], old_ids: pl.Series, live: pl.Series) -> None:
    for old, new in chosen.items():
        if not isinstance(old, str) or not isinstance(new, str):
            raise InputError(f"A successor is given by two ids as text, not as {old!r} and {new!r}.")
        if old not in old_ids:
            raise InputError(f"{old!r} cannot have a successor: it is not an id of the old release.")
        if old in live:
            raise InputError(f"{old!r} needs no successor: it is still in the new release.")
        if new not in live:
            raise InputError(f"{new!r} cannot be the successor of {old}: it is not an id of the new release.")
