"""Intervals and tests for items that come in clusters, such as ten answers to one question.

One number serves every figure: its `design_effect`. An interval or a test that assumes independent items
becomes valid for clusters when its variance is multiplied by that number or, equivalently, when its counts
are divided by it. The other functions here do so for rates, means and paired differences.

`clusters` always holds one code per entry of the data, or is None for independent entries.
"""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats, Numbers
from site_builder.stats.distributions import t_quantile
from site_builder.stats.rates import wilson
from site_builder.stats.significance import mann_whitney, mcnemar, paired_share_change

Flags = NDArray[np.bool_]

# The weight, in events, of the prior that all items of a cluster are alike. See `design_effect`.
_PRIOR_EVENTS = 1


def design_effect(
    influence: Numbers | Flags,
    clusters: Codes | None,
    *,
    weights: Numbers | None = None,
    tail: float = 0.025,
) -> float:
    """The factor by which clusters multiply a figure's variance: at least 1, and exactly 1 without clusters.

    It is the ratio of two sandwich variances, over clusters and over entries, each with the bias reduction
    (CR2) and the degrees of freedom of Bell and McCaffrey (2002). That is multiplied by the squared ratio of
    their t quantiles, as in the effective sample size of Korn and Graubard (1998), so few clusters give a
    large factor, and a single cluster leaves almost no information.

    A handful of events, such as errors, is too few to show whether events are correlated within clusters. The
    ratio is therefore shrunk towards the worst case, in which a cluster's items are identical. With no events
    at all, the worst case is used.

    Args:
        influence: Each entry's first-order effect on the figure, up to a shift and a scale. For a rate, a
            mean or a paired difference, that is the entry's own value.
        clusters: Each entry's cluster code.
        weights: Each entry's weight, from 0, if the figure is the weighted mean of `influence`.
        tail: The one-sided error rate at which the result is used. A test that is corrected for many
            comparisons passes its corrected level, because t's tails are heavier further out.
    """
    if clusters is None or not len(clusters):
        return 1.0
    if weights is not None and not weights.all():
        kept = weights > 0
        return design_effect(influence[kept], clusters[kept], weights=weights[kept], tail=tail)
    if clusters.max() > 4 * len(clusters):  # Keeps the cost linear in the entries, for small subsets.
        clusters = np.unique(clusters, return_inverse=True)[1]
    sizes = np.bincount(clusters)
    if sizes.max() == 1:
        return 1.0
    if weights is None:
        squares, worst = sizes.astype(float), float(sizes @ sizes) / len(clusters)
    else:
        squares = np.bincount(clusters, np.square(weights, dtype=float))
        worst = float(np.square(np.bincount(clusters, weights)).sum() / squares.sum())
    leverage = squares / squares.sum()
    if leverage.max() > 1 - 1e-9:
        return _rounded(worst * (t_quantile(1 - tail, 1) / t_quantile(1 - tail, 1000)) ** 2)

    own_leverage = None if weights is None else np.square(weights, dtype=float) / squares.sum()
    residuals, ratio = _residuals(influence, weights), worst
    if residuals is not None:
        squared = residuals * residuals
        apart = (squared / (1 - (1 / len(clusters) if own_leverage is None else own_leverage))).sum()
        together = (np.bincount(clusters, residuals) ** 2 / (1 - leverage)).sum()
        events = squared.sum() ** 2 / (squared @ squared)
        ratio = (events * max(together / apart, 1) + _PRIOR_EVENTS * worst) / (events + _PRIOR_EVENTS)
    own_degrees = len(clusters) - 1 if own_leverage is None else _degrees_of_freedom(own_leverage)
    quantiles = t_quantile(1 - tail, _degrees_of_freedom(leverage)) / t_quantile(1 - tail, own_degrees)
    return _rounded(ratio * max(quantiles, 1) ** 2)


def _residuals(influence: Numbers | Flags, weights: Numbers | None) -> Floats | None:
    """The weighted deviations from the mean, scaled to at most 1. None if they are only rounding error."""
    values = np.asarray(influence, dtype=float)
    if np.ptp(values) <= 1e-12 * np.abs(values).max():
        return None
    residuals: Floats = values - np.average(values, weights=weights)
    if weights is not None:
        residuals *= weights
    residuals /= np.abs(residuals).max()
    return residuals


