"""Seeded draws from a Dirichlet over what was seen, plus one pseudo-item for what was not.

A draw is left as gamma weights, which add: the data and the pseudo-item are drawn apart, and kept for reuse.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from site_builder.stats.arrays import Codes, Floats

DRAWS = 2000
_TAIL = DRAWS // 40
_PIECES = 6


def _generator(*stream: int) -> np.random.RandomState:
    # Unlike Generator's, RandomState's numbers are promised to stay the same in later versions of numpy.
    return np.random.RandomState(np.random.PCG64(stream))


@lru_cache(maxsize=1536)
def _gamma(place: int, count: int) -> Floats:
    return _generator(1, place, count).standard_gamma(count, DRAWS)


def drawn_weights(counts: Iterable[int]) -> Floats:
    """A row for each count, a column for each draw."""
    return np.array([_gamma(place, count) for place, count in enumerate(counts)])


def middle(draws: Floats) -> tuple[float, float]:
    """The range of the middle 95% of the draws, to fewer digits than differ between processors."""
    ordered = np.sort(draws)
    return round(float(ordered[_TAIL - 1]), 6), round(float(ordered[-_TAIL]), 6)


@dataclass(frozen=True)
class PseudoItem:
    """Half an item spread over agreement on each label, and half over each two different labels.

    In any one draw nearly all of so little weight falls on a few cells. Stick-breaking finds those
    pieces, at a cost that does not grow with the labels. A row is a piece, a column a draw.
    """

    labels: int
    weight: Floats
    first: Codes
    second: Codes

    def by_label(self, on_first: Floats | float, on_second: Floats | float) -> Floats:
        """The weight on each label in each draw, where a piece puts so much on each of its two labels."""
        places = np.concatenate([self.first, self.second]) * DRAWS + np.arange(DRAWS)
        weights = np.concatenate([self.weight * on_first, self.weight * on_second])
        sums = np.bincount(places.ravel(), weights.ravel(), self.labels * DRAWS)
        return sums.astype(float, copy=False).reshape(self.labels, DRAWS)

    def summed(self, per_piece: Floats | float) -> Floats:
        """A quantity of each piece, weighted and summed in each draw."""
        sums: Floats = (self.weight * per_piece).sum(axis=0)
        return sums


@lru_cache(maxsize=32)
def pseudo_item(labels: int) -> PseudoItem:
    weight, where = _pieces()
    first = (where[0] * labels).astype(np.int64)
    second = (first + 1 + (where[1] * (labels - 1)).astype(np.int64)) % labels
    second[:_PIECES] = first[:_PIECES]
    return PseudoItem(labels, weight, first, second)


@lru_cache(maxsize=1)
def _pieces() -> tuple[Floats, Floats]:
    """The weights of the agreeing pieces, then of the split ones; and uniform numbers that place them."""
    generator = _generator(2)
    kept = generator.random_sample((2, _PIECES, DRAWS)) ** 2  # What a Beta(1, ½) break leaves.
    kept[:, -1] = 0
    shares = -np.diff(np.cumprod(kept, axis=1), axis=1, prepend=1)
    weight = shares * generator.standard_gamma(0.5, (2, 1, DRAWS))
    return weight.reshape(-1, DRAWS), generator.random_sample((2, 2 * _PIECES, DRAWS))
