"""Systems' scores with their covariance, and what follows from it: differences, ranks and Kendall's tau."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.distributions import Z95, t_cdf, t_quantile
from site_builder.stats.rank_ranges import RankRange
from site_builder.stats.significance import holm

MIN_SYSTEMS_FOR_TAU = 3

_ALPHA = 0.05
# More degrees of freedom than this hardly change a p-value, and make it slow.
_MAX_DEGREES = 1000
# The most numbers to hold in one temporary array.
_BLOCK = 2_000_000


@dataclass(frozen=True, eq=False)
class SystemFit:
    """A score for each system code, from `system_means` or `bradley_terry`.

    Attributes:
        covariance: Of the scores, with zeros for a system that has none.
        degrees: The degrees of freedom of each score's variance. 0 if the variance is unknown.
        padded: Whether ties were added to keep Bradley-Terry strengths finite.
    """

    scores: tuple[Estimate, ...]
    covariance: Floats
    degrees: Codes
    padded: bool = False

    @cached_property
    def values(self) -> Floats:
        """The scores' values, with NaN for a system that has none."""
        return np.array([np.nan if score.value is None else score.value for score in self.scores])

    @cached_property
    def leads(self) -> Floats:
        """The matrix of score differences: entry (i, j) is system i's score minus system j's."""
        return np.round(self.values[:, np.newaxis] - self.values, 10)

    @cached_property
    def ahead(self) -> NDArray[np.bool_]:
        """Whether the row's system is above the column's, by t tests at 5% under Holm's (1979) correction."""
        scored = np.count_nonzero(~np.isnan(self.values))
        degrees = np.minimum.outer(self.degrees, self.degrees).clip(max=_MAX_DEGREES)
        above, below = np.nonzero((self.leads > Z95 * self._errors) & (degrees > 0))
        ratios = self.leads[above, below] / np.maximum(self._errors[above, below], 1e-12)
        p_values = [2 * t_cdf(-t, df) for t, df in zip(ratios, degrees[above, below].tolist(), strict=True)]
        hopeless = [1.0] * (math.comb(int(scored), 2) - len(p_values))
        ahead = np.zeros(self.leads.shape, dtype=bool)
        ahead[above, below] = np.array(holm([*p_values, *hopeless])[: len(p_values)]) <= _ALPHA
        return ahead

    @cached_property
    def ranks(self) -> tuple[RankRange | None, ...]:
        """Each system's rank (1 is highest), with the range of ranks that the tests in `ahead` allow."""
        scored = ~np.isnan(self.values)
        ranks, lows = 1 + (self.leads > 0).sum(axis=0), 1 + self.ahead.sum(axis=0)
        highs = scored.sum() - self.ahead.sum(axis=1)
        return tuple(
            RankRange(int(rank), int(low), int(high)) if has_score else None
            for rank, low, high, has_score in zip(ranks, lows, highs, scored, strict=True)
        )

    def difference(self, first: int, second: int) -> Estimate:
        """System `first`'s score minus `second`'s, with a 95% t interval and the smaller of their two n.

        Both systems must have a score.
        """
        value, n = float(self.leads[first, second]), min(self.scores[first].n, self.scores[second].n)
        degrees = int(min(self.degrees[first], self.degrees[second], _MAX_DEGREES))
        return t_estimate(value, float(self._errors[first, second]), degrees, n)

    def with_cluster_degrees(self, clusters: Codes, system: Codes) -> SystemFit:
        """The fit with each system's degrees of freedom capped at its number of clusters minus 1.

        The design effect already allows for few clusters, so the covariance is scaled down to keep the 95%
        intervals the same. Tests at stricter levels then get the t distribution's heavier tails.
        """
        count = len(self.scores)
        seen = np.bincount(np.unique(clusters.astype(np.int64) * count + system) % count, minlength=count)
        degrees = np.minimum(self.degrees, np.maximum(seen - 1, 0))
        factors = [
            t_quantile(0.975, before) / t_quantile(0.975, after) if after else 1
            for before, after in zip(self.degrees.tolist(), degrees.tolist(), strict=True)
        ]
        return replace(self, covariance=self.covariance * np.outer(factors, factors), degrees=degrees)

    @cached_property
    def _errors(self) -> Floats:
        """The standard error of each of `leads`."""
        variances = np.diag(self.covariance)
        return np.sqrt(np.maximum(variances[:, np.newaxis] + variances - 2 * self.covariance, 0))


