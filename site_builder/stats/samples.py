"""Comparing two samples of numbers: Mann-Whitney's U, and the mean change where they are paired."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, SupportsFloat

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.distributions import t_quantile

Alternative = Literal["less", "greater", "two-sided"]
# The exact distribution takes a few milliseconds up to this many values in all.
_MOST_FOR_EXACT = 100


@dataclass(frozen=True)
class MannWhitney:
    """`u` counts the pairs in which the first sample's value is the higher, a tie as half."""

    u: float
    p: float
    exact: bool


def mann_whitney(
    first: Iterable[SupportsFloat],
    second: Iterable[SupportsFloat],
    alternative: Alternative = "less",
    *,
    exact: bool | None = None,
) -> MannWhitney:
    """Test whether `first` tends to be less (or greater) than `second`.

    Small samples get the exact permutation test, ties included; larger ones the normal approximation.
    """
    ours, theirs = _numbers(first), _numbers(second)
    if not len(ours) or not len(theirs):
        raise ValueError("Mann-Whitney's test needs a value in each sample")
    _, position, ties = np.unique(np.concatenate([ours, theirs]), return_inverse=True, return_counts=True)
    doubled_ranks = (2 * np.cumsum(ties) - ties + 1)[position]
    u = int(doubled_ranks[: len(ours)].sum()) / 2 - len(ours) * (len(ours) + 1) / 2
    if exact is None:
        exact = len(position) <= _MOST_FOR_EXACT
    if exact:
        less, greater = _exact_tails(doubled_ranks, len(ours))
    else:
        less, greater = _normal_tails(u, len(ours), len(theirs), ties)
    p = {"less": less, "greater": greater, "two-sided": 2 * min(less, greater)}[alternative]
    return MannWhitney(u, min(p, 1.0), exact)


def _exact_tails(ranks: Codes, size: int) -> tuple[float, float]:
    """Of all ways to choose `size` ranks, the shares that sum to at most, and at least, the first `size`."""
    if 2 * size > len(ranks):
        greater, less = _exact_tails(ranks[::-1], len(ranks) - size)
        return less, greater
    ascending = np.sort(ranks)
    ways = np.zeros((size + 1, int(ascending[-size:].sum()) + 1))
    ways[0, 0] = 1
    for rank in ascending:
        ways[1:, rank:] += ways[:-1, :-rank]
    observed, sums = int(ranks[:size].sum()), ways[size]
    return float(sums[: observed + 1].sum() / sums.sum()), float(sums[observed:].sum() / sums.sum())


def _normal_tails(u: float, first: int, second: int, ties: Codes) -> tuple[float, float]:
    """Both tails, corrected for ties and for continuity."""
    if len(ties) == 1:
        return 1.0, 1.0
    n = first + second
    tied = float((ties.astype(float) ** 3 - ties).sum()) / (n * (n - 1))
    unit = math.sqrt(2 * first * second * (n + 1 - tied) / 12)
    excess = u - first * second / 2
    return math.erfc(-(excess + 0.5) / unit) / 2, math.erfc((excess - 0.5) / unit) / 2


def paired_change(before: Iterable[SupportsFloat], after: Iterable[SupportsFloat]) -> Estimate:
    """The mean of `after - before` with Student's interval. Changes that are all equal give no interval."""
    old, new = _numbers(before), _numbers(after)
    if len(old) != len(new):
        raise ValueError("paired samples have the same length")
    n, changes = len(old), new - old
    if n == 0:
        return Estimate.undefined("no item has a value both before and after")
    mean = math.fsum(changes) / n
    rounding = 4 * np.spacing(max(np.abs(old).max(), np.abs(new).max()))
    if np.ptp(changes) <= rounding:
        return Estimate(mean, n=n)
    reach = t_quantile(0.975, n - 1) * math.sqrt(math.fsum((changes - mean) ** 2) / (n - 1) / n)
    return Estimate(mean, mean - reach, mean + reach, n)


def _numbers(values: Iterable[SupportsFloat]) -> Floats:
    numbers = np.array([float(value) for value in values])
    if not np.isfinite(numbers).all():
        raise ValueError("a sample holds finite numbers only")
    return numbers
