"""Keeps compiled templates between builds, since compiling them takes longer than a small site's pages."""

from contextlib import suppress
from pathlib import Path

from jinja2 import BytecodeCache, FileSystemBytecodeCache
from jinja2.bccache import Bucket


class _BestEffort(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache(configured_in: Path) -> BytecodeCache | None:
    """In the user's own temporary folder, if there is one.

    Jinja notices a changed template, but not a changed environment: hence the file that configures it.
    """
    with suppress(OSError, RuntimeError):
        facts = configured_in.stat()
        return _BestEffort(pattern=f"judgeboard-{facts.st_size}-{facts.st_mtime_ns}-%s.cache")
    return None
