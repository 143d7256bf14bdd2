"""The statistics, against scipy, a published example and simulation."""

import numpy as np
import pytest
from scipy import stats

from umlsim.evaluation.statistics import contrast, correlations, fisher_test, williams_test


def test_correlations_are_scipys_even_with_ties():
    rng = np.random.default_rng(1)
    ratings = rng.integers(1, 5, 80).astype(float)
    scores = np.round(ratings + rng.normal(size=80))
    row = correlations(ratings, scores)
    for kind, test in (
        ("spearman", stats.spearmanr),
        ("pearson", stats.pearsonr),
        ("kendall", stats.kendalltau),
    ):
        assert (row[kind], row[f"{kind}_p"]) == pytest.approx(tuple(test(ratings, scores)), rel=1e-12)
    interval = stats.pearsonr(ratings, scores).confidence_interval()
    assert (row["pearson_low"], row["pearson_high"]) == pytest.approx(tuple(interval))


def test_rank_intervals_cover_the_truth_19_times_in_20():
    rng, rho = np.random.default_rng(2), 0.6
    truth = {"spearman": 6 / np.pi * np.arcsin(rho / 2), "kendall": 2 / np.pi * np.arcsin(rho)}
    rows = [correlations(*rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], 60).T) for _ in range(400)]
    for kind, value in truth.items():
        assert 0.92 < np.mean([row[f"{kind}_low"] < value < row[f"{kind}_high"] for row in rows]) < 0.98


def test_infinities_rank_at_the_ends_and_are_bounded_for_pearson():
    ratings = np.array([1.0, 2, 3, 4, 5, 6])
    row = correlations(ratings, np.array([-np.inf, 0.1, 0.2, 0.7, np.inf, np.inf]))
    assert row["spearman"] == pytest.approx(stats.spearmanr(ratings, [0, 1, 2, 3, 4, 4])[0])
    assert row["kendall"] == pytest.approx(stats.kendalltau(ratings, [0, 1, 2, 3, 4, 4])[0])
    assert row["pearson"] == pytest.approx(stats.pearsonr(ratings, [0.1, 0.1, 0.2, 0.7, 0.7, 0.7])[0])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scores", [[], [1, 2], [3, 3, 3, 3], [np.inf] * 4])
def test_too_few_or_constant_scores_have_no_correlation(scores):
    ratings, scores = np.arange(len(scores), dtype=float), np.array(scores, float)
    assert np.isnan(list(correlations(ratings, scores).values())).all()
    assert np.isnan(list(contrast(ratings, scores, scores).values())).all()


def test_perfect_agreement_has_an_interval():
    row = correlations(np.arange(9.0), np.arange(9.0))
    assert (row["spearman_low"], row["spearman_high"]) == pytest.approx((1, 1))


def test_williams_on_steigers_example():
    """Steiger 1980, case A: r = .4 and .5, with .1 between the two, on 103 people."""
    t, p = williams_test(0.4, 0.5, 0.1, 103)
    assert (t, p) == pytest.approx((-0.89, 0.37), abs=0.006)


def test_fisher_by_hand():
    # (atanh .6 − atanh .5) / √(2 / 398) = (0.693147 − 0.549306) / 0.070888
    assert fisher_test(0.6, 0.5, 401) == pytest.approx((2.0291, 0.04245), abs=1e-4)


def test_on_the_same_pairs_williams_keeps_its_level_and_fisher_does_not():
    rng, covariance = np.random.default_rng(3), [[1, 0.5, 0.5], [0.5, 1, 0.9], [0.5, 0.9, 1]]
    rows = [contrast(*rng.multivariate_normal([0, 0, 0], covariance, 100).T) for _ in range(600)]
    assert 0.03 < np.mean([row["williams_p"] < 0.05 for row in rows]) < 0.08
    assert np.mean([row["fisher_p"] < 0.05 for row in rows]) < 0.005


def test_measures_that_rank_alike_do_not_differ():
    ratings, scores = np.random.default_rng(4).random((2, 30))
    row = contrast(ratings, scores, scores / (2 - scores))
    assert (row["difference"], row["williams_p"], row["fisher_p"]) == (0, 1, 1)
