"""Learning word substitutions and optional words from a vocabulary's own synonyms.

If "renal failure" and "kidney failure" name one concept, and so do many such pairs, then `renal` can stand
for `kidney`. If "Down syndrome" and "Down" do, then `syndrome` can be left out.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays import hashing
from umlsim.arrays.compiled import Array, Numbers, Sparse, every_pair, offsets_of
from umlsim.arrays.sparse import from_coordinates
from umlsim.arrays.strings import as_numpy

MAX_GROUP = 8
"""A larger group of terms that differ in one word is taken as a list of kinds, not of synonyms."""
MIN_CONCEPTS = 2
MIN_SHARE = 0.03
PRIOR_CONCEPTS = 4
"""A pseudocount added to a word's number of concepts, to shrink estimates from little data."""
MAX_SUBSTITUTES = 6
LOWEST_SCORE = 0.5
HIGHEST_SCORE = 0.92


def learn_from_synonyms(parts: Iterable[tuple[Sparse, Numbers]], stems: pa.Array) -> tuple[Sparse, Array]:
    """A stem-by-stem matrix of substitution scores, and how often each stem is optional.

    Each part is a binary term-by-stem matrix, with the concept of each term.
    """
    hashes = hashing.hash_strings(stems)
    is_word = as_numpy(pc.match_substring_regex(stems, r"^\pL{3,}$"))
    shape = len(stems), len(stems)
    swaps = from_coordinates(np.zeros(0), np.zeros(0), shape)
    omissions = np.zeros(len(stems))
    opportunities = np.zeros(len(stems))
    for bags, concepts in parts:
        sizes = np.diff(bags.indptr)
        sums = np.diff(np.cumsum(np.r_[np.uint64(0), hashes[bags.indices]])[bags.indptr])
        term_keys = sums + concepts.astype(np.uint64)
        tried = is_word[bags.indices] & np.repeat(sizes > 1, sizes)
        terms = np.repeat(np.arange(len(sizes)), sizes)[tried]
        words = bags.indices[tried].astype(np.int32)
        rest_keys = term_keys[terms] - hashes[words]

        # Only concepts with several terms can show that a word is replaceable.
        has_synonyms = (np.bincount(concepts)[concepts] > 1)[terms]
        opportunities += concepts_by_word(concepts[terms[has_synonyms]], words[has_synonyms], len(stems))
        omitted = as_numpy(pc.is_in(pa.array(rest_keys), pa.array(term_keys)))
        omissions += concepts_by_word(concepts[terms[omitted]], words[omitted], len(stems))
        swaps = swaps + from_coordinates(*_swapped(rest_keys, words, concepts[terms]), shape)
    return _best_substitutes(swaps, opportunities), omissions / (opportunities + PRIOR_CONCEPTS)


def concepts_by_word(concepts: Array, words: Array, size: int) -> Array:
    """Each word's document frequency: the number of distinct concepts that it is paired with."""
    pairs = np.sort(concepts.astype(np.int64) << 32 | words)
    return np.bincount(pairs[np.diff(pairs, prepend=-1) != 0] & 0xFFFFFFFF, minlength=size)


def _swapped(rest_keys: Array, words: Numbers, concepts: Numbers) -> tuple[Array, Array]:
    """Pairs of words whose terms are otherwise identical, once per concept."""
    order = np.argsort(rest_keys)
    _, sizes = np.unique(rest_keys[order], return_counts=True)
    usable = (sizes > 1) & (sizes <= MAX_GROUP)
    members = order[np.repeat(usable, sizes)].astype(np.int32)
    starts = offsets_of(sizes[usable])
    a, b = every_pair(starts, members, starts, members)
    triples = pa.table({"concept": concepts[a], "a": words[a], "b": words[b]}).filter(a != b)
    distinct = triples.group_by(triples.column_names, use_threads=False).aggregate([])
    return distinct["a"].to_numpy(), distinct["b"].to_numpy()


def _best_substitutes(swaps: Sparse, counts: Array) -> Sparse:
    cells = swaps.tocoo()
    shares = cells.data / (counts[cells.row] + PRIOR_CONCEPTS)
    order = np.lexsort((-shares, cells.row))
    order = order[(cells.data[order] >= MIN_CONCEPTS) & (shares[order] >= MIN_SHARE)]
    ranks = np.arange(len(order)) - np.searchsorted(cells.row[order], cells.row[order])
    order = order[ranks < MAX_SUBSTITUTES]
    scores = np.minimum(LOWEST_SCORE + 0.6 * np.sqrt(shares[order]), HIGHEST_SCORE)
    return from_coordinates(cells.row[order], cells.col[order], swaps.shape, scores)
