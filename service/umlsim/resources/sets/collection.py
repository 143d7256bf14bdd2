"""A collection of sets in memory, with its members looked up."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Scores, offsets_of, spans
from umlsim.arrays.strings import as_numpy, as_texts, folded, text_column
from umlsim.io.annotations import TABLE, Annotations
from umlsim.text.senses import Senses
from umlsim_common.errors import InputError, NotFound
from umlsim_cypher.entry import SetsEntry

T = TypeVar("T")

SETS_OFFERED = 5
SOLE_QUERY = "query"
"""The id of a set that is given as a plain list."""


@dataclass(frozen=True, eq=False)
class Collection:
    """A set is known by its position. The arrays of members have a row for each set and member."""

    ids: pa.LargeStringArray
    names: pa.LargeStringArray
    """A disease's name or a gene's symbol. A set that has none has its id."""
    set_of: Array
    """Each member's set, in ascending order. A set may have no members."""
    senses: Senses
    """Each member's text and concept. Unknown and ambiguous members are here too."""
    frequency: Scores
    """From 0 to 1, or NaN where none was given."""
    cases: Scores
    """How many cases the frequency was counted in, or NaN."""
    excluded: Array
    """The member is stated to be absent."""
    format: str = TABLE
    aspect: str = ""
    entry: SetsEntry | None = None
    """None unless it is stored."""
    notes: tuple[str, ...] = ()
    """What reading it left out."""
    is_plain_list: bool = False
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.ids)

    def __str__(self) -> str:
        return f"the {self.entry}" if self.entry else "these sets"

    @cached_property
    def starts(self) -> Array:
        """The members of set `s` are the rows `starts[s]:starts[s + 1]`."""
        return offsets_of(np.bincount(self.set_of, minlength=len(self)))

    def derived(self, key: object, make: Callable[[], T]) -> T:
        """What `make` builds from this collection, such as an index. It is built once for each key."""
        if key not in self._derived:
            self._derived[key] = make()
        return cast(T, self._derived[key])

    def take(self, sets: Array) -> "Collection":
        """The sets at these positions, as a collection that is not stored."""
        sizes = np.diff(self.starts)[sets]
        rows = spans(self.starts[sets], sizes)
        return Collection(
            ids=self.ids.take(sets),
            names=self.names.take(sets),
            set_of=np.repeat(np.arange(len(sets)), sizes),
            senses=self.senses.take(rows),
            frequency=self.frequency[rows],
            cases=self.cases[rows],
            excluded=self.excluded[rows],
            format=self.format,
            aspect=self.aspect,
        )

    def annotations(self) -> Annotations:
        """The rows of a table that gives this collection: one for each set, and then one for each member."""
        sets = np.r_[np.arange(len(self)), self.set_of]
        blanks = np.full(len(self), np.nan)
        members = pa.concat_arrays([as_texts([""] * len(self)), self.senses.texts])
        return Annotations.of(
            TABLE,
            pd.Series(text_column(self.ids.take(sets))),
            pd.Series(text_column(members)),
            name=pd.Series(text_column(self.names.take(sets))),
            frequency=pd.Series(np.r_[blanks, self.frequency]),
            cases=pd.Series(np.r_[blanks, self.cases]),
            excluded=pd.Series(np.r_[np.zeros(len(self), np.bool_), self.excluded]),
        )

    def find(self, text: str) -> int:
        """The position of the one set with this id, name or gene symbol."""
        found = self.positions(text)
        if len(found) > 1:
            raise InputError(f"{text!r} names {len(found)} sets: {self._listed(found)}. Give an id.")
        if not len(found):
            raise NotFound(f"No set has the id or name {text[:200]!r} in {self}.{self.suggestion(text)}")
        return int(found[0])

    def positions(self, text: str) -> Array:
        """The sets whose id or name spells the text most exactly. An id may lack its prefix."""
        exact = as_texts([text.strip()])
        plain = folded(exact)
        ids, names, bare_ids = self._folded
        spellings = (self.ids, exact), (ids, plain), (self.names, exact), (names, plain), (bare_ids, plain)
        for column, wanted in spellings:
            if len(found := np.flatnonzero(as_numpy(pc.equal(column, wanted[0])))):
                break
        return found

    def suggestion(self, text: str) -> str:
        """A sentence that offers the sets whose names hold the text, if there are any."""
        wanted = folded(as_texts([text]))[0].as_py()
        near = np.flatnonzero(as_numpy(pc.match_substring(self._folded[1], wanted)))
        return f" Did you mean {self._listed(near)}?" if len(near) and wanted else ""

    @cached_property
    def _folded(self) -> tuple[pa.Array, pa.Array, pa.Array]:
        ids = folded(self.ids)
        return ids, folded(self.names), pc.replace_substring_regex(ids, "^[^:]*:", "")

    def _listed(self, sets: Array) -> str:
        return ", ".join(f"{self.ids[s]} ({self.names[s]})" for s in sets[:SETS_OFFERED].tolist())
