"""The schema of `ensemble.yaml`. Most of its keys are also options of `report`."""

from __future__ import annotations

from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from site_builder.core.documents import Model, Number, Text, Whole
from site_builder.core.problems import quoted, suggest
from site_builder.core.values import Band, Bands
from site_builder.stats.scale import Weights
from site_builder.studies.ensembles.measure import MeasureName
from site_builder.studies.ensembles.voting import Pooling, TieRule
from site_builder.studies.summary import Publish
from site_builder.tables import Names, TableOptions, label_key

DoubtCode = Literal[
    "identical_judges",
    "derived_judge",
    "derived_truth",
    "no_shared_labels",
    "off_scale_label",
    "swapped_labels",
    "wrong_layout",
]

DEFAULT_BANDS = Bands(
    (
        Band("strong", Decimal("0.8"), "The panel is ready, and its verdict can stand as the result."),
        Band("substantial", Decimal("0.6"), "The panel is ready once its rule for ties is written down."),
        Band(
            "moderate", Decimal("0.4"), "Have a person review the disagreements before relying on the panel."
        ),
        Band(
            "fair or worse", None, "Decide whether to go on: sharpen the rubric, or keep only the best judge."
        ),
    )
)
_TIE_RULES = {
    "first-in-list": "first-in-list",
    "escalate": "escalate",
    "escalate-to-pm": "escalate",
    "extra-judge": "extra-judge",
}


class TieBreak(Model):
    """The `tie_break` key: a mapping, a rule's name alone, or `extra-judge:NAME`."""

    rule: TieRule
    judge: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        rule, _, judge = value.partition(":")
        return {"rule": rule.strip(), "judge": judge.strip() or None}

    @field_validator("rule", mode="before")
    @classmethod
    def _known_rule(cls, rule: object) -> str:
        if str(rule) not in _TIE_RULES:
            raise ValueError(f"there is no rule {quoted(rule)}; {suggest(str(rule), _TIE_RULES)}")
        return _TIE_RULES[str(rule)]

    @model_validator(mode="after")
    def _judge_fits_rule(self) -> Self:
        if self.rule == "extra-judge" and not self.judge:
            raise ValueError("extra-judge names no judge; write {rule: extra-judge, judge: NAME}")
        if self.rule != "extra-judge" and self.judge:
            raise ValueError(f"{self.rule} takes no judge; remove it, or use extra-judge")
        return self


class PolicySetting(Model):
    """The `policy` key: which panel judges decide an item. `judges` defaults to all except `then`.

    A rule's name alone stands for that rule over the whole panel.
    """

    rule: Literal["single", "majority", "cascade", "median", "dawid-skene"]
    judges: Names = ()
    then: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, value: object) -> object:
        return {"rule": value.strip()} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _fits_rule(self) -> Self:
        if self.rule == "single" and len(self.judges) != 1:
            raise ValueError("a single policy has one judge; write judges: [NAME]")
        if self.rule != "cascade" and self.then:
            raise ValueError(f"{self.rule} takes no 'then'; remove it, or use cascade")
        if self.rule == "cascade" and not self.then:
            raise ValueError("a cascade has no third judge; name it in 'then'")
        if self.then and _among(self.then, self.judges):
            raise ValueError(f"{quoted(self.then)} is in both 'judges' and 'then'; keep it in one")
        return self


class BandEntry(Model):
    name: Text
    start: Annotated[Number, Field(ge=-1, le=1)] | None = Field(None, alias="from")
    action: Text = ""


class Acceptance(Model):
    says: Text
    that: Text


class VersionPair(Model):
    """An entry of `compare`: two judges that are versions of each other."""

    before: Text
    after: Text

    @model_validator(mode="after")
    def _differ(self) -> Self:
        if _among(self.before, (self.after,)):
            raise ValueError(f"{quoted(self.before)} is both before and after; name two judges")
        return self


def _as_families(value: object) -> object:
    """Parse `SYSTEM=FAMILY`, or a list of such strings, into a mapping. Other values pass through."""
    if not isinstance(value, str | list | tuple):
        return value
    pairs = [str(entry).rpartition("=") for entry in ([value] if isinstance(value, str) else value)]
    if not all(system.strip() and family.strip() for system, _, family in pairs):
        raise ValueError("an entry names no family; write SYSTEM=FAMILY, or {SYSTEM: FAMILY}")
    return {system.strip(): family.strip() for system, _, family in pairs}


