"""Agreement among any number of raters, with missing votes: Fleiss' kappa, AC1 and Krippendorff's alpha.

The public functions come first, then the point estimates with their jackknife, and the Dirichlet intervals.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, partial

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
from site_builder.stats.arrays import Codes, Floats, Numbers, sums_by, total
from site_builder.stats.clusters import design_effect
from site_builder.stats.crosstabs import Crosstabs
from site_builder.stats.distributions import t_quantile
from site_builder.stats.scale import Metric, Scale, distance_matrix, distance_sums
from site_builder.stats.vote_patterns import Patterns

_NO_OVERLAP = "no item has two usable votes"
_ONE_LABEL = "every vote gives the same label, so chance alone would agree every time"
_ONE_VALUE = "every vote that can be compared is the same, so chance alone would agree every time"
_NO_CHOICE = "the scale has only one label, so there is nothing to disagree on"
_NEGATIVE = "a ratio scale has no values below zero, but some votes are"
# These bound memory. Drawing needs arrays of patterns × labels, patterns × draws and labels × draws.
_MAX_DIRICHLET_PATTERNS = 1500
_MAX_DIRICHLET_VALUES = 1000


@dataclass(frozen=True)
class PanelAgreement:
    """A panel's agreement on the `n` items with at least two votes.

    `agreement` is the share of an item's pairs of votes that agree, averaged over those items.
    """

    n: int
    agreement: Estimate
    fleiss: Estimate
    ac1: Estimate
    alpha: Estimate


def panel_agreement(
    items: Codes, labels: Codes, scale: Scale, *, intervals: bool = True, clusters: Codes | None = None
) -> PanelAgreement:
    """Observed agreement, kappa (Fleiss, 1971), AC1 (Gwet, 2008) and alpha (Krippendorff, 2004) together.

    Args:
        items: The item code of each vote.
        labels: The label code of each vote. A negative code is a missing vote.
        scale: The scale of the labels.
        intervals: Whether to compute 95% intervals.
        clusters: The cluster code of each item, indexed by item code.
    """
    scale.check(labels)
    patterns = Patterns.of_votes(items, labels, scale.size, clusters)
    return PanelAgreement(
        patterns.n, *_nominal(patterns, scale, intervals), _alpha(patterns, scale, intervals)
    )


def fleiss_kappa(
    items: Codes, labels: Codes, scale: Scale, *, intervals: bool = True, clusters: Codes | None = None
) -> Estimate:
    """Fleiss' kappa (Fleiss, 1971), in Gwet's generalisation that allows missing votes.

    Args:
        items: The item code of each vote.
        labels: The label code of each vote. A negative code is a missing vote.
        scale: The scale of the labels.
        intervals: Whether to compute 95% intervals.
        clusters: The cluster code of each item, indexed by item code.
    """
    scale.check(labels)
    return _nominal(Patterns.of_votes(items, labels, scale.size, clusters), scale, intervals)[1]


def krippendorff_alpha(
    items: Codes, labels: Codes, scale: Scale, *, intervals: bool = True, clusters: Codes | None = None
) -> Estimate:
    """Krippendorff's alpha (Krippendorff, 2004), with the distance metric of the scale's level.

    Args:
        items: The item code of each vote.
        labels: The label code of each vote. A negative code is a missing vote.
        scale: The scale of the labels.
        intervals: Whether to compute 95% intervals.
        clusters: The cluster code of each item, indexed by item code.
    """
    scale.check(labels)
    return _alpha(Patterns.of_votes(items, labels, scale.size, clusters), scale, intervals)


def pair_alpha(
    first: Codes, second: Codes, scale: Scale, *, intervals: bool = True, clusters: Codes | None = None
) -> Estimate:
    """Krippendorff's alpha (Krippendorff, 2004) for two raters.

    Args:
        first: The first rater's label code for each item. A negative code is a missing vote.
        second: The second rater's codes for the same items.
        scale: The scale of the labels.
        intervals: Whether to compute a 95% interval.
        clusters: The cluster code of each item.
    """
    scale.check(first)
    scale.check(second)
    if clusters is not None:
        items = np.tile(np.arange(len(first)), 2)
        return krippendorff_alpha(items, np.r_[first, second], scale, intervals=intervals, clusters=clusters)
    return _alpha(Patterns.of_pair(Crosstabs.of_pair(first, second, scale.size)), scale, intervals)


def _nominal(patterns: Patterns, scale: Scale, intervals: bool) -> tuple[Estimate, Estimate, Estimate]:
    """Observed agreement, Fleiss' kappa and AC1."""
    n = patterns.n
    if n == 0:
        undefined = Estimate.undefined(_NO_OVERLAP)
        return undefined, undefined, undefined
    coefficients = agreement, fleiss, ac1 = _nominal_coefficients(patterns, scale.size)
    drawn = cache(partial(_nominal_bounds, patterns, max(scale.size, 2)))

    def bounds(position: int) -> Bounds | None:
        if not intervals:
            return None
        coefficient = coefficients[position]
        counts = _sample_counts(coefficient, patterns)
        if _use_dirichlet(patterns, counts, MANY_LABELS):
            return drawn(counts.effect)[position]
        return _jackknife_bounds(coefficient, patterns, counts, 1 / coefficient.expected)

    return (
        coefficient_estimate(agreement.value, n, bounds(0), floor=0),
        coefficient_estimate(fleiss.value, n, bounds(1))
        if len(patterns.used) > 1
        else Estimate.undefined(_ONE_LABEL, n),
        coefficient_estimate(ac1.value, n, bounds(2))
        if scale.size > 1
        else Estimate.undefined(_NO_CHOICE, n),
    )


