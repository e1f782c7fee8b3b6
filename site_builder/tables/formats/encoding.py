"""Opening a table's text, in whichever encoding it was saved, without holding all of it."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from site_builder.core.problems import ContentError, Location
from site_builder.tables import limits

_BLOCK = 1 << 20
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_NAMES = {"cp1252": "Windows-1252", "utf-16": "UTF-16", "utf-32": "UTF-32"}


def open_text(path: Path) -> TextIO:
    """The file as text that is known to decode, with every line end as a newline."""
    with path.open("rb") as file:
        head = file.read(4096)
    encoding = _marked(head) or "utf-8"
    if encoding == "utf-8" and b"\0" in head:
        raise _no_text(Location.of(path, head.count(b"\n", 0, head.index(b"\0")) + 1))
    line = _undecodable_line(path, encoding)
    # Some valid UTF-8 beside the bad bytes means a damaged file, which Windows-1252 would garble.
    if line and encoding == "utf-8" and not _holds_utf8(path):
        encoding, line = "cp1252", _undecodable_line(path, "cp1252")
    if line:
        raise ContentError.at(Location.of(path, line), "the text cannot be decoded", "save it as UTF-8")
    return path.open(encoding=encoding)


def encoding_name(text: TextIO) -> str:
    """The encoding as people call it; empty for UTF-8, which goes without saying."""
    return _NAMES.get(text.encoding.removesuffix("-le").removesuffix("-be"), "")


def read_line(text: TextIO, here: Location) -> str:
    line = text.readline(limits.MAX_LINE_CHARACTERS + 1)
    if len(line) > limits.MAX_LINE_CHARACTERS:
        raise limits.too_long(here, "a line", limits.MAX_LINE_CHARACTERS)
    return line


def _no_text(here: Location) -> ContentError:
    return ContentError.at(
        here,
        "there is a NUL character, so this is not a text file",
        "remove it, or save the table as CSV or xlsx",
    )


def _marked(head: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    # UTF-16 without a mark: in Latin text, every other byte is zero.
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(lambda: file.read(_BLOCK), b"")
    yield b""


def _undecodable_line(path: Path, encoding: str) -> int | None:
    if encoding == "utf-8" and all(block.isascii() and b"\0" not in block for block in _blocks(path)):
        return None
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    for block in _blocks(path):
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            return line + error.object.count(b"\n", 0, error.start)
        if "\0" in text:
            raise _no_text(Location.of(path, line + text.count("\n", 0, text.index("\0"))))
        line += text.count("\n")
    return None


def _holds_utf8(path: Path) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    return any(not decoder.decode(block).isascii() for block in _blocks(path))
