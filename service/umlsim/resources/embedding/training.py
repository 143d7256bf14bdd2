"""Learning vectors from a vocabulary, and from a corpus's counts if there is one.

Concepts and words alike are described by the concepts that share a document with them. Each concept adds a
document of its own, so no corpus is needed.

Only sparse matrices are held in memory. Dense ones, with a row per concept or stem, are made a block at a
time and mapped from disk.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import eye_array, vstack

from umlsim.arrays.blocks import blocks, on_disk
from umlsim.arrays.compiled import Array, Sparse
from umlsim.arrays.linear import (
    averaging,
    binary,
    by_column,
    by_row,
    idf,
    lengths,
    ppmi,
    principal_axes,
    sparse,
    times,
    unit,
)
from umlsim.arrays.strings import as_texts, flags, folded
from umlsim.resources.embedding.space import Space, whole
from umlsim.resources.embedding.words import all_terms, bag, mentioned, owning, stemmed, tokenized
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.mentions import open_mentions
from umlsim_common.progress import progress

if TYPE_CHECKING:
    from umlsim.resources.corpus.store import Corpus

DIMENSIONS = 256
LARGE_VOCABULARY = 1_000_000
"""With more concepts than this, the axes are half as many and are found from a sample, to bound memory."""
OWN_DOCUMENT_WEIGHT = 5
"""How many of a corpus's documents a concept's own is worth."""
CONTEXT_EXPONENT = 0.75
AXIS_EXPONENT = 0.3
"""Axes are scaled by their singular values to this power."""
WEAK = 0.05
"""Below this length, a row's projection is mostly noise, and is not scaled up in full."""
RARE_DOCUMENTS = 5
"""A concept with about this few documents leans more on its neighbours."""
GREAT_BRANCH = 1_000
KIND_REMOVED = 0.6
"""How much of a great branch's mean is taken from its concepts. Two drugs are not related just as drugs."""
MOST_CONTEXTS = 100_000
MOST_LINKS = 100
"""A concept with more relations than this is an index of others, and its relations are passed over."""
LEAST_WORD_COUNT = 3
MOST_CORPUS_WORDS = 200_000
NO_WORD = r"^.$|^[a-z]?[0-9]+[a-z]?$|_"
"""Single letters, numbers, what may be a code, and a corpus's compounds."""


@dataclass(frozen=True)
class Facts:
    """What a vocabulary says of its concepts, a row for each."""

    parents: Sparse
    related: Sparse
    cited: Sparse
    """The concepts that its definitions mention."""
    named: Sparse
    """The share of its terms that have each stem."""
    defined: Sparse
    """The stems of its definitions."""


@dataclass(frozen=True)
class Words:
    spellings: pa.LargeStringArray
    stems: Array
    """Each spelling's stem, by number."""

    @classmethod
    def ranked(cls, words: list[pa.Array], counts: list[Array]) -> "Words":
        encoded = pa.concat_arrays(words).dictionary_encode()
        totals = np.bincount(encoded.indices.to_numpy(), np.concatenate(counts))
        spellings = encoded.dictionary.take(np.argsort(-totals, kind="stable"))
        return cls(spellings, stemmed(spellings).dictionary_encode().indices.to_numpy())

    def stems_of(self, words: pa.Array) -> Sparse:
        """Words by stems. A word that is not among the spellings has none."""
        places = pc.index_in(words, self.spellings).fill_null(-1).to_numpy()
        known = np.flatnonzero(places >= 0)
        return sparse(known, self.stems[places[known]], (len(words), self.stems.max(initial=-1) + 1))


def _links(snapshot: Snapshot, *rels: str) -> Sparse:
    relations = snapshot.vocabulary.relations(*rels)
    size = len(snapshot.vocabulary)
    links = binary(sparse(relations["start"].to_numpy(), relations["end"].to_numpy(), (size, size)))
    links = by_row(links, np.diff(links.indptr) <= MOST_LINKS)
    links.eliminate_zeros()
    return links


