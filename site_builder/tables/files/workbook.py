"""The sheets of an xlsx workbook as grids, showing what a person sees in them."""

from __future__ import annotations

import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from site_builder.problems import ContentError, Location, Problem, Problems, quoted, suggest
from site_builder.tables.files.archive import damaged
from site_builder.tables.files.heading import with_header
from site_builder.tables.files.objects import cell_text
from site_builder.tables.grid import Cells, CellsBuilder, Grid, find_header
from site_builder.tables.limits import MAX_VOTES, MOST_LISTED, too_many_votes

_RUN = 1024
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
    """A sheet that is not empty. `uncached` holds formulas that were never computed."""

    name: str
    start: Location
    cells: Cells
    uncached: list[Problem] = field(default_factory=list)

    def grid(self, name: str, problems: Problems, known: Collection[str]) -> Grid:
        if self.uncached:
            raise ContentError(*self.uncached)
        blank = Grid(name, "a workbook", self.start, {}, self.cells.lines)
        return with_header(self.cells, blank, problems, known, ragged=True)


def read_sheets(path: Path, wanted: Sequence[str]) -> list[Sheet]:
    """The sheets with these names, or else all that are neither hidden nor empty."""
    start = Location.of(path)
    with _opened(path) as book:
        by_name = {sheet.title: sheet for sheet in book.worksheets}
        chosen = [_named(name, by_name, start) for name in wanted]
        chosen = chosen or [sheet for sheet in by_name.values() if sheet.sheet_state == "visible"]
        # A line is a row, so it takes the sheet's name to tell two of them apart.
        places = [Location(f"{start.file}[{sheet.title}]") if len(wanted) > 1 else start for sheet in chosen]
        sheets = [_read(sheet, place) for sheet, place in zip(chosen, places, strict=True)]
    return [sheet for sheet in sheets if wanted or len(sheet.cells.lines)]


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import openpyxl

    with warnings.catch_warnings(), path.open("rb") as file:
        # openpyxl warns of each feature that it would lose on saving.
        warnings.simplefilter("ignore")
        try:
            yield openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        except (ContentError, MemoryError):
            raise
        except Exception:
            # It reads lazily, and a damaged part raises whatever its parser happens to meet.
            raise damaged(Location.of(path), "workbook") from None


def _named(name: str, by_name: dict[str, Any], start: Location) -> Any:
    if found := find_header(by_name, [name]):
        return by_name[found]
    raise ContentError.at(start, f"there is no sheet {quoted(name)}", suggest(name, by_name))


def _read(sheet: Any, start: Location) -> Sheet:
    merged, uncached = _scan(sheet, start)
    # The size that a sheet states is often wrong, and would cut rows off.
    sheet.reset_dimensions()
    builder, rows, lines = CellsBuilder(start), list[list[str]](), list[int]()
    for line, row in enumerate(merged.filled(sheet.iter_rows()), 1):
        if line > _LAST_ROW:
            raise damaged(start, "workbook")
        while row and not row[-1]:
            row.pop()
        if row:
            rows.append(row)
            lines.append(line)
        if len(rows) == _RUN:
            builder.add_rows(rows, lines)
            rows, lines = [], []
    builder.add_rows(rows, lines)
    return Sheet(sheet.title, start, builder.finish(), uncached)


def _scan(sheet: Any, start: Location) -> tuple[_Merged, list[Problem]]:
    """What openpyxl does not tell when it streams: the merged ranges, and formulas without a value."""
    merged, uncached, rest, values = _Merged(), list[Problem](), b"", 0
    hint = "open the workbook in a spreadsheet program and save it, so that it holds the results"
    with sheet._get_source() as source:
        while (block := source.read(1 << 20)) or rest:
            text = rest + block
            cut = (
                max(text.rfind(b"<c "), text.rfind(b"<mergeCell "), len(text) - (1 << 16), 0)
                if block
                else len(text)
            )
            text, rest = text[:cut], text[cut:]
            if (values := values + text.count(b"</c>")) > 4 * MAX_VOTES:
                raise too_many_votes(start)
            for found in _MERGED.findall(text) if b"mergeCell" in text else ():
                merged.add(found.decode())
            for column, row in (
                _UNCACHED.findall(text)[: MOST_LISTED - len(uncached)] if b"<f" in text else ()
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
