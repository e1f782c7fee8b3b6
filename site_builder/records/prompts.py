"""Users' prompts: Jinja templates over an item's fields, rendered deterministically in a sandbox."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, Undefined, UndefinedError, meta
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from site_builder.core.documents import dump_json
from site_builder.core.problems import ContentError, Location, quoted, suggest

MAX_PROMPT_CHARACTERS = 2_000_000


class Prompt:
    """A compiled prompt template. `location` is where it is defined, for error messages.

    A field is written `{{ answer }}`, or `{{ item["Model answer"] }}` if its name is not an identifier. The
    `withheld` fields are never passed to the template, and using one as a variable is an error.
    """

    def __init__(self, text: str, location: Location, *, withheld: Iterable[str] = ()) -> None:
        self._location = location
        self._withheld = frozenset(withheld)
        try:
            self.names, self._template = _compiled(text)
        except TemplateSyntaxError as error:
            message = f"line {error.lineno} of the prompt is not valid Jinja ({error.message})"
            raise ContentError.at(location, message, "write a field as {{ name }}") from None
        except (RecursionError, SyntaxError, ValueError):
            raise ContentError.at(location, "the prompt is too intricate to read", "simplify it") from None
        if used := sorted(self.names & self._withheld):
            message = f"the prompt uses {quoted(used[0])}, which no judge may see"
            raise ContentError.at(location, message, "remove it from the prompt")

    def render(self, fields: Mapping[str, Any], at: Location | None = None) -> str:
        """Fill in the prompt with one item's `fields`. `at` is the item's location, for error messages."""
        visible = {name: value for name, value in fields.items() if name not in self._withheld}
        try:
            return _join_within_limit(self._template.generate({"item": visible, **visible}))
        except UndefinedError as error:
            absent = sorted(self.names - visible.keys() - {"item"})
            name = next((name for name in absent if repr(name) in str(error)), None)
            problem = f"needs the field {quoted(name)}" if name else f"needs what is not there ({error})"
            hint = suggest(name, visible) if name else "add the field, or give it a default"
        # A template is user code, so it can raise any exception.
        except Exception as error:
            problem, hint = f"cannot be filled in ({error})", "correct the prompt"
        where = f" at {self._location}" if at else ""
        raise ContentError.at(at or self._location, f"the prompt{where} {problem}", hint)


@lru_cache(maxsize=64)
def _compiled(text: str) -> tuple[frozenset[str], Template]:
    """A prompt's variable names and compiled template. Cached, because a study is reloaded many times."""
    tree = _sandbox().parse(text)
    return frozenset(meta.find_undeclared_variables(tree)), _sandbox().from_string(tree)


def _join_within_limit(pieces: Iterator[str]) -> str:
    kept, size = [], 0
    for piece in pieces:
        size += len(piece)
        if size > MAX_PROMPT_CHARACTERS:
            raise ValueError(f"it passes the limit of {MAX_PROMPT_CHARACTERS:,} characters")
        kept.append(piece)
    return "".join(kept).strip()


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["*", "**"])

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "**" or not all(isinstance(side, int | float | Decimal) for side in (left, right)):
            raise ValueError("a prompt has no powers, and multiplies only numbers")
        return left * right

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Prefer a mapping's key to its method, so that `item.values` finds a field named `values`."""
        if isinstance(obj, Mapping) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)


def _as_text(value: Any) -> Any:
    """Format a prompt's value as JSON, unless it is text or a Decimal, so that request hashes stay stable."""
    if isinstance(value, str | Undefined | Decimal):
        return value
    return "" if value is None else dump_json(value)


@cache
def _sandbox() -> _Sandbox:
    sandbox = _Sandbox(undefined=StrictUndefined, finalize=_as_text, autoescape=False)
    sandbox.globals.clear()
    del sandbox.filters["random"]
    sandbox.filters["tojson"] = lambda value, indent=None: dump_json(value, indent=indent)
    return sandbox
