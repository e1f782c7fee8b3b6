"""An entry graded against a suite: a verdict a case, the level, and how near it stays to the reference."""

from __future__ import annotations

from collections.abc import Mapping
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

_COMPARED = {"score": Tolerance(Decimal(3))}


@dataclass(frozen=True)
class CaseVerdict:
    """`wrong` names the fields that missed. `near` is None where there is nothing to compare.

    `answered`, `detail` and `audit` are evidence.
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
    """One entrant's result. `verdicts` are by case id, in the suite's order."""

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
        """Every case that did not pass, for whatever reason."""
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

    @property
    def marks(self) -> tuple[str, ...]:
        marks = {
            "reference": self.is_reference,
            "self-reported": self.source == "self_reported",
            "unpinned": not self.pinned,
            "stale": self.stale,
            "incomplete": bool(self.usage and self.usage.missing) and not self.stale,
        }
        return tuple(mark for mark, applies in marks.items() if applies)

    @property
    def nearness(self) -> tuple[int, int]:
        """The cases in which it stays near the reference, and those in which the two can be compared."""
        compared = [verdict.near for verdict in self.verdicts.values() if verdict.near is not None]
        return sum(compared), len(compared)

    def having(self, status: Status) -> list[str]:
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
    """The numbers in which entrants are compared with the reference: `score`, and those with a tolerance."""
    outputs = [answer.output for answer in reference.answers.values() if answer.output] if reference else []
    tolerances = _COMPARED | {name: found for name, found in suite.file.tolerances.items() if found.within}
    return {name: found for name, found in tolerances.items() if any(is_number(o.get(name)) for o in outputs)}


def grade(entry: Submission, suite: Suite, reference: Submission | None, *, evidence: bool) -> EntrantResult:
    compared, verdicts = compared_fields(suite, reference), {}
    for case in suite.cases:
        model = reference.answers.get(case.id) if reference and reference is not entry else None
        verdict = _verdict(case, entry.answers.get(case.id, Answer()), _targets(model, compared), compared)
        verdicts[case.id] = verdict if evidence else verdict.without_evidence()
    return EntrantResult(
        auditor=entry.auditor,
        source=entry.source,
        verdicts=verdicts,
        partial_from=suite.partial_from,
        pinned=entry.pinned,
        stale_because=entry.stale_because,
        is_reference=entry is reference,
        rubric=entry.rubric,
        usage=entry.usage,
    )


def _targets(model: Answer | None, compared: Mapping[str, Tolerance]) -> list[Equal]:
    output = (model.output if model else None) or {}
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
    wrong = tuple(dict.fromkeys(wanted.field for wanted in case.expectations if not met(wanted, output)))
    shown = [*(wanted.field for wanted in case.expectations), *compared]
    given = [target for target in targets if target.field in output]
    return CaseVerdict(
        "failed" if wrong else "passed",
        wrong,
        near=all(met(target, output) for target in given) if given else None,
        answered={name: output[name] for name in shown if name in output},
        audit=answer.audit,
    )
