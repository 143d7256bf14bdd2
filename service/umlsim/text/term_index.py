"""The inverted index of a vocabulary's terms. It is built once, and then memory-mapped from disk."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from umlsim.arrays import hashing
from umlsim.arrays.compiled import Array, Numbers, Sparse, offsets_of, spans
from umlsim.arrays.strings import TEXT, as_numpy
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.normalise import is_acronym, is_function_word, normal_forms, read_words, stems
from umlsim.text.substitutions import concepts_by_word, learn_from_synonyms
from umlsim.text.tokens import Tokens
from umlsim.text.typos import deletion_table
from umlsim.text.word_lists import normal_words
from umlsim_common.progress import progress

# The bits of `TermIndex.term_flags`.
NAME = 1  # the term is its concept's name
ACRONYM = 2  # it is one short word in capitals

PREFIX_BYTES = 16
TERMS_AT_ONCE = 500_000
OPTIONAL_DISCOUNT = 0.8
"""How much of its weight a word loses if synonyms always leave it out, as they often do `syndrome`."""
GENERIC_OPTIONAL = 0.7
MAX_WEIGHT = 9.0
"""The cap on a stem's inverse document frequency (IDF)."""


@dataclass(frozen=True)
class TermIndex:
    """Terms are numbered in the order of their concepts, and a concept's name is its first term."""

    words: pa.LargeStringArray
    """The normal forms of all the terms' words, sorted."""
    word_stems: Numbers
    word_counts: Numbers
    """How many concepts have a word with the same stem."""
    stems: pa.LargeStringArray
    weights: Array
    """Each stem's IDF, discounted if it is often optional. A function word has weight 0."""
    term_starts: Array
    term_words: Numbers
    """Term `t` is `term_words[term_starts[t]:term_starts[t + 1]]`, in order."""
    term_concepts: Numbers
    term_flags: Array
    term_places: Numbers
    """Each term's place among its concept's name and synonyms."""
    term_weights: Array
    concept_starts: Array
    """Concept `c` has the terms from `concept_starts[c]` up to `concept_starts[c + 1]`."""
    posting_starts: Array
    postings: Numbers
    """The postings lists: the terms with each stem, by increasing term weight."""
    keys: Array
    key_terms: Numbers
    """Each term under its `bag_keys` and its `letter_keys`, sorted."""
    substitute_starts: Array
    substitutes: Numbers
    substitute_scores: Array
    """In CSR form, the stems that replace each stem in synonyms, with their scores."""
    deletion_keys: Array
    deletion_words: Numbers
    word_slots: Array
    stem_slots: Array
    prefix_bytes: Array

    def word_numbers(self, normal: pa.LargeStringArray) -> Numbers:
        """The place in `words` of each normal form, or -1."""
        return hashing.find_all(self.word_slots, normal)

    def stem_numbers(self, some_stems: pa.LargeStringArray) -> Numbers:
        """The place in `stems` of each stem, or -1."""
        return hashing.find_all(self.stem_slots, some_stems)

    def words_starting(self, prefixes: pa.LargeStringArray) -> tuple[Array, Array]:
        """For each prefix, the range of `words` that start with it."""
        starts = self.prefix_bytes.view(f"S{PREFIX_BYTES}")
        lowest = _leading_bytes(prefixes)
        highest = np.strings.add(lowest, b"\xff").astype(starts.dtype)
        return np.searchsorted(starts, lowest), np.searchsorted(starts, highest, side="right")

    def terms_under(self, keys: Array, limit: int) -> tuple[Array, Numbers]:
        """Offsets and terms: at most `limit` of those with each key."""
        first = np.searchsorted(self.keys, keys)
        counts = np.minimum(np.searchsorted(self.keys, keys, side="right") - first, limit)
        return offsets_of(counts), self.key_terms[spans(first, counts)]

    @cached_property
    def markers(self) -> Array:
        return is_marker(self.stems)

    @cached_property
    def generic(self) -> Array:
        return is_generic(self.stems)


def is_generic(some_stems: pa.Array) -> Array:
    """Words such as `disease`, which a term often has and a person often leaves out."""
    return as_numpy(pc.is_in(some_stems, stems(normal_words("generic"))))


def is_marker(some_stems: pa.Array) -> Array:
    """Numbers, single letters and negations: short words that distinguish sibling concepts."""
    return as_numpy(pc.match_substring_regex(some_stems, r"^(?:\d+|[a-z]|no|non|not|without)$"))


