"""An attempt's grade: its judgment against the key, and apart from that its procedure."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.records import Usage
from site_builder.stats.panel import panel_agreement
from site_builder.stats.scale import Scale
from site_builder.studies.drills.attempts import Attempt, AttemptRow
from site_builder.studies.drills.mistakes import TRAPS, Finding, Mistake, findings, recomputed_blend
from site_builder.studies.drills.rules import SCORES, ScoreName
from site_builder.studies.drills.solution import ScoredCandidate, Solution


@dataclass(frozen=True)
class GradedRow:
    """One candidate on a rater's sheet, beside the key. `recomputed_blend` has the arithmetic put right."""

    key: ScoredCandidate
    entry: AttemptRow
    recomputed_blend: Decimal | None

    @property
    def blend_error(self) -> Decimal | None:
        return None if self.entry.blend is None else self.entry.blend - self.key.blend

    @property
    def judgment_error(self) -> Decimal | None:
        return None if self.recomputed_blend is None else self.recomputed_blend - self.key.blend

    def score(self, name: ScoreName) -> Decimal | None:
        """The rater's score as it counts, so that applying the cap early or late makes no difference."""
        scores = self.entry.scores
        score: Decimal | None = getattr(
            scores.counted(verified=self.key.verified) if scores else self.entry, name
        )
        return score


@dataclass(frozen=True)
class ScoreError:
    """How far a rater's scores lie from the key's on average, and to which side: `lean` above 0 is higher."""

    mean: Decimal
    lean: Decimal
    n: int

    @classmethod
    def of(cls, errors: Iterable[Decimal | None]) -> ScoreError | None:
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
    blend_error: ScoreError | None = None
    judgment: ScoreError | None = None
    far: int = 0
    by_score: Mapping[ScoreName, ScoreError | None] = field(default_factory=dict)
    lines: tuple[GradedRow, ...] = ()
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
    entries = [(key, attempt.entries.get(key.id, AttemptRow())) for key in solution.candidates]
    lines = tuple(GradedRow(key, entry, recomputed_blend(key, entry, rules)) for key, entry in entries)
    errors = [line.blend_error for line in lines]
    return Grade(
        attempt.auditor,
        attempt.usage,
        passed=not found and all(error is not None and abs(error) <= rules.pass_within for error in errors),
        exact=all(error == 0 for error in errors),
        complete=None not in errors,
        mistakes=tuple(dict.fromkeys(finding.mistake for finding in found)),
        blend_error=ScoreError.of(errors),
        judgment=ScoreError.of(line.judgment_error for line in lines),
        far=sum(abs(line.judgment_error or Decimal(0)) > rules.pass_within for line in lines),
        by_score={name: ScoreError.of(_score_error(line, name) for line in lines) for name in SCORES},
        lines=lines,
        findings=found,
    )


def without_demonstrations(grades: Iterable[Grade]) -> list[Grade]:
    """A demonstration is made up, so it counts towards no figure about the raters as a group."""
    return [one for one in grades if not one.auditor.demonstration]


def _score_error(line: GradedRow, name: ScoreName) -> Decimal | None:
    score = line.score(name)
    return None if score is None else score - getattr(line.key.scores, name)


@dataclass(frozen=True)
class BlendSpread:
    """The raters' blends for one candidate."""

    candidate: str
    key: Decimal
    lowest: Decimal
    middle: Decimal
    highest: Decimal
    raters: int


@dataclass(frozen=True)
class RaterAgreement:
    """Krippendorff's alpha at the interval level, over the blends that the raters' scores give."""

    raters: int
    blend: Estimate
    by_score: dict[ScoreName, Estimate]
    spreads: tuple[BlendSpread, ...]


def agreement(grades: Sequence[Grade]) -> RaterAgreement | None:
    """None with fewer than two raters."""
    sheets = [one.lines for one in without_demonstrations(grades) if one.judgment]
    if len(sheets) < 2:
        return None
    candidates = list(zip(*sheets, strict=True))
    return RaterAgreement(
        len(sheets),
        _alpha(candidates, lambda line: line.recomputed_blend),
        {name: _alpha(candidates, partial(GradedRow.score, name=name)) for name in SCORES},
        tuple(spread for lines in candidates if (spread := _spread(lines))),
    )


def _alpha(
    candidates: Sequence[Sequence[GradedRow]], figure: Callable[[GradedRow], Decimal | None]
) -> Estimate:
    votes = [
        (item, float(value))
        for item, lines in enumerate(candidates)
        for value in map(figure, lines)
        if value is not None
    ]
    values, labels = np.unique([value for _, value in votes], return_inverse=True)
    items = np.array([item for item, _ in votes])
    return panel_agreement(items, labels, Scale(len(values), "interval", values)).alpha


def _spread(lines: Sequence[GradedRow]) -> BlendSpread | None:
    if not (blends := [line.recomputed_blend for line in lines if line.recomputed_blend is not None]):
        return None
    key = lines[0].key
    return BlendSpread(key.id, key.blend, min(blends), median(blends), max(blends), len(blends))
