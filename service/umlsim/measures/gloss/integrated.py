"""vector-X (McInnes and Pedersen 2017): second-order vectors with similarities in place of counts."""

from dataclasses import replace
from decimal import ROUND_CEILING, Context, Decimal
from math import inf
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from umlsim.arrays.blocks import blocks
from umlsim.arrays.compiled import Array, Numbers, Scores, every_pair, offsets_of, spans
from umlsim.arrays.strings import TEXT
from umlsim.measures.gloss.vectors import VectorScorer, gloss_rows
from umlsim.measures.measure import Measure, number_option
from umlsim.measures.registry import build_scorer
from umlsim.measures.scorer import Scorer
from umlsim.resources.gloss.glosses import digest
from umlsim.resources.gloss.matrices import WordMatrix
from umlsim.resources.options import Options
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.text.pipeline import Pipeline
from umlsim_common.errors import InputError
from umlsim_common.progress import progress

SIGNIFICANCE = 0.01
"""The automatic threshold lets through this share of chance pairings of words, or less."""
CHANCE_PAIRS = 200_000
BIGRAMS_AT_ONCE = 500_000
SHARES_SWEPT = (0.8, 0.6, 0.45, 0.35, 0.25, 0.18, 0.12, 0.08, 0.05, 0.03, 0.02, 0.01)
"""Of the bigrams that score above zero, how many each candidate threshold keeps."""


class ScoredBigrams(NamedTuple):
    """The bigrams that score above zero. `first` and `second` are indices into `words`."""

    words: Numbers
    """The matrix's words that name a concept."""
    first: Numbers
    second: Numbers
    scores: Scores
    chance: Scores
    """One number: the score that chance pairings exceed with probability `SIGNIFICANCE`."""


def _one_word_terms(vocabulary: Vocabulary, pipeline: Pipeline, among: ConceptArray) -> pa.Table:
    """The `word` and `concept` of each one-word term. Stop words count, or Hepatitis A would be one."""
    keeping_stop_words = replace(pipeline, stop_words=(), stop_patterns=())
    wanted = np.zeros(len(vocabulary), np.bool_)
    wanted[among] = True
    wanted[vocabulary.entry.root_number] = False
    parts = []
    for terms in vocabulary.terms():
        terms = terms.filter(wanted[terms["concept"].to_numpy()])
        tokens = keeping_stop_words.tokenize(terms["text"])
        is_one_word = np.diff(tokens.offsets) == 1
        words = tokens.words.take(tokens.ids[tokens.offsets[:-1][is_one_word]]).cast(TEXT)
        parts.append(pa.table({"word": words, "concept": terms["concept"].filter(is_one_word)}))
    return pa.concat_tables(parts)


def _score_bigrams(
    vocabulary: Vocabulary, matrix: WordMatrix, pipeline: Pipeline, base: Scorer
) -> ScoredBigrams:
    terms = _one_word_terms(vocabulary, pipeline, base.domain())
    found = pc.index_in(terms["word"], matrix.words)
    senses = np.unique(
        found.drop_null().to_numpy().astype(np.int64) << 32
        | terms["concept"].filter(found.is_valid()).to_numpy()
    )
    words, counts = np.unique(senses >> 32, return_counts=True)
    concepts = senses.astype(CONCEPT)
    starts = offsets_of(counts)

    def senses_of(words: Array) -> tuple[Array, ConceptArray]:
        return offsets_of(counts[words]), concepts[spans(starts[words], counts[words])]

    def most_similar(first: Array, second: Array) -> Scores:
        """For each pair of words, the best score among their senses."""
        out = np.empty(len(first))
        sense_pairs = counts[first] * counts[second]
        with progress("Scoring bigrams", len(first)) as advance:
            for part in blocks(len(first), BIGRAMS_AT_ONCE):
                sense_scores = base.pairs(*every_pair(*senses_of(first[part]), *senses_of(second[part])))
                out[part] = np.fmax.reduceat(sense_scores, offsets_of(sense_pairs[part])[:-1])
                advance(part.stop - part.start)
        return np.nan_to_num(out, nan=0, posinf=inf)

    bigrams = matrix.cells()[words][:, words].tocoo()
    first = bigrams.row.astype(np.int32)
    second = bigrams.col.astype(np.int32)
    scores = most_similar(first, second)
    if not (kept := scores > 0).any():
        raise InputError(f"No bigram of the {matrix.entry} has two words that name similar concepts.")
    # The null distribution: first and second words drawn independently.
    # This generator's stream is frozen, so the threshold is the same under any NumPy.
    drawn = np.random.RandomState(0).randint(len(first), size=(2, CHANCE_PAIRS), dtype=np.int64)
    by_chance = most_similar(first[drawn[0]], second[drawn[1]])
    largest = scores[np.isfinite(scores)].max(initial=0) or 1.0
    chance = np.quantile(np.minimum(by_chance, largest), [1 - SIGNIFICANCE], method="inverted_cdf")
    return ScoredBigrams(
        words.astype(np.int32), first[kept], second[kept], np.minimum(scores[kept], largest), chance
    )


