"""The site paths of a suite's pages and files."""

from site_builder.site.addresses import slug, study_page
from site_builder.studies.suites import EntrantResult, SuiteResult


def in_suite(result: SuiteResult, page: str = "index.html") -> str:
    return study_page("suites", result.summary.id, page)


def case_page(result: SuiteResult, case_id: str) -> str | None:
    """The path of a case's page, or None under `publish: figures`, which has no case pages."""
    return in_suite(result, f"cases/{slug(case_id)}.html") if result.summary.publish == "evidence" else None


def inputs_file(result: SuiteResult) -> str | None:
    return in_suite(result, "inputs.jsonl") if result.summary.publish == "evidence" else None


def badge_file(result: SuiteResult, entrant: EntrantResult) -> str:
    return in_suite(result, f"badges/{slug(entrant.auditor.id)}.svg")


def report_file(result: SuiteResult, entrant: EntrantResult) -> str:
    return in_suite(result, f"reports/{slug(entrant.auditor.id)}.json")
