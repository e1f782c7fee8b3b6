"""Zip archives, such as xlsx workbooks and Inspect logs."""

import struct
import sys
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from site_builder.core.problems import ContentError, Problems, quoted
from site_builder.tables import limits
from site_builder.tables.formats.base import TableFile
from site_builder.tables.formats.content import Content
from site_builder.tables.formats.content import damaged as damaged
from site_builder.tables.grid import Grid

# Inspect compresses its logs with Zstandard, which the standard `zipfile` reads from Python 3.14.
if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

# `zipfile` unpacks each read of Zstandard data in full, so small reads bound the memory that it takes.
_BLOCK = 1 << 12
# What `zipfile` raises on a damaged, encrypted or oddly packed archive.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ZstdError,
    struct.error,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)


class Archive(TableFile):
    """An open zip archive. `sizes` has each member's declared size; `zipfile` never reads more than that."""

    def __init__(self, content: Content, zip_file: zipfile.ZipFile) -> None:
        super().__init__(content)
        self._zip_file = zip_file
        # Where a name is used twice, the last member counts, as it does in `ZipFile.open`.
        self.sizes = {member.filename: member.file_size for member in zip_file.infolist()}
        self.unpacked_size = sum(member.file_size for member in zip_file.infolist())

    def grid(self, problems: Problems, known: Collection[str]) -> Grid:
        """Always refuses: an archive is read only as a workbook or by an importer."""
        hint = "save a sheet as xlsx or CSV, or unpack the archive"
        raise ContentError.at(self.start, "this archive is no xlsx workbook and no Inspect log", hint)

    def read(self, name: str) -> bytes:
        """Read a whole member. Raises an error if it exceeds the size limit for a single record."""
        if self.sizes[name] > (most := limits.MAX_RECORD_CHARACTERS):
            raise limits.too_long(self.start, f"the record {quoted(name)}", most)
        return b"".join(self.blocks(name))

    def blocks(self, name: str, what: str = "archive") -> Iterator[bytes]:
        """Yield a member's bytes in blocks. `what` is the noun for the file in the error if it is corrupt."""
        try:
            with self._zip_file.open(name) as member:
                yield from iter(lambda: member.read(_BLOCK), b"")
        except _DAMAGE:
            raise damaged(self.start, what) from None


@contextmanager
def open_archive(content: Content) -> Iterator[Archive]:
    """Open an archive, and refuse it if its stated unpacked size passes the limit."""
    with content.open() as stream:
        try:
            archive = Archive(content, zipfile.ZipFile(stream))
        except _DAMAGE:
            raise damaged(content.start) from None
        if archive.unpacked_size > limits.MAX_BYTES:
            raise limits.too_large(archive.start, "unpacked, the archive")
        yield archive
