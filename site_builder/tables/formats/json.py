"""Reads JSON and JSON Lines as a stream of records, so that a file is never held fully parsed.

Numbers stay text, as they were spelled. A bare `NaN`, which Python writes, is null.
"""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, TextIO

from site_builder.core.documents.json_text import LENIENT, json_error
from site_builder.core.phrasing import listed
from site_builder.core.problems import ContentError, Location, Problem, Problems, quoted
from site_builder.tables import limits
from site_builder.tables.formats.base import FileText, TableFile, read_line
from site_builder.tables.formats.content import Content, without_gz
from site_builder.tables.formats.frames import NO_LINES, grid_of_records
from site_builder.tables.grid import Grid

_LINES = (".jsonl", ".ndjson")
_BLOCK = 1 << 20
_SPACE = re.compile(r"[\s\ufeff]*")


class Record(NamedTuple):
    """An entry of a JSON list, with its line number and the path of `keys` to that list.

    A value outside any list is a record too, with `listed` false.
    """

    keys: tuple[str, ...]
    line: int
    value: Any
    listed: bool = True


def _suffix(content: Content) -> str:
    return without_gz(content.path).suffix.lower()


def is_json(content: Content, text: FileText) -> bool:
    """Whether a file begins like JSON rows, or is named like JSON and is not blank."""
    head = text.stream().read(4096).lstrip()
    marks = "".join(head[:200].split())
    return marks.startswith(('{"', "[{", '[["')) or (_suffix(content) in (".json", *_LINES) and bool(head))


class JsonFile(TableFile):
    """A JSON document or JSON Lines."""

    def __init__(self, content: Content, text: FileText) -> None:
        super().__init__(content)
        self.encoding = text.encoding
        self._text = text
        self._has_lines = _is_json_lines(text.stream(), expected=_suffix(content) in _LINES)

    def records(self) -> Iterator[Record]:
        """Stream each line of JSON Lines, or the entries of a document's lists at most two keys deep."""
        if self._has_lines:
            yield from _line_records(self._text.stream(), self.start)
            return
        stream = _Stream(self._text.stream(), self.start)
        yield from stream.records(())
        if stream.peek():
            raise stream.syntax_error("more follows the end of the document")

    def grid(self, problems: Problems, known: Collection[str]) -> Grid:
        form = ("JSON Lines" if self._has_lines else "JSON") + (
            f" in {self.encoding}" if self.encoding else ""
        )
        blank = Grid(self.name, form, self.start, {}, NO_LINES)
        return grid_of_records(self._rows(), blank, problems, known)

    def _rows(self) -> Iterator[tuple[int, Any]]:
        """Each row with its line number, from the top-level list or an object's only list of objects."""
        keys, other = None, False
        for record in self.records():
            if not record.listed or (record.keys and not isinstance(record.value, dict)):
                other = True
                continue
            keys = record.keys if keys is None else keys
            if keys != record.keys:
                names = listed(quoted(".".join(path)) for path in (keys, record.keys))
                message = f"both {names} are lists of rows"
                raise ContentError.at(
                    self.start.at(record.line), message, "save the votes in a file of their own"
                )
            yield record.line, record.value
        if keys is None and other:
            hint = 'write a list with an object for each row (in pandas: to_json(orient="records"))'
            raise ContentError.at(self.start, "this JSON holds no list of rows", hint)


def _is_json_lines(text: TextIO, *, expected: bool) -> bool:
    """Whether the first line is a complete JSON value and more lines follow.

    If JSON Lines is `expected` from the suffix, lines that begin with a brace are enough.
    """
    first, second = (_filled_line(text) for _ in range(2))
    if not second:
        return expected and first.startswith("{")
    try:
        LENIENT.decode(first)
    except ValueError:
        return expected and first.startswith("{") and second.startswith("{")
    return True


def _filled_line(text: TextIO) -> str:
    """The next non-blank line; empty at the end of the file, or if the line is too long to be a row."""
    while line := text.readline(limits.MAX_LINE_CHARACTERS):
        if line.strip():
            return line.strip() if len(line) < limits.MAX_LINE_CHARACTERS else ""
    return ""


def _line_records(text: TextIO, start: Location) -> Iterator[Record]:
    """Yield each valid line of JSON Lines, then raise one error that lists the invalid lines, if any."""
    errors: list[Problem] = []
    for number, line in enumerate(iter(lambda: read_line(text, start), ""), 1):
        if line := line.strip().lstrip("\ufeff"):
            try:
                value = LENIENT.decode(line)
            except ValueError as error:
                errors += json_error(error, start.at(number)).problems
                if len(errors) == limits.MOST_LISTED:
                    break
            else:
                yield Record((), number, value)
    if errors:
        raise ContentError(*errors)


def parse_value(text: str, here: Location) -> Any:
    """Parse one JSON value. Any error is reported at `here`."""
    try:
        return LENIENT.decode(text)
    except ValueError as error:
        raise json_error(error, here) from None


class _Stream:
    """Walks the outer lists and objects of a JSON document, and decodes one inner value at a time."""

    def __init__(self, text: TextIO, start: Location) -> None:
        self._text = text
        self._start = start
        self._buffer = ""
        self._offset = 0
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
                    raise self.syntax_error("a key and a colon are expected")
                self._advance(self._offset + 1)
                yield from self.records((*keys, key))
        else:
            yield Record(keys, self._line, self._value(), listed=False)

    def peek(self) -> str:
        """Skip white space, and return the next character; empty at the end of the file."""
        while True:
            space = _SPACE.match(self._buffer, self._offset)
            self._advance(space.end() if space else self._offset)
            if self._offset < len(self._buffer) or not self._fill():
                return self._buffer[self._offset : self._offset + 1]

    def syntax_error(self, cause: str) -> ContentError:
        return json_error(ValueError(cause), self._start.at(self._line))

    def _entries(self, closing: str) -> Iterator[None]:
        """Yield at the start of each entry of a list or an object, for the caller to consume it."""
        self._advance(self._offset + 1)
        more = self.peek() != closing
        while more:
            yield
            mark = self.peek()
            if mark not in (",", closing):
                raise self.syntax_error(
                    f"a comma or {closing} is expected" if mark else "the file ends too early"
                )
            if more := mark == ",":
                self._advance(self._offset + 1)
                self.peek()
        self._advance(self._offset + 1)

    def _value(self) -> Any:
        while True:
            try:
                value, end = LENIENT.raw_decode(self._buffer, self._offset)
            except json.JSONDecodeError as error:
                cut_short = error.pos > len(self._buffer) - 20 or error.msg.startswith("Unterminated")
                if cut_short and self._fill():
                    continue
                line = self._line + self._buffer.count("\n", self._offset, error.pos)
                raise json_error(error, self._start.at(line)) from None
            except ValueError as error:
                raise json_error(error, self._start.at(self._line)) from None
            # A number at the very end of the buffer may go on in the next block.
            if end < len(self._buffer) - 2 or not self._fill():
                self._advance(end)
                return value

    def _advance(self, offset: int) -> None:
        self._line += self._buffer.count("\n", self._offset, offset)
        self._offset = offset

    def _fill(self) -> bool:
        """Read more text into the buffer. Returns false at the end of the file."""
        held = len(self._buffer) - self._offset
        if held > (most := limits.MAX_RECORD_CHARACTERS):
            raise limits.too_long(self._start.at(self._line), "a record", most)
        if more := self._text.read(max(_BLOCK, held)):
            self._buffer, self._offset = self._buffer[self._offset :] + more, 0
        return bool(more)
