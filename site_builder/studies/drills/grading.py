"""Grade each attempt against the key, and measure how well the raters agree with each other."""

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
from site_builder.stats.panel_agreement import panel_agreement
from site_builder.stats.scale import Scale
from site_builder.studies.drills.attempts import Attempt, AttemptRow
from site_builder.studies.drills.mistakes import TRAPS, Finding, Mistake, find_mistakes, recomputed_blend
from site_builder.studies.drills.rules import SCORES, ScoreName
from site_builder.studies.drills.solution import ScoredCandidate, Solution


@dataclass(frozen=True)
class GradedRow:
    """A rater's row for one candidate, paired with the correct answers (`key`).

    `recomputed_blend` is the blend that the rater's scores give with correct arithmetic.
    """

    key: ScoredCandidate
    written: AttemptRow
    recomputed_blend: Decimal | None

    @property
    def blend_error(self) -> Decimal | None:
        return None if self.written.blend is None else self.written.blend - self.key.blend

    @property
    def judgment_error(self) -> Decimal | None:
        return None if self.recomputed_blend is None else self.recomputed_blend - self.key.blend

    def score(self, name: ScoreName) -> Decimal | None:
        """One of the rater's scores, with the novelty cap applied whether or not the rater applied it."""
        scores = self.written.scores
        score: Decimal | None = getattr(
            scores.counted(verified=self.key.verified) if scores else self.written, name
        )
        return score


@dataclass(frozen=True)
class ScoreError:
    """A rater's error against the key over `n` candidates.

    `mean` is the mean absolute error. `bias` is the mean signed error, positive if the rater scores high.
    """

    mean: Decimal
    bias: Decimal
    n: int

    @classmethod
    def of(cls, errors: Iterable[Decimal | None]) -> ScoreError | None:
        if not (known := [error for error in errors if error is not None]):
            return None
        zero, n = Decimal(0), len(known)
        return cls(sum(map(abs, known), zero) / n, sum(known, zero) / n, n)


@dataclass(frozen=True)
class Grade:
    """The result of one attempt.

    `blend_error` uses the blends as written. `judgment` uses the blends recomputed from the rater's scores,
    so arithmetic mistakes do not affect it; `beyond_tolerance` counts the recomputed blends that are further
    than `pass_within` from the key's. `complete` means that every blend is filled in, and `exact` that every
    blend equals the key's.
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
    beyond_tolerance: int = 0
    by_score: Mapping[ScoreName, ScoreError | None] = field(default_factory=dict)
    rows: tuple[GradedRow, ...] = ()
    findings: tuple[Finding, ...] = ()

    @property
    def traps(self) -> tuple[Mistake, ...]:
        return tuple(mistake for mistake in self.mistakes if mistake in TRAPS)

    @property
    def slips(self) -> tuple[Mistake, ...]:
        return tuple(mistake for mistake in self.mistakes if mistake not in TRAPS)

    def without_key(self) -> Grade:
        """Drop the rows and per-candidate details, since a passing rater's sheet would reveal the key."""
        return replace(self, rows=(), findings=(), by_score={})

    def document(self) -> dict[str, Any]:
        return {"passed": self.passed, "exact": self.exact, "traps": list(self.traps)}


def grade(attempt: Attempt, solution: Solution) -> Grade:
    if attempt.failure:
        return Grade(attempt.auditor, attempt.usage, attempt.failure)
    rules, found = solution.rules, find_mistakes(attempt.rows, solution)
    pairs = [(key, attempt.rows.get(key.id, AttemptRow())) for key in solution.candidates]
    rows = tuple(GradedRow(key, written, recomputed_blend(key, written, rules)) for key, written in pairs)
    errors = [row.blend_error for row in rows]
    return Grade(
        attempt.auditor,
        attempt.usage,
        passed=not found and all(error is not None and abs(error) <= rules.pass_within for error in errors),
        exact=all(error == 0 for error in errors),
        complete=None not in errors,
        mistakes=tuple(dict.fromkeys(finding.mistake for finding in found)),
        blend_error=ScoreError.of(errors),
        judgment=ScoreError.of(row.judgment_error for row in rows),
        beyond_tolerance=sum(abs(row.judgment_error or Decimal(0)) > rules.pass_within for row in rows),
        by_score={name: ScoreError.of(_score_error(row, name) for row in rows) for name in SCORES},
        rows=rows,
        findings=found,
    )


def without_demonstrations(grades: Iterable[Grade]) -> list[Grade]:
    """Leave out demonstration attempts, which are made up and must not affect group statistics."""
    return [graded for graded in grades if not graded.auditor.demonstration]


def _score_error(row: GradedRow, name: ScoreName) -> Decimal | None:
    score = row.score(name)
    return None if score is None else score - getattr(row.key.scores, name)


@dataclass(frozen=True)
class BlendSpread:
    """The range and median of the raters' recomputed blends for one candidate, beside the key's blend."""

    candidate: str
    key: Decimal
    lowest: Decimal
    median: Decimal
    highest: Decimal
    raters: int


@dataclass(frozen=True)
class RaterAgreement:
    """Krippendorff's alpha (interval level) among the raters, for the recomputed blend and each score."""

    raters: int
    blend: Estimate
    by_score: dict[ScoreName, Estimate]
    spreads: tuple[BlendSpread, ...]


def agreement(grades: Sequence[Grade]) -> RaterAgreement | None:
    """Measure agreement among the real raters. Returns None if fewer than two gave scores."""
    sheets = [graded.rows for graded in without_demonstrations(grades) if graded.judgment]
    if len(sheets) < 2:
        return None
    candidates = list(zip(*sheets, strict=True))
    return RaterAgreement(
        len(sheets),
        _alpha(candidates, lambda row: row.recomputed_blend),
        {name: _alpha(candidates, partial(GradedRow.score, name=name)) for name in SCORES},
        tuple(spread for rows in candidates if (spread := _spread(rows))),
    )


def _alpha(
    candidates: Sequence[Sequence[GradedRow]], value_of: Callable[[GradedRow], Decimal | None]
) -> Estimate:
    """Krippendorff's alpha at the interval level, with candidates as units.

    `candidates` has the raters' rows for each candidate, and `value_of` picks the value to compare from a
    row.
    """
    votes = [
        (item, float(value))
        for item, rows in enumerate(candidates)
        for value in map(value_of, rows)
        if value is not None
    ]
    values, labels = np.unique([value for _, value in votes], return_inverse=True)
    items = np.array([item for item, _ in votes])
    return panel_agreement(items, labels, Scale(len(values), "interval", values)).alpha


def _spread(rows: Sequence[GradedRow]) -> BlendSpread | None:
    if not (blends := [row.recomputed_blend for row in rows if row.recomputed_blend is not None]):
        return None
    key = rows[0].key
    return BlendSpread(key.id, key.blend, min(blends), median(blends), max(blends), len(blends))
