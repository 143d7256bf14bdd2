"""A vector for any text, as the weighted sum of three unit vectors.

1. Its words: the sum of their vectors.
2. Its links: the concepts whose terms match it best, as `link` finds them.
3. Its mentions: the concepts that some part of it names exactly.

Shorthand is expanded first. A text that then equals a term, apart from word order and endings, gets just the
vector of that term's concept.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import vstack

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array, Sparse, offsets_of
from umlsim.arrays.hashing import find_all, make_slots
from umlsim.arrays.linear import matmul_dense, normalize_rows, row_norms
from umlsim.arrays.sparse import TINY, from_coordinates, scale_rows
from umlsim.arrays.strings import TEXT, as_numpy, as_texts, folded
from umlsim.resources.embedding.space import ONE, Space, quantize
from umlsim.resources.embedding.texts import TextVectors, checked_texts, is_identifier
from umlsim.resources.embedding.word_vectors import WordFinder
from umlsim.resources.embedding.words import STOP_WORDS, as_keys, mention_matrix
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.abbreviations import expand_shorthand
from umlsim.text.mentions import open_mentions
from umlsim.text.normalise import without_possessives
from umlsim.text.term_index import open_term_index
from umlsim.text.term_search import search_terms
from umlsim.text.tokens import Gap, Written, split
from umlsim_common.progress import progress

WORDS_WEIGHT = 1.0
LINKS_WEIGHT = 0.6
MENTIONS_WEIGHT = 0.8
LINKS_PER_TEXT = 10
EXACT_MATCH = 0.999
LINK_EXPONENT = 5
"""A link's weight is its match score to this power, so that a near-exact match outweighs many loose ones."""
HEAD_WEIGHT = 0.5
"""The weight of a phrase's head, where a modifier has 1. `Fracture` says less than which bone it is."""
MIN_READABLE = 0.5
"""The share of a text's letters that must be in known words."""
PARTS_SHOWN = 5
PREPOSITIONS = pa.array(["of", "in", "to", "for", "with", "on", "due", "by", "at", "from"], TEXT)


@dataclass(frozen=True)
class ReadWords:
    """The words of some texts, without stop words."""

    weights: Sparse
    """A text-by-spelling matrix of word weights. Its columns are the space's `spellings`."""
    known_share: Array
    """Of each text's letters, the share in words that were found. NaN if it has no words."""
    all_have_vectors: Array


