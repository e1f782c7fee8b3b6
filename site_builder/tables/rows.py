"""Any small table as plain rows, for what is not votes: attempts, rulings, items."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Location, Problems, quoted
from site_builder.tables.formats.heading import empty_file, is_unnamed
from site_builder.tables.formats.opening import TextFile, not_a_table, reading
from site_builder.tables.grid import Grid, find_header
from site_builder.tables.numbers import Numbers
from site_builder.tables.spelling import label_key, number_of

if TYPE_CHECKING:
    from site_builder.tables.formats.workbook import Sheet


@dataclass(frozen=True)
class Row:
    """A row's trimmed cells, by header. The methods take any of several names for a column."""

    location: Location
    cells: Mapping[str, str]
    table: Rows = field(repr=False, compare=False)

    def get(self, *names: str) -> str:
        """The cell; blank if there is no such column."""
        header = self.table.find(*names)
        return "" if header is None else self.cells[header]

    def number(self, *names: str) -> Decimal | None:
        """The cell as an exact number, however the table spells them; None if it is blank."""
        header = self.table.find(*names)
        if header is None or not self.cells[header]:
            return None
        key = label_key(self.table.plain_number(header, self.cells[header]))
        if number_of(key) is None or "%" in self.cells[header]:
            message = f"{quoted(header)} is {quoted(self.cells[header])}, which is not a number"
            raise ContentError.at(self.location, message, "write a number")
        return Decimal(key)


class Rows:
    """A table's `header`, the `start` where that stands, and its `rows`. An unnamed column is left out."""

    def __init__(self, grid: Grid) -> None:
        self.start = grid.start
        self.header = tuple(header for header in grid.columns if not is_unnamed(header))
        self._grid = grid
        self._found: dict[tuple[str, ...], str | None] = {}
        self._plain: dict[str, dict[str, str]] = {}

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        columns = [self._grid.columns[header].cells() for header in self.header]
        return tuple(
            Row(self._grid.location(place), dict(zip(self.header, cells, strict=True)), self)
            for place, cells in enumerate(zip(*columns, strict=True))
            if any(cells)
        )

    def find(self, *names: str) -> str | None:
        """The header that is the first of `names`, whatever its case, spaces and punctuation."""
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
    """Read a table of any format. The `known` headers tell it from a title, and its sheet from others."""
    return Rows(_grid(path, problems or Problems(), known))


def _grid(path: Path, problems: Problems, known: Collection[str]) -> Grid:
    with reading(path) as kind:
        if kind == "archive":
            raise not_a_table(path)
        if kind == "text":
            with TextFile.open(path) as file:
                return file.grid(problems, known)
        from site_builder.tables.formats.workbook import read_sheets

        sheets = read_sheets(path, ())
    if not sheets:
        raise empty_file(Location.of(path))
    if len(sheets) > 1:
        merits = [_known_headers(sheet, known) for sheet in sheets]
        sheets = [sheet for sheet, merit in zip(sheets, merits, strict=True) if merit == max(merits)]
    if len(sheets) > 1:
        message = f"the workbook has the sheets {listed(quoted(sheet.name) for sheet in sheets)}"
        raise ContentError.at(Location.of(path), message, "keep one, or hide the others")
    return sheets[0].grid(path.stem, problems, known)


def _known_headers(sheet: Sheet, known: Collection[str]) -> int:
    try:
        grid = replace(sheet, uncached=[]).grid(sheet.name, Problems(), known)
    except ContentError:
        return 0
    return len({grid.find(name) for name in known} - {None})
