"""The schema of `scoring.yaml`."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from site_builder.core.documents import Model, Number, Text, Whole
from site_builder.core.phrasing import number
from site_builder.studies.summary import Publish
from site_builder.tables import Columns, Names, TableOptions

# A role is also the `step` of its recorded calls, so renaming one would orphan stored records.
Role = Literal["high", "low", "third-judge", "spread"]
QuartileRule = Literal["linear", "range"]

_NonEmpty = Annotated[Text, Field(min_length=1)]
_Amount = Annotated[Number, Field(ge=0, le=10**9)]
_ScaleEnd = Annotated[Number, Field(ge=-(10**9), le=10**9)]


class TieBreak(Model):
    rule: Literal["third-judge", "spread"]
    judge: _NonEmpty
    iqr_at_least: _Amount = Decimal("1.5")
    spread_at_least: Annotated[Number, Field(gt=0, le=10**9)] = Decimal(2)
    enabled: bool = True

    @model_validator(mode="after")
    def _threshold_fits_rule(self) -> Self:
        own, other = ("spread_at_least", "iqr_at_least")[:: 1 if self.rule == "spread" else -1]
        if other in self.model_fields_set:
            raise ValueError(f"{self.rule} has no {other!r}; write {own!r}")
        return self

    @property
    def threshold(self) -> Decimal:
        return self.spread_at_least if self.rule == "spread" else self.iqr_at_least


class Prompts(Model):
    high: _NonEmpty | None = None
    low: _NonEmpty | None = None
    tie_break: _NonEmpty | None = None

    @staticmethod
    def key(role: Role) -> str:
        return role if role in ("high", "low") else "tie_break"

    def of(self, role: Role) -> str | None:
        text: str | None = getattr(self, self.key(role))
        return text


class Settings(Model):
    title: _NonEmpty
    publish: Publish = "evidence"
    criteria: Annotated[Names, Field(min_length=1)]
    scale: tuple[_ScaleEnd, ...]
    high: _NonEmpty
    low: _NonEmpty
    runs: Annotated[Whole, Field(ge=1, le=100)] = 3
    floor: Number | None = None
    kill_if: _NonEmpty | None = None
    tie_break: TieBreak | None = None
    iqr: QuartileRule = "linear"
    iqr_penalty: _Amount = Decimal("0.5")
    fast: bool = False

    prompts: Prompts | None = None
    budget_usd: _Amount | None = None

    truth: Text | None = None
    layout: Literal["long", "wide"] | None = None
    missing: Names = ()
    invalid: Literal["error", "failed"] = "error"
    columns: Columns = Columns.model_construct()
    sheet: Names = ()

    @field_validator("tie_break", mode="before")
    @classmethod
    def _only_switched_off(cls, rule: object) -> object:
        return None if rule == {"enabled": False} else rule

    @field_validator("scale")
    @classmethod
    def _two_ends(cls, ends: tuple[Decimal, ...]) -> tuple[Decimal, ...]:
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise ValueError("this is no range; write the lowest score and then the highest, such as [0, 3]")
        return ends

    @property
    def active_tie_break(self) -> TieBreak | None:
        """The tie-break to apply. None if there is none, it is disabled, or `fast` skips it."""
        rule = self.tie_break
        return rule if rule and rule.enabled and not (self.fast and rule.rule == "spread") else None

    @property
    def judges(self) -> dict[Role, str]:
        rule = self.active_tie_break
        pair: dict[Role, str] = {"high": self.high, "low": self.low}
        return {**pair, rule.rule: rule.judge} if rule else pair

    @property
    def scale_in_words(self) -> str:
        return f"{number(self.scale[0])} to {number(self.scale[1])}"

    def table_options(self) -> TableOptions:
        options = {name: getattr(self, name) for name in TABLE_KEYS}
        return TableOptions(level="interval", **options)


TABLE_KEYS = ("truth", "layout", "missing", "invalid", "columns", "sheet")
