"""The pages of a conformance suite, with each entrant's badge and report."""

from collections.abc import Iterator

from site_builder.site.page import File, Page
from site_builder.site.suites.cases import case_pages
from site_builder.site.suites.entrant import auditor_section
from site_builder.site.suites.files import files
from site_builder.site.suites.front import suite_page
from site_builder.studies.suites import SuiteResult

__all__ = ["auditor_section", "pages"]


def pages(result: SuiteResult) -> Iterator[Page | File]:
    yield suite_page(result)
    if result.summary.publish == "evidence":
        yield from case_pages(result)
    yield from files(result)
