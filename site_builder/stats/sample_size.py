"""The sample size needed to narrow an estimate's interval."""

import math
from collections.abc import Iterable
from decimal import Decimal
from statistics import NormalDist

from site_builder.core.values import Estimate, settled
from site_builder.stats.distributions import Z95
from site_builder.stats.non_inferiority import POWER, rounded_up


def items_to_settle(estimate: Estimate, edges: Iterable[float | Decimal]) -> int | None:
    """Estimate how many more items would put the whole interval inside one band.

    This assumes that the value stays the same and that the interval's width is proportional to 1/√n.

    Args:
        estimate: The current value, interval and sample size.
        edges: The thresholds between bands.

    Returns 0 if the interval crosses no edge, and None if there is no interval or the value is on an edge.
    """
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return None
    low, value, high = settled(estimate.low), settled(estimate.value), settled(estimate.high)
    crossed = [edge for edge in map(settled, edges) if low < edge <= high]
    if not crossed:
        return 0
    if value in crossed:
        return None
    shrink = max(((high if edge > value else low) - value) / (edge - value) for edge in crossed)
    return max(1, math.ceil(estimate.n * (shrink**2 - 1)))


def items_to_settle_difference(difference: Estimate, margin: float) -> int | None:
    """Estimate how many more items would make an interval exclude 0, or lie within `margin` of 0.

    Two sample sizes are computed, and the smaller is used. The first gives 80% power if the observed
    difference is the true one. The second makes the interval no wider than `margin`, which is enough whatever
    the difference. Both take the width to be proportional to 1/√n.

    Returns None if there is no interval, or if both the difference and the margin are 0.
    """
    if difference.value is None or difference.low is None or difference.high is None:
        return None
    gap = max(abs(difference.value), margin - abs(difference.value))
    if gap < 1e-12:
        return None
    wanted = max(gap * Z95 / (Z95 + NormalDist().inv_cdf(POWER)), margin / 2)
    shrink = (difference.high - difference.low) / 2 / wanted
    return rounded_up(max(difference.n * (shrink**2 - 1), 1))
