"""Agreement between two raters: observed agreement, Cohen's kappa, weighted kappa and Gwet's AC1.

The public functions come first, then the point estimates with their standard errors, then the Dirichlet
intervals.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.agreement_intervals import (
    MANY_LABELS,
    Bounds,
    SampleCounts,
    coefficient_estimate,
    gamma_weights,
    large_sample_bounds,
    percentile_bounds,
    pseudo_item,
    pseudo_labels,
    pseudo_votes,
    summed_products,
)
from site_builder.stats.arrays import Codes, Floats, Numbers, run_starts, sums_by
from site_builder.stats.canonical import canonical
from site_builder.stats.clusters import design_effect, rate
from site_builder.stats.crosstabs import Crosstabs, pairwise_crosstabs
from site_builder.stats.distributions import Z95
from site_builder.stats.rates import wilson
from site_builder.stats.scale import Metric, Scale, Weights, distance, distance_matrix, distance_sums

_NO_OVERLAP = "no item was answered by both"
_ONE_LABEL = "both gave one and the same label throughout, so chance alone would agree every time"
_NO_CHOICE = "the scale has only one label, so there is nothing to disagree on"
# Covers a scale from 0 to 100. A pair that uses more distinct values has more than 60 items.
_MAX_DIRICHLET_VALUES = 120

# The non-empty cells of a contingency table, as (first rater's label, second rater's label, items).
Cells = tuple[tuple[int, int, int], ...]
# For each item of a single table, the index of its cell and the code of its cluster.
_Clustered = tuple[Codes, Codes]


@dataclass(frozen=True, slots=True)
class PairAgreement:
    """Two raters' agreement on the `n` items that both answered. `weighted_kappa` is None if nominal."""

    n: int
    agreement: Estimate
    kappa: Estimate
    ac1: Estimate
    weighted_kappa: Estimate | None


def no_overlap(scale: Scale) -> PairAgreement:
    """The result for two raters who share no item: every statistic is undefined."""
    undefined = Estimate.undefined(_NO_OVERLAP)
    return PairAgreement(0, undefined, undefined, undefined, undefined if scale.ordered else None)


def pair_agreement(
    first: Codes,
    second: Codes,
    scale: Scale,
    *,
    weights: Weights = "quadratic",
    intervals: bool = True,
    clusters: Codes | None = None,
) -> PairAgreement:
    """Observed agreement, kappa (Cohen, 1960), weighted kappa (Cohen, 1968) and AC1 (Gwet, 2008).

    Args:
        first: The first rater's label code for each item. A negative code is a missing vote.
        second: The second rater's codes for the same items.
        scale: The scale of the labels.
        weights: How weighted kappa penalises the distance between two labels.
        intervals: Whether to compute the coefficients' 95% intervals. Observed agreement always has Wilson's.
        clusters: The cluster code of each item.
    """
    scale.check(first)
    scale.check(second)
    tables = Crosstabs.of_pair(first, second, scale.size)
    if clusters is None or not len(tables.count):
        return next(_agreements(tables, scale, weights, intervals), no_overlap(scale))
    both = (first >= 0) & (second >= 0)
    first, second, clusters = first[both], second[both], clusters[both]
    cells = np.searchsorted(
        tables.first * scale.size + tables.second, first.astype(np.int64) * scale.size + second
    )
    margins = Margins(tables, scale)
    found = (
        _with_intervals(margins, weights, (cells, clusters))
        if intervals
        else _without_intervals(margins, weights)
    )
    return replace(next(found), agreement=rate(first == second, clusters))


def every_pair(
    items: Codes,
    raters: Codes,
    labels: Codes,
    scale: Scale,
    *,
    weights: Weights = "quadratic",
    intervals: bool = True,
    clusters: Codes | None = None,
    min_shared: int = 1,
) -> dict[tuple[int, int], PairAgreement]:
    """`pair_agreement` for each pair with at least `min_shared` items, keyed by (lower, higher) rater code.

    `items`, `raters` and `labels` have one entry per vote, with at most one vote per rater and item. The
    other arguments are those of `pair_agreement`, and `clusters` is indexed by item code. With clusters and
    without `intervals`, even observed agreement gets no interval, because that would take a pass over each
    pair's items.
    """
    scale.check(labels)
    pairs = {
        (rater, partner): agreement
        for rater, partners, tables in pairwise_crosstabs(items, raters, labels, scale.size, min_shared)
        for partner, agreement in zip(
            partners.tolist(),
            _agreements(tables, scale, weights, intervals and clusters is None),
            strict=True,
        )
    }
    if clusters is None:
        return pairs
    if not intervals:
        return {
            key: replace(pair, agreement=replace(pair.agreement, low=None, high=None))
            for key, pair in pairs.items()
        }
    voted, column = np.unique(items, return_inverse=True)
    grid = np.full((int(raters.max(initial=0)) + 1, len(voted)), -1, np.min_scalar_type(-scale.size - 1))
    grid[raters, column] = labels
    clusters = clusters[voted]
    return {
        (a, b): pair_agreement(grid[a], grid[b], scale, weights=weights, clusters=clusters) for a, b in pairs
    }


