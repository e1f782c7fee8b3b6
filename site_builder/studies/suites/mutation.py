"""Testing the suite: which faults of the reference rubric would its cases notice?"""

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
    """What became of a fault. `changes` are the cases whose output it changes without failing them."""

    aspect: Aspect
    rule: str
    says: str
    caught_by: str | None = None
    changes: tuple[str, ...] = ()
    harmless_because: str = ""


@dataclass(frozen=True)
class MutationResult:
    """A fault that is shown to change no output is `harmless`, and counts neither way."""

    caught: tuple[FaultResult, ...]
    missed: tuple[FaultResult, ...]
    harmless: tuple[FaultResult, ...]

    @property
    def total(self) -> int:
        return len(self.caught) + len(self.missed)

    def document(self) -> dict[str, Any]:
        return {"caught": len(self.caught), "total": self.total, "missed": [one.says for one in self.missed]}


def run_mutation_test(rubric: Rubric, audits: Sequence[tuple[Case, Audit]]) -> MutationResult:
    """Only the cases that the sound rubric passes can catch a fault: the others fail either way."""
    trial = _FaultTester(rubric, [(case, done) for case, done in audits if case.passed_by(done.output)])
    findings = [trial.finding(fault) for fault in faults(rubric)]
    return MutationResult(
        caught=tuple(one for one in findings if one.caught_by is not None),
        missed=tuple(one for one in findings if one.caught_by is None and not one.harmless_because),
        harmless=tuple(one for one in findings if one.harmless_because),
    )


class _FaultTester:
    def __init__(self, rubric: Rubric, audits: Sequence[tuple[Case, Audit]]) -> None:
        self._rubric = rubric
        self._audits = audits

    def finding(self, fault: Fault) -> FaultResult:
        changes = []
        for case, sound in self._audits:
            output = _output(fault, sound)
            if output is sound.output:
                continue
            if output is None or not case.passed_by(output):
                return FaultResult(fault.aspect, fault.rule, fault.says, caught_by=case.id)
            if output != sound.output:
                changes.append(case.id)
        because = "" if changes else fault.harmless_because or self._why_same_everywhere(fault)
        return FaultResult(fault.aspect, fault.rule, fault.says, None, tuple(changes), because)

    def _why_same_everywhere(self, fault: Fault) -> str:
        tried = self._everything
        if tried and all(comparable(_output(fault, sound)) == comparable(sound.output) for sound in tried):
            return f"The outputs are the same for each of the {counted(len(tried), 'possible input')}."
        return ""

    @cached_property
    def _everything(self) -> list[Audit]:
        """An audit of every possible input; or none, if they are too many or one has no score."""
        rubric, memo = self._rubric, RuleCache()
        try:
            return [audit(rubric, Subject(rubric, given, memo)) for given in all_inputs(rubric)]
        except (Unscorable, ContentError):
            return []


def _output(fault: Fault, sound: Audit) -> Output | None:
    """None where the fault leaves no answer at all, as a dropped guard can."""
    try:
        return sound.output_by(fault.rubric, fault.entry)
    except (Unscorable, ContentError):
        return None
