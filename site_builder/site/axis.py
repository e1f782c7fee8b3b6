"""The shared axis of a table's interval plots, which are drawn as one small SVG per row."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar

from site_builder.core.phrasing import number, percent
from site_builder.core.values import Estimate


@dataclass(frozen=True)
class Axis:
    """An axis from `low` to `high`, with dashed lines at `thresholds`. `shares` labels it in percent."""

    low: float = 0
    high: float = 1
    thresholds: tuple[float | Decimal, ...] = ()
    shares: bool = False

    width: ClassVar[int] = 168
    _MARGIN: ClassVar[int] = 16
    _LABEL_WIDTH: ClassVar[int] = 22

    @classmethod
    def fitting(cls, estimates: Iterable[Estimate], thresholds: Iterable[float | Decimal] = ()) -> Axis:
        """An axis for coefficients: 0 to 1, extended downward in steps of 0.5 to fit negative intervals."""
        ends = [end for estimate in estimates for end in (estimate.value, estimate.low) if end is not None]
        return cls(math.floor(min([0, *ends]) * 2) / 2, 1, tuple(thresholds))

    def x(self, value: float | Decimal) -> float:
        """The horizontal position of a value in pixels, clamped to the axis."""
        share = (min(max(float(value), self.low), self.high) - self.low) / (self.high - self.low)
        return round(self._MARGIN + share * (self.width - 2 * self._MARGIN), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """The ticks as (x, label): both ends, zero, and the thresholds (or the midpoint if there are none).

        A tick is skipped if its label would overlap another.
        """
        label = percent if self.shares else number
        ticks: dict[float, str] = {}
        room = self._LABEL_WIDTH * (1.4 if self.shares else 1)
        for value in (self.low, self.high, 0, *(self.thresholds or [(self.low + self.high) / 2])):
            if self.low <= value <= self.high and all(abs(self.x(value) - x) >= room for x in ticks):
                ticks[self.x(value)] = label(value)
        return sorted(ticks.items())
