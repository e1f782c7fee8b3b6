import numpy as np
import pytest
from scipy import stats

from site_builder.core.values import Estimate
from site_builder.stats import system_fit
from site_builder.stats.system_fit import SystemFit, cluster_products, kendall_tau


def fit(*values, error=0.1):
    scores = tuple(Estimate.undefined("none") if x is None else Estimate(x, n=100) for x in values)
    return SystemFit(scores, np.eye(len(values)) * error**2, np.full(len(values), 99))


def ranks(found):
    return [rank and (rank.rank, rank.low, rank.high) for rank in found.ranks]


def test_equal_scores_share_a_rank_and_close_ones_a_range():
    assert ranks(fit(1.0, 3.0, None, 1.0, 1.1)) == [(3, 2, 4), (1, 1, 1), None, (3, 2, 4), (2, 2, 4)]


def test_ranges_are_corrected_for_the_number_of_pairs():
    assert ranks(fit(0.31, 0.0))[0] == (1, 1, 1)
    assert ranks(fit(0.31, 0.0, 0.15, 0.15))[0] == (1, 1, 4)


def test_tau_is_scipys_tau_b_on_the_shared_systems():
    found = kendall_tau(fit(1.0, 2.0, 2.0, 5.0, 4.0, None), fit(2.0, 1.0, 3.0, 4.0, 4.0, 9.0))
    assert found.value == pytest.approx(stats.kendalltau([1, 2, 2, 5, 4], [2, 1, 3, 4, 4]).statistic)
    assert found.n == 5


def test_taus_interval_follows_the_scores_errors():
    sure, unsure = (kendall_tau(fit(1.0, 2.0, 3.0), fit(1.0, 2.0, 3.0, error=e)) for e in (0.01, 5))
    assert (sure.low, unsure.low, unsure.value) == (1, -1, 1)


def test_tau_needs_three_systems_that_differ():
    assert "3 systems" in kendall_tau(fit(1.0, 2.0), fit(1.0, 2.0)).reason
    assert "same score" in kendall_tau(fit(1.0, 1.0, 1.0), fit(1.0, 2.0, 3.0)).reason


def test_cluster_products_are_the_same_in_blocks(monkeypatch):
    rng = np.random.default_rng(0)
    clusters, system, terms = rng.integers(50, size=300), rng.integers(3, size=300), rng.normal(size=300)
    sums = np.zeros((50, 3))
    np.add.at(sums, (clusters, system), terms)
    monkeypatch.setattr(system_fit, "_BLOCK", 21)
    assert cluster_products(clusters, system, terms, 3) == pytest.approx(sums.T @ sums)
