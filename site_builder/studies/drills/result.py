"""Evaluate a drill into its result, which contains only what may be published."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from site_builder.core.phrasing import counted, figure, listed
from site_builder.core.values import Spend
from site_builder.studies.drills.debrief import Debrief, debrief
from site_builder.studies.drills.grading import (
    Grade,
    RaterAgreement,
    agreement,
    grade,
    without_demonstrations,
)
from site_builder.studies.drills.loading import Drill, PendingAuditor
from site_builder.studies.drills.mistakes import LESSONS, TRAPS
from site_builder.studies.drills.rules import Rules, exact
from site_builder.studies.drills.self_test import KeyCheck, self_test
from site_builder.studies.drills.solution import Solution, agreeing
from site_builder.studies.drills.worksheet import Worksheet
from site_builder.studies.summary import Check, Figure, Headline, Need, Standing, Summary, shared_ranks

_WITHHELD = "the figures are part of the key, which `build --private` shows"


@dataclass(frozen=True)
class DrillEvidence:
    """The parts of a result that contain candidates' text or reveal the answer key."""

    solution: Solution
    worksheet: Worksheet
    debrief: Debrief


@dataclass(frozen=True)
class DrillResult:
    """An evaluated drill. `grades` are in ranking order. `evidence` is None under `publish: figures`."""

    summary: Summary
    description: str | None
    scope: str | None
    rules: Rules
    candidates: int
    grades: tuple[Grade, ...]
    waiting: tuple[PendingAuditor, ...]
    agreement: RaterAgreement | None
    evidence: DrillEvidence | None

    def document(self) -> dict[str, Any]:
        """The drill's entry in `results.json`."""
        solution = self.evidence.solution if self.evidence else None
        checks = self.summary.checks
        return {
            "candidates": {
                c.id: {
                    "blend": int(c.blend),
                    "gap": float(c.gap) if c.gap % 1 else int(c.gap),
                    "band": c.band,
                    "rank": c.rank,
                    "convergence": c.duplicate is not None,
                }
                for c in (solution.candidates if solution else ())
            },
            "tally": solution.tally if solution else None,
            "self_test": {"passed": sum(check.passed for check in checks), "total": len(checks)},
            "attempts": {graded.auditor.id: graded.document() for graded in self.grades},
        }


def evaluate(drill: Drill) -> DrillResult:
    grades = sorted((grade(attempt, drill.solution) for attempt in drill.attempts.values()), key=_sort_key)
    evidence = DrillEvidence(drill.solution, drill.worksheet, debrief(drill.solution, _baselines(grades)))
    result = DrillResult(
        _summary(drill, grades),
        drill.definition.description,
        drill.definition.scope_guardrail,
        drill.solution.rules,
        len(drill.solution.candidates),
        tuple(grades),
        drill.waiting,
        agreement(grades),
        evidence,
    )
    return result if drill.publish == "evidence" else _without_key(result)


def _without_key(result: DrillResult) -> DrillResult:
    return replace(
        result,
        grades=tuple(graded.without_key() for graded in result.grades),
        agreement=result.agreement and replace(result.agreement, spreads=()),
        evidence=None,
    )


def _summary(drill: Drill, grades: Sequence[Grade]) -> Summary:
    checks = tuple(_check(key_check, drill) for key_check in self_test(drill.definition, drill.solution))
    needs = tuple(
        Need(f"{pending.auditor.name} has no attempt: {pending.reason}", "index.html#attempts")
        for pending in drill.waiting
    )
    conclusion = _conclusion(checks, grades, drill.solution if drill.publish == "evidence" else None)
    standings = _standings(grades)
    return Summary(
        "drills",
        drill.id,
        drill.title,
        conclusion,
        drill.publish,
        checks,
        needs,
        "mean blend error",
        standings,
        "Those who passed rank first." if len({s.level for s in standings if s.rank}) > 1 else "",
        _headline(checks, grades),
    )


def _headline(checks: Sequence[Check], grades: Sequence[Grade]) -> Headline:
    real = without_demonstrations(grades)
    passed = sum(graded.passed for graded in real)
    share = Figure.of_count("Attempts passed", passed, len(real))
    if not all(check.passed for check in checks):
        return Headline("key is wrong", "bad", _checks_sentence(checks), share)
    if not real:
        return Headline("no attempt", "neutral", _checks_sentence(checks))
    if passed == len(real):
        return Headline("all passed", "good", _attempts_sentence(grades), share)
    return Headline("some passed" if passed else "none passed", "warn", _attempts_sentence(grades), share)


