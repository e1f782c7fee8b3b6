"""The shape of a reply: as a strict JSON schema, in words for a prompt, and as a check on what came back.

`read` raises `ValueError` with a reason that quotes nothing of the reply, so that any page may show it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from site_builder.core.documents import dump_json, load_json

Schema = dict[str, Any]


@dataclass(frozen=True)
class Words:
    """Free text, such as a rationale. One that is left out reads as empty, since it decides nothing."""

    def schema(self) -> Schema:
        return {"type": "string"}

    def sketch(self) -> str:
        return "text"

    def read(self, value: Any, name: str) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        return dump_json(value)


@dataclass(frozen=True)
class Choice:
    """One of some labels, read as the label is declared. With `optional`, null or nothing reads as None."""

    options: Sequence[str]
    optional: bool = False

    def schema(self) -> Schema:
        labels = {"type": "string", "enum": list(self.options)}
        return {"anyOf": [labels, {"type": "null"}]} if self.optional else labels

    def sketch(self) -> str:
        return " or ".join([*map(dump_json, self.options), *(["null"] if self.optional else [])])

    def read(self, value: Any, name: str) -> str | None:
        if isinstance(value, str) and value in self.options:
            return value
        meant = _loosely(value)
        alike = [option for option in self.options if _loosely(option) == meant]
        if len(alike) == 1:
            return alike[0]
        if self.optional and not alike and (value is None or meant in ("", "null", "none")):
            return None
        raise ValueError(f"{name} is {'missing' if value is None else 'off the scale'}")


@dataclass(frozen=True)
class Score:
    """A number from `low` to `high`, read as a Decimal."""

    low: Decimal | int
    high: Decimal | int
    whole: bool = True

    def schema(self) -> Schema:
        # Strict schemas take no numeric bounds, so a short scale is spelled out.
        if self.whole and self.high - self.low <= 20:
            steps = range(int(self.low), int(self.high) + 1)
            return {"type": "integer", "enum": [step for step in steps if self.low <= step <= self.high]}
        return {"type": "integer" if self.whole else "number"}

    def sketch(self) -> str:
        return f"{'a whole number' if self.whole else 'a number'} from {self.low} to {self.high}"

    def read(self, value: Any, name: str) -> Decimal:
        number = Quantity().read(value, name)
        if not self.low <= number <= self.high or (self.whole and number != number.to_integral_value()):
            raise ValueError(f"{name} is off the scale")
        return number


@dataclass(frozen=True)
class Quantity:
    """Any number, read as a Decimal."""

    def schema(self) -> Schema:
        return {"type": "number"}

    def sketch(self) -> str:
        return "a number"

    def read(self, value: Any, name: str) -> Decimal:
        number = _loosely(value)
        if not isinstance(number, Decimal):
            raise ValueError(f"{name} is {'missing' if value is None else 'not a number'}")
        return number


@dataclass(frozen=True)
class Flag:
    def schema(self) -> Schema:
        return {"type": "boolean"}

    def sketch(self) -> str:
        return "true or false"

    def read(self, value: Any, name: str) -> bool:
        if not isinstance(value, bool):
            raise ValueError(f"{name} is neither true nor false")
        return value


@dataclass(frozen=True)
class ListOf:
    entry: Shape

    def schema(self) -> Schema:
        return {"type": "array", "items": self.entry.schema()}

    def sketch(self) -> str:
        return f"[{self.entry.sketch()}, ...]"

    def read(self, value: Any, name: str) -> list[Any]:
        if not isinstance(value, list):
            raise ValueError(f"{name} is not a list")
        return [self.entry.read(entry, f"an entry of {name}") for entry in value]


@dataclass(frozen=True)
class OrNull:
    """Some shape, or else null or nothing, which reads as None."""

    shape: Shape

    def schema(self) -> Schema:
        return {"anyOf": [self.shape.schema(), {"type": "null"}]}

    def sketch(self) -> str:
        return f"{self.shape.sketch()} or null"

    def read(self, value: Any, name: str) -> Any:
        return None if value is None else self.shape.read(value, name)


@dataclass(frozen=True)
class Fields:
    """An object, in the order in which a model should write it. Keys beyond these are passed over.

    With `checked=False` the fields only guide a model: any object is read as it stands, and the study
    judges it. Such fields are not hashed.
    """

    fields: Mapping[str, Shape]
    checked: bool = True

    def schema(self) -> Schema:
        return {
            "type": "object",
            "properties": {key: shape.schema() for key, shape in self.fields.items()},
            "required": list(self.fields),
            "additionalProperties": False,
        }

    def sketch(self) -> str:
        return "{" + ", ".join(f"{dump_json(k)}: {shape.sketch()}" for k, shape in self.fields.items()) + "}"

    def read(self, value: Any, name: str = "") -> dict[str, Any]:
        if not isinstance(value, dict):
            raise ValueError(f"{name or 'the reply'} is not a JSON object")
        if not self.checked:
            return value
        if self.fields and not value.keys() & self.fields.keys():
            raise ValueError(f"{name or 'the reply'} has none of the fields asked for")
        prefix = f"{name}." if name else ""
        return {key: shape.read(value.get(key), prefix + key) for key, shape in self.fields.items()}

    @cached_property
    def scales(self) -> dict[str, Any] | None:
        """The user's part of the shape, for the hash: its labels and ranges, under their keys."""
        if not self.checked:
            return None
        return {key: found for key, shape in self.fields.items() if (found := _scales(shape))}


Shape = Words | Choice | Score | Quantity | Flag | ListOf | OrNull | Fields


def _scales(shape: Shape) -> Any:
    match shape:
        case Choice():
            return list(shape.options)
        case Score():
            return {"low": shape.low, "high": shape.high}
        case ListOf():
            return _scales(shape.entry)
        case OrNull():
            return _scales(shape.shape)
        case Fields():
            return shape.scales
    return None


def _loosely(value: Any) -> Decimal | str | None:
    """A value without what does not change its meaning: case, outer spaces, a number's spelling."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Decimal):
        return Decimal(value)
    if not isinstance(value, str):
        return None
    with suppress(ValueError):
        if type(number := load_json(value)) is int or isinstance(number, Decimal):
            return Decimal(number)
    return value.strip().casefold()
