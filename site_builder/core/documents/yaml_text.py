"""A YAML loader built on PyYAML's parser events.

`yaml.safe_load` would turn `NO` into false and `1.10` into 1.1, keep the last of two equal keys
and expand an alias bomb. This loader does none of that, and keeps positions.
"""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from site_builder.core.documents.document import MAX_DEPTH, Document, KeyPath, read_number, too_deep
from site_builder.core.problems import ContentError, Location, Problems, quoted

MAX_ALIASED_NODES = 100_000
MAX_ALIASED_CHARACTERS = 20_000_000

_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
# No leading zeros: 007 is a name.
_NUMBER = re.compile(r"[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_STANDARD_TAG = "tag:yaml.org,2002:"


def parse_yaml(text: str, start: Location) -> Document:
    """Parse `text`, which begins at `start`. Empty text is an empty mapping."""
    try:
        return _Loader(yaml.parse(text, _PARSER), start).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, start) from None
    except yaml.YAMLError:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = start.line + text.count("\n", 0, found.start() if found else 0)
        raise ContentError.at(start.at(line), "YAML allows no control character", "remove it") from None


def _syntax_error(error: yaml.MarkedYAMLError, text: str, start: Location) -> ContentError:
    lines = text.rstrip().split("\n")
    mark, opened = error.problem_mark, error.context_mark
    if "nesting depth" in (error.problem or ""):
        return too_deep(start.at(start.line + (mark.line if mark else 0)))
    # An open quote or bracket is noticed only further down, so point at where it opened.
    if opened and any(word in (error.context or "") for word in ("quoted", "flow", "simple key")):
        mark = opened
    index = min(mark.line if mark else 0, len(lines) - 1)
    hint = "check the indentation, and put quotes around text that holds ': ' or starts with a sign"
    if re.match(r" *\t", lines[index]):
        hint = "indent with spaces, not tabs"
    return ContentError.at(start.at(start.line + index), f"this is not valid YAML ({error.problem})", hint)


class _Loader:
    def __init__(self, events: Iterator[Any], start: Location) -> None:
        self._events = events
        self._start = start
        self._lines: dict[KeyPath, int] = {}
        self._anchors: dict[str, tuple[Any, int, int, int]] = {}
        self._nodes = 0
        self._characters = 0
        self._aliased_nodes = 0
        self._aliased_characters = 0
        self._deepest = 0
        self._problems = Problems()

    def document(self) -> Document:
        value = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                if value is not None:
                    self._problems.error(self._at(event), "a second document starts", "keep one a file")
                    break
                value = self._node(event, ())
        self._problems.raise_errors()
        return Document({} if value is None else value, self._start, self._lines)

    def _at(self, event: Any) -> Location:
        return self._start.at(self._line(event))

    def _line(self, event: Any) -> int:
        line: int = self._start.line + event.start_mark.line
        return line

    def _node(self, event: Any, path: KeyPath) -> Any:
        self._lines.setdefault(path, self._line(event))
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, path)
        if len(path) > MAX_DEPTH:
            raise too_deep(self._at(event))
        if event.tag and event.tag.removeprefix(_STANDARD_TAG) not in ("str", "map", "seq"):
            self._problems.error(
                self._at(event), f"the tag {quoted(event.tag)} is not read", "quote the text"
            )
        nodes_before, characters_before, deepest_before = self._nodes, self._characters, self._deepest
        self._nodes, self._deepest = self._nodes + 1, len(path)
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
            self._characters += len(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(child, (*path, index)) for index, child in enumerate(self._children())]
        else:
            value = self._mapping(path)
        if event.anchor:
            size = self._nodes - nodes_before, self._characters - characters_before
            self._anchors[event.anchor] = value, *size, self._deepest - len(path)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _scalar(self, event: Any) -> Any:
        if event.style or event.tag:
            return event.value
        if not _NUMBER.fullmatch(event.value):
            return _WORDS.get(event.value, event.value)
        try:
            return read_number(event.value)
        except ValueError as error:
            raise ContentError.at(self._at(event), str(error), "quote it if it is text") from None

    def _mapping(self, path: KeyPath) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._children():
            if not isinstance(event, yaml.ScalarEvent):
                raise ContentError.at(self._at(event), "a key must be text", "quote text that starts with {{")
            key = event.value
            self._characters += len(key)
            if key in mapping:
                first = self._start.at(self._lines[(*path, key)])
                message = f"the key {quoted(key)} is already given at {first}"
                self._problems.error(self._at(event), message, "keep one")
            self._lines[(*path, key)] = self._line(event)
            mapping[key] = self._node(next(self._events), (*path, key))
        return self._merged(mapping, path) if "<<" in mapping else mapping

    def _merged(self, mapping: dict[str, Any], path: KeyPath) -> dict[str, Any]:
        bases = mapping.pop("<<")
        for base in bases if isinstance(bases, list) else [bases]:
            if isinstance(base, dict):
                mapping = {**base, **mapping}
            else:
                where = self._start.at(self._lines[(*path, "<<")])
                self._problems.error(where, "<< merges mappings only", "point it at a mapping")
        return mapping

    def _alias(self, event: Any, path: KeyPath) -> Any:
        if event.anchor not in self._anchors:
            message = f"the alias *{event.anchor} has no finished anchor before it"
            raise ContentError.at(self._at(event), message, "define it first, or quote the text")
        value, nodes, characters, depth = self._anchors[event.anchor]
        self._nodes += nodes
        self._aliased_nodes += nodes
        self._characters += characters
        self._aliased_characters += characters
        self._deepest = max(self._deepest, len(path) + depth)
        if self._aliased_nodes > MAX_ALIASED_NODES:
            message = f"aliases expand past the limit of {MAX_ALIASED_NODES:,} nodes"
            raise ContentError.at(self._at(event), message, "use fewer aliases")
        if self._aliased_characters > MAX_ALIASED_CHARACTERS:
            message = f"aliases expand past the limit of {MAX_ALIASED_CHARACTERS // 1_000_000} MB of text"
            raise ContentError.at(self._at(event), message, "use fewer aliases")
        if self._deepest > MAX_DEPTH:
            raise too_deep(self._at(event))
        return value
