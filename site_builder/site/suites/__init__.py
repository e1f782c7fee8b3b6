"""The pages of a conformance suite, with each entrant's badge and report."""

from collections.abc import Iterator, Sequence

from site_builder.core.documents import dump_json
from site_builder.site.page import File, Page
from site_builder.site.suites import paths
from site_builder.site.suites.badges import badge
from site_builder.site.suites.cases import case_pages
from site_builder.site.suites.entrant import auditor_section
from site_builder.site.suites.front import layout
from site_builder.studies.suites import SuiteResult

__all__ = ["auditor_section", "pages", "printed_pages"]

# A longer report is for a program to read, and indenting it would add half to its size.
_MAX_INDENTED_CASES = 200


def pages(result: SuiteResult) -> Iterator[Page | File]:
    yield from layout(result).pages()
    if result.summary.publish == "evidence":
        yield from case_pages(result)
    yield from _downloads(result)


def printed_pages(criteria: Sequence[SuiteResult], *, brief: bool) -> list[Page]:
    return layout(criteria[0]).printed_pages(brief=brief)


def _downloads(result: SuiteResult) -> Iterator[File]:
    """Yield the downloadable files: the cases' inputs, and each entrant's badge and report."""
    if path := paths.inputs_file(result):
        yield File(
            path, "".join(dump_json({"id": case.id, "input": case.input}) + "\n" for case in result.cases)
        )
    for entrant in result.entrants:
        yield File(paths.badge_file(result, entrant), f"{badge(result, entrant).svg}\n")
        report = result.report(entrant)
        is_short = len(result.cases) <= _MAX_INDENTED_CASES
        text = dump_json(report, indent=2) if is_short else dump_json(report, compact=True)
        yield File(paths.report_file(result, entrant), text + "\n")
