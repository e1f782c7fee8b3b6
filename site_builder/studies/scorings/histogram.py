"""The histogram of the candidates' interquartile ranges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count, pairwise

_MAX_BINS = 12


@dataclass(frozen=True)
class Bin:
    """Counts the values in [low, high). `fires` is true if all of them reach the tie-break threshold."""

    low: Decimal
    high: Decimal
    count: int
    fires: bool


def histogram(values: Sequence[Decimal], threshold: Decimal | None = None) -> tuple[Bin, ...]:
    """Count values in bins of a round width, starting at 0. The bin containing `threshold` is split there."""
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
    return next(width for width in widths if width * _MAX_BINS > highest) if highest else Decimal("0.5")
