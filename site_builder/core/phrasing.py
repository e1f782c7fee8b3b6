"""Formats numbers and lists, the same way for pages and for the terminal.

Rounding never moves a value onto or across a threshold (an "edge"), and never prints −0.00.
"""

from collections.abc import Iterable
from decimal import Decimal

from site_builder.core.values import Estimate, Spend, round_half_up, settled

UNKNOWN = "UNKNOWN"
_MOST_PLACES = 12


def figure(value: float | Decimal | None, places: int = 2, edges: Iterable[float | Decimal] = ()) -> str:
    """A number to `places` decimals, with more if rounding would move it onto or across one of `edges`."""
    if value is None:
        return UNKNOWN
    exact, limits = settled(value), [settled(edge) for edge in edges]
    shown = round_half_up(exact, places)
    while places < _MOST_PLACES and any(shown.compare(edge) != exact.compare(edge) for edge in limits):
        places += 1
        shown = round_half_up(exact, places)
    return f"{shown or shown.copy_abs():,f}".replace("-", "−")


def number(value: float | Decimal | None, places: int = 4, edges: Iterable[float | Decimal] = ()) -> str:
    """Like `figure`, without trailing zeros: 9, 9.25, 14.4583."""
    text = figure(value, places, edges)
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(share: float | Decimal | None, places: int = 0, edges: Iterable[float | Decimal] = ()) -> str:
    """A share as a percentage. It is never rounded to 0% or 100%: 0.999 is 99.9%."""
    if share is None:
        return UNKNOWN
    return figure(settled(share) * 100, places, [0, 100, *(settled(edge) * 100 for edge in edges)]) + "%"


def interval(estimate: Estimate, places: int = 2, edges: Iterable[float | Decimal] = ()) -> str:
    """The interval of a coefficient, as "0.45 to 0.92"; empty where there is none."""
    if estimate.low is None or estimate.high is None:
        return ""
    edges = tuple(edges)
    return f"{figure(estimate.low, places, edges)} to {figure(estimate.high, places, edges)}"


def percent_interval(estimate: Estimate, places: int = 0) -> str:
    """The interval of a rate, as "60% to 98%"; empty where there is none."""
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{percent(estimate.low, places)} to {percent(estimate.high, places)}"


def dollars(usd: float | Decimal | None) -> str:
    """An amount with two decimals, or four below a dollar. A non-zero amount is never rounded to $0."""
    if usd is None:
        return UNKNOWN
    amount = settled(usd)
    sign = "−" if amount < 0 else ""
    return f"{sign}${figure(abs(amount), 4 if 0 < abs(amount) < 1 else 2, [0])}"


def spent(spend: Spend) -> str:
    return dollars(spend.usd) if spend.complete or spend.usd is None else f"at least {dollars(spend.usd)}"


def counted(count: int, one: str, many: str | None = None) -> str:
    """A count with its noun: "1 item", "1,200 items"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(words: Iterable[str], last: str = "and", most: int | None = None) -> str:
    """Join words as "a, b and c". With more than `most` words, cut the list: "a, b and 7 more"."""
    parts = list(words)
    if most is not None and len(parts) > most + 1:
        parts = [*parts[:most], f"{len(parts) - most:,} more"]
    return f"{', '.join(parts[:-1])} {last} {parts[-1]}" if len(parts) > 1 else "".join(parts)