def t_estimate(value: float, error: float, degrees: int, n: int) -> Estimate:
    """A value with its 95% t interval, or with none if its standard `error` is 0 or has no `degrees`."""
    if degrees < 1 or error < 1e-12:
        return Estimate(round(value, 10) + 0.0, n=n)
    half_width = t_quantile(0.975, degrees) * error
    return Estimate(round(value, 10) + 0.0, round(value - half_width, 10), round(value + half_width, 10), n)


def cluster_products(clusters: Codes, system: Codes, terms: Floats, count: int) -> Floats:
    """The middle of a cluster-robust sandwich (Liang and Zeger, 1986), for `count` systems.

    Each of `terms` belongs to one cluster and one system. They are summed by both, and the outer products
    of the clusters' sums are added up.
    """
    products, rows = np.zeros((count, count)), min(_BLOCK // count, int(clusters.max(initial=0)) + 1)
    block, row = np.divmod(clusters, rows)
    for index in range(block.max(initial=0) + 1):
        own = block == index
        sums = np.bincount(row[own] * count + system[own], terms[own], rows * count).reshape(rows, count)
        products += sums.T @ sums
    return products


def with_variances(covariance: Floats, variances: Floats) -> Floats:
    """The covariance that has the same correlations, and these `variances`."""
    own = np.diag(covariance)
    factors = np.sqrt(variances / np.where(own > 0, own, np.inf))
    scaled: Floats = covariance * np.outer(factors, factors)
    return scaled


def deviations(predicted: Floats, group: Codes) -> Floats:
    """Each prediction minus the mean of its group's. It is 0 where the prediction is NaN."""
    known = ~np.isnan(predicted)
    means = np.bincount(group, np.where(known, predicted, 0)) / np.maximum(np.bincount(group, known), 1)
    return np.where(known, predicted - means[group], 0)


def kendall_tau(first: SystemFit, second: SystemFit) -> Estimate:
    """Kendall's (1945) tau-b between two fits' scores, on the systems that have both.

    The interval is a parametric bootstrap: both sets of scores are drawn again from their covariances. Noise
    mostly lowers tau, so the interval is made symmetric, and its upper end is raised by the amount that the
    draws' mean falls below the observed tau.
    """
    shared = np.flatnonzero(~np.isnan(first.values + second.values))
    n = len(shared)
    if n < MIN_SYSTEMS_FOR_TAU:
        return Estimate.undefined(f"it takes {MIN_SYSTEMS_FOR_TAU} systems that both have scored", n)
    above, below = np.triu_indices(n, 1)
    rng, draws = np.random.default_rng(0), min(max(_BLOCK // len(above), 100), 1000)

    def signs(fit: SystemFit) -> Floats:
        """The sign of each pair's score difference. Row 0 is observed, and the others are bootstrap draws."""
        variances, axes = np.linalg.eigh(fit.covariance[np.ix_(shared, shared)])
        root = (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
        scores = fit.values[shared] + np.r_[np.zeros((1, n)), rng.standard_normal((draws, n)) @ root]
        found: Floats = np.sign(np.round(scores[:, above] - scores[:, below], 10))
        return found

    x, y = signs(first), signs(second)
    if not x[0].any() or not y[0].any():
        return Estimate.undefined("one of the two gives every system the same score", n)
    taus = (x * y).sum(axis=1) / np.sqrt(np.maximum(np.abs(x).sum(axis=1) * np.abs(y).sum(axis=1), 1))
    value = float(taus[0])
    half_width = float(np.abs(np.quantile(taus[1:], [0.025, 0.975]) - value).max())
    shortfall = max(value - float(taus[1:].mean()), 0)
    low, high = max(value - half_width, -1), min(value + half_width + shortfall, 1)
    return Estimate(round(value, 10), round(low, 10), round(high, 10), n)
