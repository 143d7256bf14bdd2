"""The tokeniser: texts as dictionary-encoded runs of letters, digits and `_`."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, inlined, kernel
from umlsim.arrays.strings import TEXT, as_texts, buffers_of


class Gap(IntEnum):
    """What separates a token from the one before it. Of several marks, the strongest counts."""

    NOTHING = 0
    """As between the two tokens of `B12`."""
    HYPHEN = 1
    APOSTROPHE = 2
    SPACE = 3
    COMMA = 4
    BRACKET = 5
    BREAK = 6
    """The start of a text, a sentence or a clause."""


FIELD_SEPARATOR = "\x1e"
"""Joins texts so that nothing in one bears on the next. A line break would not do: it may be wrapping."""

# A character's class is its `Gap`, or one of these. A word is a run of one class, from `_LETTER` on.
_FULL_STOP, _LINE_END, _LETTER, _DIGIT, _GREEK = range(len(Gap), len(Gap) + 5)
_MARKS = {
    Gap.HYPHEN: "-\u2010\u2011\u2013",
    Gap.APOSTROPHE: "'’",
    Gap.COMMA: ",",
    Gap.BRACKET: "()[]{}",
    Gap.BREAK: f";:!?|\t\f<>=—…•{FIELD_SEPARATOR}",
    _FULL_STOP: ".",
    _LINE_END: "\n",
}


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
        ids = encoded.indices.fill_null(-1).to_numpy().take(self.ids)
        if not words.null_count:
            return Tokens(self.offsets, ids, encoded.dictionary)
        offsets = offsets_without(self.offsets, np.flatnonzero(ids < 0))
        return Tokens(offsets, ids.compress(ids >= 0), encoded.dictionary)


def offsets_without(offsets: Array, removed: Array) -> Array:
    """The texts' offsets once the tokens at some sorted positions are removed."""
    return np.asarray(offsets - np.searchsorted(removed, offsets))


@dataclass(frozen=True)
class Written(Tokens):
    """Words in their own case, with what stands before each."""

    before: Array
    """Each token's `Gap`."""
    starts: Numbers
    """Where each token starts in its text, counted in characters."""

    @cached_property
    def lengths(self) -> Numbers:
        """Of each distinct word, in characters."""
        return np.asarray(pc.utf8_length(self.words), np.int32)

    @cached_property
    def ends(self) -> Numbers:
        return self.starts + self.lengths.take(self.ids)


@cache
def _classes(at_digits: bool) -> Array:
    """The class of each code point."""
    characters = np.arange(0x110000, dtype=np.uint32).view("U1")
    classes = np.where(np.strings.isalnum(characters), np.uint8(_LETTER), np.uint8(Gap.SPACE))
    classes[0x300:0x370] = _LETTER  # accents written apart from their letters
    for kind, marks in _MARKS.items():
        classes[list(map(ord, marks))] = kind
    if at_digits:
        classes[np.strings.isdigit(characters)] = _DIGIT
        classes[ord("Α") : ord("Ω") + 1] = _GREEK
        classes[ord("α") : ord("ω") + 1] = _GREEK
    else:
        classes[ord("_")] = _LETTER
    return classes


@inlined
def _gap_before(point: int, gap: int, width: int, has_stop: bool, line_ends: int, after_initial: bool) -> int:
    """Settle a gap of `width` characters, now that the first code point after it is known."""
    begins_small = ord("a") <= point <= ord("z")
    is_lone_mark = width == 1 and gap == (Gap.NOTHING if has_stop else Gap.COMMA)
    if is_lone_mark and ord("0") <= point <= ord("9"):
        return Gap.HYPHEN.value  # 2,4-dinitrophenol
    if has_stop and not (after_initial and begins_small):  # E. coli
        return Gap.BREAK.value
    if line_ends == 1 and begins_small:  # a wrapped sentence
        return max(gap, Gap.SPACE.value)
    return Gap.BREAK.value if line_ends else gap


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
        gap = previous = Gap.BREAK.value
        has_stop = False
        line_ends = 0
        character = word_start = word_end = 0
        while at < end:
            point: Any = np.int64(data[np.uint64(at)])
            width = 1
            if point >= 0xC0:
                width = min(2 + (point >= 0xE0) + (point >= 0xF0), end - at)
                point &= 0x7F >> width
                for i in range(at + 1, at + width):
                    point = point << 6 | data[i] & 0x3F
            kind = classes[np.uint64(min(point, len(classes) - 1))]
            if kind < _FULL_STOP:
                gap = max(gap, kind)
            elif kind < _LETTER:
                has_stop |= kind == _FULL_STOP
                line_ends += kind == _LINE_END
            else:
                if kind != previous:
                    after_initial = word_end - word_start == 1
                    before[count] = _gap_before(
                        point, gap, character - word_end, has_stop, line_ends, after_initial
                    )
                    offsets[count] = filled
                    starts[count] = word_start = character
                    count += 1
                    gap = line_ends = 0
                    has_stop = False
                word_end = character + 1
                for i in range(at, at + width):
                    letters[np.uint64(filled)] = data[np.uint64(i)]
                    filled += 1
            previous = kind
            at += width
            character += 1
        firsts[text + 1] = count
    offsets[count] = filled
    return firsts, letters[:filled], offsets[: count + 1], before[:count].copy(), starts[:count].copy()


def split(texts: pa.Array, *, at_digits: bool = False) -> Written:
    """With `at_digits`, digits and Greek letters are words of their own (`B12`, `TNFα`), and `_` is a gap."""
    firsts, letters, word_offsets, before, starts = _split(*buffers_of(as_texts(texts)), _classes(at_digits))
    words = pa.LargeStringArray.from_buffers(len(before), pa.py_buffer(word_offsets), pa.py_buffer(letters))
    encoded = words.dictionary_encode()
    return Written(firsts, encoded.indices.to_numpy(), encoded.dictionary, before, starts)
