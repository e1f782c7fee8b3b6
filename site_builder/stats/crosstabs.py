"""Sparse contingency tables for pairs of raters, built in batches."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from site_builder.stats.arrays import Codes, concatenated_ranges, run_starts, tally
from site_builder.stats.crowds import MAX_PANEL

# A dense raters × items grid is used only if it has at most this many cells per vote.
_MAX_GRID_CELLS_PER_VOTE = 4


@dataclass(frozen=True)
class Crosstabs:
    """A batch of `size` contingency tables, with one array entry per non-empty cell.

    A cell has its `table` index, the `first` and `second` raters' labels, and a `count` of items. Cells are
    sorted by table, then first label, then second label.
    """

    size: int
    table: Codes
    first: Codes
    second: Codes
    count: Codes

    @classmethod
    def of_pair(cls, first: Codes, second: Codes, labels: int) -> Crosstabs:
        """One table from two raters' codes per item, on a scale of `labels`. Negative codes are skipped."""
        return cls.of_cells(1, *_cells(first, second, labels), labels)

    @classmethod
    def of_cells(cls, size: int, keys: Codes, count: Codes, labels: int) -> Crosstabs:
        """Tables from cell keys, each encoded as `(table * labels + first) * labels + second`."""
        row, second = np.divmod(keys, max(labels, 1))
        table, first = np.divmod(row, max(labels, 1))
        return cls(size, table, first, second, count)


def pairwise_crosstabs(
    items: Codes, raters: Codes, labels: Codes, size: int, min_shared: int = 1
) -> Iterator[tuple[int, Codes, Crosstabs]]:
    """Yield each rater, the higher-coded raters who share `min_shared` items with it, and their tables.

    `items`, `raters` and `labels` have one entry per vote, with at most one vote per rater and item. `size`
    is the number of labels on the scale.
    """
    if len(labels) and labels.min() < 0:
        usable = labels >= 0
        items, raters, labels = items[usable], raters[usable], labels[usable]
    if not len(labels):
        return
    grid_cells = (int(items.max()) + 1) * (int(raters.max()) + 1)
    dense = grid_cells <= _MAX_GRID_CELLS_PER_VOTE * len(labels) and raters.max() < MAX_PANEL
    join = _dense_join if dense else _sparse_join
    for rater, keys, count in join(items, raters, labels, size):
        if min_shared > 1 and len(keys):
            keys, count = _sharing(keys, count, size, min_shared)
        if len(keys):
            partner, cell = np.divmod(keys, size * size)
            partners = partner[run_starts(partner)]
            keys = np.searchsorted(partners, partner) * (size * size) + cell
            yield rater, partners, Crosstabs.of_cells(len(partners), keys, count, size)


def _sharing(keys: Codes, count: Codes, size: int, min_shared: int) -> tuple[Codes, Codes]:
    """Filter one rater's cell `keys` and `count`s to the partners who share at least `min_shared` items."""
    starts = run_starts(keys // (size * size))
    kept = np.repeat(np.add.reduceat(count, starts) >= min_shared, np.diff(starts, append=len(keys)))
    return keys[kept], count[kept]


def _cells(first: Codes, second: Codes, size: int) -> tuple[Codes, Codes]:
    # Counting "no vote" as one more label, and dropping its cells after, is faster than masking the items.
    keys = np.maximum(first, -1, dtype=np.int64)
    keys *= size + 1
    keys += np.maximum(second, -1, dtype=np.int64)
    keys += size + 2
    found, count = tally(keys, (size + 1) ** 2)
    row, column = np.divmod(found, size + 1)
    both = (row > 0) & (column > 0)
    return ((row - 1) * size + column - 1)[both], count[both]


def _dense_join(items: Codes, raters: Codes, labels: Codes, size: int) -> Iterator[tuple[int, Codes, Codes]]:
    grid = np.full((int(raters.max()) + 1, int(items.max()) + 1), -1, np.min_scalar_type(-size))
    grid[raters, items] = labels
    for rater in range(len(grid) - 1):
        tables = [_cells(grid[rater], other, size) for other in grid[rater + 1 :]]
        keys = [cells + other * size * size for other, (cells, _) in enumerate(tables, rater + 1)]
        yield rater, np.concatenate(keys), np.concatenate([count for _, count in tables])


def _sparse_join(items: Codes, raters: Codes, labels: Codes, size: int) -> Iterator[tuple[int, Codes, Codes]]:
    count = int(raters.max()) + 1
    order = np.argsort(items.astype(np.int64) * count + raters)
    items, raters, labels = items[order], raters[order], labels[order]
    # After sorting, each vote is directly followed by the higher-coded raters' votes on the same item.
    starts = run_starts(items)
    sizes = np.diff(starts, append=len(items))
    later = np.repeat(starts + sizes - 1, sizes) - np.arange(len(items))
    as_second = raters.astype(np.int64) * (size * size) + labels
    by_rater = np.argsort(raters, kind="stable")
    for own in np.split(by_rater, run_starts(raters[by_rater])[1:]):
        partners = later[own]
        keys = as_second[concatenated_ranges(own + 1, partners)] + np.repeat(
            labels[own].astype(np.int64) * size, partners
        )
        yield int(raters[own[0]]), *tally(keys, count * size * size)
