"""Cross entropy reduction: how well the words of one concept's documents predict those of another's.

With P a concept's share of each word, M the corpus's, and gain g = ln(1 + (1 − λ)·P / (λ·M)),

    CER(a, b) = ln λ + λ·Σ M·g_b + (1 − λ)·Σ P_a·g_b.

The first sum belongs to b alone, and the second runs over the words that the two share.
"""

from collections.abc import Mapping
from functools import partial
from math import log, log1p
from typing import NamedTuple

import numpy as np

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array, Numbers, Scores, in_parts, inlined, kernel, score_in_parts, spans
from umlsim.measures.corpus.base import CorpusScorer
from umlsim.measures.measure import number_option
from umlsim.measures.scorer import Evidence
from umlsim.resources.options import Options
from umlsim.snapshot.numbering import ConceptArray
from umlsim.snapshot.taxonomy import Snapshot

BACKGROUND = 0.7
"""The paper's λ."""
CONCEPTS_PER_THREAD = 200
LANES = 32
"""How many rows of a block are scored together, in the SIMD lanes of one pass over a column's words."""
WORDS_SHOWN = 15


class Models(NamedTuple):
    """The concepts' unigram language models: a concept-by-word count matrix in CSR form."""

    starts: Array
    words: Array
    counts: Array
    tokens: Array
    """The total count of each concept's row."""
    rarity: Array
    """(1 − λ) / (λ·M), of each word."""


@inlined
def _gain(share: float, rarity: float) -> float:
    return log1p(share * rarity)


@kernel
def _own_sums(models: Models, concepts: ConceptArray, out: Scores) -> None:
    """Σ g / rarity, which is λ·Σ M·g / (1 − λ)."""
    starts, words, counts, tokens, rarity = models
    for concept in concepts:
        total = 0.0
        for at in range(starts[concept], starts[concept + 1]):
            total += _gain(counts[at] / tokens[concept], rarity[words[at]]) / rarity[words[at]]
        out[concept] = total


@kernel
def _shared_sums(models: Models, a: ConceptArray, b: ConceptArray, out: Scores) -> None:
    """Σ P_a·g_b + P_b·g_a. The pairs come sorted by `a`, whose row is made dense only once."""
    starts, words, counts, tokens, rarity = models
    dense_a = np.zeros(len(rarity), np.int32)
    for i in range(len(out)):
        if i == 0 or a[i] != a[i - 1]:
            if i:
                for at in range(starts[a[i - 1]], starts[a[i - 1] + 1]):
                    dense_a[words[at]] = 0
            for at in range(starts[a[i]], starts[a[i] + 1]):
                dense_a[words[at]] = counts[at]
        total = 0.0
        for at in range(starts[b[i]], starts[b[i] + 1]):
            word = words[at]
            if dense_a[word]:
                share_a = dense_a[word] / tokens[a[i]]
                share_b = counts[at] / tokens[b[i]]
                total += share_a * _gain(share_b, rarity[word]) + share_b * _gain(share_a, rarity[word])
        out[i] = total


@kernel
def _fill_lanes(models: Models, rows: ConceptArray, slots: Numbers, shares: Array, gains: Array) -> None:
    starts, words, counts, tokens, rarity = models
    for lane, concept in enumerate(rows):
        for at in range(starts[concept], starts[concept + 1]):
            share = counts[at] / tokens[concept]
            slot = slots[words[at]]
            shares[slot, lane] = share
            gains[slot, lane] = _gain(share, rarity[words[at]])


@kernel
def _lane_sums(
    models: Models, slots: Numbers, shares: Array, gains: Array, columns: ConceptArray, out: Scores
) -> None:
    """`_shared_sums` of each column with every lane. The results are bit for bit the same."""
    starts, words, counts, tokens, rarity = models
    for i, concept in enumerate(columns):
        for at in range(starts[concept], starts[concept + 1]):
            slot = slots[words[at]]
            if slot >= 0:
                share = counts[at] / tokens[concept]
                gain = _gain(share, rarity[words[at]])
                for lane in range(out.shape[1]):
                    out[i, lane] += shares[slot, lane] * gain + share * gains[slot, lane]