def _agreements(
    tables: Crosstabs, scale: Scale, weights: Weights, intervals: bool
) -> Iterator[PairAgreement]:
    if not len(tables.count):
        return iter(())
    margins = Margins(tables, scale)
    return _with_intervals(margins, weights) if intervals else _without_intervals(margins, weights)


def _without_intervals(margins: Margins, weights: Weights) -> Iterator[PairAgreement]:
    """Point estimates only, vectorised over tables because crowd data can have 100,000 pairs."""
    sizes, scale = margins.n.tolist(), margins.scale

    def estimates(coefficients: _Coefficients) -> list[Estimate]:
        return [
            coefficient_estimate(value, n, None) if expected else Estimate.undefined(_ONE_LABEL, n)
            for value, expected, n in zip(coefficients.values, coefficients.expected, sizes, strict=True)
        ]

    return map(
        PairAgreement,
        sizes,
        map(wilson, margins.agreeing.tolist(), sizes),
        estimates(margins.kappa("nominal")),
        estimates(margins.ac1()) if scale.size > 1 else [Estimate.undefined(_NO_CHOICE, n) for n in sizes],
        estimates(margins.kappa(weights)) if scale.ordered else repeat(None),
    )


def _with_intervals(
    margins: Margins, weights: Weights, clustered: _Clustered | None = None
) -> Iterator[PairAgreement]:
    kappas, ac1s = margins.kappa("nominal"), margins.ac1()
    weighted = margins.kappa(weights) if margins.scale.ordered else None
    for index, sample_counts in enumerate(margins.sample_counts()):
        table = _TableIntervals(margins.tables, index, margins.scale, sample_counts, clustered)
        yield PairAgreement(
            sample_counts.items,
            wilson(margins.agreeing[index], sample_counts.items),
            *table.nominal(kappas[index], ac1s[index]),
            table.weighted(weighted[index], weights) if weighted else None,
        )


@dataclass
class _TableIntervals:
    """Adds intervals to the coefficients of the table at `index` in a batch."""

    batch: Crosstabs
    index: int
    scale: Scale
    sample_counts: SampleCounts
    clustered: _Clustered | None

    def nominal(self, kappa: _Coefficient, ac1: _Coefficient) -> tuple[Estimate, Estimate]:
        n = self.sample_counts.items
        if self.scale.size == 1:
            return Estimate.undefined(_ONE_LABEL, n), Estimate.undefined(_NO_CHOICE, n)
        cohen = self._nominal(kappa, 0) if kappa.expected else Estimate.undefined(_ONE_LABEL, n)
        return cohen, self._nominal(ac1, 1)

    def _nominal(self, coefficient: _Coefficient, position: int) -> Estimate:
        """Kappa or AC1 with its interval. `position` indexes `_nominal_bounds`: 0 for kappa, 1 for AC1."""
        counts = self._counts(coefficient)
        if counts.use_dirichlet(MANY_LABELS):
            bounds = _nominal_bounds(self._canonical_cells, self.scale.size, counts.effect)[position]
        else:
            bounds = _closed_form(coefficient, counts, 1 / coefficient.expected)
        return coefficient_estimate(coefficient.value, counts.items, bounds)

    def weighted(self, kappa: _Coefficient, weights: Weights) -> Estimate:
        n = self.sample_counts.items
        if not kappa.expected:
            return Estimate.undefined(_ONE_LABEL, n)
        counts = self._counts(kappa)
        if counts.use_dirichlet(_MAX_DIRICHLET_VALUES):
            return coefficient_estimate(
                kappa.value, n, _weighted_bounds(self._cells(), self.scale, weights, counts.effect)
            )
        return coefficient_estimate(kappa.value, n, _closed_form(kappa, counts))

    def _counts(self, coefficient: _Coefficient) -> SampleCounts:
        if self.clustered is None:
            return self.sample_counts
        cells, clusters = self.clustered
        # Rounded, since a rater who gives one label throughout has an influence of 0 but for rounding error.
        influence = np.round(coefficient.influence, 10)[cells]
        return self.sample_counts._replace(effect=design_effect(influence, clusters))

    @cached_property
    def _canonical_cells(self) -> Cells:
        cells = self._cells()
        return min(_canonical_cells(cells), _canonical_cells(_transposed(cells)))

    def _cells(self) -> Cells:
        own = slice(*np.searchsorted(self.batch.table, [self.index, self.index + 1]))
        columns = (self.batch.first, self.batch.second, self.batch.count)
        return tuple(zip(*(column[own].tolist() for column in columns), strict=True))


