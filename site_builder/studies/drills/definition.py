"""The schema of `drill.yaml` and `drill.json`, and the validation that the schema cannot express."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from site_builder.core.documents import Document, KeyPath, Model, Number, Text, Whole
from site_builder.core.phrasing import UNKNOWN
from site_builder.core.privacy import EMAIL
from site_builder.core.problems import Location, Problems, quoted, suggest
from site_builder.studies.drills.rules import TOP_SCORE, BandName, Rules, ScoreName, Scores, exact
from site_builder.studies.drills.unknowns import UnknownField
from site_builder.studies.summary import Publish

# Common phone number formats, chosen not to match dates, ranges or lists of scores.
_PHONE = re.compile(
    r"""(?<![\w+])(?<!\d[.,:/-])(?:
        \+\d(?:[ ().-]{0,2}\d){7,14}
      | (?:1[ .-])?\(?\d{3}\)?[ .-]?\d{3}[ .-]?\d{4}
      | (?!0\d[./-]\d\d[./-]\d{4}\b)\(?0[1-9](?:[ )./-]{0,2}\d){7,11}
      | \(?\d{2,4}\)?[ -]\d{4,5}[ -]\d{4}
      | [6-9]\d\d[ -](?!000)\d{3}[ -](?!000)\d{3}
      | \d{3}-(?![1-9]\d00)\d{4}
    )(?!\w|[.,:/-]\d)""",
    re.VERBOSE,
)

# Returns the location in the file of a key path within one candidate.
Locator = Callable[..., Location]


def _none_if_unknown(value: object) -> object:
    return None if isinstance(value, str) and value.strip().upper() == UNKNOWN else value


def _as_lines(value: object) -> object:
    """Normalise `unknown_fields` to a list of strings.

    YAML parses an unquoted `- pass rate: UNKNOWN` as a mapping, which is turned back into that text here.
    """
    if not isinstance(value, list | dict | str):
        return () if value is None else value
    lines: list[object] = []
    for entry in value if isinstance(value, list) else [value]:
        if isinstance(entry, dict):
            lines += [f"{name}: {UNKNOWN if stated is None else stated}" for name, stated in entry.items()]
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
    def _check_sum(self) -> Self:
        if (total := self.actual + self.potential + self.novelty) != 10:
            raise ValueError(
                f"they add up to {exact(total)}; make them add up to 10, so that a blend runs from 0 to 100"
            )
        return self


class BandEdges(Model):
    strong_agree: Points = Decimal(5)
    agree: Points = Decimal(15)

    @model_validator(mode="after")
    def _check_order(self) -> Self:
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
    """A rating from 0 to 100 that guides one of the three scores (`informs`) but is not in the blend."""

    name: Name
    meaning: Text = ""
    informs: ScoreName | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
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
    """A candidate as written in the file.

    `S` maps dimension codes to ratings. `novelty_scale` is the novelty score from 0 to 10, and
    `novelty_milli` is a finer one from 0 to 1,000 that only breaks ties.
    """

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
    def _reject_own_baseline(cls, value: object) -> None:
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
        """Whether the file marks the candidate as a duplicate, or None if it does not say."""
        return True if self.duplicate_of else self.convergence


class StatedTally(Model):
    STRONG_AGREE: Whole = 0
    AGREE: Whole = 0
    DIVERGE: Whole = 0


class StatedCheck(Model):
    name: Text
    passed: bool | None = None


class StatedSelfTest(Model):
    """The file's own `self_test` section. Its `passed` flags are never trusted."""

    runner: Any = None
    checks: tuple[StatedCheck, ...] = ()


class DrillFile(Model):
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
    agreement_tally: StatedTally | None = None
    self_test: StatedSelfTest | None = None

    # Descriptive keys. They often give away the answers, so they are never published.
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
        """The six standard dimensions and those that the file declares."""
        standard = {
            code: Dimension(name=name, meaning=meaning, informs=informs)
            for code, (name, meaning, informs) in _DIMENSIONS.items()
        }
        return standard | self.dimensions

    @property
    def used_dimensions(self) -> dict[str, Dimension]:
        """The dimensions that the file declares or that some candidate is rated on."""
        used = {*self.dimensions, *(code for candidate in self.candidates for code in candidate.S)}
        return {code: dimension for code, dimension in self.known_dimensions.items() if code in used}


def validate_candidates(definition: DrillFile, document: Document, problems: Problems) -> None:
    """Report repeated ids, bad `duplicate_of` references, unknown dimensions and personal data."""
    earlier: dict[str, int] = {}
    ids = [candidate.id for candidate in definition.candidates]
    for index, candidate in enumerate(definition.candidates):
        at = partial(document.at, "candidates", index)
        if (first := earlier.setdefault(candidate.id.casefold(), index)) != index:
            location = document.at("candidates", first, "id")
            message = f"the id {quoted(candidate.id)} is already used at {location}"
            problems.error(at("id"), message, "give each candidate its own")
        _validate_duplicate_of(candidate, ids[:index], at, problems)
        _validate_dimensions(candidate, list(definition.known_dimensions), at, problems)
        _warn_of_personal_data(candidate.id, document.value["candidates"][index], at, problems)


def _validate_duplicate_of(candidate: Candidate, earlier: list[str], at: Locator, problems: Problems) -> None:
    if candidate.duplicate_of is None:
        return
    if candidate.duplicate_of not in earlier:
        message = f"{quoted(candidate.duplicate_of)} is not a candidate listed before this one"
        problems.error(at("duplicate_of"), message, suggest(candidate.duplicate_of, earlier))
    if candidate.convergence is False:
        problems.error(at("convergence"), "'convergence' is false beside 'duplicate_of'", "keep one")


def _validate_dimensions(candidate: Candidate, known: list[str], at: Locator, problems: Problems) -> None:
    for code in candidate.S:
        if code not in known:
            hint = f"declare it under 'dimensions', or {suggest(code, known)}"
            problems.error(at("S", code), f"unknown dimension {quoted(code)}", hint)


def _warn_of_personal_data(name: str, written: object, at: Locator, problems: Problems) -> None:
    for path, text in _strings(written, ()):
        for pattern, what in ((EMAIL, "an e-mail address"), (_PHONE, "a phone number")):
            if pattern.search(text):
                message = f"the candidate {quoted(name)} seems to hold {what}"
                problems.warn(at(*path), message, "remove it, since raters and readers will see it")


def _strings(value: object, path: KeyPath) -> Iterator[tuple[KeyPath, str]]:
    """Yield every string in a JSON value, mapping keys included, with its key path."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield (*path, key), key
            yield from _strings(inner, (*path, key))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from _strings(inner, (*path, index))
