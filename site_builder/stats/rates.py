"""Proportions with the Wilson score interval."""

import math
from functools import lru_cache

from site_builder.core.values import Estimate
from site_builder.stats.distributions import Z95


def wilson(hits: int, n: int, reason: str = "there are no items") -> Estimate:
    """The proportion `hits / n` with its 95% score interval (Wilson, 1927).

    Args:
        hits: The number of successes.
        n: The number of trials.
        reason: The explanation that the undefined estimate carries if `n` is 0.
    """
    hits, n = int(hits), int(n)
    if not 0 <= hits <= n:
        raise ValueError(f"{hits} hits cannot come from {n} trials")
    return _wilson(hits, n) if n else Estimate.undefined(reason)


@lru_cache(maxsize=1024)
def _wilson(hits: int, n: int) -> Estimate:
    centre = (hits + Z95**2 / 2) / (n + Z95**2)
    half_width = Z95 * math.sqrt(hits * (n - hits) / n + Z95**2 / 4) / (n + Z95**2)
    low = centre - half_width if hits else 0.0
    high = centre + half_width if hits < n else 1.0
    return Estimate(hits / n, low, high, n, hits=hits)
