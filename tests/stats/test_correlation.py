import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm

from site_builder.stats.correlation import intraclass_correlation, spearman
from site_builder.stats.distributions import f_quantile
from tests.stats.populations import clustered_votes

FIVE = (0.35, 0.25, 0.2, 0.12, 0.08)
# Shrout and Fleiss (1979), table 2.
PUBLISHED = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]


@pytest.mark.parametrize("degrees", [(1, 1), (5, 4.78), (1.3, 900), (2e5, 2.2), (1e6, 3e6)])
@pytest.mark.parametrize("p", [0.025, 0.5, 0.975])
def test_f_quantiles_match_scipy(p, degrees):
    assert f_quantile(p, *degrees) == pytest.approx(stats.f.ppf(p, *degrees), rel=1e-6)


@pytest.mark.parametrize("sign", [1, -1])
def test_spearman_matches_scipy_and_its_bootstrap(sign):
    truth, votes, _ = clustered_votes(np.random.default_rng(1), np.ones(600, int), FIVE)
    first = votes[0] if sign > 0 else 4 - votes[0]
    found = spearman(first, truth)
    assert found.value == pytest.approx(stats.spearmanr(first, truth).statistic)
    samples = np.random.default_rng(2).integers(600, size=(600, 600))
    error = np.std([stats.spearmanr(first[each], truth[each]).statistic for each in samples])
    assert found.high - found.low == pytest.approx(3.92 * error, rel=0.1)


def test_the_published_icc():
    found = intraclass_correlation(np.array(PUBLISHED, float))
    assert found.value == pytest.approx(0.29, abs=0.005)
    # The interval that pingouin gives.
    assert (found.low, found.high) == pytest.approx((0.02, 0.76), abs=0.005)


def test_the_icc_follows_the_analysis_of_variance_of_statsmodels():
    rng = np.random.default_rng(3)
    ratings = rng.normal(size=(30, 1)) + rng.normal(size=4) + rng.normal(size=(30, 4))
    item, rater = np.indices(ratings.shape).reshape(2, -1)
    frame = pd.DataFrame({"y": ratings.ravel(), "item": item, "rater": rater})
    items, raters, error = anova_lm(ols("y ~ C(item) + C(rater)", frame).fit())["mean_sq"]
    expected = (items - error) / (items + 3 * error + 4 * (raters - error) / 30)
    assert intraclass_correlation(ratings).value == pytest.approx(expected)


def test_perfect_agreement_on_few_items_proves_little():
    codes = np.arange(10)
    for found in spearman(codes, codes), intraclass_correlation(np.column_stack([codes, codes]) / 9):
        assert found.value == found.high == 1
        assert found.low < 0.7


@pytest.mark.parametrize(("first", "second"), [([], []), ([0, 1], [0, 1]), ([1, 1, 1, 1], [2, 2, 2, 2])])
def test_too_few_items_or_no_variation_have_a_reason(first, second):
    assert spearman(np.array(first, int), np.array(second, int)).reason
    assert intraclass_correlation(np.column_stack([first, second]).astype(float)).reason


@pytest.mark.filterwarnings("error")
def test_any_small_table_gives_an_interval_around_its_value():
    rng = np.random.default_rng(4)
    for _ in range(300):
        codes = rng.integers(3, size=(rng.integers(3, 7), 2))
        clusters = rng.integers(3, size=len(codes)) if rng.random() < 0.5 else None
        for found in spearman(*codes.T, clusters), intraclass_correlation(codes / 2, clusters):
            assert found.value is None or found.low <= found.value <= found.high <= 1
