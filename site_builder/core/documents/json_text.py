"""Decodes and encodes JSON: strictly and with exact numbers for content, and leniently for tables."""

import json
import re
import sys
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Any

from site_builder.core.documents.document import MAX_DEPTH, Document, KeyPath, read_number, too_deep
from site_builder.core.problems import ContentError, Location, Problems, quoted

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{},:\n]|[^\s\[\]{},:"]+')
_UP_TO_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+"?)*+(.?)', re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_MAYBE_SURROGATE = re.compile("[\ud800-\udfff]|\\\\u[dD][89a-fA-F]")


class _RepeatedKeyError(ValueError):
    def __init__(self, key: str) -> None:
        super().__init__("a key is repeated")
        self.key = key


class _TooDeepError(ValueError):
    def __init__(self) -> None:
        super().__init__("it is nested too deep")


class _Decoder(json.JSONDecoder):
    """The standard decoder, which also raises `ValueError` for a repeated key or nesting past `MAX_DEPTH`."""

    def __init__(self, **parsers: Any) -> None:
        super().__init__(object_pairs_hook=_without_repeats, **parsers)

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        try:
            value, end = super().raw_decode(s, idx)
        except RecursionError:
            raise _TooDeepError from None
        if end - idx > 2 * MAX_DEPTH and _too_deep_at(s, idx, end):
            raise _TooDeepError
        return value, end


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise _RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return mapping


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def _integer(spelling: str) -> Any:
    return int(spelling) if len(spelling) < 20 else read_number(spelling)


_STRICT = _Decoder(parse_float=read_number, parse_int=_integer, parse_constant=_refuse)
# For tables and exports. Numbers stay text, so that the id 1.10 is not 1.1, and the bare NaN that Python
# writes is null.
LENIENT = _Decoder(
    parse_float=str, parse_int=str, parse_constant=lambda name: None if name == "NaN" else name
)


def json_error(error: ValueError, location: Location, *, column: bool = False) -> ContentError:
    """Convert a JSON decoder's error to a `ContentError` at `location`.

    `column` adds the column number, which is right only if whole lines were decoded.
    """
    if isinstance(error, _TooDeepError):
        return too_deep(location)
    if isinstance(error, _RepeatedKeyError):
        message = f"the key {quoted(error.key)} is given twice in this record"
        return ContentError.at(location, message, "keep one")
    cause = str(error)
    if isinstance(error, json.JSONDecodeError):
        if error.doc.startswith(("```", "//", "#"), error.pos):
            return ContentError.at(location, "JSON has no comments and no code fences", "remove this line")
        cause = f"{error.msg}, column {error.colno}" if column else error.msg.removesuffix(" at")
    hint = "check the commas, quotes and brackets"
    return ContentError.at(location, f"this is not valid JSON ({cause})", hint)


def parse_json(text: str, start: Location) -> Document:
    """Parse strict JSON that begins at `start`. A scan of its tokens finds the line of each value."""
    # Every value of a one-line text is on that line, so the token scan is needed only to explain an error.
    if "\n" not in text:
        with suppress(ValueError):
            return Document(load_json(text), start)
    if offset := _too_deep_at(text, 0, len(text)):
        raise too_deep(start.at(start.line + text.count("\n", 0, offset)))
    try:
        json.loads(text, parse_float=len, parse_int=len)
    except json.JSONDecodeError as error:
        raise json_error(error, start.at(start.line + error.lineno - 1), column=True) from None
    lines = _scan(text, start)
    return Document(json.loads(text, parse_float=read_number), start, lines)


def load_json(text: str) -> Any:
    """Parse strict JSON that is in no file, such as a model's reply. Any error is a `ValueError`."""
    value = _STRICT.decode(text)
    if _MAYBE_SURROGATE.search(text):
        dump_json(value).encode()  # Raises on a lone surrogate, which JSON can spell but UTF-8 cannot.
    return value


def dump_json(
    value: Any, *, indent: int | None = None, sort_keys: bool = False, compact: bool = False
) -> str:
    """Strict JSON. A Decimal is written as a number: 3 as 3, and 3.0 as 3.0."""
    return _encoder(indent, sort_keys, compact).encode(value)


@cache
def _encoder(indent: int | None, sort_keys: bool, compact: bool) -> json.JSONEncoder:
    return json.JSONEncoder(
        indent=indent,
        separators=(",", ":") if compact else None,
        sort_keys=sort_keys,
        ensure_ascii=False,
        allow_nan=False,
        default=_number,
    )


def _number(value: object) -> int | float:
    if not isinstance(value, Decimal):
        raise TypeError(f"a {type(value).__name__} has no JSON form")
    fits_a_float = value.adjusted() < sys.float_info.max_10_exp
    return float(value) if int(value.as_tuple().exponent) < 0 and fits_a_float else int(value)


def _too_deep_at(text: str, begin: int, end: int) -> int | None:
    """The offset just after the bracket at which `text[begin:end]` nests past `MAX_DEPTH`, if it does."""
    if text.count("[", begin, end) + text.count("{", begin, end) <= MAX_DEPTH:
        return None
    depth = 0
    for found in _UP_TO_BRACKET.finditer(text, begin, end):
        depth += 1 if found[1] in ("[", "{") else -1
        if depth > MAX_DEPTH:
            return found.end()
    return None


def _scan(text: str, start: Location) -> dict[KeyPath, int]:
    """The line of each value in valid JSON. Refuses repeated keys, NaN, huge numbers and lone surrogates."""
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
            if message := _token_error(token):
                problems.error(start.at(line), message, "write null, or another value")
            if wants_key:
                path[-1], wants_key = json.loads(token), False
                if first := lines.get(tuple(path)):
                    message = f"the key {quoted(path[-1])} is already given at {start.at(first)}"
                    raise ContentError.at(start.at(line), message, "keep one")
            lines.setdefault(tuple(path), line)
    problems.raise_errors()
    return lines


def _token_error(token: str) -> str | None:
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
