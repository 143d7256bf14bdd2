"""Dictionary matching of phrases in texts: greedy, longest match first, without overlaps.

Each word is given as a 64-bit hash, and a phrase's key is a rolling hash of its words.
"""

from dataclasses import dataclass

import numpy as np

from umlsim.arrays.compiled import Array, inlined, kernel

_ENDS = 1
_GOES_ON = 2


@inlined
def _extended(key: np.uint64, word: np.uint64, pause: bool) -> np.uint64:
    key = (key + np.uint64(pause)) * np.uint64(0x9E3779B97F4A7C15)
    return (key ^ key >> np.uint64(29)) + word


@kernel
def phrase_keys(offsets: Array, words: Array, pauses: Array, sieve: Array) -> Array:
    """The key of each phrase. Also marks the phrase and its prefixes in the sieve, a Bloom filter."""
    keys = np.zeros(len(offsets) - 1, np.uint64)
    mask = np.uint64(len(sieve) - 1)
    for phrase in range(len(keys)):
        first = offsets[phrase]
        end = offsets[phrase + 1]
        key = np.uint64(0)
        for at in range(first, end):
            key = _extended(key, words[at], at > first and pauses[at])
            sieve[key & mask] |= _ENDS if at == end - 1 else _GOES_ON
        keys[phrase] = key
    return keys


@kernel
def _find(keys: Array, sieve: Array, offsets: Array, words: Array, pauses: Array) -> tuple[Array, Array]:
    found = np.full(len(words), -1, np.int32)
    covered = np.zeros(len(words), np.bool_)
    mask = np.uint64(len(sieve) - 1)
    for text in range(len(offsets) - 1):
        first = offsets[text]
        end = offsets[text + 1]
        while first < end:
            key = np.uint64(0)
            last = first
            for at in range(first, end):
                key = _extended(key, words[at], at > first and pauses[at])
                marks = sieve[key & mask]
                if marks & _ENDS:
                    place = np.searchsorted(keys, key)
                    if place < len(keys) and keys[place] == key:
                        found[first] = place
                        last = at
                if not marks & _GOES_ON:
                    break
            covered[first + 1 : last + 1] = True
            first = last + 1
    return found, covered


def make_sieve(words: int) -> Array:
    """An empty sieve, sized for phrases with this many words in all."""
    return np.zeros(2 << words.bit_length(), np.uint8)


@dataclass(frozen=True)
class Phrases:
    keys: Array
    """Sorted and distinct."""
    sieve: Array
    """A Bloom filter of the phrases and their prefixes, which avoids most searches of `keys`."""

    def find(self, offsets: Array, words: Array, pauses: Array) -> tuple[Array, Array]:
        """Two arrays over the words: the index in `keys` of the phrase that starts there, or -1; and whether
        the word continues a phrase. A run matches only if its pauses are those of the phrase.
        """
        return _find(self.keys, self.sieve, offsets, words, pauses)
