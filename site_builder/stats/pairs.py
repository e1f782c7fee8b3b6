"""Agreement between two raters: the plain share, Cohen's kappa, weighted kappa and Gwet's AC1."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.crosstabs import Crosstabs, pairings
from site_builder.stats.distributions import Z95
from site_builder.stats.intervals import MANY_LABELS, Ends, Evidence, coefficient, large_sample
from site_builder.stats.pair_draws import Cells, nominal_ends, weighted_ends
from site_builder.stats.pair_figures import Figure, Figures, Margins
from site_builder.stats.rates import wilson
from site_builder.stats.scale import Scale, Weights

_NO_OVERLAP = "no item was answered by both"
_ONE_LABEL = "both gave one and the same label throughout, so chance alone would agree every time"
_NO_CHOICE = "the scale has only one label, so there is nothing to disagree on"
# Enough for a scale from 0 to 100. More values than this take more than 60 items.
_MOST_VALUES_TO_DRAW = 120


@dataclass(frozen=True, slots=True)
class PairAgreement:
    """Over the `n` items that both answered. A nominal scale has no `weighted_kappa`."""

    n: int
    agreement: Estimate
    kappa: Estimate
    ac1: Estimate
    weighted_kappa: Estimate | None


def no_overlap(scale: Scale) -> PairAgreement:
    nothing = Estimate.undefined(_NO_OVERLAP)
    return PairAgreement(0, nothing, nothing, nothing, nothing if scale.ordered else None)


def pair_agreement(
    first: Codes, second: Codes, scale: Scale, *, weights: Weights = "quadratic", intervals: bool = True
) -> PairAgreement:
    """From two raters' labels, item by item. A negative code is no vote."""
    scale.check(first)
    scale.check(second)
    tables = Crosstabs.of_pair(first, second, scale.size)
    return next(_agreements(tables, scale, weights, intervals), no_overlap(scale))


def every_pair(
    items: Codes,
    raters: Codes,
    labels: Codes,
    scale: Scale,
    *,
    weights: Weights = "quadratic",
    intervals: bool = True,
) -> dict[tuple[int, int], PairAgreement]:
    """Each two raters who share an item, the lower code first. A rater has at most one vote on an item."""
    scale.check(labels)
    return {
        (rater, partner): agreement
        for rater, partners, tables in pairings(items, raters, labels, scale.size)
        for partner, agreement in zip(
            partners.tolist(), _agreements(tables, scale, weights, intervals), strict=True
        )
    }


def _agreements(
    tables: Crosstabs, scale: Scale, weights: Weights, intervals: bool
) -> Iterator[PairAgreement]:
    if not len(tables.count):
        return iter(())
    margins = Margins(tables, scale)
    return _with_intervals(margins, weights) if intervals else _without_intervals(margins, weights)


def _without_intervals(margins: Margins, weights: Weights) -> Iterator[PairAgreement]:
    """Column by column, since a crowd of raters makes a hundred thousand pairs."""
    sizes, scale = margins.n.tolist(), margins.scale

    def estimates(figures: Figures) -> list[Estimate]:
        return [
            coefficient(value, n, None) if expected else Estimate.undefined(_ONE_LABEL, n)
            for value, expected, n in zip(figures.values, figures.expected, sizes, strict=True)
        ]

    return map(
        PairAgreement,
        sizes,
        map(wilson, margins.agreeing.tolist(), sizes),
        estimates(margins.kappa("nominal")),
        estimates(margins.ac1()) if scale.size > 1 else [Estimate.undefined(_NO_CHOICE, n) for n in sizes],
        estimates(margins.kappa(weights)) if scale.ordered else repeat(None),
    )


def _with_intervals(margins: Margins, weights: Weights) -> Iterator[PairAgreement]:
    kappas, ac1s = margins.kappa("nominal"), margins.ac1()
    weighted = margins.kappa(weights) if margins.scale.ordered else None
    for index, evidence in enumerate(margins.evidence()):
        table = _Table(margins.tables, index, margins.scale, evidence)
        yield PairAgreement(
            evidence.items,
            wilson(margins.agreeing[index], evidence.items),
            *table.nominal(kappas[index], ac1s[index]),
            table.weighted(weighted[index], weights) if weighted else None,
        )


@dataclass
class _Table:
    """Gives the figures of one table in a batch their intervals."""

    batch: Crosstabs
    index: int
    scale: Scale
    evidence: Evidence

    def nominal(self, kappa: Figure, ac1: Figure) -> tuple[Estimate, Estimate]:
        n = self.evidence.items
        if self.scale.size == 1:
            return Estimate.undefined(_ONE_LABEL, n), Estimate.undefined(_NO_CHOICE, n)
        if self.evidence.wants_draws(MANY_LABELS):
            ends = nominal_ends(self._cells(), self.scale.size)
        else:
            ends = self._closed_form(kappa, 1 / kappa.expected), self._closed_form(ac1, 1 / ac1.expected)
        cohen = coefficient(kappa.value, n, ends[0]) if kappa.expected else Estimate.undefined(_ONE_LABEL, n)
        return cohen, coefficient(ac1.value, n, ends[1])

    def weighted(self, kappa: Figure, weights: Weights) -> Estimate:
        n = self.evidence.items
        if not kappa.expected:
            return Estimate.undefined(_ONE_LABEL, n)
        if self.evidence.wants_draws(_MOST_VALUES_TO_DRAW):
            return coefficient(kappa.value, n, weighted_ends(self._cells(), self.scale, weights))
        return coefficient(kappa.value, n, self._closed_form(kappa))

    def _closed_form(self, figure: Figure, leverage: float = 1) -> Ends:
        return large_sample(figure.value, Z95 * figure.error, self.evidence, leverage)

    def _cells(self) -> Cells:
        own = slice(*np.searchsorted(self.batch.table, [self.index, self.index + 1]))
        columns = (self.batch.first, self.batch.second, self.batch.count)
        return tuple(zip(*(column[own].tolist() for column in columns), strict=True))
