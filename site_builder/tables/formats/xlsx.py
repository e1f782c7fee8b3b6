"""Reads the sheets of an xlsx workbook as a person sees them, with openpyxl in read-only mode."""

from __future__ import annotations

import posixpath
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted, suggest
from site_builder.tables import limits
from site_builder.tables.formats.archive import Archive
from site_builder.tables.formats.base import TableFile
from site_builder.tables.formats.content import damaged
from site_builder.tables.formats.frames import cell_text
from site_builder.tables.formats.structure import empty_file, with_header
from site_builder.tables.grid import Cells, CellsBuilder, Grid, find_header

_BATCH_CELLS = 8192
_LAST_ROW = 1_048_576
_INDEX, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
# The members that openpyxl holds in memory whole, even in read-only mode.
_PARSED_WHOLE = re.compile(
    r"\[Content_Types\]\.xml|.*\.rels|docProps/.*\.xml|xl/(workbook|styles|(theme|chart|drawing).*)\.xml"
)
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell [^<>]*?ref=[\"']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})[\"']")
_ESCAPED = re.compile(r"_x(000[9AD])_")


def is_workbook(archive: Archive) -> bool:
    return _INDEX in archive.sizes


@dataclass(frozen=True)
class Sheet:
    """One sheet's cells. `uncached` has an error for each formula that was saved without its value."""

    name: str
    start: Location
    cells: Cells
    uncached: list[Problem] = field(default_factory=list)

    def grid(self, name: str, problems: Problems, known: Collection[str]) -> Grid:
        if self.uncached:
            raise ContentError(*self.uncached)
        blank = Grid(name, "a workbook", self.start, {}, self.cells.lines)
        return with_header(self.cells, blank, problems, known, ragged=True)

    def preview(self, known: Collection[str]) -> Grid:
        """The grid with warnings and formula errors ignored, for choosing among sheets."""
        return replace(self, uncached=[]).grid(self.name, Problems(), known)