class CrossEntropyReduction(CorpusScorer):
    def __init__(self, snapshot: Snapshot, options: Options) -> None:
        rule = "The option lambda is a number between 0 and 1, such as 0.7"
        weight = number_option(options.get("lambda", str(BACKGROUND)), lambda x: 1e-9 <= x < 1, rule)
        self._background = weight
        super().__init__(snapshot, options)
        self.settings = {**self.settings, "lambda": str(weight)}
        matrix = self.corpus.language_models(self.mentions)
        counts = self.corpus.word_counts
        tokens = self.corpus.concept_tokens(self.mentions)
        rarity = (1 - weight) / weight * counts.sum() / counts
        self._models = Models(matrix.indptr, matrix.indices, matrix.data, tokens, rarity)
        self._own = np.full(self.size, np.nan)

    def pairs(self, a: ConceptArray, b: ConceptArray) -> Scores:
        out = np.full(len(a), np.nan)
        rows = np.flatnonzero(self._has_words(a) & self._has_words(b))
        a = a[rows]
        b = b[rows]
        tokens = self._models.tokens
        larger, smaller = np.where(tokens[a] >= tokens[b], (a, b), (b, a))
        order = np.argsort(larger)
        larger = larger[order]
        smaller = smaller[order]
        shared = score_in_parts(partial(_shared_sums, self._models), larger, smaller, CONCEPTS_PER_THREAD)
        out[rows[order]] = self._scores(self._own_sums(larger), self._own_sums(smaller), shared)
        return out

    def block(self, rows: ConceptArray, columns: ConceptArray) -> Scores:
        if len(rows) > len(columns):
            return np.ascontiguousarray(self.block(columns, rows).T)
        out = np.full((len(rows), len(columns)), np.nan)
        scored_rows = np.flatnonzero(self._has_words(rows))
        scored_columns = np.flatnonzero(self._has_words(columns))
        own = self._own_sums(columns[scored_columns])
        for part in blocks(len(scored_rows), LANES):
            lanes = scored_rows[part]
            shared = self._shared_block(rows[lanes], columns[scored_columns])
            out[np.ix_(lanes, scored_columns)] = self._scores(
                self._own_sums(rows[lanes])[:, None], own, shared
            )
        return out

    def gaps(self, concepts: ConceptArray) -> Mapping[str, Array]:
        wordless = (concepts >= 0) & (self.documents[concepts] > 0) & ~self._has_words(concepts)
        return {**super().gaps(concepts), "has only documents without words": wordless}

    def evidence(self, a: int, b: int) -> Evidence:
        starts, words, counts, tokens, rarity = self._models
        facts = {
            "documents with a": int(self.documents[a]),
            "documents with b": int(self.documents[b]),
            "words of a": int(tokens[a]),
            "words of b": int(tokens[b]),
        }
        if not tokens[a] or not tokens[b]:
            return Evidence(facts=facts)
        common, in_a, in_b = np.intersect1d(
            words[starts[a] : starts[a + 1]], words[starts[b] : starts[b + 1]], True, return_indices=True
        )
        weight = self._background
        shares = (counts[starts[a] + in_a] / tokens[a], counts[starts[b] + in_b] / tokens[b])
        # A word's term in the definition: θ_a·ln(θ_b / M) and its mirror image, halved.
        background = (1 - weight) / weight / rarity[common]
        model_a, model_b = ((1 - weight) * share + weight * background for share in shares)
        terms = (model_a * np.log(model_b / background) + model_b * np.log(model_a / background)) / 2
        best = np.argsort(-terms, kind="stable")[: min(WORDS_SHOWN, int((terms > 0).sum()))]
        shared = list(
            zip(self.corpus.words.take(common[best]).to_pylist(), terms[best].tolist(), strict=True)
        )
        rest = self.one(a, b) - terms.sum()
        return Evidence(
            f"{terms.sum():.4g} from {len(common):,} shared words {rest:+.4g} from all others", facts, shared
        )

    def _has_words(self, concepts: ConceptArray) -> Array:
        return np.asarray((concepts >= 0) & (self._models.tokens[concepts] > 0))

    def _own_sums(self, concepts: ConceptArray) -> Scores:
        """Computed lazily and memoised, since a large corpus has billions of cells."""
        new = np.unique(concepts[np.isnan(self._own[concepts])])
        in_parts(lambda part: _own_sums(self._models, new[part], self._own), len(new), CONCEPTS_PER_THREAD)
        return self._own[concepts]

    def _shared_block(self, rows: ConceptArray, columns: ConceptArray) -> Scores:
        models = self._models
        used = np.zeros(len(models.rarity), bool)
        used[models.words[spans(models.starts[rows], models.starts[rows + 1] - models.starts[rows])]] = True
        slots = np.where(used, np.cumsum(used, dtype=np.int32) - 1, np.int32(-1))
        shares, gains = np.zeros((2, int(used.sum()), len(rows)))
        _fill_lanes(models, rows, slots, shares, gains)
        out = np.zeros((len(columns), len(rows)))
        in_parts(
            lambda part: _lane_sums(models, slots, shares, gains, columns[part], out[part]),
            len(columns),
            CONCEPTS_PER_THREAD,
        )
        return out.T

    def _scores(self, own_a: Scores, own_b: Scores, shared: Scores) -> Scores:
        return log(self._background) + (1 - self._background) * (own_a + own_b + shared) / 2
