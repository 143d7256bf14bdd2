"""What training reads: a vocabulary's relations and words as sparse matrices, and the list of known words."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.sparse import binary, from_coordinates, l1_normalize, scale_rows
from umlsim.arrays.strings import as_numpy, as_texts, folded
from umlsim.resources.corpus.store import Corpus
from umlsim.resources.embedding.words import (
    all_terms,
    bag_of_words,
    membership,
    mention_matrix,
    stemmed,
    tokenized,
)
from umlsim.resources.links import link_matrix
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.mentions import open_mentions
from umlsim.text.tokens import Tokens

MAX_RELATIONS = 100
"""A concept with more relations than this is a hub, and its outgoing relations are ignored."""
MIN_CORPUS_COUNT = 3
MAX_CORPUS_WORDS = 200_000
NOT_A_VOCABULARY_WORD = r"^.$|^[0-9]+$"
"""Single letters and numbers."""
NOT_A_CORPUS_WORD = r"^.$|^[a-z]?[0-9]+[a-z]?$|_"
"""Single letters, numbers, code-like tokens, and a corpus's joined compounds."""


@dataclass(frozen=True)
class ConceptFeatures:
    """Matrices with a row per concept. The first three have a column per concept, the others per stem."""

    parents: Sparse
    related: Sparse
    """By relations outside the hierarchy, such as a drug's action."""
    cited: Sparse
    """The concepts that its definitions mention."""
    term_stems: Sparse
    """The share of its terms that have each stem."""
    definition_stems: Sparse


@dataclass(frozen=True)
class WordList:
    """The known words, the commonest first. Words with one stem share a vector."""

    spellings: pa.LargeStringArray
    stems: Array
    """Each spelling's stem, by number."""
    stem_counts: Array

    @classmethod
    def merge(cls, counted: list[tuple[pa.Array, Array]]) -> "WordList":
        encoded = pa.concat_arrays([words for words, _ in counted]).dictionary_encode()
        totals = np.bincount(encoded.indices.to_numpy(), np.concatenate([counts for _, counts in counted]))
        order = np.argsort(-totals, kind="stable")
        spellings = encoded.dictionary.take(order)
        stems = stemmed(spellings).dictionary_encode().indices.to_numpy()
        return cls(spellings, stems, np.bincount(stems, totals[order]))

    def to_stems(self, words: pa.Array) -> Sparse:
        """A binary matrix of words by stems. An unknown word's row is empty."""
        places = pc.index_in(words, self.spellings).fill_null(-1).to_numpy()
        known = np.flatnonzero(places >= 0)
        return from_coordinates(known, self.stems[places[known]], (len(words), len(self.stem_counts)))


def read_features(snapshot: Snapshot, corpus: Corpus | None) -> tuple[ConceptFeatures, WordList]:
    size = len(snapshot.vocabulary)
    definitions = snapshot.vocabulary.definitions
    definition_texts = as_texts(definitions["text"])
    definitions_of = membership(definitions["concept"].to_numpy(), size)
    cited = binary(definitions_of @ mention_matrix(open_mentions(snapshot), definition_texts, size))
    definition_tokens = tokenized(definition_texts)
    concept_of_term, term_tokens = all_terms(snapshot)

    counted = [_count_words(term_tokens), _count_words(definition_tokens)]
    words = WordList.merge([*counted, _corpus_words(corpus)] if corpus else counted)

    # Return Arrow's freed memory to the system, since the rest allocates through numpy.
    pa.default_memory_pool().release_unused()
    term_words = l1_normalize(membership(concept_of_term, size)) @ bag_of_words(term_tokens)
    term_words_to_stems = words.to_stems(term_tokens.words)
    del concept_of_term, term_tokens
    definition_words = definitions_of @ bag_of_words(definition_tokens)
    features = ConceptFeatures(
        parents=_adjacency(snapshot, "CHD", "RN"),
        related=_adjacency(snapshot, "RO"),
        cited=cited,
        term_stems=term_words @ term_words_to_stems,
        definition_stems=binary(definition_words @ words.to_stems(definition_tokens.words)),
    )
    return features, words


def _count_words(tokens: Tokens) -> tuple[pa.Array, Array]:
    counts = np.zeros(len(tokens.words), np.int64)
    np.add.at(counts, tokens.ids, 1)  # bincount would copy every token to 64 bits
    kept = ~as_numpy(pc.match_substring_regex(tokens.words, NOT_A_VOCABULARY_WORD))
    return tokens.words.filter(kept), counts[kept]


def _corpus_words(corpus: Corpus) -> tuple[pa.Array, Array]:
    words = folded(corpus.words[:MAX_CORPUS_WORDS])
    counts = corpus.word_counts[:MAX_CORPUS_WORDS]
    kept = (counts >= MIN_CORPUS_COUNT) & ~as_numpy(pc.match_substring_regex(words, NOT_A_CORPUS_WORD))
    return words.filter(kept), counts[kept]


def _adjacency(snapshot: Snapshot, *rels: str) -> Sparse:
    edges = binary(link_matrix(snapshot.vocabulary, snapshot.vocabulary.relations(*rels)))
    edges = scale_rows(edges, np.diff(edges.indptr) <= MAX_RELATIONS)
    edges.eliminate_zeros()
    return edges
