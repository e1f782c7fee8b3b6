"""The sheets of an xlsx workbook as grids, showing what a person sees in them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted, suggest
from site_builder.tables import limits
from site_builder.tables.formats.archive import damaged
from site_builder.tables.formats.book import SheetPart, open_book
from site_builder.tables.formats.heading import with_header
from site_builder.tables.formats.objects import cell_text
from site_builder.tables.grid import Cells, CellsBuilder, Grid, find_header

if TYPE_CHECKING:
    from site_builder.tables.formats.census import Census

_RUN_CELLS = 8192
_LAST_ROW = 1_048_576
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell [^<>]*?ref=[\"']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})")
# A cell with a formula and no value. One whose value is empty text says so with t="str".
_UNCACHED = re.compile(
    rb"<c (?![^<>]*t=\"str\")[^<>]*?r=\"([A-Z]{1,3})(\d{1,7})\"[^<>]*>"
    rb"<f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>"
)
_ESCAPED = re.compile(r"_x(000[9AD])_")


@dataclass(frozen=True)
class Sheet:
    """A sheet that is not empty. `uncached` holds formulas that were never computed.

    Where `cells` are only its beginning, `count_whole` takes a census of the rows under a grid's header.
    """

    name: str
    start: Location
    cells: Cells
    uncached: list[Problem] = field(default_factory=list)
    count_whole: Callable[[Grid, Census], Iterator[None]] | None = None

    def grid(self, name: str, problems: Problems, known: Collection[str]) -> Grid:
        if self.uncached:
            raise ContentError(*self.uncached)
        blank = Grid(name, "a workbook", self.start, {}, self.cells.lines)
        grid = with_header(self.cells, blank, problems, known, ragged=True)
        return replace(grid, count_whole=partial(self.count_whole, grid)) if self.count_whole else grid


def read_sheets(path: Path, wanted: Sequence[str], enough: float = math.inf) -> list[Sheet]:
    """The sheets with these names, or else all that are neither hidden nor empty, to about `enough` cells."""
    start = Location.of(path)
    with open_book(path) as parts:
        by_name = {part.title: part for part in parts}
        chosen = [_named(name, by_name, start) for name in wanted]
        chosen = chosen or [part for part in parts if part.visible]
        # A line is a row, so it takes the sheet's name to tell two of them apart.
        places = [Location(f"{start.file}[{part.title}]") if len(wanted) > 1 else start for part in chosen]
        sheets = [_read(part, place, enough) for part, place in zip(chosen, places, strict=True)]
    return [sheet for sheet in sheets if wanted or len(sheet.cells.lines)]


def _named(name: str, by_name: dict[str, SheetPart], start: Location) -> SheetPart:
    if found := find_header(by_name, [name]):
        return by_name[found]
    raise ContentError.at(start, f"there is no sheet {quoted(name)}", suggest(name, by_name))


def _read(part: SheetPart, start: Location, enough: float) -> Sheet:
    whole = enough == math.inf
    # Merged ranges stand at a sheet's end, so its beginning does without them.
    merged, uncached = _scan(part, start) if whole else (_Merged(), [])
    builder, rows, lines = CellsBuilder(start), list[list[str]](), list[int]()
    for line, row in enumerate(merged.filled(part.rows()), 1):
        if line > _LAST_ROW:
            raise damaged(start, "workbook")
        while row and not row[-1]:
            row.pop()
        if row:
            rows.append(row)
            lines.append(line)
        if rows and len(rows) * len(rows[-1]) >= _RUN_CELLS:
            builder.add_rows(rows, lines)
            rows, lines = [], []
            if builder.held >= enough:
                break
    builder.add_rows(rows, lines)
    return Sheet(part.title, start, builder.finish(), uncached, None if whole else partial(_count, part))


def _count(part: SheetPart, beginning: Grid, census: Census) -> Iterator[None]:
    blocks = part.xml()
    first_row = re.compile(rb'<row [^<>]*\br="%d"' % beginning.location(0).line)
    for block in blocks:
        if found := first_row.search(block):
            yield from census.of_sheet(
                chain([block[found.start() :]], blocks), beginning.headers, part.strings
            )


def _scan(part: SheetPart, start: Location) -> tuple[_Merged, list[Problem]]:
    """What openpyxl does not tell when it streams: the merged ranges, and formulas without a value."""
    merged, uncached, rest, values = _Merged(), list[Problem](), b"", 0
    hint = "open the workbook in a spreadsheet program and save it, so that it holds the results"
    for block in chain(part.xml(), [b""]):
        text = rest + block
        last_tag = max(text.rfind(b"<c "), text.rfind(b"<mergeCell "), len(text) - (1 << 16), 0)
        text, rest = (text[:last_tag], text[last_tag:]) if block else (text, b"")
        if (values := values + text.count(b"</c>")) > 4 * limits.MAX_VOTES:
            raise limits.too_many_votes(start)
        for found in _MERGED.findall(text) if b"mergeCell" in text else ():
            merged.add(found.decode())
        for column, row in (
            _UNCACHED.findall(text)[: limits.MOST_LISTED - len(uncached)] if b"<f" in text else ()
        ):
            message = f"the formula in {(column + row).decode()} has no saved value"
            uncached.append(Problem(start.at(int(row)), message, hint))
    return merged, uncached


class _Merged:
    """A merged range keeps its value in its first cell only, and shows it over all of them."""

    def __init__(self) -> None:
        self._from_row: dict[int, list[tuple[int, int, int]]] = {}

    def add(self, reference: str) -> None:
        from openpyxl.utils import range_boundaries

        left, top, right, bottom = (edge or 1 for edge in range_boundaries(reference))
        # A range that starts in the first column and runs across is a title or a section's heading.
        self._from_row.setdefault(top, []).append((left - 1, right if left > 1 else 1, bottom))

    def filled(self, rows: Iterator[Sequence[Any]]) -> Iterator[list[str]]:
        open_ranges: list[tuple[int, int, int, str]] = []
        for line, cells in enumerate(rows, 1):
            row = ["" if cell.value is None else _shown(cell) for cell in cells]
            for left, right, bottom in self._from_row.get(line, ()):
                open_ranges.append((left, right, bottom, row[left] if left < len(row) else ""))
            for left, right, _, value in open_ranges if any(row) else ():
                row += [""] * (right - len(row))
                row[left:right] = [value] * (right - left)
            open_ranges = [entry for entry in open_ranges if entry[2] > line]
            yield row


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value) if "_x" in value else value
    # The format 000 is how a sheet keeps the zeros of an id such as 007.
    if type(value) is int and re.fullmatch("0{2,40}", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return cell_text(value)
