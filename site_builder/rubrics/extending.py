"""`extends`: one rubric file laid over another, as a JSON merge patch (RFC 7386)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from site_builder.core.documents import Document, KeyPath
from site_builder.core.problems import Location, Problems, quoted, suggest

# These tell one rubric from another, so inheriting them would mislabel it.
_OWN_KEYS = ("version", "description")


@dataclass(frozen=True)
class Extended(Document):
    """The files as one document, which places each value in the first of the `layers` that gives it."""

    layers: tuple[Document, ...] = ()

    def at(self, *path: str | int) -> Location:
        return max(self.layers, key=lambda layer: _reach(layer.value, path)).at(*path)


def extend(base: Document, changes: Document) -> Extended:
    """Mappings merge key by key, null removes, and anything else replaces."""
    problems = Problems()
    inherited = {key: value for key, value in base.value.items() if key not in _OWN_KEYS}
    value = _merged(inherited, changes.value, (), changes, problems)
    problems.raise_errors()
    earlier = base.layers if isinstance(base, Extended) else (base,)
    return Extended(value, changes.start, layers=(changes, *earlier))


def _reach(value: Any, path: KeyPath) -> int:
    """How many steps of `path` can be followed in `value`."""
    for steps, step in enumerate(path):
        if step not in (
            value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
        ):
            return steps
        value = value[step]
    return len(path)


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
