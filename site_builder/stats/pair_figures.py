"""Kappa and AC1 with their closed-form standard errors, for a whole batch of tables at once."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from site_builder.stats.arrays import Floats, Numbers, run_starts, sums_by
from site_builder.stats.crosstabs import Crosstabs
from site_builder.stats.distances import Metric, distance, distance_sums
from site_builder.stats.intervals import Evidence
from site_builder.stats.scale import Scale


class Figure(NamedTuple):
    """A coefficient, `1 - observed / expected` disagreement. It means nothing where `expected` is 0."""

    value: float
    error: float
    expected: float


class Margins:
    """Each table's totals by label, for the labels that it uses. No table is empty."""

    def __init__(self, tables: Crosstabs, scale: Scale) -> None:
        self.tables, self.scale = tables, scale
        keys = np.concatenate([tables.table * scale.size + side for side in (tables.first, tables.second)])
        used, places = np.unique(keys, return_inverse=True)
        self.table, self.label = np.divmod(used, scale.size)
        self.first, self.second = np.split(places, 2)
        self.rows = np.bincount(self.first, tables.count, len(used)).astype(np.int64)
        self.columns = np.bincount(self.second, tables.count, len(used)).astype(np.int64)
        agreeing = tables.count * (tables.first == tables.second)
        self.diagonal = np.bincount(self.first, agreeing, len(used)).astype(np.int64)
        self.n = self._over_labels(self.rows).astype(np.int64)
        self.agreeing = self._over_labels(self.diagonal).astype(np.int64)

    def evidence(self) -> list[Evidence]:
        scarcest = np.minimum(
            np.minimum.reduceat(self.diagonal, run_starts(self.table)), self.n - self.agreeing
        )
        return list(map(Evidence, self.n.tolist(), np.bincount(self.table).tolist(), scarcest.tolist()))

    def kappa(self, metric: Metric) -> Figures:
        """Cohen's kappa; the error is that of Fleiss, Cohen and Everitt."""
        position: Numbers = self.label if metric == "nominal" else self.scale.positions[self.label]
        to_columns = distance_sums(metric, self.table, position, self.columns)
        to_rows = distance_sums(metric, self.table, position, self.rows)
        expected = self._over_labels(self.rows * to_columns + self.columns * to_rows) / (2.0 * self.n**2)
        pull = (to_columns[self.first] + to_rows[self.second]) / self.n[self.tables.table]
        return Figures(self, distance(metric, position[self.first], position[self.second]), expected, pull)

    def ac1(self) -> Figures:
        """Gwet's AC1, with the whole scale as its categories."""
        shares = (self.rows + self.columns) / (2 * self.n[self.table])
        others = max(self.scale.size - 1, 1)
        expected = 1 - self._over_labels(shares * (1 - shares)) / others
        pull = (shares[self.first] + shares[self.second]) / others
        return Figures(self, distance("nominal", self.first, self.second), expected, pull)

    def _over_labels(self, terms: Numbers) -> Floats:
        return sums_by(self.table, terms, self.tables.size)

    def mean_over_items(self, by_cell: Floats) -> Floats:
        return sums_by(self.tables.table, self.tables.count * by_cell, self.tables.size) / self.n


class Figures:
    """One coefficient of each table. The errors, which cost most, are worked out only when one is read.

    `apart` is each cell's disagreement, and `pull` how fast it raises `expected`, give or take a constant.
    """

    def __init__(self, margins: Margins, apart: Floats, expected: Floats, pull: Floats) -> None:
        self._margins, self._apart, self._pull = margins, apart, pull
        self._divisor = np.where(expected > 0, expected, 1)
        self._ratio = margins.mean_over_items(apart) / self._divisor
        self.values: list[float] = (1 - self._ratio).tolist()
        self.expected: list[float] = expected.tolist()

    def __getitem__(self, table: int) -> Figure:
        return Figure(self.values[table], self._errors[table], self.expected[table])

    @cached_property
    def _errors(self) -> list[float]:
        """By the delta method."""
        margins, table = self._margins, self._margins.tables.table
        influence = (self._ratio[table] * self._pull - self._apart) / self._divisor[table]
        influence -= margins.mean_over_items(influence)[table]
        errors: list[float] = np.sqrt(margins.mean_over_items(influence**2) / margins.n).tolist()
        return errors
