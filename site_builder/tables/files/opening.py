"""Telling what a file is by its content."""

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal, TextIO

import numpy as np

from site_builder.phrasing import listed
from site_builder.problems import ContentError, Location, Problems, quoted
from site_builder.tables import limits
from site_builder.tables.files.archive import open_archive
from site_builder.tables.files.delimited import read_delimited
from site_builder.tables.files.encoding import count_rows, filled_cells, open_text
from site_builder.tables.files.json_stream import Record, document_records, holds_lines, line_records
from site_builder.tables.files.objects import grid_of_records
from site_builder.tables.grid import Grid

Format = Literal["workbook", "archive", "text"]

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
        raise ContentError.at(
            start, "the table does not fit in memory", "take a sample of the items"
        ) from None


def _format(path: Path, start: Location) -> Format:
    if path.exists() and not path.is_file():
        raise ContentError.at(
            start, f"this is {'a folder' if path.is_dir() else 'no plain file'}", "name a file"
        )
    if path.stat().st_size > limits.MAX_BYTES:
        raise limits.past_limit(start, "the table", f"{limits.MAX_BYTES // 10**9} GB")
    with path.open("rb") as file:
        head = file.read(16)
    for opening, (what, hint) in _NOT_READ.items():
        if head.startswith(opening) or (opening.startswith(b"<") and head.lower().startswith(opening)):
            raise ContentError.at(start, f"this is {what}, which is not read", hint)
    if not head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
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
        self.size = path.stat().st_size
        # No vote is shorter than a character and what ends it, so a smaller file is not counted.
        counts = (self._has_lines or not self.is_json) and self.size > 2 * limits.MAX_VOTES
        self.rows = count_rows(text, self.start, "" if self.is_json else '"') if counts else None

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
        if not self.is_json:
            self._text.seek(0)
            return read_delimited(self._text, self._path.stem, self.start, problems, known, enough)
        form = "JSON Lines" if self._has_lines else "JSON"
        blank = Grid(self._path.stem, form, self.start, {}, np.zeros(0, dtype=np.int32))
        return grid_of_records(self._one_list(self.records()), blank, problems, known, enough)

    def fills_more_than(self, cells: int, separator: str, *, but_columns: int) -> bool:
        """Whether more cells are sure to be filled, even if some columns are left out and are full."""
        counts = (filled - rows * but_columns for rows, filled in filled_cells(self._text, separator))
        return any(total > cells for total in accumulate(counts))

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
