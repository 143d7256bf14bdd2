"""Learning vectors from a vocabulary, and from a corpus's counts if there is one.

This is PPMI with a truncated SVD (Levy, Goldberg and Dagan 2015). The contexts are concepts: a concept or a
word is described by the concepts that share a document with it. Each concept also supplies a pseudo-document
of its own, so no corpus is needed. `learn` lists the steps.

Only sparse matrices are held in memory. Dense ones, with a row per concept or stem, are made a block at a
time and mapped from disk. The PPMI matrix is never whole: its rows are computed and projected in blocks.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.sparse import eye_array, vstack

from umlsim.arrays.blocks import blocks, blocks_by_size, on_disk
from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.linear import matmul_dense, normalize_rows, ppmi, principal_axes, row_norms
from umlsim.arrays.sparse import binary, from_coordinates, idf, l1_normalize, scale_columns
from umlsim.arrays.strings import folded
from umlsim.resources.corpus.store import Corpus
from umlsim.resources.embedding.features import ConceptFeatures, WordList, read_features
from umlsim.resources.embedding.space import Space, quantize
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_common.progress import progress


class SvdSize(NamedTuple):
    dimensions: int
    spare_axes: int
    power_iterations: int
    """More oversampling (`spare_axes`) or power iterations make the randomized SVD more exact, and slower."""


# Co-occurrence
PSEUDO_DOCUMENT_WEIGHT = 5
"""The weight of a concept's pseudo-document, where a corpus's document has weight 1."""
MAX_CONTEXTS = 100_000
CONTEXT_SMOOTHING = 0.75
"""The exponent on the contexts' counts, which keeps rare contexts from having the highest PMI."""
CELLS_PER_BLOCK = 4_000_000
"""Computing PPMI takes about 25 bytes a cell, and a common word has a cell for nearly every context."""

# The SVD
SVD_WITH_CORPUS = SvdSize(dimensions=448, spare_axes=56, power_iterations=3)
SVD_WITHOUT_CORPUS = SvdSize(dimensions=256, spare_axes=24, power_iterations=2)
SVD_IF_LARGE = SvdSize(dimensions=128, spare_axes=24, power_iterations=2)
LARGE_VOCABULARY = 1_000_000
"""With more concepts than this, the SVD is also taken on a sample, to bound memory."""
SINGULAR_VALUE_EXPONENT = 0.45
NOISE_FLOOR = 0.05
"""A vector shorter than this is mostly noise, and is not scaled up to length one."""

# Smoothing a concept's vector, which has weight one, with the mean vectors of its neighbours
PARENTS_WEIGHT = 0.15
CHILDREN_WEIGHT = 0.3
SIBLINGS_WEIGHT = 0.2
RELATED_WEIGHT = 0.2
CITED_WEIGHT = 0.4
CITING_WEIGHT = 0.4
TERM_WORDS_WEIGHT = 0.15
COMMON_CONCEPT_SMOOTHING = 0.9
UNSEEN_CONCEPT_SMOOTHING = 2.0
HALFWAY_DOCUMENTS = 5
"""The neighbours' weights are multiplied by a factor that falls from `UNSEEN_CONCEPT_SMOOTHING` towards
`COMMON_CONCEPT_SMOOTHING` as a concept's document count grows. It is halfway at this many documents.
"""

# Top-level branches
LARGE_BRANCH = 1_000
BRANCH_MEAN_REMOVED = 0.7

COMMON_WORD_FREQUENCY = 1e-4
"""A word with this share of all tokens has its weight halved (smooth inverse frequency)."""


def learn(snapshot: Snapshot, corpus: Corpus | None) -> Space:
    document_counts = (
        corpus.concept_documents(mentions=True) if corpus else np.zeros(len(snapshot.vocabulary))
    )
    with progress("Reading words and relations", None):
        features, words = read_features(snapshot, corpus)
    stem_idf = idf(features.term_stems + features.definition_stems)

    # Factorise the PPMI matrix, and centre the vectors.
    concepts, stems = _reduce_by_svd(Cooccurrence(features, words, corpus))
    _subtract_mean(concepts, stems, weights=np.sqrt(document_counts + 1, dtype=np.float32))

    # Mix each concept's vector with those of its neighbours in the graph.
    concepts = on_disk(_smoothed(features, concepts, stems, stem_idf, document_counts))

    # Centre again, overall and within each large branch, and give the words their weights.
    with progress("Centring vectors", None):
        _subtract_mean(concepts, stems, weights=np.ones(len(concepts), np.float32))
        _subtract_branch_means(snapshot, concepts)
        concepts[snapshot.vocabulary.entry.root_number] = 0
        _weigh_words(stems, stem_idf, words.stem_counts if corpus else None)
        return Space(_quantize_in_place(concepts), stems, words.spellings, words.stems)


