"""Proportions with the Wilson score interval."""

import math
from functools import lru_cache

from site_builder.core.values import Estimate
from site_builder.stats.distributions import Z95


def wilson(hits: int, n: int, reason: str = "there are no items", *, effect: float = 1) -> Estimate:
    """The proportion `hits / n` with its 95% score interval (Wilson, 1927).

    Args:
        hits: The number of successes.
        n: The number of trials.
        reason: The explanation that the undefined estimate carries if `n` is 0.
        effect: The design effect of clustered trials. The interval is that of `n / effect` trials.
    """
    hits, n = int(hits), int(n)
    if not 0 <= hits <= n:
        raise ValueError(f"{hits} hits cannot come from {n} trials")
    return _wilson(hits, n, effect) if n else Estimate.undefined(reason)


@lru_cache(maxsize=1024)
def _wilson(hits: int, n: int, effect: float) -> Estimate:
    return Estimate(hits / n, *score_interval(hits, n, effect), n, hits=hits)


def score_interval(hits: float, n: int, effect: float) -> tuple[float, float]:
    """The ends of Wilson's interval, with the arguments of `wilson`. `hits` may be an expected number."""
    z = Z95 * math.sqrt(effect)
    centre = (hits + z**2 / 2) / (n + z**2)
    half_width = z * math.sqrt(hits * (n - hits) / n + z**2 / 4) / (n + z**2)
    low = centre - half_width if hits else 0.0
    high = centre + half_width if hits < n else 1.0
    return low, high
