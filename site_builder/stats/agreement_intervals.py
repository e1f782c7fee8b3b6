"""95% intervals for agreement coefficients, shared by the pair and panel statistics.

Large samples get a symmetric interval from a standard error. Small or skewed samples get percentiles of
seeded Dirichlet draws over the observed counts: the Bayesian bootstrap (Rubin, 1981), with a prior of one
pseudo-item for outcomes that were not observed. Draws are kept as unnormalised gamma weights, so those of the
data and of the pseudo-item can be cached separately and added. With clusters, the counts are divided by the
design effect.

docs/methods/agreement.md gives the rules and the measured coverage.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats

MANY_ITEMS = 1000
MANY_LABELS = 20
# With fewer items of some kind than this, the sampling distribution is too skewed for a symmetric interval.
MIN_EVENT_COUNT = 30
# An upper bound on the weight of half a pseudo-item: the 97.5th percentile of Gamma(½).
UNSEEN_ITEMS = 2.512
_MIN_WIDTH = 1e-6

Bounds = tuple[float, float]

DRAWS = 2000
_TAIL = DRAWS // 40
_PIECES = 5


class SampleCounts(NamedTuple):
    """The counts that decide which kind of interval a coefficient gets.

    `labels` is the number of labels in use. `rarest` is the smallest of these counts: the items with
    disagreement, and for each label the items with agreement on it. `effect` is the coefficient's design
    effect.
    """

    items: int
    labels: int
    rarest: int
    effect: float = 1

    @property
    def is_large(self) -> bool:
        """Whether a large-sample interval is valid without widening."""
        return self.items / self.effect >= MANY_ITEMS and self.rarest / self.effect >= MIN_EVENT_COUNT

    def use_dirichlet(self, max_labels: int) -> bool:
        """Whether to use Dirichlet draws: if the sample is not large and few enough labels are in use.

        The limit on labels is `max_labels` below `MANY_ITEMS` items, and `MANY_LABELS` otherwise.
        """
        return not self.is_large and self.labels <= (max_labels if self.items < MANY_ITEMS else MANY_LABELS)


def large_sample_bounds(
    value: float, half_width: float, sample_counts: SampleCounts, leverage: float = 1
) -> Bounds:
    """`value` ± `half_width`, widened for clusters, and for unobserved outcomes unless the sample is large.

    `leverage / n` is how much one more item with disagreement would lower the value.
    """
    effect = sample_counts.effect
    widening = 0 if sample_counts.is_large else UNSEEN_ITEMS * leverage * effect / sample_counts.items
    half_width = half_width * math.sqrt(effect) if math.isfinite(half_width) else math.inf
    return value - half_width - widening, value + half_width + widening * (1 - value)


@lru_cache(maxsize=8192)  # Among thousands of pairs with few items each, the same values recur.
def coefficient_estimate(value: float, n: int, bounds: Bounds | None, floor: float = -1) -> Estimate:
    """An `Estimate` of an agreement coefficient, rounded to 12 places to remove floating-point noise.

    The interval is adjusted to lie between `floor` and 1, contain the value, and have a non-zero width.
    """
    value = round(float(value), 12) + 0.0
    if bounds is None:
        return Estimate(value, n=n)
    low = min(max(min(bounds[0], value - _MIN_WIDTH), floor), value)
    high = min(max(bounds[1], value + _MIN_WIDTH), 1)
    return Estimate(value, round(low, 12) + 0.0, round(high, 12) + 0.0, n)


def pseudo_labels(used: Codes, size: int) -> Codes:
    """The labels of an ordered scale over which the pseudo-item is spread.

    These are all `size` labels or, on a long scale, the `used` labels and the two extremes.
    """
    return np.arange(size) if size <= MANY_LABELS else np.union1d(used, [0, size - 1])


def _generator(*stream: int) -> np.random.RandomState:
    # Unlike Generator's, RandomState's numbers are promised to stay the same in later versions of numpy.
    return np.random.RandomState(np.random.PCG64(stream))


@lru_cache(maxsize=1536)
def _gamma(index: int, count: int, effect: float) -> Floats:
    return _generator(1, index, count).standard_gamma(count / effect, DRAWS)


def gamma_weights(counts: Iterable[int], effect: float = 1) -> Floats:
    """Seeded Gamma(count / effect) draws, with a row per count and a column per draw."""
    return np.array([_gamma(index, count, effect) for index, count in enumerate(counts)])


def percentile_bounds(draws: Floats) -> tuple[float, float]:
    """The 2.5th percentile of `draws[0]` and the 97.5th of `draws[1]`, one row per half of the pseudo-item.

    They are rounded to six places, because later digits differ between processors. A draw is NaN (0/0) if all
    its weight falls on one label, which happens only with very few clusters. It counts as -1 for the lower
    bound and 1 for the upper.
    """
    lows, highs = np.fmax(draws[0], -1), np.fmin(draws[1], 1)
    low, high = np.partition(lows, _TAIL - 1)[_TAIL - 1], np.partition(highs, -_TAIL)[-_TAIL]
    return round(float(low), 6), round(float(high), 6)


@dataclass(frozen=True)
class PseudoItem:
    """Draws of the prior: half an item spread over disagreements, and half an item over agreements.

    The lower bound is drawn with the disagreeing half only, and the upper bound with the agreeing half only.
    With both halves in every draw the interval is too narrow: coverage is 84% for ten items with a rare
    label.

    In each draw almost all of the weight falls on a few cells, so stick-breaking represents it as a few
    pieces, at a cost independent of the number of labels. A piece has a `weight` and a cell (`first`,
    `second`). The arrays are indexed by half, piece and draw.
    """

    labels: int
    weight: Floats
    first: Codes
    second: Codes

    def at(self, by_cell: Floats) -> Floats:
        """Look up each piece's cell in a labels × labels matrix."""
        return by_cell.take(self.first * self.labels + self.second)

    def summed(self, per_piece: Floats | float) -> Floats:
        """The weighted sum of `per_piece` over the pieces, indexed by half and draw."""
        sums: Floats = (self.weight * per_piece).sum(axis=1)
        return sums


