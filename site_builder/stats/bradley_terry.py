"""Bradley-Terry strengths of systems that are compared in pairs, with sandwich errors."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.clusters import design_effect
from site_builder.stats.system_fit import SystemFit, cluster_products, deviations, t_estimate, with_variances

# Two systems that meet and are this far apart, in log odds, show that the likelihood has no maximum.
_DIVERGED = 20
_MAX_STEPS = 100
# With fewer labels than this, the weight on the judge cannot be tuned, and is 0.
_MIN_LABELS = 20
# Added to each system's squared residuals, so that one that always wins or always ties keeps a variance.
_UNSEEN = 0.5


@dataclass(frozen=True, eq=False)
class _Games:
    """Pairwise comparisons among `count` systems. `first` and `second` hold each pair's system codes."""

    first: Codes
    second: Codes
    count: int

    def table(self, terms: Floats | NDArray[np.bool_]) -> Floats:
        """The sum of `terms` for each first system (row) and second system (column)."""
        return np.bincount(self.pair, terms, self.count**2).reshape(self.count, self.count).astype(float)

    @property
    def pair(self) -> Codes:
        return self.first.astype(np.int64) * self.count + self.second

    def totals(self, terms: Floats | NDArray[np.bool_]) -> Floats:
        """The sum of `terms` over each system's comparisons, on either side."""
        table = self.table(terms)
        sums: Floats = table.sum(axis=0) + table.sum(axis=1)
        return sums


def win_chance(lead: float) -> float:
    """The chance of beating a system whose strength is lower by `lead`."""
    return (1 + math.tanh(lead / 2)) / 2


def bradley_terry(
    first: Codes,
    second: Codes,
    outcome: Floats,
    count: int,
    *,
    clusters: Codes | None = None,
    predicted: Floats | None = None,
) -> SystemFit:
    """The maximum-likelihood strengths of Bradley and Terry (1952), as natural logarithms with mean 0.

    Only the largest group of systems that comparisons connect gets strengths. If some of them never lose or
    never win against the rest, about one tie is added for each system.

    With `predicted` the fit is prediction-powered (Angelopoulos, Duchi and Zrnic, 2023). The loss is linear
    in the outcome, so each outcome is rectified by subtracting a tuned weight times (its prediction minus the
    mean prediction for that pair of systems). This is valid even if pairs are sampled at different rates.

    Args:
        first: The code of each comparison's first system.
        second: The code of its second system.
        outcome: 1 if the first won, ½ for a tie, 0 if it lost, or NaN.
        count: The number of systems.
        clusters: Each comparison's cluster code, or None for independent ones.
        predicted: A judge's outcome of each comparison, or NaN.
    """
    known = ~np.isnan(outcome) & (first != second)
    everyone = _Games(first, second, count)
    labelled = everyone.totals(known).astype(int)
    members = _largest_group(everyone.table(known))
    scores = [
        Estimate.undefined(
            "no comparison links it to the ranked systems" if n else "it is in no comparison with a label", n
        )
        for n in labelled.tolist()
    ]
    covariance, degrees = np.zeros((count, count)), np.zeros(count, dtype=int)
    if len(members) < 2:
        return SystemFit(tuple(scores), covariance, degrees)

    code = np.full(count, -1)
    code[members] = np.arange(len(members))
    used = (code[first] >= 0) & (code[second] >= 0) & (known if predicted is None else first != second)
    games = _Games(code[first[used]], code[second[used]], len(members))
    deviation = np.zeros(used.sum()) if predicted is None else deviations(predicted[used], games.pair)
    strengths, within, padded = _fit(
        games, outcome[used], deviation, None if clusters is None else clusters[used]
    )
    covariance[np.ix_(members, members)], degrees[members] = within, labelled[members] - 1
    sizes = games.totals(np.ones(len(games.first))).astype(int).tolist()
    for own, system in enumerate(members.tolist()):
        error = math.sqrt(within[own, own])
        scores[system] = t_estimate(float(strengths[own]), error, int(degrees[system]), sizes[own])
    fit = SystemFit(tuple(scores), covariance, degrees, padded)
    if clusters is None:
        return fit
    return fit.with_cluster_degrees(np.tile(clusters[known], 2), np.r_[first[known], second[known]])


def win_chances(lead: Estimate) -> Estimate:
    """`win_chance` of a strength or of a difference in strength, with its interval."""
    value, low, high = (None if x is None else win_chance(x) for x in (lead.value, lead.low, lead.high))
    return replace(lead, value=value, low=low, high=high)


