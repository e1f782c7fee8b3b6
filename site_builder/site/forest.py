"""The geometry of a forest plot: a few named estimates with their intervals, on one axis."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from site_builder.core.phrasing import figure, interval, number, percent, percent_interval
from site_builder.core.values import Estimate
from site_builder.site.axis import Axis


@dataclass(frozen=True)
class ForestRow:
    """One named estimate in a forest plot. A `strong` row is emphasised."""

    name: str
    estimate: Estimate
    strong: bool = False


@dataclass(frozen=True)
class Forest:
    """A forest plot. The thresholds of `axis` are drawn as dashed lines, and `note` explains the plot."""

    title: str
    axis: Axis
    rows: Sequence[ForestRow]
    note: str = ""

    width: ClassVar[int] = 460
    _ROW: ClassVar[int] = 44
    _MARGIN: ClassVar[int] = 18

    @property
    def bottom(self) -> int:
        return self.y(len(self.rows) - 1) + 16

    def y(self, row: int) -> int:
        """The y coordinate of a row's interval. The row's name and figures are drawn above it."""
        return self._ROW * row + 28

    def x(self, value: float) -> float:
        low, high = self.axis.low, self.axis.high
        share = (min(max(float(value), low), high) - low) / (high - low)
        return round(self._MARGIN + share * (self.width - 2 * self._MARGIN), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        values = [self.axis.low + (self.axis.high - self.axis.low) * step / 4 for step in range(5)]
        return [(self.x(value), percent(value) if self.axis.shares else number(value, 2)) for value in values]

    def figures(self, estimate: Estimate) -> str:
        value, ends = (percent, percent_interval) if self.axis.shares else (figure, interval)
        return value(estimate.value) + (f" ({ends(estimate)})" if estimate.low is not None else "")