def _alpha(patterns: Patterns, scale: Scale, intervals: bool) -> Estimate:
    n = patterns.n
    if n == 0:
        return Estimate.undefined(_NO_OVERLAP)
    patterns = patterns.pairable()
    if scale.level == "ratio" and scale.numbers[patterns.used].min() < 0:
        return Estimate.undefined(_NEGATIVE, n)
    alpha = _alpha_coefficient(patterns, scale)
    if not alpha.expected:
        return Estimate.undefined(_ONE_VALUE, n)
    if not intervals:
        return coefficient_estimate(alpha.value, n, None)
    counts = _sample_counts(alpha, patterns)
    if _use_dirichlet(patterns, counts, _MAX_DIRICHLET_VALUES if scale.ordered else MANY_LABELS):
        return coefficient_estimate(alpha.value, n, _alpha_bounds(patterns, scale, counts.effect))
    return coefficient_estimate(
        alpha.value, n, _jackknife_bounds(alpha, patterns, counts, 1 if scale.ordered else 1 / alpha.expected)
    )


def _sample_counts(coefficient: _Jackknifed, patterns: Patterns) -> SampleCounts:
    """The patterns' `SampleCounts`, with the coefficient's design effect over items with 2+ votes."""
    if patterns.clustered is None:
        return patterns.sample_counts
    pattern, clusters = patterns.clustered
    pairable = (patterns.sizes > 1)[pattern]
    influence = coefficient.replicates[pattern[pairable]]
    if not np.isfinite(influence).all():  # The value rests on one item.
        influence = np.zeros(len(influence))
    return patterns.sample_counts._replace(effect=design_effect(influence, clusters[pairable]))


def _use_dirichlet(patterns: Patterns, counts: SampleCounts, max_labels: int) -> bool:
    return counts.use_dirichlet(max_labels) and len(patterns.count) <= _MAX_DIRICHLET_PATTERNS


def _jackknife_bounds(
    coefficient: _Jackknifed, patterns: Patterns, counts: SampleCounts, leverage: float
) -> Bounds:
    half_width = t_quantile(0.975, max(patterns.n - 1, 1)) * coefficient.standard_error(patterns.count)
    return large_sample_bounds(coefficient.value, half_width, counts, leverage)


@dataclass(frozen=True)
class _Jackknifed:
    """A coefficient `1 - observed / expected` disagreement, with its leave-one-out replicates.

    The `_without` arrays hold, for each pattern, the two terms after removing one item with that pattern.
    """

    observed: float
    expected: float
    observed_without: Floats
    expected_without: Floats | float

    @property
    def value(self) -> float:
        return 1 - self.observed / self.expected

    @property
    @np.errstate(all="ignore")
    def replicates(self) -> Floats:
        """For each pattern, `1 - value` without one of its items."""
        return self.observed_without / self.expected_without

    @np.errstate(all="ignore")
    def standard_error(self, count: Codes) -> float:
        """The jackknife standard error. It is not finite if removing an item makes the value undefined."""
        ratios, n = self.replicates, int(count.sum())
        return math.sqrt((n - 1) / n * total(count * (ratios - total(count * ratios) / n) ** 2))


