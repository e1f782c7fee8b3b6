"""Dirichlet intervals for one pair's table."""

from functools import lru_cache

import numpy as np

from site_builder.stats.arrays import Floats
from site_builder.stats.canonical import canonical
from site_builder.stats.dirichlet import drawn_weights, middle, pseudo_item
from site_builder.stats.distances import Metric, distance_matrix
from site_builder.stats.intervals import MANY_LABELS, Ends, pseudo_labels
from site_builder.stats.scale import Scale, Weights

# The first rater's label, the second's, and the number of items.
Cells = tuple[tuple[int, int, int], ...]


def nominal_ends(cells: Cells, size: int) -> tuple[Ends, Ends]:
    """The intervals of Cohen's kappa and of AC1, on a scale of two labels or more."""
    return _nominal_ends(min(_renamed(cells), _renamed(_transposed(cells))), size)


def weighted_ends(cells: Cells, scale: Scale, weights: Weights) -> Ends:
    labels = pseudo_labels(np.array(cells)[:, :2], scale.size)
    place = {label: index for index, label in enumerate(labels.tolist())}
    cells = tuple((place[first], place[second], count) for first, second, count in cells)
    return _weighted_ends(min(cells, _transposed(cells)), weights, tuple(scale.positions[labels].tolist()))


def _transposed(cells: Cells) -> Cells:
    return tuple(sorted((second, first, count) for first, second, count in cells))


def _renamed(cells: Cells) -> Cells:
    form = canonical([(count, ((first, 0), (second, 1))) for first, second, count in cells])
    sides = [
        (one, other, count) if side == 0 else (other, one, count) for count, ((one, side), (other, _)) in form
    ]
    return tuple(sorted(sides))


@lru_cache(maxsize=4096)
def _nominal_ends(cells: Cells, size: int) -> tuple[Ends, Ends]:
    kappa, disagreement, rows, columns = _drawn(cells, "nominal", tuple(range(min(size, MANY_LABELS))))
    shares = (rows + columns) / 2
    chance = (1 - (shares * shares).sum(axis=0)) / (size - 1)
    return middle(kappa), middle(1 - disagreement / (1 - chance))


@lru_cache(maxsize=4096)
def _weighted_ends(cells: Cells, weights: Weights, positions: tuple[float, ...]) -> Ends:
    return middle(_drawn(cells, weights, positions)[0])


def _drawn(
    cells: Cells, metric: Metric, positions: tuple[float, ...]
) -> tuple[Floats, Floats, Floats, Floats]:
    """In each draw: kappa, the mean distance, and each rater's share of each label."""
    apart, pseudo_sums = _pseudo_sums(metric, positions)
    first, second, counts = np.array(cells).T
    one_hot = np.eye(len(positions))
    terms = np.vstack([one_hot[:, first], one_hot[:, second], apart[first, second]])
    sums = terms @ drawn_weights(counts.tolist())
    sums += pseudo_sums
    sums /= sums[: len(positions)].sum(axis=0)
    rows, columns, observed = sums[: len(positions)], sums[len(positions) : -1], sums[-1]
    return 1 - observed / (rows * (apart @ columns)).sum(axis=0), observed, rows, columns


@lru_cache(maxsize=8)
def _pseudo_sums(metric: Metric, positions: tuple[float, ...]) -> tuple[Floats, Floats]:
    """The distances, and what the pseudo-item adds to the rows, the columns and the summed distance."""
    apart, pseudo = distance_matrix(metric, np.array(positions)), pseudo_item(len(positions))
    distances = pseudo.summed(apart[pseudo.first, pseudo.second])
    return apart, np.vstack([pseudo.by_label(1, 0), pseudo.by_label(0, 1), distances])
