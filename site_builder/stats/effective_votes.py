"""Effective votes: the number of independent raters that a panel with correlated errors is equivalent to."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.clusters import design_effect
from site_builder.stats.crowds import MAX_PANEL, pooled_correlations
from site_builder.stats.distributions import t_quantile

MIN_ERRORS = 10
_GROUPS = 20
_CELLS_PER_BLOCK = 1 << 20

# One column per pair of raters. Rows: shared items, and the errors on them of the first, the second and both.
_Counts = NDArray[np.float64]


@dataclass(frozen=True)
class EffectiveVotes:
    """The effective `votes` of a panel, with the two inputs of its formula.

    `raters` is the largest number of votes on one item, and `correlation` the mean pairwise φ of errors.
    """

    votes: Estimate
    raters: int
    correlation: float | None = None


def effective_votes(
    items: Codes, raters: Codes, wrong: NDArray[np.bool_], clusters: Codes | None = None
) -> EffectiveVotes:
    """The effective number of votes, `k / (1 + (k − 1)·φ)`, from the design effect of Kish (1965).

    k is the largest number of votes on one item, and φ the mean correlation between two raters' errors. The
    95% interval is a grouped jackknife over items, or over whole clusters.

    Args:
        items: The item code of each vote.
        raters: The rater code of each vote.
        wrong: Whether each vote differs from the true label.
        clusters: The cluster code of each item, indexed by item code.
    """
    per_item = np.bincount(items)
    n, k, errors = int(np.count_nonzero(per_item)), int(per_item.max(initial=0)), int(wrong.sum())
    if k < 2:
        return EffectiveVotes(Estimate.undefined("no two judges share an item with a truth", n), k)
    if errors < MIN_ERRORS:
        reason = f"it takes {MIN_ERRORS} errors in all, and the judges made {errors}"
        return EffectiveVotes(Estimate.undefined(reason, n), k)
    item_index = (np.cumsum(per_item > 0, dtype=np.int32) - 1)[items]
    units, effect = np.arange(n), 1.0
    if clusters is not None:
        units = np.unique(clusters[np.flatnonzero(per_item)], return_inverse=True)[1]
        effect = design_effect(np.bincount(item_index, wrong), units)
    if raters.max() < MAX_PANEL:
        groups = list(_counts_by_group(item_index, raters, wrong, units))
        total: _Counts = reduce(np.add, groups, np.zeros(groups[0].shape))
        phi, replicates = _mean_correlation(total), [_mean_correlation(total - group) for group in groups]
    else:
        phi, replicates = pooled_correlations(item_index, raters, wrong, units % _GROUPS)
    if phi is None:
        return EffectiveVotes(Estimate.undefined("no two judges both have right and wrong votes", n), k)
    half_width = _half_width(replicates, errors / effect)
    phi = _clipped(phi)
    value, low, high = (
        round(k / (1 + (k - 1) * _clipped(x)), 12) for x in (phi, phi + half_width, phi - half_width)
    )
    return EffectiveVotes(Estimate(value, low, high, n), k, phi)


def _half_width(replicates: list[float | None], errors: float) -> float:
    """The half-width of φ's 95% interval from its jackknife replicates, or 1 if any is undefined."""
    if None in replicates or len(replicates) < 2:
        return 1.0
    spread = float(np.std(np.array(replicates)) * np.sqrt(len(replicates) - 1))
    # If raters always or never err together, all replicates are equal. The rule of three sets a minimum.
    return max(t_quantile(0.975, len(replicates) - 1) * spread, 3 / (errors / 2))


def _mean_correlation(counts: _Counts) -> float | None:
    """The mean φ over the pairs of raters for which it is defined, or None if there are none."""
    shared, first_wrong, second_wrong, both_wrong = counts
    variances = (first_wrong * (shared - first_wrong)) * (second_wrong * (shared - second_wrong))
    defined = np.flatnonzero(variances > 0)
    if not len(defined):
        return None
    covariance = shared * both_wrong - first_wrong * second_wrong
    return float(np.mean(covariance[defined] / np.sqrt(variances[defined])))


def _counts_by_group(
    item_index: Codes, raters: Codes, wrong: NDArray[np.bool_], units: Codes
) -> Iterator[NDArray[np.float32]]:
    """Yield the pair counts of each jackknife group. `units` (items or clusters) are assigned round-robin."""
    size, groups = int(raters.max()) + 1, min(int(units.max()) + 1, _GROUPS)
    of_item = (units % groups).astype(np.uint8)
    group_of = of_item[item_index]
    count = _dense_counts if len(units) * size < 20 * len(item_index) else _sparse_counts
    for group in range(groups):
        votes = np.flatnonzero(group_of == group)
        row = np.cumsum(of_item == group, dtype=np.int32) - 1
        yield count(row[item_index[votes]], raters[votes], wrong[votes], size).astype(np.float32)


def _dense_counts(rows: Codes, raters: Codes, wrong: NDArray[np.bool_], size: int) -> _Counts:
    """Pair counts by matrix products, for data in which most raters voted on most items."""
    grid = np.zeros((int(rows.max()) + 1, size), dtype=np.int8)
    grid[rows, raters] = wrong + np.int8(1)
    counts, step = np.zeros((3, size, size)), _CELLS_PER_BLOCK // size
    for start in range(0, len(grid), step):
        block = grid[start : start + step]
        asked, erred = (block > 0).astype(np.float32), (block > 1).astype(np.float32)
        counts += (asked.T @ asked, erred.T @ asked, erred.T @ erred)
    shared, row_wrong, both_wrong = counts
    pairs = np.triu_indices(size, 1)
    return np.array([table[pairs] for table in (shared, row_wrong, row_wrong.T, both_wrong)])


def _sparse_counts(rows: Codes, raters: Codes, wrong: NDArray[np.bool_], size: int) -> _Counts:
    """Pair counts for sparse data: sort votes by item, and pair each with the later votes on its item."""
    order = np.argsort(rows.astype(np.int64) * size + raters)
    rows, raters, wrong = rows[order], raters[order].astype(np.int64), wrong[order]
    later = np.searchsorted(rows, rows, side="right") - np.arange(len(rows)) - 1
    # Adding the second rater's code gives the pair's column, in the order of `np.triu_indices`.
    column_start = raters * (2 * size - raters - 3) // 2 - 1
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
