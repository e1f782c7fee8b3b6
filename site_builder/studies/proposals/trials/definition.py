"""Reads the `trial` key of a card, and parses and validates its rules."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from site_builder.auditors import Auditors
from site_builder.core.documents import Document, Model, Text, Whole, validate
from site_builder.core.expressions import Rule, parse_rule
from site_builder.core.privacy import stand_in
from site_builder.core.problems import ContentError, Location, Problems, quoted
from site_builder.studies.privacy import names_hidden_auditor, public_value
from site_builder.studies.proposals.front_matter import NonEmpty
from site_builder.studies.proposals.trials.aggregates import AGGREGATES
from site_builder.studies.proposals.trials.kinds import (
    FIXED_KEYS,
    PROMPT_KEYS,
    TEXT_FIGURES,
    TrialKind,
    require_kind,
)

BEFORE = "_before"
_Size = Annotated[Whole, Field(ge=1, le=10**7)]


class Among(Model):
    """Selects the items on which a rule is checked.

    With `against: previous`, the `_before` figures come from an earlier group of items, not from the same
    items.
    """

    where: NonEmpty | None = None
    first: _Size | None = None
    at_least: _Size | None = None
    against: Literal["same", "previous"] = "same"

    @model_validator(mode="after")
    def _is_one_sample(self) -> Self:
        if self.first and self.at_least:
            raise ValueError("'first' already asks for that many; remove 'at_least'")
        if self.against == "previous" and not self.first:
            raise ValueError("the two groups have no size; give it as 'first'")
        return self

    @property
    def wanted(self) -> int:
        """The number of items that the rule needs."""
        size = self.first or self.at_least or 1
        return 2 * size if self.against == "previous" else size


class _ClaimEntry(Model):
    says: NonEmpty
    among: Among | None = None
    that: NonEmpty


class _TrialEntry(Model):
    study: Text
    change: Annotated[dict[str, Any], Field(min_length=1)]
    baseline: dict[str, Any] | None = None
    expect: tuple[_ClaimEntry, ...] = ()
    falsified_if: Annotated[tuple[_ClaimEntry, ...], Field(min_length=1)]
    gate: bool = False

    @field_validator("study")
    @classmethod
    def _can_be_tried(cls, key: str) -> str:
        require_kind(key)
        return key.rstrip("/")

    @field_validator("change", "baseline")
    @classmethod
    def _has_no_fixed_key(cls, settings: dict[str, Any] | None) -> dict[str, Any] | None:
        if fixed := [key for key in FIXED_KEYS if key in (settings or ())]:
            raise ValueError(f"a trial cannot change {quoted(fixed[0])}; remove it")
        return settings


@dataclass(frozen=True)
class Claim:
    """An expected effect or a falsifier. `that` is the rule to check, and `among` selects the items."""

    says: str
    among: Among
    where: Rule | None
    that: Rule

    @property
    def figures(self) -> set[str]:
        """The names of the figures that the claim's rules read, without the `_before` suffix."""
        names = self.that.names | (self.where.names if self.where else set())
        return {name.removesuffix(BEFORE) for name in names}


@dataclass(frozen=True)
class Trial:
    """A card's trial. `study` is a key such as `scorings/ideas`, and `at` is its location in the card.

    `gate` is the location of `gate: true`, or None. If it is set, a falsified trial fails `judgeboard check`.
    """

    study: str
    at: Location
    kind: TrialKind
    change: Document
    baseline: Document | None
    expect: tuple[Claim, ...]
    falsified_if: tuple[Claim, ...]
    auditors: Auditors
    gate: Location | None = None

    def in_words(self, settings: Mapping[str, Any]) -> tuple[str, ...]:
        """Format settings for a page, with auditors under their public names and prompts hidden."""
        return tuple(
            f"{key}: {'(reworded)' if key in PROMPT_KEYS else self._formatted(value)}"
            for key, value in settings.items()
        )

    def _formatted(self, value: Any) -> str:
        if isinstance(value, dict):
            entries = (
                f"{public_value(str(key), self.auditors)}: {self._formatted(entry)}"
                for key, entry in value.items()
            )
            return "{" + ", ".join(entries) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(self._formatted, value)) + "]"
        if value is None or isinstance(value, bool):
            return {None: "null", True: "true", False: "false"}[value]
        # A short form such as extra-judge:NAME also contains an auditor's name.
        rule, colon, judge = str(value).partition(":")
        if colon and self.auditors.find(str(value)) is None and not self.auditors.hides(str(value)):
            return self._public(rule) + colon + self._public(judge)
        return self._public(str(value))

    def _public(self, text: str) -> str:
        """A setting's text as it may be published, with auditors' names replaced by their public ids."""
        if self.auditors.find(text) or self.auditors.hides(text):
            return self.auditors.identity(text).id
        hidden = any(map(str.isalpha, text)) and names_hidden_auditor(text, self.auditors)
        return stand_in(text, self.auditors.salt, "column") if hidden else text


def read_trial(document: Document, auditors: Auditors) -> Trial:
    entry, problems = validate(_TrialEntry, document), Problems()
    kind = require_kind(entry.study)

    def claims(key: str) -> Iterator[Claim]:
        for index, claim in enumerate(getattr(entry, key)):
            with problems.collect():
                yield _claim(claim, document.part(key, index), kind)

    expect, falsified_if = tuple(claims("expect")), tuple(claims("falsified_if"))
    problems.raise_errors()
    change, baseline = document.part("change"), None if entry.baseline is None else document.part("baseline")
    gate = document.at("gate") if entry.gate else None
    return Trial(
        entry.study, document.at("study"), kind, change, baseline, expect, falsified_if, auditors, gate
    )


def _claim(entry: _ClaimEntry, document: Document, kind: TrialKind) -> Claim:
    among, problems, where = entry.among or Among(), Problems(), None
    figures = [*kind.names, *(name + BEFORE for name in kind.names)]
    item_names = [*figures, "item", "truth", "flipped"]
    with problems.collect():
        if among.where:
            where = parse_rule(among.where, document.at("among", "where"), item_names)
            _check_text_comparisons(where)
    with problems.collect():
        row_names = figures if among.against == "previous" else item_names
        that = parse_rule(entry.that, document.at("that"), ["n"], aggregates=AGGREGATES, row_names=row_names)
        _check_text_comparisons(that)
        if not that.names:
            message = f"the rule {quoted(that.text)} reads no figure, so its outcome is fixed"
            problems.error(that.location, message, "write one such as share(flipped) > 0.1")
    problems.raise_errors()
    return Claim(entry.says, among, where, that)


def _check_text_comparisons(rule: Rule) -> None:
    """Reject a rule such as `label == 3`, which can never be true because labels are always text."""
    for node in ast.walk(rule.tree):
        for pair in pairwise([node.left, *node.comparators]) if isinstance(node, ast.Compare) else ():
            for name, other in (pair, pair[::-1]):
                is_text = isinstance(name, ast.Name) and name.id.removesuffix(BEFORE) in TEXT_FIGURES
                if is_text and any(map(_is_number_or_bool, getattr(other, "elts", [other]))):
                    message = (
                        f"the rule {quoted(rule.text)} compares {ast.unparse(name)} with what is no text"
                    )
                    raise ContentError.at(
                        rule.location, message, "put the value in quotes, as in label == '3'"
                    )


def _is_number_or_bool(node: ast.expr) -> bool:
    bare = node.operand if isinstance(node, ast.UnaryOp) else node
    return isinstance(bare, ast.Constant) and isinstance(bare.value, int | Decimal)
