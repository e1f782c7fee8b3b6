"""The histogram of IQRs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count, pairwise

_MOST_BINS = 12


@dataclass(frozen=True)
class Bin:
    """The values from `low` up to, and without, `high`. In a bin that `fires`, all reach the threshold."""

    low: Decimal
    high: Decimal
    count: int
    fires: bool


def histogram(values: Sequence[Decimal], threshold: Decimal | None = None) -> tuple[Bin, ...]:
    """Bins of a round width from 0. One is split at the threshold, so that none holds both sides of it."""
    if not values:
        return ()
    width = _round_width(max(values))
    edges = [width * step for step in range(int(max(values) // width) + 2)]
    if threshold is not None and threshold < edges[-1]:
        edges = sorted({*edges, threshold})
    lows = Counter(max(edge for edge in edges if edge <= value) for value in values)
    fires = [threshold is not None and low >= threshold for low in edges]
    return tuple(Bin(low, high, lows[low], fires[i]) for i, (low, high) in enumerate(pairwise(edges)))


def _round_width(highest: Decimal) -> Decimal:
    widths = (
        Decimal(step).scaleb(power) for power in count(highest.adjusted() - 1) for step in ("1", "2.5", "5")
    )
    return next(width for width in widths if width * _MOST_BINS > highest) if highest else Decimal("0.5")
