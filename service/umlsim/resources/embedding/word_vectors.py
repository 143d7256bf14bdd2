"""Finding the vectors of a text's words, which may be inflected, misspelt or new compounds."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.hashing import find_all, make_slots
from umlsim.arrays.sparse import from_coordinates, l1_normalize
from umlsim.arrays.strings import as_numpy, folded
from umlsim.resources.embedding.space import Space
from umlsim.resources.embedding.words import stemmed
from umlsim.text.normalise import is_acronym
from umlsim.text.term_index import TermIndex
from umlsim.text.typed_words import Way, read_typed

MAX_STEMMED = 300_000
"""Only this many of the commonest words are found by stem. The rest need their exact spelling."""
GUESSABLE = r"^[a-z]{5,40}$"
"""Only these words are corrected or split. Any shorter string is one typo from some word."""
MIN_PART_LETTERS = 5
MAX_PART_LETTERS = 15
MIN_COVERED = 0.5
"""The share of a compound's letters that its known parts must cover."""
MIN_GUESS_SCORE = 0.7


class WordFinder:
    """Maps written words to a space's `spellings`."""

    def __init__(self, space: Space, index: TermIndex) -> None:
        self._spellings = space.spellings
        self._slots = make_slots(space.spellings)
        self._index = index

    def find(self, written: pa.LargeStringArray) -> Sparse:
        """Words by spellings. A row adds up to one, or is empty if the word is unknown.

        The fallbacks, in order: the word itself, the commonest word with its stem, a spelling correction, and
        the known parts of a compound.
        """
        plain = folded(written)
        found = find_all(self._slots, plain).astype(np.int64)
        if len(unknown := np.flatnonzero(found < 0)):
            found[unknown] = self._by_stem(stemmed(plain.take(unknown)))
        can_guess = as_numpy(pc.match_substring_regex(plain, GUESSABLE)) & ~is_acronym(written)
        if len(unknown := np.flatnonzero((found < 0) & can_guess)):
            found[unknown] = self._by_correction(written.take(unknown))
        known = np.flatnonzero(found >= 0)
        spellings = from_coordinates(known, found[known], (len(written), len(self._spellings)))
        if len(unknown := np.flatnonzero((found < 0) & can_guess)):
            rows, parts, letters = self._by_parts(plain.take(unknown))
            spellings = spellings + l1_normalize(
                from_coordinates(unknown[rows], parts, spellings.shape, letters)
            )
        return spellings

    @cached_property
    def _stem_table(self) -> tuple[Array, Array]:
        """A hash table of the spellings' stems, and the commonest spelling of each, followed by -1."""
        stems = stemmed(self._spellings[:MAX_STEMMED]).dictionary_encode()
        commonest = np.unique(stems.indices, return_index=True)[1]
        return make_slots(stems.dictionary), np.append(commonest, -1)

    def _by_stem(self, stems: pa.Array) -> Array:
        slots, commonest = self._stem_table
        return np.asarray(commonest[find_all(slots, stems)])

    def _by_correction(self, written: pa.LargeStringArray) -> Array:
        """The spelling correction of each word that `link` would rank first, or -1."""
        typed = read_typed(self._index, written)
        words = np.repeat(np.arange(len(written)), np.diff(typed.option_starts))
        options = np.flatnonzero((typed.option_ways != Way.SAME) & (typed.option_scores >= MIN_GUESS_SCORE))
        options = options[np.argsort(-typed.option_scores[options], kind="stable")]
        guessed, best = np.unique(words[options], return_index=True)
        found = np.full(len(written), -1)
        found[guessed] = self._by_stem(self._index.stems.take(typed.option_stems[options[best]]))
        return found

    def _by_parts(self, words: pa.LargeStringArray) -> tuple[Array, Array, Array]:
        """Split compounds such as `gastroduodenitis`. Returns each part's word, spelling and length.

        The first part is the commonest word that shares the longest prefix. The second is the longest suffix
        that is itself a word.
        """
        index = self._index
        sizes = as_numpy(pc.binary_length(words))
        parts = np.full((len(words), 2), -1)
        letters = np.zeros((len(words), 2))
        for size in range(MIN_PART_LETTERS, MAX_PART_LETTERS + 1):  # a longer part replaces a shorter one
            firsts, ends = index.words_starting(pc.utf8_slice_codeunits(words, 0, size))
            for row in np.flatnonzero((ends > firsts) & (size <= sizes)):
                parts[row, 0] = firsts[row] + index.word_counts[firsts[row] : ends[row]].argmax()
                letters[row, 0] = size
            suffixes = find_all(self._slots, pc.utf8_slice_codeunits(words, -size))
            parts[suffixes >= 0, 1] = suffixes[suffixes >= 0]
            letters[suffixes >= 0, 1] = size
        begun = parts[:, 0] >= 0
        parts[begun, 0] = self._by_stem(index.stems.take(index.word_stems[parts[begun, 0]]))
        letters[parts < 0] = 0
        is_covered = letters.sum(axis=1) >= MIN_COVERED * sizes
        rows, places = np.nonzero((parts >= 0) & is_covered[:, None])
        return rows, parts[rows, places], letters[rows, places]
