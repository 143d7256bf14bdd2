"""The tokeniser: texts as dictionary-encoded runs of letters, digits and `_`."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, frozen, kernel, offsets_of
from umlsim.arrays.strings import TEXT, as_texts

PLAIN, PAUSE, APOSTROPHE = range(3)
"""What stands before a word. A pause is a comma, a full stop or the like, with a space."""
_SPACE, _STOP, _QUOTE, _OTHER, _LETTER, _DIGIT, _GREEK = (1 << bit for bit in range(7))
"""The classes of characters. A word is a run of characters of one class, from `_LETTER` on."""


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
    starts: Numbers
    """Where each token starts in its text, counted in characters."""

    @property
    def ends(self) -> Numbers:
        lengths: Numbers = pc.utf8_length(self.words).to_numpy().astype(np.int32)
        return self.starts + lengths[self.ids]


@cache
def _classes(at_digits: bool) -> Array:
    """The class of each code point."""
    characters = np.arange(0x110000, dtype=np.uint32).view("U1")
    classes = np.where(np.strings.isalnum(characters), np.uint8(_LETTER), np.uint8(_OTHER))
    classes[0x300:0x370] = _LETTER  # accents written apart from their letters
    for signs, kind in (" \t\r\n\xa0", _SPACE), (",.;:!?", _STOP), ("'’", _QUOTE):
        classes[[ord(sign) for sign in signs]] = kind
    if at_digits:
        classes[np.strings.isdigit(characters)] = _DIGIT
        classes[ord("Α") : ord("Ω") + 1] = _GREEK
        classes[ord("α") : ord("ω") + 1] = _GREEK
    else:
        classes[ord("_")] = _LETTER
    return classes


@kernel
def _split(bounds: Array, data: Array, classes: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Each text's first token; and the tokens' bytes, offsets, preceding gaps and starts."""
    size = bounds[-1] - bounds[0]
    firsts = np.zeros(len(bounds), np.int64)
    # Allocate for the worst case: pages that are never written take no memory.
    letters = np.empty(size, np.uint8)
    offsets = np.empty(size + 1, np.int64)
    before = np.empty(size, np.uint8)
    starts = np.empty(size, np.int32)
    count = filled = 0
    for text in range(len(bounds) - 1):
        at = bounds[text]
        end = bounds[text + 1]
        gap = previous = _SPACE
        character = 0
        while at < end:
            point: Any = np.int64(data[at])
            width = 1
            if point >= 0xC0:
                width = min(2 + (point >= 0xE0) + (point >= 0xF0), end - at)
                point &= 0x7F >> width
                for i in range(at + 1, at + width):
                    point = point << 6 | data[i] & 0x3F
            kind = classes[min(point, len(classes) - 1)]
            if kind < _LETTER:
                gap |= kind
            else:
                if kind != previous:
                    pause = gap & _STOP and gap & _SPACE
                    offsets[count] = filled
                    before[count] = PAUSE if pause else APOSTROPHE if gap == _QUOTE else PLAIN
                    starts[count] = character
                    count += 1
                    gap = 0
                for i in range(at, at + width):
                    letters[filled] = data[i]
                    filled += 1
            previous = kind
            at += width
            character += 1
        firsts[text + 1] = count
    offsets[count] = filled
    return firsts, letters[:filled], offsets[: count + 1], before[:count].copy(), starts[:count].copy()


def split(texts: pa.Array, *, at_digits: bool = False) -> Written:
    """With `at_digits`, digits and Greek letters are words of their own (`B12`, `TNFα`), and `_` is a gap."""
    texts = as_texts(texts)
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets or bytes(8), np.int64)[texts.offset :][: len(texts) + 1].copy()
    content = frozen(np.frombuffer(data or b"", np.uint8))
    firsts, letters, word_offsets, before, starts = _split(bounds, content, _classes(at_digits))
    words = pa.LargeStringArray.from_buffers(len(before), pa.py_buffer(word_offsets), pa.py_buffer(letters))
    encoded = words.dictionary_encode()
    return Written(firsts, encoded.indices.to_numpy(), encoded.dictionary, before, starts)
