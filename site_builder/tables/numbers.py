"""Reads numbers that are written with a decimal comma or a thousands separator."""

import re
from collections.abc import Iterable
from itertools import islice

from site_builder.core.problems import ContentError, quoted
from site_builder.tables.column import Column
from site_builder.tables.grid import Grid

_VALUES_SEARCHED = 2_000
_UNITS = re.compile(r"^(?:us)?\$ ?| ?(?:\$|usd|ms)$", re.IGNORECASE)
_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_SPELLED_WITH = {
    ",": re.compile(r"[-+−]?(?:[1-9]\d{0,2}(?:[.\s]\d{3})+(?:,\d+)?|\d*,\d+(?:[eE][-+]?\d+)?)(?: ?%)?"),
    ".": re.compile(r"[-+−]?(?:[1-9]\d{0,2}(?:[,\s'’]\d{3})+(?:\.\d+)?|\d*\.\d+(?:[eE][-+]?\d+)?)(?: ?%)?"),
}
_LIST = re.compile(r"\d{1,2}(,\d{1,2}){2,}")


class Numbers:
    """The number format of one grid. Its other numbers decide how an ambiguous `1,234` or `1.234` is read."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        values = [value for column in grid.columns.values() for value in _marked(column)]
        self._marks = _decimal_marks(values)
        # Beside 1,2,3 the cell 1,2 is two labels ticked, and not a fraction.
        self._lists = grid.separator != ";" and any(map(_LIST.fullmatch, values))
        self.met_decimal_comma = False

    def plain(self, column: Column, *, units: bool = False, guess: bool = False) -> Column:
        """The column with decimal points and no thousands separators. Other text is unchanged.

        `units` also removes a dollar sign or `ms`. An ambiguous `1,234` is an error, unless `guess` is set.
        """
        if units:
            column = column.map(lambda value: _UNITS.sub("", value))
        elif self._lists:
            return column
        marks = _decimal_marks(_marked(column)) or self._marks

        def rewrite(value: str) -> str:
            if value.isalnum() or len(value) > 60:
                return value
            if not _EITHER.fullmatch(value):
                mark = _mark_in(value)
            elif not (mark := self._settled(value, marks) or "." * guess):
                raise self._ambiguous(column, value)
            self.met_decimal_comma |= mark == "," and "," in value and not guess
            return _rewritten(value, mark) if mark else value

        return column.map(rewrite)

    def _settled(self, value: str, marks: set[str]) -> str:
        """Infer an ambiguous number's decimal mark from other numbers or the CSV delimiter; "" if unknown."""
        if len(marks) == 1:
            return next(iter(marks))
        if "." in value:
            return "."
        return {";": ",", ",": "."}.get(self._grid.separator, "")

    def _ambiguous(self, column: Column, value: str) -> ContentError:
        here = self._grid.location(column.test(value.__eq__).argmax())
        choices = f"{_rewritten(value, ',')} or {_rewritten(value, '.')}"
        return ContentError.at(here, f"{quoted(value)} may be {choices}", "write the one that is meant")


def _marked(column: Column) -> list[str]:
    values = islice(column.values, _VALUES_SEARCHED)
    return [_UNITS.sub("", value) for value in values if len(value) < 60 and ("," in value or "." in value)]


def _decimal_marks(values: Iterable[str]) -> set[str]:
    return {_mark_in(value) for value in values if not _EITHER.fullmatch(value)} - {""}


def _mark_in(value: str) -> str:
    """The decimal mark that a number's spelling implies; empty for other text."""
    return next((mark for mark in ".," if _SPELLED_WITH[mark].fullmatch(value)), "")


def _rewritten(value: str, mark: str) -> str:
    return re.sub(r"[.\s]" if mark == "," else r"[,\s'’]", "", value).replace(",", ".")
