"""The expected shape of a reply, and the parsing of raw replies. An ambiguous reply is rejected.

Each shape has three methods. `schema` gives a strict JSON schema for structured output. `describe` gives
the shape in words for a prompt. `read` validates and converts a decoded value, or raises a `ValueError` whose
message never quotes the reply, so that it is safe to publish.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from site_builder.core.documents import dump_json, load_json

Schema = dict[str, Any]

CUT_OFF = "the reply was cut off at the token limit"
_UNFINISHED = {
    "length": CUT_OFF,
    "max_tokens": CUT_OFF,
    "content_filter": "the reply was stopped by a content filter",
    "refusal": "the model refused",
    "too_large": "the reply passes the limit of 1 MB",
}
# The finish reasons that different servers use for a normal end.
_FINISHED = ("", "stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete")
_FENCE_LINE = re.compile(r"^[ \t]*```", re.MULTILINE)


@dataclass(frozen=True)
class FreeText:
    """Free text, such as a rationale. A missing value is read as "", since no verdict depends on it."""

    def schema(self) -> Schema:
        return {"type": "string"}

    def describe(self) -> str:
        return "text"

    def read(self, value: Any, name: str) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        return dump_json(value)


@dataclass(frozen=True)
class Choice:
    """One of `options`, matched ignoring case, outer spaces and number format, and returned as declared.

    With `optional`, a null or missing value is read as None.
    """

    options: Sequence[str]
    optional: bool = False

    def schema(self) -> Schema:
        labels = {"type": "string", "enum": list(self.options)}
        return {"anyOf": [labels, {"type": "null"}]} if self.optional else labels

    def describe(self) -> str:
        return " or ".join([*map(dump_json, self.options), *(["null"] if self.optional else [])])

    def read(self, value: Any, name: str) -> str | None:
        if isinstance(value, str) and value in self.options:
            return value
        normalised = _normalised(value)
        matches = [option for option in self.options if _normalised(option) == normalised]
        if len(matches) == 1:
            return matches[0]
        if self.optional and not matches and (value is None or normalised in ("", "null", "none")):
            return None
        raise ValueError(f"{name} is {'missing' if value is None else 'off the scale'}")


@dataclass(frozen=True)
class Score:
    """A number from `low` to `high`, read as a Decimal. With `whole`, it must be an integer."""

    low: Decimal | int
    high: Decimal | int
    whole: bool = True

    def schema(self) -> Schema:
        # Strict schemas take no numeric bounds, so a short scale is listed as an enum.
        if self.whole and self.high - self.low <= 20:
            steps = range(int(self.low), int(self.high) + 1)
            return {"type": "integer", "enum": [step for step in steps if self.low <= step <= self.high]}
        return {"type": "integer" if self.whole else "number"}

    def describe(self) -> str:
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

    def describe(self) -> str:
        return "a number"

    def read(self, value: Any, name: str) -> Decimal:
        number = _normalised(value)
        if not isinstance(number, Decimal):
            raise ValueError(f"{name} is {'missing' if value is None else 'not a number'}")
        return number


@dataclass(frozen=True)
class Boolean:
    """A JSON boolean."""

    def schema(self) -> Schema:
        return {"type": "boolean"}

    def describe(self) -> str:
        return "true or false"

    def read(self, value: Any, name: str) -> bool:
        if not isinstance(value, bool):
            raise ValueError(f"{name} is neither true nor false")
        return value


@dataclass(frozen=True)
class ListOf:
    """A list whose elements all have the shape `entry`."""

    entry: Shape

    def schema(self) -> Schema:
        return {"type": "array", "items": self.entry.schema()}

    def describe(self) -> str:
        return f"[{self.entry.describe()}, ...]"

    def read(self, value: Any, name: str) -> list[Any]:
        if not isinstance(value, list):
            raise ValueError(f"{name} is not a list")
        return [self.entry.read(entry, f"an entry of {name}") for entry in value]


@dataclass(frozen=True)
class Nullable:
    """A value of `shape`, or a null or missing value, which is read as None."""

    shape: Shape

    def schema(self) -> Schema:
        return {"anyOf": [self.shape.schema(), {"type": "null"}]}

    def describe(self) -> str:
        return f"{self.shape.describe()} or null"

    def read(self, value: Any, name: str) -> Any:
        return None if value is None else self.shape.read(value, name)


@dataclass(frozen=True)
class Fields:
    """A JSON object, with `fields` in the order in which a model should write them. Other keys are ignored.

    With `checked=False` the fields only guide the model: any object is returned unchanged for the study to
    validate, and the fields are left out of the request hash.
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

    def describe(self) -> str:
        return (
            "{" + ", ".join(f"{dump_json(k)}: {shape.describe()}" for k, shape in self.fields.items()) + "}"
        )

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
        """The user-defined labels and ranges by field name: the only part of a shape in the request hash."""
        if not self.checked:
            return None
        return {key: found for key, shape in self.fields.items() if (found := _scales(shape))}


