import numpy as np
import pytest
from hypothesis import given
from sklearn.calibration import calibration_curve

from site_builder.stats.calibration import calibration
from tests.stats.strategies import seeds


@given(seeds)
def test_the_bins_and_the_error_are_scikit_learns(rng):
    stated = rng.random(80).round(rng.integers(1, 4))
    happened = rng.random(80) < stated ** rng.uniform(0.5, 2)
    found = calibration(stated, happened)
    observed, means = calibration_curve(happened, stated, n_bins=10, pos_label=True)
    assert [each.stated for each in found.bins] == pytest.approx(means)
    assert [each.observed.value for each in found.bins] == pytest.approx(observed)
    sizes = [each.observed.n for each in found.bins]
    assert found.error.value == pytest.approx(np.average(abs(observed - means), weights=sizes))
    assert 0 <= found.error.low <= found.error.value <= found.error.high <= 1


def test_overconfidence_is_shown():
    error = calibration(np.full(400, 0.95), np.arange(400) < 280).error
    assert error.value == pytest.approx(0.25)
    assert 0.15 < error.low < error.high < 0.31


def test_a_few_sure_and_right_answers_prove_little():
    error = calibration(np.ones(10), np.ones(10, bool)).error
    assert (error.value, error.high) == (0, pytest.approx(0.2775, abs=1e-4))


def test_copies_in_a_cluster_add_no_precision():
    rng = np.random.default_rng(0)
    stated = rng.random(60)
    happened = rng.random(60) < stated**3
    once = calibration(stated, happened).error
    copied = calibration(stated.repeat(10), happened.repeat(10), np.arange(600) // 10).error
    assert copied.high == pytest.approx(once.high, abs=0.02)
