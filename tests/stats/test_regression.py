import numpy as np
import pytest
import statsmodels.api as sm

from site_builder.stats.regression import least_squares


def sample(seed, n=80):
    rng = np.random.default_rng(seed)
    terms = np.c_[np.ones(n), rng.random(n) < 0.6, rng.normal(7, 1, n), rng.random(n) < 0.2]
    return (rng.random(n) < 0.2 + 0.6 * terms[:, 1]).astype(float), terms


@pytest.mark.parametrize("seed", range(5))
def test_values_and_both_errors_are_those_of_statsmodels(seed):
    outcome, terms = sample(seed)
    found, model = least_squares(outcome, terms), sm.OLS(outcome, terms)
    assert [each.value for each in found] == pytest.approx(model.fit().params)
    assert [each.robust_error for each in found] == pytest.approx(model.fit(cov_type="HC2").bse)
    assert [each.classical_error for each in found] == pytest.approx(model.fit().bse)


def test_the_degrees_of_freedom_are_satterthwaites_from_the_whole_matrix():
    outcome, terms = sample(0)
    annihilator = np.eye(len(terms)) - terms @ np.linalg.pinv(terms)
    for found, weights in zip(least_squares(outcome, terms), np.linalg.pinv(terms), strict=True):
        values = np.linalg.eigvalsh(annihilator @ np.diag(weights**2 / np.diag(annihilator)) @ annihilator)
        assert found.degrees == int(values.sum() ** 2 / (values @ values))


def test_an_intercept_alone_has_students_interval():
    outcome = np.random.default_rng(1).normal(size=12)
    found = least_squares(outcome, np.ones((12, 1)))[0].estimate()
    assert [found.low, found.high] == pytest.approx(sm.OLS(outcome, np.ones(12)).fit().conf_int()[0])


def test_with_many_clusters_the_interval_nears_that_of_statsmodels():
    rng, clusters = np.random.default_rng(2), np.arange(400).repeat(5)
    terms = np.c_[np.ones(2000), rng.normal(size=400)[clusters] + rng.normal(size=2000)]
    outcome = rng.normal(size=400)[clusters] + rng.normal(size=2000)
    low, high = sm.OLS(outcome, terms).fit(cov_type="cluster", cov_kwds={"groups": clusters}).conf_int()[1]
    width = least_squares(outcome, terms, clusters)[1].half_width()
    assert width == pytest.approx((high - low) / 2, rel=0.05)
    assert width > 1.3 * least_squares(outcome, terms)[1].half_width()


def test_a_small_group_with_one_outcome_is_no_certain_effect():
    outcome, own = np.r_[np.ones(8), np.arange(400) % 10 > 0], np.arange(408) < 8
    found = least_squares(outcome, np.c_[np.ones(408), own])[1]
    assert found.value > 4 * found.robust_error
    assert found.estimate().low < 0


def test_a_column_that_adds_nothing_or_rests_on_one_entry_has_no_coefficient():
    outcome, terms = sample(3)
    extended = np.c_[terms, 1 - terms[:, 1], np.zeros(80), np.arange(80) == 0]
    found = least_squares(outcome, extended)
    assert found[4:] == [None] * 3
    assert [each.value for each in found[:4]] == pytest.approx(sm.OLS(outcome[1:], terms[1:]).fit().params)
    assert least_squares(outcome[:2], terms[:2]) == [None] * 4


def test_a_perfect_fit_has_a_value_and_no_interval():
    _, terms = sample(4)
    found = least_squares(terms[:, 1], terms)[2].estimate()
    assert (found.value, found.low) == (0, None)