Shape = FreeText | Choice | Score | Quantity | Boolean | ListOf | Nullable | Fields


def _scales(shape: Shape) -> Any:
    match shape:
        case Choice():
            return list(shape.options)
        case Score():
            return {"low": shape.low, "high": shape.high}
        case ListOf():
            return _scales(shape.entry)
        case Nullable():
            return _scales(shape.shape)
        case Fields():
            return shape.scales
    return None


def _normalised(value: Any) -> Decimal | str | None:
    """A value for comparison: numbers as Decimal, text stripped and case-folded, anything else as None."""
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


def _finish_kind(finish: str | None) -> str:
    """The finish reason without its details: Gemini sends `content_filter: PROHIBITED_CONTENT`."""
    return (finish or "").partition(":")[0].lower()


def is_cut_off(finish: str | None) -> bool:
    """Whether the finish reason says that the reply reached the token limit."""
    return _UNFINISHED.get(_finish_kind(finish)) == CUT_OFF


def is_refused(finish: str | None) -> bool:
    """Whether the finish reason says that the model or a content filter refused."""
    return _finish_kind(finish) in ("content_filter", "refusal")


def read_reply(raw: str, finish: str | None, shape: Fields) -> dict[str, Any]:
    """Parse the `raw` reply as `shape`. `finish` is the server's finish reason, if it gave one.

    An unusable reply raises a `ValueError` whose message does not quote the reply.
    """
    if (kind := _finish_kind(finish)) not in _FINISHED:
        raise ValueError(_UNFINISHED.get(kind, "the reply did not finish"))
    text = _without_thinking(raw.removeprefix("\ufeff").strip())
    if not text:
        raise ValueError("the reply is empty")
    try:
        value = load_json(_without_fence(text))
    except ValueError:
        raise ValueError("the reply is not valid JSON") from None
    return shape.read(value)


def _without_thinking(text: str) -> str:
    """Strip a reasoning model's thinking, by returning the text after `</think>`.

    The reply may lack the opening tag, since some chat templates put that tag in the prompt.
    """
    if not text.startswith("<think>"):
        if "</think>" not in text:
            return text
        # The tag may only be quoted, in a string of the JSON reply.
        if "</think>" in (body := _without_fence(text)):
            with suppress(ValueError):
                load_json(body)
                return text
    return text.partition("</think>")[2].strip()


def _without_fence(text: str) -> str:
    """The contents of the reply's Markdown code block if it has exactly one, or else the text unchanged."""
    parts = _FENCE_LINE.split(text)
    if len(parts) == 3:
        block = parts[1]
    elif len(parts) == 2 and not parts[0] and text.endswith("```"):
        block = parts[1].removesuffix("```")
    else:
        return text
    return block[4:] if block[:4].lower() == "json" else block
