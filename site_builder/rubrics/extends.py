"""Rubric inheritance: merge a file onto the one that it `extends`, and list the rules that differ.

The merge is a JSON merge patch (RFC 7386).
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from site_builder.core.documents import Document, KeyPath
from site_builder.core.expressions import Rule
from site_builder.core.problems import Location, Problems, quoted, suggest
from site_builder.rubrics.inputs import Input
from site_builder.rubrics.model import Rubric

# These keys identify one particular rubric, so they are not inherited.
_OWN_KEYS = ("version", "description")

# Descriptive text is ignored. Boosts are compared separately from the part that contains them.
_NOT_COMPARED = ("says", "reading", "boosts")


@dataclass(frozen=True)
class MergedDocument(Document):
    """A merged rubric file. `layers` are its source files, the extending file first.

    `at` locates a value in the first layer that defines it, so that errors point to the right file.
    """

    layers: tuple[Document, ...] = ()

    def at(self, *path: str | int) -> Location:
        return max(self.layers, key=lambda layer: _depth_found(layer.value, path)).at(*path)


def extend(base: Document, patch: Document) -> MergedDocument:
    """Apply `patch` to `base`: mappings merge key by key, null removes a key, and other values replace."""
    problems = Problems()
    inherited = {key: value for key, value in base.value.items() if key not in _OWN_KEYS}
    value = _merged(inherited, patch.value, (), patch, problems)
    problems.raise_errors()
    earlier = base.layers if isinstance(base, MergedDocument) else (base,)
    return MergedDocument(value, patch.start, layers=(patch, *earlier))


def _depth_found(value: Any, path: KeyPath) -> int:
    """The number of leading steps of `path` that exist in `value`."""
    for steps, step in enumerate(path):
        if step not in (
            value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
        ):
            return steps
        value = value[step]
    return len(path)


def _merged(base: Any, change: Any, path: KeyPath, patch: Document, problems: Problems) -> Any:
    if not isinstance(base, dict) or not isinstance(change, dict):
        return change
    merged = dict(base)
    for key, value in change.items():
        if value is not None:
            merged[key] = _merged(base.get(key), value, (*path, key), patch, problems)
        elif key in base:
            del merged[key]
        else:
            message = f"the rubric that this one extends has no {quoted(key)} to remove"
            problems.error(patch.at(*path, key), message, suggest(key, base))
    return merged


def changed_rules(rubric: Rubric) -> dict[str, list[str]]:
    """List the rules that differ from the base rubric, under "Removed", "Changed" and "Added".

    The compiled rules are compared, so restating a rule or rewording its description is not a change.
    """
    if rubric.base is None:
        return {}
    old, new = dict(_labelled_rules(rubric.base)), dict(_labelled_rules(rubric))
    found = {
        "Removed": [name for name in old if name not in new],
        "Changed": [name for name in new if name in old and _comparable(old[name]) != _comparable(new[name])],
        "Added": [name for name in new if name not in old],
    }
    return {how: names for how, names in found.items() if names}


def _labelled_rules(rubric: Rubric) -> Iterator[tuple[str, Any]]:
    for part in rubric.parts:
        yield f"the part {part.name}", part
        yield from ((f"the boost {boost.name} of {part.name}", boost) for boost in part.boosts)
    for kind, entries in (("cap", rubric.caps), ("value", rubric.values), ("output", rubric.outputs)):
        yield from ((f"the {kind} {entry.name}", entry) for entry in entries)
    yield from ((f"the input {name}", spec) for name, spec in rubric.inputs.items())
    yield from {"the tiers": rubric.tiers, "the rounding": rubric.decimals}.items()


def _comparable(value: Any) -> Any:
    """Reduce a rule to plain data for comparison, dropping descriptive text and file locations."""
    match value:
        case Rule():
            return value.text
        case tuple():
            return [_comparable(entry) for entry in value]
        case Input():
            value = dict(value)
        case _ if is_dataclass(value):
            value = {field.name: getattr(value, field.name) for field in fields(value)}
        case Mapping():
            return {key: _comparable(entry) for key, entry in value.items()}
        case _:
            return value
    return {key: _comparable(entry) for key, entry in value.items() if key not in _NOT_COMPARED}
