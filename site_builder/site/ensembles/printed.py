"""An ensemble for paper and Markdown: its brief, and the full report that opens with it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from site_builder.site.addresses import study_page
from site_builder.site.ensembles.criteria import criteria_table, judges_by_criterion
from site_builder.site.ensembles.overview import summary_parts
from site_builder.site.ensembles.sections import Sections
from site_builder.site.page import Page
from site_builder.studies.ensembles import CountsResult, EnsembleResult

_MAX_CRITERIA = 12
_MAX_STEPS = 3


def printed_pages(results: Sequence[EnsembleResult | CountsResult], *, brief: bool) -> Iterator[Page]:
    """A study's pages for print: its brief and then, unless `brief` is set, each criterion in full.

    A study of vote counts yields nothing, since its usual page is printed.
    """
    judged = [result for result in results if isinstance(result, EnsembleResult)]
    if not judged:
        return
    first = judged[0]
    yield _brief_of_criteria(judged) if judged[1:] else _page(first, "brief.html", summary_parts(first))
    if not brief:
        yield from (_full(result) for result in judged if result.votes.items)


def _page(result: EnsembleResult, name: str, context: dict[str, object], lead: str = "") -> Page:
    summary, common = result.summary, Sections(result, paper=True).common
    path = study_page(summary.kind, summary.id, name)
    return Page(path, f"ensembles/{name}", summary.title, common | context, lead)


def _brief_of_criteria(results: Sequence[EnsembleResult]) -> Page:
    steps: dict[str, list[str]] = {}
    for result in results:
        steps.setdefault(result.verdict.next.text, []).append(result.criterion or "(none)")
    context = {
        "results": results,
        "criteria": replace(criteria_table(results), limit=_MAX_CRITERIA),
        "steps": list(steps.items())[:_MAX_STEPS],
        "first_judges": judges_by_criterion(results),
    }
    return replace(_page(results[0], "criteria_brief.html", context), title=results[0].about.title)


def _full(result: EnsembleResult) -> Page:
    sections = Sections(result, paper=True)
    context, template = (
        sections.change() | sections.judges() | sections.systems() | sections.history(),
        "versions_report.html",
    )
    if not result.only_versions:
        context, template = (
            context | sections.agreement() | sections.logs() | sections.policies(),
            "report.html",
        )
    page = _page(result, template, context, result.summary.conclusion)
    return replace(page, title=f"{page.title} (in full)")
