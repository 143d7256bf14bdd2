"""Which concept an abbreviation stands for: of those with its initials, the one that is used as it is."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.hashing import hash_strings
from umlsim.arrays.linear import sparse, unit
from umlsim.arrays.strings import TEXT, as_texts, flags, folded
from umlsim.resources.embedding.space import ONE
from umlsim.resources.embedding.words import all_terms
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.tokens import split

LONGEST = 6
LEAST_COSINE = 0.45


def in_capitals(texts: pa.Array, words: pa.Array) -> Sparse:
    """Texts by `words`, which are folded: one where the text writes the word as an abbreviation."""
    written = split(as_texts(texts))
    places = pc.index_in(folded(written.words), words).fill_null(-1).to_numpy()
    capitals = flags(pc.match_substring_regex(written.words, rf"^[A-Z]{{2,{LONGEST}}}$")) & (places >= 0)
    at = capitals[written.ids]
    return sparse(written.owners()[at], places[written.ids[at]], (len(texts), len(words)))


class Initials:
    def __init__(self, snapshot: Snapshot) -> None:
        arrays = cached_arrays(snapshot.vocabulary.load, "embedding-initials", lambda: self._make(snapshot))
        self._keys = arrays["keys"]
        self._concepts = arrays["concepts"]

    @staticmethod
    def _make(snapshot: Snapshot) -> dict[str, Array]:
        concepts, terms = all_terms(snapshot)
        letters = pc.utf8_slice_codeunits(terms.words, 0, 1)
        keys = np.empty(len(terms), np.uint64)
        for rows in blocks(len(terms)):
            offsets = terms.offsets[rows.start : rows.stop + 1]
            some = letters.take(terms.ids[offsets[0] : offsets[-1]])
            lists = pa.LargeListArray.from_arrays(offsets - offsets[0], some)
            keys[rows] = hash_strings(pc.binary_join(lists, pa.scalar("", TEXT)))
        order = np.argsort(keys, kind="stable")
        return {"keys": keys[order], "concepts": concepts[order]}

    def expand(self, words: pa.Array, uses: Array, concepts: Array) -> Array:
        """Each word's concept, or -1. `uses` has the words' own vectors, and `concepts` the concepts'."""
        keys = hash_strings(words)
        found = np.full(len(words), -1)
        firsts = np.searchsorted(self._keys, keys)
        ends = np.searchsorted(self._keys, keys, side="right")
        for row in np.flatnonzero(ends > firsts):
            candidates = self._concepts[firsts[row] : ends[row]]
            cosines = concepts[candidates] @ unit(uses[[row]])[0] / ONE
            if cosines.max() >= LEAST_COSINE:
                found[row] = candidates[cosines.argmax()]
        return found
