"""The usual cells. Each shows a missing value as a word, never as 0 or a blank."""

from collections.abc import Iterable
from decimal import Decimal

from site_builder.auditors import Identity
from site_builder.core import phrasing
from site_builder.core.values import Estimate, Spend
from site_builder.site.addresses import auditor_page
from site_builder.site.table import Cell, Tone

Edges = Iterable[float | Decimal]


def absent(word: str = phrasing.UNKNOWN, why: str = "") -> Cell:
    return Cell(word, note=why, absent=True)


def count(value: int | None) -> Cell:
    return absent() if value is None else Cell(f"{value:,}", value)


def number(value: float | Decimal | None, places: int = 4, edges: Edges = ()) -> Cell:
    """A number without trailing zeros."""
    return absent() if value is None else Cell(phrasing.number(value, places, edges), value)


def figure(value: float | Decimal | None, places: int = 2, edges: Edges = ()) -> Cell:
    """A number to a fixed number of decimals."""
    return absent() if value is None else Cell(phrasing.figure(value, places, edges), value)


def coefficient(estimate: Estimate, places: int = 4, edges: Edges = ()) -> Cell:
    """A kappa or the like, over its interval."""
    if estimate.value is None:
        return _undefined(estimate)
    edges = tuple(edges)
    text = phrasing.figure(estimate.value, places, edges)
    return Cell(text, estimate.value, phrasing.interval(estimate, 2, edges), estimate=estimate)


def rate(estimate: Estimate) -> Cell:
    """A share as "90% (9/10)", over its interval."""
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
    """For a column with an axis."""
    return Cell("", estimate.value if estimate else None, estimate=estimate)


def spend(spent: Spend) -> Cell:
    if spent.usd is None:
        return absent()
    # A lower bound is downloaded as words, so that nobody adds it up as a total.
    return Cell(phrasing.spent(spent), spent.usd if spent.complete else None)


def milliseconds(value: float | None) -> Cell:
    return absent() if value is None else Cell(f"{phrasing.figure(value, 0, [0])} ms", value)


def status(word: str, tone: Tone, note: str = "") -> Cell:
    return Cell(word, note=note, tone=tone)


def auditor(identity: Identity, marks: Iterable[str] = ()) -> Cell:
    shown = (*(["demonstration"] if identity.demonstration else []), *marks)
    return Cell(identity.name, path=auditor_page(identity.id), marks=tuple(dict.fromkeys(shown)))
