import numpy as np
import pytest

from site_builder.stats.crosstabs import pairwise_crosstabs
from site_builder.stats.crowds import pooled_correlations
from site_builder.stats.effective_votes import effective_votes
from site_builder.stats.rank_ranges import rank_ranges


def crowd(rng, raters, items, each):
    item = np.concatenate([rng.choice(items, each, replace=False) for _ in range(raters)])
    return item, np.repeat(np.arange(raters), each)


def test_on_complete_data_the_pooled_correlation_is_the_mean_of_the_pairs():
    rng = np.random.default_rng(1)
    wrong = rng.random((6, 80)) < rng.beta(1, 3, 80) * np.linspace(0.5, 1.5, 6)[:, None]
    raters, items = np.indices(wrong.shape).reshape(2, -1)
    phi, replicates = pooled_correlations(items, raters, wrong.ravel(), np.arange(80) % 4)
    upper = np.triu_indices(6, 1)
    assert phi == pytest.approx(np.corrcoef(wrong)[upper].mean())
    assert replicates[1] == pytest.approx(np.corrcoef(wrong[:, np.arange(80) % 4 != 1])[upper].mean())


def test_a_crowd_recovers_the_correlation_that_hard_items_cause():
    rng = np.random.default_rng(2)
    items, raters = crowd(rng, 600, 3000, 100)
    # With error rates from Beta(a, b), two errors on one item correlate by 1 / (a + b + 1).
    found = effective_votes(items, raters, rng.random(len(items)) < rng.beta(1, 3, 3000)[items])
    assert found.correlation == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize(("items", "each"), [(1000, 60), (15_000, 60)])
def test_equal_raters_in_a_crowd_are_seldom_told_apart(items, each):
    rng, told_apart = np.random.default_rng(3), 0
    for _ in range(10):
        item, rater = crowd(rng, 520, items, each)
        right = rng.random(len(item)) < rng.beta(3, 1, items)[item]
        told_apart += any((r.low, r.high) != (1, 520) for r in rank_ranges(item, rater, right, 520))
    assert told_apart <= 1


def test_a_guesser_in_a_crowd_is_ranked_last():
    rng = np.random.default_rng(4)
    item, rater = crowd(rng, 520, 2000, 200)
    ranges = rank_ranges(item, rater, rng.random(len(item)) < np.where(rater == 7, 0.1, 0.9), 520)
    assert (ranges[7].low, ranges[7].rank, ranges[7].high) == (520, 520, 520)
    assert (ranges[8].low, ranges[8].high) == (1, 519)


def test_min_shared_keeps_exactly_the_pairs_that_share_enough():
    rng = np.random.default_rng(5)
    item, rater = crowd(rng, 30, 100, 20)
    seen = np.zeros((30, 100), int)
    seen[rater, item] = 1
    shared = np.triu(seen @ seen.T, 1)
    found = {
        (first, second): n
        for first, partners, tables in pairwise_crosstabs(item, rater, rng.integers(3, size=600), 3, 5)
        for second, n in zip(partners, np.bincount(tables.table, tables.count), strict=True)
    }
    assert found == {(a, b): shared[a, b] for a, b in np.argwhere(shared >= 5)}
