"""Validates documents against pydantic models, and reports each error with its line."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from site_builder.core.documents.document import Document, KeyPath, Numeral, read_number
from site_builder.core.problems import ContentError, Problem, quoted, suggest


class Model(BaseModel):
    """The base model of the content formats. An unknown key is an error.

    A validator raises `ValueError("what is wrong; what to do")`.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def _spelling(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Numeral):
        return value.spelling
    return str(value) if isinstance(value, int | Decimal) else value


def _numeric(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError(f"{str(value).lower()} is not a number; write a number")
    if isinstance(value, str):
        try:
            return read_number(value.strip())
        except ValueError:
            raise ValueError(
                f"{quoted(value)} is not a number; write digits, with a point for decimals"
            ) from None
    return value


# Text that may look like a number, such as an id or a version.
Text = Annotated[str, BeforeValidator(_spelling)]
Number = Annotated[Decimal, BeforeValidator(_numeric)]
Whole = Annotated[int, BeforeValidator(_numeric)]

M = TypeVar("M", bound=BaseModel)

_WANTED = {
    "string": "text",
    "int": "a whole number",
    "decimal": "a number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "list": "a list",
    "tuple": "a list",
    "set": "a list",
    "dict": "keys with values",
    "model": "keys with values",
    "date": "a date such as 2026-06-18",
    "datetime": "a time such as 2026-06-18 04:19",
}
_BOUNDS = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}


def validate(model: type[M], document: Document) -> M:
    """Validate the document against `model`. Raises a `ContentError` that lists every problem."""
    try:
        return model.model_validate(document.value)
    except ValidationError as error:
        # A value that fits no member of a union fails once for each. Report only the first.
        found: dict[KeyPath, Problem] = {}
        for fault in error.errors(include_url=False):
            path = _path_in(document.value, fault)
            found.setdefault(path, Problem(document.at(*path), *_explain(fault, path, model)))
        around = {path[:size] for path in found for size in range(len(path))}
        deepest = [path for path in found if path not in around]
        raise ContentError(
            *(found[path] for path in sorted(deepest, key=lambda p: document.at(*p)))
        ) from None


def _path_in(value: Any, fault: ErrorDetails) -> KeyPath:
    """The key path of an error, without the names of union members that pydantic adds to `loc`."""
    path: list[str | int] = []
    for step in fault["loc"]:
        in_list = isinstance(value, list) and isinstance(step, int) and step < len(value)
        if in_list or (isinstance(value, dict) and step in value):
            path.append(step)
            value = value[step]
    return (*path, fault["loc"][-1]) if fault["type"] == "missing" else tuple(path)


def _explain(fault: ErrorDetails, path: KeyPath, model: type[BaseModel]) -> tuple[str, str]:
    kind, details = fault["type"], fault.get("ctx", {})
    key = next((step for step in reversed(path) if isinstance(step, str)), None)
    subject = "this" if key is None else quoted(key)
    if path and isinstance(path[-1], int) and key is not None:
        subject = f"entry {path[-1] + 1} of {subject}"
    if kind == "extra_forbidden":
        return f"unknown key {subject}", suggest(str(key), _keys_at(model, path[:-1]))
    if kind == "missing":
        return f"{subject} is missing", "add it"
    if kind == "value_error":
        message, _, hint = str(details["error"]).partition("; ")
        return message if key is None else f"{subject}: {message}", hint
    given = f"{subject} is {_described(fault['input'])}"
    if bound := next((name for name in _BOUNDS if name in details), None):
        return given, f"it must be {_BOUNDS[bound]} {details[bound]}"
    if kind == "literal_error":
        return given, f"write {details['expected']}"
    if "min_length" in details:
        least = details["min_length"]
        return f"{subject} is {'empty' if least == 1 else 'too short'}", f"give at least {least}"
    if "max_length" in details:
        return f"{subject} is too long", f"give at most {details['max_length']}"
    wanted = _WANTED.get(kind.partition("_")[0])
    return given, f"write {wanted}" if wanted else fault["msg"][0].lower() + fault["msg"][1:]


def _described(value: object) -> str:
    if value is None:
        return "empty"
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "a mapping"
    return quoted(value) if isinstance(value, str) else str(_spelling(value))


def _keys_at(model: type[BaseModel], path: KeyPath) -> list[str]:
    fields = dict(_fields(model))
    for step in path:
        if isinstance(step, str) and step in fields:
            fields = dict(_fields(fields[step]))
    return list(fields)


def _fields(annotation: Any) -> Iterator[tuple[str, Any]]:
    """The keys and types of each model inside a type annotation, through lists, mappings and unions."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield field.alias or name, field.annotation
    for argument in get_args(annotation):
        yield from _fields(argument)
