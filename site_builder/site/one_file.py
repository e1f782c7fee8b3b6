"""Binds pages into one file: HTML, Markdown or PDF."""

import base64
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from markupsafe import Markup

from site_builder.project.results import Results
from site_builder.site import addresses, links
from site_builder.site.media_types import media_type
from site_builder.site.methods import definitions_page, methods_page
from site_builder.site.page import Page
from site_builder.site.page_data import data_elements
from site_builder.site.pdf import as_pdf
from site_builder.site.renderer import Body, Renderer
from site_builder.site.standalone import self_contained
from site_builder.site.table_csv import csv_parts
from site_builder.site.theme import Theme

_ID_ATTRIBUTES = ("id", "for", "list", "headers", "aria-labelledby", "aria-describedby", "data-filters")
# With its styles and scripts, a report on one criterion stays under 2 MB. Of the room that the pages leave,
# their data may take this share, and downloads take the rest.
_MAX_BYTES = 1_850_000
_DATA_SHARE = 0.8
# Limits on the downloads of one page.
_MAX_DOWNLOAD_BYTES = 400_000
_MAX_DOWNLOAD_ROWS = 5_000


@dataclass(frozen=True)
class Binding:
    """The pages and options of a one-file report.

    Attributes:
        paper: The pages of the PDF and the Markdown. The HTML file also uses them when printed.
        screen: The pages that the HTML file shows on screen, if they differ from `paper`.
        files: The text of each file that the pages link to or display, by path.
        cover: Whether the report opens with a cover and a table of contents.
        definitions: Whether the report ends with definitions of the terms that the pages use.
    """

    title: str
    paper: Sequence[Page]
    screen: Sequence[Page] = ()
    files: Mapping[str, str] = field(default_factory=dict)
    cover: bool = False
    definitions: bool = False


def one_file(results: Results, theme: Theme, binding: Binding, suffix: str) -> bytes:
    paper = {page.path: page for page in binding.paper}
    screen = ({page.path: page for page in binding.screen} if suffix == ".html" else {}) or dict(paper)
    pages = {path: page for path, page in screen.items() if path not in paper} | paper
    renderer = Renderer({*pages, addresses.METHODS}, theme.own_templates)
    bodies = [renderer.body(page) for page in pages.values()]
    if binding.definitions:
        # The screen has room for whole methods.
        if suffix == ".html" and (terms := _terms_used(bodies, screen)):
            bodies.append(renderer.body(screen.setdefault(addresses.METHODS, methods_page(terms))))
        if terms := _terms_used(bodies, paper):
            page = definitions_page(terms)
            page = replace(page, path="definitions.html") if suffix == ".html" else page
            bodies.append(renderer.body(paper.setdefault(page.path, page)))
    embedded = screen if suffix == ".html" else {}
    bodies = _relinked(bodies, _Assets(results, theme, binding.files), embedded)
    if suffix == ".md":
        # Imported here because it brings an HTML parser that nothing else needs.
        from site_builder.site.markdown_report import as_markdown

        return as_markdown(bodies, results).encode(errors="replace")
    media = {path: "screen-only" for path in embedded if path not in paper}
    media |= {path: "print-only" for path in paper if embedded and path not in embedded}
    html = self_contained(renderer, theme, results, binding.title, bodies, cover=binding.cover, media=media)
    return as_pdf(html) if suffix == ".pdf" else html.encode(errors="replace")


def _terms_used(bodies: Sequence[Body], pages: Mapping[str, Page]) -> set[str]:
    targets = (
        links.target(body.page.path, value)
        for body in bodies
        if body.page.path in pages and body.page.path != addresses.METHODS
        for name, value in links.attributes(body.html)
        if name == "href"
    )
    return {target[1] for target in targets if target and target[0] == addresses.METHODS}


@dataclass(frozen=True)
class _Assets:
    results: Results
    theme: Theme
    files: Mapping[str, str]


def _relinked(bodies: Sequence[Body], assets: _Assets, embedded: Mapping[str, Page]) -> list[Body]:
    """Turn the links between pages into anchors, and embed the downloads and data of `embedded` pages."""
    anchors: dict[tuple[str, str], str] = {}
    for number, body in enumerate(bodies, 1):
        anchors[body.page.path, ""] = f"part-{number}"
        # A link to a study whose own pages are absent leads to the first that stands for them.
        anchors.setdefault(
            (posixpath.join(posixpath.dirname(body.page.path), "index.html"), ""), f"part-{number}"
        )
        for name, value in links.attributes(body.html):
            if name == "id":
                anchors[body.page.path, value] = value if number == 1 else f"part-{number}-{value}"
    sharing = max(1, sum(page.data is not None for page in embedded.values()))
    room = max(_MAX_BYTES - sum(_size(body.html) for body in bodies) // sharing, 0)
    each = int(room * _DATA_SHARE) // sharing
    data = [data_elements(body.page, assets.results.publishable, each) for body in bodies]
    room = max(room - sum(map(_size, data)), 0)
    relinked = []
    for body, elements in zip(bodies, data, strict=True):
        allowed = min(_MAX_DOWNLOAD_BYTES // sharing, room) if body.page.path in embedded else 0
        relinker = _Relinker(assets, body, anchors, allowed)
        relinked.append(replace(body, html=Markup(links.rewrite(body.html, relinker.change)) + elements))
        room -= allowed - relinker.bytes_left
    return relinked


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


class _Relinker:
    """Rewrites the ids, links and images of one page for its place in the file."""

    def __init__(
        self, assets: _Assets, body: Body, anchors: Mapping[tuple[str, str], str], bytes_left: int
    ) -> None:
        self._body = body
        self._assets = assets
        self._anchors = anchors
        self.bytes_left = bytes_left

    def change(self, name: str, value: str) -> dict[str, str] | None:
        here = self._body.page.path
        if name in _ID_ATTRIBUTES:
            return {name: " ".join(self._anchors.get((here, one), one) for one in value.split())}
        if name == "download":
            return {}
        target = links.target(here, value) if name in ("href", "src") else None
        if target is None:
            return None
        if anchor := self._anchors.get(target):
            # `report.js` adds the query to the anchor. Without scripts the anchor must stay as it is.
            query = value.partition("#")[0].partition("?")[2]
            return {name: f"#{anchor}"} | ({"data-query": query} if query else {})
        if name == "src":
            return {name: self._image(target[0])}
        return self._download(target[0])

    def _image(self, path: str) -> str:
        text = self._assets.files.get(path)
        data = self._assets.theme.static.get(path.removeprefix("static/"), b"")
        if text is not None:
            data = self._assets.results.publishable(text).encode()
        return f"data:{media_type(path)};base64,{base64.b64encode(data).decode()}"

    def _download(self, path: str) -> dict[str, str]:
        """Link attributes that embed a file as a data URL. Empty for a large file or an omitted page."""
        table = self._body.tables.get(path)
        text = self._assets.files.get(path)
        if table and self.bytes_left and table.count <= _MAX_DOWNLOAD_ROWS:
            text = ""
            for part in csv_parts(table):
                if len(text := text + part) > self.bytes_left:
                    break
        if text is None or len(text) > self.bytes_left:
            return {}
        data = quote(self._assets.results.publishable(text), safe=",:/ ()", errors="replace")
        if len(data) > self.bytes_left:
            return {}
        self.bytes_left -= len(data)
        return {"href": f"data:application/octet-stream,{data}", "download": posixpath.basename(path)}
