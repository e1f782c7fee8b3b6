"""Ranks by accuracy, each with the range of ranks that the data cannot rule out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from site_builder.stats.arrays import Codes, sums_by
from site_builder.stats.crosstabs import pairwise_crosstabs
from site_builder.stats.significance import holm, mcnemar

_ALPHA = 0.05


@dataclass(frozen=True)
class RankRange:
    """A rater's observed `rank`, where 1 is best, and its plausible ranks from `low` to `high`."""

    rank: int
    low: int
    high: int


def rank_ranges(items: Codes, raters: Codes, right: NDArray[np.bool_], count: int) -> list[RankRange | None]:
    """Rank raters by accuracy, with ranges from pairwise McNemar tests under Holm's correction at 5%.

    `low` is 1 plus the number of significantly better raters, and `high` is the number ranked minus the
    number significantly worse. The range is widened to include the rank, which can fall outside it when
    raters saw different items.

    Args:
        items: The item code of each scored answer.
        raters: The rater code of each scored answer.
        right: Whether each answer is correct.
        count: The number of raters.

    Returns one entry per rater code, which is None for a rater with no answers.
    """
    right = np.asarray(right, bool)
    asked = np.bincount(raters, minlength=count)
    shares = np.bincount(raters[right], minlength=count) / np.maximum(asked, 1)
    ranks = 1 + (shares[np.newaxis] > shares[:, np.newaxis]).sum(axis=1)
    lows, highs = np.ones(count, int), np.full(count, np.count_nonzero(asked))
    tests = _pairwise_tests(items, raters, right)
    for (winner, loser, _), p in zip(tests, holm(p for _, _, p in tests), strict=True):
        if p <= _ALPHA:
            highs[winner] -= 1
            lows[loser] += 1
    return [
        RankRange(int(rank), int(min(low, rank)), int(max(high, rank))) if entries else None
        for rank, low, high, entries in zip(ranks, lows, highs, asked, strict=True)
    ]


def _pairwise_tests(items: Codes, raters: Codes, right: NDArray[np.bool_]) -> list[tuple[int, int, float]]:
    """For each two raters who share items: the better on those items, the worse, and McNemar's p-value."""
    tests = []
    for rater, partners, tables in pairwise_crosstabs(items, raters, right.view(np.int8), 2):
        wins = sums_by(tables.table, tables.count * (tables.first > tables.second), tables.size)
        losses = sums_by(tables.table, tables.count * (tables.first < tables.second), tables.size)
        for partner, won, lost in zip(partners.tolist(), wins.tolist(), losses.tolist(), strict=True):
            ahead, behind = (rater, partner) if won >= lost else (partner, rater)
            tests.append((ahead, behind, mcnemar(int(won), int(lost))))
    return tests
