"""Reads files of each format as grids of text. Nothing here knows what a vote is.

To add a format, subclass `TableFile` in a module of its own, recognise it in `open_table`, and list its
suffixes in `SUFFIXES`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from site_builder.core.problems import ContentError, Location, Problems
from site_builder.tables import limits
from site_builder.tables.formats.archive import Archive as Archive
from site_builder.tables.formats.archive import open_archive
from site_builder.tables.formats.base import FileText, TableFile
from site_builder.tables.formats.delimited import DelimitedFile
from site_builder.tables.formats.json import JsonFile, is_json
from site_builder.tables.formats.xlsx import Workbook, is_workbook

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson", ".eval")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
# Formats that are refused, by their first bytes: what the file is, and what to do instead.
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
def open_table(path: Path, problems: Problems) -> Iterator[TableFile]:
    """Open a file in the format that its content shows. Disk and memory errors in the block name the file."""
    with _errors_located(path):
        if _first_bytes(path).startswith(_ZIP):
            with open_archive(path) as archive:
                yield Workbook(archive) if is_workbook(archive) else archive
        else:
            text = FileText.read(path, problems)
            yield JsonFile(path, text) if is_json(path, text) else DelimitedFile(path, text)


def check_total_size(paths: Iterable[Path]) -> None:
    """Refuse files that together, with archives unpacked, pass the limit on size."""
    total = 0
    for path in paths:
        # An error in one file is reported later, when it is read, along with the errors of the others.
        with suppress(ContentError), _errors_located(path):
            total += _unpacked_size(path)
        if total > limits.MAX_BYTES:
            raise limits.too_large(Location.of(path), "with the files before this one, the table")


def _unpacked_size(path: Path) -> int:
    if not _first_bytes(path).startswith(_ZIP):
        return path.stat().st_size
    with open_archive(path) as archive:
        return archive.unpacked_size


@contextmanager
def _errors_located(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"the file cannot be read ({error.strerror})"
        raise ContentError.at(Location.of(path), message, "check its name and permissions") from None
    except MemoryError:
        raise limits.out_of_memory(Location.of(path)) from None


def _first_bytes(path: Path) -> bytes:
    """The bytes that identify a file's format. Refuses a folder, a huge file or an unread format."""
    start = Location.of(path)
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
    return head
