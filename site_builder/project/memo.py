"""A cache of loaded and evaluated studies, so that `serve` redoes only the work that an edit affects."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from site_builder.core.problems import Problems

T = TypeVar("T")
Stamps = tuple[tuple[str, int, int, int, int], ...]


def stamps(files: Iterable[str | Path]) -> Stamps:
    """Each file's path, times, size and inode. These change when a file is saved, moved, added or removed."""
    found = []
    for file in files:
        with suppress(OSError):
            facts = os.stat(file)  # noqa: PTH116 (a Path for each of thousands of files is slow)
            found.append((os.fspath(file), facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size, facts.st_ino))
    return tuple(found)


class Same:
    """Wraps a cache input so that it is compared by identity (`is`), not by value."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._value is self._value


class Memo:
    def __init__(self) -> None:
        self._cached: dict[str, tuple[object, Any, Problems]] = {}

    def get(self, name: str, inputs: object, make: Callable[[Problems], T], problems: Problems) -> T:
        """Return the cached result of `make`, calling it again if `inputs` changed.

        The problems that `make` reported are added to `problems` every time, even on a cache hit.
        """
        if name not in self._cached or self._cached[name][0] != inputs:
            found = Problems()
            try:
                self._cached[name] = inputs, make(found), found
            finally:
                problems.add(*found)
        _, value, found = self._cached[name]
        problems.add(*found)
        return cast("T", value)
