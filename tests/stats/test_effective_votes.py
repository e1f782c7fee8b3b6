import numpy as np
import pandas as pd
import pytest

from site_builder.stats.effective_votes import effective_votes


def of(errors):
    """`errors` is items by raters, with NaN where a rater was not asked."""
    errors = np.asarray(errors, dtype=float)
    items, raters = np.nonzero(~np.isnan(errors))
    return effective_votes(items, raters, errors[items, raters] == 1)


def correlated(rng, items, raters, phi, rate=0.2):
    copies = rng.random((items, raters)) < np.sqrt(phi)
    return np.where(copies, rng.random((items, 1)) < rate, rng.random((items, raters)) < rate).astype(float)


@pytest.mark.parametrize(("raters", "asked"), [(5, 1.0), (6, 0.7), (90, 0.04)])
def test_the_correlation_agrees_with_pandas_on_full_and_sparse_tables(raters, asked):
    rng = np.random.default_rng(2)
    errors = correlated(rng, 3000, raters, 0.3)
    errors[rng.random(errors.shape) >= asked] = np.nan
    phi = np.nanmean(pd.DataFrame(errors).corr().to_numpy()[np.triu_indices(raters, 1)])
    k = (~np.isnan(errors)).sum(axis=1).max()
    found = of(errors)
    assert (found.correlation, found.raters) == (pytest.approx(phi), k)
    assert found.votes.value == pytest.approx(k / (1 + (k - 1) * phi))


def test_raters_who_always_err_together_are_worth_one_vote():
    found = of([[1, 1, 1]] * 20 + [[0, 0, 0]] * 80).votes
    assert found.value == found.low == 1 < found.high < 1.2


def test_raters_who_never_err_together_are_worth_no_more_than_their_number():
    assert of([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]] * 10).votes.value == 3


def test_a_rater_who_never_errs_is_in_no_pair():
    assert of([[1, 1, 0]] * 10 + [[0, 0, 0]] * 30).correlation == 1


@pytest.mark.parametrize(
    ("errors", "reason"),
    [
        ([[1, 1, 1]] * 3 + [[0, 0, 0]] * 50, "the judges made 9"),
        ([[1, 0]] * 10 + [[0, 0]] * 10, "both have right and wrong votes"),
        ([[1]] * 20 + [[0]] * 20, "no two judges share"),
    ],
)
def test_it_says_why_it_is_undefined(errors, reason):
    assert reason in of(errors).votes.reason


@pytest.mark.parametrize(("items", "raters", "phi"), [(40, 3, 0.3), (300, 5, 0.1), (100, 3, 0.9)])
def test_the_interval_covers(items, raters, phi):
    rng, true = np.random.default_rng(3), raters / (1 + (raters - 1) * phi)
    found = [of(correlated(rng, items, raters, phi)).votes for _ in range(150)]
    assert np.mean([each.low <= true <= each.high for each in found if each.value]) >= 0.9
