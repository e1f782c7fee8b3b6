"""Assembles the site: lists its pages and renders its files."""

from collections.abc import Iterator
from functools import cached_property
from urllib.parse import urlsplit

from site_builder.project.results import Results
from site_builder.site import addresses, kinds, proposals, rubrics
from site_builder.site.auditor_pages import auditor_pages
from site_builder.site.home import home_page, studies_page
from site_builder.site.leaderboard import leaderboard_page
from site_builder.site.links import broken_links
from site_builder.site.methods import methods_page
from site_builder.site.page import LEADERBOARD, PROPOSALS, STUDIES, File, Link, Page
from site_builder.site.page_data import data_files
from site_builder.site.renderer import Body, Renderer
from site_builder.site.search import INDEX_SCRIPT, search_index, search_page
from site_builder.site.standalone import ROOT_SCRIPT, self_contained
from site_builder.site.table_csv import table_csv
from site_builder.site.theme import Theme

# To Firefox, a page on a disk is not 'self' for a form, and the search would not be sent.
POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; font-src 'self'; "
    "form-action 'self' file:; base-uri 'none'"
)
NOT_FOUND = "404.html"
_NAVIGATION = (LEADERBOARD, STUDIES, PROPOSALS, Link("Methods", addresses.METHODS))


class Site:
    """The pages and files of a site. They render lazily, so that previewing one page is quick."""

    def __init__(self, results: Results, theme: Theme, policy: str = POLICY) -> None:
        self.results = results
        self.theme = theme
        self.pages: dict[str, Page] = {}
        self.attachments: dict[str, str] = {}
        for output in _outputs(results):
            if output.path in self.pages or output.path in self.attachments:
                raise ValueError(f"two files want the path {output.path}")
            if isinstance(output, Page):
                self.pages[output.path] = output
            else:
                self.attachments[output.path] = output.text
        self.pages[addresses.METHODS] = methods_page()
        self.pages[addresses.SEARCH] = search_page(list(self.pages.values()))
        self.renderer = Renderer(self.pages, theme.own_templates)
        self._policy = policy
        self._bodies: dict[str, Body] = {}

    def body(self, path: str) -> Body:
        if path not in self._bodies:
            self._bodies[path] = self.renderer.body(self.pages[path])
        return self._bodies[path]

    def file(self, path: str) -> bytes | None:
        """The bytes of one file, or None if there is no such file. A page is rendered without the others."""
        if path in self.pages:
            return self._published(self._page(path))
        static = (
            self.theme.published.get(path.removeprefix("static/")) if path.startswith("static/") else None
        )
        return self.files.get(path) if static is None else static

    @cached_property
    def files(self) -> dict[str, bytes]:
        texts = {path: self._page(path) for path in self.pages} | self.attachments
        for body in self._bodies.values():
            texts |= data_files(body.page, self.results.publishable)
            texts |= {path: table_csv(table) for path, table in body.tables.items()}
        texts[f"static/{INDEX_SCRIPT}"] = search_index(map(self.body, self.pages), self.results)
        texts |= {NOT_FOUND: self.not_found(), "results.json": self.results.json(), ".nojekyll": ""}
        static = {f"static/{name}": data for name, data in self.theme.published.items()}
        return static | {path: self._published(text) for path, text in texts.items()}

    def broken_links(self) -> list[tuple[str, str]]:
        return list(broken_links({path: self.body(path).html for path in self.pages}, self.files))

    def not_found(self, root: str | None = None) -> str:
        """The 404 page. Hosts serve it at any depth, so it is self-contained and its links are absolute.

        If the site's root path is unknown, the links start at `/`, and a script corrects them in the browser.
        """
        root = root or urlsplit(self.results.site.base_url or "").path
        lead, scripts = "There is no page at this address.", () if root else (ROOT_SCRIPT,)
        page = Page(
            NOT_FOUND, "site/not_found.html", "Page not found", {"root": root or "/"}, lead, scripts=scripts
        )
        return self_contained(self.renderer, self.theme, self.results, page.title, [self.renderer.body(page)])

    def _published(self, text: str) -> bytes:
        return self.results.publishable(text).encode(errors="replace")

    def _page(self, path: str) -> str:
        body = self.body(path)
        return self.renderer.render(
            "layout.html",
            path,
            page=body.page,
            body=body.html,
            sections=body.sections,
            root="../" * path.count("/"),
            site=self.results.site,
            content_hash=self.results.content_hash,
            private=self.results.private,
            navigation=[link for link in _NAVIGATION if link.path in self.pages],
            styles=self.theme.linked_styles,
            scripts=["site.js", *body.page.scripts],
            policy=self._policy,
        )


def _outputs(results: Results) -> Iterator[Page | File]:
    """The site's pages and files, in the order in which a one-file report shows them."""
    yield home_page(results)
    yield leaderboard_page(results.leaderboard)
    yield studies_page(results)
    for study in results.studies:
        yield from kinds.study_pages(study)
    for rubric in results.rubrics.values():
        yield from rubrics.pages(rubric)
    yield from proposals.pages(results.proposals)
    yield from auditor_pages(results)
    for page in results.pages:
        context = {"markdown": page.markdown}
        yield Page(addresses.free_page(page.id), "site/prose.html", page.title, context, page.description)
