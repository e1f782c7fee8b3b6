"""How much more data would settle a question."""

import math
from collections.abc import Iterable
from decimal import Decimal

from site_builder.core.values import Estimate, settled


def items_to_settle(estimate: Estimate, edges: Iterable[float | Decimal]) -> int | None:
    """About how many more items would bring the interval within one band, if the value stayed put.

    An interval shrinks with the root of n. There is no answer for a value that lies on an edge.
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