def _read(snapshot: Snapshot, corpus: "Corpus | None") -> tuple[Facts, Words]:
    size = len(snapshot.vocabulary)
    definitions = snapshot.vocabulary.definitions
    texts = as_texts(definitions["text"])
    of_definitions = owning(definitions["concept"].to_numpy(), size)
    cited = binary(of_definitions @ mentioned(open_mentions(snapshot), texts, size))
    prose = tokenized(texts)
    concepts, terms = all_terms(snapshot)
    lists = [terms.words, prose.words]
    counts = [np.bincount(tokens.ids, minlength=len(tokens.words)) for tokens in (terms, prose)]
    kept = [~flags(pc.match_substring_regex(words, "^.$|^[0-9]+$")) for words in lists]
    if corpus:
        lists.append(folded(corpus.words[:MOST_CORPUS_WORDS]))
        counts.append(corpus.word_counts[:MOST_CORPUS_WORDS])
        kept.append((counts[-1] >= LEAST_WORD_COUNT) & ~flags(pc.match_substring_regex(lists[-1], NO_WORD)))
    words = Words.ranked(
        [some.filter(mask) for some, mask in zip(lists, kept, strict=True)],
        [some[mask] for some, mask in zip(counts, kept, strict=True)],
    )

    pa.default_memory_pool().release_unused()  # Arrow keeps what it freed, and the rest is numpy's work
    named = averaging(owning(concepts, size)) @ bag(terms)
    stems = words.stems_of(terms.words)
    del concepts, terms
    facts = Facts(
        parents=_links(snapshot, "CHD", "RN"),
        related=_links(snapshot, "RO"),
        cited=cited,
        named=named @ stems,
        defined=binary(of_definitions @ bag(prose) @ words.stems_of(prose.words)),
    )
    return facts, words


class Profiles:
    """Concepts and stems by contexts, as positive pointwise mutual information, some rows at a time."""

    def __init__(self, facts: Facts, words: Words, corpus: "Corpus | None") -> None:
        itself = eye_array(facts.parents.shape[0], dtype=np.float32, format="csr")
        documents = binary(itself + facts.parents + facts.related + facts.cited)
        frequency = OWN_DOCUMENT_WEIGHT * documents.sum(axis=0)
        if corpus:
            frequency = frequency + corpus.concept_documents(True)
        self.common = np.sort(np.argsort(-frequency, kind="stable")[:MOST_CONTEXTS])
        """The commonest concepts, which are the contexts."""
        self._contexts = OWN_DOCUMENT_WEIGHT * documents[:, self.common]
        self._concept_documents = documents.T.tocsr()
        self._stem_documents = binary(facts.named + facts.defined).T.tocsr()
        totals = documents.sum(axis=1) @ self._contexts
        self._corpus_concepts: Sparse | None = None
        self._corpus_stems: Sparse | None = None
        if corpus:
            self._corpus_concepts = corpus.cooccurrence(True)
            language = corpus.language_models(True)[self.common].astype(np.float32)
            self._corpus_stems = (language @ words.stems_of(folded(corpus.words))).T.tocsr()
            for rows in blocks(len(frequency)):
                totals += self._corpus_concepts[rows].sum(axis=0)[self.common]
        self._background = totals**CONTEXT_EXPONENT
        self._background /= self._background.sum()

    def of_concepts(self, rows: slice | Array) -> Sparse:
        counts = self._concept_documents[rows] @ self._contexts
        if self._corpus_concepts is not None:
            counts += self._corpus_concepts[rows][:, self.common].astype(np.float32)
        return ppmi(counts, self._background)

    def of_stems(self, rows: slice) -> Sparse:
        counts = self._stem_documents[rows] @ self._contexts
        if self._corpus_stems is not None:
            counts += self._corpus_stems[rows]
        return ppmi(counts, self._background)


