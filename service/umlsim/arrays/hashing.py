"""Strings as 64-bit hashes, computed straight from Arrow's buffers.

Look-up compares hashes and not strings. Among 20 million terms, an unknown string is mistaken for one of them
about once in 10^12 tries.
"""

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array, Numbers, in_parts, inlined, kernel
from umlsim.arrays.jit import tiered
from umlsim.arrays.strings import buffers_of

STRINGS_PER_THREAD = 20_000
ITERATIONS_PER_STRING = 8
"""What a string costs the interpreter besides its bytes."""


@inlined
def _hash(data: Array, start: int, end: int) -> np.uint64:
    """FNV-1a, then a mix so that the low bits depend on every byte. Never 0, which marks an empty slot."""
    value = np.uint64(0xCBF29CE484222325)
    for i in range(start, end):
        value = (value ^ np.uint64(data[np.uint64(i)])) * np.uint64(0x100000001B3)
    value = (value ^ value >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return max(value ^ value >> np.uint64(32), np.uint64(1))


@inlined
def _slot(slots: Array, value: np.uint64) -> np.uint64:
    """Linear probing: the slot that has this hash, or the first free one. A slot is a hash and a number."""
    mask = np.uint64(len(slots) - 2)
    slot = value & mask
    while slots[slot] != value and slots[slot] != 0:
        slot = (slot + np.uint64(2)) & mask
    return slot


@inlined
def _number(slots: Array, value: np.uint64) -> np.int32:
    return np.int32(slots[_slot(slots, value) + np.uint64(1)]) - np.int32(1)


@kernel
def _hash_all(offsets: Array, data: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = _hash(data, offsets[i], offsets[i + 1])


@kernel
def _fill(slots: Array, hashes: Array) -> None:
    for number, value in enumerate(hashes):
        slot = _slot(slots, value)
        slots[slot] = value
        slots[slot + np.uint64(1)] = number + 1


@kernel
def _find_all(slots: Array, offsets: Array, data: Array, out: Numbers) -> None:
    # Hash a batch first. The loop of probes is then so short that its cache misses overlap.
    hashes = np.empty(256, np.uint64)
    for first in range(0, len(out), len(hashes)):
        count = min(len(hashes), len(out) - first)
        for i in range(count):
            hashes[i] = _hash(data, offsets[first + i], offsets[first + i + 1])
        for i in range(count):
            out[first + i] = _number(slots, hashes[i])


@kernel
def _find_one(slots: Array, data: Array) -> np.int32:
    return _number(slots, _hash(data, 0, len(data)))


def find_one(slots: Array, string: str) -> int:
    """The number of the string, or -1."""
    data = np.frombuffer(string.encode(errors="replace"), np.uint8)
    return int(tiered(_find_one, len(data) + ITERATIONS_PER_STRING)(slots, data))


def _iterations(strings: pa.LargeStringArray, offsets: Array) -> int:
    count = len(strings)
    return int(offsets[count] - offsets[0]) + ITERATIONS_PER_STRING * count if count else 0


def hash_strings(strings: pa.LargeStringArray) -> Array:
    out = np.empty(len(strings), np.uint64)
    offsets, data = buffers_of(strings)
    tiered(_hash_all, _iterations(strings, offsets))(offsets, data, out)
    return out


def make_slots(strings: pa.LargeStringArray) -> Array:
    """An open-addressing hash table from each of these distinct strings to its position."""
    slots = np.zeros(2 << (3 * len(strings)).bit_length(), np.uint64)
    _fill(slots, hash_strings(strings))
    return slots


def find_all(slots: Array, strings: pa.LargeStringArray) -> Numbers:
    """The number of each string, or -1."""
    out = np.empty(len(strings), np.int32)
    offsets, data = buffers_of(strings)
    find = tiered(_find_all, _iterations(strings, offsets))
    in_parts(lambda part: find(slots, offsets[part.start :], data, out[part]), len(out), STRINGS_PER_THREAD)
    return out
