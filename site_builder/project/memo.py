"""Keeps what was made from unchanged inputs, so that a preview redoes only what an edit touched."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from site_builder.core.problems import Problems

T = TypeVar("T")
Stamps = tuple[tuple[str, int, int, int, int], ...]


def stamps(files: Iterable[str | Path]) -> Stamps:
    """What changes when one of the files is saved, moved, added or removed."""
    found = []
    for file in files:
        with suppress(OSError):
            facts = os.stat(file)  # noqa: PTH116 (a Path for each of thousands of files is slow)
            found.append((os.fspath(file), facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size, facts.st_ino))
    return tuple(found)


class Same:
    """An input that counts as unchanged while it is the very same object, whatever it holds."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._value is self._value


class Memo:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any, Problems]] = {}

    def get(self, name: str, inputs: object, make: Callable[[Problems], T], problems: Problems) -> T:
        """`make`'s result, made anew unless `inputs` equal the last ones. Its problems are told each time."""
        if name not in self._kept or self._kept[name][0] != inputs:
            found = Problems()
            try:
                self._kept[name] = inputs, make(found), found
            finally:
                problems.add(*found)
        _, value, found = self._kept[name]
        problems.add(*found)
        return cast("T", value)
