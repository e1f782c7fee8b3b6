"""The operators and functions of the rule language. They raise `TypeError` when a rule misuses them."""

import ast
import operator
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import partial
from itertools import repeat
from typing import Any

from site_builder.core.problems import quoted
from site_builder.core.values import round_half_up, settled

MAX_LENGTH = 100_000
_LISTS = (list, tuple)
_NUMBERS = (int, float, Decimal)
# An accent is the same whether it is stored with its letter or after it.
_composed = partial(unicodedata.normalize, "NFC")

# Takes, for each of its arguments, the list of that argument's values over the rows.
Aggregate = Callable[..., Any]


class Undefined(Exception):
    """A rule has no value: it needs a figure that is unknown, or divides by zero."""


def described(value: Any) -> str:
    if isinstance(value, str):
        return f"the text {quoted(value)}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, _NUMBERS):
        return f"the number {value}"
    return "an object" if isinstance(value, dict) else "a list"


def present(value: Any) -> Any:
    if value is None:
        raise Undefined("a value is unknown")
    return value


def number(value: Any) -> Decimal:
    if isinstance(present(value), bool) or not isinstance(value, _NUMBERS):
        raise TypeError(f"{described(value)} is not a number")
    return settled(value)


def truth(value: Any) -> bool:
    if not isinstance(present(value), bool):
        raise TypeError(f"{described(value)} is neither true nor false")
    return bool(value)


def entries(value: Any) -> Sequence[Any]:
    if not isinstance(value, _LISTS):
        raise TypeError(f"{described(present(value))} is not a list")
    return value


def entry(container: Any, key: Any) -> Any:
    """`container[key]`, or None (unknown) if the key or index is absent."""
    if container is None or isinstance(container, dict):
        return (container or {}).get(_text(key))
    values, index = entries(container), number(key)
    if index != int(index):
        raise TypeError(f"{index} is no place in a list")
    return values[int(index)] if -len(values) <= index < len(values) else None


def _text(value: Any) -> str:
    if not isinstance(present(value), str):
        raise TypeError(f"{described(value)} is not text")
    return str(value)


def _equal(left: Any, right: Any) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return _composed(left) == _composed(right)
    if isinstance(left, _LISTS) and isinstance(right, _LISTS):
        return len(left) == len(right) and not _some(_unequal, zip(left, right, strict=True))
    return bool(present(left) == present(right)) and isinstance(left, bool) == isinstance(right, bool)


def _unequal(left: Any, right: Any) -> bool:
    return not _equal(left, right)


def _some(test: Callable[[Any, Any], bool], pairs: Iterable[tuple[Any, Any]]) -> bool:
    """A three-valued `any`: true if some pair passes `test`, even if another pair is undefined."""
    in_doubt = False
    for left, right in pairs:
        try:
            if test(left, right):
                return True
        except Undefined:
            in_doubt = True
    if in_doubt:
        raise Undefined("an entry of the list is unknown")
    return False


def _within(part: Any, whole: Any) -> bool:
    if isinstance(whole, str):
        return _composed(_text(part)) in _composed(whole)
    if isinstance(whole, dict):
        return _text(part) in whole
    return _some(_equal, zip(repeat(part), entries(whole)))


def _add(left: Any, right: Any) -> Any:
    if not isinstance(left, str | list | tuple):
        return number(left) + number(right)
    joined = left + _text(right) if isinstance(left, str) else [*left, *entries(right)]
    if len(joined) > MAX_LENGTH:
        raise TypeError(f"joining passes the limit of {MAX_LENGTH:,} in length")
    return joined


def _numeric(operation: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: operation(*map(number, values))


def _extreme(pick: Callable[..., Any]) -> Callable[..., Decimal]:
    def extreme(first: Any, *others: Any) -> Decimal:
        numbers = [number(value) for value in ([first, *others] if others else entries(first))]
        return number(pick(numbers, default=None))

    return extreme


def _round(value: Any, places: Any = 0) -> Decimal:
    if number(places) != int(places):
        raise TypeError(f"{described(places)} is no count of decimals")
    return round_half_up(number(value), int(places))


def _logarithm(value: Any) -> Decimal:
    if number(value) <= 0:
        raise Undefined(f"{value} has no logarithm")
    # The plus cuts it to the working precision. A logarithm of hundreds of digits is slow.
    return (+number(value)).log10()


OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: _add,
    ast.Sub: _numeric(operator.sub),
    ast.Mult: _numeric(operator.mul),
    ast.Div: _numeric(operator.truediv),
    ast.USub: _numeric(operator.neg),
    ast.UAdd: number,
    ast.Not: lambda value: not truth(value),
    ast.Lt: _numeric(operator.lt),
    ast.LtE: _numeric(operator.le),
    ast.Gt: _numeric(operator.gt),
    ast.GtE: _numeric(operator.ge),
    ast.Eq: _equal,
    ast.NotEq: _unequal,
    ast.In: _within,
    ast.NotIn: lambda part, whole: not _within(part, whole),
}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": lambda value: abs(number(value)),
    "all": lambda values: all(map(truth, entries(values))),
    "any": lambda values: any(map(truth, entries(values))),
    "ceil": lambda value: number(value).to_integral_value(ROUND_CEILING),
    "clamp": lambda value, low, high: max(number(low), min(number(value), number(high))),
    "floor": lambda value: number(value).to_integral_value(ROUND_FLOOR),
    "known": lambda value: value is not None,
    "len": lambda value: len(value if isinstance(value, str | dict) else entries(value)),
    "log10": _logarithm,
    "lower": lambda value: _composed(_text(value)).lower(),
    "max": _extreme(max),
    "min": _extreme(min),
    "round": _round,
    "sqrt": lambda value: number(value).sqrt(),
    "sum": lambda values: sum(map(number, entries(values)), Decimal(0)),
}
