"""Strict JSON with exact numbers. The standard parser reads it; a scan of its tokens finds the lines."""

import json
import re
import sys
from contextlib import suppress
from decimal import Decimal
from typing import Any

from site_builder.core.documents.document import MAX_DEPTH, Document, KeyPath, read_number, too_deep
from site_builder.core.problems import ContentError, Location, Problems, quoted

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{},:\n]|[^\s\[\]{},:"]+')
_UP_TO_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+"?)*+(.?)', re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_MAYBE_SURROGATE = re.compile("[\ud800-\udfff]|\\\\u[dD][89a-fA-F]")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return mapping


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def _whole(spelling: str) -> Any:
    return int(spelling) if len(spelling) < 20 else read_number(spelling)


_STRICT = json.JSONDecoder(
    object_pairs_hook=_without_repeats, parse_float=read_number, parse_int=_whole, parse_constant=_refuse
)


def parse_json(text: str, start: Location) -> Document:
    """Parse `text`, whose first line stands at `start`."""
    # One line needs no scan for places, and so none at all unless something is wrong with it.
    if "\n" not in text:
        with suppress(ValueError):
            return Document(load_json(text), start)
    if line := _line_too_deep(text):
        raise too_deep(start.at(start.line + line - 1))
    try:
        json.loads(text, parse_float=len, parse_int=len)
    except json.JSONDecodeError as error:
        message = f"this is not valid JSON ({error.msg}, column {error.colno})"
        hint = "check the commas, quotes and brackets"
        raise ContentError.at(start.at(start.line + error.lineno - 1), message, hint) from None
    lines = _scan(text, start)
    return Document(json.loads(text, parse_float=read_number), start, lines)


def load_json(text: str) -> Any:
    """The value of JSON that stands in no file, such as a reply. Its first fault is a `ValueError`."""
    if _line_too_deep(text):
        raise ValueError("it is nested too deep")
    value = _STRICT.decode(text)
    if _MAYBE_SURROGATE.search(text):
        dump_json(value).encode()  # This refuses half of a pair, which JSON can spell and no file can hold.
    return value


def dump_json(value: Any, *, indent: int | None = None, sort_keys: bool = False) -> str:
    """Strict JSON. A Decimal is written as a number: 3 as 3, and 3.0 as 3.0."""
    return json.dumps(
        value, indent=indent, sort_keys=sort_keys, ensure_ascii=False, allow_nan=False, default=_number
    )


def _number(value: object) -> int | float:
    if not isinstance(value, Decimal):
        raise TypeError(f"a {type(value).__name__} has no JSON form")
    fits_a_float = value.adjusted() < sys.float_info.max_10_exp
    return float(value) if int(value.as_tuple().exponent) < 0 and fits_a_float else int(value)


def _line_too_deep(text: str) -> int | None:
    """The line on which nesting passes the limit, if it does."""
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        return None
    depth = 0
    for found in _UP_TO_BRACKET.finditer(text):
        depth += 1 if found[1] in ("[", "{") else -1
        if depth > MAX_DEPTH:
            return text.count("\n", 0, found.end()) + 1
    return None


def _scan(text: str, start: Location) -> dict[KeyPath, int]:
    """The line of each value in valid JSON. Refuses what the standard parser lets through."""
    lines: dict[KeyPath, int] = {}
    problems = Problems()
    path: list[str | int] = []
    line, wants_key = start.line, False
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line += 1
        elif token in "]}":
            path.pop()
            wants_key = False
        elif token == ",":
            wants_key = isinstance(path[-1], str)
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else ""
        elif token in "[{":
            lines.setdefault(tuple(path), line)
            wants_key = token == "{"
            path.append("" if wants_key else 0)
        elif token != ":":
            if fault := _fault(token):
                problems.error(start.at(line), fault, "write null, or another value")
            if wants_key:
                path[-1], wants_key = json.loads(token), False
                if first := lines.get(tuple(path)):
                    message = f"the key {quoted(path[-1])} is already given at {start.at(first)}"
                    raise ContentError.at(start.at(line), message, "keep one")
            lines.setdefault(tuple(path), line)
    problems.raise_errors()
    return lines


def _fault(token: str) -> str | None:
    if token.startswith('"'):
        broken = _SURROGATE.search(json.loads(token) if "\\u" in token else token)
        return "this text holds half of a surrogate pair" if broken else None
    if token in ("NaN", "Infinity", "-Infinity"):
        return f"{token} is not JSON"
    if token not in ("true", "false", "null"):
        try:
            read_number(token)
        except ValueError as error:
            return str(error)
    return None
