"""What a rubric changes in the one that it extends, found from the rules and not from the file's word."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from site_builder.core.expressions import Rule
from site_builder.rubrics.inputs import Input
from site_builder.rubrics.model import Rubric

# Boosts are compared one by one, and not as a part of their part.
_PASSED_OVER = ("says", "reading", "boosts")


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
