"""Grade a submission: a verdict per case, a conformance level, and closeness to the reference auditor."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal

from site_builder.auditors import Identity
from site_builder.records import Usage
from site_builder.rubrics import Audit, Rubric
from site_builder.studies.suites.definition import Case, Suite
from site_builder.studies.suites.expectations import Equal, Tolerance, is_number, met
from site_builder.studies.suites.submissions import Answer, Submission
from site_builder.studies.summary import Source

Status = Literal["passed", "failed", "errored", "unanswered"]
Level = Literal["full", "partial", "none"]

_DEFAULT_COMPARED = {"score": Tolerance(Decimal(3))}
_NO_ANSWER = Answer()


@dataclass(frozen=True)
class CaseVerdict:
    """One entrant's result on one case.

    `wrong` lists the fields that did not meet their expectation. `near` says whether the answer is within
    tolerance of the reference auditor's, and is None if they cannot be compared. `answered`, `detail` and
    `audit` are kept only under `publish: evidence`.
    """

    status: Status
    wrong: tuple[str, ...] = ()
    reason: str = ""
    stale: bool = False
    near: bool | None = None
    answered: Mapping[str, Any] = field(default_factory=dict)
    detail: str = ""
    audit: Audit | None = None

    def without_evidence(self) -> CaseVerdict:
        return replace(self, answered={}, detail="", audit=None)


@dataclass(frozen=True)
class EntrantResult:
    """One entrant's result on the whole suite. `verdicts` is keyed by case id, in the suite's order."""

    auditor: Identity
    source: Source
    verdicts: Mapping[str, CaseVerdict]
    partial_from: int
    pinned: bool = True
    stale_because: str = ""
    is_reference: bool = False
    rubric: Rubric | None = None
    usage: Usage | None = None

    @cached_property
    def failed(self) -> list[str]:
        """The ids of all cases not passed, including errored and unanswered ones."""
        return [case for case, verdict in self.verdicts.items() if verdict.status != "passed"]

    @property
    def total(self) -> int:
        return len(self.verdicts)

    @property
    def passed(self) -> int:
        return self.total - len(self.failed)

    @property
    def stale(self) -> bool:
        return bool(self.stale_because)

    @property
    def level(self) -> Level:
        if self.stale or self.passed < self.partial_from:
            return "none"
        return "partial" if self.failed else "full"

    @cached_property
    def marks(self) -> tuple[str, ...]:
        """The labels shown beside the entrant's name."""
        marks = {
            "reference": self.is_reference,
            "self-reported": self.source == "self_reported",
            "unpinned": not self.pinned,
            "stale": self.stale,
            "incomplete": bool(self.usage and self.usage.missing) and not self.stale,
        }
        return tuple(mark for mark, applies in marks.items() if applies)

    @cached_property
    def nearness(self) -> tuple[int, int]:
        """The number of cases within tolerance of the reference, and the number compared."""
        compared = [verdict.near for verdict in self.verdicts.values() if verdict.near is not None]
        return sum(compared), len(compared)

    def cases_with(self, status: Status) -> list[str]:
        return [case for case, verdict in self.verdicts.items() if verdict.status == status]

    def document(self) -> dict[str, Any]:
        passed = None if self.stale else self.passed
        return {
            "passed": passed,
            "total": self.total,
            "level": self.level,
            "failed": self.failed,
            "stale": self.stale,
        }


def compared_fields(suite: Suite, reference: Submission | None) -> dict[str, Tolerance]:
    """The numeric fields on which entrants are compared with the reference, with their tolerances.

    These are `score` and every field with a non-zero tolerance, provided that the reference outputs them.
    """
    outputs = [answer.output for answer in reference.answers.values() if answer.output] if reference else []
    tolerances = _DEFAULT_COMPARED | {
        name: found for name, found in suite.file.tolerances.items() if found.within
    }
    return {name: found for name, found in tolerances.items() if any(is_number(o.get(name)) for o in outputs)}


def grade(
    submissions: Sequence[Submission], suite: Suite, reference: Submission | None, *, evidence: bool
) -> list[EntrantResult]:
    """Grade every submission on every case.

    Identical outputs for a case share one cached verdict, since entrants give few distinct outputs.
    """
    compared, answers = compared_fields(suite, reference), reference.answers if reference else {}
    targets = {case.id: _reference_values(answers.get(case.id), compared) for case in suite.cases}
    shared: dict[tuple[str, str], CaseVerdict] = {}

    def published(case: Case, answer: Answer, near: list[Equal]) -> CaseVerdict:
        found = _verdict(case, answer, near, compared)
        return found if evidence else found.without_evidence()

    def verdict(submission: Submission, case: Case) -> CaseVerdict:
        answer = submission.answers.get(case.id, _NO_ANSWER)
        if submission is reference or answer.output is None or answer.audit:
            return published(case, answer, [] if submission is reference else targets[case.id])
        if (key := (case.id, repr(answer.output))) not in shared:
            shared[key] = published(case, answer, targets[case.id])
        return shared[key]

    return [
        EntrantResult(
            auditor=submission.auditor,
            source=submission.source,
            verdicts={case.id: verdict(submission, case) for case in suite.cases},
            partial_from=suite.partial_from,
            pinned=submission.pinned,
            stale_because=submission.stale_because,
            is_reference=submission is reference,
            rubric=submission.rubric,
            usage=submission.usage,
        )
        for submission in submissions
    ]


def _reference_values(reference_answer: Answer | None, compared: Mapping[str, Tolerance]) -> list[Equal]:
    output = (reference_answer.output if reference_answer else None) or {}
    return [
        Equal(name, output[name], within) for name, within in compared.items() if is_number(output.get(name))
    ]


def _verdict(
    case: Case, answer: Answer, targets: list[Equal], compared: Mapping[str, Tolerance]
) -> CaseVerdict:
    output = answer.output
    if output is None:
        status: Status = "errored" if answer.errored else "unanswered"
        return CaseVerdict(status, reason=answer.reason, stale=answer.stale, detail=answer.detail)
    wrong = tuple(
        dict.fromkeys(expectation.field for expectation in case.expectations if not met(expectation, output))
    )
    shown = [*(expectation.field for expectation in case.expectations), *compared]
    present = [target for target in targets if target.field in output]
    return CaseVerdict(
        "failed" if wrong else "passed",
        wrong,
        near=all(met(target, output) for target in present) if present else None,
        answered={name: output[name] for name in shown if name in output},
        audit=answer.audit,
    )
