"""Dictionary matching of phrases in texts: greedy, longest match first, without overlaps.

A phrase's key is a rolling hash of its words, in order, and of the punctuation between them.
"""

from typing import NamedTuple

import numpy as np

from umlsim.arrays.compiled import Array, Numbers, frozen, inlined, kernel

# The bits of a sieve's cell.
_ENDS = 1
_GOES_ON = 2


class HashedTexts(NamedTuple):
    """Text `i` has the tokens from `offsets[i]` up to `offsets[i + 1]`."""

    offsets: Array
    words: Numbers
    """Each token's place in `hashes`."""
    hashes: Array
    punctuation: Array
    """For each token, a byte that says what stands before it. 0 for nothing that matters."""


@inlined
def _extended(key: np.uint64, texts: HashedTexts, first: int, token: int) -> np.uint64:
    mark = np.uint64(texts.punctuation[token] if token > first else 0)
    key = (key + mark) * np.uint64(0x9E3779B97F4A7C15)
    return (key ^ key >> np.uint64(29)) + np.uint64(texts.hashes[texts.words[token]])


@kernel
def _add_phrases(phrases: HashedTexts, sieve: Array) -> Array:
    keys = np.zeros(len(phrases.offsets) - 1, np.uint64)
    mask = np.uint64(len(sieve) - 1)
    for phrase in range(len(keys)):
        first = phrases.offsets[phrase]
        end = phrases.offsets[phrase + 1]
        key = np.uint64(0)
        for token in range(first, end):
            key = _extended(key, phrases, first, token)
            sieve[key & mask] |= _ENDS if token == end - 1 else _GOES_ON
        keys[phrase] = key
    return keys


@kernel
def _find(keys: Array, sieve: Array, texts: HashedTexts) -> tuple[Array, Array, Array]:
    firsts = np.empty(len(texts.words), np.int64)
    lasts = np.empty_like(firsts)
    places = np.empty_like(firsts)
    count = 0
    mask = np.uint64(len(sieve) - 1)
    for text in range(len(texts.offsets) - 1):
        first = texts.offsets[text]
        end = texts.offsets[text + 1]
        while first < end:
            key = np.uint64(0)
            last = -1
            for token in range(first, end):
                key = _extended(key, texts, first, token)
                marks = sieve[key & mask]
                if marks & _ENDS:
                    place = np.searchsorted(keys, key)
                    if place < len(keys) and keys[place] == key:
                        firsts[count] = first
                        lasts[count] = last = token
                        places[count] = place
                if not marks & _GOES_ON:
                    break
            count += last >= 0
            first = max(first, last) + 1
    return firsts[:count].copy(), lasts[:count].copy(), places[:count].copy()


def make_sieve(words: int) -> Array:
    """An empty sieve for phrases with this many words in all: a Bloom filter of them and their prefixes."""
    return np.zeros(2 << words.bit_length(), np.uint8)


def add_phrases(phrases: HashedTexts, sieve: Array) -> Array:
    """Mark the phrases in the sieve, and return their keys."""
    return _add_phrases(HashedTexts(*map(frozen, phrases)), sieve)


def find_phrases(sorted_keys: Array, sieve: Array, texts: HashedTexts) -> tuple[Array, Array, Array]:
    """Each match's first token, its last token, and the first place of its key."""
    return _find(frozen(sorted_keys), frozen(sieve), HashedTexts(*map(frozen, texts)))
