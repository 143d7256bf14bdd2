"""Correlations with ratings, and tests of the difference between two of them."""

from math import atanh, copysign, inf, nan, sqrt, tanh
from typing import Any

import numpy as np
from scipy import stats

from umlsim.arrays.compiled import Scores

CONFIDENCE = 0.95
KINDS = ("spearman", "pearson", "kendall")
MIN_PAIRS = 3


def clip_infinities(scores: Scores) -> Scores:
    """Infinities as the most extreme finite score on their side, for the methods that need values."""
    finite = scores[np.isfinite(scores)]
    return np.clip(scores, finite.min(), finite.max()) if len(finite) else np.sign(scores)


def _vary(*columns: Scores) -> bool:
    return all(len(column) >= MIN_PAIRS and (column != column[0]).any() for column in columns)


def _fisher_z(r: float) -> float:
    return copysign(inf, r) if abs(r) >= 1 else atanh(r)


def _interval(kind: str, r: float, n: int) -> tuple[float, float]:
    """On Fisher's scale. Spearman's variance is Bonett and Wright's (2000); Kendall's, Fieller's (1957)."""
    numerator, lost_degrees = {"spearman": (1 + r * r / 2, 3), "pearson": (1, 3), "kendall": (0.437, 4)}[kind]
    if n <= lost_degrees:
        return -1.0, 1.0
    half = float(stats.norm.ppf((1 + CONFIDENCE) / 2)) * sqrt(numerator / (n - lost_degrees))
    return tanh(_fisher_z(r) - half), tanh(_fisher_z(r) + half)


def correlations(ratings: Scores, scores: Scores) -> dict[str, float]:
    """Each of `KINDS`, with `_low`, `_high` and a two-sided `_p`. All are NaN where nothing varies."""
    row = dict.fromkeys([*KINDS, *(f"{kind}_{part}" for kind in KINDS for part in ("low", "high", "p"))], nan)
    tests: tuple[Any, ...] = stats.spearmanr, stats.pearsonr, stats.kendalltau
    for kind, test, values in zip(KINDS, tests, (scores, clip_infinities(scores), scores), strict=True):
        if _vary(ratings, values):
            r, p = map(float, test(ratings, values))
            low, high = _interval(kind, r, len(ratings))
            row |= {kind: r, f"{kind}_low": low, f"{kind}_high": high, f"{kind}_p": p}
    return row


def fisher_test(first: float, second: float, n: int) -> tuple[float, float]:
    """z and a two-sided p, were the correlations from two independent samples of `n`."""
    z = 0.0 if first == second else (_fisher_z(first) - _fisher_z(second)) / sqrt(2 / (n - 3))
    return z, float(2 * stats.norm.sf(abs(z)))


def williams_test(first: float, second: float, between: float, n: int) -> tuple[float, float]:
    """t and a two-sided p for two correlations with the same ratings (Williams 1959; Steiger 1980)."""
    determinant = max(0.0, 1 - first**2 - second**2 - between**2 + 2 * first * second * between)
    variance = 2 * determinant * (n - 1) / (n - 3) + ((first + second) / 2) ** 2 * (1 - between) ** 3
    if first == second:
        return 0.0, 1.0
    t = (first - second) * sqrt((n - 1) * (1 + between) / variance) if variance else nan
    return t, float(2 * stats.t.sf(abs(t), n - 3))


def contrast(ratings: Scores, scores: Scores, other: Scores) -> dict[str, float]:
    """Two measures' Spearman correlations with the same ratings, and both tests of their difference."""
    first, second, between = (
        float(stats.spearmanr(x, y)[0]) if _vary(x, y) else nan
        for x, y in ((ratings, scores), (ratings, other), (scores, other))
    )
    n = len(ratings)
    can_test = n > MIN_PAIRS and _vary(ratings, scores, other)
    fisher_z, fisher_p = fisher_test(first, second, n) if can_test else (nan, nan)
    williams_t, williams_p = williams_test(first, second, between, n) if can_test else (nan, nan)
    return {
        "spearman": first,
        "other_spearman": second,
        "difference": first - second,
        "williams_t": williams_t,
        "williams_p": williams_p,
        "fisher_z": fisher_z,
        "fisher_p": fisher_p,
    }
