"""How a live auditor is reached: a chat model, a command or an HTTP agent. Nothing here makes a call.

Each has a `fingerprint`: the settings that shape its answers, and so belong in a request's hash.
Addresses, keys, prices and limits on time do not, so changing them throws away no paid call.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, field_validator, model_validator

from site_builder.core.documents import Model, Number, Text, Whole
from site_builder.core.problems import quoted, suggest

DEFAULT_MAX_TOKENS = 4096

LimitName = Literal["max_tokens", "max_completion_tokens"]

_LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
_COMMON_PARAMS = ("temperature", "top_p", "seed", "reasoning_effort")
_RESERVED_PARAMS = ("model", "messages", "response_format", "stream", "n")


@dataclass(frozen=True)
class Preset:
    base_url: str
    key_env: str
    max_tokens_name: LimitName = "max_tokens"


PRESETS = {
    "openai": Preset("https://api.openai.com/v1", "OPENAI_API_KEY", "max_completion_tokens"),
    "anthropic": Preset("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "gemini": Preset("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
}


def _address(url: str) -> str:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        sound = False
    if not sound or not url.isprintable() or " " in url:
        raise ValueError("this is not a web address; write one such as http://127.0.0.1:8080/v1")
    if parts.username or parts.password:
        raise ValueError("the address holds a password; keep it in a variable, and name that in key_env")
    return url


def _variable(name: str) -> str:
    # The value is not repeated, since the usual mistake is to paste the key itself.
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) or (len(name) > 30 and not name.isupper()):
        raise ValueError("this is not the name of an environment variable; give the name, never the key")
    return name


def _vendor_at(url: str) -> str | None:
    host = urlsplit(url).hostname
    return next((name for name, p in PRESETS.items() if urlsplit(p.base_url).hostname == host), None)


def _refuse_foreign_key(url: str, key_env: str | None) -> None:
    vendor = _vendor_at(url)
    owner = next((name for name, preset in PRESETS.items() if preset.key_env == key_env), None)
    if vendor and owner and vendor != owner:
        raise ValueError(f"{key_env} would be sent to {vendor}; write key_env: {PRESETS[vendor].key_env}")


Address = Annotated[str, AfterValidator(_address)]
Variable = Annotated[str, AfterValidator(_variable)]
Dollars = Annotated[Number, Field(ge=0, le=1_000_000)]
Seconds = Annotated[Number, Field(gt=0, le=86_400)]
Concurrency = Annotated[Whole, Field(ge=1, le=256)]


class Price(Model):
    """Dollars per million tokens. One number stands for both."""

    input: Dollars
    output: Dollars

    @model_validator(mode="before")
    @classmethod
    def _one_number(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"input": value, "output": value}


class Chat(Model):
    """A model behind the OpenAI chat protocol. `openai:MODEL` is short for a preset and a model."""

    model: Text = Field(min_length=1)
    base_url: Address
    preset: str | None = None
    key_env: Variable | None = None
    instruction: Text = ""
    params: dict[str, Any] = Field(default_factory=dict)
    max_tokens: Annotated[Whole, Field(ge=1, le=10_000_000)] | None = None
    max_tokens_name: LimitName = "max_tokens"
    max_text_length: Annotated[Whole, Field(ge=1)] | None = None
    reply_format: Literal["json_schema", "json_object", "text"] = "json_schema"
    price: Price | None = None
    concurrency: Concurrency = 4
    timeout: Seconds = Decimal(120)
    retries: Annotated[Whole, Field(ge=0, le=20)] = 4

    @model_validator(mode="before")
    @classmethod
    def _spelled_out(cls, value: Any) -> Any:
        if isinstance(value, str):
            preset, _, model = value.partition(":")
            if not model.strip():
                raise ValueError(f"{quoted(value)} is not VENDOR:MODEL; write, say, openai:gpt-5.4")
            value = {"preset": preset.strip(), "model": model.strip()}
        if not isinstance(value, dict):
            return value
        if value.keys() & {"key", "api_key"}:
            raise ValueError(
                "a key does not belong in this file; keep it in a variable, and name that in key_env"
            )
        if loose := next((name for name in _COMMON_PARAMS if name in value), None):
            raise ValueError(f"{quoted(loose)} is the model's own parameter; put it under params")
        return _with_limit(_with_preset(value))

    @field_validator("params")
    @classmethod
    def _not_reserved(cls, params: dict[str, Any]) -> dict[str, Any]:
        if taken := next((name for name in params if name in _RESERVED_PARAMS), None):
            raise ValueError(f"{quoted(taken)} is set by Judgeboard; remove it")
        return params

    @model_validator(mode="after")
    def _own_key(self) -> Self:
        _refuse_foreign_key(self.base_url, self.key_env)
        return self

    @property
    def token_limit(self) -> int:
        """There is always one, because a budget needs the most that a call can cost."""
        return self.max_tokens or DEFAULT_MAX_TOKENS

    def fingerprint(self) -> dict[str, Any]:
        return {
            "model": self.model,
            "instruction": self.instruction,
            "params": self.params,
            "max_tokens": self.max_tokens,
            "max_text_length": self.max_text_length,
        }


def _with_preset(settings: dict[str, Any]) -> dict[str, Any]:
    if settings.get("preset") is None:
        return settings
    name = str(settings["preset"])
    if name not in PRESETS:
        raise ValueError(f"there is no preset {quoted(name)}; {suggest(name, PRESETS)}")
    preset = PRESETS[name]
    defaults = {"base_url": preset.base_url, "max_tokens_name": preset.max_tokens_name}
    # A vendor's key follows a preset to another address only where the user names it.
    if str(settings.get("base_url", preset.base_url)).rstrip("/") == preset.base_url:
        defaults["key_env"] = preset.key_env
    return defaults | settings


def _with_limit(settings: dict[str, Any]) -> dict[str, Any]:
    """Lift a token limit out of `params`, where it may stand under the server's own name for it."""
    params = settings.get("params")
    if not isinstance(params, dict) or not (names := [name for name in _LIMIT_NAMES if name in params]):
        return settings
    if len(names) > 1 or "max_tokens" in settings:
        raise ValueError("the token limit is given twice; keep one")
    others = {name: value for name, value in params.items() if name != names[0]}
    return settings | {"params": others, "max_tokens": params[names[0]], "max_tokens_name": names[0]}


