"""The section of an auditor's page that shows its result on one suite."""

from site_builder.core.documents import dump_json
from site_builder.core.phrasing import listed
from site_builder.site.addresses import rubric_page, slug
from site_builder.site.page import Fragment, Link
from site_builder.site.suites import paths, wording
from site_builder.site.suites.badges import badge, claim
from site_builder.site.suites.differences import contrast
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.suites import CaseResult, CaseVerdict, EntrantResult, SuiteResult


def auditor_section(result: SuiteResult, auditor_id: str) -> Fragment | None:
    entrant = next((entrant for entrant in result.entrants if entrant.auditor.id == auditor_id), None)
    if entrant is None:
        return None
    context = {
        "result": result,
        "entrant": entrant,
        "level": wording.level(entrant),
        "margins": wording.margins(result),
        "rubric": Link(entrant.rubric.title, rubric_page(entrant.rubric.id)) if entrant.rubric else None,
        "not_passed": _not_passed(result, entrant),
        "badge": badge(result, entrant),
        "claim": claim(result, entrant),
        # The files of every suite are named after the auditor, so a download adds the suite.
        "download_name": f"{slug(result.summary.id)}-{slug(auditor_id)}",
        "suite_page": paths.in_suite(result),
        "badge_file": paths.badge_file(result, entrant),
        "report_file": paths.report_file(result, entrant),
    }
    return Fragment("suites/entrant.html", context)


def _not_passed(result: SuiteResult, entrant: EntrantResult) -> Table:
    rows: list[list[Cell | str]] = [
        [
            Cell(case.id, path=paths.case_page(result, case.id)),
            wording.verdict_cell(verdict),
            _failure_reason(verdict, case),
        ]
        for case in result.cases
        if (verdict := entrant.verdicts[case.id]).status != "passed"
    ]
    columns = [Column("Case"), Column("Outcome", term="case-outcome"), Column("Why", wide=True)]
    return Table(f"not-passed-{slug(result.summary.id)}", "Cases not passed", columns, rows, limit=25)


def _failure_reason(verdict: CaseVerdict, case: CaseResult) -> Cell:
    if not verdict.wrong:
        return Cell(verdict.reason or "no answer")
    if not case.expectations:
        return Cell(f"wrong {listed(verdict.wrong)}")
    short, whole = [], []
    for field in verdict.wrong:
        given, wanted = "left out", case.expected(field)
        parts = given, wording.shortened(wanted, wording.MAX_VALUE)
        if field in verdict.answered:
            given, parts = dump_json(verdict.answered[field]), contrast(case, field, verdict.answered[field])
        short.append(f"{field} is {parts[0]}, not {parts[1]}")
        whole.append(f"{field} is {given}, not {wanted}")
    return Cell("; ".join(short), whole="; ".join(whole))
