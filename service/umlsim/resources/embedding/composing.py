"""A vector for any text: from its words, the concepts that it mentions, and those with terms most like it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.hashing import find_all, hash_strings, make_slots
from umlsim.arrays.linear import TINY, binary, by_column, by_row, idf, lengths, sparse, times, with_data
from umlsim.arrays.strings import as_texts, flags
from umlsim.resources.embedding.abbreviations import Initials, in_capitals
from umlsim.resources.embedding.matching import Matcher
from umlsim.resources.embedding.space import ONE, Space, whole
from umlsim.resources.embedding.spelling import Speller
from umlsim.resources.embedding.words import all_terms, as_keys, bag, mentioned, owning, stemmed, tokenized
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.mentions import open_mentions
from umlsim.text.tokens import Tokens
from umlsim_common.errors import LimitExceeded

LONGEST_TEXT = 100_000
LIKE_TERMS = 10
LIKENESS_EXPONENT = 3
WORDS_WEIGHT = 1.0
TERMS_WEIGHT = 1.5
MENTIONS_WEIGHT = 0.5
LEAST_READ = 0.5
"""The share of a text's letters that must be in words that can be read."""
PARTS_SHOWN = 5
IDENTIFIER = (
    r"^\s*(?:[\w.-]+\s*:\s*\S*\d\S*|[\w.-]+:\S+|\S*\d{4}\S*|[A-Za-z]+_\d+|[A-Za-z]?\d+(?:\.\w+)?\.\w*)\s*$"
)
"""An id or a code is right or wrong, and has no words to go by."""


class TermIndex:
    """The vocabulary's terms, as bags of stems."""

    def __init__(self, snapshot: Snapshot) -> None:
        arrays = cached_arrays(snapshot.vocabulary.load, "embedding-terms", lambda: self._make(snapshot))
        self._keys = arrays.pop("keys")
        self._size = len(snapshot.vocabulary)
        self._matcher = Matcher(**arrays)

    @staticmethod
    def _make(snapshot: Snapshot) -> dict[str, Array]:
        concepts, terms = all_terms(snapshot)
        keys, stem_of = np.unique(hash_strings(stemmed(terms.words)), return_inverse=True)
        bags = bag(Tokens(terms.offsets, stem_of.astype(np.int32)[terms.ids], pa.array(keys)))
        del terms
        weights = idf(owning(concepts, len(snapshot.vocabulary)) @ bags)
        # Of a concept's terms with the same stems, one is enough. The sum of the stems' hashes tells them.
        sums = concepts.astype(np.uint64)
        for rows in blocks(len(concepts)):
            some = bags[rows]
            sums[rows] += np.diff(np.cumsum(np.r_[np.uint64(0), keys[some.indices]])[some.indptr])
        distinct = np.sort(np.unique(sums, return_index=True)[1])
        bags = bags[distinct]
        return {"keys": keys, **vars(Matcher.of(bags, weights, concepts[distinct]))}

    def stems_of(self, words: pa.Array) -> Sparse:
        keys = hash_strings(stemmed(words))
        places = np.searchsorted(self._keys, keys)
        known = np.flatnonzero(places < len(self._keys))
        known = known[self._keys[places[known]] == keys[known]]
        return sparse(known, places[known], (len(words), len(self._keys)))

    def best(self, stems: Sparse) -> Sparse:
        """Texts by concepts: the cosine with the best term, for the best few."""
        cosines = self._matcher.best(stems, LIKE_TERMS)
        return csr_array((cosines.data, cosines.indices, cosines.indptr), (stems.shape[0], self._size))


@dataclass(frozen=True)
class Composed:
    vectors: Array
    """A row per text, from `whole`. All zero where the text means nothing."""
    spellings: Sparse
    concepts: Sparse
    """With `spellings`, how much of each went into each text."""
    is_key: Array
    """Whether the text has its own vector in a user's file, and so was not composed."""