class Workbook(TableFile):
    def __init__(self, archive: Archive) -> None:
        super().__init__(archive.content)
        self._archive = archive

    def grid(self, problems: Problems, known: Collection[str]) -> Grid:
        """The table of the only visible sheet, or of the sheet that has the most `known` headers."""
        sheets = self.sheets()
        if len(sheets) > 1:
            counts = [_count_known_headers(sheet, known) for sheet in sheets]
            sheets = [sheet for sheet, count in zip(sheets, counts, strict=True) if count == max(counts)]
        if len(sheets) > 1:
            message = f"the workbook has the sheets {listed(quoted(sheet.name) for sheet in sheets)}"
            raise ContentError.at(self.start, message, "keep one, or hide the others")
        return sheets[0].grid(self.name, problems, known)

    def sheets(self, wanted: Sequence[str] = ()) -> list[Sheet]:
        """The sheets named in `wanted`, or else all that are neither hidden nor empty.

        Never an empty list.
        """
        self._check_member_sizes()
        try:
            sheets = self._read_sheets(wanted)
        except (ContentError, MemoryError):
            raise
        except Exception:
            # openpyxl has no exception of its own for damage: it raises whatever its parsers meet.
            raise damaged(self.start, "workbook") from None
        if not (sheets := [sheet for sheet in sheets if wanted or len(sheet.cells.lines)]):
            raise empty_file(self.start)
        return sheets

    def _read_sheets(self, wanted: Sequence[str]) -> list[Sheet]:
        # The members are scanned before openpyxl loads them, since it takes text of any length.
        merged = {title: self._scan(member) for title, member in self._sheet_members().items()}
        for member in self._archive.sizes:
            if member.lower().endswith("sharedstrings.xml"):
                self._scan(member)
        with self._load(formulas=False) as worksheets:
            titles = [self._title(name, worksheets) for name in wanted]
            titles = titles or [
                title for title, sheet in worksheets.items() if sheet.sheet_state == "visible"
            ]
            # A location's line is the row, so with several sheets the location names the sheet too.
            starts = [
                Location(f"{self.start.file}[{title}]") if len(wanted) > 1 else self.start for title in titles
            ]
            return [
                self._read_sheet(worksheets[title], merged[title], start)
                for title, start in zip(titles, starts, strict=True)
            ]

    def _title(self, name: str, titles: Collection[str]) -> str:
        if found := find_header(titles, [name]):
            return found
        raise ContentError.at(self.start, f"there is no sheet {quoted(name)}", suggest(name, titles))

    @contextmanager
    def _load(self, *, formulas: bool) -> Iterator[dict[str, Any]]:
        """openpyxl's worksheets by title. Their cells hold either the formulas or the saved values."""
        # Imported here, since it is slow to import and most projects have no workbook.
        from openpyxl import load_workbook

        # An open file, since openpyxl refuses a path with an unusual suffix.
        with warnings.catch_warnings(), self.content.open() as file:
            # openpyxl warns of each feature that it would lose on saving.
            warnings.simplefilter("ignore")
            with closing(
                load_workbook(file, read_only=True, data_only=not formulas, keep_links=False)
            ) as book:
                worksheets: dict[str, Any] = {sheet.title: sheet for sheet in book.worksheets}
                for sheet in worksheets.values():
                    # The size that a sheet states is often wrong, and would cut rows off.
                    sheet.reset_dimensions()
                yield worksheets

    def _read_sheet(self, worksheet: Any, merged: Iterable[str], start: Location) -> Sheet:
        builder, rows, lines = CellsBuilder(start), list[list[str]](), list[int]()
        ranges, valueless = _MergedRanges(merged), dict[int, int]()
        for line, cells in enumerate(worksheet.iter_rows(), 1):
            if line > _LAST_ROW:
                raise damaged(start, "workbook")
            row = ["" if cell.value is None else _shown(cell) for cell in cells]
            if "" in row and (columns := _valueless_columns(cells)):
                valueless[line] = columns
            ranges.fill(row, line)
            while row and not row[-1]:
                row.pop()
            if row:
                rows.append(row)
                lines.append(line)
            if rows and len(rows) * len(rows[-1]) >= _BATCH_CELLS:
                builder.add_rows(rows, lines)
                rows, lines = [], []
        builder.add_rows(rows, lines)
        uncached = self._uncached_formulas(worksheet.title, valueless, start) if valueless else []
        return Sheet(worksheet.title, start, builder.finish(), uncached)

    def _uncached_formulas(self, title: str, valueless: dict[int, int], start: Location) -> list[Problem]:
        """An error for each formula cell in `valueless`, which maps a row number to a bit set of columns.

        openpyxl gives a cell's formula or its value but never both, so this takes a second pass.
        """
        hint = "open the workbook in a spreadsheet program and save it, so that it holds the results"
        with self._load(formulas=True) as worksheets:
            found = (
                Problem(start.at(line), f"the formula in {cell.coordinate} has no saved value", hint)
                for line, cells in enumerate(worksheets[title].iter_rows(max_row=max(valueless)), 1)
                for cell in (cells if line in valueless else ())
                if cell.data_type == "f" and valueless[line] >> cell.column & 1
            )
            return list(islice(found, limits.MOST_LISTED))

    def _check_member_sizes(self) -> None:
        for name, size in self._archive.sizes.items():
            if size > limits.MAX_PART_BYTES and _PARSED_WHOLE.fullmatch(name):
                subject, most = f"the workbook's part {quoted(name)}", limits.MAX_PART_BYTES // 10**6
                raise limits.past_limit(self.start, subject, f"{most} MB", "save the sheet as CSV")

    def _sheet_members(self) -> dict[str, str]:
        """The archive member that holds each sheet, by the sheet's title."""
        index, links = (
            ElementTree.fromstring(b"".join(self._archive.blocks(name, "workbook")))
            for name in (_INDEX, _LINKS)
        )
        targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
        members = {
            sheet.get("name", ""): posixpath.normpath(targets[link]).lstrip("/")
            for sheet in index.iterfind("{*}sheets/{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id") and link
        }
        return {title: member for title, member in members.items() if member in self._archive.sizes}

    def _scan(self, member: str) -> list[str]:
        """Refuse a member with an overlong cell, and return its merged ranges, such as `A1:C1`.

        openpyxl gives merged ranges only when it holds every cell in memory, which read-only mode avoids.
        """
        merged, previous, untagged = dict[bytes, None](), b"", 0
        for block in self._archive.blocks(member, "workbook"):
            untagged = 0 if b"<" in block else untagged + len(block)
            if untagged > limits.MAX_LINE_CHARACTERS:
                raise limits.too_long(self.start, "a cell", limits.MAX_LINE_CHARACTERS)
            # A tag may begin in the previous block.
            if b"mergeCell" in (text := previous[-200:] + block):
                merged |= dict.fromkeys(_MERGED.findall(text))
            previous = block
        return [reference.decode() for reference in merged]


def _count_known_headers(sheet: Sheet, known: Collection[str]) -> int:
    try:
        grid = sheet.preview(known)
    except ContentError:
        return 0
    return len({grid.find(name) for name in known} - {None})


def _valueless_columns(cells: Iterable[Any]) -> int:
    """A bit set of the columns whose cell exists but has no value, such as a formula never computed.

    A gap in the row is a cell with no `column`. A formula that gave empty text has the type `str`.
    """
    return sum(
        1 << cell.column
        for cell in cells
        if cell.value is None and cell.data_type != "str" and hasattr(cell, "column")
    )


class _MergedRanges:
    """Copies the value of each merged range, which only its first cell holds, to all of its cells."""

    def __init__(self, references: Iterable[str]) -> None:
        from openpyxl.utils import range_boundaries

        self._from_row: dict[int, list[tuple[int, int, int]]] = {}
        self._open: list[tuple[int, int, int, str]] = []
        for reference in references:
            left, top, right, bottom = (edge or 1 for edge in range_boundaries(reference))
            # A range that runs across from the first column is a title, so it fills only that column.
            self._from_row.setdefault(top, []).append((left - 1, right if left > 1 else 1, bottom))

    def fill(self, row: list[str], line: int) -> None:
        """Fill `row` in place. It must be called for every row, in order."""
        for left, right, bottom in self._from_row.get(line, ()):
            self._open.append((left, right, bottom, row[left] if left < len(row) else ""))
        for left, right, _, value in self._open if any(row) else ():
            row += [""] * (right - len(row))
            row[left:right] = [value] * (right - left)
        self._open = [entry for entry in self._open if entry[2] > line]


def _shown(cell: Any) -> str:
    """A cell's value as the text that a spreadsheet shows."""
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value) if "_x" in value else value
    # The format 000 is how a sheet keeps the zeros of an id such as 007.
    if type(value) is int and re.fullmatch("0{2,40}", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return cell_text(value)
