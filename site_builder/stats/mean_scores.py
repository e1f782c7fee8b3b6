"""Means of per-item scores from 0 to 1, with intervals that keep a width when every score is the same."""

import math
from collections.abc import Sequence

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats, total
from site_builder.stats.clusters import design_effect
from site_builder.stats.distributions import Z95

# The weight, in items, of the prior that scores are as spread out as they can be: all 0 or 1.
_PRIOR_ITEMS = 2


def bounded_mean(scores: Floats, clusters: Codes | None) -> Estimate:
    """The mean of at least one score from 0 to 1, with Wilson's interval under a fitted dispersion.

    The variance is taken to be φ·m·(1 − m), as in a quasi-binomial model. φ is shrunk towards 1, because a
    few small errors do not rule out large ones. Scores of only 0 and 1 give Wilson's interval.
    """
    n = len(scores)
    mean = total(scores) / n
    most = mean * (1 - mean)
    spread = total((scores - mean) ** 2) / most if most > 1e-12 else n
    dispersion = design_effect(scores, clusters) * (spread + _PRIOR_ITEMS) / (n + _PRIOR_ITEMS)
    return score_interval(mean, n, dispersion / n)


def score_interval(mean: float, n: int, factor: float) -> Estimate:
    """A `mean` of `n` scores from 0 to 1 with Wilson's interval, if its variance is `factor`·m·(1 − m)."""
    z2 = Z95**2 * factor
    centre, half_width = mean + z2 / 2, math.sqrt(z2 * max(mean * (1 - mean), 0) + z2**2 / 4)
    low, high = (centre - half_width) / (1 + z2), (centre + half_width) / (1 + z2)
    return Estimate(mean, max(min(low, mean), 0.0), min(max(high, mean), 1.0), n)


def mean_of_estimates(parts: Sequence[Estimate], effect: float = 1) -> Estimate:
    """The plain mean of independent estimates, such as recalls, with a square-and-add (MOVER) interval.

    Args:
        parts: At least one estimate, each with a value and an interval.
        effect: A factor on the variance, for parts that are positively correlated.
    """
    value, low, high = np.array([(part.value, part.low, part.high) for part in parts], dtype=float).T
    mean, scale = math.fsum(value) / len(parts), math.sqrt(effect) / len(parts)
    below, above = math.hypot(*(value - low)) * scale, math.hypot(*(high - value)) * scale
    return Estimate(
        mean,
        max(mean - below, float(low.mean())),
        min(mean + above, float(high.mean())),
        sum(p.n for p in parts),
    )