class Settings(TableOptions):
    title: Annotated[Text, Field(min_length=1)]
    date: Text | None = None
    labels_source: Text | None = None
    publish: Publish = "evidence"

    labels_by: Literal["answer", "position"] = "answer"
    accept: Names = ()

    measure: MeasureName | None = None
    weights: Weights = "quadratic"
    tie_break: TieBreak | None = None
    policy: PolicySetting | None = None
    bands: tuple[BandEntry, ...] = ()
    acceptance: tuple[Acceptance, ...] = ()
    compare: tuple[VersionPair, ...] = ()

    truth_sampling: Literal["by-class", "random"] | None = None
    epsilon: Annotated[Number, Field(ge=0, lt=1)] = Decimal("0.2")
    margin: Annotated[Number, Field(ge=0, lt=1)] = Decimal("0.05")

    system_families: Annotated[dict[Text, Text], BeforeValidator(_as_families)] = Field(default_factory=dict)

    prompt: Annotated[Text, Field(min_length=1)] | None = None
    failure_modes: Names = ()
    swap: Names = ()
    runs: Annotated[Whole, Field(ge=1, le=100)] = 1
    budget_usd: Annotated[Number, Field(ge=0)] | None = None

    @field_validator("tie_break")
    @classmethod
    def _extra_judge_is_outside(cls, tie_break: TieBreak | None, info: ValidationInfo) -> TieBreak | None:
        if tie_break and tie_break.judge and _among(tie_break.judge, info.data.get("judges", ())):
            raise ValueError(f"{quoted(tie_break.judge)} is on the panel already; take it out of 'judges'")
        return tie_break

    @field_validator("swap")
    @classmethod
    def _two_fields(cls, fields: tuple[str, ...]) -> tuple[str, ...]:
        if len(fields) not in (0, 2):
            raise ValueError("two fields change places; write swap: [FIELD, FIELD]")
        return fields

    @field_validator("accept")
    @classmethod
    def _known_doubts(cls, codes: tuple[str, ...]) -> tuple[str, ...]:
        for code in codes:
            if code not in get_args(DoubtCode):
                raise ValueError(f"there is no doubt {quoted(code)}; {suggest(code, get_args(DoubtCode))}")
        return codes

    @field_validator("bands")
    @classmethod
    def _bands_cover_everything(cls, entries: tuple[BandEntry, ...]) -> tuple[BandEntry, ...]:
        starts = [entry.start for entry in entries if entry.start is not None]
        if entries and len(entries) - len(starts) != 1:
            raise ValueError("the bands have no single lowest one; give 'from' to every band but the lowest")
        if any(lower == higher for lower, higher in pairwise(sorted(starts))):
            raise ValueError("two bands have the same 'from'; give each its own")
        if len({entry.name for entry in entries}) < len(entries):
            raise ValueError("two bands have the same name; give each its own")
        return tuple(sorted(entries, key=lambda entry: -2 if entry.start is None else entry.start))[::-1]

    @property
    def tie_rule(self) -> TieRule:
        """The stated rule. The default is `first-in-list` if `judges` gives an order, or else `escalate`."""
        if self.tie_break:
            return self.tie_break.rule
        return "first-in-list" if self.judges else "escalate"

    @property
    def pooling(self) -> Pooling | None:
        """How the settings say to pool votes, or None. A stated rule for ties implies a majority."""
        if self.policy and self.policy.rule != "single":
            return "majority" if self.policy.rule == "cascade" else self.policy.rule
        return "majority" if self.tie_break else None

    @property
    def extra_judge(self) -> str | None:
        return self.tie_break.judge if self.tie_break else None

    @property
    def kappa_bands(self) -> Bands:
        declared = tuple(Band(entry.name, entry.start, entry.action) for entry in self.bands)
        return Bands(declared) if declared else DEFAULT_BANDS


def _among(name: str, names: tuple[str, ...]) -> bool:
    return label_key(name) in map(label_key, names)
