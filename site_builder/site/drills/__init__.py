"""A drill's pages: the front page, the worksheet, and each rater's feedback."""

from collections.abc import Iterator

from site_builder.site.drills.feedback import auditor_section, feedback_of, feedback_page
from site_builder.site.drills.front import drill_page
from site_builder.site.drills.worksheet import worksheet_files, worksheet_of
from site_builder.site.page import File, Page
from site_builder.studies.drills import DrillResult

__all__ = ["auditor_section", "feedback_of", "pages", "worksheet_of"]


def pages(result: DrillResult) -> Iterator[Page | File]:
    yield drill_page(result)
    if result.evidence:
        yield from worksheet_files(result.summary.id, result.summary.title, result.evidence.worksheet)
    for grade in result.grades:
        yield feedback_page(result, grade)
