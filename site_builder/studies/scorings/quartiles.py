"""The interquartile range of a few run totals, in exact decimals."""

from collections.abc import Sequence
from decimal import Decimal
from statistics import median

from site_builder.studies.scorings.settings import QuartileRule


def iqr(totals: Sequence[Decimal], rule: QuartileRule) -> Decimal:
    """`linear` interpolates as numpy does. `range` takes the medians of the halves, without the middle."""
    ordered, half = sorted(totals), len(totals) // 2
    if not half:
        return Decimal(0)
    if rule == "range":
        return median(ordered[-half:]) - median(ordered[:half])
    return _quartile(ordered, 3) - _quartile(ordered, 1)


def _quartile(ordered: Sequence[Decimal], which: int) -> Decimal:
    below, quarters = divmod(which * (len(ordered) - 1), 4)
    return ordered[below] + (ordered[below + 1] - ordered[below]) * quarters / 4
