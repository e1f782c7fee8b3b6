"""How many independent votes a panel is worth, given how often its raters err together."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.distributions import t_quantile

LEAST_ERRORS = 10
_GROUPS = 20
_CELLS_A_BLOCK = 1 << 20

# For each two raters, a column: the items shared, and on them the errors of the first, the second and both.
_Counts = NDArray[np.float64]


@dataclass(frozen=True)
class EffectiveVotes:
    """`votes` out of `raters`, the most who met on one item. `correlation` is the mean φ of their errors."""

    votes: Estimate
    raters: int
    correlation: float | None = None


def effective_votes(items: Codes, raters: Codes, wrong: NDArray[np.bool_]) -> EffectiveVotes:
    """`k / (1 + (k − 1)·φ)`, from an entry a vote. The interval is a jackknife over groups of items."""
    per_item = np.bincount(items)
    n, k, errors = int(np.count_nonzero(per_item)), int(per_item.max(initial=0)), int(wrong.sum())
    if k < 2:
        return EffectiveVotes(Estimate.undefined("no two judges share an item with a truth", n), k)
    if errors < LEAST_ERRORS:
        reason = f"it takes {LEAST_ERRORS} errors in all, and the judges made {errors}"
        return EffectiveVotes(Estimate.undefined(reason, n), k)
    places = (np.cumsum(per_item > 0, dtype=np.int32) - 1)[items]
    groups = list(_counts_by_group(places, raters, wrong, n))
    total: _Counts = reduce(np.add, groups, np.zeros(groups[0].shape))
    phi = _mean_correlation(total)
    if phi is None:
        return EffectiveVotes(Estimate.undefined("no two judges both have right and wrong votes", n), k)
    reach = _half_width([_mean_correlation(total - group) for group in groups], errors)
    phi = _clipped(phi)
    value, low, high = (round(k / (1 + (k - 1) * _clipped(x)), 12) for x in (phi, phi + reach, phi - reach))
    return EffectiveVotes(Estimate(value, low, high, n), k, phi)


def _half_width(replicates: list[float | None], errors: int) -> float:
    if None in replicates or len(replicates) < 2:
        return 1.0
    spread = float(np.std(np.array(replicates)) * np.sqrt(len(replicates) - 1))
    # Raters seen to err always together, or never, show no spread. The rule of three bounds what is unseen.
    return max(t_quantile(0.975, len(replicates) - 1) * spread, 3 / (errors / 2))


def _mean_correlation(counts: _Counts) -> float | None:
    shared, first_wrong, second_wrong, both_wrong = counts
    variances = (first_wrong * (shared - first_wrong)) * (second_wrong * (shared - second_wrong))
    defined = np.flatnonzero(variances > 0)
    if not len(defined):
        return None
    covariance = shared * both_wrong - first_wrong * second_wrong
    return float(np.mean(covariance[defined] / np.sqrt(variances[defined])))


def _counts_by_group(
    places: Codes, raters: Codes, wrong: NDArray[np.bool_], n: int
) -> Iterator[NDArray[np.float32]]:
    size, groups = int(raters.max()) + 1, min(n, _GROUPS)
    group_of = (places % groups).astype(np.uint8)
    count = _by_products if n * size < 20 * len(places) else _by_meetings
    for group in range(groups):
        votes = np.flatnonzero(group_of == group)
        yield count(places[votes] // groups, raters[votes], wrong[votes], size).astype(np.float32)


def _by_products(rows: Codes, raters: Codes, wrong: NDArray[np.bool_], size: int) -> _Counts:
    """For a table that is mostly full."""
    grid = np.zeros((int(rows.max()) + 1, size), dtype=np.int8)
    grid[rows, raters] = wrong + np.int8(1)
    counts, step = np.zeros((3, size, size)), _CELLS_A_BLOCK // size
    for start in range(0, len(grid), step):
        block = grid[start : start + step]
        asked, erred = (block > 0).astype(np.float32), (block > 1).astype(np.float32)
        counts += (asked.T @ asked, erred.T @ asked, erred.T @ erred)
    shared, row_wrong, both_wrong = counts
    pairs = np.triu_indices(size, 1)
    return np.array([table[pairs] for table in (shared, row_wrong, row_wrong.T, both_wrong)])


def _by_meetings(rows: Codes, raters: Codes, wrong: NDArray[np.bool_], size: int) -> _Counts:
    """For a sparse table: once votes are sorted by item, each meets those a few places on."""
    order = np.argsort(rows.astype(np.int64) * size + raters)
    rows, raters, wrong = rows[order], raters[order].astype(np.int64), wrong[order]
    later = np.searchsorted(rows, rows, side="right") - np.arange(len(rows)) - 1
    column_start = (
        raters * (2 * size - raters - 3) // 2 - 1
    )  # Plus the second rater, as `triu_indices` has it.
    counts, first, gap = np.zeros((4, size * (size - 1) // 2)), np.flatnonzero(later), 1
    while len(first):
        second = first + gap
        pair = column_start[first] + raters[second]
        kinds = pair, pair[wrong[first]], pair[wrong[second]], pair[wrong[first] & wrong[second]]
        for row, met in zip(counts, kinds, strict=True):
            np.add.at(row, met, 1.0)
        first, gap = first[later[first] > gap], gap + 1
    return counts


def _clipped(phi: float) -> float:
    return min(max(phi, 0.0), 1.0)
