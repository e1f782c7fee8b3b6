"""A drill's result: all that may be published of it."""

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
from site_builder.studies.summary import Check, Need, Standing, Summary, shared_ranks

_WITHHELD = "the figures are part of the key, which `build --private` shows"


@dataclass(frozen=True)
class DrillEvidence:
    """All that holds a candidate's text or gives the key away."""

    solution: Solution
    worksheet: Worksheet
    debrief: Debrief


@dataclass(frozen=True)
class DrillResult:
    """`grades` are in the order of the standings. `evidence` is None under `publish: figures`."""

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
        solution = self.evidence.solution if self.evidence else None
        checks = self.summary.checks
        return {
            "candidates": {
                one.id: {
                    "blend": int(one.blend),
                    "gap": float(one.gap) if one.gap % 1 else int(one.gap),
                    "band": one.band,
                    "rank": one.rank,
                    "convergence": one.duplicate is not None,
                }
                for one in (solution.candidates if solution else ())
            },
            "tally": solution.tally if solution else None,
            "self_test": {"passed": sum(check.passed for check in checks), "total": len(checks)},
            "attempts": {one.auditor.id: one.document() for one in self.grades},
        }


def evaluate(drill: Drill) -> DrillResult:
    grades = sorted((grade(attempt, drill.solution) for attempt in drill.attempts.values()), key=_place)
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
        grades=tuple(one.without_key() for one in result.grades),
        agreement=result.agreement and replace(result.agreement, spreads=()),
        evidence=None,
    )


def _summary(drill: Drill, grades: Sequence[Grade]) -> Summary:
    checks = tuple(_check(outcome, drill) for outcome in self_test(drill.definition, drill.solution))
    needs = tuple(
        Need(f"{one.auditor.name} has no attempt: {one.reason}", "index.html#attempts")
        for one in drill.waiting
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
    )


def _check(outcome: KeyCheck, drill: Drill) -> Check:
    open_key = drill.publish == "evidence"
    if not outcome.faults:
        return Check(outcome.says, True, outcome.found if open_key else "")
    detail = f"{'; '.join(fault.says for fault in outcome.faults)}; recomputed: {outcome.found}"
    location = drill.source.at(*outcome.faults[0].path)
    return Check(outcome.says, False, detail if open_key else _WITHHELD, location)


def _baselines(grades: Sequence[Grade]) -> set[Decimal]:
    return {line.entry.baseline for one in grades for line in one.lines if line.entry.baseline is not None}


def _error(one: Grade) -> Decimal | None:
    """The mean blend error, which only a sheet with every blend has: skipping the hard ones earns nothing."""
    return one.blend_error.mean if one.complete and one.blend_error else None


def _place(one: Grade) -> tuple[bool, Decimal, bool, str]:
    return _error(one) is None, _error(one) or Decimal(0), not one.passed, one.auditor.id


def _standings(grades: Sequence[Grade]) -> tuple[Standing, ...]:
    ranks = shared_ranks({one.auditor.id: -error for one in grades if (error := _error(one)) is not None})
    return tuple(_standing(one, ranks.get(one.auditor.id)) for one in grades)


def _standing(one: Grade, rank: int | None) -> Standing:
    error = _error(one)
    unscored = "failed" if one.failure else "incomplete"
    return Standing(
        one.auditor,
        "recorded" if one.usage else "self_reported",
        None if error is None else float(error),
        unscored if error is None else figure(error, 2, [0]),
        one.blend_error.n if one.blend_error else 0,
        rank,
        level=None if one.failure else "passed" if one.passed else "not passed",
        spend=one.usage.spend if one.usage else Spend(),
    )


def _conclusion(checks: Sequence[Check], grades: Sequence[Grade], solution: Solution | None) -> str:
    """A wrong key comes before all else. A right one is news only when there is little more to say."""
    news = [_on_attempts(grades), _on_candidates(solution) if solution else ""]
    sound = all(check.passed for check in checks)
    sentences = [*news, _on_checks(checks)] if sound else [_on_checks(checks), *news]
    return " ".join([sentence for sentence in sentences if sentence][:2])


def _on_checks(checks: Sequence[Check]) -> str:
    if failed := sum(not check.passed for check in checks):
        return f"The answer key fails {failed} of {counted(len(checks), 'self-check')}: mend it before use."
    if checks:
        return f"The answer key passes {len(checks)} of {counted(len(checks), 'self-check')}."
    return "The drill states no answer key to check."


def _on_attempts(grades: Sequence[Grade]) -> str:
    if not (real := without_demonstrations(grades)):
        return ""
    aside = ", demonstrations aside" if len(real) < len(grades) else ""
    said = f"{sum(one.passed for one in real)} of {counted(len(real), 'attempt')} passed{aside}"
    caught = {trap: sum(trap in one.traps for one in real) for trap in TRAPS}
    if most := max(caught.values()):
        worst = [LESSONS[trap].name for trap, count in caught.items() if count == most]
        return f"{said}; go over the {listed(worst)} {'trap' if len(worst) == 1 else 'traps'} first."
    return f"{said}."


def _on_candidates(solution: Solution) -> str:
    first = [one for one in solution.ranked if one.rank == 1]
    names = listed((one.id for one in first), most=3)
    agree, families = agreeing(solution.tally), len(solution.originals)
    said = (
        f"{names} {'ranks' if len(first) == 1 else 'rank'} first at {exact(first[0].blend)}, and "
        f"{agree} of {counted(len(solution.candidates), 'candidate')} {'agrees' if agree == 1 else 'agree'} "
        f"with the baseline of {exact(solution.rules.baseline)}"
    )
    if families == len(solution.candidates):
        return f"{said}."
    return f"{said} ({agreeing(solution.family_tally)} of {families} without duplicates)."
