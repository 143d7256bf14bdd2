"""Pairs of concepts whose terms are alike, by the same search as `link` uses."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.arrays.compiled import Array
from umlsim.arrays.hashing import hash_strings
from umlsim.arrays.strings import as_texts
from umlsim.resources.mapping.neighbours import ReleaseLinks
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.normalise import is_acronym
from umlsim.text.term_index import ACRONYM, TermIndex, open_term_index
from umlsim.text.term_search import Effort, search_terms
from umlsim_common.progress import progress

EFFORT = Effort(text_emphasis=0.5, terms_per_stem=300, cutoff=0.8)
CONCEPTS_PER_TERM = 3
MIN_SCORE = 0.55
TERMS_AT_ONCE = 50_000


def pairs_by_terms(source: Vocabulary, target: Vocabulary) -> pd.DataFrame:
    """Search the target for each term of the source. A row is a pair of concepts, with their closest terms.

    `source_missed` and `target_missed` count the words that the other term lacks, `markers_missed` the
    numbers, letters and negations that either lacks, and `equal_terms` the terms that the two share.
    """
    index = open_term_index(target)
    parts = []
    with progress("Comparing terms", len(source)) as advance:
        for terms in _terms(source):
            parts.append(_search(index, terms))
            advance(len(np.unique(terms["concept"])))
    pairs = pd.concat(parts, ignore_index=True)
    pairs["equal_terms"] = pairs.groupby(["source", "target"])["is_equal"].transform("sum")
    # An acronym is the weakest evidence, since unrelated concepts often share one.
    best_first = ["is_acronym", "score", "names", "same_words"]
    pairs = pairs.sort_values(best_first, ascending=[True, False, False, False], kind="stable")
    return pairs.drop_duplicates(["source", "target"], ignore_index=True)


def _terms(vocabulary: Vocabulary) -> Iterator[pa.Table]:
    for table in vocabulary.terms():
        concepts = table["concept"].to_numpy()
        places = np.arange(len(concepts)) - np.searchsorted(concepts, concepts)
        table = table.append_column("place", pa.array(places))
        table = table.filter(concepts != vocabulary.entry.root_number)
        for first in range(0, len(table), TERMS_AT_ONCE):
            yield table.slice(first, TERMS_AT_ONCE)


def _search(index: TermIndex, terms: pa.Table) -> pd.DataFrame:
    texts = as_texts(terms["text"])
    found = search_terms(index, texts, CONCEPTS_PER_TERM, effort=EFFORT)
    # MeSH has each name in several word orders, and all of them weigh the same.
    name_weights = index.term_weights[index.concept_starts[found.concepts]]
    is_target_name = np.isclose(index.term_weights[found.terms], name_weights)
    places = terms["place"].to_numpy()[found.rows]
    pairs = pd.DataFrame(
        {
            "source": terms["concept"].to_numpy()[found.rows],
            "target": found.concepts,
            "source_place": places,
            "target_place": index.term_places[found.terms],
            "target_term": found.terms,
            "score": found.scores.round(4),
            "is_equal": found.scores > 0.999,
            "same_words": found.column("same_words") > 0,
            "names": (places == 0).astype(int) + is_target_name,
            "is_acronym": is_acronym(texts)[found.rows] | (index.term_flags[found.terms] & ACRONYM != 0),
            "source_missed": found.column("text_words_missed"),
            "target_missed": found.column("term_words_missed"),
            "markers_missed": found.column("text_markers_missed") + found.column("term_markers_missed"),
        }
    )
    is_contained = pairs["target_missed"] == 0  # the target may then be a broader concept
    return pairs[(pairs["score"] >= MIN_SCORE) | is_contained]


def words_are_implied(
    pairs: pd.DataFrame,
    source: Vocabulary,
    target: Vocabulary,
    source_links: ReleaseLinks,
    target_links: ReleaseLinks,
) -> Array:
    """Whether one concept's name is the other's with words that the other's parents have.

    "Gracilis", which is a muscle, says as much as "Gracilis muscle".
    """
    source_words = _Stems(open_term_index(source), source_links)
    target_words = _Stems(open_term_index(target), target_links)
    implied = np.zeros(len(pairs), np.bool_)
    is_tried = (pairs["source_missed"] > 0) ^ (pairs["target_missed"] > 0)
    tried = pairs.loc[is_tried, ["source", "target", "target_term"]].to_numpy().tolist()
    implied[is_tried.to_numpy()] = [
        source_words.of_name(a) <= target_words.in_context(b) | target_words.of_term(term)
        and target_words.of_term(term) <= source_words.in_context(a)
        for a, b, term in tried
    ]
    return implied


class _Stems:
    """Sets of stems, by their hashes, so that two vocabularies' can be compared."""

    def __init__(self, index: TermIndex, hierarchy: ReleaseLinks) -> None:
        self._index = index
        self._parents = hierarchy.is_a
        hashes = np.where(index.weights > 0, hash_strings(index.stems), np.uint64(0))
        self._hash_of_word = hashes[index.word_stems]
        self.of_term = cache(self._of_term)
        self.in_context = cache(self._in_context)

    def _of_term(self, term: int) -> frozenset[int]:
        words = self._index.term_words[self._index.term_starts[term] : self._index.term_starts[term + 1]]
        return frozenset(self._hash_of_word[words].tolist()) - {0}

    def of_name(self, concept: int) -> frozenset[int]:
        first, end = self._index.concept_starts[concept : concept + 2].tolist()
        return self.of_term(first) if first < end else frozenset()

    def _in_context(self, concept: int) -> frozenset[int]:
        """Of its name and its parents' names."""
        parents = self._parents.indices[self._parents.indptr[concept] : self._parents.indptr[concept + 1]]
        return self.of_name(concept).union(*map(self.of_name, parents.tolist()))