@lru_cache(maxsize=32)
def pseudo_item(labels: int) -> PseudoItem:
    """The seeded pseudo-item for a scale of `labels` labels."""
    weight, where = _pieces()
    first = (where[0] * labels).astype(np.int64)
    other = (first[0] + 1 + (where[1, 0] * (labels - 1)).astype(np.int64)) % labels
    return PseudoItem(labels, weight, first, np.array([other, first[1]]))


@lru_cache(maxsize=2)
def pseudo_votes(labels: int, on_first: int, on_second: int) -> Floats:
    """The pseudo-item's weighted votes, indexed by half, label and draw.

    Each piece casts `on_first` votes for its first label and `on_second` votes for its second.
    """
    pseudo, sums = pseudo_item(labels), np.zeros(2 * labels * DRAWS)
    corner = np.arange(2).reshape(2, 1, 1) * labels * DRAWS + np.arange(DRAWS)
    for label, votes in (pseudo.first, on_first), (pseudo.second, on_second):
        np.add.at(sums, (corner + label * DRAWS).ravel(), (pseudo.weight * votes).ravel())
    return sums.reshape(2, labels, DRAWS)


@lru_cache(maxsize=1)
def _pieces() -> tuple[Floats, Floats]:
    """The stick-breaking weights of the pieces, and two uniform numbers per piece that choose its cell."""
    generator = _generator(2)
    kept = generator.random_sample((2, _PIECES, DRAWS)) ** 2  # The share left by a Beta(1, ½) break.
    kept[:, -1] = 0
    shares = -np.diff(np.cumprod(kept, axis=1), axis=1, prepend=1)
    return shares * generator.standard_gamma(0.5, (2, 1, DRAWS)), generator.random_sample((2, *kept.shape))


def summed_products(first: Floats, second: Floats) -> Floats:
    """The dot product over labels of two arrays indexed by half, label and draw."""
    sums: Floats = np.einsum("hld,hld->hd", first, second)
    return sums
