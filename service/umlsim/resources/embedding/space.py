"""A set of vectors for concepts and words, and its form on disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array, Numbers
from umlsim.arrays.linear import normalize_rows
from umlsim.arrays.storage import read_arrays, write_arrays
from umlsim.arrays.strings import TEXT
from umlsim.resources.kept_files import check_format, new_folder, reading
from umlsim_cypher.entry import Entry

FORMAT = 1
NO_TEXTS = pa.array([], TEXT)
ONE = 1 << 24
"""The fixed-point scale: the length of a concept's vector. Components are integers, so every dot product is
exact, in int64 or float64 and in any order. Pairs, matrices and neighbours then agree bit for bit.
"""


def quantize(vectors: Array) -> Array:
    """Fixed-point vectors of length `ONE`. The argument is overwritten."""
    normalize_rows(vectors)
    vectors *= ONE
    return np.rint(vectors, out=vectors).astype(np.int32)


@dataclass(frozen=True)
class Space:
    concepts: Array
    """A row per concept, from `quantize`. All zero where it has no vector."""
    words: Array
    """float32 rows, one per word or stem. A row's norm is its word's weight in a text."""
    spellings: pa.LargeStringArray
    """Every known word, without case or accents, the commonest first."""
    rows: Numbers
    """Each spelling's row of `words`, or -1. In learnt vectors, the words with one stem share a row."""
    literal: bool = False
    """Whether a text whose words all have vectors is just their sum, as it is for a user's file."""
    keys: pa.LargeStringArray = field(default_factory=lambda: NO_TEXTS)
    """For a user's file, the key (a word or phrase) of each row of `words`, normalised by `as_keys`."""
    probe_texts: pa.LargeStringArray = field(default_factory=lambda: NO_TEXTS)
    probe_vectors: Array = field(default_factory=lambda: np.zeros(0, np.float32))
    """For a model's vectors, a few texts and their vectors, to detect that the model has changed."""

    @classmethod
    def of_model(cls, concepts: Array, probe_texts: pa.Array, probe_vectors: Array) -> "Space":
        """A model encodes free text itself, so no words are kept."""
        words = np.zeros((0, concepts.shape[1]), np.float32)
        rows = np.zeros(0, np.int32)
        return cls(concepts, words, NO_TEXTS, rows, probe_texts=probe_texts, probe_vectors=probe_vectors)

    @property
    def has_model(self) -> bool:
        return len(self.probe_texts) > 0

    def arrays(self) -> dict[str, Array]:
        return {
            "about": np.array([FORMAT, self.concepts.shape[1], self.literal], np.int64),
            "concepts": self.concepts.ravel(),
            "words": self.words.ravel(),
            "spellings": self.spellings,
            "rows": self.rows,
            "keys": self.keys,
            "probe_texts": self.probe_texts,
            "probe_vectors": self.probe_vectors.ravel(),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Space":
        """Files of umlsim 0.1 have neither keys nor probes."""
        _, dimensions, literal = arrays["about"].tolist()
        return cls(
            concepts=arrays["concepts"].reshape(-1, dimensions),
            words=arrays["words"].reshape(-1, dimensions),
            spellings=arrays["spellings"],
            rows=arrays["rows"],
            literal=bool(literal),
            keys=arrays.get("keys", NO_TEXTS),
            probe_texts=arrays.get("probe_texts", NO_TEXTS),
            probe_vectors=arrays.get("probe_vectors", np.zeros(0, np.float32)).reshape(-1, dimensions),
        )


def save_space(entry: Entry, space: Space) -> None:
    folder = new_folder(entry)
    write_arrays(folder / "vectors.arrow", space.arrays())


def read_space(entry: Entry) -> Space:
    with reading(entry) as folder:
        arrays = read_arrays(folder / "vectors.arrow")
        check_format(entry, arrays["about"][0], FORMAT)
        return Space.from_arrays(arrays)
