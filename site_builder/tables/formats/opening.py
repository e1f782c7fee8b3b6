"""Telling what a file is by its content."""

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TextIO

import numpy as np

from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Location, Problems, quoted
from site_builder.tables import limits
from site_builder.tables.formats.archive import open_archive, unpacked_size
from site_builder.tables.formats.delimited import read_delimited
from site_builder.tables.formats.encoding import open_text, read_line
from site_builder.tables.formats.json_stream import Record, document_records, holds_lines, line_records
from site_builder.tables.formats.objects import grid_of_records
from site_builder.tables.grid import Grid

if TYPE_CHECKING:
    from site_builder.tables.formats.census import Census

Format = Literal["workbook", "archive", "text"]

_CENSUS_BLOCK = 1 << 17
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_LINES = (".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".json", *_LINES, ".eval")
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": ("an old Excel file, or a workbook with a password", "save it as xlsx without one"),
    b"\x1f\x8b": ("a gzip archive", "unpack it first"),
    b"PAR1": ("a Parquet file", "save it as CSV, or pass the data frame to the Python function"),
    b"%PDF": ("a PDF", "save the table as CSV or xlsx"),
    b"<!doctype html": ("a web page", "save the table as CSV or xlsx"),
    b"<html": ("a web page", "save the table as CSV or xlsx"),
    b"<?xml": ("XML", "save the table as CSV or xlsx"),
    b"{\\rtf": ("rich text", "save it as plain text"),
}


def is_table(path: Path) -> bool:
    """Whether a file is named like a table. Hidden files and Excel's lock files are not."""
    return path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$"))


def total_size(paths: Iterable[Path]) -> int:
    """The bytes of these files with archives unpacked, if that is within the limit."""
    total = 0
    for path in paths:
        # A fault of one file is told when that file is read, along with those of the others.
        with suppress(ContentError), reading(path) as kind:
            if kind == "text":
                total += path.stat().st_size
            else:
                with open_archive(path) as archive:
                    total += unpacked_size(archive)
        if total > limits.MAX_BYTES:
            raise limits.too_large(Location.of(path), "with the files before this one, the table")
    return total


@contextmanager
def reading(path: Path) -> Iterator[Format]:
    """What kind of file this is. A failure of the disk or the memory in the block gets its name."""
    start = Location.of(path)
    try:
        yield _format(path, start)
    except OSError as error:
        message = f"the file cannot be read ({error.strerror})"
        raise ContentError.at(start, message, "check its name and permissions") from None
    except MemoryError:
        raise limits.out_of_memory(start) from None


def _format(path: Path, start: Location) -> Format:
    if path.exists() and not path.is_file():
        raise ContentError.at(
            start, f"this is {'a folder' if path.is_dir() else 'no plain file'}", "name a file"
        )
    if path.stat().st_size > limits.MAX_BYTES:
        raise limits.too_large(start, "the table")
    with path.open("rb") as file:
        head = file.read(16)
    for opening, (what, hint) in _NOT_READ.items():
        if head.startswith(opening) or (opening.startswith(b"<") and head.lower().startswith(opening)):
            raise ContentError.at(start, f"this is {what}, which is not read", hint)
    if not head.startswith(_ZIP):
        return "text"
    with open_archive(path) as archive:
        return "workbook" if "xl/workbook.xml" in archive.namelist() else "archive"


def not_a_table(path: Path) -> ContentError:
    hint = "save a sheet as xlsx or CSV, or unpack the archive"
    return ContentError.at(Location.of(path), "this archive is no xlsx workbook and no Inspect log", hint)


class TextFile:
    """A file of text, which is either JSON or has separators."""

    def __init__(self, path: Path, text: TextIO) -> None:
        self.start = Location.of(path)
        self._path = path
        self._text = text
        suffix, head = path.suffix.lower(), text.read(4096).lstrip()
        text.seek(0)
        marks = "".join(head[:200].split())
        self.is_json = marks.startswith(('{"', "[{", '[["')) or (suffix in (".json", *_LINES) and bool(head))
        self._has_lines = self.is_json and holds_lines(text, expected=suffix in _LINES)

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator["TextFile"]:
        with open_text(path) as text:
            yield cls(path, text)

    def records(self) -> Iterator[Record]:
        """The JSON, from its beginning."""
        self._text.seek(0)
        return (line_records if self._has_lines else document_records)(self._text, self.start)

    def grid(self, problems: Problems, known: Collection[str] = (), enough: float = math.inf) -> Grid:
        """The table, or its beginning: reading ends soon after `enough` cells."""
        if self.is_json:
            form = "JSON Lines" if self._has_lines else "JSON"
            blank = Grid(self._path.stem, form, self.start, {}, np.zeros(0, dtype=np.int32))
            grid = grid_of_records(self._one_list(self.records()), blank, problems, known, enough)
        else:
            self._text.seek(0)
            grid = read_delimited(self._text, self._path.stem, self.start, problems, known, enough)
        if enough == math.inf or not self._can_be_counted(grid):
            return grid
        return replace(grid, count_whole=partial(self._count, grid))

    def _can_be_counted(self, beginning: Grid) -> bool:
        if not self.is_json:
            return beginning.separator.isascii()
        # A census takes every key for a column, also those beside the rows and in a cell's list.
        values = (value for column in beginning.columns.values() for value in column.values)
        return not (
            beginning.headers or next(self.records()).keys or any(cell.startswith("[{") for cell in values)
        )

    def _count(self, beginning: Grid, census: "Census") -> Iterator[None]:
        with self._path.open(encoding=self._text.encoding, newline="") as text:
            blocks = iter(lambda: text.read(_CENSUS_BLOCK).encode(), b"")
            if self.is_json:
                yield from census.of_objects(blocks, self._path.stat().st_size)
                return
            for _ in range(beginning.location(0).line - 1):
                read_line(text, self.start)
            yield from census.of_delimited(blocks, beginning.headers, beginning.separator)

    def _one_list(self, records: Iterable[Record]) -> Iterator[tuple[int, Any]]:
        """The rows: the file's own list, or the one list of objects under its keys."""
        keys, other = None, False
        for record in records:
            if not record.listed or (record.keys and not isinstance(record.value, dict)):
                other = True
                continue
            keys = record.keys if keys is None else keys
            if keys != record.keys:
                names = listed(quoted(".".join(path)) for path in (keys, record.keys))
                message = f"both {names} are lists of rows"
                raise ContentError.at(
                    self.start.at(record.line), message, "save the votes in a file of their own"
                )
            yield record.line, record.value
        if keys is None and other:
            hint = 'write a list with an object for each row (in pandas: to_json(orient="records"))'
            raise ContentError.at(self.start, "this JSON holds no list of rows", hint)
