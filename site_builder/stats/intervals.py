"""Which interval a coefficient of agreement gets, and what every such interval keeps to."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes

MANY_ITEMS = 1000
MANY_LABELS = 20
# A count of items below this is too skewed for a symmetric interval.
RARE = 30
# What half a pseudo-item weighs at most: the 97.5th percentile of Gamma(½).
_UNSEEN_ITEMS = 2.512
_LEAST_WIDTH = 1e-6

Ends = tuple[float, float]


class Evidence(NamedTuple):
    """How much the data hold. `scarcest` counts the items that disagree, or that agree on some one label."""

    items: int
    labels: int
    scarcest: int

    @property
    def ample(self) -> bool:
        """Whether a large-sample interval can stand as it is."""
        return self.items >= MANY_ITEMS and self.scarcest >= RARE

    def wants_draws(self, most_labels: int) -> bool:
        return not self.ample and self.labels <= (most_labels if self.items < MANY_ITEMS else MANY_LABELS)


def large_sample(value: float, reach: float, evidence: Evidence, leverage: float = 1) -> Ends:
    """`value` ± `reach`. Short of ample evidence, each end makes room for items of a kind not yet seen.

    One more split item would lower the value by `leverage / n`.
    """
    room = 0 if evidence.ample else _UNSEEN_ITEMS * leverage / evidence.items
    reach = reach if math.isfinite(reach) else math.inf
    return value - reach - room, value + reach + room * (1 - value)


@lru_cache(maxsize=8192)  # Among thousands of pairs with few items each, the same figures recur.
def coefficient(value: float, n: int, ends: Ends | None, floor: float = -1) -> Estimate:
    """An estimate without binary noise, whose interval is in range, holds the value and has a width."""
    value = round(float(value), 12) + 0.0
    if ends is None:
        return Estimate(value, n=n)
    low = min(max(min(ends[0], value - _LEAST_WIDTH), floor), value)
    high = min(max(ends[1], value + _LEAST_WIDTH), 1)
    return Estimate(value, round(low, 12) + 0.0, round(high, 12) + 0.0, n)


def pseudo_labels(used: Codes, size: int) -> Codes:
    """Where the pseudo-item falls on an ordered scale: anywhere, or if long, on used labels and its ends."""
    return np.arange(size) if size <= MANY_LABELS else np.union1d(used, [0, size - 1])
