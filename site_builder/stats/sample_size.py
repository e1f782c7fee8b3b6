"""The sample size needed to narrow an estimate's interval."""

import math
from collections.abc import Iterable
from decimal import Decimal

from site_builder.core.values import Estimate, settled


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
