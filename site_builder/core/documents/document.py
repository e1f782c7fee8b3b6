"""A parsed YAML or JSON document, with the line of each value."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any, Self

from site_builder.core.problems import ContentError, Location, quoted

KeyPath = tuple[str | int, ...]

MAX_DEPTH = 100
_MAX_DIGITS = 400


@dataclass(frozen=True)
class Document:
    """A parsed YAML or JSON value that knows its place in the file.

    `lines` maps each key path in the whole file to its line. `within` is this value's key path.
    """

    value: Any
    start: Location
    lines: Mapping[KeyPath, int] = field(default_factory=dict)
    within: KeyPath = ()

    def at(self, *path: str | int) -> Location:
        """The location of the value at `path`, or of its nearest parent if there is no such value."""
        while path and self.within + path not in self.lines:
            path = path[:-1]
        return self.start.at(self.lines.get(self.within + path, self.start.line))

    def part(self, *path: str | int) -> Document:
        """The value at `path`, as a document of its own."""
        value = self.value
        for step in path:
            value = value[step]
        return Document(value, self.at(*path), self.lines, self.within + path)


class Numeral(Decimal):
    """A Decimal that remembers its original text, for fields where it is a name: version 1.10, item 1e3."""

    __slots__ = ("spelling",)
    spelling: str

    def __new__(cls, spelling: str) -> Self:
        numeral = super().__new__(cls, spelling)
        numeral.spelling = spelling
        return numeral

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self.spelling,)

    def __deepcopy__(self, memo: object) -> Self:
        return self


def read_number(spelling: str) -> int | Numeral:
    """Parse an int or an exact decimal. Raises `ValueError` if it is invalid or has too many digits."""
    try:
        numeral = Numeral(spelling)
        if len(spelling) <= _MAX_DIGITS and abs(numeral.adjusted()) <= _MAX_DIGITS:
            return int(spelling) if spelling.lstrip("-").isdigit() else numeral
    except InvalidOperation:
        pass
    raise ValueError(f"the number {quoted(spelling)} passes the limit of {_MAX_DIGITS} digits")


def too_deep(location: Location) -> ContentError:
    return ContentError.at(location, f"nesting passes the limit of {MAX_DEPTH} levels", "flatten it")
