"""The schema of a rubric file. `compiler` turns these specs into the classes of `model`."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from site_builder.core.documents import Model, Number, Text, Whole
from site_builder.rubrics.inputs import Input
from site_builder.rubrics.model import Credit


def _check_scalar(value: Any) -> Any:
    if isinstance(value, dict | list):
        raise ValueError("this is more than one value; write text, a number, true or false")
    return value


Scalar = Annotated[Any, AfterValidator(_check_scalar)]
Points = Annotated[Number, Field(ge=0, le=Decimal(1_000_000))]


class DocumentedSpec(Model):
    says: Text = ""
    reading: Text = ""


class RuleSpec(DocumentedSpec):
    """A spec that may be abbreviated to just its rule: `x: a + b` means `x: {rule: a + b}`."""

    @model_validator(mode="before")
    @classmethod
    def _from_rule(cls, value: object) -> object:
        return value if isinstance(value, dict | list | None) else {"rule": value}


class ValueSpec(RuleSpec):
    rule: Text


class KeywordsSpec(DocumentedSpec):
    text: Text = Field(alias="in")
    by: Text | None = None
    tiers: dict[str, Points] = Field(min_length=1)
    lexicons: dict[str, dict[str, list[Text]]] = Field(min_length=1)


class BoostSpec(DocumentedSpec):
    add: Annotated[Number, Field(ge=-1, le=1)]
    when: Text


class PartSpec(DocumentedSpec):
    weight: Points
    rule: Text | None = None
    boosts: dict[str, BoostSpec] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_rule_or_boosts(self) -> Self:
        if self.rule is None and not self.boosts:
            raise ValueError("nothing earns this part's points; give it a 'rule', 'boosts' or both")
        return self


class CapSpec(DocumentedSpec):
    at: Points
    when: Text
    unless: Text | None = None


class TierSpec(Model):
    value: Scalar
    start: Points = Field(alias="from")
    says: Text = ""


class StepSpec(Model):
    value: Scalar
    when: Text | None = None


class OutputSpec(RuleSpec):
    rule: Text | None = None
    first: list[StepSpec] = Field(default_factory=list)

    @model_validator(mode="after")
    def _check_rule_or_steps(self) -> Self:
        if (self.rule is None) == (not self.first):
            raise ValueError("an output has either a 'rule' or a list 'first'; give one of them")
        if self.first and self.first[-1].when is not None:
            raise ValueError("no step may hold; end 'first' with a value that has no 'when'")
        if any(step.when is None for step in self.first[:-1]):
            raise ValueError("a step without 'when' hides those after it; put it last")
        return self


class RubricFile(Model):
    extends: Text | None = None
    name: Text | None = None
    version: Text | None = None
    description: Text = ""
    credit: Credit | None = None
    inputs: dict[str, Input] = Field(min_length=1)
    values: dict[str, ValueSpec] = Field(default_factory=dict)
    keywords: dict[str, KeywordsSpec] = Field(default_factory=dict)
    parts: dict[str, PartSpec] = Field(min_length=1)
    decimals: Annotated[Whole, Field(ge=0, le=6)] = 0
    caps: dict[str, CapSpec] = Field(default_factory=dict)
    tiers: list[TierSpec] = Field(default_factory=list)
    outputs: dict[str, OutputSpec] = Field(default_factory=dict)
