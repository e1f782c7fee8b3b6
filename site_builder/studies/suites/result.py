"""Evaluate a suite into its result, which contains only what its pages, badges and reports may show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from site_builder.auditors import Identity
from site_builder.core.phrasing import UNKNOWN, counted, listed
from site_builder.core.problems import Location
from site_builder.core.values import Spend
from site_builder.rubrics import Credit, Rubric
from site_builder.studies.suites.definition import Case, input_hash
from site_builder.studies.suites.expectations import Expectation
from site_builder.studies.suites.grading import EntrantResult, compared_fields, grade
from site_builder.studies.suites.loading import LoadedSuite
from site_builder.studies.suites.mutation import MutationResult, run_mutation_test
from site_builder.studies.summary import Check, Figure, Headline, Need, Standing, Summary, shared_ranks


@dataclass(frozen=True)
class CaseResult:
    """A case as published. Under `publish: figures` its description, input and expectations are omitted."""

    id: str
    input_hash: str
    failed_by_all: bool
    description: str = ""
    note: str = ""
    input: Any = None
    expectations: tuple[Expectation, ...] = ()

    def expected(self, field: str) -> str:
        """The case's expectations for one field, in words."""
        return " and ".join(
            str(expectation) for expectation in self.expectations if expectation.field == field
        )


@dataclass(frozen=True)
class SuiteResult:
    """An evaluated suite.

    `entrants` are sorted best first, with stale ones last. `waiting` are live auditors that have not been run
    yet. `compared` maps each field that is compared with the reference to its tolerance.
    """

    summary: Summary
    description: str
    credit: Credit | None
    version: str
    inputs_hash: str
    standard: str
    rubric: Rubric | None
    partial_from: int
    compared: Mapping[str, Decimal]
    cases: tuple[CaseResult, ...]
    entrants: tuple[EntrantResult, ...]
    waiting: tuple[Identity, ...]
    mutations: MutationResult | None

    @property
    def claim(self) -> str:
        """The conformance claim that an entrant may make after passing every case."""
        return f"Tested against {self.standard} conformance suite"

    @property
    def reference(self) -> EntrantResult | None:
        return next((entrant for entrant in self.entrants if entrant.is_reference), None)

    def document(self) -> dict[str, Any]:
        """The suite's entry in `results.json`."""
        return {
            "version": self.version,
            "inputs_hash": self.inputs_hash,
            "auditors": {entrant.auditor.id: entrant.document() for entrant in self.entrants},
            "mutations": self.mutations.document() if self.mutations else None,
        }

    def report(self, entrant: EntrantResult) -> dict[str, Any]:
        """An entrant's `conformance_report` as JSON, to publish or send to the standard's maintainer."""
        auditor, hashes = entrant.auditor, {case.id: case.input_hash for case in self.cases}
        return {
            "type": "conformance_report",
            "format": 1,
            "standard": self.standard,
            "suite": {"id": self.summary.id, "version": self.version, "inputs_hash": self.inputs_hash},
            "auditor": {
                key: getattr(auditor, key) for key in ("id", "name", "kind", "family", "demonstration")
            },
            "source": entrant.source,
            "pinned": entrant.pinned,
            **entrant.document(),
            "claim": self.claim if entrant.level == "full" else None,
            "cases": [
                {
                    "id": case,
                    "input_hash": hashes[case],
                    "status": verdict.status,
                    "wrong": list(verdict.wrong),
                }
                for case, verdict in entrant.verdicts.items()
            ],
        }


