"""The parts of an xlsx workbook, through openpyxl.

Its `load_workbook` parses a whole sheet only to learn its size, reads charts and themes, and takes any
amount of text, so the steps that are needed are taken here one by one.
"""

import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from xml.etree.ElementTree import XMLPullParser

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._read_only import ReadOnlyWorksheet
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from site_builder.core.problems import ContentError, Location, quoted
from site_builder.tables import limits
from site_builder.tables.formats.archive import DAMAGE, damaged

_BLOCK = 1 << 18
_PARSED_WHOLE = "[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"
_STRING, _RUN, _TEXT = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "r", "t"))


@dataclass(frozen=True)
class SheetPart:
    """A sheet's `member` of the archive at `path`. `strings` are the texts that its cells point to."""

    path: Path
    member: str
    title: str
    visible: bool
    strings: Sequence[str]
    book: Any

    def xml(self) -> Iterator[bytes]:
        return _xml_blocks(self.path, self.member)

    def rows(self) -> Iterator[Sequence[Any]]:
        """openpyxl's cells."""
        sheet: Any = _Worksheet(self)
        yield from sheet.iter_rows()


class _Worksheet(ReadOnlyWorksheet):
    def __init__(self, part: SheetPart) -> None:
        self._part = part
        super().__init__(part.book, part.title, part.member, part.strings)

    def _get_size(self) -> None:
        """The size that a sheet states is often wrong, and would cut rows off."""

    def _get_source(self) -> Any:
        blocks = self._part.xml()
        return nullcontext(SimpleNamespace(read=lambda _size: next(blocks, b"")))


@contextmanager
def open_book(path: Path) -> Iterator[list[SheetPart]]:
    """The worksheets. A fault of openpyxl's in the block means that the workbook is damaged."""
    with warnings.catch_warnings(), path.open("rb") as file:
        # openpyxl warns of each feature that it would lose on saving.
        warnings.simplefilter("ignore")
        try:
            yield _sheets(path, ExcelReader(file, read_only=True, data_only=True, keep_links=False))
        except (ContentError, MemoryError):
            raise
        except Exception:
            # It reads lazily, and a damaged part raises whatever its parser happens to meet.
            raise damaged(Location.of(path), "workbook") from None


def _sheets(path: Path, reader: Any) -> list[SheetPart]:
    for member in reader.archive.infolist():
        if member.filename in _PARSED_WHOLE and member.file_size > limits.MAX_PART_BYTES:
            subject, most = f"the workbook's part {quoted(member.filename)}", limits.MAX_PART_BYTES // 10**6
            raise limits.past_limit(Location.of(path), subject, f"{most} MB", "save the sheet as CSV")
    reader.read_manifest()
    reader.read_workbook()
    apply_stylesheet(reader.archive, reader.wb)
    listed = reader.package.find(SHARED_STRINGS)
    strings = list(_strings(_xml_blocks(path, listed.PartName[1:]))) if listed else []
    return [
        SheetPart(path, link.target, sheet.name, sheet.state == "visible", strings, reader.wb)
        for sheet, link in reader.parser.find_sheets()
        if link.target in reader.valid_files and "chartsheet" not in link.Type
    ]


def _strings(blocks: Iterator[bytes]) -> Iterator[str]:
    """The shared texts, without their formatting and their phonetic guides."""
    parser: Any = XMLPullParser()
    for block in blocks:
        parser.feed(block)
        for _, node in parser.read_events():
            if node.tag == _STRING:
                yield "".join(run.findtext(_TEXT, "") for run in (node, *node.findall(_RUN))).replace(
                    "x005F_", ""
                )
                node.clear()
    parser.close()


def _xml_blocks(path: Path, member: str) -> Iterator[bytes]:
    start, untagged = Location.of(path), 0
    try:
        with zipfile.ZipFile(path) as archive, archive.open(member) as file:
            while block := file.read(_BLOCK):
                untagged = 0 if b"<" in block else untagged + len(block)
                if untagged > limits.MAX_LINE_CHARACTERS:
                    raise limits.too_long(start, "a cell", limits.MAX_LINE_CHARACTERS)
                yield block
    except DAMAGE:
        raise damaged(start, "workbook") from None
