"""Tests that compare two samples (McNemar, Mann-Whitney), and multiple-testing corrections."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, SupportsFloat

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.distributions import Z95, binomial_at_least

Alternative = Literal["less", "greater", "two-sided"]
# The exact distribution takes a few milliseconds up to this many values in all.
_MAX_EXACT_VALUES = 100


@lru_cache(maxsize=4096)
def mcnemar(only_first: int, only_second: int) -> float:
    """The two-sided p-value of the exact binomial form of McNemar's test (McNemar, 1947).

    Args:
        only_first: The number of items that only the first rater got right.
        only_second: The number of items that only the second rater got right.
    """
    most, differing = int(max(only_first, only_second)), int(only_first + only_second)
    return min(1.0, 2 * binomial_at_least(most, differing, 0.5))


def holm(p_values: Iterable[float]) -> list[float]:
    """Adjust `p_values` by the step-down method of Holm (1979), and return them in their original order.

    Rejecting where the adjusted value is at most α keeps the family-wise error rate at most α.
    """
    adjusted = [float(p) for p in p_values]
    highest = 0.0
    for done, index in enumerate(sorted(range(len(adjusted)), key=adjusted.__getitem__)):
        highest = max(highest, min(1.0, (len(adjusted) - done) * adjusted[index]))
        adjusted[index] = highest
    return adjusted


def benjamini_yekutieli(p_values: Sequence[float], rate: float = 0.05) -> list[bool]:
    """Whether each hypothesis is rejected by the procedure of Benjamini and Yekutieli (2001).

    Args:
        p_values: One p-value per hypothesis. The tests may be dependent in any way.
        rate: The false discovery rate to control.
    """
    count = len(p_values)
    step = rate / (count * math.fsum(1 / rank for rank in range(1, count + 1)))
    cut = max((p for rank, p in enumerate(sorted(p_values), 1) if p <= rank * step), default=-1.0)
    return [p <= cut for p in p_values]


@dataclass(frozen=True)
class MannWhitney:
    """A test's result. `u` counts the pairs in which the first sample's value is higher, ties as half."""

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
    """The U test (Mann and Whitney, 1947) of whether one sample tends to be lower than another.

    Args:
        first: The first sample: at least one finite number.
        second: The second sample, independent of the first.
        alternative: How `first` compares with `second` under the alternative hypothesis.
        exact: Whether to use the permutation distribution, with ties, instead of the normal approximation.
            The default is exact for up to 100 values in total.
    """
    first_values, second_values = _numbers(first), _numbers(second)
    if not len(first_values) or not len(second_values):
        raise ValueError("Mann-Whitney's test needs a value in each sample")
    _, position, ties = np.unique(
        np.concatenate([first_values, second_values]), return_inverse=True, return_counts=True
    )
    doubled_ranks = (2 * np.cumsum(ties) - ties + 1)[position]
    u = int(doubled_ranks[: len(first_values)].sum()) / 2 - len(first_values) * (len(first_values) + 1) / 2
    if exact is None:
        exact = len(position) <= _MAX_EXACT_VALUES
    if exact:
        less, greater = _exact_tails(doubled_ranks, len(first_values))
    else:
        less, greater = _normal_tails(u, len(first_values), len(second_values), ties)
    p = {"less": less, "greater": greater, "two-sided": 2 * min(less, greater)}[alternative]
    return MannWhitney(u, min(p, 1.0), exact)


def _exact_tails(ranks: Codes, size: int) -> tuple[float, float]:
    """P(sum ≤ observed) and P(sum ≥ observed) over all subsets of `size` ranks.

    The observed sum is that of the first `size` ranks.
    """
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
    """U's two tail probabilities by the normal approximation, corrected for ties and continuity."""
    if len(ties) == 1:
        return 1.0, 1.0
    n = first + second
    tied = float((ties.astype(float) ** 3 - ties).sum()) / (n * (n - 1))
    unit = math.sqrt(2 * first * second * (n + 1 - tied) / 12)
    excess = u - first * second / 2
    return math.erfc(-(excess + 0.5) / unit) / 2, math.erfc((excess - 0.5) / unit) / 2


def paired_share_change(gained: int, lost: int, n: int, *, effect: float = 1) -> Estimate:
    """The difference between two paired shares, with Bonett and Price's adjusted Wald interval.

    The interval does not collapse when few items change, or none.

    Args:
        gained: The items that count in the second share and not in the first.
        lost: The items that count in the first share and not in the second.
        n: All the paired items.
        effect: The design effect of clustered items, by which the counts are divided.
    """
    padded = n / effect + 2
    up, down = (gained / effect + 1) / padded, (lost / effect + 1) / padded
    half_width = Z95 * math.sqrt((up + down - (up - down) ** 2) / padded)
    value = (gained - lost) / n
    low, high = min(up - down - half_width, value), max(up - down + half_width, value)
    return Estimate(value, max(low, -1), min(high, 1), n)


def _numbers(values: Iterable[SupportsFloat]) -> Floats:
    numbers = np.array([float(value) for value in values])
    if not np.isfinite(numbers).all():
        raise ValueError("a sample holds finite numbers only")
    return numbers