class Composer:
    def __init__(self, snapshot: Snapshot, space: Space) -> None:
        self._space = space
        self._names = snapshot.vocabulary.names
        self._speller = Speller(space.spellings)
        self._terms = TermIndex(snapshot)
        self._mentions = open_mentions(snapshot)
        self._initials = Initials(snapshot)
        self._key_slots = make_slots(space.keys)
        having = np.flatnonzero(space.rows >= 0)
        self._rows = sparse(having, space.rows[having], (len(space.rows), len(space.words)))

    def compose(self, given: Sequence[str]) -> Composed:
        space = self._space
        texts = as_texts(given)
        if (longest := pc.max(pc.utf8_length(texts)).as_py() or 0) > LONGEST_TEXT:
            raise LimitExceeded(f"A text has {longest:,} characters, and the limit is {LONGEST_TEXT:,}.")
        tokens = tokenized(texts)
        words = bag(tokens)
        readings = self._speller.read(tokens.words)
        letters = pc.utf8_length(tokens.words).to_numpy()
        letters = np.where(letters > 1, letters, 0)
        read = words @ (letters * (np.diff(readings.indptr) > 0))
        meaningful = (read > 0) & (read >= LEAST_READ * (words @ letters))
        meaningful &= ~flags(pc.match_substring_regex(texts, IDENTIFIER))
        words = by_row(words, meaningful)

        short, expansions = self._abbreviations(texts, tokens.words, readings)
        short = binary(by_row(short, meaningful))
        likeness = self._terms.best(binary(words > short) @ self._stems(tokens.words, readings))
        likeness = with_data(likeness, likeness.data**LIKENESS_EXPONENT) + short @ expansions
        named = by_row(mentioned(self._mentions, texts, len(space.concepts)), meaningful)
        concepts = TERMS_WEIGHT * self._at_unit(likeness) + MENTIONS_WEIGHT * self._at_unit(named)
        if space.literal:
            lacking = words @ (letters * ((readings @ self._rows).sum(axis=1) < 0.999))
            concepts = by_row(concepts, lacking > 0)

        spellings = words @ readings
        vectors = times((spellings @ self._rows).sorted_indices(), space.words)
        scales = WORDS_WEIGHT / np.maximum(lengths(vectors), TINY)
        vectors *= scales[:, None]
        vectors += times(concepts.sorted_indices(), space.concepts) / ONE
        own_rows = find_all(self._key_slots, as_keys(texts))
        is_key = own_rows >= 0
        vectors[is_key] = space.words[own_rows[is_key]]
        return Composed(whole(vectors), spellings, concepts, is_key)

    def _abbreviations(self, texts: pa.Array, words: pa.Array, readings: Sparse) -> tuple[Sparse, Sparse]:
        """Texts by the words that abbreviate a concept there; and words by those concepts."""
        space = self._space
        capitals = in_capitals(texts, words)
        tried = np.unique(capitals.indices)
        uses = times(readings[tried] @ self._rows, space.words)
        found = self._initials.expand(words.take(tried), uses, space.concepts)
        expansions = sparse(tried[found >= 0], found[found >= 0], (len(words), len(space.concepts)))
        return by_column(capitals, np.diff(expansions.indptr)), expansions

    def _stems(self, words: pa.Array, readings: Sparse) -> Sparse:
        """Words by the terms' stems: a word's own, or else those of what it was read as."""
        own = self._terms.stems_of(words)
        used = np.unique(readings.indices)
        theirs = readings[:, used] @ self._terms.stems_of(self._space.spellings.take(used))
        return own + by_row(theirs, np.diff(own.indptr) == 0)

    def _at_unit(self, concepts: Sparse) -> Sparse:
        """Rows scaled so that the sum of their concepts' vectors has length one."""
        length = lengths(times(concepts, self._space.concepts)) / ONE
        return by_row(concepts, (length > 0) / np.maximum(length, TINY))

    def describe(self, composed: Composed, text: int) -> str:
        """What one text was composed from, the greatest parts first."""
        said = []
        for kind, parts, labels in [
            ("words", composed.spellings[[text]], self._space.spellings),
            ("concepts", composed.concepts[[text]], self._names),
        ]:
            parts.eliminate_zeros()
            greatest = parts.indices[np.lexsort((parts.indices, -parts.data))]
            if shown := labels.take(greatest[:PARTS_SHOWN]).to_pylist():
                more = f" and {len(greatest) - len(shown)} more" if len(greatest) > len(shown) else ""
                said.append(f"the {kind} {', '.join(map(repr, shown))}{more}")
        return "; and ".join(said)
