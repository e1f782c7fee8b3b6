"""A dictionary-encoded text column: each distinct value is stored once, and cells are integer codes."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, repeat
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Scalar = TypeVar("Scalar", bound=np.generic)

_BATCH = 1 << 20


@dataclass(frozen=True, eq=False)
class Column:
    """Cell `i` is `values[codes[i]]`. The values are distinct, and some may be unused."""

    values: Sequence[str]
    codes: Indexes

    @classmethod
    def of(cls, cells: Sequence[str]) -> Column:
        builder = ColumnBuilder()
        builder.extend(cells)
        return builder.finish()

    @classmethod
    def filled(cls, value: str, size: int) -> Column:
        """A column with the same value in every cell. It takes no memory for the cells."""
        return cls([value], np.broadcast_to(np.uint8(0), size))

    @classmethod
    def joined(cls, columns: Sequence[Column]) -> Column:
        """The columns concatenated."""
        if len(columns) == 1:
            return columns[0]
        values = columns[0].values
        if len(values) > 1 and all(column.values is values for column in columns):
            return cls(values, np.concatenate([column.codes for column in columns]))
        known = _numbering()
        recodings = [_numbered(known, column.values) for column in columns]
        if len(known) <= 1:
            return cls.filled(next(iter(known), ""), sum(map(len, columns)))
        parts = [_narrow(new, len(known))[old.codes] for new, old in zip(recodings, columns, strict=True)]
        return cls(list(known), np.concatenate(parts))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int | np.integer[Any]) -> str:
        return self.values[int(self.codes[row])]

    def cells(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def take(self, rows: Indexes | Mask) -> Column:
        return Column(self.values, pick(self.codes, rows))

    def map(self, change: Callable[[str], str]) -> Column:
        """Apply `change` to every cell and return the new column. `change` runs once per distinct value."""
        return self.renamed(list(map(change, self.values)))

    def renamed(self, values: Sequence[str]) -> Column:
        """Replace the distinct values with `values`, position by position, merging any that become equal."""
        if values == self.values:
            return self
        known = _numbering()
        recoding = _numbered(known, values)
        return Column(list(known), self.codes if len(known) == len(values) else self.spread(recoding))

    def spread(self, by_value: NDArray[Scalar]) -> NDArray[Scalar]:
        """Expand an array with an entry for each distinct value into one with an entry for each cell."""
        if len(by_value) == 1:
            return np.broadcast_to(by_value[0], len(self))
        return by_value[self.codes]

    def test(self, predicate: Callable[[str], object]) -> Mask:
        """A mask of the cells that satisfy `predicate`, which is called once for each distinct value."""
        return self.spread(np.fromiter(map(predicate, self.values), dtype=bool, count=len(self.values)))

    def counts(self) -> NDArray[np.int64]:
        """How many cells hold each value."""
        if len(self.values) == 1:
            return np.array([len(self)])
        counts = np.zeros(len(self.values), dtype=np.int64)
        # In batches, since `bincount` widens all that it is given to eight bytes a cell.
        for top in range(0, len(self), _BATCH):
            counts += np.bincount(self.codes[top : top + _BATCH], minlength=len(counts))
        return counts

    def distinct(self) -> int:
        return int(np.count_nonzero(self.counts()))

    def tally(self) -> dict[str, int]:
        """The number of cells with each value, leaving out the blank and unused values."""
        return {value: n for value, n in zip(self.values, self.counts().tolist(), strict=True) if n and value}

    def is_blank(self) -> bool:
        return not len(self) or (not self[0] and bool((self.codes == self.codes[0]).all()))

    def first_rows(self) -> NDArray[np.int64]:
        """The first row of each value, or the column's length for an unused value."""
        return (
            np.zeros(1, dtype=np.int64)
            if len(self.values) == 1
            else _first_rows(self.codes, len(self.values))
        )

    def in_use(self) -> list[str]:
        """The values in use, in order of first appearance."""
        first = self.first_rows()
        return [
            self.values[code] for code in np.argsort(first)[: np.count_nonzero(first < len(self))].tolist()
        ]

    def coded_as(self, names: Iterable[str]) -> NDArray[np.int32]:
        """Each cell's index in `names`, or -1."""
        if (names := list(names)) == self.values:
            return self.spread(np.arange(len(names), dtype=np.int32))
        indexes = dict(zip(names, count()))
        return self.spread(np.fromiter(map(indexes.get, self.values, repeat(-1)), dtype=np.int32))

    def blanked(self, rows: Mask) -> Column:
        if not rows.any():
            return self
        values = self.values if "" in self.values else [*self.values, ""]
        codes = _narrow(self.codes, len(values)).copy()
        codes[rows] = values.index("")
        return Column(values, codes)


