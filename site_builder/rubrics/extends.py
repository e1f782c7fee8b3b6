"""`extends`: one rubric file laid over another, as a JSON merge patch (RFC 7386)."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from site_builder.core.documents import Document, KeyPath
from site_builder.core.expressions import Rule
from site_builder.core.problems import Location, Problems, quoted, suggest
from site_builder.rubrics.inputs import Input
from site_builder.rubrics.model import Rubric

# These tell one rubric from another, so inheriting them would mislabel it.
_OWN_KEYS = ("version", "description")

# Boosts are compared one by one, and not as a part of their part.
_PASSED_OVER = ("says", "reading", "boosts")


@dataclass(frozen=True)
class MergedDocument(Document):
    """The files as one document, which places each value in the first of the `layers` that gives it."""

    layers: tuple[Document, ...] = ()

    def at(self, *path: str | int) -> Location:
        return max(self.layers, key=lambda layer: _reach(layer.value, path)).at(*path)


def extend(base: Document, changes: Document) -> MergedDocument:
    """Mappings merge key by key, null removes, and anything else replaces."""
    problems = Problems()
    inherited = {key: value for key, value in base.value.items() if key not in _OWN_KEYS}
    value = _merged(inherited, changes.value, (), changes, problems)
    problems.raise_errors()
    earlier = base.layers if isinstance(base, MergedDocument) else (base,)
    return MergedDocument(value, changes.start, layers=(changes, *earlier))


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


def changes(rubric: Rubric) -> dict[str, list[str]]:
    """The rules that are removed, changed and added, where there are any."""
    if rubric.base is None:
        return {}
    old, new = dict(_rules(rubric.base)), dict(_rules(rubric))
    found = {
        "Removed": [name for name in old if name not in new],
        "Changed": [name for name in new if name in old and _essence(old[name]) != _essence(new[name])],
        "Added": [name for name in new if name not in old],
    }
    return {how: names for how, names in found.items() if names}


def _rules(rubric: Rubric) -> Iterator[tuple[str, Any]]:
    for part in rubric.parts:
        yield f"the part {part.name}", part
        yield from ((f"the boost {boost.name} of {part.name}", boost) for boost in part.boosts)
    for kind, entries in (("cap", rubric.caps), ("value", rubric.values), ("output", rubric.outputs)):
        yield from ((f"the {kind} {entry.name}", entry) for entry in entries)
    yield from ((f"the input {name}", spec) for name, spec in rubric.inputs.items())
    yield from {"the tiers": rubric.tiers, "the rounding": rubric.decimals}.items()


def _essence(value: Any) -> Any:
    """A rule without its prose, and without its place in a file."""
    match value:
        case Rule():
            return value.text
        case tuple():
            return [_essence(entry) for entry in value]
        case Input():
            value = dict(value)
        case _ if is_dataclass(value):
            value = {field.name: getattr(value, field.name) for field in fields(value)}
        case Mapping():
            return {key: _essence(entry) for key, entry in value.items()}
        case _:
            return value
    return {key: _essence(entry) for key, entry in value.items() if key not in _PASSED_OVER}