def bag_keys(bags: Sparse, stem_hashes: Array) -> Array:
    """For each row of distinct stems, a key that ignores their order."""
    sums = np.zeros(bags.nnz + 1, np.uint64)
    np.cumsum(stem_hashes[bags.indices], out=sums[1:])
    return np.diff(sums[bags.indptr])


def letter_keys(tokens: Tokens) -> Array:
    """For each text, a key that ignores where its words are divided: `hay fever` and `hayfever`."""
    lists = pa.LargeListArray.from_arrays(tokens.offsets, tokens.words.take(tokens.ids))
    return ~hashing.hash_strings(pc.binary_join(lists, pa.scalar("", TEXT)))


def bags_of(offsets: Array, token_stems: Numbers, kept: Array, width: int) -> Sparse:
    """A binary document-term matrix of texts by stems, from the `kept` tokens."""
    starts = offsets_of(kept)[offsets].astype(np.int32)
    bags: Sparse = csr_array(
        (np.ones(starts[-1], np.bool_), token_stems[kept], starts), (len(starts) - 1, width)
    )
    bags.sum_duplicates()
    return bags


def open_term_index(vocabulary: Vocabulary) -> TermIndex:
    return vocabulary.derived(_open)


def _open(vocabulary: Vocabulary) -> TermIndex:
    def build() -> dict[str, Any]:
        root = vocabulary.entry.root_number
        tables = (table.filter(pc.not_equal(table["concept"], root)) for table in vocabulary.terms())
        return vars(build_term_index(tables, len(vocabulary)))

    return TermIndex(**cached_arrays(vocabulary.load, "terms", build))


@dataclass
class _TermBatch:
    """The terms of a run of concepts."""

    tokens: Tokens
    concepts: Numbers
    places: Numbers
    flags: Array


def build_term_index(tables: Iterable[pa.Table], concepts: int) -> TermIndex:
    """Tables have `concept` and `text`, in the order of concepts, each one's name first.

    The whole UMLS has 50 million words in its terms, so all the work on them goes part by part.
    """
    parts = []
    with progress("Indexing terms", concepts) as advance:
        for table in regrouped(tables):
            parts.append(_read_part(table))
            advance(int(np.count_nonzero(parts[-1].places == 0)))

    # The dictionaries of words and stems.
    words = pc.unique(pa.concat_arrays([part.tokens.words for part in parts]))
    words = words.take(pc.sort_indices(words))
    word_slots = hashing.make_slots(words)
    encoded = stems(words).dictionary_encode()
    word_stems = encoded.indices.to_numpy()
    all_stems = encoded.dictionary
    stem_hashes = hashing.hash_strings(all_stems)
    is_content = ~is_function_word(words)

    # Each term's bag of stems and exact-match keys, and each stem's document frequency.
    term_words = []
    bags = []
    searched = []
    keys = []
    key_terms = []
    counts = np.zeros(len(all_stems), np.int64)
    first_term = 0
    for part in parts:
        ids = hashing.find_all(word_slots, part.tokens.words)[part.tokens.ids]
        part_bags = bags_of(part.tokens.offsets, word_stems[ids], is_content[ids], len(all_stems))
        part_keys = bag_keys(part_bags, stem_hashes)
        # Index only the first of a concept's terms with the same set of stems.
        distinct = _first_of_each(part_keys, part.concepts)
        owners = np.repeat(part.concepts, np.diff(part_bags.indptr))
        counts += concepts_by_word(owners, part_bags.indices, len(all_stems))
        term_words.append(ids)
        bags.append(part_bags)
        searched.append(distinct)
        keys += [part_keys[distinct], letter_keys(part.tokens)]
        key_terms += [
            (first_term + rows).astype(np.int32) for rows in (distinct, np.arange(len(part.tokens)))
        ]
        first_term += len(part.tokens)

    # The weights of stems and terms, and the postings, which are ordered by weight.
    synonyms = (
        (bag[rows], part.concepts[rows]) for bag, rows, part in zip(bags, searched, parts, strict=True)
    )
    substitutes, optional = learn_from_synonyms(synonyms, all_stems)
    optional[is_generic(all_stems)] = GENERIC_OPTIONAL
    idf = np.minimum(np.log((concepts + 10) / (counts + 1)), MAX_WEIGHT)
    weights = np.where(counts > 0, idf * (1 - OPTIONAL_DISCOUNT * optional), 0).astype(np.float32)
    term_weights = np.concatenate([bag @ weights for bag in bags]).astype(np.float32)
    posting_starts, postings = _postings(bags, searched, term_weights)
    del bags

    # The sorted tables for exact matching and for spelling correction.
    all_keys = np.concatenate(keys)
    del keys
    by_key = np.argsort(all_keys, kind="stable")
    term_concepts = np.concatenate([part.concepts for part in parts])
    deletion_keys, deletion_words = deletion_table(words, counts[word_stems])
    return TermIndex(
        words=words,
        word_stems=word_stems,
        word_counts=counts[word_stems].astype(np.int32),
        stems=all_stems,
        weights=weights,
        term_starts=offsets_of(np.concatenate([np.diff(part.tokens.offsets) for part in parts])),
        term_words=np.concatenate(term_words),
        term_concepts=term_concepts,
        term_flags=np.concatenate([part.flags for part in parts]),
        term_places=np.concatenate([part.places for part in parts]),
        term_weights=term_weights,
        concept_starts=offsets_of(np.bincount(term_concepts, minlength=concepts)),
        posting_starts=posting_starts,
        postings=postings,
        keys=all_keys[by_key],
        key_terms=np.concatenate(key_terms)[by_key],
        substitute_starts=substitutes.indptr.astype(np.int64),
        substitutes=substitutes.indices.astype(np.int32),
        substitute_scores=substitutes.data.astype(np.float32),
        deletion_keys=deletion_keys,
        deletion_words=deletion_words,
        word_slots=word_slots,
        stem_slots=hashing.make_slots(all_stems),
        prefix_bytes=_leading_bytes(words).view(np.uint8),
    )