def _closed_form(coefficient: _Coefficient, counts: SampleCounts, leverage: float = 1) -> Bounds:
    return large_sample_bounds(coefficient.value, Z95 * coefficient.standard_error, counts, leverage)


class _Coefficient(NamedTuple):
    """The `value` of `1 - observed / expected` disagreement. It is meaningless if `expected` is 0.

    `influence` is the first-order effect of one item in each cell of the batch.
    """

    value: float
    standard_error: float
    expected: float
    influence: Floats


class Margins:
    """The row, column and diagonal totals of a batch of non-empty tables, for the labels that each uses."""

    def __init__(self, tables: Crosstabs, scale: Scale) -> None:
        self.tables, self.scale = tables, scale
        keys = np.concatenate([tables.table * scale.size + side for side in (tables.first, tables.second)])
        used, indices = np.unique(keys, return_inverse=True)
        self.table, self.label = np.divmod(used, scale.size)
        self.first, self.second = np.split(indices, 2)
        self.rows = np.bincount(self.first, tables.count, len(used)).astype(np.int64)
        self.columns = np.bincount(self.second, tables.count, len(used)).astype(np.int64)
        agreeing = tables.count * (tables.first == tables.second)
        self.diagonal = np.bincount(self.first, agreeing, len(used)).astype(np.int64)
        self.n = self._over_labels(self.rows).astype(np.int64)
        self.agreeing = self._over_labels(self.diagonal).astype(np.int64)

    def sample_counts(self) -> list[SampleCounts]:
        rarest = np.minimum(
            np.minimum.reduceat(self.diagonal, run_starts(self.table)), self.n - self.agreeing
        )
        return list(map(SampleCounts, self.n.tolist(), np.bincount(self.table).tolist(), rarest.tolist()))

    def kappa(self, metric: Metric) -> _Coefficients:
        """Cohen's kappa, weighted unless `metric` is nominal.

        The standard error is that of Fleiss, Cohen and Everitt (1969).
        """
        position: Numbers = self.label if metric == "nominal" else self.scale.positions[self.label]
        to_columns = distance_sums(metric, self.table, position, self.columns)
        to_rows = distance_sums(metric, self.table, position, self.rows)
        expected = self._over_labels(self.rows * to_columns + self.columns * to_rows) / (2.0 * self.n**2)
        gradient = (to_columns[self.first] + to_rows[self.second]) / self.n[self.tables.table]
        return _Coefficients(
            self, distance(metric, position[self.first], position[self.second]), expected, gradient
        )

    def ac1(self) -> _Coefficients:
        """Gwet's AC1. Every label of the scale counts as a category, used or not."""
        shares = (self.rows + self.columns) / (2 * self.n[self.table])
        others = max(self.scale.size - 1, 1)
        expected = 1 - self._over_labels(shares * (1 - shares)) / others
        gradient = (shares[self.first] + shares[self.second]) / others
        return _Coefficients(self, distance("nominal", self.first, self.second), expected, gradient)

    def _over_labels(self, terms: Numbers) -> Floats:
        return sums_by(self.table, terms, self.tables.size)

    def mean_over_items(self, by_cell: Floats) -> Floats:
        return sums_by(self.tables.table, self.tables.count * by_cell, self.tables.size) / self.n


