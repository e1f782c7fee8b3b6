"""From a loaded suite to its result."""

from __future__ import annotations

from collections.abc import Sequence

from site_builder.studies.suites import summaries
from site_builder.studies.suites.grading import Graded, compared_fields, grade
from site_builder.studies.suites.loading import Study
from site_builder.studies.suites.mutation import Mutations, try_faults
from site_builder.studies.suites.results import CaseResult, SuiteResult
from site_builder.studies.suites.suite import Case, input_hash
from site_builder.studies.summary import Summary


def evaluate(study: Study) -> SuiteResult:
    suite, reference, evidence = study.suite, study.reference, study.publish == "evidence"
    graded = [grade(e, suite, reference, evidence=evidence) for e in study.entries if e.answers]
    entrants = tuple(sorted(graded, key=_order))
    waiting = tuple(
        sorted((e.auditor for e in study.entries if not e.answers), key=lambda auditor: auditor.id)
    )
    cases = tuple(_case_result(case, entrants, evidence) for case in suite.cases)
    mutations = _mutations(study)
    summary = Summary(
        kind="suites",
        id=study.id,
        title=suite.file.title or suite.file.name or f"{study.standard} conformance suite",
        conclusion=summaries.conclusion(entrants, len(cases), mutations),
        publish=study.publish,
        checks=(summaries.reference_check(reference.auditor, entrants, study.reference_at),)
        if reference
        else (),
        needs=tuple(summaries.needs(entrants, waiting, cases, mutations)),
        measure="cases passed",
        standings=summaries.standings(entrants),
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


def _order(entrant: Graded) -> tuple[bool, int, bool, str]:
    return (
        entrant.stale,
        0 if entrant.stale else -entrant.passed,
        not entrant.is_reference,
        entrant.auditor.id,
    )


def _case_result(case: Case, entrants: Sequence[Graded], evidence: bool) -> CaseResult:
    statuses = {entrant.verdicts[case.id].status for entrant in entrants if not entrant.stale}
    failed_by_all = "passed" not in statuses and bool(statuses - {"unanswered"})
    shown = (case.description, case.note, case.input, case.expectations) if evidence else ()
    return CaseResult(case.id, input_hash(case.input), failed_by_all, *shown)


def _mutations(study: Study) -> Mutations | None:
    reference = study.reference
    if reference is None or reference.rubric is None:
        return None
    audits = [(case, done) for case in study.suite.cases if (done := reference.answers[case.id].audit)]
    return try_faults(reference.rubric, audits)
