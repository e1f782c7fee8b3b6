"""JSON of any size as a stream of records, each with its line.

Numbers stay text, as they were spelled. A bare `NaN`, which Python writes, is null.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TextIO

from site_builder.core.documents.document import MAX_DEPTH, too_deep
from site_builder.core.problems import ContentError, Location, Problem, quoted
from site_builder.tables import limits
from site_builder.tables.formats.encoding import read_line

_BLOCK = 1 << 20
_SPACE = re.compile(r"[\s\ufeff]*")


class Record(NamedTuple):
    """An entry of a list, and the keys that lead to the list. Any other value is not `listed`."""

    keys: tuple[str, ...]
    line: int
    value: Any
    listed: bool = True


class _RepeatedKeyError(ValueError):
    pass


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise _RepeatedKeyError(key)
            seen.add(key)
    return mapping


_DECODER = json.JSONDecoder(
    parse_float=str,
    parse_int=str,
    parse_constant=lambda name: None if name == "NaN" else name,
    object_pairs_hook=_mapping,
)


def holds_lines(text: TextIO, *, expected: bool) -> bool:
    """Whether a file is JSON Lines: its first line is a whole value, and more follows or is `expected`."""
    first, second = (_filled_line(text) for _ in range(2))
    text.seek(0)
    if not second:
        return expected and first.startswith("{")
    try:
        _DECODER.decode(first)
    except (ValueError, RecursionError):
        return expected and first.startswith("{") and second.startswith("{")
    return True


def _filled_line(text: TextIO) -> str:
    """The next line that is not blank, or nothing if it is too long to be a row."""
    while line := text.readline(limits.MAX_LINE_CHARACTERS):
        if line.strip():
            return line.strip() if len(line) < limits.MAX_LINE_CHARACTERS else ""
    return ""


def line_records(text: TextIO, start: Location) -> Iterator[Record]:
    """The values of JSON Lines. Bad lines are raised together, after the good ones."""
    faults: list[Problem] = []
    for number, line in enumerate(iter(lambda: read_line(text, start), ""), 1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                value = whole_value(line, start.at(number))
            except ContentError as error:
                faults += error.problems
                if len(faults) == limits.MOST_LISTED:
                    break
            else:
                yield Record((), number, value)
    if faults:
        raise ContentError(*faults)


def document_records(text: TextIO, start: Location) -> Iterator[Record]:
    """The entries of the lists in one JSON document, at its top or under one or two keys."""
    stream = _Stream(text, start)
    yield from stream.records(())
    if stream.peek():
        raise stream.fault("more follows the end of the document")


def whole_value(text: str, here: Location) -> Any:
    """JSON that is read at once, with any fault placed `here`."""
    try:
        value = _DECODER.decode(text)
        _check_depth(value, text, 0, len(text))
    except (ValueError, RecursionError) as error:
        raise _explained(error, here) from None
    return value


def _explained(error: Exception, here: Location) -> ContentError:
    if isinstance(error, RecursionError):
        return too_deep(here)
    if isinstance(error, _RepeatedKeyError):
        return ContentError.at(
            here, f"the key {quoted(error.args[0])} is given twice in this record", "keep one"
        )
    cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else str(error)
    if isinstance(error, json.JSONDecodeError) and error.doc.startswith(("```", "//", "#"), error.pos):
        return ContentError.at(here, "JSON has no comments and no code fences", "remove this line")
    return ContentError.at(here, f"this is not valid JSON ({cause})", "check the commas, quotes and brackets")


def _check_depth(value: Any, text: str, begin: int, end: int) -> None:
    if end - begin < 2 * MAX_DEPTH or text.count("[", begin, end) + text.count("{", begin, end) <= MAX_DEPTH:
        return
    level = [value]
    for _ in range(MAX_DEPTH):
        inner = (part.values() if isinstance(part, dict) else part for part in level)
        level = [child for part in inner for child in part if isinstance(child, dict | list)]
    if level:
        raise RecursionError


class _Stream:
    def __init__(self, text: TextIO, start: Location) -> None:
        self._text = text
        self._start = start
        self._buffer = ""
        self._place = 0
        self._line = start.line

    def records(self, keys: tuple[str, ...]) -> Iterator[Record]:
        opening = self.peek()
        if opening == "[":
            for _ in self._entries("]"):
                yield Record(keys, self._line, self._value())
        elif opening == "{" and len(keys) < 2:
            for _ in self._entries("}"):
                key = self._value() if self.peek() == '"' else None
                if key is None or self.peek() != ":":
                    raise self.fault("a key and a colon are expected")
                self._advance(self._place + 1)
                yield from self.records((*keys, key))
        else:
            yield Record(keys, self._line, self._value(), listed=False)

    def peek(self) -> str:
        """The next character that is no space; nothing at the end of the file."""
        while True:
            space = _SPACE.match(self._buffer, self._place)
            self._advance(space.end() if space else self._place)
            if self._place < len(self._buffer) or not self._fill():
                return self._buffer[self._place : self._place + 1]

    def fault(self, cause: str) -> ContentError:
        return _explained(ValueError(cause), self._start.at(self._line))

    def _entries(self, closing: str) -> Iterator[None]:
        self._advance(self._place + 1)
        more = self.peek() != closing
        while more:
            yield
            mark = self.peek()
            if mark not in (",", closing):
                raise self.fault(f"a comma or {closing} is expected" if mark else "the file ends too early")
            if more := mark == ",":
                self._advance(self._place + 1)
                self.peek()
        self._advance(self._place + 1)

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._place)
                if isinstance(value, dict | list):
                    _check_depth(value, self._buffer, self._place, end)
            except json.JSONDecodeError as error:
                cut_short = error.pos > len(self._buffer) - 20 or error.msg.startswith("Unterminated")
                if cut_short and self._fill():
                    continue
                line = self._line + self._buffer.count("\n", self._place, error.pos)
                raise _explained(error, self._start.at(line)) from None
            except (ValueError, RecursionError) as error:
                raise _explained(error, self._start.at(self._line)) from None
            # A number at the very end of the buffer may go on in the next block.
            if end < len(self._buffer) - 2 or not self._fill():
                self._advance(end)
                return value

    def _advance(self, place: int) -> None:
        self._line += self._buffer.count("\n", self._place, place)
        self._place = place

    def _fill(self) -> bool:
        held = len(self._buffer) - self._place
        if held > (most := limits.MAX_RECORD_CHARACTERS):
            raise limits.too_long(self._start.at(self._line), "a record", most)
        if more := self._text.read(max(_BLOCK, held)):
            self._buffer, self._place = self._buffer[self._place :] + more, 0
        return bool(more)
