"""A second stage for `link`: where matching words leaves doubt, vectors propose the nearest concepts."""

from collections.abc import Mapping, Sequence

import numpy as np

from umlsim.arrays.compiled import Array
from umlsim.measures.scorer import Scorer

PROPOSALS = 10
BACKGROUND_CONCEPTS = 200
"""How many concepts are sampled for a text's baseline cosine. Some models give unrelated texts 0.8."""
EVEN_ODDS = 0.6
"""The cosine, rescaled so that the baseline is 0, at which a concept is as likely as no match."""
TEMPERATURE = 0.05
MIN_SHARE = 0.001
MAX_SHARE = 0.6
"""The largest share of a text's probability that the vectors' proposals can take."""
SURE = 0.89
"""Vectors are not consulted on a link above this confidence. Nor do they raise one above it, since their
cosines are not calibrated."""


def propose(scorer: Scorer, texts: Sequence[str], allowed: Array | None) -> list[dict[int, float]]:
    """For each text, its nearest concepts, each with its share of the probability (a scaled softmax)."""
    scorer, numbers = scorer.with_texts(texts)
    concepts, cosines = scorer.nearest(numbers, PROPOSALS, allowed)
    domain = scorer.domain()
    background = domain[:: max(1, len(domain) // BACKGROUND_CONCEPTS)]
    typical = scorer.block(numbers, background).mean(axis=1, keepdims=True)
    closeness = (cosines - typical) / np.maximum(1 - typical, TEMPERATURE)
    odds = np.nan_to_num(np.exp((closeness - EVEN_ODDS) / TEMPERATURE))
    shares = MAX_SHARE * odds / (1 + odds.sum(axis=1, keepdims=True))
    return [
        {concept: share for concept, share in zip(some, their_shares, strict=True) if share >= MIN_SHARE}
        for some, their_shares in zip(concepts.tolist(), shares.tolist(), strict=True)
    ]


def mix(confidences: Mapping[int, float], shares: Mapping[int, float]) -> dict[int, float]:
    """Mix the proposals' shares into one text's confidences, which are scaled down in proportion."""
    kept = 1 - sum(shares.values())
    return {
        concept: min(kept * confidences.get(concept, 0) + shares.get(concept, 0), SURE)
        for concept in {*confidences, *shares}
    }