@dataclass(frozen=True)
class _Occurrences:
    """Where the concepts, or the stems, occur. Each matrix has a row for each of them."""

    in_documents: Sparse
    """Binary, by pseudo-documents."""
    in_corpus: "Sparse | None"
    """Counts of co-occurrence in the corpus."""
    context_columns: Array
    """The columns of `in_corpus` that are the contexts."""


class Cooccurrence:
    """The counts of concepts and of stems by contexts.

    A concept's pseudo-document holds the concept, its parents, its related and cited concepts, and the words
    of its terms and definitions.
    """

    def __init__(self, features: ConceptFeatures, words: WordList, corpus: Corpus | None) -> None:
        self.concept_count = features.parents.shape[0]
        itself = eye_array(self.concept_count, dtype=np.float32, format="csr")
        documents = binary(itself + features.parents + features.related + features.cited)
        frequency = PSEUDO_DOCUMENT_WEIGHT * documents.sum(axis=0)
        if corpus:
            frequency = frequency + corpus.concept_documents(mentions=True)
        self.contexts = np.sort(np.argsort(-frequency, kind="stable")[:MAX_CONTEXTS])
        """The commonest concepts."""
        self._documents_by_contexts = PSEUDO_DOCUMENT_WEIGHT * documents[:, self.contexts]
        context_counts = documents.sum(axis=1) @ self._documents_by_contexts

        concept_counts = stem_counts = None
        if corpus:
            concept_counts = corpus.cooccurrence(mentions=True)
            for rows in blocks(self.concept_count):
                context_counts += concept_counts[rows].sum(axis=0)[self.contexts]
            stem_counts = self._corpus_counts_by_stems(corpus, words).T.tocsr()
        self.concepts = _Occurrences(documents.T.tocsr(), concept_counts, self.contexts)
        stems = binary(features.term_stems + features.definition_stems)
        self.stems = _Occurrences(stems.T.tocsr(), stem_counts, np.arange(len(self.contexts)))
        self._context_probabilities = context_counts**CONTEXT_SMOOTHING
        self._context_probabilities /= self._context_probabilities.sum()

    def _corpus_counts_by_stems(self, corpus: Corpus, words: WordList) -> Sparse:
        counts = corpus.language_models(mentions=True)
        to_stems = words.to_stems(folded(corpus.words))
        parts = blocks_by_size(np.diff(counts.indptr)[self.contexts], CELLS_PER_BLOCK)
        return _stacked(counts[self.contexts[part]].astype(np.float32) @ to_stems for part in parts)

    def ppmi_blocks(self, items: _Occurrences, label: str, rows: Array | None = None) -> Iterator[Sparse]:
        """The PPMI of these rows, or of all, in blocks of a bounded number of cells."""
        most_cells = items.in_documents @ np.diff(self._documents_by_contexts.indptr).astype(np.float32)
        if items.in_corpus is not None:
            most_cells += np.diff(items.in_corpus.indptr)
        rows = np.arange(len(most_cells)) if rows is None else rows
        with progress(label, len(rows)) as advance:
            for part in blocks_by_size(np.minimum(most_cells[rows], len(self.contexts)), CELLS_PER_BLOCK):
                counts = items.in_documents[rows[part]] @ self._documents_by_contexts
                if items.in_corpus is not None:
                    in_corpus = items.in_corpus[rows[part]][:, items.context_columns]
                    counts = counts + in_corpus.astype(np.float32)
                yield ppmi(counts, self._context_probabilities)
                advance(counts.shape[0])


def _stacked(parts: Iterator[Sparse]) -> Sparse:
    return vstack(list(parts), format="csr")


def _reduce_by_svd(counts: Cooccurrence) -> tuple[Array, Array]:
    """Project all concepts' and stems' PPMI rows on the singular vectors of the common concepts' rows."""
    size = SVD_WITHOUT_CORPUS if counts.concepts.in_corpus is None else SVD_WITH_CORPUS
    if counts.concept_count > LARGE_VOCABULARY:
        size = SVD_IF_LARGE
    sample = counts.contexts[:: ceil(counts.concept_count / LARGE_VOCABULARY)]
    sampled = _stacked(counts.ppmi_blocks(counts.concepts, "Counting contexts", sample))
    with progress("Factorising", None):
        axes, singular_values = principal_axes(sampled, *size)
    del sampled

    # Projecting already multiplies each axis by its singular value, hence the exponent minus one.
    axes *= (singular_values / singular_values[:1]) ** (SINGULAR_VALUE_EXPONENT - 1)

    def project(items: _Occurrences, label: str) -> Array:
        parts = counts.ppmi_blocks(items, label)
        return on_disk(normalize_rows(matmul_dense(part, axes), NOISE_FLOOR) for part in parts)

    return project(counts.concepts, "Projecting concepts"), project(counts.stems, "Projecting words")


