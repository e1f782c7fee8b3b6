"""The Jinja environment, and the functions that templates can call."""

from __future__ import annotations

import posixpath
import re
import traceback
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from html import unescape
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from site_builder.auditors import Identity
from site_builder.core import phrasing
from site_builder.core.bundled import bundled
from site_builder.core.problems import ContentError, Location
from site_builder.site import addresses, cells
from site_builder.site.page import Fragment, Page
from site_builder.site.prose import prose
from site_builder.site.table import Table
from site_builder.site.table_html import RowWriter, interval_plot, status

_SECTION = re.compile(r'<h2 id="([^"]+)"[^>]*>(.*?)</h2>', re.DOTALL)
_PHRASING = (
    "figure",
    "number",
    "percent",
    "interval",
    "percent_interval",
    "dollars",
    "spent",
    "counted",
    "listed",
)


@dataclass(frozen=True)
class Body:
    """A page's HTML without the layout, and its downloadable tables, keyed by the path of their CSV."""

    page: Page
    html: Markup
    tables: dict[str, Table]

    @property
    def sections(self) -> list[tuple[str, str]]:
        """The id and the text of each `h2`."""
        return [(unescape(name), _plain(text)) for name, text in _SECTION.findall(self.html)]


@lru_cache(maxsize=1024)
def _plain(heading: str) -> str:
    return Markup(heading).striptags()


@dataclass
class _CurrentPage:
    """The page being rendered: links are made relative to `path`, and its tables are collected."""

    path: str = addresses.HOME
    has_tabs: bool = False
    tables: dict[str, Table] = field(default_factory=dict)


class Renderer:
    """Renders templates, preferring a project's `own_templates` to the bundled ones.

    `pages` are the paths that exist. A link to any other page, such as an unpublished study, becomes plain
    text.
    """

    def __init__(self, pages: Container[str], own_templates: Path | None = None) -> None:
        self._pages = pages
        self._own_templates = own_templates
        self._current = _CurrentPage()
        self._rows = RowWriter(self._link)
        folders = [folder for folder in (own_templates, bundled("templates")) if folder]
        # The sandbox checks every attribute, which the bundled templates alone do not need.
        environment = SandboxedEnvironment if own_templates else Environment
        self._environment = environment(
            loader=FileSystemLoader(folders, encoding="utf-8-sig"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            # Jinja's optimizer costs more time than it saves in a single build.
            optimized=False,
        )
        self._environment.filters.update({name: getattr(phrasing, name) for name in _PHRASING})
        self._environment.tests["page"] = self._has_page
        self._environment.globals.update(self._template_globals())

    def body(self, page: Page) -> Body:
        self._current = _CurrentPage(page.path, bool(page.tabs))
        with self._template_errors():
            html = self._fragment(Fragment(page.template, {"page": page, **page.context}))
            if page.tabs:
                html = self._macro("article", "tabs", page) + html
        return Body(page, html, self._current.tables)

    def render(self, template: str, path: str, /, **context: Any) -> str:
        """Render a template as a complete file, with links relative to `path`."""
        self._current = _CurrentPage(path)
        with self._template_errors():
            return self._environment.get_template(template).render(context) + "\n"

    @contextmanager
    def _template_errors(self) -> Iterator[None]:
        """Report an error in a project's own template as bad input. One in a bundled template is a bug."""
        try:
            yield
        except Exception as error:
            # Jinja puts the templates' own files and lines into the traceback.
            for frame in reversed(traceback.extract_tb(error.__traceback__)):
                if self._own_templates and Path(frame.filename).is_relative_to(self._own_templates):
                    location = Location.of(Path(frame.filename), frame.lineno or 1)
                    message = f"the template fails ({getattr(error, 'message', None) or error})"
                    raise ContentError.at(location, message, "mend it, or remove it") from None
            raise

    def _template_globals(self) -> dict[str, Callable[..., Any]]:
        return {
            **{name: partial(self._macro, "tables", name) for name in ("table", "download", "filters")},
            "cell": self._rows.cell,
            "rows": self._rows.rows,
            "status": status,
            "auditor": self._auditor,
            "csv_url": self._csv_url,
            "fragment": self._fragment,
            "interval_plot": interval_plot,
            "link": self._link,
            "proposal_page": addresses.proposal_page,
            "prose": prose,
            "slug": addresses.slug,
            "term": self._term,
            "url": self._url,
            "zip": zip,
        }

    def _macro(self, part: str, name: str, *arguments: Any, **named: Any) -> Markup:
        module = self._environment.get_template(f"parts/{part}.html").module
        return Markup(getattr(module, name)(*arguments, **named))

    def _fragment(self, fragment: Fragment) -> Markup:
        return Markup(self._environment.get_template(fragment.template).render(fragment.context))

    def _url(self, path: str) -> str:
        return addresses.relative(self._current.path, path)

    def _has_page(self, path: str) -> bool:
        target = addresses.bare(path)
        return not target.endswith(".html") or target in self._pages

    def _link(self, text: str, path: str) -> Markup:
        if not self._has_page(path):
            return escape(text)
        return Markup(f'<a href="{escape(self._url(path))}">{escape(text)}</a>')

    def _term(self, slug: str, text: str) -> Markup:
        href = self._url(f"{addresses.METHODS}#{slug}")
        return Markup(f'<a class="term" href="{escape(href)}">{escape(text)}</a>')

    def _auditor(self, identity: Identity) -> Markup:
        return self._rows.cell(cells.auditor(identity))

    def _csv_url(self, table: Table) -> str:
        folder, name = posixpath.split(self._current.path.removesuffix(".html"))
        owns_folder = name == "index" or self._current.has_tabs
        path = posixpath.join(folder, f"{table.name}.csv" if owns_folder else f"{name}~{table.name}.csv")
        if self._current.tables.setdefault(path, table) is not table:
            raise ValueError(f"two tables on {self._current.path} are named {table.name}")
        return self._url(path)
