"""Reading words that may be inflected, misspelt or new as words that are known."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from umlsim.compiled import Array, spans
from umlsim.lookup import hashing
from umlsim.measures.embedding.linear import TINY, Sparse, binary, by_row, idf, refilled, sparse
from umlsim.measures.embedding.matching import Matcher
from umlsim.measures.embedding.words import flags, stemmed

MOST_COMPARED = 300_000
"""Rarer words than these are found only as they are spelt."""
GUESSABLE = r"^[a-z]{5,40}$"
CANDIDATES = 10
LIKENESS_EXPONENT = 4
LEAST_LIKENESS = 0.3
LEAST_FAMILIAR = 0.6
"""The share of a new word's runs of four letters that known words must have. Less is gibberish."""
_SIGNS = 27


def _runs(words: pa.Array, size: int) -> Sparse:
    """Words by their runs of `size` letters, in which the word's start and end count as letters."""
    sizes = pc.binary_length(words).to_numpy()
    text = np.frombuffer("`".join(["", *words.to_pylist(), ""]).encode(), np.uint8) - ord("`")
    counts = np.maximum(sizes + 3 - size, 0)
    at = spans(np.cumsum(sizes + 1) - sizes - 1, counts)
    codes = np.zeros(len(at), np.int32)
    for step in range(size):
        codes = codes * _SIGNS + text[at + step]
    return sparse(np.repeat(np.arange(len(words)), counts), codes, (len(words), _SIGNS**4))


def _features(words: pa.Array) -> Sparse:
    # A run of three may share its code with the run of four that opens a word, which does no harm.
    return binary(_runs(words, 3) + _runs(words, 4))


def _shapes(words: pa.Array) -> Array:
    """Initial and length as one number."""
    initials = np.frombuffer("".join(pc.utf8_slice_codeunits(words, 0, 1).to_pylist()).encode(), np.uint8)
    return 100 * initials.astype(np.int32) + flags(pc.binary_length(words))  # type: ignore[no-any-return]


class Speller:
    def __init__(self, spellings: pa.LargeStringArray) -> None:
        self._spellings, self._slots = spellings, hashing.make_slots(spellings)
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
    def _letters(self) -> tuple[Matcher, Array]:
        """An index of the words' runs of letters, and which runs of four are in use."""
        places, words = self._plain
        features = _features(words)
        return Matcher.of(features, idf(features), places), _runs(words, 4).sum(axis=0) > 0

    def read(self, words: pa.LargeStringArray) -> Sparse:
        """Words by spellings. A row adds up to one, or is empty where the word cannot be read."""
        found, guessable = (
            hashing.find_all(self._slots, words),
            flags(pc.match_substring_regex(words, GUESSABLE)),
        )
        if len(new := np.flatnonzero(found < 0)):
            found[new] = self._by_stem(words.take(new))
        if len(new := np.flatnonzero((found < 0) & guessable)):
            found[new] = self._by_slip(words.take(new))
        known, shape = np.flatnonzero(found >= 0), (len(words), len(self._spellings))
        readings = sparse(known, found[known], shape)
        if len(new := np.flatnonzero((found < 0) & guessable)):
            guesses = self._by_likeness(words.take(new)).tocoo()
            readings += sparse(new[guesses.row], guesses.col, shape, guesses.data)
        readings.eliminate_zeros()
        return readings

    def _by_stem(self, words: pa.Array) -> Array:
        slots, commonest = self._stems
        return np.r_[commonest, -1][hashing.find_all(slots, stemmed(words))]  # type: ignore[no-any-return]

    def _by_slip(self, words: pa.Array) -> Array:
        """The commonest spelling with the same initial that is one slip of the finger away, or -1."""
        (places, known), found = self._plain, np.full(len(words), -1)
        shapes, known_shapes = _shapes(words), _shapes(known)
        for shape in np.unique(shapes):
            rows, near = np.flatnonzero(shapes == shape), np.flatnonzero(abs(known_shapes - shape) <= 1)
            choices = known.take(near).to_pylist()
            for part in np.array_split(rows, 1 + len(rows) // 2_000) if choices else ():
                typed = words.take(part).to_pylist()
                close = (
                    process.cdist(typed, choices, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8) <= 1
                )
                found[part] = np.where(close.any(axis=1), places[near[close.argmax(axis=1)]], -1)
        return found

    def _by_likeness(self, words: pa.Array) -> Sparse:
        """For what could be a real word, a mix of the words that look most like it."""
        matcher, in_use = self._letters
        alike, runs = matcher.best(_features(words), CANDIDATES), _runs(words, 4)
        rows = alike.tocoo().row
        wordlike = runs @ in_use >= LEAST_FAMILIAR * runs.sum(axis=1)
        wordlike &= np.bincount(rows, alike.data >= LEAST_LIKENESS, len(words)) > 0
        shares = refilled(alike, wordlike[rows] * alike.data**LIKENESS_EXPONENT)
        return by_row(shares, 1 / np.maximum(shares.sum(axis=1), TINY))
