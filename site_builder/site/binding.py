"""Binds pages of a site into one report: links between them become anchors, and small files go inside."""

import base64
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote

from markupsafe import Markup

from site_builder.site import addresses, links
from site_builder.site.downloads import table_csv
from site_builder.site.media_types import media_type
from site_builder.site.methods import methods_page
from site_builder.site.page import Page
from site_builder.site.renderer import Body
from site_builder.site.site import Site

_ID_LISTS = ("id", "for", "list", "headers", "aria-labelledby", "aria-describedby", "data-filters")
# Room for the downloads of each page, which keeps a one-page report under 2 MB.
_MOST_BYTES = 400_000
_MOST_ROWS = 5_000


def bind(site: Site, pages: Sequence[Page], *, methods: bool = True, downloads: bool = True) -> list[Body]:
    """The pages' bodies and, with `methods`, an appendix of the terms that they use."""
    bodies = [site.renderer.body(page) for page in pages]
    if methods and (terms := _terms_used(bodies)):
        bodies.append(site.renderer.body(methods_page(terms)))
    anchors: dict[tuple[str, str], str] = {}
    for number, body in enumerate(bodies, 1):
        anchors[body.page.path, ""] = f"part-{number}"
        for name, value in links.attributes(body.html):
            if name == "id":
                anchors[body.page.path, value] = value if number == 1 else f"part-{number}-{value}"
    relinkers = (_Relinker(site, body, anchors, _MOST_BYTES if downloads else 0) for body in bodies)
    return [replace(each.body, html=Markup(links.rewrite(each.body.html, each.change))) for each in relinkers]


def _terms_used(bodies: Sequence[Body]) -> set[str]:
    targets = (
        links.target(body.page.path, value)
        for body in bodies
        for name, value in links.attributes(body.html)
        if name == "href"
    )
    return {place[1] for place in targets if place and place[0] == addresses.METHODS}


class _Relinker:
    def __init__(self, site: Site, body: Body, anchors: Mapping[tuple[str, str], str], room: int) -> None:
        self.body = body
        self._site = site
        self._anchors = anchors
        self._room = room

    def change(self, name: str, value: str) -> dict[str, str] | None:
        here = self.body.page.path
        if name in _ID_LISTS:
            return {name: " ".join(self._anchors.get((here, one), one) for one in value.split())}
        if name == "download":
            return {}
        place = links.target(here, value) if name in ("href", "src") else None
        if place is None:
            return None
        if anchor := self._anchors.get(place):
            return {name: f"#{anchor}"}
        if name == "src":
            return {name: self._image(place[0])}
        return self._download(place[0])

    def _image(self, path: str) -> str:
        text = self._site.attachments.get(path)
        data = self._site.theme.static.get(path.removeprefix("static/"), b"")
        if text is not None:
            data = self._site.results.publishable(text).encode()
        return f"data:{media_type(path)};base64,{base64.b64encode(data).decode()}"

    def _download(self, path: str) -> dict[str, str]:
        """The file inside the link. A link to a page that is not bound, or to a large file, is dropped."""
        table = self.body.tables.get(path)
        text = self._site.attachments.get(path)
        if table and self._room and table.count <= _MOST_ROWS:
            text = table_csv(table)
        if text is None:
            return {}
        data = quote(self._site.results.publishable(text), safe=",:/ ()", errors="replace")
        if len(data) > self._room:
            return {}
        self._room -= len(data)
        return {"href": f"data:application/octet-stream,{data}", "download": posixpath.basename(path)}
