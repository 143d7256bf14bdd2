"""Running text as the phrase matcher needs it: each token's word, its role, and the punctuation before it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, frozen, kernel, offsets_of
from umlsim.arrays.strings import TEXT, as_numpy
from umlsim.text.normalise import is_acronym, is_function_word, normal_forms, read_words, stems
from umlsim.text.stopwords import NUMBER, STOP_WORDS
from umlsim.text.term_index import TermIndex
from umlsim.text.tokens import Written
from umlsim.text.typed_words import Way, read_typed


class Gap(IntEnum):
    """What separates a token from the one before it."""

    NOTHING = 0
    """As between the two tokens of `B12`."""
    HYPHEN = 1
    SPACE = 2
    COMMA = 3
    BREAK = 4
    """A bracket, or the end of a sentence or clause. No phrase crosses it."""


class WordRole(IntEnum):
    CONTENT = 0
    FILLER = 1
    """May stand inside a phrase without being part of its term: "hypoplasia of the *left* kidney"."""
    LINK = 2
    """Can be ignored: "hypoplasia *of the* kidney" is "kidney hypoplasia"."""
    PREPOSITION = 3
    """Any other function word. A term must have it too: "failure *to* thrive"."""
    CONJUNCTION = 4


_ROLES = {
    WordRole.FILLER: "a his her their its both all left right bilateral is are was were appear appears "
    "appeared very somewhat mild mildly slight slightly moderate moderately severe severely markedly "
    "unusually",
    WordRole.LINK: "an the of in on",
    WordRole.CONJUNCTION: "and or",
}
MIN_TYPO_LETTERS = 6
"""In prose, a shorter word one edit from another is rarely a typo: dose and nose."""
_PREFIXES = ["non", "anti", "pseudo", "pre", "un"]


class Words(NamedTuple):
    """The distinct words of some texts, as they are written."""

    numbers: Numbers
    """The place of the normal form among the index's words, or -1."""
    stems: Numbers
    """The place of the stem among the index's stems, or -1."""
    roles: Array
    is_acronym: Array
    is_stop: Array
    """A stop word, a number or a single letter. These alone never make a mention."""
    is_prefix: Array
    """A mention cannot start after it and a hyphen: "non-diabetic" does not mention diabetes."""
    option_offsets: Array
    option_stems: Numbers
    option_scores: Array
    """In CSR form, the other stems that each word may stand for: by a typo, a common root or a synonym."""


class Prose(NamedTuple):
    """Text `i` has the tokens from `offsets[i]` up to `offsets[i + 1]`."""

    offsets: Array
    words: Numbers
    gaps: Array
    joined_stems: Numbers
    """The stem of a token and the next as one word, as in `pre-auricular`, or -1."""


def read_prose(index: TermIndex, texts: pa.Array, *, inexact: bool) -> tuple[Written, Prose, Words]:
    """Only with `inexact` can a word stand for another."""
    written = read_words(texts)
    gaps = _gaps(written.offsets, written.starts, written.ends, *_one_byte_per_character(texts))
    joined = _joined_stems(index, written, gaps) if inexact else np.full(len(gaps), -1, np.int32)
    prose = Prose(*map(frozen, (written.offsets, written.ids, gaps, joined)))
    return written, prose, _describe_words(index, written.words, inexact)


def _describe_words(index: TermIndex, written: pa.Array, inexact: bool) -> Words:
    if inexact:
        typed = read_typed(index, written)
        normal = typed.normal
        word_stems = index.stem_numbers(typed.stems)
        letters = np.repeat(as_numpy(pc.utf8_length(normal)), np.diff(typed.option_starts))
        is_doubtful = (typed.option_ways == Way.TYPO) & (letters < MIN_TYPO_LETTERS)
        is_usable = (typed.option_ways != Way.SAME) & ~is_doubtful
        offsets = offsets_of(is_usable)[typed.option_starts]
        options = offsets, typed.option_stems[is_usable], typed.option_scores[is_usable]
    else:
        normal = normal_forms(written)
        word_stems = index.stem_numbers(stems(normal))
        options = np.zeros(len(written) + 1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32)

    lower = pc.utf8_lower(written)
    roles = np.where(is_function_word(normal), WordRole.PREPOSITION, WordRole.CONTENT).astype(np.uint8)
    for role, words in _ROLES.items():
        roles[_is_in(lower, words.split())] = role
    is_short = as_numpy(pc.utf8_length(written)) < 2
    is_stop = _is_in(lower, list(STOP_WORDS)) | is_short | as_numpy(pc.match_substring_regex(lower, NUMBER))
    arrays: list[Array] = [index.word_numbers(normal), word_stems, roles, is_acronym(written), is_stop]
    return Words(*map(frozen, [*arrays, _is_in(lower, _PREFIXES), *options]))


def _is_in(words: pa.Array, listed: list[str]) -> Array:
    return as_numpy(pc.is_in(words, pa.array(listed, TEXT)))


def _joined_stems(index: TermIndex, written: Written, gaps: Array) -> Numbers:
    second = np.flatnonzero(gaps == Gap.HYPHEN)
    halves = (written.words.take(written.ids[tokens]) for tokens in (second - 1, second))
    compounds = pc.binary_join_element_wise(*halves, pa.scalar("", TEXT)).dictionary_encode()
    compound_stems = index.stem_numbers(stems(normal_forms(compounds.dictionary)))
    joined = np.full(len(gaps), -1, np.int32)
    joined[second - 1] = compound_stems[compounds.indices.to_numpy()]
    return joined


def _one_byte_per_character(texts: pa.LargeStringArray) -> tuple[Array, Array]:
    """Offsets and the first UTF-8 byte of each character, which is enough to recognise punctuation."""
    _, offsets, data = texts.buffers()
    bounds = np.frombuffer(offsets or bytes(8), np.int64)[texts.offset :][: len(texts) + 1]
    encoded = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]
    return offsets_of(as_numpy(pc.utf8_length(texts))), encoded[encoded & 0xC0 != 0x80]


_GAP_OF_BYTE = np.full(256, Gap.SPACE, np.uint8)
_GAP_OF_BYTE[ord("-")] = Gap.HYPHEN
_GAP_OF_BYTE[ord(",")] = Gap.COMMA
_GAP_OF_BYTE[list(b".;:!?()[]{}|\t<>=")] = Gap.BREAK


@kernel
def _gaps(
    token_offsets: Array, starts: Numbers, ends: Numbers, text_offsets: Array, characters: Array
) -> Array:
    gaps = np.full(len(starts), Gap.BREAK, np.uint8)
    for text in range(len(token_offsets) - 1):
        base = text_offsets[text]
        for token in range(token_offsets[text] + 1, token_offsets[text + 1]):
            first = base + ends[token - 1]
            end = base + starts[token]
            begins_small = ord("a") <= characters[end] <= ord("z")
            gap = Gap.NOTHING.value
            for character in characters[first:end]:
                if character == ord(".") and begins_small and ends[token - 1] - starts[token - 1] == 1:
                    continue  # E. coli
                is_new_line = character == ord("\n") and not begins_small  # not a wrapped sentence
                gap = max(gap, Gap.BREAK.value if is_new_line else _GAP_OF_BYTE[character])
            if end - first == 1 and characters[first] in (ord(","), ord(".")) and characters[end] <= ord("9"):
                gap = Gap.HYPHEN.value  # 2,4-dinitrophenol
            gaps[token] = gap
    return gaps