class Composer:
    def __init__(self, snapshot: Snapshot, space: Space) -> None:
        self._space = space
        self._names = snapshot.vocabulary.names
        self._index = open_term_index(snapshot.vocabulary)
        self._mentions = open_mentions(snapshot)
        self._finder = WordFinder(space, self._index)
        self._key_slots = make_slots(space.keys)
        with_vector = np.flatnonzero(space.rows >= 0)
        shape = len(space.rows), len(space.words)
        self._rows_of_spellings = from_coordinates(with_vector, space.rows[with_vector], shape)

    def compose(self, given: Sequence[str]) -> TextVectors:
        space = self._space
        typed = checked_texts(given)
        # A user's own word vectors are taken at face value wherever they cover the whole text.
        is_literal = self._read_words(typed).all_have_vectors if space.literal else np.zeros(len(typed), bool)
        texts = pc.if_else(pa.array(is_literal), typed, self._expanded(typed))

        words = self._read_words(texts)
        # Only texts of mostly known words get a vector. An unknown code gets none.
        is_code = is_identifier(typed)
        is_readable = (words.known_share >= MIN_READABLE) & ~is_code
        to_link = pc.if_else(pa.array(is_readable & ~is_literal), texts, "")
        vectors = np.empty((len(typed), space.concepts.shape[1]), np.int32)
        word_weights = []
        concept_weights = []
        # A block's dense arrays take many times the room of its vectors.
        with progress("Embedding texts", len(typed)) as advance:
            for rows in blocks(len(typed)):
                of_concepts, is_term = self._concept_weights(to_link[rows])
                of_words = scale_rows(words.weights[rows], is_readable[rows] & ~is_term)
                vectors[rows] = quantize(self._weighted_sum(of_words, of_concepts))
                word_weights.append(of_words)
                concept_weights.append(of_concepts)
                advance(len(is_term))

        # A text that is itself a key in the user's file gets exactly that key's vector.
        key_rows = find_all(self._key_slots, as_keys(typed))
        is_key = key_rows >= 0
        vectors[is_key] = quantize(space.words[key_rows[is_key]])
        is_unreadable = (words.known_share < MIN_READABLE) & ~is_code & ~is_key
        return TextVectors(
            vectors=vectors,
            problems=np.where(is_unreadable, "embedding knows too few of its words", ""),
            is_composed=~is_key,
            remark="embedding composed the text from its words",
            has_remark=~is_key,
            describe=partial(self._describe, word_weights, concept_weights),
        )

    def _weighted_sum(self, of_words: Sparse, of_concepts: Sparse) -> Array:
        word_rows = (of_words @ self._rows_of_spellings).sorted_indices()
        vectors = WORDS_WEIGHT * normalize_rows(matmul_dense(word_rows, self._space.words))
        # The words' vectors are floats, and the concepts' are fixed point with scale ONE.
        vectors += matmul_dense(of_concepts.sorted_indices(), self._space.concepts) / ONE
        return vectors

    def _expanded(self, typed: pa.Array) -> pa.Array:
        """Each text with its shorthand written out, unless fewer of its words would then be known."""
        expanded = as_texts([expand_shorthand(text) for text in typed.to_pylist()])
        changed = np.flatnonzero(as_numpy(pc.not_equal(typed, expanded)))
        before, after = (self._read_words(texts.take(changed)).known_share for texts in (typed, expanded))
        is_worse = np.zeros(len(typed), np.bool_)
        is_worse[changed] = after < before
        return pc.if_else(pa.array(is_worse), typed, expanded)

    def _read_words(self, texts: pa.Array) -> ReadWords:
        written = without_possessives(split(pc.replace_substring(texts, "_", " ")))
        plain = folded(written.words)
        text_of_token = written.owners()
        is_content = ~as_numpy(pc.is_in(plain, STOP_WORDS))[written.ids]
        spellings = self._finder.find(written.words)
        is_known = is_content & (np.diff(spellings.indptr) > 0)[written.ids]
        has_vector = is_known & np.isclose(spellings @ (self._space.rows >= 0), 1)[written.ids]

        # Single letters and numbers are too common in codes and doses to say whether a text is readable.
        letters = as_numpy(pc.count_substring_regex(plain, r"\pL"))[written.ids]
        letters = np.where(is_content & (letters > 1), letters, 0)

        def count_letters(tokens: Array) -> Array:
            return np.bincount(text_of_token[tokens], letters[tokens], len(written))

        total = count_letters(is_content)
        weights = np.ones(len(text_of_token))
        if not self._space.literal:
            weights[_heads(written, plain, is_known)] = HEAD_WEIGHT
        shape = len(written), len(written.words)
        return ReadWords(
            weights=from_coordinates(text_of_token[is_known], written.ids[is_known], shape, weights[is_known])
            @ spellings,
            known_share=count_letters(is_known) / np.where(total > 0, total, np.nan),
            all_have_vectors=count_letters(has_vector) == total,
        )

    def _concept_weights(self, texts: pa.Array) -> tuple[Sparse, Array]:
        """The weight of each concept's vector in each text's, and whether each text is a term."""
        shape = len(texts), len(self._space.concepts)
        matches = search_terms(self._index, texts, LINKS_PER_TEXT)
        is_exact = matches.scores > EXACT_MATCH
        is_exact[is_exact] = self._space.concepts[matches.concepts[is_exact]].any(axis=1)  # it has a vector
        is_term = np.bincount(matches.rows[is_exact], minlength=len(texts)) > 0
        link_weights = np.where(is_term[matches.rows], is_exact, matches.scores**LINK_EXPONENT)
        links = from_coordinates(matches.rows, matches.concepts, shape, link_weights)
        mentions = scale_rows(mention_matrix(self._mentions, texts, shape[1]), ~is_term)
        return LINKS_WEIGHT * self._normalized(links) + MENTIONS_WEIGHT * self._normalized(mentions), is_term

    def _normalized(self, concept_weights: Sparse) -> Sparse:
        """Each row scaled so that its weighted sum of concept vectors has length one."""
        length = row_norms(matmul_dense(concept_weights, self._space.concepts)) / ONE
        return scale_rows(concept_weights, (length > 0) / np.maximum(length, TINY))

    def _describe(self, word_weights: list[Sparse], concept_weights: list[Sparse], text: int) -> str:
        """What one text was composed from, the heaviest parts first."""
        parts = []
        for kind, in_blocks, labels in [
            ("words", word_weights, self._space.spellings),
            ("concepts", concept_weights, self._names),
        ]:
            weights = vstack(in_blocks, format="csr")[[text]]
            weights.eliminate_zeros()
            heaviest = weights.indices[np.lexsort((weights.indices, -weights.data))]
            if shown := labels.take(heaviest[:PARTS_SHOWN]).to_pylist():
                more = f" and {len(heaviest) - len(shown)} more" if len(heaviest) > len(shown) else ""
                parts.append(f"the {kind} {', '.join(map(repr, shown))}{more}")
        return f"composed from {'; and '.join(parts)}"


def _heads(written: Written, plain: pa.Array, can_be_head: Array) -> Array:
    """Each text's head token: the last before any preposition or comma, as in `closed FRACTURE of tibia`."""
    text_of_token = written.owners()
    follows_pause = np.isin(written.before, [Gap.COMMA, Gap.BREAK]) & (
        np.diff(text_of_token, prepend=-1) == 0
    )
    is_break = as_numpy(pc.is_in(plain, PREPOSITIONS))[written.ids] | follows_pause
    breaks_before = offsets_of(is_break)
    is_in_first_phrase = breaks_before[1:] == breaks_before[written.offsets[text_of_token]]
    candidates = np.flatnonzero(is_in_first_phrase & can_be_head)
    is_last = np.diff(text_of_token[candidates], append=-1) != 0
    return np.asarray(candidates[is_last])
