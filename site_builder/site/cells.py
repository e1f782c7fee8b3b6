"""Constructors for common table cells. Each shows a missing value as a word, never as 0 or a blank."""

from collections.abc import Iterable
from decimal import Decimal

from site_builder.auditors import Identity
from site_builder.core import phrasing
from site_builder.core.values import Estimate, Spend
from site_builder.site.addresses import auditor_page
from site_builder.site.table import Cell, Tone

Edges = Iterable[float | Decimal]


def absent(word: str = phrasing.UNKNOWN, why: str = "") -> Cell:
    """A cell that shows `word` in place of a missing value, with `why` as its note."""
    return Cell(word, note=why, absent=True)


def count(value: int | None) -> Cell:
    return absent() if value is None else Cell(f"{value:,}", value)


def number(value: float | Decimal | None, places: int = 4, edges: Edges = ()) -> Cell:
    """A cell with `value` rounded to `places` decimals and trailing zeros removed, such as 9 or 9.25.

    `edges` are thresholds. More decimals are shown if rounding would put the value on or across a threshold.
    """
    return absent() if value is None else Cell(phrasing.number(value, places, edges), value)


def figure(value: float | Decimal | None, places: int = 2, edges: Edges = ()) -> Cell:
    """A cell with `value` rounded to `places` decimals, keeping trailing zeros. `edges` is as in `number`."""
    return absent() if value is None else Cell(phrasing.figure(value, places, edges), value)


def coefficient(estimate: Estimate, places: int = 4, edges: Edges = ()) -> Cell:
    """A coefficient such as kappa, with its interval on a second line."""
    if estimate.value is None:
        return _undefined(estimate)
    edges = tuple(edges)
    text = phrasing.figure(estimate.value, places, edges)
    return Cell(text, estimate.value, phrasing.interval(estimate, 2, edges), estimate=estimate)


def rate(estimate: Estimate) -> Cell:
    """A share, such as "90% (9/10)", with its interval on a second line."""
    if estimate.value is None:
        return _undefined(estimate)
    places = 1 if estimate.n > 100 else 0
    text = phrasing.percent(estimate.value, places)
    if estimate.hits is not None:
        text += f" ({estimate.hits:,}/{estimate.n:,})"
    return Cell(text, estimate.value, phrasing.percent_interval(estimate, places), estimate=estimate)


def _undefined(estimate: Estimate) -> Cell:
    return Cell("undefined", note=estimate.reason or "", absent=True, estimate=estimate)


def plot(estimate: Estimate | None) -> Cell:
    """A cell that is drawn as an interval plot. Its column must have an `axis`."""
    return Cell("", estimate.value if estimate else None, estimate=estimate)


def spend(spent: Spend) -> Cell:
    if spent.usd is None:
        return absent()
    # An incomplete spend goes into the CSV as text, so that nobody mistakes it for a total.
    return Cell(phrasing.spent(spent), spent.usd if spent.complete else None)


def milliseconds(value: float | None) -> Cell:
    return absent() if value is None else Cell(f"{phrasing.figure(value, 0, [0])} ms", value)


def status(word: str, tone: Tone, note: str = "") -> Cell:
    return Cell(word, note=note, tone=tone)


def auditor(identity: Identity, marks: Iterable[str] = ()) -> Cell:
    shown = (*(["demonstration"] if identity.demonstration else []), *marks)
    return Cell(identity.name, path=auditor_page(identity.id), marks=tuple(dict.fromkeys(shown)))
