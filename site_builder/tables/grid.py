"""`Grid`, a table as named columns of text whatever its file format, and the builder of its cells."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from site_builder.core.problems import Location
from site_builder.tables import limits
from site_builder.tables.column import Column, ColumnBuilder, Indexes, Mask, pick
from site_builder.tables.headers import header_key
from site_builder.tables.spelling import fold, tidy


@dataclass(frozen=True, eq=False)
class Grid:
    """Columns of trimmed text by header, with no empty rows.

    `name` is the file's stem or the sheet's name, and `form` describes the format for messages. `start` is
    the header's location, and `lines` has each row's line number.
    """

    name: str
    form: str
    start: Location
    columns: dict[str, Column]
    lines: NDArray[np.int32]
    separator: str = ""

    def __len__(self) -> int:
        return len(self.lines)

    def location(self, row: int | np.integer) -> Location:
        return self.start.at(int(self.lines[row]))

    def take(self, rows: Indexes | Mask) -> Grid:
        columns = {header: column.take(rows) for header, column in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[rows])

    def find(self, *names: str) -> str | None:
        return find_header(self.columns, names)


def find_header(headers: Iterable[str], names: Iterable[str]) -> str | None:
    """The header that matches the earliest of `names`: exactly, or else ignoring case and punctuation."""
    headers = list(headers)
    for name in names:
        for key in (tidy, fold, header_key):
            if found := next((header for header in headers if key(header) == key(name)), None):
                return found
    return None


@dataclass(frozen=True, eq=False)
class Cells:
    """Every row of a file, before its header is known. `widths` is how many cells each row had."""

    columns: list[Column]
    lines: NDArray[np.int32]
    widths: NDArray[np.uint16]

    def row(self, row: int) -> list[str]:
        return [column[row] for column in self.columns]

    def take(self, rows: Indexes | Mask) -> Cells:
        return Cells(
            [column.take(rows) for column in self.columns], self.lines[rows], pick(self.widths, rows)
        )


class CellsBuilder:
    """Collects a file's rows in batches, and refuses a table that grows past the limits."""

    def __init__(self, start: Location) -> None:
        self._start = start
        self._columns: list[ColumnBuilder] = []
        self._lines = [np.zeros(0, dtype=np.int32)]
        self._widths = [np.zeros(0, dtype=np.uint16)]
        self._size = 0

    def add_rows(self, rows: Sequence[Sequence[str]], lines: Sequence[int]) -> None:
        if rows:
            widths = np.fromiter(map(len, rows), dtype=np.int64, count=len(rows))
            self.reserve(int(widths.max()), len(rows), lines[int(widths.argmax())])
            self.add_columns(list(zip_longest(*rows, fillvalue="")), lines)
            self._widths[-1] = widths.astype(np.uint16)

    def add_columns(self, columns: Sequence[Sequence[str]], lines: Sequence[int]) -> None:
        self.reserve(len(columns), len(lines), lines[0])
        for builder, cells in zip_longest(self._columns, columns):
            if cells is None:
                builder.skip(len(lines))
            else:
                builder.extend(cells)
        self._add_lines(lines, len(columns))

    def add_sparse(self, columns: Sequence[Mapping[int, str]], lines: Sequence[int]) -> None:
        """Add a batch in which each column maps a row's index in the batch to its non-blank cell."""
        self.reserve(len(columns), len(lines), lines[0])
        for builder, cells in zip(self._columns, columns, strict=True):
            if cells:
                builder.scatter(cells, len(lines))
            else:
                builder.skip(len(lines))
        self._add_lines(lines, len(columns))

    def _add_lines(self, lines: Sequence[int], width: int) -> None:
        batch = np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines)
        self._lines.append(batch.astype(np.int32))
        self._widths.append(np.full(len(lines), width, dtype=np.uint16))
        self._size += len(lines)

    def reserve(self, width: int, rows: int, line: int) -> None:
        """Check that `rows` more rows of `width` cells are within the limits, and add any new columns."""
        here = self._start.at(line)
        if width > limits.MAX_COLUMNS:
            raise limits.past_limit(
                here, "the table", f"{limits.MAX_COLUMNS:,} columns", "give it a row a vote"
            )
        if max(width, len(self._columns)) * (self._size + rows) > limits.MAX_CELLS:
            raise limits.past_limit(here, "the table", f"{limits.MAX_CELLS:,} cells", "give it a row a vote")
        # Twice the limit, since some programs write an empty line after each row.
        if self._size + rows > 2 * limits.MAX_VOTES + limits.SPARE_ROWS:
            raise limits.too_many_votes(here)
        self._columns += [ColumnBuilder(self._size) for _ in range(width - len(self._columns))]

    def finish(self) -> Cells:
        """The rows that are not empty, with their cells trimmed."""
        columns = []
        filled = np.zeros(self._size, dtype=bool)
        while self._columns:
            columns.append(_tidied(self._columns.pop(0).finish()))
            filled |= columns[-1].test(bool)
        cells = Cells(columns, np.concatenate(self._lines), np.concatenate(self._widths))
        return cells if filled.all() else cells.take(filled)


def _tidied(column: Column) -> Column:
    return column.map(str.strip if all(map(str.isascii, column.values)) else tidy)
