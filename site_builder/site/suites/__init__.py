"""The pages of a conformance suite, with each entrant's badge and report."""

from collections.abc import Iterator

from site_builder.core.documents import dump_json
from site_builder.site.page import File, Page
from site_builder.site.suites import paths
from site_builder.site.suites.badges import badge
from site_builder.site.suites.cases import case_pages
from site_builder.site.suites.entrant import auditor_section
from site_builder.site.suites.front import suite_page
from site_builder.studies.suites import SuiteResult

__all__ = ["auditor_section", "pages"]


def pages(result: SuiteResult) -> Iterator[Page | File]:
    yield suite_page(result)
    if result.summary.publish == "evidence":
        yield from case_pages(result)
    yield from _downloads(result)


def _downloads(result: SuiteResult) -> Iterator[File]:
    """Yield the downloadable files: the cases' inputs, and each entrant's badge and report."""
    if path := paths.inputs_file(result):
        yield File(
            path, "".join(dump_json({"id": case.id, "input": case.input}) + "\n" for case in result.cases)
        )
    for entrant in result.entrants:
        yield File(paths.badge_file(result, entrant), f"{badge(result, entrant).svg}\n")
        yield File(paths.report_file(result, entrant), dump_json(result.report(entrant), indent=2) + "\n")