def evaluate(study: LoadedSuite) -> SuiteResult:
    suite, reference, evidence = study.suite, study.reference, study.publish == "evidence"
    graded = grade([each for each in study.submissions if each.answers], suite, reference, evidence=evidence)
    entrants = tuple(sorted(graded, key=_sort_key))
    waiting = tuple(
        sorted((e.auditor for e in study.submissions if not e.answers), key=lambda auditor: auditor.id)
    )
    cases = tuple(_case_result(case, entrants, evidence) for case in suite.cases)
    mutations = _mutations(study)
    summary = Summary(
        kind="suites",
        id=study.id,
        title=suite.file.title or suite.file.name or f"{study.standard} conformance suite",
        conclusion=_conclusion(entrants, len(cases), mutations),
        publish=study.publish,
        checks=(_reference_check(reference.auditor, entrants, study.reference_location),)
        if reference
        else (),
        needs=tuple(_needs(entrants, waiting, cases, mutations)),
        measure="cases passed",
        standings=_standings(entrants),
        headline=_headline(entrants, len(cases), mutations),
    )
    return SuiteResult(
        summary=summary,
        description=suite.file.description,
        credit=suite.file.credit,
        version=suite.file.version,
        inputs_hash=suite.inputs_hash,
        standard=study.standard,
        rubric=study.rubric,
        partial_from=suite.partial_from,
        compared={name: found.within for name, found in compared_fields(suite, reference).items()},
        cases=cases,
        entrants=entrants,
        waiting=waiting,
        mutations=mutations,
    )


def _sort_key(entrant: EntrantResult) -> tuple[bool, int, bool, str]:
    return (
        entrant.stale,
        0 if entrant.stale else -entrant.passed,
        not entrant.is_reference,
        entrant.auditor.id,
    )


def _case_result(case: Case, entrants: Sequence[EntrantResult], evidence: bool) -> CaseResult:
    statuses = {entrant.verdicts[case.id].status for entrant in entrants if not entrant.stale}
    failed_by_all = "passed" not in statuses and bool(statuses - {"unanswered"})
    shown = (case.description, case.note, case.input, case.expectations) if evidence else ()
    return CaseResult(case.id, input_hash(case.input), failed_by_all, *shown)


def _mutations(study: LoadedSuite) -> MutationResult | None:
    reference = study.reference
    if reference is None or reference.rubric is None:
        return None
    audits = [(case, audited) for case in study.suite.cases if (audited := reference.answers[case.id].audit)]
    return run_mutation_test(reference.rubric, audits)


def _conclusion(entrants: Sequence[EntrantResult], cases: int, mutations: MutationResult | None) -> str:
    sentence = level_sentence([entrant for entrant in entrants if not entrant.stale], cases)
    if any(entrant.is_reference and entrant.level != "full" for entrant in entrants):
        return f"The reference does not pass in full, so mend the suite or the reference first. {sentence}"
    if mutations is None or not mutations.total:
        return sentence
    planted = f"{counted(mutations.total, 'fault')} planted in the reference rubric"
    if mutations.missed:
        return f"{sentence} The suite misses {len(mutations.missed):,} of {planted}."
    return f"{sentence} The suite catches all {planted}."


def _headline(entrants: Sequence[EntrantResult], cases: int, mutations: MutationResult | None) -> Headline:
    """The suite's entry on the home page: the planted faults that it catches, or else who conforms."""
    current = [entrant for entrant in entrants if not entrant.stale]
    line, full = level_sentence(current, cases), sum(entrant.level == "full" for entrant in current)
    figure = Figure.of_count("Entrants that pass every case", full, len(current))
    if any(entrant.is_reference and entrant.level != "full" for entrant in entrants):
        return Headline("reference fails", "bad", "Mend the suite or the reference first.", figure)
    if mutations and mutations.total:
        figure = Figure.of_count("Planted faults caught", len(mutations.caught), mutations.total)
        if mutations.missed:
            return Headline("has holes", "warn", line, figure)
        return Headline("no hole found", "good", line, figure)
    if not current:
        return Headline("no result", "neutral", line)
    if full == len(current):
        return Headline("all conform", "good", line, figure)
    return Headline("some conform" if full else "none conforms", "warn", line, figure)


