"""Appends records to a study's `runs/` folder, under a lock that keeps other runs out."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from site_builder.core.problems import ContentError, Location
from site_builder.records import RUNS, Record, format_record

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


class Recorder:
    """Appends each record to its auditor's file and flushes it, so a killed run loses no received reply."""

    def __init__(self, runs: Path, closing: ExitStack) -> None:
        self._runs = runs
        self._closing = closing
        self._files: dict[Path, BinaryIO] = {}

    def open(self, auditor: str) -> BinaryIO:
        """Open the auditor's file. Do this before any call, so that an unwritable file costs no money."""
        path = self._runs / _file_name(auditor)
        if path not in self._files:
            with _writing(path):
                file = self._files[path] = path.open("a+b")
                self._closing.callback(_close, file, path)
                _end_truncated_line(file)
        return self._files[path]

    def write(self, record: Record) -> None:
        file = self.open(record.auditor)
        with _writing(Path(file.name)):
            file.write(format_record(record))
            file.flush()


@contextmanager
def recording(folder: Path, on_wait: Callable[[], None]) -> Iterator[Recorder]:
    """Lock `folder`'s `runs/` and yield a recorder. `on_wait` is called if another run holds the lock.

    The operating system releases the lock if the process is killed.
    """
    runs = folder / RUNS
    with ExitStack() as closing:
        with _writing(runs):
            runs.mkdir(exist_ok=True)
            lock = FileLock(runs / ".lock")
            try:
                closing.enter_context(lock.acquire(timeout=0))
            except Timeout:
                on_wait()
                closing.enter_context(lock.acquire())
        yield Recorder(runs, closing)


def _file_name(auditor: str) -> str:
    """A file name valid on every platform. Collisions are harmless, since each record names its auditor."""
    stem = re.sub(r"[^a-z0-9._-]+", "-", auditor.lower())[:80].strip(".-") or "auditor"
    return f"{'_' if _WINDOWS_DEVICE.match(stem) else ''}{stem}.jsonl"


def _end_truncated_line(file: BinaryIO) -> None:
    """Add a newline if a killed run left the last line incomplete, so the next record starts its own."""
    if file.seek(0, os.SEEK_END):
        file.seek(-1, os.SEEK_END)
        if file.read(1) != b"\n":
            file.write(b"\n")


def _close(file: BinaryIO, path: Path) -> None:
    # If the disk is full, the failed write has already reported it.
    with suppress(OSError):
        with file:
            file.flush()
            os.fsync(file.fileno())
        if not path.stat().st_size:
            path.unlink()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"records cannot be written here ({error.strerror})"
        raise ContentError.at(Location.of(path), message, "check the permissions and free space") from None
