import numpy as np
import pytest
from scipy import stats

from site_builder.stats.system_means import system_means
from tests.benchmarks.system_coverage import PASS_RATES, pass_rate_studies, summarise


def test_a_pass_rate_has_wilsons_interval():
    outcome = np.r_[np.ones(7), np.zeros(3), np.nan, np.ones(5), np.nan]
    fit = system_means(np.repeat([0, 1, 2], [11, 5, 1]), outcome, 3, shares=True)
    for score, (hits, n) in zip(fit.scores, [(7, 10), (5, 5)], strict=False):
        expected = stats.binomtest(hits, n).proportion_ci(method="wilson")
        assert (score.value, score.low, score.high, score.n) == pytest.approx((hits / n, *expected, n))
    assert (fit.scores[2].value, fit.ranks[2]) == (None, None)


def test_a_mean_rating_has_a_t_interval():
    ratings = np.array([1.0, 4, 2, 5, 3, 3])
    (score,) = system_means(np.zeros(6, int), ratings, 1, shares=False).scores
    assert (score.low, score.high) == pytest.approx(
        tuple(stats.ttest_1samp(ratings, 0).confidence_interval())
    )


def test_shared_questions_make_a_difference_paired():
    rng = np.random.default_rng(0)
    ratings = rng.normal(size=(400, 1)) + rng.normal([0.12, 0], 0.4, size=(400, 2))
    cluster, system = np.divmod(np.arange(800), 2)
    paired, apart = (
        system_means(system, ratings.ravel(), 2, shares=False, clusters=c) for c in (cluster, None)
    )
    lead = paired.difference(0, 1)
    assert (lead.low, lead.high) == pytest.approx(
        tuple(stats.ttest_rel(*ratings.T).confidence_interval()), abs=0.002
    )
    assert (paired.ahead[0, 1], apart.ahead[0, 1]) == (True, False)


def test_copies_in_a_cluster_add_no_precision():
    outcome, system = np.random.default_rng(0).normal(size=200), np.arange(200) % 2
    once = system_means(system, outcome, 2, shares=False).difference(0, 1)
    copies = system_means(system.repeat(5), outcome.repeat(5), 2, shares=False, clusters=np.arange(1000) // 5)
    assert copies.difference(0, 1).low == pytest.approx(once.low, abs=0.005)


def test_a_corrected_mean_is_the_regression_estimate():
    rng = np.random.default_rng(0)
    true = rng.normal(3, 1, 20_000)
    judged, sample = true + rng.normal(1, 0.7, 20_000), np.where(np.arange(20_000) < 2000, true, np.nan)
    line = stats.linregress(judged[:2000], true[:2000])
    (score,) = system_means(np.zeros(20_000, int), sample, 1, shares=False, predicted=judged).scores
    assert score.value == pytest.approx(line.intercept + line.slope * judged.mean(), abs=2e-4)
    variance = (1 - line.rvalue**2) / 2000 + line.rvalue**2 / 20_000
    assert score.high - score.value == pytest.approx(1.96 * variance**0.5, rel=0.04)


@pytest.mark.parametrize("case", ["a judge that favours the worst", "a useless judge"])
def test_corrected_rates_hold_the_truth_and_are_no_wider_than_the_labels(case):
    held, ranked, _, width, _ = summarise(pass_rate_studies(*PASS_RATES[case], trials=100))
    assert min(held, ranked) >= 0.9
    assert width <= 1.02


def test_four_clusters_seldom_separate_equal_systems():
    rng, (cluster, system) = np.random.default_rng(0), np.divmod(np.arange(400) // 20, 5)
    separated = 0
    for _ in range(150):
        ratings = (rng.normal(0, 2, (4, 1)) + rng.normal(size=(4, 5)))[cluster, system] + rng.normal(size=400)
        separated += system_means(system, ratings, 5, shares=False, clusters=cluster).ahead.any()
    assert separated <= 0.07 * 150
