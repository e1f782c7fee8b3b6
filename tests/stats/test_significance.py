from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from statsmodels.stats import contingency_tables, multitest

from site_builder.stats.clusters import paired_difference
from site_builder.stats.significance import holm, mann_whitney, mcnemar
from tests.stats.strategies import seeds

alternatives = pytest.mark.parametrize("alternative", ["less", "greater", "two-sided"])


@given(st.integers(0, 300), st.integers(0, 300))
def test_mcnemar_matches_statsmodels(only_first, only_second):
    theirs = contingency_tables.mcnemar([[0, only_first], [only_second, 0]], exact=True)
    assert mcnemar(only_first, only_second) == pytest.approx(theirs.pvalue, rel=1e-9)


@pytest.mark.parametrize("p_values", [[0.2], [0.04, 0.001, 0.04, 0.9, 0.012, 0.6, 0.0]])
def test_holm_matches_statsmodels(p_values):
    assert holm(p_values) == pytest.approx(multitest.multipletests(p_values, method="holm")[1])


@alternatives
@settings(max_examples=10)
@given(seeds)
def test_small_samples_are_exact(alternative, rng):
    first, second = (rng.normal(size=rng.integers(1, 25)) for _ in range(2))
    ours, theirs = (
        mann_whitney(first, second, alternative),
        stats.mannwhitneyu(first, second, alternative=alternative, method="exact"),
    )
    assert ours.exact
    assert (ours.u, ours.p) == approx((theirs.statistic, theirs.pvalue))


@alternatives
@settings(max_examples=10)
@given(seeds)
def test_ties_are_exact_too(alternative, rng):
    first, second = (rng.integers(0, 3, rng.integers(2, 7)) for _ in range(2))
    theirs = stats.mannwhitneyu(first, second, alternative=alternative, method=stats.PermutationMethod())
    assert mann_whitney(first, second, alternative).p == approx(theirs.pvalue)


@alternatives
def test_large_samples_take_the_normal_approximation(alternative):
    rng = np.random.default_rng(1)
    first, second = rng.integers(0, 5, 70), rng.integers(0, 6, 90)
    ours, theirs = (
        mann_whitney(first, second, alternative),
        stats.mannwhitneyu(first, second, alternative=alternative),
    )
    assert not ours.exact
    assert (ours.u, ours.p) == approx((theirs.statistic, theirs.pvalue))


@pytest.mark.parametrize("size", [1, 20, 200])
def test_values_that_are_all_equal_show_nothing(size):
    assert mann_whitney([Decimal("0.5")] * size, [0.5] * size).p == 1


@pytest.mark.parametrize("sample", [[], [float("nan")]])
def test_a_sample_without_numbers_is_refused(sample):
    with pytest.raises(ValueError, match="sample"):
        mann_whitney(sample, [1])


def paired_change(before, after):
    return paired_difference(np.array(before, float), np.array(after, float), None)


def test_the_paired_change_has_students_interval():
    before, after = np.random.default_rng(2).normal(size=(2, 12))
    change = paired_change(before, after)
    assert (change.value, change.n) == (approx((after - before).mean()), 12)
    assert (change.low, change.high) == approx(tuple(stats.ttest_rel(after, before).confidence_interval()))


def test_changes_without_spread_get_no_interval():
    assert paired_change([1], [3]).low is None
    assert paired_change([0.1, 0.2, 0.7], [0.2, 0.3, 0.8]).low is None
    assert paired_change([], []).value is None
