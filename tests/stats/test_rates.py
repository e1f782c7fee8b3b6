import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from site_builder.stats.rates import wilson


@pytest.mark.parametrize(("hits", "n"), [(0, 1), (9, 10), (10, 10), (3, 419), (999_999, 1_000_000)])
def test_wilson_matches_statsmodels(hits, n):
    rate = wilson(hits, n)
    assert (rate.value, rate.hits, rate.n) == (hits / n, hits, n)
    assert (rate.low, rate.high) == pytest.approx(proportion_confint(hits, n, method="wilson"), abs=1e-12)


@pytest.mark.parametrize("n", [10, 30, 100, 1000])
def test_coverage_is_as_the_methods_page_says(n):
    rates, hits = np.linspace(0, 1, 2001)[1:-1], np.arange(n + 1)[:, None]
    lows, highs = np.array([(wilson(k, n).low, wilson(k, n).high) for k in range(n + 1)]).T[:, :, None]
    covered = (stats.binom.pmf(hits, n, rates) * ((lows <= rates) & (rates <= highs))).sum(axis=0)
    expected_of_the_rarer = n * np.minimum(rates, 1 - rates)
    assert covered.mean() == pytest.approx(0.95, abs=0.005)
    assert covered.min() > 0.83
    assert covered[expected_of_the_rarer >= 1].min() > 0.91


def test_none_and_all_reach_the_ends_exactly():
    assert {(wilson(0, n).low, wilson(n, n).high) for n in range(1, 200)} == {(0, 1)}


def test_a_rate_of_nothing_is_undefined():
    assert wilson(0, 0, "nobody was asked").reason == "nobody was asked"


def test_more_hits_than_trials_are_refused():
    with pytest.raises(ValueError, match="3 hits"):
        wilson(3, 2)