def _rounded_threshold(threshold: float, scores: Scores) -> float:
    """The shortest decimal that keeps the same bigrams, or the best of them if it would keep none."""
    above = scores[scores > threshold].min(initial=scores.max())
    below = Decimal(repr(float(scores[scores < above].max(initial=0))))
    rounded = (float(Context(digits, ROUND_CEILING).plus(below)) for digits in range(1, 18))
    return next(number for number in rounded if number < above)


def _given_threshold(options: Options) -> float | None:
    if (text := options.get("threshold", "auto")).lower() == "auto":
        return None
    return number_option(text, lambda x: 0 <= x < inf, "The threshold is `auto` or a number, zero or more")


class IntegratedScorer(VectorScorer):
    no_vector = "has no gloss word in a bigram above the threshold"

    def __init__(self, snapshot: Snapshot, options: Options, measure: Measure) -> None:
        """`measure` is X. Its own options are among `options`."""
        given = _given_threshold(options)
        own_options = (f"{option}={options[option]}" for option in measure.options if option in options)
        base = build_scorer(snapshot, ":".join([measure.name, *own_options]))
        matrix = WordMatrix(snapshot, options)
        glosses = matrix.glosses
        name = digest(base.spelled_out, list(base.needs), glosses.pipeline, matrix.mincount, SIGNIFICANCE)
        self._bigrams = bigrams = ScoredBigrams(
            **cached_arrays(
                matrix.entry.key,
                f"bigrams-{name}",
                lambda: _score_bigrams(snapshot.vocabulary, matrix, glosses.pipeline, base)._asdict(),
            )
        )
        self.threshold = _rounded_threshold(bigrams.chance[0], bigrams.scores) if given is None else given
        kept = bigrams.scores > self.threshold
        words = matrix.words.take(bigrams.words)
        self.bigram_count = int(np.count_nonzero(kept))
        """How many distinct bigrams score above the threshold."""
        cells = csr_array(
            (bigrams.scores[kept], (bigrams.first[kept], bigrams.second[kept])), (len(words),) * 2
        )
        cache_address = matrix.entry.key, digest(name, glosses.digest, self.threshold)
        super().__init__(glosses, gloss_rows(glosses, words, cells), words, cache_address)
        self.settings = {
            **base.settings,
            **matrix.settings,
            "threshold": repr(self.threshold).removesuffix(".0"),
        }
        self.needs = [*base.needs, *matrix.needs]

    def candidate_thresholds(self) -> list[float]:
        """Rising from 0, each keeping fewer bigrams than the last. The automatic one is among them."""
        scores = self._bigrams.scores
        cuts = np.quantile(scores, 1 - np.array(SHARES_SWEPT), method="inverted_cdf")
        return sorted({_rounded_threshold(cut, scores) for cut in (0, *cuts, *self._bigrams.chance)})