@np.errstate(all="ignore")
def _nominal_coefficients(patterns: Patterns, size: int) -> tuple[_Jackknifed, _Jackknifed, _Jackknifed]:
    """Observed agreement, Fleiss' kappa and AC1, on a scale of `size` labels.

    Following Gwet, an item with a single vote counts toward the label shares but not toward agreement.
    """
    count, sizes, pattern = patterns.count, patterns.sizes, patterns.pattern
    alike = np.bincount(pattern, patterns.votes**2)
    split = (sizes**2 - alike) / np.maximum(sizes * (sizes - 1), 1)
    all_split = total(count * split)
    observed, observed_without = all_split / patterns.n, (all_split - split) / (patterns.n - (sizes > 1))

    shares, items = patterns.votes / sizes[pattern], float(count.sum())
    by_label = sums_by(patterns.label, count[pattern] * shares, size)
    mixed = total(by_label * (items - by_label))
    lost = sums_by(pattern, shares * (2 * (items - by_label[patterns.label]) - (1 - shares)), len(count))
    spread, spread_without = mixed / items**2, (mixed - lost) / (items - 1) ** 2
    others = max(size - 1, 1)
    return (
        _Jackknifed(observed, 1, observed_without, 1),
        _Jackknifed(observed, spread, observed_without, spread_without),
        _Jackknifed(observed, 1 - spread / others, observed_without, 1 - spread_without / others),
    )


@np.errstate(all="ignore")
def _alpha_coefficient(patterns: Patterns, scale: Scale) -> _Jackknifed:
    """Krippendorff's alpha. Every pattern must have at least two votes."""
    count, sizes, pattern, used = patterns.count, patterns.sizes, patterns.pattern, patterns.used
    label = np.searchsorted(used, patterns.label)
    by_label = np.bincount(label, count[pattern] * patterns.votes).astype(np.int64)
    metric, position = _mid_ranks(by_label) if scale.level == "ordinal" else _alpha_metric(scale, used)

    inside = np.bincount(
        pattern, patterns.votes * distance_sums(metric, pattern, position[label], patterns.votes)
    )
    own = inside / (sizes - 1)
    within = total(count * own)
    to_all = distance_sums(metric, np.zeros_like(used), position, by_label)
    between = total(by_label * to_all)

    votes = int(by_label.sum())
    left = (votes - sizes).astype(float)
    within_without = within - own
    if scale.level == "ordinal":
        within_without -= _rank_shift_correction(patterns, label, position)
        between_without = _between_ranks_without(patterns, by_label[label], by_label)
    else:
        between_without = between - 2 * np.bincount(pattern, patterns.votes * to_all[label]) + inside
    return _Jackknifed(
        within / votes,
        between / (votes * (votes - 1)),
        within_without / left,
        between_without / (left * (left - 1)),
    )


def _alpha_metric(scale: Scale, labels: Codes) -> tuple[Metric, Numbers]:
    """Alpha's distance metric and the positions of `labels`, for a nominal, interval or ratio scale."""
    if scale.level == "nominal":
        return "nominal", labels
    if scale.level == "interval":
        return "quadratic", scale.positions[labels]
    return "ratio", np.maximum(scale.numbers[labels], 0) / 2  # Halved, so that no sum overflows.


def _mid_ranks(by_label: Codes) -> tuple[Metric, Numbers]:
    """Ordinal alpha's metric and positions: squared differences between mid-ranks."""
    return "quadratic", np.cumsum(by_label) - by_label / 2


def _rank_shift_correction(patterns: Patterns, label: Codes, ranks: Numbers) -> Floats:
    """For each pattern, how much within-item distance falls as ranks shift when one item is removed.

    Removing an item lowers the mid-ranks above its votes. This is the first-order effect on the other items.
    """
    pattern, votes, sizes = patterns.pattern, patterns.votes, patterns.sizes
    centres = np.bincount(pattern, votes * ranks[label]) / sizes
    factors = 4 * patterns.count * sizes / (sizes - 1)
    slopes = np.bincount(label, factors[pattern] * votes * (ranks[label] - centres[pattern]))
    above = np.cumsum(slopes[::-1])[::-1] - slopes / 2
    return np.bincount(pattern, votes * above[label]).astype(float)


def _between_ranks_without(patterns: Patterns, by_entry: Codes, by_label: Codes) -> Floats:
    """For each pattern, the summed squared differences between all mid-ranks after removing one item.

    For N votes with ties of sizes t, this sum is N(N³ - Σt³)/6.
    """
    ties, votes = by_entry.astype(float), patterns.votes
    lost = np.bincount(patterns.pattern, votes * (3 * ties * (ties - votes) + votes**2))
    left = (by_label.sum() - patterns.sizes).astype(float)
    between: Floats = left * (left**3 - total(by_label.astype(float) ** 3) + lost) / 6
    return between


