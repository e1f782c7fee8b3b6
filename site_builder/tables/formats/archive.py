"""Zip archives, which is what workbooks and Inspect logs are."""

import io
import struct
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from site_builder.core.problems import ContentError, Location, quoted
from site_builder.tables import limits

_ZSTD = 93
_LOCAL_HEADER = struct.Struct("<26xHH")
# What `zipfile` raises on a damaged, encrypted or oddly packed archive.
DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, ValueError, OSError)


def damaged(start: Location, what: str = "archive") -> ContentError:
    return ContentError.at(start, f"the {what} is damaged and cannot be read", "save or export it again")


@contextmanager
def open_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    """The archive, if what it says it holds is within the limit. No member is read past its stated size."""
    start = Location.of(path)
    try:
        archive = zipfile.ZipFile(path)
    except DAMAGE:
        raise damaged(start) from None
    with archive:
        if unpacked_size(archive) > limits.MAX_BYTES:
            raise limits.too_large(start, "unpacked, the archive")
        yield archive


def unpacked_size(archive: zipfile.ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, start: Location) -> bytes:
    if member.file_size > (most := limits.MAX_RECORD_CHARACTERS):
        raise limits.too_long(start, f"the record {quoted(member.filename)}", most)
    try:
        if member.compress_type == _ZSTD:
            return _read_zstd(archive, member)
        with archive.open(member) as file:
            return file.read(member.file_size)
    except DAMAGE:
        raise damaged(start) from None


def _read_zstd(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """`zipfile` has no Zstandard before Python 3.14."""
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    with Path(str(archive.filename)).open("rb") as file:
        file.seek(member.header_offset)
        file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), io.SEEK_CUR)
        packed = file.read(min(member.compress_size, member.file_size + (1 << 20)))
    try:
        with zstd.ZstdFile(io.BytesIO(packed)) as frames:
            data: bytes = frames.read(member.file_size)
    except zstd.ZstdError as error:
        raise zipfile.BadZipFile from error
    if zlib.crc32(data) != member.CRC:
        raise zipfile.BadZipFile
    return data
