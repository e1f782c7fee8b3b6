"""How many independent votes a panel is worth, given how often its raters err together."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from site_builder.stats.arrays import Codes
from site_builder.stats.distributions import t_quantile
from site_builder.values import Estimate

LEAST_ERRORS = 10
_GROUPS = 20
_CELLS_A_BLOCK = 1 << 20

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
    total = np.asarray(np.sum(groups, axis=0, dtype=np.float64))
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
    shared, first_wrong, both_wrong = counts
    variance = first_wrong * (shared - first_wrong)
    defined = np.triu((variance > 0) & (variance.T > 0), 1)
    if not defined.any():
        return None
    covariance = shared * both_wrong - first_wrong * first_wrong.T
    return float(np.mean(covariance[defined] / np.sqrt((variance * variance.T)[defined])))


def _counts_by_group(
    places: Codes, raters: Codes, wrong: NDArray[np.bool_], n: int
) -> Iterator[NDArray[np.float32]]:
    """For each pair of raters: the items shared, the first one's errors on them, and the errors of both."""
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
    return counts


def _by_meetings(rows: Codes, raters: Codes, wrong: NDArray[np.bool_], size: int) -> _Counts:
    """For a sparse table: once votes are sorted by item, each meets those a few places on."""
    order = np.argsort(rows, kind="stable")
    rows, states = rows[order], 2 * raters[order].astype(np.int64) + wrong[order]
    met = np.zeros((2 * size) ** 2)
    first, gap = np.flatnonzero(rows[1:] == rows[:-1]), 1
    while len(first):
        np.add.at(met, states[first] * 2 * size + states[first + gap], 1.0)
        gap += 1
        first = first[first + gap < len(rows)]
        first = first[rows[first + gap] == rows[first]]
    square = met.reshape(2 * size, 2 * size)
    square = square + square.T
    first_right, first_wrong = square[::2, ::2] + square[::2, 1::2], square[1::2, ::2] + square[1::2, 1::2]
    return np.stack([first_right + first_wrong, first_wrong, square[1::2, 1::2]])


def _clipped(phi: float) -> float:
    return min(max(phi, 0.0), 1.0)
