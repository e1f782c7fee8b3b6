"""What is audited: a JSON object whose fields fit a rubric's inputs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from site_builder.core.expressions import Rule
from site_builder.rubrics.inputs import Complaint, read_fields
from site_builder.rubrics.model import Rubric

# One of `Rule.evaluate`, `Rule.holds` and `Rule.number`.
Reading = Callable[[Rule, Any], Any]

_LONGEST_KEY = 2_000


class Unscorable(Exception):
    """The rubric cannot score this object. The fault lies with the object, not with the rubric."""

    def __init__(self, *complaints: Complaint) -> None:
        super().__init__("; ".join(message for _, message, _ in complaints))
        self.complaints = complaints


class Memo:
    """What rules have given. A suite's cases, rubrics and planted faults ask mostly the same things."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, Reading, tuple[str, ...], str], Any] = {}

    def value(self, reading: Reading, rule: Rule, names: Mapping[str, Any]) -> Any:
        # Unlike equality, repr tells true from 1.
        read = repr([names[name] for name in rule.names])
        if len(read) > _LONGEST_KEY:
            return reading(rule, names)
        key = rule.text, reading, tuple(rule.names), read
        if key not in self._given:
            self._given[key] = reading(rule, names)
        return self._given[key]


class Subject:
    """`absent` are the inputs that the object left out. Subjects may share a `memo`."""

    def __init__(self, rubric: Rubric, given: Any, memo: Memo | None = None) -> None:
        if not isinstance(given, dict):
            raise Unscorable(((), "the input is not an object", "give keys with values"))
        complaints: list[Complaint] = []
        self.inputs = read_fields(rubric.inputs, given, (), complaints)
        if complaints:
            raise Unscorable(*complaints)
        self.absent = tuple(
            name for name, spec in rubric.inputs.items() if given.get(spec.key or name) is None
        )
        self.memo = memo or Memo()
