"""The comparisons as Markdown that fits a pull request's comment or a job's summary."""

import re
from collections.abc import Iterator

from site_builder.project.results import Results
from site_builder.site.ensembles.comparison import comparison_sections
from site_builder.site.markdown_report import as_markdown
from site_builder.site.page import Page, front_page
from site_builder.site.renderer import Renderer
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.comparison import wording

# GitHub refuses a comment of more than 65,536 characters.
MAX_CHARACTERS = 60_000
_FLIPS = 10
# A word joiner after the sign keeps `@name` in a rationale from notifying somebody.
_MENTION = re.compile(r"(?<!\w)@(?=\w)")


def comment(results: Results) -> str:
    """The published comparisons as Markdown, the most urgent first. Empty if there are none.

    To fit `MAX_CHARACTERS`, it drops the lists of changed items, then the tables, then the least urgent
    studies.
    """
    studies = [each for each in results.studies if isinstance(each, EnsembleResult) and each.comparisons]
    if not studies:
        return ""
    studies.sort(key=lambda study: min(comparison.urgency for comparison in study.comparisons))
    renderer = Renderer(pages=())
    texts = (_markdown(renderer, pages, results) for pages in _ever_shorter(studies))
    return next(text for text in texts if len(text) <= MAX_CHARACTERS)


def _ever_shorter(studies: list[EnsembleResult]) -> Iterator[list[Page]]:
    for flips in (_FLIPS, 0):
        yield [
            _page(study, comparison_sections(study, flips, opens_page=not study.doubts)) for study in studies
        ]
    shown = len(studies)
    while shown:
        yield [_page(study, []) for study in studies[:shown]]
        shown //= 2
    yield []


def _page(study: EnsembleResult, sections: object) -> Page:
    lead = study.summary.conclusion if study.doubts else " ".join(wording.opening(study.comparisons))
    return front_page(study.summary, "ensembles/change.html", {"comparisons": sections}, lead)


def _markdown(renderer: Renderer, pages: list[Page], results: Results) -> str:
    return _MENTION.sub("@\u2060", as_markdown([renderer.body(page) for page in pages], results))
