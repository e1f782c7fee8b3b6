"""Pages as one file: HTML, Markdown or PDF."""

from collections.abc import Sequence
from pathlib import Path

from site_builder.core.problems import ContentError, quoted
from site_builder.project.results import Results
from site_builder.site import addresses
from site_builder.site.binding import bind
from site_builder.site.page import Page
from site_builder.site.pdf import as_pdf, load_weasyprint
from site_builder.site.site import Site
from site_builder.site.standalone import self_contained
from site_builder.site.theme import Theme
from site_builder.studies.summary import Summary

SUFFIXES = (".html", ".md", ".pdf")


def suffix_of(path: Path) -> str:
    """The format that a file's name asks for. Refuses, before any work is done, one that cannot be made."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise ContentError.at(None, f"{quoted(path.name)} names no format", "end it in .html, .md or .pdf")
    if suffix == ".pdf":
        load_weasyprint()
    return suffix


def study_report(results: Results, suffix: str) -> bytes:
    """The studies of `results` alone, with no leaderboard around them."""
    site = Site(results, Theme(), studies_only=True)
    return one_file(
        site, pages_of(site, [study.summary for study in results.studies]), results.site.title, suffix
    )


def pages_of(site: Site, studies: Sequence[Summary]) -> list[Page]:
    folders = tuple(addresses.study_page(study.kind, study.id, "") for study in studies)
    return [page for page in site.pages.values() if page.in_report and page.path.startswith(folders)]


def one_file(site: Site, pages: Sequence[Page], title: str, suffix: str, *, handout: bool = False) -> bytes:
    """A report with a cover, contents and methods, or a `handout` of the pages alone."""
    bodies = bind(site, pages, methods=not handout, downloads=suffix == ".html")
    if suffix == ".md":
        # Imported here because it brings an HTML parser that nothing else needs.
        from site_builder.site.markdown_text import as_markdown

        return as_markdown(bodies, site.results).encode(errors="replace")
    html = self_contained(site.renderer, site.theme, site.results, title, bodies, cover=not handout)
    return as_pdf(html) if suffix == ".pdf" else html.encode(errors="replace")