class ColumnBuilder:
    """Builds a column from batches of cells, without keeping a Python object for each cell."""

    def __init__(self, blanks: int = 0) -> None:
        self._known = _numbering()
        self._batches: list[Indexes] = []
        self.skip(blanks)

    def extend(self, cells: Sequence[str]) -> None:
        self._batches.append(_numbered(self._known, cells))

    def scatter(self, cells: Mapping[int, str], size: int) -> None:
        """Add `size` cells, all blank except `cells`, whose keys are row offsets in ascending order."""
        rows, values = list(cells), list(cells.values())
        if len(rows) == size:
            self.extend(values)
            return
        # The blank is numbered where it first stands, as in `extend`.
        gap = next((index for index, row in enumerate(rows) if index != row), len(rows))
        codes = _numbered(self._known, [*values[:gap], "", *values[gap:]])
        batch = np.full(size, codes[gap])
        batch[rows[:gap]], batch[rows[gap:]] = codes[:gap], codes[gap + 1 :]
        self._batches.append(batch)

    def skip(self, blanks: int) -> None:
        if blanks:
            self._batches.append(
                np.broadcast_to(_narrow(np.array(self._known[""]), len(self._known)), blanks)
            )

    def finish(self) -> Column:
        if len(self._known) <= 1:
            return Column.filled(next(iter(self._known), ""), sum(map(len, self._batches)))
        return Column(list(self._known), np.concatenate(self._batches))


def pick(cells: NDArray[Scalar], rows: Indexes | Mask) -> NDArray[Scalar]:
    """`cells[rows]`, except that a broadcast (constant) array stays broadcast and takes no memory."""
    if len(cells) and cells.strides == (0,):
        return np.broadcast_to(cells[0], int(np.count_nonzero(rows)) if rows.dtype == bool else len(rows))
    return cells[rows]


def combined(*columns: Column) -> NDArray[np.int64]:
    """An integer key for each row. Two rows have the same key only if they are equal in every column."""
    keys, span = np.zeros(len(columns[0]), dtype=np.int64), 1
    for column in columns:
        size = len(column.values)
        if size > 1:
            if span * size >= 2**62:
                keys, span = np.unique(keys, return_inverse=True)[1].astype(np.int64), len(keys)
            keys *= size
            keys += column.codes
            span *= size
    return keys


def first_of_each(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """The first row with each key, in row order."""
    span = int(keys.max(initial=0)) + 1
    if span > len(keys):
        return np.sort(np.unique(keys, return_index=True)[1])
    first = _first_rows(keys, span)
    return np.sort(first[first < len(keys)])


def _first_rows(codes: Indexes, span: int) -> NDArray[np.int64]:
    first = np.full(span, len(codes))
    for top in range(0, len(codes), _BATCH):
        batch = codes[top : top + _BATCH]
        np.minimum.at(first, batch, np.arange(top, top + len(batch)))
    return first


def _numbering() -> defaultdict[str, int]:
    """A dict that gives each new key the next integer, from 0."""
    return defaultdict(count().__next__)


def _numbered(known: defaultdict[str, int], cells: Sequence[str]) -> Indexes:
    """The code of each cell, adding new values to `known`.

    Every cell of a file passes through here, and `itemgetter` is about a third faster than `np.fromiter`.
    """
    codes = itemgetter(*cells)(known) if len(cells) > 1 else [known[cell] for cell in cells]
    if len(known) <= 2**8:
        return np.frombuffer(bytearray(codes), dtype=np.uint8)
    return _narrow(np.frombuffer(array("I", codes), dtype=np.uintc), len(known))


def _narrow(codes: Indexes, size: int) -> Indexes:
    return codes.astype(np.uint8 if size <= 2**8 else np.uint16 if size <= 2**16 else np.int32, copy=False)
