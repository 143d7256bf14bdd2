"""Sets of concepts as flat arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from umlsim.arrays.compiled import Array, Sparse, offsets_of, spans
from umlsim.arrays.frames import is_table
from umlsim.arrays.strings import as_texts
from umlsim.resources.sets.branches import is_aspect_root
from umlsim.resources.sets.collection import Collection
from umlsim.resources.sets.opening import members_of
from umlsim.scoring.engine import Engine
from umlsim.snapshot.ancestry import Ancestry
from umlsim.snapshot.numbering import SENSE_CODE, CodeArray
from umlsim.text.senses import UNKNOWN, Senses
from umlsim_common.errors import InputError

NOT_A_TABLE = (
    'Sets are lists of concepts, not a table. Group it first: df.groupby("set")["concept"].agg(list).'
)


@dataclass(frozen=True)
class Given:
    """Sets as the user gave them: every member, and the set that it is in."""

    senses: Senses
    set_of: Array
    count: int

    @classmethod
    def of(cls, sets: Collection) -> "Given":
        """A collection's members, less those that are excluded."""
        present = np.flatnonzero(~sets.excluded)
        return cls(sets.senses.take(present), sets.set_of[present], len(sets))

    @classmethod
    def read(cls, engine: Engine, sets: Iterable[Iterable[object]], source: str | None) -> "Given":
        if is_table(sets):
            raise InputError(NOT_A_TABLE)
        sets = list(sets)
        if not {list, tuple, set, frozenset}.issuperset(map(type, sets)):
            sets = [members_of(members) for members in sets]
        sizes = np.fromiter(map(len, sets), np.int64, len(sets))  # type: ignore[arg-type]
        senses = engine.lexicon.senses(list(chain.from_iterable(sets)), source)
        return cls(_without_go_roots(engine, senses), np.repeat(np.arange(len(sets)), sizes), len(sets))


def _without_go_roots(engine: Engine, senses: Senses) -> Senses:
    """Mark GO's roots as unknown. Otherwise two genes of unknown function would score as identical."""
    is_root = is_aspect_root(engine.snapshot, senses.sole())
    if not is_root.any():
        return senses
    remarks = [] if senses.remarks is None else senses.remarks.to_pylist()
    remark_of = np.full(len(senses), -1, np.int32) if senses.remark_of is None else senses.remark_of
    return replace(
        senses,
        codes=np.where(is_root, np.int32(UNKNOWN), senses.codes),
        remark_of=np.where(is_root, np.int32(len(remarks)), remark_of),
        remarks=as_texts([*remarks, "left out a root of GO, which says that nothing is known"]),
    )


@dataclass(frozen=True)
class Members:
    """Each set's known members, once each, as the codes of `senses`."""

    senses: Senses
    starts: Array
    codes: CodeArray

    @classmethod
    def of(cls, given: Given, senses: Senses) -> "Members":
        known = senses.codes != UNKNOWN
        return cls.distinct(senses, given.set_of[known], senses.codes[known], given.count)

    @classmethod
    def distinct(cls, senses: Senses, set_of: Array, codes: CodeArray, count: int) -> "Members":
        """`count` sets, from members that may repeat and the set that each is in."""
        keys = np.sort(set_of << 32 | codes.view(np.uint32))
        keys = keys[np.diff(keys, prepend=-1) != 0]
        return cls(senses, offsets_of(np.bincount(keys >> 32, minlength=count)), keys.astype(SENSE_CODE))

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    @property
    def set_of(self) -> Array:
        return np.repeat(np.arange(len(self.starts) - 1), self.sizes)

    def closure(self, ancestry: Ancestry) -> Sparse:
        """A boolean set-by-node matrix of the ancestors of every sense of every member."""
        starts, concepts = self.senses.spread(self.codes)
        sets = np.repeat(self.set_of, np.diff(starts))
        return ancestry.closure(sets, ancestry.nodes_of(concepts), len(self.sizes))

    def take(self, sets: Array) -> "Members":
        sizes = self.sizes[sets]
        return Members(self.senses, offsets_of(sizes), self.codes[spans(self.starts[sets], sizes)])
