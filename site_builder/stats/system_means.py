"""Each system's mean score, from its labelled items alone or corrected with a judge's scores on all items."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats, total
from site_builder.stats.clusters import design_effect, subset
from site_builder.stats.mean_scores import score_interval
from site_builder.stats.system_fit import SystemFit, cluster_products, deviations, t_estimate, with_variances

# A judge that made no error on a few labels is not flawless, so its variance counts this many unseen errors.
_UNSEEN_ERRORS = 1.5
# With fewer labels than this, a system's weight on the judge cannot be tuned, and is 0.
_MIN_LABELS = 8


class _Mean(NamedTuple):
    """One system's score. `terms` is each item's contribution to its error; `variance` ignores clustering."""

    score: Estimate
    terms: Floats
    variance: float = 0
    effect: float = 1
    degrees: int = 0


def system_means(
    system: Codes,
    outcome: Floats,
    count: int,
    *,
    shares: bool,
    clusters: Codes | None = None,
    predicted: Floats | None = None,
) -> SystemFit:
    """The systems' means or, with `predicted`, their PPI++ estimates (Angelopoulos, Duchi and Zrnic, 2023).

    Systems that share clusters, as when they answer the same questions, get correlated scores, which makes
    their differences paired.

    Args:
        system: Each item's system code.
        outcome: Each item's score, or NaN. With `predicted`, the items that have a score must be a random
            sample of each system's items.
        count: The number of systems.
        shares: Whether the scores are pass rates, which get Wilson's interval. Others get a t interval.
        clusters: Each item's cluster code, or None for independent items.
        predicted: A judge's score of each item, or NaN.
    """
    known = ~np.isnan(outcome)
    deviation = np.zeros(len(system)) if predicted is None else deviations(predicted, system)
    by_system = np.split(np.argsort(system, kind="stable"), np.cumsum(np.bincount(system, None, count))[:-1])
    if predicted is None:
        by_system = [own[known[own]] for own in by_system]
    means = [_mean(outcome[own], deviation[own], subset(clusters, own), shares) for own in by_system]

    # As in Bonett and Price's interval, one more item keeps a width where all of a system's scores are equal.
    unseen = 1 if shares or not known.any() else float(outcome[known].var())
    labelled = np.bincount(system[known], minlength=count)
    padding = unseen / np.where(labelled, labelled, np.inf) ** 2
    covariance = np.diag(np.array([mean.variance * mean.effect for mean in means]) + padding)
    if clusters is not None:
        items, terms = np.concatenate(by_system), np.concatenate([mean.terms for mean in means])
        products = cluster_products(clusters[items], system[items], terms, count)
        # What the items do not show of a variance is not shared between systems.
        unshared = np.array([max(mean.variance - mean.terms @ mean.terms, 0) for mean in means]) + padding
        covariance = with_variances(products + np.diag(unshared), np.diag(covariance))
    fit = SystemFit(tuple(m.score for m in means), covariance, np.array([m.degrees for m in means]))
    return fit if clusters is None else fit.with_cluster_degrees(clusters[known], system[known])


def _mean(outcome: Floats, deviation: Floats, clusters: Codes | None, shares: bool) -> _Mean:
    """One system's mean of `outcome - weight * deviation` over its labelled items."""
    known = ~np.isnan(outcome)
    n, size = int(known.sum()), len(outcome)
    if not n:
        return _Mean(Estimate.undefined("none of its items has a usable label", size), np.zeros(size))
    plain = total(outcome[known]) / n
    y, d = outcome[known] - plain, deviation[known] - deviation[known].mean()
    spread = float(y @ y)
    unseen = _UNSEEN_ERRORS * (1 if shares else 4 * spread / n)
    tuned = _MIN_LABELS <= n < size and spread > 1e-12
    weight = min(max(float(y @ d) / (float(d @ d) + unseen), 0), 1) if tuned else 0
    value = plain - weight * float(deviation[known].mean())

    terms = weight * deviation / size
    terms[known] += (y - weight * d) / n
    degrees = n - 1 - (weight > 0)
    variance = float(terms @ terms) * n / max(degrees, 1) + unseen * (weight / n) ** 2 * (1 - n / size)
    weights = np.where(known, 1 / n, weight / size)
    influence = terms / np.where(weights, weights, 1)
    effect = design_effect(influence, clusters, weights=None if n == size else weights)
    if not shares:
        score = t_estimate(value, math.sqrt(variance * effect), degrees, size)
    else:
        # The variance as a share of a coin's, which is 1 for plain passes and fails. Where the scores are
        # averages of several votes, it is shrunk towards 1 as in `bounded_mean`.
        most = plain * (1 - plain)
        dispersion = (spread / most + 2) / (n + 2) if most > 1e-12 else 1
        gain = variance * n * (n - 1) / spread if weight else 1
        score = score_interval(round(min(max(value, 0), 1), 12), size, dispersion * gain * effect / n)
    return _Mean(score, terms, variance, effect, degrees)
