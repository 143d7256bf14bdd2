"""Texts as runs of letters, digits and `_`, each run by its number among the distinct ones."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array, Numbers, frozen, kernel, offsets_of
from umlsim.arrays.strings import TEXT, as_texts

PLAIN, PAUSE, APOSTROPHE = range(3)
"""What stands before a word. A pause is a comma, a full stop or the like, with a space."""
_WORD, _SPACE, _STOP, _QUOTE, _OTHER = 1, 2, 4, 8, 16


@dataclass(frozen=True)
class Tokens:
    """The words of text `i` are `words[ids[offsets[i]:offsets[i + 1]]]`."""

    offsets: Array
    ids: Numbers
    words: pa.LargeStringArray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def owners(self) -> Numbers:
        """The text that each token is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def respelled(self, words: pa.LargeStringArray) -> "Tokens":
        """With each distinct word replaced by its counterpart in `words`, or dropped where that is null."""
        encoded = words.cast(TEXT).dictionary_encode()
        ids = encoded.indices.fill_null(-1).to_numpy()[self.ids]
        if not words.null_count:
            return Tokens(self.offsets, ids, encoded.dictionary)
        return Tokens(offsets_of(ids >= 0)[self.offsets], ids[ids >= 0], encoded.dictionary)


@dataclass(frozen=True)
class Written(Tokens):
    """Words in their own case, with what stands before each."""

    before: Array


@cache
def _classes() -> Array:
    """By code point."""
    letters = np.strings.isalnum(np.arange(0x110000, dtype=np.uint32).view("U1"))
    classes = np.where(letters, np.uint8(_WORD), np.uint8(_OTHER))
    classes[0x300:0x370] = _WORD  # accents written apart from their letters
    for signs, kind in ("_", _WORD), (" \t\r\n\xa0", _SPACE), (",.;:!?", _STOP), ("'’", _QUOTE):
        classes[[ord(sign) for sign in signs]] = kind
    return classes


@kernel
def _split(bounds: Array, data: Array, classes: Array) -> tuple[Array, Array, Array, Array]:
    """Each text's first token; and each token's bytes, their offsets, and what stands before it."""
    size = bounds[-1] - bounds[0]
    most = size // 2 + len(bounds)
    firsts, letters = np.zeros(len(bounds), np.int64), np.empty(size, np.uint8)
    starts, before = np.empty(most + 1, np.int64), np.empty(most, np.uint8)
    count = filled = 0
    for text in range(len(bounds) - 1):
        at, end, gap = bounds[text], bounds[text + 1], _SPACE
        while at < end:
            point: Any = np.int64(data[at])
            width = 1
            if point >= 0xC0:
                width = min(2 + (point >= 0xE0) + (point >= 0xF0), end - at)
                point &= 0x7F >> width
                for i in range(at + 1, at + width):
                    point = point << 6 | data[i] & 0x3F
            kind = classes[min(point, len(classes) - 1)]
            if kind != _WORD:
                gap |= kind
            else:
                if gap:
                    pause = gap & _STOP and gap & _SPACE
                    starts[count] = filled
                    before[count] = PAUSE if pause else APOSTROPHE if gap == _QUOTE else PLAIN
                    count, gap = count + 1, 0
                for i in range(at, at + width):
                    letters[filled] = data[i]
                    filled += 1
            at += width
        firsts[text + 1] = count
    starts[count] = filled
    return firsts, letters[:filled], starts[: count + 1], before[:count].copy()


def split(texts: pa.Array) -> Written:
    texts = as_texts(texts)
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets or bytes(8), np.int64)[texts.offset :][: len(texts) + 1].copy()
    content = frozen(np.frombuffer(data or b"", np.uint8))
    firsts, letters, starts, before = _split(bounds, content, _classes())
    words = pa.LargeStringArray.from_buffers(len(before), pa.py_buffer(starts), pa.py_buffer(letters))
    encoded = words.dictionary_encode()
    return Written(firsts, encoded.indices.to_numpy(), encoded.dictionary, before)
