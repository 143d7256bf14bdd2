"""A set of vectors for concepts and words, and its form on disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array, Numbers
from umlsim.arrays.linear import unit
from umlsim.arrays.storage import read_arrays, write_arrays
from umlsim.arrays.strings import TEXT
from umlsim.resources.kept_files import check_format, new_folder, reading
from umlsim_cypher.entry import Entry

FORMAT = 1
NO_KEYS = pa.array([], TEXT)
ONE = 1 << 24
"""The length of a concept's vector. Its parts are whole numbers, so that every dot product is exact, in
integers or in float64 and in any order: pairs, matrices and neighbours agree to the last bit."""


def whole(vectors: Array) -> Array:
    """The vectors, which are overwritten, as whole numbers at length `ONE`."""
    unit(vectors)
    vectors *= ONE
    return np.rint(vectors, out=vectors).astype(np.int32)


@dataclass(frozen=True)
class Space:
    concepts: Array
    """A row per concept, from `whole`. All zero where it has no vector."""
    words: Array
    """float32 rows, each as long as its word should weigh in a text."""
    spellings: pa.LargeStringArray
    """Every known word, folded, the commonest first."""
    rows: Numbers
    """Each spelling's row of `words`, or -1."""
    literal: bool = False
    """Whether a text whose words all have vectors is just their sum, as it is for a user's own."""
    keys: pa.LargeStringArray = field(default_factory=lambda: NO_KEYS)
    """For a user's own, the word or phrase that each row of `words` had in the file, from `as_keys`."""

    def arrays(self) -> dict[str, Array]:
        return {
            "about": np.array([FORMAT, self.concepts.shape[1], self.literal], np.int64),
            "concepts": self.concepts.ravel(),
            "words": self.words.ravel(),
            "spellings": self.spellings,
            "rows": self.rows,
            "keys": self.keys,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Space":
        _, dimensions, literal = arrays["about"].tolist()
        concepts, words = (arrays[name].reshape(-1, dimensions) for name in ("concepts", "words"))
        keys = arrays.get("keys", NO_KEYS)  # umlsim 0.1 kept none
        return cls(concepts, words, arrays["spellings"], arrays["rows"], bool(literal), keys)


def save_space(entry: Entry, space: Space) -> None:
    folder = new_folder(entry)
    write_arrays(folder / "vectors.arrow", space.arrays())


def read_space(entry: Entry) -> Space:
    with reading(entry) as folder:
        arrays = read_arrays(folder / "vectors.arrow")
        check_format(entry, arrays["about"][0], FORMAT)
        return Space.from_arrays(arrays)