class Command(Model):
    """A program that reads JSON on standard input and prints JSON. A bare list is its `argv`."""

    argv: tuple[Text, ...] = Field(min_length=1)
    version: Text = ""
    pass_env: tuple[Variable, ...] = ()
    price_per_call: Dollars | None = None
    concurrency: Concurrency = 4
    timeout: Seconds = Decimal(120)

    @model_validator(mode="before")
    @classmethod
    def _bare_list(cls, value: Any) -> Any:
        if isinstance(value, str):
            raise ValueError("no shell reads a command; write its words as a list: [python, agent.py]")
        return {"argv": value} if isinstance(value, list) else value

    def fingerprint(self) -> dict[str, Any]:
        return {"argv": self.argv, "version": self.version}


class Http(Model):
    """An agent that takes a POST of JSON and answers in JSON. A bare address is its `url`."""

    url: Address
    version: Text = ""
    key_env: Variable | None = None
    price_per_call: Dollars | None = None
    concurrency: Concurrency = 4
    timeout: Seconds = Decimal(120)
    retries: Annotated[Whole, Field(ge=0, le=20)] = 4

    @model_validator(mode="before")
    @classmethod
    def _bare_address(cls, value: Any) -> Any:
        return {"url": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _own_key(self) -> Self:
        _refuse_foreign_key(self.url, self.key_env)
        return self

    def fingerprint(self) -> dict[str, Any]:
        return {"version": self.version}


Connection = Chat | Command | Http
