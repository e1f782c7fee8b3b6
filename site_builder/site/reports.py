"""Combines pages of the site into a one-file report: HTML, Markdown or PDF."""

import base64
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from site_builder.core.problems import ContentError, quoted
from site_builder.project.results import Results
from site_builder.site import addresses, links
from site_builder.site.ensembles.final_labels import labels_table
from site_builder.site.media_types import media_type
from site_builder.site.methods import methods_page
from site_builder.site.page import Page
from site_builder.site.pdf import as_pdf, load_weasyprint
from site_builder.site.renderer import Body
from site_builder.site.site import Site
from site_builder.site.standalone import self_contained
from site_builder.site.table_csv import table_csv
from site_builder.site.theme import Theme
from site_builder.studies.ensembles.final_labels import FinalLabels
from site_builder.studies.summary import Summary

SUFFIXES = (".html", ".md", ".pdf")
_ID_ATTRIBUTES = ("id", "for", "list", "headers", "aria-labelledby", "aria-describedby", "data-filters")
# Limits on the downloads embedded for each page, which keep a one-page report under 2 MB.
_MAX_DOWNLOAD_BYTES = 400_000
_MAX_DOWNLOAD_ROWS = 5_000


def suffix_of(path: Path, *, labels: bool = False) -> str:
    """The format that a file name asks for, which may be .csv if there are final `labels` to write.

    Raises an error if it is unknown or unavailable.
    """
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES and not (labels and suffix == ".csv"):
        hint = "end it in .html, .md or .pdf" + ", or in .csv for an ensemble's final labels" * labels
        raise ContentError.at(None, f"{quoted(path.name)} names no format", hint)
    if suffix == ".pdf":
        load_weasyprint()
    return suffix


def study_report(results: Results, suffix: str) -> bytes:
    """A report of only the studies in `results`, without the home page or the leaderboard."""
    site = Site(results, Theme(), studies_only=True)
    return one_file(
        site, pages_of(site, [study.summary for study in results.studies]), results.site.title, suffix
    )


def labels_file(results: Results, criteria: Sequence[FinalLabels]) -> bytes:
    """The CSV of the final labels of some criteria."""
    return results.publishable(table_csv(labels_table(criteria))).encode(errors="replace")


def pages_of(site: Site, studies: Sequence[Summary]) -> list[Page]:
    """The pages of these studies that belong in a report."""
    folders = tuple(addresses.study_page(study.kind, study.id, "") for study in studies)
    return [page for page in site.pages.values() if page.in_report and page.path.startswith(folders)]


def one_file(site: Site, pages: Sequence[Page], title: str, suffix: str, *, handout: bool = False) -> bytes:
    """A report of `pages` with a cover, contents and methods. A `handout` has only the pages."""
    bodies = _combine(site, pages, methods=not handout, downloads=suffix == ".html")
    if suffix == ".md":
        # Imported here because it brings an HTML parser that nothing else needs.
        from site_builder.site.markdown_report import as_markdown

        return as_markdown(bodies, site.results).encode(errors="replace")
    html = self_contained(site.renderer, site.theme, site.results, title, bodies, cover=not handout)
    return as_pdf(html) if suffix == ".pdf" else html.encode(errors="replace")


def _combine(
    site: Site, pages: Sequence[Page], *, methods: bool = True, downloads: bool = True
) -> list[Body]:
    """Render pages for use in one file: links between them become anchors, and small files are embedded.

    With `methods`, an appendix explains the terms that the pages link to.
    """
    bodies = [site.renderer.body(page) for page in pages]
    if methods and (terms := _terms_used(bodies)):
        bodies.append(site.renderer.body(methods_page(terms)))
    anchors: dict[tuple[str, str], str] = {}
    for number, body in enumerate(bodies, 1):
        anchors[body.page.path, ""] = f"part-{number}"
        for name, value in links.attributes(body.html):
            if name == "id":
                anchors[body.page.path, value] = value if number == 1 else f"part-{number}-{value}"
    relinkers = (_Relinker(site, body, anchors, _MAX_DOWNLOAD_BYTES if downloads else 0) for body in bodies)
    return [replace(each.body, html=Markup(links.rewrite(each.body.html, each.change))) for each in relinkers]


def _terms_used(bodies: Sequence[Body]) -> set[str]:
    targets = (
        links.target(body.page.path, value)
        for body in bodies
        for name, value in links.attributes(body.html)
        if name == "href"
    )
    return {target[1] for target in targets if target and target[0] == addresses.METHODS}


class _Relinker:
    """Rewrites the ids, links and images of one page for its place in a one-file report."""

    def __init__(
        self, site: Site, body: Body, anchors: Mapping[tuple[str, str], str], bytes_left: int
    ) -> None:
        self.body = body
        self._site = site
        self._anchors = anchors
        self._bytes_left = bytes_left

    def change(self, name: str, value: str) -> dict[str, str] | None:
        here = self.body.page.path
        if name in _ID_ATTRIBUTES:
            return {name: " ".join(self._anchors.get((here, one), one) for one in value.split())}
        if name == "download":
            return {}
        target = links.target(here, value) if name in ("href", "src") else None
        if target is None:
            return None
        if anchor := self._anchors.get(target):
            return {name: f"#{anchor}"}
        if name == "src":
            return {name: self._image(target[0])}
        return self._download(target[0])

    def _image(self, path: str) -> str:
        text = self._site.attachments.get(path)
        data = self._site.theme.static.get(path.removeprefix("static/"), b"")
        if text is not None:
            data = self._site.results.publishable(text).encode()
        return f"data:{media_type(path)};base64,{base64.b64encode(data).decode()}"

    def _download(self, path: str) -> dict[str, str]:
        """Link attributes that embed a file as a data URL. Empty for a large file or an omitted page."""
        table = self.body.tables.get(path)
        text = self._site.attachments.get(path)
        if table and self._bytes_left and table.count <= _MAX_DOWNLOAD_ROWS:
            text = table_csv(table)
        if text is None:
            return {}
        data = quote(self._site.results.publishable(text), safe=",:/ ()", errors="replace")
        if len(data) > self._bytes_left:
            return {}
        self._bytes_left -= len(data)
        return {"href": f"data:application/octet-stream,{data}", "download": posixpath.basename(path)}
