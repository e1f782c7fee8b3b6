"""An attempt's grade: its judgment against the key, and apart from that its procedure."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from site_builder.auditors import Identity
from site_builder.records import Usage
from site_builder.studies.drills.entries import Entry
from site_builder.studies.drills.findings import TRAPS, Finding, Mistake
from site_builder.studies.drills.procedure import findings, own_blend
from site_builder.studies.drills.rules import SCORES, ScoreName
from site_builder.studies.drills.solution import Scored, Solution


@dataclass(frozen=True)
class Attempt:
    """`usage` is that of a live auditor's call, and `failure` says why its reply could not be graded."""

    auditor: Identity
    entries: Mapping[str, Entry] = field(default_factory=dict)
    usage: Usage | None = None
    failure: str | None = None


@dataclass(frozen=True)
class Line:
    """One candidate on a rater's sheet, beside the key. `own_blend` has the arithmetic put right."""

    key: Scored
    entry: Entry
    own_blend: Decimal | None

    @property
    def blend_error(self) -> Decimal | None:
        return None if self.entry.blend is None else self.entry.blend - self.key.blend

    @property
    def judgment_error(self) -> Decimal | None:
        return None if self.own_blend is None else self.own_blend - self.key.blend

    def score(self, name: ScoreName) -> Decimal | None:
        """The rater's score as it counts, so that applying the cap early or late makes no difference."""
        scores = self.entry.scores
        score: Decimal | None = getattr(
            scores.counted(verified=self.key.verified) if scores else self.entry, name
        )
        return score


@dataclass(frozen=True)
class Distance:
    """How far a rater's scores lie from the key's on average, and to which side: `lean` above 0 is higher."""

    mean: Decimal
    lean: Decimal
    n: int

    @classmethod
    def of(cls, errors: Iterable[Decimal | None]) -> Distance | None:
        if not (known := [error for error in errors if error is not None]):
            return None
        zero, n = Decimal(0), len(known)
        return cls(sum(map(abs, known), zero) / n, sum(known, zero) / n, n)


@dataclass(frozen=True)
class Grade:
    """`blend_error` is over the blends as written. `judgment` is over the blends that the rater's scores
    give, so no slip touches it, and `far` counts those that miss the key by more than a pass allows.
    """

    auditor: Identity
    usage: Usage | None = None
    failure: str | None = None
    passed: bool = False
    exact: bool = False
    complete: bool = False
    mistakes: tuple[Mistake, ...] = ()
    blend_error: Distance | None = None
    judgment: Distance | None = None
    far: int = 0
    by_score: Mapping[ScoreName, Distance | None] = field(default_factory=dict)
    lines: tuple[Line, ...] = ()
    findings: tuple[Finding, ...] = ()

    @property
    def traps(self) -> tuple[Mistake, ...]:
        return tuple(mistake for mistake in self.mistakes if mistake in TRAPS)

    @property
    def slips(self) -> tuple[Mistake, ...]:
        return tuple(mistake for mistake in self.mistakes if mistake not in TRAPS)

    def without_key(self) -> Grade:
        """The sheet of a rater who passed is as good as the key, so the sheets go too."""
        return replace(self, lines=(), findings=(), by_score={})

    def document(self) -> dict[str, Any]:
        return {"passed": self.passed, "exact": self.exact, "traps": list(self.traps)}


def grade(attempt: Attempt, solution: Solution) -> Grade:
    if attempt.failure:
        return Grade(attempt.auditor, attempt.usage, attempt.failure)
    rules, found = solution.rules, findings(attempt.entries, solution)
    entries = [(key, attempt.entries.get(key.id, Entry())) for key in solution.candidates]
    lines = tuple(Line(key, entry, own_blend(key, entry, rules)) for key, entry in entries)
    errors = [line.blend_error for line in lines]
    return Grade(
        attempt.auditor,
        attempt.usage,
        passed=not found and all(error is not None and abs(error) <= rules.pass_within for error in errors),
        exact=all(error == 0 for error in errors),
        complete=None not in errors,
        mistakes=tuple(dict.fromkeys(finding.mistake for finding in found)),
        blend_error=Distance.of(errors),
        judgment=Distance.of(line.judgment_error for line in lines),
        far=sum(abs(line.judgment_error or Decimal(0)) > rules.pass_within for line in lines),
        by_score={name: Distance.of(_score_error(line, name) for line in lines) for name in SCORES},
        lines=lines,
        findings=found,
    )


def real_grades(grades: Iterable[Grade]) -> list[Grade]:
    """A demonstration is made up, so it counts towards no figure about the raters as a group."""
    return [one for one in grades if not one.auditor.demonstration]


def _score_error(line: Line, name: ScoreName) -> Decimal | None:
    score = line.score(name)
    return None if score is None else score - getattr(line.key.scores, name)
