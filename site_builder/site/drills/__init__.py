"""A drill's pages: the overview and its tabs, the worksheet, and each rater's feedback."""

from collections.abc import Iterator, Sequence

from site_builder.site.drills.feedback import auditor_section, feedback_of, feedback_page
from site_builder.site.drills.front import layout
from site_builder.site.drills.worksheet import worksheet_files, worksheet_of
from site_builder.site.page import File, Page
from site_builder.studies.drills import DrillResult

__all__ = ["auditor_section", "feedback_of", "pages", "printed_pages", "worksheet_of"]


def pages(result: DrillResult) -> Iterator[Page | File]:
    yield from layout(result).pages()
    if result.evidence:
        yield from worksheet_files(result.summary.id, result.summary.title, result.evidence.worksheet)
    for grade in result.grades:
        yield feedback_page(result, grade)


def printed_pages(criteria: Sequence[DrillResult], *, brief: bool) -> list[Page]:
    return layout(criteria[0]).printed_pages(brief=brief)
