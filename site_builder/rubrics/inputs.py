"""What a rubric reads: the declared inputs, and a JSON object checked against them."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import model_validator

from site_builder.core.documents import KeyPath, Model, Number, Text
from site_builder.core.problems import quoted, suggest

# What is wrong with a value: its place in the object, the fault, and what to do.
InputProblem = tuple[KeyPath, str, str]

BARE = "bare"

_TYPES: dict[str, tuple[Any, str]] = {
    "text": (str, "text"),
    "number": (int | Decimal, "a number"),
    "integer": (int | Decimal, "a whole number"),
    "boolean": (bool, "true or false"),
    "list": (list, "a list"),
    "object": (dict, "an object"),
}
_SUITS = {
    "min": ("number", "integer"),
    "max": ("number", "integer"),
    "choices": ("text",),
    "of": ("list",),
    "fields": ("object",),
    "shorthand": ("object",),
}


class Input(Model):
    """One field of what is audited. Null counts as absent; absent is an error unless provided for."""

    type: Literal["text", "number", "integer", "boolean", "list", "object"]
    says: Text = ""
    key: Text | None = None
    default: Any = None
    optional: bool = False
    min: Number | None = None
    max: Number | None = None
    choices: tuple[Text, ...] | None = None
    of: Input | None = None
    fields: dict[str, Input] | None = None
    shorthand: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_type(cls, value: object) -> object:
        return {"type": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for setting, types in _SUITS.items():
            if getattr(self, setting) is not None and self.type not in types:
                raise ValueError(f"'{setting}' does not suit the type {self.type}; it is for {types[0]}")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("'min' is above 'max'; swap them")
        if self.choices == ():
            raise ValueError("'choices' is empty; list them, or leave the key out")
        if self.shorthand is not None:
            self._check_shorthand(self.shorthand, self.fields or {})
        if self.default is not None:
            self._check_default()
        return self

    def _check_shorthand(self, shorthand: str, fields: Mapping[str, Input]) -> None:
        if shorthand not in fields:
            raise ValueError(f"the shorthand {quoted(shorthand)} is no field; {suggest(shorthand, fields)}")
        if BARE in fields:
            raise ValueError(
                f"the field '{BARE}' tells where the shorthand was used; rename yours with 'key'"
            )

    def _check_default(self) -> None:
        if self.optional:
            raise ValueError("an input with a default is never unknown; keep 'default' or 'optional'")
        complaints: list[InputProblem] = []
        self.read(self.default, ("default",), complaints)
        if complaints:
            raise ValueError("; ".join(complaints[0][1:]))

    def read(self, value: Any, path: KeyPath, complaints: list[InputProblem]) -> Any:
        """The value as rules see it: defaults in place, text in composed form, null entries gone."""
        value = self.default if value is None else value
        if value is None:
            if not self.optional:
                complaints.append((path, f"{_named(path)} is missing", f"give {_TYPES[self.type][1]}"))
            return None
        if self.shorthand and self.fields and not isinstance(value, dict | list):
            whole = {self.fields[self.shorthand].key or self.shorthand: value}
            return {**read_fields(self.fields, whole, path, complaints), BARE: True}
        value = unicodedata.normalize("NFC", value) if isinstance(value, str) else value
        if hint := self._misfit(value):
            complaints.append((path, f"{_named(path)} is {_shown(value)}", hint))
            return None
        return self._inside(value, path, complaints)

    def _inside(self, value: Any, path: KeyPath, complaints: list[InputProblem]) -> Any:
        if self.fields is not None:
            fields = read_fields(self.fields, value, path, complaints)
            return {**fields, BARE: False} if self.shorthand else fields
        if self.type == "list":
            entries = [(place, entry) for place, entry in enumerate(value) if entry is not None]
            return [self.of.read(e, (*path, place), complaints) if self.of else e for place, e in entries]
        return value

    def _misfit(self, value: Any) -> str | None:
        kind, wanted = _TYPES[self.type]
        if not isinstance(value, kind) or isinstance(value, bool) != (self.type == "boolean"):
            return f"give {wanted}"
        if self.type == "integer" and value != int(value):
            return f"give {wanted}"
        if self.min is not None and value < self.min:
            return f"it must be at least {self.min}"
        if self.max is not None and value > self.max:
            return f"it must be at most {self.max}"
        if self.choices and value not in [unicodedata.normalize("NFC", choice) for choice in self.choices]:
            return suggest(value, self.choices)
        return None

    @property
    def described(self) -> str:
        """The type and its limits in words, such as "a number from 0 to 5"."""
        if self.choices:
            return f"one of {', '.join(self.choices)}"
        words = _TYPES[self.type][1]
        if self.min is not None:
            return f"{words} from {self.min}" + (" up" if self.max is None else f" to {self.max}")
        if self.max is not None:
            return f"{words} up to {self.max}"
        if self.of:
            return f"a list, each entry {self.of.described}"
        if self.fields:
            words += " with " + ", ".join(
                f"{name} ({field.described})" for name, field in self.fields.items()
            )
        return f"{words}, or its {self.shorthand} alone" if self.shorthand else words


def read_fields(
    fields: Mapping[str, Input], given: Mapping[str, Any], path: KeyPath, complaints: list[InputProblem]
) -> dict[str, Any]:
    """The declared fields of an object. Its other keys are no concern of the rubric."""
    return {
        name: field.read(given.get(field.key or name), (*path, field.key or name), complaints)
        for name, field in fields.items()
    }


def near_misses(fields: Mapping[str, Input], given: Mapping[str, Any]) -> Iterator[InputProblem]:
    """Keys that are not read, yet look meant for an absent input, as `reviews` for `review_count`."""
    read = [field.key or name for name, field in fields.items()]
    absent = {_letters(key): key for key in read if given.get(key) is None}
    for key in (key for key in given if key not in read):
        stem = _letters(key).removesuffix("s")
        alike = difflib.get_close_matches(_letters(key), absent, n=1, cutoff=0.8)
        if alike := alike or [name for name in absent if len(stem) > 3 and stem in name]:
            yield (
                (key,),
                f"the rubric does not read {quoted(key)}",
                f"did you mean {quoted(absent[alike[0]])}?",
            )


def _letters(key: str) -> str:
    return "".join(filter(str.isalnum, key.casefold()))


def _named(path: KeyPath) -> str:
    return " of ".join(f"entry {step + 1}" if isinstance(step, int) else quoted(step) for step in path[::-1])


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "an object"
    return f"the text {quoted(value)}" if isinstance(value, str) else str(value).lower()