class _Draws:
    """Dirichlet weights for a panel's patterns and for the pseudo-item.

    The pseudo-item has the mean number of votes per item. They are split evenly between two labels in its
    disagreeing half, and are unanimous in its agreeing half.
    """

    def __init__(self, patterns: Patterns, labels: Codes, effect: float) -> None:
        self.votes, self.sizes = patterns.dense(labels), patterns.sizes
        self.weights = gamma_weights(patterns.count.tolist(), effect)
        self.pseudo = pseudo_item(len(labels))
        self.pairable_votes = int((patterns.count * self.sizes)[self.sizes > 1].sum())
        self.panel_size = round(self.pairable_votes / patterns.n)
        larger, smaller = self.panel_size - self.panel_size // 2, self.panel_size // 2
        self.pseudo_votes, self.split_pairs = pseudo_votes(len(labels), larger, smaller), 2 * larger * smaller

    def within(self, distances: Floats) -> tuple[Floats, Floats]:
        """The summed distance between all pairs of votes in each pattern, and in each pseudo-item piece."""
        pieces = self.pseudo.at(self.split_pairs * distances)
        return ((self.votes @ distances) * self.votes).sum(axis=1), pieces

    def summed(self, per_pattern: Floats, per_piece: Floats | float) -> Floats:
        return per_pattern @ self.weights + self.pseudo.summed(per_piece)


@np.errstate(all="ignore")  # `percentile_bounds` deals with draws that are 0/0.
def _nominal_bounds(patterns: Patterns, size: int, effect: float) -> tuple[Bounds, Bounds, Bounds]:
    """The Dirichlet intervals of agreement, Fleiss' kappa and AC1, on a scale of `size` ≥ 2 labels."""
    labels = np.arange(min(size, MANY_LABELS))
    draws = _Draws(patterns.canonical(), labels, effect)
    sizes, panel_size = draws.sizes, draws.panel_size
    distances = distance_matrix("nominal", labels)
    seen, pieces = draws.within(distances)
    observed = draws.summed(
        seen / np.maximum(sizes * (sizes - 1), 1), pieces / (panel_size * (panel_size - 1))
    )
    observed /= draws.summed((sizes > 1).astype(float), 1)
    shares = (draws.votes.T / sizes) @ draws.weights + draws.pseudo_votes / panel_size
    spread = summed_products(shares, distances @ shares) / shares.sum(axis=1) ** 2
    fleiss, ac1 = 1 - observed / spread, 1 - observed / (1 - spread / (size - 1))
    return percentile_bounds(1 - observed), percentile_bounds(fleiss), percentile_bounds(ac1)


@np.errstate(all="ignore")
def _alpha_bounds(patterns: Patterns, scale: Scale, effect: float) -> Bounds:
    """The Dirichlet interval of Krippendorff's alpha. Every pattern must have at least two votes."""
    if scale.ordered:
        labels = pseudo_labels(patterns.used, scale.size)
    else:
        patterns, labels = patterns.canonical(), np.arange(min(scale.size, MANY_LABELS))
    draws = _Draws(patterns, labels, effect)
    by_label = draws.votes.T @ draws.weights + draws.pseudo_votes
    if scale.level == "ordinal":
        within, between = _ordinal_sums(draws, by_label)
    else:
        distances = distance_matrix(*_alpha_metric(scale, labels))
        seen, pieces = draws.within(distances)
        within = draws.summed(seen / (draws.sizes - 1), pieces / (draws.panel_size - 1))
        between = summed_products(by_label, distances @ by_label)
    return percentile_bounds(1 - (1 - 1 / draws.pairable_votes) * within * by_label.sum(axis=1) / between)


def _ordinal_sums(draws: _Draws, by_label: Floats) -> tuple[Floats, Floats]:
    """Ordinal alpha's within-item and overall distance sums in each draw.

    Mid-ranks differ between draws, so the sums are computed from moments instead of a distance matrix.
    """
    pseudo, votes = draws.pseudo, by_label.sum(axis=1)
    ranks = np.cumsum(by_label, axis=1)
    ranks -= (by_label + votes[:, np.newaxis]) / 2
    squares = ranks * ranks
    weights = draws.weights * (2 / (draws.sizes - 1))[:, np.newaxis]
    rank_sums = draws.votes @ ranks
    within = np.einsum("hld,ld->hd", squares, (draws.votes.T * draws.sizes) @ weights)
    within -= np.einsum("hpd,hpd,pd->hd", rank_sums, rank_sums, weights)
    gaps = np.take_along_axis(ranks, pseudo.first, 1) - np.take_along_axis(ranks, pseudo.second, 1)
    within += pseudo.summed(gaps**2) * (draws.split_pairs / (draws.panel_size - 1))
    return within, 2 * votes * summed_products(by_label, squares)
