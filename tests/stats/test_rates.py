import pytest
from statsmodels.stats.proportion import proportion_confint

from site_builder.stats.rates import wilson


@pytest.mark.parametrize(("hits", "n"), [(0, 1), (9, 10), (10, 10), (3, 419), (999_999, 1_000_000)])
def test_wilson_matches_statsmodels(hits, n):
    rate = wilson(hits, n)
    assert (rate.value, rate.hits, rate.n) == (hits / n, hits, n)
    assert (rate.low, rate.high) == pytest.approx(proportion_confint(hits, n, method="wilson"), abs=1e-12)


def test_none_and_all_reach_the_ends_exactly():
    assert {(wilson(0, n).low, wilson(n, n).high) for n in range(1, 200)} == {(0, 1)}


def test_a_rate_of_nothing_is_undefined():
    assert wilson(0, 0, "nobody was asked").reason == "nobody was asked"


def test_more_hits_than_trials_are_refused():
    with pytest.raises(ValueError, match="3 hits"):
        wilson(3, 2)
