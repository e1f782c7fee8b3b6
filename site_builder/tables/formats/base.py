"""The base classes of the file formats."""

import io
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import TextIO

from site_builder.core.problems import Location, Problems
from site_builder.core.text import decode
from site_builder.tables import limits
from site_builder.tables.formats.content import Content, without_gz
from site_builder.tables.grid import Grid


class TableFile(ABC):
    """An open file of one format.

    `name` is its stem, and `encoding` names its text encoding, which is empty for UTF-8 or binary.
    """

    encoding = ""

    def __init__(self, content: Content) -> None:
        self.content = content
        self.name = without_gz(content.path).stem
        self.start = content.start

    @abstractmethod
    def grid(self, problems: Problems, known: Collection[str]) -> Grid:
        """Read the file's table. `known` are expected headers, which help to find the header row."""


@dataclass(frozen=True)
class FileText:
    """A file's decoded text. `encoding` names the encoding that it was saved in, and is empty for UTF-8."""

    utf8: bytes
    encoding: str

    @classmethod
    def read(cls, content: Content, problems: Problems) -> "FileText":
        decoded = decode(content.read(), content.start, problems)
        encoding = "" if decoded.encoding == "UTF-8" else decoded.encoding
        # Kept as UTF-8, since a str or a StringIO can take four bytes for every character.
        return cls(decoded.text.encode(), encoding)

    def stream(self) -> TextIO:
        """A new stream from the start of the text, with every line end as a newline."""
        return io.TextIOWrapper(io.BytesIO(self.utf8), encoding="utf-8")


def read_line(text: TextIO, here: Location) -> str:
    """Read the next line. Raises an error located at `here` if the line exceeds the length limit."""
    line = text.readline(limits.MAX_LINE_CHARACTERS + 1)
    if len(line) > limits.MAX_LINE_CHARACTERS:
        raise limits.too_long(here, "a line", limits.MAX_LINE_CHARACTERS)
    return line