def _subtract_mean(concepts: Array, stems: Array, weights: Array) -> None:
    """Centre on the concepts' weighted mean, so that unrelated things score about 0. Zero stays zero."""
    mean = weights @ concepts / weights.sum()
    for vectors in concepts, stems:
        for rows in blocks(len(vectors)):
            vectors[rows] -= row_norms(vectors[rows])[:, None] * mean


def _smoothed(
    features: ConceptFeatures, concepts: Array, stems: Array, stem_idf: Array, document_counts: Array
) -> Iterator[Array]:
    """Each concept's vector mixed with those of its neighbours and of its terms' words, in blocks."""
    children = features.parents.T.tocsr()
    with_children = np.flatnonzero(np.diff(children.indptr))
    # Siblings are reached through the sum of each parent's children, since their matrix would be huge.
    sums_of_children = on_disk(
        matmul_dense(children[with_children[rows]], concepts) for rows in blocks(len(with_children))
    )
    neighbourhoods = [
        (PARENTS_WEIGHT, features.parents, concepts),
        (CHILDREN_WEIGHT, children, concepts),
        (SIBLINGS_WEIGHT, features.parents[:, with_children], sums_of_children),
        (RELATED_WEIGHT, features.related, concepts),
        (CITED_WEIGHT, scale_columns(features.cited, idf(features.cited)), concepts),
        (CITING_WEIGHT, features.cited.T.tocsr(), concepts),
    ]
    rarity = HALFWAY_DOCUMENTS / (HALFWAY_DOCUMENTS + document_counts)
    smoothing = COMMON_CONCEPT_SMOOTHING + (UNSEEN_CONCEPT_SMOOTHING - COMMON_CONCEPT_SMOOTHING) * rarity
    with progress("Smoothing vectors", len(concepts)) as advance:
        for rows in blocks(len(concepts)):
            mixed = np.zeros_like(concepts[rows])
            for weight, adjacency, vectors in neighbourhoods:
                mixed += weight * normalize_rows(matmul_dense(adjacency[rows], vectors), NOISE_FLOOR)
            mixed *= smoothing[rows, None]
            mixed += concepts[rows]
            normalize_rows(mixed, NOISE_FLOOR)
            of_words = matmul_dense(scale_columns(features.term_stems[rows], stem_idf), stems)
            mixed += TERM_WORDS_WEIGHT * normalize_rows(of_words)
            yield normalize_rows(mixed)
            advance(len(mixed))


def _subtract_branch_means(snapshot: Snapshot, concepts: Array) -> None:
    """Remove much of what a large top-level branch shares. Two drugs are not related just by being drugs."""
    tree = snapshot.ancestry
    branches = np.flatnonzero((tree.mindepth == 2) & (tree.as_matrix.sum(axis=0) >= LARGE_BRANCH))
    nodes, branch_of = tree.as_matrix[:, branches].nonzero()
    concepts_by_branches = from_coordinates(tree.concept[nodes], branch_of, (len(concepts), len(branches)))
    means = matmul_dense(l1_normalize(concepts_by_branches.T.tocsr()), concepts)
    for rows in blocks(len(concepts)):
        concepts[rows] -= BRANCH_MEAN_REMOVED * matmul_dense(l1_normalize(concepts_by_branches[rows]), means)


def _weigh_words(stems: Array, stem_idf: Array, corpus_counts: Array | None) -> None:
    """Scale each stem's vector to its weight in a text: its IDF, times its SIF weight in the corpus."""
    normalize_rows(stems, NOISE_FLOOR)
    stems *= stem_idf[:, None]
    if corpus_counts is not None:
        frequency = corpus_counts / corpus_counts.sum()
        stems *= (COMMON_WORD_FREQUENCY / (COMMON_WORD_FREQUENCY + frequency))[:, None]


def _quantize_in_place(concepts: Array) -> Array:
    """Reusing the array spares another file of its size."""
    integers = concepts.view(np.int32)
    for rows in blocks(len(concepts)):
        integers[rows] = quantize(concepts[rows])
    return integers
