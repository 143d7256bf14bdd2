"""Gloss overlap (Lesk 1986; Banerjee and Pedersen 2003).

The longest run of words that two glosses share scores its length squared and is struck from both, until
none is left. Ties go to the earliest run in the gloss of the smaller id, and then in the other.
No run crosses a segment.
"""

from collections import Counter
from functools import partial
from heapq import heapify, heappop, heappush

import numpy as np

from umlsim.arrays.compiled import Array, Numbers, Scores, inlined, kernel, score_in_parts
from umlsim.measures.gloss.scorer import EVIDENCE_SHOWN, GlossScorer
from umlsim.measures.scorer import Evidence
from umlsim.resources.gloss.glosses import Texts, open_glosses
from umlsim.resources.options import Options
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.snapshot.taxonomy import Snapshot

PAIRS_PER_THREAD = 200
PLACE_BITS = 32
PLACE = (1 << PLACE_BITS) - 1
ONE_IN_A = 1
ONE_IN_B = 1 << 32
"""A word's counts in the two glosses are packed into one int64: A's in the low half, B's in the high."""


@inlined
def _bucket(tokens: Numbers, place: int, mask: int) -> int:
    """The hash bucket of the bigram that starts at `place`."""
    return (np.int64(tokens[place]) * 0x2545F491 + tokens[place + 1]) * 0x3C6EF372FE94F82B >> 31 & mask  # type: ignore[no-any-return]


@inlined
def _is_shared(counts: Array, word: int) -> bool:
    return word >= 0 and counts[word] >= ONE_IN_B and counts[word] % ONE_IN_B > 0


@kernel
def _strike_runs(a: Numbers, b: Numbers, counts: Array, heads: Numbers, chain: Numbers, runs: Numbers) -> int:
    """Greedy string tiling: strike out the shared runs of two or more words, longest first, and score them.

    The bigrams of `b` go in a chained hash table (`heads`, `chain`). Each position of `a` goes in a max-heap,
    keyed by an upper bound on the run that starts there. The true length is found only when the position is
    popped; if it is below the bound, the position is pushed again. A struck word becomes -1.
    """
    mask = 15
    while mask < len(b):
        mask = 2 * mask + 1
    heads[: mask + 1] = -1
    for j in range(len(b) - 2, -1, -1):
        if _is_shared(counts, b[j]) and _is_shared(counts, b[j + 1]):
            bucket = _bucket(b, j, mask)
            chain[j] = heads[bucket]
            heads[bucket] = j
    heap = [0 for _ in range(0)]  # an empty list whose type numba can infer
    bound = 1
    for i in range(len(a) - 2, -1, -1):
        if _is_shared(counts, a[i]) and _is_shared(counts, a[i + 1]) and heads[_bucket(a, i, mask)] >= 0:
            bound += 1
            heap.append(-bound << PLACE_BITS | i)
        else:
            bound = 1
    heapify(heap)
    total = 0
    while heap:
        key = heappop(heap)
        bound = -(key >> PLACE_BITS)
        i = key & PLACE
        if a[i] < 0 or a[i + 1] < 0:
            continue
        bucket = _bucket(a, i, mask)
        best = 1
        start = 0
        previous = -1
        j = heads[bucket]
        while j >= 0 and best < bound:
            if b[j] < 0 or b[j + 1] < 0:  # struck: unlink it
                if previous < 0:
                    heads[bucket] = chain[j]
                else:
                    chain[previous] = chain[j]
            else:
                length = 0
                previous = j
                while length < bound and a[i + length] >= 0 and a[i + length] == b[j + length]:
                    length += 1
                if length > best:
                    best = length
                    start = j
                    if a[i + length] < 0:
                        break
            j = chain[j]
        if best == bound:
            total += best * best
            runs[i] = best
            for k in range(best):
                counts[a[i + k]] -= ONE_IN_A + ONE_IN_B
                a[i + k] = b[start + k] = -1
        elif best > 1:
            heappush(heap, -best << PLACE_BITS | i)
    return total


@kernel
def _overlaps(texts: Texts, first: Array, second: Array, counts: Array, out: Scores) -> Numbers:
    """Score each pair. For the last, return the length of the run at each position of its first gloss."""
    starts = texts.starts
    longest = 0
    for pair in range(len(out)):
        for text in first[pair], second[pair]:
            longest = max(longest, starts[text + 1] - starts[text])
    scratch = np.empty((4, longest), np.int32)
    heads = np.empty(2 * longest + 16, np.int32)
    chain = scratch[2]
    runs = scratch[3]
    for pair in range(len(out)):
        a_start = starts[first[pair]]
        b_start = starts[second[pair]]
        a = scratch[0, : starts[first[pair] + 1] - a_start]
        b = scratch[1, : starts[second[pair] + 1] - b_start]
        if not len(a) or not len(b):
            out[pair] = np.nan
            continue
        for i in range(len(a)):
            a[i] = texts.tokens[a_start + i]
            runs[i] = 0
            if a[i] >= 0:
                counts[a[i]] += ONE_IN_A
        any_shared = False
        for j in range(len(b)):
            b[j] = texts.tokens[b_start + j]
            if b[j] >= 0 and counts[b[j]]:
                counts[b[j]] += ONE_IN_B
                any_shared = True
        total = _strike_runs(a, b, counts, heads, chain, runs) if any_shared else 0
        for i in range(len(a)):  # single words need no search
            if a[i] >= 0 and counts[a[i]] >= ONE_IN_B:
                counts[a[i]] -= ONE_IN_B
                total += 1
                runs[i] = 1
        for word in texts.tokens[a_start : a_start + len(a)]:
            if word >= 0:
                counts[word] = 0
        out[pair] = total
    return runs  # type: ignore[no-any-return]


class LeskScorer(GlossScorer):
    def _run(self, texts: Texts, first: Array, second: Array, out: Scores) -> Numbers:
        return _overlaps(texts, first, second, np.zeros(len(self.glosses.words), np.int64), out)

    def _score(self, concepts: ConceptArray, first: Array, second: Array) -> Scores:
        texts = self.glosses.texts(concepts)
        in_order = concepts[first] <= concepts[second]
        lower = np.where(in_order, first, second)
        higher = np.where(in_order, second, first)
        return score_in_parts(partial(self._run, texts), lower, higher, PAIRS_PER_THREAD)

    def evidence(self, a: int, b: int) -> Evidence:
        texts = self.glosses.texts(np.array(sorted((a, b)), CONCEPT))
        score = np.empty(1)
        runs = self._run(texts, np.array([0]), np.array([1]), score)[: texts.starts[1]]
        if np.isnan(score[0]):
            return Evidence()
        phrases: Counter[str] = Counter()
        for place in np.flatnonzero(runs):
            words = self.glosses.words.take(texts.tokens[place : place + runs[place]]).to_pylist()
            phrases[" ".join(words)] += len(words) ** 2
        by_length = sorted(Counter(runs[runs > 0].tolist()).items(), reverse=True)
        return Evidence(
            " + ".join(f"{count} · {length}²" for length, count in by_length) or "no shared words",
            {"shared_runs": float(np.count_nonzero(runs)), "longest_run": float(runs.max())},
            [(phrase, float(points)) for phrase, points in phrases.most_common(EVIDENCE_SHOWN)],
        )


def open_scorer(snapshot: Snapshot, options: Options) -> LeskScorer:
    return LeskScorer(open_glosses(snapshot, options))
