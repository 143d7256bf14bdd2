"""Reading words that may be inflected, misspelt or new as words that are known."""

from bisect import bisect_left
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from umlsim.arrays import hashing
from umlsim.arrays.compiled import Array, Sparse, spans
from umlsim.arrays.linear import averaging, by_row, sparse
from umlsim.arrays.strings import flags
from umlsim.resources.embedding.words import stemmed

MOST_COMPARED = 300_000
"""Rarer words than these are found only as they are spelt."""
GUESSABLE = r"^[a-z]{5,40}$"
MOST_MEANT = {5: 3_000, 6: 30_000}
"""By a word's length, how many of the commonest it may be a slip for. Any short string is near some word."""
RELATIVES = 10
SHORTEST_PART = 4
END_WEIGHT = 0.5
"""A medical word's start, as in `nephro-lithic`, says more of its subject than its end does."""
LEAST_COVERED = 0.6
"""The share of a new word that its known start and end must cover."""
LEAST_FAMILIAR = 0.75
"""The share of a new word's runs of four letters that known words must have. Less is gibberish."""
_SIGNS = 27


def _runs(words: pa.Array) -> Sparse:
    """Words by their runs of four letters, in which the word's start and end count as letters."""
    sizes = pc.binary_length(words).to_numpy()
    text = np.frombuffer("`".join(["", *words.to_pylist(), ""]).encode(), np.uint8) - ord("`")
    at = spans(np.cumsum(sizes + 1) - sizes - 1, sizes - 1)
    codes = np.zeros(len(at), np.int32)
    for step in range(4):
        codes = codes * _SIGNS + text[at + step]
    return sparse(np.repeat(np.arange(len(words)), sizes - 1), codes, (len(words), _SIGNS**4))


class _Starts:
    """Known words by how they start."""

    def __init__(self, words: pa.Array, places: Array, size: int) -> None:
        order = pc.sort_indices(words).to_numpy()
        self._words = words.take(order).to_pylist()
        self._places = places[order]
        self._size = size

    def relatives(self, words: pa.Array) -> tuple[Array, Sparse]:
        """The length of each word's longest known start; and, by spellings, the commonest that share it."""
        sizes = np.zeros(len(words), np.int64)
        found = np.full((len(words), RELATIVES), -1)
        for row, word in enumerate(words.to_pylist()):
            at = bisect_left(self._words, word)
            beside = self._words[max(at - 1, 0) : at + 1]
            size = max((Prefix.similarity(word, other) for other in beside), default=0)
            if size >= SHORTEST_PART:
                first, end = (bisect_left(self._words, word[:size] + sign) for sign in ("", "~"))
                commonest = np.sort(self._places[first:end])[:RELATIVES]
                sizes[row] = size
                found[row, : len(commonest)] = commonest
        rows = np.nonzero(found >= 0)[0]
        places = found[found >= 0]
        return sizes, averaging(sparse(rows, places, (len(words), self._size), (places + 1000) ** -0.5))


def _shapes(words: pa.Array) -> Array:
    """Initial and length as one number."""
    initials = np.frombuffer("".join(pc.utf8_slice_codeunits(words, 0, 1).to_pylist()).encode(), np.uint8)
    return np.asarray(100 * initials.astype(np.int32) + flags(pc.binary_length(words)))


class Speller:
    def __init__(self, spellings: pa.LargeStringArray) -> None:
        self._spellings = spellings
        self._slots = hashing.make_slots(spellings)
        self._common = spellings[:MOST_COMPARED]

    @cached_property
    def _stems(self) -> tuple[Array, Array]:
        """A hash table of the stems, and the commonest spelling of each."""
        stems = stemmed(self._common).dictionary_encode()
        return hashing.make_slots(stems.dictionary), np.unique(stems.indices, return_index=True)[1]

    @cached_property
    def _plain(self) -> tuple[Array, pa.Array]:
        """The spellings that a new word is compared with: their places, and themselves."""
        places = np.flatnonzero(flags(pc.match_substring_regex(self._common, r"^[a-z]{4,40}$")))
        return places, self._common.take(places)

    @cached_property
    def _parts(self) -> tuple[_Starts, _Starts, Array]:
        """The words by their starts and by their ends, and which runs of four letters are in use."""
        (places, words) = self._plain
        size = len(self._spellings)
        backwards = pc.ascii_reverse(words)
        return _Starts(words, places, size), _Starts(backwards, places, size), _runs(words).sum(axis=0) > 0

    def read(self, words: pa.LargeStringArray) -> Sparse:
        """Words by spellings. A row adds up to one, or is empty where the word cannot be read."""
        found = hashing.find_all(self._slots, words)
        guessable = flags(pc.match_substring_regex(words, GUESSABLE))
        if len(new := np.flatnonzero(found < 0)):
            found[new] = self._by_stem(words.take(new))
        if len(new := np.flatnonzero((found < 0) & guessable)):
            found[new] = self._by_slip(words.take(new))
        known = np.flatnonzero(found >= 0)
        shape = (len(words), len(self._spellings))
        readings = sparse(known, found[known], shape)
        if len(new := np.flatnonzero((found < 0) & guessable)):
            guesses = self._by_parts(words.take(new)).tocoo()
            readings = readings + sparse(new[guesses.row], guesses.col, shape, guesses.data)
        readings.eliminate_zeros()
        return readings

    def _by_stem(self, words: pa.Array) -> Array:
        slots, commonest = self._stems
        return np.r_[commonest, -1][hashing.find_all(slots, stemmed(words))]  # type: ignore[no-any-return]

    def _by_slip(self, words: pa.Array) -> Array:
        """The commonest spelling with the same initial that is one slip of the finger away, or -1."""
        (places, known) = self._plain
        found = np.full(len(words), -1)
        shapes = _shapes(words)
        known_shapes = _shapes(known)
        for shape in np.unique(shapes):
            rows = np.flatnonzero(shapes == shape)
            near = np.flatnonzero(abs(known_shapes - shape) <= 1)
            near = near[places[near] < MOST_MEANT.get(shape % 100, MOST_COMPARED)]
            choices = known.take(near).to_pylist()
            for part in np.array_split(rows, 1 + len(rows) // 2_000) if choices else ():
                typed = words.take(part).to_pylist()
                close = (
                    process.cdist(typed, choices, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8) <= 1
                )
                found[part] = np.where(close.any(axis=1), places[near[close.argmax(axis=1)]], -1)
        return found

    def _by_parts(self, words: pa.Array) -> Sparse:
        """For what could be a real word, a mix of the words that start as it does and that end as it does."""
        starts, ends, in_use = self._parts
        (start, begun) = starts.relatives(words)
        (end, ended) = ends.relatives(pc.ascii_reverse(words))
        runs = _runs(words)
        wordlike = runs @ in_use >= LEAST_FAMILIAR * runs.sum(axis=1)
        wordlike &= start + end >= LEAST_COVERED * flags(pc.binary_length(words))
        return averaging(by_row(begun, wordlike * start) + by_row(ended, wordlike * end * END_WEIGHT))
