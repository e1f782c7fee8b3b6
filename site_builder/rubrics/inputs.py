"""A rubric's declared inputs, and the validation of a JSON object against them."""

from __future__ import annotations

import difflib
import unicodedata
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import model_validator

from site_builder.core.documents import KeyPath, Model, Number, Text
from site_builder.core.problems import quoted, suggest

# A validation error: the key path in the object, a message, and a hint.
InputProblem = tuple[KeyPath, str, str]

# An extra field of an object input that has a `shorthand`: true if the shorthand form was used.
BARE = "bare"

_TYPES: dict[str, tuple[Any, str]] = {
    "text": (str, "text"),
    "number": (int | Decimal, "a number"),
    "integer": (int | Decimal, "a whole number"),
    "boolean": (bool, "true or false"),
    "list": (list, "a list"),
    "object": (dict, "an object"),
}
_TYPES_BY_SETTING = {
    "min": ("number", "integer"),
    "max": ("number", "integer"),
    "choices": ("text",),
    "of": ("list",),
    "fields": ("object",),
    "shorthand": ("object",),
}


class Input(Model):
    """The declaration of one input field.

    Null counts as absent, and an absent field is an error unless it is `optional` or has a `default`. `key`
    is the field's name in the JSON, if different. `shorthand` names one field of an object, so that a bare
    value `x` is read as `{that_field: x}`.
    """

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
    def _check_settings(self) -> Self:
        for setting, types in _TYPES_BY_SETTING.items():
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
        errors: list[InputProblem] = []
        self.read(self.default, ("default",), errors)
        if errors:
            raise ValueError("; ".join(errors[0][1:]))

    def read(self, value: Any, path: KeyPath, errors: list[InputProblem]) -> Any:
        """Validate `value`, appending to `errors`, and return it as rules will see it.

        Defaults are filled in, text is NFC-normalised, and null list items are removed.
        """
        value = self.default if value is None else value
        if value is None:
            if not self.optional:
                errors.append((path, f"{_describe_path(path)} is missing", f"give {_TYPES[self.type][1]}"))
            return None
        if self.shorthand and self.fields and not isinstance(value, dict | list):
            whole = {self.fields[self.shorthand].key or self.shorthand: value}
            return {**read_fields(self.fields, whole, path, errors), BARE: True}
        value = unicodedata.normalize("NFC", value) if isinstance(value, str) else value
        if hint := self._validation_hint(value):
            errors.append((path, f"{_describe_path(path)} is {_describe_value(value)}", hint))
            return None
        return self._read_children(value, path, errors)

    def _read_children(self, value: Any, path: KeyPath, errors: list[InputProblem]) -> Any:
        if self.fields is not None:
            fields = read_fields(self.fields, value, path, errors)
            return {**fields, BARE: False} if self.shorthand else fields
        if self.type == "list":
            entries = [(index, entry) for index, entry in enumerate(value) if entry is not None]
            return [self.of.read(e, (*path, index), errors) if self.of else e for index, e in entries]
        return value

    def _validation_hint(self, value: Any) -> str | None:
        """Say how to correct a value of the wrong type or range, or return None if it is valid."""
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
    fields: Mapping[str, Input], data: Mapping[str, Any], path: KeyPath, errors: list[InputProblem]
) -> dict[str, Any]:
    """Validate and return the declared fields of an object. Undeclared keys are ignored."""
    return {
        name: field.read(data.get(field.key or name), (*path, field.key or name), errors)
        for name, field in fields.items()
    }


def near_misses(fields: Mapping[str, Input], data: Mapping[str, Any]) -> Iterator[InputProblem]:
    """Yield a warning for each undeclared key that resembles a missing input.

    For example, `reviews` resembles `review_count`.
    """
    read = [field.key or name for name, field in fields.items()]
    absent = {_alphanumeric(key): key for key in read if data.get(key) is None}
    for key in (key for key in data if key not in read):
        stem = _alphanumeric(key).removesuffix("s")
        alike = difflib.get_close_matches(_alphanumeric(key), absent, n=1, cutoff=0.8)
        if alike := alike or [name for name in absent if len(stem) > 3 and stem in name]:
            yield (
                (key,),
                f"the rubric does not read {quoted(key)}",
                f"did you mean {quoted(absent[alike[0]])}?",
            )


def _alphanumeric(key: str) -> str:
    return "".join(filter(str.isalnum, key.casefold()))


def _describe_path(path: KeyPath) -> str:
    return " of ".join(f"entry {step + 1}" if isinstance(step, int) else quoted(step) for step in path[::-1])


def _describe_value(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "an object"
    return f"the text {quoted(value)}" if isinstance(value, str) else str(value).lower()
