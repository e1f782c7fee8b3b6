"""Where a table's bytes come from: a file, standard input, or the gzip stream in either."""

from __future__ import annotations

import gzip
import io
import sys
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from site_builder.core.problems import ContentError, Location
from site_builder.tables import limits

GZIP = b"\x1f\x8b"
_BLOCK = 1 << 20


@dataclass(frozen=True)
class Content:
    """A table's bytes: `data`, or else the file at `path`. Problems are reported at `start`."""

    path: Path
    start: Location
    data: bytes | None = field(default=None, repr=False)

    @classmethod
    def of(cls, source: Path | Content) -> Content:
        return cls(source, Location.of(source)) if isinstance(source, Path) else source

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.data is None else len(self.data)

    def open(self) -> BinaryIO:
        return self.path.open("rb") if self.data is None else io.BytesIO(self.data)

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def gunzipped(self) -> Content:
        """Decompress gzip content. Raises an error as soon as the output exceeds the size limit."""
        data = b"".join(self.gunzipped_blocks())
        if len(data) > limits.MAX_BYTES:
            raise limits.too_large(self.start, "unpacked, the table")
        return Content(self.path, self.start, data)

    def gunzipped_blocks(self) -> Iterator[bytes]:
        """Yield decompressed blocks up to just past the size limit, as gzip's stated size is unreliable."""
        try:
            with self.open() as stream, gzip.open(stream) as unpacked:
                while unpacked.tell() <= limits.MAX_BYTES and (block := unpacked.read(_BLOCK)):
                    yield block
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise damaged(self.start, "gzip file") from None


def damaged(start: Location, what: str = "archive") -> ContentError:
    return ContentError.at(start, f"the {what} is damaged and cannot be read", "save or export it again")


def without_gz(path: Path) -> Path:
    """The path of the file inside `votes.csv.gz`, and any other path unchanged."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def contents_of(paths: Iterable[Path]) -> list[Content]:
    """A `Content` for each path. The path `-` reads standard input at once, as a table named `votes`."""
    paths, start = list(paths), Location("<stdin>")
    if paths.count(Path("-")) > 1:
        raise ContentError.at(start, "standard input can be read only once", "give - once")
    return [_standard_input(start) if path == Path("-") else Content.of(path) for path in paths]


def _standard_input(start: Location) -> Content:
    if sys.stdin is None or sys.stdin.isatty():
        raise ContentError.at(start, "nothing is piped in", "pipe a table in, or name a file in place of -")
    blocks, size = [], 0
    while block := sys.stdin.buffer.read(_BLOCK):
        blocks.append(block)
        if (size := size + len(block)) > limits.MAX_BYTES:
            raise limits.too_large(start, "the table")
    return Content(Path("votes"), start, b"".join(blocks))
