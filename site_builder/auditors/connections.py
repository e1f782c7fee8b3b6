"""Connection settings for live auditors: a chat model, a command or an HTTP agent. No calls are made here.

Each connection's `fingerprint` is the settings that affect its answers, and is part of every request hash.
URLs, keys, prices and timeouts are left out, so changing them does not make paid replies stale.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qs, urlsplit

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
    """A vendor's defaults: API URL, key variable, and parameter name for the token limit.

    `hosts` is a pattern for the vendor's `host:port`. `base_url` is None where each customer has their own.
    """

    base_url: str | None
    hosts: str
    key_env: str | None
    max_tokens_name: LimitName = "max_tokens"


PRESETS = {
    "openai": Preset(
        "https://api.openai.com/v1", r"api\.openai\.com:\d*", "OPENAI_API_KEY", "max_completion_tokens"
    ),
    "anthropic": Preset("https://api.anthropic.com/v1", r"api\.anthropic\.com:\d*", "ANTHROPIC_API_KEY"),
    "gemini": Preset(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        r"generativelanguage\.googleapis\.com:\d*",
        "GEMINI_API_KEY",
    ),
    "azure": Preset(
        None,
        r"[^.]+\.(openai|cognitiveservices|services\.ai)\.azure\.com:\d*",
        "AZURE_OPENAI_API_KEY",
        "max_completion_tokens",
    ),
    "openrouter": Preset("https://openrouter.ai/api/v1", r"openrouter\.ai:\d*", "OPENROUTER_API_KEY"),
    "ollama": Preset("http://localhost:11434/v1", r".+:11434", None),
}
# Users of the other presets often keep that host's key in OPENAI_API_KEY, so its name proves nothing there.
_OWN_KEY_ONLY = ("openai", "anthropic", "gemini")
AZURE_URL_HINT = "https://RESOURCE.openai.azure.com/openai/v1"


def _validate_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not url.isprintable() or " " in url:
        raise ValueError("this is not a web address; write one such as http://127.0.0.1:8080/v1")
    if parts.username or parts.password:
        raise ValueError("the address holds a password; keep it in a variable, and name that in key_env")
    return url


def _validate_variable_name(name: str) -> str:
    # The message omits the value, since the usual mistake is to paste the key itself.
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) or (len(name) > 30 and not name.isupper()):
        raise ValueError("this is not the name of an environment variable; give the name, never the key")
    return name


def _vendor_at(url: str) -> str | None:
    """The name of the preset whose vendor serves `url`, or None."""
    try:
        parts = urlsplit(url)
        host = f"{parts.hostname}:{parts.port or ''}"
    except ValueError:
        return None
    return next((name for name, preset in PRESETS.items() if re.fullmatch(preset.hosts, host)), None)


def _validate_key_vendor(url: str, key_env: str | None) -> None:
    """Raise `ValueError` if one vendor's API key would be sent to another vendor's host."""
    vendor = _vendor_at(url)
    owner = next((name for name, preset in PRESETS.items() if preset.key_env == key_env), None)
    if key_env and vendor in _OWN_KEY_ONLY and owner and vendor != owner:
        raise ValueError(f"{key_env} would be sent to {vendor}; write key_env: {PRESETS[vendor].key_env}")


Address = Annotated[str, AfterValidator(_validate_url)]
Variable = Annotated[str, AfterValidator(_validate_variable_name)]
Dollars = Annotated[Number, Field(ge=0, le=1_000_000)]
Seconds = Annotated[Number, Field(gt=0, le=86_400)]
Concurrency = Annotated[Whole, Field(ge=1, le=256)]


class Price(Model):
    """Dollars per million input and output tokens. A single number sets both.

    `cache_write` is for input tokens that the server writes to its prompt cache. It defaults to `input`.
    """

    input: Dollars
    output: Dollars
    cache_write: Dollars | None = None

    @model_validator(mode="before")
    @classmethod
    def _expand_single_price(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"input": value, "output": value}


class Chat(Model):
    """A model served over the OpenAI chat protocol. The string `PRESET:MODEL` sets `preset` and `model`."""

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
    def _expand_shorthand(cls, value: Any) -> Any:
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
        return _with_token_limit(_with_limit_name(_with_preset(value)))

    @field_validator("params")
    @classmethod
    def _not_reserved(cls, params: dict[str, Any]) -> dict[str, Any]:
        if taken := next((name for name in params if name in _RESERVED_PARAMS), None):
            raise ValueError(f"{quoted(taken)} is set by Judgeboard; remove it")
        return params

    @model_validator(mode="after")
    def _key_matches_vendor(self) -> Self:
        _validate_key_vendor(self.base_url, self.key_env)
        return self

    @property
    def vendor(self) -> str | None:
        """The name of the chosen preset, or else of the preset that matches `base_url`, or None."""
        return self.preset or _vendor_at(self.base_url)

    @property
    def token_limit(self) -> int:
        """The limit on output tokens. There is always a limit, so that a call's cost has an upper bound."""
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
    """Fill in the named preset's defaults for the settings that the user left out."""
    if settings.get("preset") is None:
        return settings
    name = str(settings["preset"])
    if name not in PRESETS:
        raise ValueError(f"there is no preset {quoted(name)}; {suggest(name, PRESETS)}")
    preset = PRESETS[name]
    url = str(settings.get("base_url", preset.base_url or "")).rstrip("/")
    if not url and preset.base_url is None:
        raise ValueError(f"each Azure resource has its own address; add base_url: {AZURE_URL_HINT}")
    at_azure = name == _vendor_at(url) == "azure" and url.startswith("https:")
    if at_azure and not urlsplit(url).path:
        # Azure's portal shows the address without the API's path.
        settings = settings | {"base_url": f"{url}/openai/v1"}
    defaults = {"base_url": preset.base_url, "max_tokens_name": preset.max_tokens_name}
    # With a custom base_url, the vendor's key is sent only if the user sets key_env explicitly.
    if at_azure or url == preset.base_url:
        defaults["key_env"] = preset.key_env
    return defaults | settings


