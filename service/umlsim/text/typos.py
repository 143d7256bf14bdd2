"""Spelling correction: known words within one or two edits, by symmetric deletion (as in SymSpell).

Two words are close if deleting a letter or two from each leaves the same string. That covers a letter that
is missing, extra, wrong or out of place.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

from umlsim.arrays.compiled import Array, Numbers, inlined, kernel, spans
from umlsim.arrays.strings import as_numpy, buffers_of

CORRECTABLE = r"^[a-z]{4,30}$"
TWO_TYPOS_FROM = 8
"""The word length from which two separate typos are allowed."""
MAX_KNOWN_WORDS = 600_000
"""Only the commonest words are offered as corrections."""


@inlined
def _key_without(letters: Array, start: int, end: int, first: int, second: int) -> np.uint64:
    key = np.uint64(0xCBF29CE484222325)
    for at in range(start, end):
        if at != first and at != second:
            key = (key ^ np.uint64(letters[at])) * np.uint64(0x100000001B3)
    return key


@kernel
def _deletions(offsets: Array, letters: Array, twice: Array) -> tuple[Array, Numbers]:
    """Hash each word and its one-letter deletions, or two where `twice`. Returns the keys and their words."""
    lengths = offsets[1:] - offsets[:-1]
    size = (1 + lengths + twice * lengths * (lengths - 1) // 2).sum()
    keys = np.empty(size, np.uint64)
    owners = np.empty(size, np.int32)
    count = 0
    for word in range(len(lengths)):
        start = offsets[word]
        end = offsets[word + 1]
        for first in range(start, end + 1):
            for second in range(first, end if twice[word] and first < end else first + 1):
                keys[count] = _key_without(letters, start, end, first, second)
                owners[count] = word
                count += 1
    return keys, owners


def _deletions_of(words: pa.Array, twice: Array) -> tuple[Array, Numbers]:
    # `ph` is read as `f`, so that confusing them is one edit and not two.
    return _deletions(*buffers_of(pc.replace_substring(words, "ph", "f")), twice)


def deletion_table(words: pa.Array, counts: Array) -> tuple[Array, Numbers]:
    """Sorted keys, and the word that each comes from."""
    places = np.flatnonzero(as_numpy(pc.match_substring_regex(words, CORRECTABLE)))
    places = places[np.argsort(-counts[places], kind="stable")[:MAX_KNOWN_WORDS]]
    keys, owners = _deletions_of(words.take(places), np.zeros(len(places), np.bool_))
    order = np.argsort(keys)
    return keys[order], places[owners[order]].astype(np.int32)


def near_words(
    typed: pa.Array, thorough: Array, known: pa.Array, keys: Array, key_words: Numbers
) -> tuple[Array, Array, Array]:
    """Rows of `typed`, places in `known`, and the edits between them. A moved letter counts as 1.5.

    Two typos are looked for only in long words for which `thorough` is true.
    """
    places = np.flatnonzero(as_numpy(pc.match_substring_regex(typed, CORRECTABLE)))
    twice = thorough & (as_numpy(pc.binary_length(typed)) >= TWO_TYPOS_FROM)
    sought, owners = _deletions_of(typed.take(places), twice[places])
    order = np.argsort(sought)  # sorted keys are found many times faster
    first = np.searchsorted(keys, sought[order])
    counts = np.searchsorted(keys, sought[order], side="right") - first
    pairs = np.unique(np.repeat(places[owners[order]], counts) << 32 | key_words[spans(first, counts)])
    rows = pairs >> 32
    found = pairs & 0xFFFFFFFF
    ours = typed.take(rows).to_pylist()
    theirs = known.take(found).to_pylist()
    edits = process.cpdist(ours, theirs, scorer=OSA.distance, dtype=np.float32)
    for pair in np.flatnonzero(edits >= 2).tolist():
        if ours[pair].replace("ph", "f") == theirs[pair].replace("ph", "f"):
            edits[pair] = 1
        elif edits[pair] == 2 and sorted(ours[pair]) == sorted(theirs[pair]):
            edits[pair] = 1.5
    kept = (edits > 0) & (edits <= np.where(twice[rows], 2, np.where(thorough[rows], 1.5, 1)))
    return rows[kept], found[kept], edits[kept]
