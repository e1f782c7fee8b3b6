"""Reads a small table as plain rows, for data other than votes: attempts, rulings and items."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from site_builder.core.problems import ContentError, Location, Problems, quoted
from site_builder.tables.formats import open_table
from site_builder.tables.formats.structure import is_unnamed, refuse_repeats
from site_builder.tables.grid import Grid, find_header
from site_builder.tables.numbers import Numbers
from site_builder.tables.spelling import label_key, number_of


@dataclass(frozen=True)
class Row:
    """A row's trimmed cells, by header. The methods take any of several names for a column."""

    location: Location
    cells: Mapping[str, str]
    table: Rows = field(repr=False, compare=False)

    def get(self, *names: str) -> str:
        """The cell under the first of `names` that is a header; blank if none is."""
        header = self.table.find(*names)
        return "" if header is None else self.cells[header]

    def number(self, *names: str) -> Decimal | None:
        """The cell as an exact number, read with the table's decimal mark; None if it is blank."""
        header = self.table.find(*names)
        if header is None or not self.cells[header]:
            return None
        key = label_key(self.table.plain_number(header, self.cells[header]))
        if number_of(key) is None or "%" in self.cells[header]:
            message = f"{quoted(header)} is {quoted(self.cells[header])}, which is not a number"
            raise ContentError.at(self.location, message, "write a number")
        return Decimal(key)


class Rows:
    """A table's `header`, the header's location (`start`) and its `rows`. Unnamed columns are left out."""

    def __init__(self, grid: Grid) -> None:
        refuse_repeats(grid)
        self.start = grid.start
        self.header = tuple(header for header in grid.columns if not is_unnamed(header))
        self._grid = grid
        self._found: dict[tuple[str, ...], str | None] = {}
        self._plain: dict[str, dict[str, str]] = {}

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        columns = [self._grid.columns[header].cells() for header in self.header]
        return tuple(
            Row(self._grid.location(index), dict(zip(self.header, cells, strict=True)), self)
            for index, cells in enumerate(zip(*columns, strict=True))
            if any(cells)
        )

    def find(self, *names: str) -> str | None:
        """The header that matches the earliest of `names`, ignoring case, spaces and punctuation."""
        if names not in self._found:
            self._found[names] = find_header(self.header, names)
        return self._found[names]

    def plain_number(self, header: str, cell: str) -> str:
        if header not in self._plain:
            column = self._grid.columns[header]
            plain = Numbers(self._grid).plain(column)
            self._plain[header] = dict(zip(column.cells(), plain.cells(), strict=True))
        return self._plain[header][cell]


def read_rows(path: Path, problems: Problems | None = None, *, known: Collection[str] = ()) -> Rows:
    """Read a table of any format. The `known` headers help to find the header row and the sheet."""
    problems = problems or Problems()
    with open_table(path, problems) as file:
        return Rows(file.grid(problems, known))
