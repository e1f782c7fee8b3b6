"""The values that every kind of study reports in: estimates, spend, bands and exact rounding."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

# Wide enough to quantize any number that a document or a float can hold.
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def round_half_up(value: Decimal, places: int = 0) -> Decimal:
    """Round as on paper: a half goes away from zero. Python's `round` sends it to the even digit."""
    return value.quantize(Decimal(1).scaleb(-places), context=_ROUNDING)


def settled(value: float | Decimal) -> Decimal:
    """A figure as a Decimal, rounded to 12 places so that floating-point error cannot cross a threshold."""
    if isinstance(value, float):
        return Decimal(repr(round(float(value), 12) + 0.0))
    return Decimal(value)


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval and its n, or the reason why there is none.

    `hits` is the numerator of a rate, so that a page can print 9/10 beside 90%.
    """

    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0
    reason: str | None = None
    hits: int | None = None

    def __post_init__(self) -> None:
        if (self.value is None) != (self.reason is not None):
            raise ValueError("an estimate has either a value or a reason")
        if any(x is not None and not math.isfinite(x) for x in (self.value, self.low, self.high)):
            raise ValueError("an estimate holds finite numbers only")

    @classmethod
    def undefined(cls, reason: str, n: int = 0) -> Estimate:
        return cls(None, n=n, reason=reason)

    def document(self) -> dict[str, Any]:
        entry = {"value": self.value, "low": self.low, "high": self.high, "n": self.n}
        return entry if self.reason is None else {**entry, "reason": self.reason}


@dataclass(frozen=True)
class Spend:
    """Dollars spent. `usd` is None if no call had a price, and a lower bound unless `complete`."""

    usd: float | None = None
    complete: bool = False

    @classmethod
    def of(cls, costs: Iterable[float | None]) -> Spend:
        """The total of the calls' costs, where None is a call with no known price."""
        return cls.total(cls(cost, cost is not None) for cost in costs)

    @classmethod
    def total(cls, parts: Iterable[Spend]) -> Spend:
        parts = list(parts)
        priced = [part.usd for part in parts if part.usd is not None]
        return cls(math.fsum(priced), all(part.complete for part in parts)) if priced else cls()

    def document(self) -> dict[str, Any]:
        return {"cost_usd": self.usd, "cost_complete": self.complete}


@dataclass(frozen=True)
class Band:
    """A named range from `start` up to the next band, with its advice. The lowest band has no `start`."""

    name: str
    start: Decimal | None
    action: str = ""


@dataclass(frozen=True)
class Bands:
    """The bands of one scale, such as kappa's, ordered from the highest down."""

    bands: tuple[Band, ...]

    @property
    def edges(self) -> tuple[Decimal, ...]:
        return tuple(band.start for band in self.bands if band.start is not None)

    def of(self, value: float | Decimal) -> Band:
        exact = settled(value)
        return next(band for band in self.bands if band.start is None or exact >= band.start)

    def spanned(self, low: float, high: float) -> tuple[Band, ...]:
        """Every band that an interval touches, from the highest down."""
        return self.bands[self.bands.index(self.of(high)) : self.bands.index(self.of(low)) + 1]
