import numpy as np
import pytest
from scipy import stats

from tests.studies.proposals.cards import tried
from tests.studies.scorings.made_up import rows, write_scoring

PREVIOUS = {"first": 20, "against": "previous"}


@pytest.fixture
def power(write):
    write_scoring(write, rows("x", [5, 5, 5]))
    return lambda that, among: tried(write, that, among).falsifiers[0].power


def test_more_than_12_of_15_fires_40_percent_of_the_time_at_80(power):
    points = dict(power("count(flipped) > 12", {"first": 15}).points)
    assert round(points[0.8], 2) == 0.40
    assert points == pytest.approx({p: stats.binom.sf(12, 15, p) for p in points})


def test_a_rule_that_fires_on_both_sides(power):
    points = dict(power("not 0.1 <= share(flipped) <= 0.2", {"at_least": 30}).points)
    assert points == pytest.approx({p: stats.binom.cdf(2, 30, p) + stats.binom.sf(6, 30, p) for p in points})


def test_the_power_of_mann_whitney_agrees_with_a_simulation(power):
    rng = np.random.default_rng(0)
    for theta, chance in power("mann_whitney_p(iqr, iqr_before) >= 0.1", PREVIOUS).points:
        after, before = rng.normal(size=(2, 4000, 20))
        shifted = before + stats.norm.ppf(theta) * 2**0.5
        p = stats.mannwhitneyu(after, shifted, alternative="less", axis=1, method="asymptotic").pvalue
        assert chance == pytest.approx(np.mean(p >= 0.1), abs=0.03)


@pytest.mark.parametrize(
    "that", ["mean(iqr) > 1", "count(flipped) > count(promoted)", "mann_whitney_p(iqr, iqr_before) >= 0.1"]
)
def test_no_power_is_made_up(power, that):
    assert power(that, {"first": 20}) is None
