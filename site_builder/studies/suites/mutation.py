"""Mutation testing of a suite: find which faults planted in the reference rubric its cases catch."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from site_builder.core.phrasing import counted
from site_builder.core.problems import ContentError
from site_builder.rubrics import Audit, Rubric, RuleCache, Subject, Unscorable, audit
from site_builder.studies.suites.definition import Case
from site_builder.studies.suites.expectations import comparable
from site_builder.studies.suites.faults import Aspect, Fault, all_inputs, faults

Output = Mapping[str, Any]


@dataclass(frozen=True)
class FaultResult:
    """The result of running the suite on one fault.

    `caught_by` is the first case that fails, if any. `changes` lists the cases whose output changes but still
    passes; tightening one of them would catch the fault.
    """

    aspect: Aspect
    rule: str
    says: str
    caught_by: str | None = None
    changes: tuple[str, ...] = ()
    harmless_because: str = ""


@dataclass(frozen=True)
class MutationResult:
    """The faults grouped by outcome. `harmless` faults provably change no output, and are not in `total`."""

    caught: tuple[FaultResult, ...]
    missed: tuple[FaultResult, ...]
    harmless: tuple[FaultResult, ...]

    @property
    def total(self) -> int:
        return len(self.caught) + len(self.missed)

    def document(self) -> dict[str, Any]:
        return {
            "caught": len(self.caught),
            "total": self.total,
            "missed": [result.says for result in self.missed],
        }


def run_mutation_test(rubric: Rubric, audits: Sequence[tuple[Case, Audit]]) -> MutationResult:
    """Test every fault of `rubric` on the cases. `audits` pairs each case with its fault-free audit.

    Cases that the intact rubric already fails are skipped, since they cannot catch a fault.
    """
    tester = _FaultTester(
        rubric, [(case, audited) for case, audited in audits if case.passed_by(audited.output)]
    )
    results = [tester.run(fault) for fault in faults(rubric)]
    return MutationResult(
        caught=tuple(result for result in results if result.caught_by is not None),
        missed=tuple(
            result for result in results if result.caught_by is None and not result.harmless_because
        ),
        harmless=tuple(result for result in results if result.harmless_because),
    )


class _FaultTester:
    def __init__(self, rubric: Rubric, audits: Sequence[tuple[Case, Audit]]) -> None:
        self._rubric = rubric
        self._audits = audits

    def run(self, fault: Fault) -> FaultResult:
        changes = []
        for case, original in self._audits:
            output = _output(fault, original)
            if output is original.output:
                continue
            if output is None or not case.passed_by(output):
                return FaultResult(fault.aspect, fault.rule, fault.says, caught_by=case.id)
            if output != original.output:
                changes.append(case.id)
        because = "" if changes else fault.harmless_because or self._why_same_everywhere(fault)
        return FaultResult(fault.aspect, fault.rule, fault.says, None, tuple(changes), because)

    def _why_same_everywhere(self, fault: Fault) -> str:
        tried = self._exhaustive_audits
        if tried and all(
            comparable(_output(fault, original)) == comparable(original.output) for original in tried
        ):
            return f"The outputs are the same for each of the {counted(len(tried), 'possible input')}."
        return ""

    @cached_property
    def _exhaustive_audits(self) -> list[Audit]:
        """An audit of every possible input, or [] if there are too many or one cannot be scored."""
        rubric, cache = self._rubric, RuleCache()
        try:
            return [audit(rubric, Subject(rubric, value, cache)) for value in all_inputs(rubric)]
        except (Unscorable, ContentError):
            return []


def _output(fault: Fault, original: Audit) -> Output | None:
    """The broken rubric's output, or None if it raises an error, as when a `known()` guard is dropped."""
    try:
        return original.output_by(fault.rubric, fault.entry)
    except (Unscorable, ContentError):
        return None
