"""The confidence model: from candidates' features to the probability that each is right.

The model is a multinomial logit over an entry's concepts and "none of them". A concept counts by its best
reading. `benchmarks/fit_linking.py` fits the weights in `confidence.json`.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from umlsim.arrays.compiled import Array, Numbers


@cache
def fitted_weights() -> dict[str, float]:
    return dict(json.loads(files("umlsim.text").joinpath("confidence.json").read_text("utf-8")))


def utilities(features: Mapping[str, Array], weights: Mapping[str, float]) -> Array:
    """The log odds of each candidate against "none of them"."""
    return np.asarray(sum(weights[name] * values.astype(np.float64) for name, values in features.items()))


def best_readings(entries: Array, concepts: Numbers, utility: Array) -> Array:
    """The row of each entry and concept's best reading: by entry, then best first, then by concept."""
    order = np.lexsort((concepts, -utility, entries))
    _, first = np.unique(entries[order].astype(np.int64) << 32 | concepts[order], return_index=True)
    return order[np.sort(first)]


def probabilities(entries: Array, utility: Array) -> Array:
    """A softmax over each entry's candidates and "none of them", whose utility is 0."""
    odds = np.exp(np.minimum(utility, 50))
    return np.asarray(odds / (1 + np.bincount(entries, odds)[entries]))
