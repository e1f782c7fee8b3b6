"""Dirichlet intervals for one pair's table."""

from functools import lru_cache

import numpy as np

from site_builder.stats.arrays import Floats
from site_builder.stats.canonical import canonical
from site_builder.stats.dirichlet import drawn_ends, drawn_weights, pseudo_item, pseudo_votes, summed_products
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
@np.errstate(invalid="ignore")  # Kappa's draws are 0/0 only where kappa itself is undefined.
def _nominal_ends(cells: Cells, size: int) -> tuple[Ends, Ends]:
    labels = min(size, MANY_LABELS)
    rows, columns, observed = _drawn(cells, "nominal", tuple(range(labels)))
    items, both = rows.sum(axis=1), rows + columns
    kappa = 1 - observed * items / summed_products(rows, (1 - np.eye(labels)) @ columns)
    chance = (items - summed_products(both, both) / (4 * items)) / (size - 1)
    return drawn_ends(kappa), drawn_ends(1 - observed / (items - chance))


@lru_cache(maxsize=4096)
def _weighted_ends(cells: Cells, weights: Weights, positions: tuple[float, ...]) -> Ends:
    rows, columns, observed = _drawn(cells, weights, positions)
    apart = distance_matrix(weights, np.array(positions))
    return drawn_ends(1 - observed * rows.sum(axis=1) / summed_products(rows, apart @ columns))


def _drawn(cells: Cells, metric: Metric, positions: tuple[float, ...]) -> tuple[Floats, Floats, Floats]:
    """In each draw: each rater's weight on each label, and the summed distance between them."""
    apart, pseudo_sums = _pseudo_sums(metric, positions)
    first, second, counts = np.array(cells).T
    one_hot = np.eye(len(positions))
    terms = np.concatenate([one_hot[:, first], one_hot[:, second], [apart[first, second]]])
    sums = terms @ drawn_weights(counts.tolist()) + pseudo_sums
    return sums[:, : len(positions)], sums[:, len(positions) : -1], sums[:, -1]


@lru_cache(maxsize=8)
def _pseudo_sums(metric: Metric, positions: tuple[float, ...]) -> tuple[Floats, Floats]:
    """The distances, and what the pseudo-item adds to the rows, the columns and the summed distance."""
    apart, pseudo = distance_matrix(metric, np.array(positions)), pseudo_item(len(positions))
    distances = pseudo.summed(pseudo.at(apart))[:, np.newaxis]
    rows, columns = pseudo_votes(pseudo.labels, 1, 0), pseudo_votes(pseudo.labels, 0, 1)
    return apart, np.concatenate([rows, columns, distances], axis=1)
