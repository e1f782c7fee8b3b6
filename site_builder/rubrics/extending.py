"""`extends`: one rubric file laid over another, as a JSON merge patch (RFC 7386)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from site_builder.documents import Document, KeyPath
from site_builder.problems import Location, Problems, quoted, suggest

# These tell one rubric from another, so inheriting them would mislabel it.
_OWN_KEYS = ("version", "description")


@dataclass(frozen=True)
class Extended(Document):
    """Both files as one document, which places each value in the file that gave it."""

    places: dict[KeyPath, Location] = field(default_factory=dict)

    def at(self, *path: str | int) -> Location:
        while path and path not in self.places:
            path = path[:-1]
        return self.places.get(path, self.start)


def extend(base: Document, changes: Document) -> Extended:
    """Mappings merge key by key, null removes, and anything else replaces."""
    problems = Problems()
    inherited = {key: value for key, value in base.value.items() if key not in _OWN_KEYS}
    value = _merged(inherited, changes.value, (), changes, problems)
    problems.raise_errors()
    return Extended(value, changes.start, places=_places(base) | _places(changes))


def _places(document: Document) -> dict[KeyPath, Location]:
    if isinstance(document, Extended):
        return document.places
    return {path: document.at(*path) for path in _paths(document.value, ())}


def _paths(value: Any, path: KeyPath) -> Iterator[KeyPath]:
    yield path
    if isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _paths(inner, (*path, step))


def _merged(base: Any, change: Any, path: KeyPath, changes: Document, problems: Problems) -> Any:
    if not isinstance(base, dict) or not isinstance(change, dict):
        return change
    merged = dict(base)
    for key, value in change.items():
        if value is not None:
            merged[key] = _merged(base.get(key), value, (*path, key), changes, problems)
        elif key in base:
            del merged[key]
        else:
            message = f"the rubric that this one extends has no {quoted(key)} to remove"
            problems.error(changes.at(*path, key), message, suggest(key, base))
    return merged
