"""The base classes of the file formats."""

import io
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from site_builder.core.problems import Location, Problems
from site_builder.core.text import decode
from site_builder.tables import limits
from site_builder.tables.grid import Grid


class TableFile(ABC):
    """An open file of one format. `encoding` names its text encoding, and is empty for UTF-8 or binary."""

    encoding = ""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.start = Location.of(path)

    @abstractmethod
    def grid(self, problems: Problems, known: Collection[str]) -> Grid:
        """Read the file's table. `known` are expected headers, which help to find the header row."""


@dataclass(frozen=True)
class FileText:
    """A file's decoded text. `encoding` names the encoding that it was saved in, and is empty for UTF-8."""

    utf8: bytes
    encoding: str

    @classmethod
    def read(cls, path: Path, problems: Problems) -> "FileText":
        start = Location.of(path)
        decoded = decode(path.read_bytes(), start)
        encoding = "" if decoded.encoding == "UTF-8" else decoded.encoding
        if encoding:
            hint = "if its letters come out wrong, save it as UTF-8"
            problems.notice(start, f"this file is read as {encoding}", hint)
        # Kept as UTF-8, since a str or a StringIO can take four bytes for every character.
        return cls(decoded.text.encode(), encoding)

    def stream(self) -> TextIO:
        """A new stream from the start of the text, with every line end as a newline."""
        return io.TextIOWrapper(io.BytesIO(self.utf8), encoding="utf-8")


def read_line(text: TextIO, here: Location) -> str:
    """The next line, which is refused at `here` if it passes the limit on length."""
    line = text.readline(limits.MAX_LINE_CHARACTERS + 1)
    if len(line) > limits.MAX_LINE_CHARACTERS:
        raise limits.too_long(here, "a line", limits.MAX_LINE_CHARACTERS)
    return line
