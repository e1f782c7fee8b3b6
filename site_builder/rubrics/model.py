"""A compiled rubric.

Weights, boosts, caps and tiers are data and not code, so that pages can explain them and mutation testing can
alter them.
"""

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

# Variables that an audit defines for later rules. Caps may use AFTER_PARTS, and outputs may use both sets.
AFTER_PARTS = ("parts", "uncapped_score")
AFTER_CAPS = ("score", "caps", "tier")


def _web_address(url: str) -> str:
    if not re.fullmatch(r"https?://\S+", url):
        raise ValueError("this is no web address; start it with https://")
    return url


class Credit(Model):
    """The author and licence of the standard."""

    by: Text
    license: Text | None = None
    url: Annotated[Text, AfterValidator(_web_address)] | None = None


@dataclass(frozen=True, kw_only=True)
class NamedRule:
    """The fields common to a rubric's named rules.

    `says` describes the rule. `reading` is the rubric author's interpretation where the standard is silent.
    """

    name: str
    says: str = ""
    reading: str = ""


@dataclass(frozen=True)
class Value(NamedRule):
    """A named intermediate value that other rules can use."""

    rule: Rule

    @property
    def rules(self) -> tuple[Rule, ...]:
        return (self.rule,)


@dataclass(frozen=True)
class Lexicon:
    """Keywords by tier, normalised for search.

    `codes` are the values of `Keywords.by` that select this lexicon. A lexicon without codes always applies.
    """

    name: str
    codes: tuple[str, ...]
    words: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Keywords(NamedRule):
    """A named value from a keyword search: the `worth` of the highest tier with a keyword in `text`, or 0.

    `by` gives a code, such as a country, that selects the lexicons to search.
    """

    text: Rule
    by: Rule | None
    tiers: Mapping[str, Decimal]
    lexicons: tuple[Lexicon, ...]

    @property
    def rules(self) -> tuple[Rule, ...]:
        return (self.text, self.by) if self.by else (self.text,)


@dataclass(frozen=True)
class Boost(NamedRule):
    """Adds `add` to a part's share if `when` is true. A negative boost is a penalty."""

    add: Decimal
    when: Rule


@dataclass(frozen=True)
class Part(NamedRule):
    """A weighted component of the score.

    Its share is `rule` plus the boosts that apply, clamped to 0..1. It earns share × weight points.
    """

    weight: Decimal
    rule: Rule | None
    boosts: tuple[Boost, ...]


@dataclass(frozen=True)
class Cap(NamedRule):
    """Limits the score to `at` if `when` is true. The cap is "lifted" (ignored) if `unless` is true."""

    at: Decimal
    when: Rule
    unless: Rule | None


@dataclass(frozen=True)
class Tier:
    """A label (`value`) for scores from `start` up to the next tier's start."""

    value: Any
    start: Decimal
    says: str = ""


@dataclass(frozen=True)
class Step:
    """One branch of an output's `first` list. The last branch has no condition."""

    value: Any
    when: Rule | None


@dataclass(frozen=True)
class Output(NamedRule):
    """An output field: the value of `rule`, or of the first of `steps` whose condition is true."""

    rule: Rule | None
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Rubric:
    """A compiled rubric.

    `values` are in dependency order and `tiers` in ascending order. `fingerprint` is a hash of the rules that
    ignores descriptive text. `base` is the rubric that this one extends.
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
        """The smallest possible difference between two rounded scores."""
        return Decimal(1).scaleb(-self.decimals)

    @property
    def full_marks(self) -> Decimal:
        return sum((part.weight for part in self.parts), Decimal(0))


def normalize_for_search(text: str) -> str:
    """Lower-case and NFC-normalise. `casefold` would turn "ß" into "ss" and cause false matches."""
    return unicodedata.normalize("NFC", text.lower())
