"""Mentions of terms that have punctuation inside: "diabetes mellitus, type 2", "benzo(a)pyrene".

In running text a comma or a bracket usually separates two phrases. A mention crosses one only if it has a
term's words in the term's order, with the same kind of punctuation in the same places.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Numbers, offsets_of, spans
from umlsim.arrays.strings import as_numpy
from umlsim.text.matching import MATCH, MAX_SENSES, MAX_WORDS, Form, Likeness
from umlsim.text.normalise import normal_forms, read_words
from umlsim.text.phrases import HashedTexts, add_phrases, find_phrases, make_sieve
from umlsim.text.prose import Prose, WordRole, Words
from umlsim.text.term_index import TermIndex, regrouped
from umlsim.text.tokens import Gap

_MAY_BE_PUNCTUATED = r"[^\pL\pN '-]"
_ENDS_IN_A_REMARK = r" \([^()]{2,}\)$"
"""As "Asthma (disorder)" and "Hydrogen Peroxide (H2O2)" do. Prose names these by the words before it."""
_ODD_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)


class PunctuatedTerms(NamedTuple):
    keys: Array
    """Sorted. A key has a row for each of its concepts."""
    concepts: Numbers
    is_name: Array
    sieve: Array

    def find(self, prose: Prose, words: Words) -> Array:
        """Records of type `MATCH`."""
        texts = _hashed(prose.offsets, prose.words, words.numbers, prose.gaps)
        firsts, lasts, places = find_phrases(self.keys, self.sieve, texts)
        counts = np.minimum(np.searchsorted(self.keys, self.keys[places], side="right") - places, MAX_SENSES)
        counts *= _are_whole_phrases(prose, words, firsts, lasts)
        rows = spans(places, counts)
        matches = np.zeros(len(rows), MATCH)
        matches["first"] = firsts.repeat(counts)
        matches["last"] = lasts.repeat(counts)
        sizes = matches["last"] - matches["first"] + 1
        matches["size"] = sizes
        matches["tokens"] = (1 << sizes) - 1
        matches["concept"] = self.concepts[rows]
        matches["is_name"] = self.is_name[rows]
        matches["likeness"] = Likeness.SAME
        matches["form"] = Form.PUNCTUATED
        matches["score"] = 1
        return matches


def index_punctuated(index: TermIndex, tables: Iterable[pa.Table]) -> PunctuatedTerms:
    """`tables` are the terms that `index` was built from."""
    phrases = []
    concepts = []
    is_name = []
    for table in regrouped(tables):
        is_punctuated = pc.and_not(
            pc.match_substring_regex(table["text"], _MAY_BE_PUNCTUATED),
            pc.match_substring_regex(table["text"], _ENDS_IN_A_REMARK),
        )
        rows = np.flatnonzero(as_numpy(is_punctuated))
        written = read_words(table["text"].take(rows))
        numbers = index.word_numbers(normal_forms(written.words))
        hashed = _hashed(written.offsets, written.ids, numbers, written.before)
        # The gap before a text's first token is always a break.
        marks = np.diff(offsets_of(hashed.punctuation > 0)[written.offsets]) - 1
        sizes = np.diff(written.offsets)
        is_usable = (marks > 0) & (sizes <= MAX_WORDS)
        tokens = np.repeat(is_usable, sizes)
        offsets = offsets_of(sizes[is_usable])
        phrases.append(HashedTexts(offsets, hashed.words[tokens], hashed.hashes, hashed.punctuation[tokens]))
        owners = table["concept"].to_numpy().astype(np.int32)
        concepts.append(owners[rows[is_usable]])
        is_name.append((np.diff(owners, prepend=-1) != 0)[rows[is_usable]])

    sieve = make_sieve(sum(len(some.words) for some in phrases))
    keys = np.concatenate([add_phrases(some, sieve) for some in phrases])
    order = np.argsort(keys, kind="stable")
    return PunctuatedTerms(
        keys[order], np.concatenate(concepts)[order], np.concatenate(is_name)[order].view(np.uint8), sieve
    )


def _hashed(offsets: Array, words: Numbers, numbers: Numbers, gaps: Array) -> HashedTexts:
    """A word's hash is made from its number in the index, shifted so that it is never 0."""
    hashes = (numbers + 2).astype(np.uint64) * _ODD_MULTIPLIER
    return HashedTexts(offsets, words, hashes, gaps * (gaps >= Gap.COMMA.value))


def _are_whole_phrases(prose: Prose, words: Words, firsts: Array, lasts: Array) -> Array:
    """Which matches are no accident of a list, as "Pain, Abdominal" is in "pain, abdominal distension"."""
    sizes = lasts - firsts + 1
    tokens = spans(firsts, sizes)
    starts = offsets_of(sizes)[:-1]
    has_content = np.logical_or.reduceat(~words.is_stop[prose.words[tokens]], starts)
    is_comma = prose.gaps[tokens] == Gap.COMMA
    is_comma[starts] = False
    has_comma = np.logical_or.reduceat(is_comma, starts)

    following = (lasts + 1) % max(1, len(prose.words))  # the very first token has a break before it
    gap_after = prose.gaps[following]
    next_word = prose.words[following]
    is_before_stop_word = words.is_stop[next_word] & (words.roles[next_word] != WordRole.CONJUNCTION)
    ends_in_number = words.is_stop[prose.words[lasts]]
    ends_phrase = (gap_after >= Gap.COMMA) | (
        (gap_after == Gap.SPACE) & (is_before_stop_word | ends_in_number)
    )
    # "Children, adults, and pets" does not mention "Children, Adult".
    is_in_list = (sizes == 2) & ((prose.gaps[firsts] == Gap.COMMA) | (gap_after == Gap.COMMA))
    splits_word = (prose.gaps[firsts] == Gap.NOTHING) | (gap_after == Gap.NOTHING)
    return np.asarray(has_content & ~splits_word & (~has_comma | (ends_phrase & ~is_in_list)))