def _project(facts: Facts, words: Words, corpus: "Corpus | None") -> tuple[Array, Array]:
    """Concepts and stems on the axes that best tell the common concepts apart."""
    profiles = Profiles(facts, words, corpus)
    concept_count, stem_count = facts.named.shape
    dimensions = DIMENSIONS if concept_count <= LARGE_VOCABULARY else DIMENSIONS // 2
    sample = profiles.common[:: ceil(concept_count / LARGE_VOCABULARY)]
    sampled = vstack([profiles.of_concepts(sample[rows]) for rows in blocks(len(sample))], format="csr")
    axes, values = principal_axes(sampled, dimensions)
    del sampled
    axes *= (values / values[:1]) ** (AXIS_EXPONENT - 1)
    concepts = on_disk(unit(times(profiles.of_concepts(rows), axes), WEAK) for rows in blocks(concept_count))
    stems = on_disk(unit(times(profiles.of_stems(rows), axes), WEAK) for rows in blocks(stem_count))
    return concepts, stems


def _centre(concepts: Array, stems: Array, weights: Array) -> None:
    """Take the concepts' mean from every vector, in proportion, so that an empty one stays empty."""
    centre = weights @ concepts / weights.sum()
    for vectors in concepts, stems:
        for rows in blocks(len(vectors)):
            vectors[rows] -= lengths(vectors[rows])[:, None] * centre


def _blended(facts: Facts, concepts: Array, stems: Array, rarity: Array, documents: Array) -> Iterator[Array]:
    """Each concept with its neighbours and the words of its terms, in blocks."""
    parents = facts.parents
    children = facts.parents.T.tocsr()
    with_children = np.flatnonzero(np.diff(children.indptr))
    families = on_disk(times(children[with_children[rows]], concepts) for rows in blocks(len(with_children)))
    neighbours = [
        (0.15, parents, concepts),
        (0.3, children, concepts),
        (0.2, parents[:, with_children], families),
        (0.2, facts.related, concepts),
        (0.3, by_column(facts.cited, idf(facts.cited)), concepts),
        (0.3, facts.cited.T.tocsr(), concepts),
    ]
    for rows in blocks(len(concepts)):
        blend = np.zeros_like(concepts[rows])
        for weight, links, vectors in neighbours:
            blend += weight * unit(times(links[rows], vectors), WEAK)
        blend *= (0.5 + 1.5 * RARE_DOCUMENTS / (RARE_DOCUMENTS + documents[rows]))[:, None]
        blend += concepts[rows]
        unit(blend, WEAK)
        blend += 0.3 * unit(times(by_column(facts.named[rows], rarity), stems))
        yield unit(blend)


def _remove_kinds(snapshot: Snapshot, concepts: Array) -> None:
    """Take from each concept some of the mean of its great branches, such as all diseases or all drugs."""
    tree = snapshot.ancestry
    size = len(concepts)
    great = (tree.mindepth == 2) & (np.bincount(tree.ancestors, minlength=len(tree)) >= GREAT_BRANCH)
    under = great[tree.ancestors]
    branch = np.cumsum(great) - 1
    members = sparse(tree.concept[tree.owners[under]], branch[tree.ancestors[under]], (size, great.sum()))
    means = times(averaging(members.T.tocsr()), concepts)
    for rows in blocks(size):
        concepts[rows] -= KIND_REMOVED * times(averaging(members[rows]), means)


def learn(snapshot: Snapshot, corpus: "Corpus | None") -> Space:
    with progress("Learning vectors", 4) as advance:
        facts, words = _read(snapshot, corpus)
        advance(1)
        documents = corpus.concept_documents(True) if corpus else np.zeros(len(snapshot.vocabulary))
        concepts, stems = _project(facts, words, corpus)
        _centre(concepts, stems, np.sqrt(documents + 1, dtype=np.float32))
        advance(1)
        rarity = idf(facts.named + facts.defined)
        concepts = on_disk(_blended(facts, concepts, stems, rarity, documents))
        advance(1)
        _centre(concepts, stems, np.ones(len(concepts), np.float32))
        _remove_kinds(snapshot, concepts)
        concepts[snapshot.vocabulary.entry.root_number] = 0
        integers = concepts.view(np.int32)  # in place, which spares another file of this size
        for rows in blocks(len(concepts)):
            integers[rows] = whole(concepts[rows])
        unit(stems, WEAK)
        stems *= rarity[:, None]
        return Space(integers, stems, words.spellings, words.stems)
