"""A loaded rubric. Weights, boosts, caps and tiers stay data, so that they can be explained and broken."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator

from site_builder.core.documents import Model, Text
from site_builder.core.expressions import Rule
from site_builder.rubrics.inputs import Input

# The names that an audit adds as it goes: caps may read the first two, and outputs all five.
AFTER_PARTS = ("parts", "uncapped_score")
AFTER_CAPS = ("score", "caps", "tier")


def _web_address(url: str) -> str:
    if not re.fullmatch(r"https?://\S+", url):
        raise ValueError("this is no web address; start it with https://")
    return url


class Credit(Model):
    """Whose standard this is."""

    by: Text
    license: Text | None = None
    url: Annotated[Text, AfterValidator(_web_address)] | None = None


@dataclass(frozen=True, kw_only=True)
class NamedRule:
    """A named rule. `reading` tells how the file reads its source where the source is silent."""

    name: str
    says: str = ""
    reading: str = ""


@dataclass(frozen=True)
class Value(NamedRule):
    rule: Rule

    @property
    def rules(self) -> tuple[Rule, ...]:
        return (self.rule,)


@dataclass(frozen=True)
class Lexicon:
    """Keywords by tier, in searching form. One without `codes` always counts."""

    name: str
    codes: tuple[str, ...]
    words: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Keywords(NamedRule):
    """A named value: the worth of the best tier that has a keyword in `text`, or else 0."""

    text: Rule
    by: Rule | None
    tiers: Mapping[str, Decimal]
    lexicons: tuple[Lexicon, ...]

    @property
    def rules(self) -> tuple[Rule, ...]:
        return (self.text, self.by) if self.by else (self.text,)


@dataclass(frozen=True)
class Boost(NamedRule):
    add: Decimal
    when: Rule


@dataclass(frozen=True)
class Part(NamedRule):
    """Its share is `rule` plus the boosts that hold, kept from 0 to 1. Its points are share × weight."""

    weight: Decimal
    rule: Rule | None
    boosts: tuple[Boost, ...]


@dataclass(frozen=True)
class Cap(NamedRule):
    at: Decimal
    when: Rule
    unless: Rule | None


@dataclass(frozen=True)
class Tier:
    value: Any
    start: Decimal
    says: str = ""


@dataclass(frozen=True)
class Step:
    value: Any
    when: Rule | None


@dataclass(frozen=True)
class Output(NamedRule):
    """The value of `rule`, or else that of the first step that holds. The last step always does."""

    rule: Rule | None
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Rubric:
    """`values` stand after those that they read, and `tiers` from the lowest up.

    `fingerprint` changes with the rules, and not with the prose around them.
    """

    id: str
    name: str
    version: str | None
    description: str
    credit: Credit | None
    inputs: Mapping[str, Input]
    values: tuple[Value | Keywords, ...]
    parts: tuple[Part, ...]
    decimals: int
    caps: tuple[Cap, ...]
    tiers: tuple[Tier, ...]
    outputs: tuple[Output, ...]
    fingerprint: str
    base: Rubric | None = None

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}" if self.version else self.name

    @property
    def step(self) -> Decimal:
        """The least by which two rounded scores differ."""
        return Decimal(1).scaleb(-self.decimals)

    @property
    def full_marks(self) -> Decimal:
        return sum((part.weight for part in self.parts), Decimal(0))


def normalize_for_search(text: str) -> str:
    """Lower case, composed. Not `casefold`, which would find a keyword that ends in "s" inside "ß"."""
    return unicodedata.normalize("NFC", text.lower())
