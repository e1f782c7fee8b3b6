"""A case's expectation for one output field, and the comparison of an answer with it."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from site_builder.core.documents import dump_json
from site_builder.core.problems import quoted

RANGE = "_range"

_NUMBER = (int, Decimal)
_WITHIN = re.compile(
    r"(?:within )?(?:±|\+/?[-−])? ?(\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?: ?(?P<unit>[^\W\d]+))?"
)
_RELATIVE = ("percent", "pct", "relative", "e")
_EXACT = re.compile(r"exact(ly| match)?")
_ANY_ORDER = re.compile(r"(exact( match)?,? )?\(?(order[- ]insensitive|(in )?any order|unordered)\)?")


@dataclass(frozen=True)
class Tolerance:
    """How a field is compared: numbers may differ by `within`, and lists may be in `any_order`.

    The default is an exact match.
    """

    within: Decimal = Decimal(0)
    any_order: bool = False

    @classmethod
    def read(cls, written: object) -> Tolerance:
        """Parse a tolerance such as 3, "±3 points" or "order-insensitive". Relative ones are rejected."""
        if is_number(written):
            assert isinstance(written, int | Decimal)
            if written < 0:
                raise ValueError("a tolerance is never negative; write it without its sign")
            return cls(Decimal(written))
        text = " ".join(written.lower().split()) if isinstance(written, str) else ""
        if (found := _WITHIN.fullmatch(text)) and found["unit"] not in _RELATIVE:
            return cls(Decimal(found[1]))
        if _EXACT.fullmatch(text) or _ANY_ORDER.fullmatch(text):
            return cls(any_order=not _EXACT.fullmatch(text))
        hint = "write a number, '±3 points', 'exact' or 'order-insensitive'"
        raise ValueError(f"{quoted(written)} is no tolerance; {hint}")


@dataclass(frozen=True)
class Within:
    """Expects a number from `low` to `high`, inclusive."""

    field: str
    low: Decimal | int
    high: Decimal | int

    def met_by(self, answer: Any) -> bool:
        return is_number(answer) and bool(self.low <= answer <= self.high)

    def __str__(self) -> str:
        return f"{self.low} to {self.high}"


@dataclass(frozen=True)
class Equal:
    """Expects `value`, within `tolerance`."""

    field: str
    value: Any
    tolerance: Tolerance = Tolerance()

    def met_by(self, answer: Any) -> bool:
        if isinstance(self.value, str):
            return bool(answer == self.value)
        if is_number(self.value) and is_number(answer):
            return answer == self.value or _distance(answer, self.value) <= self.tolerance.within
        if self.tolerance.any_order and isinstance(self.value, list) and isinstance(answer, list):
            return set(map(comparable, answer)) == set(map(comparable, self.value))
        return comparable(answer) == comparable(self.value)

    def __str__(self) -> str:
        if is_number(self.value) and self.tolerance.within:
            return f"{self.value} ± {self.tolerance.within}"
        in_any_order = self.tolerance.any_order and isinstance(self.value, list) and len(self.value) > 1
        return dump_json(self.value) + (" in any order" if in_any_order else "")


Expectation = Within | Equal


def read_expectation(key: str, value: Any, tolerances: Mapping[str, Tolerance]) -> Expectation:
    """Parse one item of a case's `expected` mapping.

    `x_range: [low, high]` is a range for the field `x`. With any other value, a key ending in `_range` is an
    ordinary field if it is listed in `tolerances` or its value contains no digit and is not null or `[]`.
    Otherwise it is taken for a mistyped range and raises `ValueError`.
    """
    if key.endswith(RANGE) and key != RANGE:
        if isinstance(value, list) and len(value) == 2 and all(map(is_number, value)):
            if value[0] > value[1]:
                raise ValueError(f"{quoted(key)} runs from {value[0]} down to {value[1]}; swap its ends")
            return Within(key.removesuffix(RANGE), *value)
        if key not in tolerances and (value in (None, []) or re.search(r"\d", dump_json(value))):
            hint = "write [low, high], or name it under 'tolerances' if it is a field of the answer"
            raise ValueError(f"{quoted(key)} is not two numbers; {hint}")
    return Equal(key, value, tolerances.get(key, Tolerance()))


def met(expectation: Expectation, output: Mapping[str, Any]) -> bool:
    """Whether `output` meets the expectation. A missing field never does, even if null is expected."""
    return expectation.field in output and expectation.met_by(output[expectation.field])


def _distance(first: int | Decimal, second: int | Decimal) -> int | Fraction:
    """The absolute difference, computed with fractions because subtracting Decimals could round."""
    if isinstance(first, int) and isinstance(second, int):
        return abs(first - second)
    return abs(Fraction(first) - Fraction(second))


def is_number(value: object) -> bool:
    return isinstance(value, _NUMBER) and not isinstance(value, bool)


def comparable(value: Any) -> Hashable:
    """Convert a JSON value to a hashable one with JSON's equality: 3 equals 3.0, but true is not 1."""
    if isinstance(value, dict):
        return frozenset((key, comparable(entry)) for key, entry in value.items())
    if isinstance(value, list):
        return "list", tuple(map(comparable, value))
    return isinstance(value, bool), value