def level_sentence(current: Sequence[EntrantResult], cases: int) -> str:
    every_case = "the one case" if cases == 1 else f"all {cases:,} cases"
    if not current:
        return f"Nobody has a current result on {'its one case' if cases == 1 else f'its {cases:,} cases'}."
    full = [_display_name(entrant) for entrant in current if entrant.level == "full"]
    if not full:
        return f"No entrant passes {every_case}; the best result is {current[0].passed:,}."
    opening = f"{listed(full, most=3)} {'passes' if len(full) == 1 else 'pass'} {every_case}"
    partial, others = sum(entrant.level == "partial" for entrant in current), len(current) - len(full)
    rest = [f"{partial} {'conforms' if partial == 1 else 'conform'} in part"] if partial else []
    if none := others - partial:
        rest.append(f"{none} {'does' if none == 1 else 'do'} not conform")
    if others == 1:
        return f"{opening}; the other entrant {rest[0].removeprefix('1 ')}."
    return f"{opening}; of the {others} other entrants, {listed(rest)}." if rest else f"{opening}."


def _display_name(entrant: EntrantResult) -> str:
    return entrant.auditor.name + (" (self-reported)" if entrant.source == "self_reported" else "")


def _standings(entrants: Sequence[EntrantResult]) -> tuple[Standing, ...]:
    ranks = shared_ranks({entrant.auditor.id: entrant.passed for entrant in entrants if not entrant.stale})
    return tuple(
        Standing(
            auditor=entrant.auditor,
            source=entrant.source,
            score=None if entrant.stale else entrant.passed,
            shown=UNKNOWN if entrant.stale else f"{entrant.passed}/{entrant.total}",
            n=entrant.total,
            rank=(rank := ranks.get(entrant.auditor.id)),
            rank_low=rank,
            rank_high=rank,
            level=None if entrant.stale else entrant.level,
            spend=_spend(entrant),
            marks=entrant.marks,
            note=f"not {listed(entrant.failed, most=10)}" if entrant.level == "partial" else "",
            measure="cases_passed",
            value=None if entrant.stale else entrant.passed,
            is_reference=entrant.is_reference,
            nothing_right=not entrant.passed,
        )
        for entrant in entrants
    )


def _spend(entrant: EntrantResult) -> Spend:
    if entrant.source == "computed":
        return Spend(0.0, complete=True)
    return entrant.usage.spend if entrant.usage else Spend()


def _reference_check(auditor: Identity, entrants: Sequence[EntrantResult], location: Location) -> Check:
    says = f"the reference auditor {auditor.id} passes every case"
    reference = next((entrant for entrant in entrants if entrant.is_reference), None)
    if reference is None or reference.stale:
        remedy = "hand them in again" if reference and not reference.usage else "run asks for them"
        return Check(says, False, f"it has no current answers; {remedy}", location)
    detail = f"{reference.passed} of {reference.total}"
    if reference.failed:
        failures = [f"{case} ({_failure_reason(reference, case)})" for case in reference.failed]
        detail += f"; not {listed(failures, most=10)}"
    return Check(says, not reference.failed, detail, location)


def _failure_reason(entrant: EntrantResult, case: str) -> str:
    verdict = entrant.verdicts[case]
    return f"wrong {listed(verdict.wrong)}" if verdict.wrong else verdict.reason or verdict.status


def _needs(
    entrants: Sequence[EntrantResult],
    waiting: Sequence[Identity],
    cases: Sequence[CaseResult],
    mutations: MutationResult | None,
) -> Iterator[Need]:
    """Yield the suite's open items that need a person's attention."""
    if failed_by_all := [case.id for case in cases if case.failed_by_all]:
        says = f"Every entrant fails {listed(failed_by_all, most=3)}: check what is expected there."
        yield Need(says, "cases.html")
    if stale := [entrant.auditor.name for entrant in entrants if entrant.stale]:
        yield Need(
            f"The answers of {listed(stale, most=3)} are stale, and not ranked.", "index.html#entrants"
        )
    unasked = [entrant.auditor for entrant in entrants if "incomplete" in entrant.marks]
    if names := [auditor.name for auditor in (*waiting, *unasked)]:
        yield Need(f"Cases are still to be put to {listed(names, most=3)}.", "index.html#entrants")
    if mutations and mutations.missed:
        missed = f"{len(mutations.missed):,} of the {mutations.total:,}"
        yield Need(f"No case catches {missed} faults planted in the rubric.", "faults.html")
