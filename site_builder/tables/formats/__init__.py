"""Reads files of each format as grids of text. Nothing here knows what a vote is.

To add a format, subclass `TableFile` in a module of its own, recognise it in `open_table`, and list its
suffixes in `SUFFIXES`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from site_builder.core.problems import ContentError, Problems
from site_builder.tables import limits
from site_builder.tables.formats.archive import Archive as Archive
from site_builder.tables.formats.archive import open_archive
from site_builder.tables.formats.base import FileText, TableFile
from site_builder.tables.formats.content import GZIP, Content, without_gz
from site_builder.tables.formats.delimited import DelimitedFile
from site_builder.tables.formats.json import JsonFile, is_json
from site_builder.tables.formats.parquet import ParquetFile
from site_builder.tables.formats.xlsx import Workbook, is_workbook

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson", ".eval", ".parquet")
# With the byte that follows the mark, since a header may begin with PAR1 too.
_PARQUET = (b"PAR1\x15", b"PAR1\x00")
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
# Formats that are refused, by their first bytes: what the file is, and what to do instead.
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": ("an old Excel file, or a workbook with a password", "save it as xlsx without one"),
    b"\x28\xb5\x2f\xfd": ("a Zstandard archive", "unpack it, or pack it with gzip"),
    b"\xfd7zXZ": ("an xz archive", "unpack it, or pack it with gzip"),
    b"%PDF": ("a PDF", "save the table as CSV or xlsx"),
    b"<!doctype html": ("a web page", "save the table as CSV or xlsx"),
    b"<html": ("a web page", "save the table as CSV or xlsx"),
    b"<?xml": ("XML", "save the table as CSV or xlsx"),
    b"{\\rtf": ("rich text", "save it as plain text"),
}


def is_table(path: Path) -> bool:
    """Whether a file is named like a table, with or without `.gz`. Hidden files and lock files are not."""
    return without_gz(path).suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$"))


def table_name(path: Path) -> str:
    """A table's name: `votes` for `votes.csv` and for `votes.csv.gz`."""
    return without_gz(path).stem


def suffix_for(content: Content) -> str:
    """The suffix for a copy of a table: the original's if supported, or else one detected from the bytes."""
    path = content.path
    if is_table(path.with_name(f"votes{''.join(path.suffixes[-2:])}")):
        return path.name.removeprefix(table_name(path))
    head = content.read(16)
    if head.startswith(GZIP):
        return suffix_for(content.gunzipped()) + ".gz"
    # Formats are told apart by content, so text of any kind may be called `.txt`.
    return ".xlsx" if head.startswith(_ZIP) else ".parquet" if head.startswith(_PARQUET) else ".txt"


@contextmanager
def open_table(source: Path | Content, problems: Problems) -> Iterator[TableFile]:
    """Open a file, detecting its format from its content.

    I/O and memory errors inside the `with` block are reported with the file's name.
    """
    content = Content.of(source)
    with _errors_located(content):
        if (head := _first_bytes(content)).startswith(GZIP):
            content = content.gunzipped()
            if (head := _first_bytes(content)).startswith(GZIP):
                raise ContentError.at(content.start, "the file is packed with gzip twice", "unpack it once")
        if head.startswith(_ZIP):
            with open_archive(content) as archive:
                yield Workbook(archive) if is_workbook(archive) else archive
        elif head.startswith(_PARQUET):
            yield ParquetFile(content)
        else:
            text = FileText.read(content, problems)
            # The text is all that is read from here on, so unpacked bytes are let go.
            content = Content.of(source)
            yield JsonFile(content, text) if is_json(content, text) else DelimitedFile(content, text)


def check_total_size(contents: Iterable[Content]) -> None:
    """Raise an error if the files' total size, with archives unpacked, exceeds the size limit."""
    total = 0
    for content in contents:
        size = 0
        # An error in one file is reported later, when it is read, along with the errors of the others.
        with suppress(ContentError), _errors_located(content):
            size = _unpacked_size(content)
        if size > limits.MAX_BYTES:
            raise limits.too_large(content.start, "unpacked, the table")
        if (total := total + size) > limits.MAX_BYTES:
            raise limits.too_large(content.start, "with the files before this one, the table")


def _unpacked_size(content: Content) -> int:
    head = _first_bytes(content)
    if head.startswith(GZIP):
        return sum(map(len, content.gunzipped_blocks()))
    if not head.startswith(_ZIP):
        return content.size
    with open_archive(content) as archive:
        return archive.unpacked_size


@contextmanager
def _errors_located(content: Content) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"the file cannot be read ({error.strerror})"
        raise ContentError.at(content.start, message, "check its name and permissions") from None
    except MemoryError:
        raise limits.out_of_memory(content.start) from None


def _first_bytes(content: Content) -> bytes:
    """Read the leading bytes that identify the format. Rejects folders, huge files, unsupported formats."""
    start, path = content.start, content.path
    if content.data is None and path.exists() and not path.is_file():
        if path.is_dir():
            raise ContentError.at(start, "this is a folder", "name a file")
        raise ContentError.at(start, "this is no plain file", "name a file, or pipe the table in and name -")
    if content.size > limits.MAX_BYTES:
        raise limits.too_large(start, "the table")
    head = content.read(512)
    if head[257:].startswith((b"ustar\0", b"ustar  \0")):
        raise ContentError.at(start, "this is a tar archive, which is not read", "unpack it first")
    for opening, (what, hint) in _NOT_READ.items():
        if head.startswith(opening) or (opening.startswith(b"<") and head.lower().startswith(opening)):
            raise ContentError.at(start, f"this is {what}, which is not read", hint)
    return head