def regrouped(tables: Iterable[pa.Table]) -> Iterable[pa.Table]:
    """Merge tables into larger batches, since each batch normalises its distinct words again."""
    held: list[pa.Table] = []
    for table in tables:
        if sum(map(len, held)) >= TERMS_AT_ONCE:
            yield pa.concat_tables(held)
            held = []
        held.append(table)
    yield pa.concat_tables(held)


def _read_part(table: pa.Table) -> _TermBatch:
    """Normalise some concepts' terms, and drop those that then repeat another of their concept."""
    concepts = table["concept"].to_numpy().astype(np.int32)
    places = (np.arange(len(concepts)) - np.searchsorted(concepts, concepts)).astype(np.int32)
    acronym = is_acronym(table["text"])
    written = read_words(table["text"])
    tokens = written.respelled(normal_forms(written.words))

    position = np.arange(len(tokens.ids)) - np.repeat(tokens.offsets[:-1], np.diff(tokens.offsets))
    placed = hashing.hash_strings(tokens.words)[tokens.ids] * (2 * position + 1).astype(np.uint64)
    sequence_keys = np.diff(np.cumsum(np.r_[np.uint64(0), placed])[tokens.offsets])
    kept = _first_of_each(sequence_keys ^ acronym.astype(np.uint64) << np.uint64(63), concepts)
    lengths = np.diff(tokens.offsets)[kept]
    tokens = Tokens(offsets_of(lengths), tokens.ids[spans(tokens.offsets[kept], lengths)], tokens.words)
    term_flags = (NAME * (places == 0) + ACRONYM * acronym).astype(np.uint8)
    return _TermBatch(tokens, concepts[kept], places[kept], term_flags[kept])


def _first_of_each(keys: Array, concepts: Numbers) -> Array:
    """The rows, in order, at which a concept first has a key."""
    return np.sort(np.unique(keys + concepts.astype(np.uint64), return_index=True)[1])


def _postings(bags: list[Sparse], searched: list[Array], term_weights: Array) -> tuple[Array, Numbers]:
    firsts = offsets_of(np.array([bag.shape[0] for bag in bags]))
    terms = np.concatenate([first + rows for first, rows in zip(firsts, searched, strict=False)])
    lightest_first = terms[np.argsort(term_weights[terms], kind="stable")].astype(np.int32)
    by_stem = csr_array(vstack(bags, format="csr"))[lightest_first].tocsc()
    return by_stem.indptr.astype(np.int64), lightest_first[by_stem.indices]


def _leading_bytes(texts: pa.Array) -> Array:
    return np.array(texts.cast(pa.large_binary()).to_pylist(), f"S{PREFIX_BYTES}")
