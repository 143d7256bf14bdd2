"""Running text as the phrase matcher needs it: each token's word, its role, and the punctuation before it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, frozen, offsets_of
from umlsim.arrays.strings import TEXT, as_numpy, joined
from umlsim.text.normalise import is_acronym, is_function_word, normal_forms, read_words, stems
from umlsim.text.stopwords import NUMBER, STOP_WORDS
from umlsim.text.term_index import TermIndex
from umlsim.text.tokens import Gap, Written
from umlsim.text.typed_words import Way, read_typed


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
    is_upper: Array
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
    joined_stems = _joined_stems(index, written) if inexact else np.full(len(written.ids), -1, np.int32)
    prose = Prose(*map(frozen, (written.offsets, written.ids, written.before, joined_stems)))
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
    for role, listed in _ROLES.items():
        roles[_is_in(lower, listed.split())] = role
    is_short = as_numpy(pc.utf8_length(written)) < 2
    is_stop = _is_in(lower, list(STOP_WORDS)) | is_short | as_numpy(pc.match_substring_regex(lower, NUMBER))
    words = Words(
        numbers=index.word_numbers(normal),
        stems=word_stems,
        roles=roles,
        is_acronym=is_acronym(written),
        is_upper=as_numpy(pc.utf8_is_upper(written)),
        is_stop=is_stop,
        is_prefix=_is_in(lower, _PREFIXES),
        option_offsets=options[0],
        option_stems=options[1],
        option_scores=options[2],
    )
    return Words(*map(frozen, words))


def _is_in(words: pa.Array, listed: list[str]) -> Array:
    return as_numpy(pc.is_in(words, pa.array(listed, TEXT)))


def _joined_stems(index: TermIndex, written: Written) -> Numbers:
    second = np.flatnonzero(written.before == Gap.HYPHEN.value)
    halves = (written.words.take(written.ids[tokens]) for tokens in (second - 1, second))
    compounds = joined(*halves).dictionary_encode()
    compound_stems = index.stem_numbers(stems(normal_forms(compounds.dictionary)))
    by_token = np.full(len(written.ids), -1, np.int32)
    by_token[second - 1] = compound_stems[compounds.indices.to_numpy()]
    return by_token