def _with_limit_name(settings: dict[str, Any]) -> dict[str, Any]:
    """Default `max_tokens_name` to the vendor's, if `base_url` is a known vendor's address."""
    url = str(settings.get("base_url"))
    if (vendor := _vendor_at(url)) is None:
        return settings
    # Azure's dated APIs know max_completion_tokens from 2024-09-01-preview on.
    if any(version < "2024-09" for version in parse_qs(urlsplit(url).query).get("api-version", ())):
        return settings
    return {"max_tokens_name": PRESETS[vendor].max_tokens_name} | settings


def _with_token_limit(settings: dict[str, Any]) -> dict[str, Any]:
    """Move a token limit from `params` to `max_tokens`, and keep its original name in `max_tokens_name`."""
    params = settings.get("params")
    if not isinstance(params, dict) or not (names := [name for name in _LIMIT_NAMES if name in params]):
        return settings
    if len(names) > 1 or "max_tokens" in settings:
        raise ValueError("the token limit is given twice; keep one")
    others = {name: value for name, value in params.items() if name != names[0]}
    return settings | {"params": others, "max_tokens": params[names[0]], "max_tokens_name": names[0]}


class Command(Model):
    """A program that reads JSON on standard input and prints JSON. A plain list is shorthand for `argv`."""

    argv: tuple[Text, ...] = Field(min_length=1)
    version: Text = ""
    pass_env: tuple[Variable, ...] = ()
    price_per_call: Dollars | None = None
    concurrency: Concurrency = 4
    timeout: Seconds = Decimal(120)

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, value: Any) -> Any:
        if isinstance(value, str):
            raise ValueError("no shell reads a command; write its words as a list: [python, agent.py]")
        return {"argv": value} if isinstance(value, list) else value

    def fingerprint(self) -> dict[str, Any]:
        return {"argv": self.argv, "version": self.version}


class Http(Model):
    """An agent that receives JSON by POST and replies with JSON. A plain string is shorthand for `url`."""

    url: Address
    version: Text = ""
    key_env: Variable | None = None
    price_per_call: Dollars | None = None
    concurrency: Concurrency = 4
    timeout: Seconds = Decimal(120)
    retries: Annotated[Whole, Field(ge=0, le=20)] = 4

    @model_validator(mode="before")
    @classmethod
    def _expand_shorthand(cls, value: Any) -> Any:
        return {"url": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _key_matches_vendor(self) -> Self:
        _validate_key_vendor(self.url, self.key_env)
        return self

    def fingerprint(self) -> dict[str, Any]:
        return {"version": self.version}


Connection = Chat | Command | Http