class _Coefficients:
    """One coefficient for each table of a batch. The slow standard errors are computed lazily.

    `distances` is each cell's disagreement, and `gradient` the derivative of `expected` with respect to the
    cell's share, up to a constant.
    """

    def __init__(self, margins: Margins, distances: Floats, expected: Floats, gradient: Floats) -> None:
        self._margins, self._distances, self._gradient = margins, distances, gradient
        self._divisor = np.where(expected > 0, expected, 1)
        self._ratio = margins.mean_over_items(distances) / self._divisor
        self.values: list[float] = (1 - self._ratio).tolist()
        self.expected: list[float] = expected.tolist()

    def __getitem__(self, table: int) -> _Coefficient:
        return _Coefficient(
            self.values[table], self._standard_errors[table], self.expected[table], self._influence
        )

    @cached_property
    def _influence(self) -> Floats:
        margins, table = self._margins, self._margins.tables.table
        influence: Floats = (self._ratio[table] * self._gradient - self._distances) / self._divisor[table]
        influence -= margins.mean_over_items(influence)[table]
        return influence

    @cached_property
    def _standard_errors(self) -> list[float]:
        """Each table's standard error, by the delta method."""
        margins = self._margins
        errors: list[float] = np.sqrt(margins.mean_over_items(self._influence**2) / margins.n).tolist()
        return errors


def _weighted_bounds(cells: Cells, scale: Scale, weights: Weights, effect: float) -> Bounds:
    """The Dirichlet interval of weighted kappa."""
    labels = pseudo_labels(np.array(cells)[:, :2], scale.size)
    index = {label: i for i, label in enumerate(labels.tolist())}
    cells = tuple((index[first], index[second], count) for first, second, count in cells)
    return _cached_weighted_bounds(
        min(cells, _transposed(cells)), weights, tuple(scale.positions[labels].tolist()), effect
    )


def _transposed(cells: Cells) -> Cells:
    return tuple(sorted((second, first, count) for first, second, count in cells))


def _canonical_cells(cells: Cells) -> Cells:
    """The cells with their labels renumbered, so that the labels' names cannot affect the draws."""
    form = canonical([(count, ((first, 0), (second, 1))) for first, second, count in cells])
    oriented = [
        (one, other, count) if side == 0 else (other, one, count) for count, ((one, side), (other, _)) in form
    ]
    return tuple(sorted(oriented))


@lru_cache(maxsize=4096)
@np.errstate(all="ignore")  # `percentile_bounds` deals with draws that are 0/0.
def _nominal_bounds(cells: Cells, size: int, effect: float) -> tuple[Bounds, Bounds]:
    """The Dirichlet intervals of Cohen's kappa and AC1, from canonical cells on `size` ≥ 2 labels."""
    labels = min(size, MANY_LABELS)
    rows, columns, observed = _drawn_sums(cells, "nominal", tuple(range(labels)), effect)
    items, both = rows.sum(axis=1), rows + columns
    kappa = 1 - observed * items / summed_products(rows, (1 - np.eye(labels)) @ columns)
    chance = (items - summed_products(both, both) / (4 * items)) / (size - 1)
    return percentile_bounds(kappa), percentile_bounds(1 - observed / (items - chance))


@lru_cache(maxsize=4096)
@np.errstate(all="ignore")
def _cached_weighted_bounds(
    cells: Cells, weights: Weights, positions: tuple[float, ...], effect: float
) -> Bounds:
    rows, columns, observed = _drawn_sums(cells, weights, positions, effect)
    distances = distance_matrix(weights, np.array(positions))
    return percentile_bounds(1 - observed * rows.sum(axis=1) / summed_products(rows, distances @ columns))


def _drawn_sums(
    cells: Cells, metric: Metric, positions: tuple[float, ...], effect: float
) -> tuple[Floats, Floats, Floats]:
    """For each draw: the row totals, the column totals, and the summed distance between the raters."""
    distances, pseudo_sums = _pseudo_sums(metric, positions)
    first, second, counts = np.array(cells).T
    one_hot = np.eye(len(positions))
    terms = np.concatenate([one_hot[:, first], one_hot[:, second], [distances[first, second]]])
    sums = terms @ gamma_weights(counts.tolist(), effect) + pseudo_sums
    return sums[:, : len(positions)], sums[:, len(positions) : -1], sums[:, -1]


@lru_cache(maxsize=8)
def _pseudo_sums(metric: Metric, positions: tuple[float, ...]) -> tuple[Floats, Floats]:
    """The distance matrix, and the pseudo-item's contribution to the three results of `_drawn_sums`."""
    distances, pseudo = distance_matrix(metric, np.array(positions)), pseudo_item(len(positions))
    summed = pseudo.summed(pseudo.at(distances))[:, np.newaxis]
    rows, columns = pseudo_votes(pseudo.labels, 1, 0), pseudo_votes(pseudo.labels, 0, 1)
    return distances, np.concatenate([rows, columns, summed], axis=1)
