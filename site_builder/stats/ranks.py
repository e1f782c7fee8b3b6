"""Ranks by the share of items got right, with the range that the data cannot rule out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from site_builder.stats.arrays import Codes, sums_by
from site_builder.stats.crosstabs import pairings
from site_builder.stats.significance import holm, mcnemar

_LEVEL = 0.05


@dataclass(frozen=True)
class RankRange:
    rank: int
    low: int
    high: int


def rank_ranges(items: Codes, raters: Codes, right: NDArray[np.bool_], count: int) -> list[RankRange | None]:
    """Rank `count` raters, from one entry for each item that a rater was scored on. None has no entry.

    A range runs from 1 + the raters significantly better to the number ranked less those significantly worse.
    It is widened to hold the rank, which can lie outside it where raters saw different items.
    """
    right = np.asarray(right, bool)
    asked = np.bincount(raters, minlength=count)
    shares = np.bincount(raters[right], minlength=count) / np.maximum(asked, 1)
    ranks = 1 + (shares[np.newaxis] > shares[:, np.newaxis]).sum(axis=1)
    lows, highs = np.ones(count, int), np.full(count, np.count_nonzero(asked))
    contests = _contests(items, raters, right)
    for (winner, loser, _), p in zip(contests, holm(p for _, _, p in contests), strict=True):
        if p <= _LEVEL:
            highs[winner] -= 1
            lows[loser] += 1
    return [
        RankRange(int(rank), int(min(low, rank)), int(max(high, rank))) if entries else None
        for rank, low, high, entries in zip(ranks, lows, highs, asked, strict=True)
    ]


def _contests(items: Codes, raters: Codes, right: NDArray[np.bool_]) -> list[tuple[int, int, float]]:
    """For each two raters who share an item: the one ahead there, the one behind, and McNemar's p-value."""
    contests = []
    for rater, partners, tables in pairings(items, raters, right.view(np.int8), 2):
        wins = sums_by(tables.table, tables.count * (tables.first > tables.second), tables.size)
        losses = sums_by(tables.table, tables.count * (tables.first < tables.second), tables.size)
        for partner, won, lost in zip(partners.tolist(), wins.tolist(), losses.tolist(), strict=True):
            ahead, behind = (rater, partner) if won >= lost else (partner, rater)
            contests.append((ahead, behind, mcnemar(int(won), int(lost))))
    return contests
