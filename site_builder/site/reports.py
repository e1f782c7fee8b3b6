"""Chooses the pages of a report: one study's, one proposal's or the whole board's, in full or as a brief."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from site_builder.core.problems import ContentError, quoted
from site_builder.project.results import Results
from site_builder.site import addresses, kinds
from site_builder.site.briefs import brief_page
from site_builder.site.ensembles.final_labels import labels_table
from site_builder.site.one_file import Binding, one_file
from site_builder.site.page import File, Page
from site_builder.site.pdf import load_weasyprint
from site_builder.site.site import Site
from site_builder.site.table_csv import table_csv
from site_builder.site.theme import Theme
from site_builder.studies.ensembles.final_labels import FinalLabels
from site_builder.studies.summary import StudyResult

SUFFIXES = (".html", ".md", ".pdf")


def suffix_of(path: Path, *, labels: bool = False) -> str:
    """Return the lower-case suffix of an output path: .html, .md, .pdf or, if `labels` is set, .csv.

    Raises `ContentError` for any other suffix, or for .pdf if WeasyPrint is unavailable.
    """
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES and not (labels and suffix == ".csv"):
        hint = "end it in .html, .md or .pdf" + ", or in .csv for an ensemble's final labels" * labels
        raise ContentError.at(None, f"{quoted(path.name)} names no format", hint)
    if suffix == ".pdf":
        load_weasyprint()
    return suffix


def study_report(
    results: Results, criteria: Sequence[StudyResult], theme: Theme, suffix: str, *, brief: bool = False
) -> bytes:
    """Render one study's report. The HTML shows the study's site pages on screen, and prints like the PDF."""
    printed = kinds.printed_pages(criteria, brief=brief)
    needs_own = not brief and (suffix == ".html" or not printed)
    outputs = [output for each in criteria for output in kinds.study_pages(each)] if needs_own else []
    own = [page for page in outputs if isinstance(page, Page) and page.in_report]
    files = {file.path: file.text for file in outputs if isinstance(file, File)}
    paper = printed or [brief_page([each.summary for each in criteria]), *own]
    return one_file(results, theme, Binding(paper[0].title, paper, own, files, definitions=not brief), suffix)


def board_report(site: Site, suffix: str, *, brief: bool = False) -> bytes:
    """Render the whole site as one report with a cover or, if `brief` is set, only each study's brief."""
    studies = [list(each) for _, each in groupby(site.results.studies, lambda study: study.summary.folder)]
    printed = [kinds.printed_pages(criteria, brief=brief) for criteria in studies]
    if brief:
        pages = [
            page
            for criteria, own in zip(studies, printed, strict=True)
            for page in own or [brief_page([each.summary for each in criteria])]
        ]
        if not pages:
            raise ContentError.at(None, "no study is published, so there is no brief", "leave out --brief")
    else:
        pages = _with_printed_pages(site, studies, printed)
    binding = Binding(
        site.results.site.title, pages, files=site.attachments, cover=not brief, definitions=not brief
    )
    return one_file(site.results, site.theme, binding, suffix)


def _with_printed_pages(
    site: Site, studies: Sequence[Sequence[StudyResult]], printed: Sequence[Sequence[Page]]
) -> list[Page]:
    """The site's pages in order, with each study's pages replaced by its `printed` pages if it has any."""
    instead: dict[str, Sequence[Page]] = {}
    for criteria, own in zip(studies, printed, strict=True):
        for index, each in enumerate(criteria if own else ()):
            instead[addresses.study_page(each.summary.kind, each.summary.id)] = () if index else own
    kept = (page for page in site.pages.values() if page.in_report and page.path != addresses.METHODS)
    return [each for page in kept for each in instead.get(page.path, () if page.tabs else [page])]


def labels_file(results: Results, criteria: Sequence[FinalLabels]) -> bytes:
    """The CSV of the final labels of some criteria."""
    return results.publishable(table_csv(labels_table(criteria))).encode(errors="replace")