def _degrees_of_freedom(leverage: Floats) -> int:
    """Bell and McCaffrey's degrees of freedom of a mean, rounded down: G - 1 for G equal clusters."""
    terms = leverage**2 / (1 - leverage)
    return max(int(1 / (leverage @ leverage + terms.sum() ** 2 - terms @ terms) + 1e-6), 1)


def _rounded(effect: float) -> float:
    """Round to six digits, so that the order of the entries cannot change an interval."""
    return float(f"{effect:.6g}")


def subset(clusters: Codes | None, entries: Codes | Flags | slice) -> Codes | None:
    """`clusters[entries]`, or None if there are no clusters."""
    return None if clusters is None else clusters[entries]


def rate(hits: Flags, clusters: Codes | None, reason: str = "there are no items") -> Estimate:
    """The share of `hits` that are true, with Wilson's interval at the effective sample size.

    `reason` explains the undefined estimate if there are no entries.
    """
    return wilson(int(np.count_nonzero(hits)), len(hits), reason, effect=design_effect(hits, clusters))


def weighted_mean(
    values: Numbers,
    clusters: Codes | None,
    weights: Numbers | None = None,
    reason: str = "there are no items",
) -> Estimate:
    """The mean of `values` under positive `weights` (equal by default), with its 95% t interval.

    There is no interval if all the values are equal. `reason` explains the estimate if there are none.
    """
    n = len(values)
    if not n:
        return Estimate.undefined(reason)
    shares = np.full(n, 1 / n) if weights is None else weights / weights.sum()
    mean = math.fsum(values) / n if weights is None else math.fsum(shares * values)
    if np.ptp(values) <= 1e-12 * np.abs(values).max():
        return Estimate(mean, n=n)
    variance = math.fsum((shares * (values - mean)) ** 2 / (1 - shares))
    degrees = n - 1 if weights is None else _degrees_of_freedom(shares**2 / (shares @ shares))
    effect = design_effect(values, clusters, weights=weights)
    half_width = t_quantile(0.975, degrees) * math.sqrt(variance * effect)
    return Estimate(mean, mean - half_width, mean + half_width, n)


def paired_difference(
    before: Numbers | Flags, after: Numbers | Flags, clusters: Codes | None, weights: Numbers | None = None
) -> Estimate:
    """The mean of `after - before` on the same items, with its 95% interval.

    Unweighted flags get Bonett and Price's interval, which has a width even if nothing changed. Anything else
    gets that of `weighted_mean`.
    """
    changes = np.subtract(after, before, dtype=float)
    if len(changes) and weights is None and before.dtype == after.dtype == bool:
        gained, lost = int((changes > 0).sum()), int((changes < 0).sum())
        return paired_share_change(gained, lost, len(changes), effect=design_effect(changes, clusters))
    if len(changes) and np.ptp(changes) <= 4 * np.spacing(float(np.abs([before, after]).max())):
        changes[:] = changes.mean()  # They differ only by the rounding of the values that were subtracted.
    return weighted_mean(changes, clusters, weights, "no item has a value both before and after")


def paired_p(first: Flags, second: Flags, clusters: Codes | None, *, tail: float = 0.025) -> float:
    """The two-sided p-value of McNemar's exact test, with the counts divided by the design effect.

    `tail` is passed to `design_effect`.
    """
    effect = design_effect(np.subtract(first, second, dtype=np.int8), clusters, tail=tail)
    return mcnemar(round(int((first & ~second).sum()) / effect), round(int((second & ~first).sum()) / effect))


def mann_whitney_p(lower: Floats, higher: Floats, clusters: Codes | None) -> float:
    """The one-sided p-value of the U test that `lower` tends to be below `higher`.

    `clusters` has the codes of both samples, in that order. The test's z-score is divided by the root of the
    design effect of the placements: for each value, the share of the other sample that lies on the
    hypothesised side of it.
    """
    p = mann_whitney(lower.tolist(), higher.tolist(), "less").p
    if clusters is None or p >= 1:
        return p

    def share_below(values: Floats, others: Floats) -> Floats:
        others = np.sort(others)
        return (np.searchsorted(others, values) + np.searchsorted(others, values, "right")) / (
            2 * len(others)
        )

    placements = np.r_[1 - share_below(lower, higher), share_below(higher, lower)]
    weights = np.r_[np.full(len(lower), 1 / len(lower)), np.full(len(higher), 1 / len(higher))]
    effect = design_effect(placements, clusters, weights=weights, tail=0.05)
    return NormalDist().cdf(NormalDist().inv_cdf(max(p, 1e-300)) / math.sqrt(effect))
