import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from site_builder.stats.corrected_rates import PassCounts, prediction_powered, rogan_gladen, stratified_counts
from tests.benchmarks.corrected_rate_coverage import GOAL, METHODS, SIZES, coverage


def test_rogan_gladen_undoes_the_judges_mistakes():
    found = rogan_gladen(PassCounts(90, 10, 20, 80, passed=60, unlabelled=100))
    assert (found.value, found.n) == (pytest.approx(0.4 / 0.7), 100)
    assert (found.low, found.high) == pytest.approx((0.413, 0.722), abs=0.001)


@pytest.mark.parametrize(
    "more", [(900, 100, 20, 80, 60, 100), (90, 10, 200, 800, 60, 100), (90, 10, 20, 80, 600, 1000)]
)
def test_each_of_the_three_samples_narrows_the_interval(more):
    few, many = rogan_gladen(PassCounts(90, 10, 20, 80, 60, 100)), rogan_gladen(PassCounts(*more))
    assert many.value == pytest.approx(few.value)
    assert many.high - many.low < few.high - few.low - 0.005


def test_a_rate_below_the_false_passes_is_zero_and_keeps_a_width():
    found = rogan_gladen(PassCounts(900, 100, 200, 800, passed=10, unlabelled=1000))
    assert found.value == found.low == 0 < found.high


@pytest.mark.parametrize(
    ("counts", "reason"),
    [
        ((50, 50, 50, 50, 5, 10), "no better than chance"),
        ((1, 9, 9, 1, 5, 10), "no better than chance"),
        ((9, 1, 0, 0, 5, 10), "both passes and fails"),
        ((9, 1, 1, 9, 0, 0), "no item that lacks a truth"),
    ],
)
def test_rogan_gladen_says_why_it_is_undefined(counts, reason):
    assert reason in rogan_gladen(PassCounts(*counts)).reason


# From ppi_mean_pointestimate and ppi_mean_ci of ppi-python 0.2.3, whose interval adds no pseudo-items.
@pytest.mark.parametrize(
    ("counts", "value", "interval", "within"),
    [
        ((90, 10, 20, 80, 60, 100), 0.51183824, (0.44864, 0.57503), 0.001),
        ((40, 5, 10, 45, 1100, 2000), 0.48362243, (0.41274, 0.55450), 0.003),
        ((900, 100, 200, 800, 6000, 10000), 0.53017857, (0.51341, 0.54695), 0.0001),
        ((3, 7, 30, 20, 50, 80), 0.16666667, (0.07237, 0.26097), 0.02),
    ],
)
def test_prediction_powered_agrees_with_its_authors_library(counts, value, interval, within):
    found = prediction_powered(PassCounts(*counts))
    assert found.value == pytest.approx(value, abs=1e-8)
    assert (found.low, found.high) == pytest.approx(interval, abs=within)


@given(
    st.lists(st.integers(0, 40), min_size=6, max_size=6), st.sampled_from([rogan_gladen, prediction_powered])
)
def test_any_counts_give_a_rate_inside_an_interval_with_a_width_or_a_reason(cells, correct):
    found = correct(PassCounts(*cells[:5], cells[4] + cells[5]))
    assert found.reason or (0 <= found.low <= found.value <= found.high <= 1 and found.low < found.high)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(("rate", "judge"), [(0.5, (0.9, 0.8)), (0.02, (0.99, 0.99))])
def test_the_interval_covers(method, size, rate, judge):
    assert coverage(method, size, rate, judge, trials=800) >= GOAL


def test_a_sample_that_is_even_over_unequal_strata_estimates_the_rate_of_all_items():
    lots, strata, covered, values = np.random.default_rng(1), np.repeat([0, 1, 2], [1600, 300, 100]), 0, []
    rates = np.array([0.8, 0.5, 0.1])[strata]
    labelled = np.isin(np.arange(2000), np.r_[0:34, 1600:1633, 1900:1933])
    for _ in range(600):
        good = lots.random(2000) < rates
        passed = lots.random(2000) < np.where(good, 0.95, 0.4)
        found = prediction_powered(stratified_counts(np.where(labelled, ~good, 2), passed, strata))
        covered += found.low <= rates.mean() <= found.high
        values.append(found.value)
    assert np.mean(values) == pytest.approx(rates.mean(), abs=0.01)
    assert covered / 600 >= 0.94
