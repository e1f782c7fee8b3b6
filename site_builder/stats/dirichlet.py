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
_PIECES = 5


def _generator(*stream: int) -> np.random.RandomState:
    # Unlike Generator's, RandomState's numbers are promised to stay the same in later versions of numpy.
    return np.random.RandomState(np.random.PCG64(stream))


@lru_cache(maxsize=1536)
def _gamma(place: int, count: int) -> Floats:
    return _generator(1, place, count).standard_gamma(count, DRAWS)


def drawn_weights(counts: Iterable[int]) -> Floats:
    """A row for each count, a column for each draw."""
    return np.array([_gamma(place, count) for place, count in enumerate(counts)])


def drawn_ends(draws: Floats) -> tuple[float, float]:
    """The 95% interval from a figure's draws by half, to fewer digits than differ between processors."""
    low, high = np.partition(draws[0], _TAIL - 1)[_TAIL - 1], np.partition(draws[1], -_TAIL)[-_TAIL]
    return round(float(low), 6), round(float(high), 6)


@dataclass(frozen=True)
class PseudoItem:
    """Half an item spread over each two different labels, and half over agreement on each label.

    The lower end is drawn with the split half and the upper end with the agreeing half. Drawn with both, each
    end is held in by the other half, and ten items with a rare label are covered only 84% of the time.

    In any one draw nearly all of so little weight falls on a few cells. Stick-breaking finds those pieces, at
    a cost that does not grow with the labels. The arrays run by half, then piece, then draw.
    """

    labels: int
    weight: Floats
    first: Codes
    second: Codes

    def at(self, by_cell: Floats) -> Floats:
        """What a table of labels by labels holds for each piece."""
        return by_cell.take(self.first * self.labels + self.second)

    def summed(self, per_piece: Floats | float) -> Floats:
        """A quantity of each piece, weighted and summed by half and draw."""
        sums: Floats = (self.weight * per_piece).sum(axis=1)
        return sums


@lru_cache(maxsize=32)
def pseudo_item(labels: int) -> PseudoItem:
    weight, where = _pieces()
    first = (where[0] * labels).astype(np.int64)
    other = (first[0] + 1 + (where[1, 0] * (labels - 1)).astype(np.int64)) % labels
    return PseudoItem(labels, weight, first, np.array([other, first[1]]))


@lru_cache(maxsize=2)
def pseudo_votes(labels: int, on_first: int, on_second: int) -> Floats:
    """Its votes by half, label and draw, where a piece gives so many to each of its two labels."""
    pseudo, sums = pseudo_item(labels), np.zeros(2 * labels * DRAWS)
    corner = np.arange(2).reshape(2, 1, 1) * labels * DRAWS + np.arange(DRAWS)
    for label, votes in (pseudo.first, on_first), (pseudo.second, on_second):
        np.add.at(sums, (corner + label * DRAWS).ravel(), (pseudo.weight * votes).ravel())
    return sums.reshape(2, labels, DRAWS)


@lru_cache(maxsize=1)
def _pieces() -> tuple[Floats, Floats]:
    """The weights of the pieces, and two uniform numbers that place each."""
    generator = _generator(2)
    kept = generator.random_sample((2, _PIECES, DRAWS)) ** 2  # What a Beta(1, ½) break leaves.
    kept[:, -1] = 0
    shares = -np.diff(np.cumprod(kept, axis=1), axis=1, prepend=1)
    return shares * generator.standard_gamma(0.5, (2, 1, DRAWS)), generator.random_sample((2, *kept.shape))


def summed_products(first: Floats, second: Floats) -> Floats:
    """The products of two arrays by half, label and draw, summed over the labels."""
    sums: Floats = np.einsum("hld,hld->hd", first, second)
    return sums
