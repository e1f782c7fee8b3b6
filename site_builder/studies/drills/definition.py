"""The format of `drill.yaml` and `drill.json`."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from site_builder.core.documents import Model, Number, Text, Whole
from site_builder.core.phrasing import UNKNOWN
from site_builder.studies.drills.rules import TOP_SCORE, BandName, Rules, ScoreName, Scores, exact
from site_builder.studies.drills.unknowns import UnknownField
from site_builder.studies.summary import Publish


def _none_if_unknown(value: object) -> object:
    return None if isinstance(value, str) and value.strip().upper() == UNKNOWN else value


def _as_lines(value: object) -> object:
    """YAML reads an unquoted `- pass rate: UNKNOWN` as a mapping. It means the same as the quoted text."""
    if not isinstance(value, list | dict | str):
        return () if value is None else value
    lines: list[object] = []
    for entry in value if isinstance(value, list) else [value]:
        if isinstance(entry, dict):
            lines += [f"{name}: {UNKNOWN if given is None else given}" for name, given in entry.items()]
        else:
            lines.append(entry)
    return lines


Name = Annotated[Text, StringConstraints(strip_whitespace=True, min_length=1)]
Score = Annotated[Number, Field(ge=0, le=TOP_SCORE)]
Points = Annotated[Number, Field(ge=0, le=100)]
Anchor = Annotated[Points | None, BeforeValidator(_none_if_unknown)]


class Baseline(Model):
    name: Name
    value: Points
    rule: Text | None = None


class Weights(Model):
    actual: Score = Decimal("4.5")
    potential: Score = Decimal("3.5")
    novelty: Score = Decimal(2)

    @model_validator(mode="after")
    def _reach_a_hundred(self) -> Self:
        if (total := self.actual + self.potential + self.novelty) != 10:
            raise ValueError(
                f"they add up to {exact(total)}; make them add up to 10, so that a blend runs from 0 to 100"
            )
        return self


class BandEdges(Model):
    strong_agree: Points = Decimal(5)
    agree: Points = Decimal(15)

    @model_validator(mode="after")
    def _rise(self) -> Self:
        if self.agree <= self.strong_agree:
            raise ValueError(
                f"agree ({exact(self.agree)}) is not above strong_agree ({exact(self.strong_agree)}); "
                "give the largest gap of each band"
            )
        return self


class ScoreNames(Model):
    actual: Name = "Actual importance"
    potential: Name = "Potential importance"
    novelty: Name = "Novelty"


class Dimension(Model):
    name: Name
    meaning: Text = ""
    informs: ScoreName | None = None

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value


_DIMENSIONS: dict[str, tuple[str, str, ScoreName | None]] = {
    "S1": ("Quick to scan", "A reader finds what matters within 30 seconds.", "potential"),
    "S2": ("Safe defaults", "Someone who panics still does no harm.", "novelty"),
    "S3": ("Verifiable verdicts", "Each verdict can be checked against a list.", "actual"),
    "S4": ("Detail on demand", "The essentials come first, and the rest when it is wanted.", "potential"),
    "S5": ("Repeatable in the field", "Another person on site gets the same result.", "actual"),
    "S6": ("Private and offline", "It needs no personal data and no network.", None),
}


class Candidate(Model):
    id: Name
    title: Name
    short: Text | None = None
    content: Text | None = None
    actual: Score
    potential: Score
    novelty_scale: Score
    novelty_milli: Annotated[Number, Field(ge=0, le=1000)]
    verified: bool = True
    S: dict[str, Anchor] = Field(default_factory=dict)
    unknown_fields: Annotated[tuple[Name, ...], BeforeValidator(_as_lines)] = ()
    convergence: bool | None = None
    duplicate_of: Name | None = None
    notes: Any = None
    baseline: None = None

    # The answer key.
    blend_raw: Number | None = None
    blend: Number | None = None
    gap_vs_baseline: Number | None = None
    band: BandName | None = None
    rank: Whole | None = None

    @field_validator("baseline", mode="before")
    @classmethod
    def _refuse(cls, value: object) -> None:
        raise ValueError(
            "a candidate may not have its own; remove it, since a drill has one baseline for all"
        )

    @property
    def scores(self) -> Scores:
        return Scores(self.actual, self.potential, self.novelty_scale)

    @property
    def unknowns(self) -> tuple[UnknownField, ...]:
        return tuple(map(UnknownField.parse, self.unknown_fields))

    @property
    def declared_duplicate(self) -> bool | None:
        return True if self.duplicate_of else self.convergence


class Tally(Model):
    STRONG_AGREE: Whole = 0
    AGREE: Whole = 0
    DIVERGE: Whole = 0


class Claim(Model):
    name: Text
    passed: bool | None = None


class Claims(Model):
    runner: Any = None
    checks: tuple[Claim, ...] = ()


class Definition(Model):
    title: Name | None = None
    description: Text | None = None
    scope_guardrail: Text | None = None
    baseline: Baseline
    candidates: Annotated[list[Candidate], Field(min_length=1)]
    weights: Weights = Field(default_factory=Weights)
    band_edges: BandEdges = Field(default_factory=BandEdges)
    score_names: ScoreNames = Field(default_factory=ScoreNames)
    dimensions: dict[str, Dimension] = Field(default_factory=dict)
    pass_within: Points = Decimal(5)
    auditors: tuple[Name, ...] = ()
    budget_usd: Annotated[Number, Field(ge=0)] | None = None
    publish: Publish = "evidence"
    anonymous: bool = False

    # The answer key.
    ranking: tuple[Name, ...] | None = None
    agreement_tally: Tally | None = None
    self_test: Claims | None = None

    # Descriptive keys. They often restate the key, so they reach no page.
    schema_version: Any = None
    built_on: Any = None
    method: Any = None
    dimension_reading: Any = None
    traps_demonstrated: Any = None
    coordinator_run: Any = None
    notes: Any = None

    @property
    def rules(self) -> Rules:
        return Rules(
            Scores(self.weights.actual, self.weights.potential, self.weights.novelty),
            (self.band_edges.strong_agree, self.band_edges.agree),
            self.baseline.value,
            self.baseline.name,
            self.pass_within,
        )

    @property
    def known_dimensions(self) -> dict[str, Dimension]:
        standard = {
            code: Dimension(name=name, meaning=meaning, informs=informs)
            for code, (name, meaning, informs) in _DIMENSIONS.items()
        }
        return standard | self.dimensions

    @property
    def used_dimensions(self) -> dict[str, Dimension]:
        used = {*self.dimensions, *(code for candidate in self.candidates for code in candidate.S)}
        return {code: dimension for code, dimension in self.known_dimensions.items() if code in used}