def _check(key_check: KeyCheck, drill: Drill) -> Check:
    show_key = drill.publish == "evidence"
    if not key_check.mismatches:
        return Check(key_check.name, True, key_check.recomputed if show_key else "")
    messages = "; ".join(mismatch.message for mismatch in key_check.mismatches)
    detail = f"{messages}; recomputed: {key_check.recomputed}"
    location = drill.source.at(*key_check.mismatches[0].path)
    return Check(key_check.name, False, detail if show_key else _WITHHELD, location)


def _baselines(grades: Sequence[Grade]) -> set[Decimal]:
    return {
        row.written.baseline for graded in grades for row in graded.rows if row.written.baseline is not None
    }


def _ranking_error(graded: Grade) -> Decimal | None:
    """The mean blend error, by which attempts are ranked.

    None if any blend is missing, so that a rater cannot improve their rank by skipping hard candidates.
    """
    return graded.blend_error.mean if graded.complete and graded.blend_error else None


def _sort_key(graded: Grade) -> tuple[bool, bool, Decimal, str]:
    return (
        _ranking_error(graded) is None,
        not graded.passed,
        _ranking_error(graded) or Decimal(0),
        graded.auditor.id,
    )


def _standings(grades: Sequence[Grade]) -> tuple[Standing, ...]:
    ranks = shared_ranks(
        {g.auditor.id: (g.passed, -error) for g in grades if (error := _ranking_error(g)) is not None}
    )
    return tuple(_standing(graded, ranks.get(graded.auditor.id)) for graded in grades)


def _standing(graded: Grade, rank: int | None) -> Standing:
    error = _ranking_error(graded)
    unscored = "failed" if graded.failure else "incomplete"
    return Standing(
        graded.auditor,
        "recorded" if graded.usage else "self_reported",
        None if error is None else float(error),
        unscored if error is None else figure(error, 2, [0]),
        graded.blend_error.n if graded.blend_error else 0,
        rank,
        rank_low=rank,
        rank_high=rank,
        level=None if graded.failure else "passed" if graded.passed else "not passed",
        spend=graded.usage.spend if graded.usage else Spend(),
        measure="mean_blend_error",
        value=None if error is None else float(error),
        nothing_right=graded.blend_error is not None and graded.beyond_tolerance == graded.blend_error.n,
    )


def _conclusion(checks: Sequence[Check], grades: Sequence[Grade], solution: Solution | None) -> str:
    """Summarise the drill in at most two sentences.

    A failing answer key is mentioned first. A passing key is mentioned last, if there is room.
    """
    news = [_attempts_sentence(grades), _candidates_sentence(solution) if solution else ""]
    key_is_right = all(check.passed for check in checks)
    sentences = [*news, _checks_sentence(checks)] if key_is_right else [_checks_sentence(checks), *news]
    return " ".join([sentence for sentence in sentences if sentence][:2])


def _checks_sentence(checks: Sequence[Check]) -> str:
    if failed := sum(not check.passed for check in checks):
        return f"The answer key fails {failed} of {counted(len(checks), 'self-check')}: mend it before use."
    if checks:
        return f"The answer key passes {len(checks)} of {counted(len(checks), 'self-check')}."
    return "The drill states no answer key to check."


def _attempts_sentence(grades: Sequence[Grade]) -> str:
    if not (real := without_demonstrations(grades)):
        return ""
    aside = ", demonstrations aside" if len(real) < len(grades) else ""
    sentence = f"{sum(graded.passed for graded in real)} of {counted(len(real), 'attempt')} passed{aside}"
    caught = {trap: sum(trap in graded.traps for graded in real) for trap in TRAPS}
    if most := max(caught.values()):
        worst = [LESSONS[trap].name for trap, count in caught.items() if count == most]
        return f"{sentence}; go over the {listed(worst)} {'trap' if len(worst) == 1 else 'traps'} first."
    return f"{sentence}."


def _candidates_sentence(solution: Solution) -> str:
    first = [c for c in solution.ranked if c.rank == 1]
    names = listed((c.id for c in first), most=3)
    agree, families = agreeing(solution.tally), len(solution.originals)
    sentence = (
        f"{names} {'ranks' if len(first) == 1 else 'rank'} first at {exact(first[0].blend)}, and "
        f"{agree} of {counted(len(solution.candidates), 'candidate')} {'agrees' if agree == 1 else 'agree'} "
        f"with the baseline of {exact(solution.rules.baseline)}"
    )
    if families == len(solution.candidates):
        return f"{sentence}."
    return f"{sentence} ({agreeing(solution.family_tally)} of {families} without duplicates)."