def _largest_group(played: Floats) -> Codes:
    """The codes of the largest connected group of systems, or among equals the one with most comparisons."""
    linked = (played + played.T + np.eye(len(played))) > 0
    for _ in range(len(played).bit_length()):
        linked = linked.astype(float) @ linked > 0
    return np.flatnonzero(linked[np.lexsort((-(linked @ played.sum(axis=1)), -linked.sum(axis=1)))[0]])


def _fit(
    games: _Games, outcome: Floats, deviation: Floats, clusters: Codes | None
) -> tuple[Floats, Floats, bool]:
    """The strengths of connected systems, their covariance, and whether ties had to be added."""
    known = ~np.isnan(outcome)
    outcome, played, labelled = np.where(known, outcome, 0), games.table(known), games.totals(known)
    ties = np.zeros_like(played)

    def solve(weight: float) -> Floats | None:
        return _maximise(played + ties, games.table(known * (outcome - weight * deviation)) + ties / 2)

    def residuals(strengths: Floats) -> Floats:
        return known * (outcome - _chances(strengths)[games.first, games.second])

    while (strengths := solve(0)) is None:
        ties += played / np.minimum.outer(labelled, labelled)
    weight, squares = 0.0, float(deviation[known] @ deviation[known])
    if known.sum() >= _MIN_LABELS and not known.all():
        weight = min(max(float(residuals(strengths) @ deviation) / (squares + _UNSEEN), 0), 1)
    # Rectified wins can be negative for a system with few labels. The labels alone then stand.
    if weight and (corrected := solve(weight)) is not None:
        strengths = corrected
    else:
        weight = 0

    chances = _chances(strengths)
    information = chances * (1 - chances)
    inverse = np.linalg.inv(_laplacian((played + ties) * information) + 1 / games.count) - 1 / games.count
    # The share of its pair's comparisons that are labelled is a prediction's weight in the pair's mean.
    sampled = (played / np.maximum(games.table(np.ones(len(known))), 1))[games.first, games.second]
    leverage = information * (np.add.outer(np.diag(inverse), np.diag(inverse)) - 2 * inverse)
    terms = residuals(strengths) - weight * deviation * (known - sampled)
    terms /= np.sqrt(np.maximum(1 - known * leverage[games.first, games.second], 0.05))  # As in HC2.
    unseen = _laplacian(_UNSEEN * played / np.minimum.outer(labelled, labelled))
    covariance: Floats = inverse @ (_laplacian(games.table(terms**2)) + unseen) @ inverse
    if clusters is not None:
        weights, effects = np.where(known, 1, weight * sampled), []
        for row in inverse:
            lever = np.round(row[games.first] - row[games.second], 12)
            influence = np.sign(lever) * terms / np.where(weights, weights, 1)
            effects.append(design_effect(influence, clusters, weights=np.abs(lever) * weights))
        sides = np.r_[games.first, games.second]
        products = cluster_products(np.tile(clusters, 2), sides, np.r_[terms, -terms], games.count)
        covariance = with_variances(inverse @ (products + unseen) @ inverse, np.diag(covariance) * effects)
    return strengths, covariance, bool(ties.any())


def _maximise(played: Floats, won: Floats) -> Floats | None:
    """Find the maximum-likelihood strengths by Newton's method, or return None if it diverges.

    `played[i, j]` counts the comparisons with i first and j second, and `won[i, j]` those that i won.
    """
    strengths: Floats = np.zeros(len(played))
    for _ in range(_MAX_STEPS):
        chances = _chances(strengths)
        excess = won - played * chances
        # The constant fixes the mean, on which the likelihood does not depend.
        hessian = _laplacian(played * chances * (1 - chances)) + 1 / len(played)
        step = np.linalg.solve(hessian, excess.sum(axis=1) - excess.sum(axis=0))
        strengths += step / max(float(np.abs(step).max()) / 2, 1)
        if np.abs(np.subtract.outer(strengths, strengths)[played > 0]).max() > _DIVERGED:
            return None
        if np.abs(step).max() < 1e-8:
            return strengths - float(strengths.mean())
    return None


def _chances(strengths: Floats) -> Floats:
    """A matrix whose entry [i, j] is the probability that system i beats system j."""
    chances: Floats = (1 + np.tanh(np.subtract.outer(strengths, strengths) / 2)) / 2
    return chances


def _laplacian(weights: Floats) -> Floats:
    """The sum over pairs of weight · x xᵀ, where x is 1 for the first system and -1 for the second."""
    both = weights + weights.T
    laplacian: Floats = np.diag(both.sum(axis=1)) - both
    return laplacian
