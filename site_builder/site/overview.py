"""The layout that suites, drills and scorings share: an overview with a verdict, and tabs for the detail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from site_builder.site.addresses import study_page
from site_builder.site.briefs import brief_page
from site_builder.site.page import Link, Page, front_page
from site_builder.site.table import Table
from site_builder.studies.summary import Summary, Tone

OVERVIEW_ROWS = 8
NEXT_STEP = "What to do next"


def first_rows(table: Table) -> Table:
    """Limit a table to its first rows for an overview.

    If rows are cut, sorting is disabled, since sorting only the visible rows would mislead.
    """
    return replace(table, limit=OVERVIEW_ROWS, sortable=table.count <= OVERVIEW_ROWS)


@dataclass(frozen=True)
class Line:
    """One line of a verdict. A next step has a `link` to follow or a `command` to run."""

    question: str
    status: str
    tone: Tone
    text: str
    link: Link | None = None
    command: str = ""


@dataclass(frozen=True)
class Layout:
    """Builds a study's pages, whose templates share one `context`.

    `tabs` maps each tab's name to its file name. The tab's template has that name too, in the kind's folder.
    The brief shows `brief_table`, by default the standings.
    """

    summary: Summary
    verdict: Sequence[Line]
    tabs: Mapping[str, str]
    context: Mapping[str, Any]
    brief_table: Table | None = None

    def pages(self) -> list[Page]:
        summary, kind = self.summary, self.summary.kind
        front = self._page(f"{kind}/overview.html", paper=False)
        pages = {"Overview": replace(front, description=summary.conclusion)}
        for name, file in self.tabs.items():
            path, title = study_page(kind, summary.id, file), f"{summary.title}: {name}"
            pages[name] = replace(
                front, path=path, template=f"{kind}/{file}", title=title, heading=summary.title
            )
        tabs = tuple(Link(name, page.path) for name, page in pages.items())
        return [replace(page, tabs=tabs) for page in pages.values()]

    def printed_pages(self, *, brief: bool) -> list[Page]:
        """The brief and, unless `brief` is set, one long page with the overview followed by every tab."""
        path = study_page(self.summary.kind, self.summary.id, "report.html")
        title = f"{self.summary.title} (in full)"
        whole = replace(self._page("reports/tabs.html", paper=True), path=path, title=title)
        short = brief_page([self.summary], self.brief_table)
        short = replace(short, context={**short.context, "verdict": self.verdict, "paper": True}, lead="")
        return [short, *[whole] * (not brief)]

    def _page(self, template: str, *, paper: bool) -> Page:
        folder = study_page(self.summary.kind, self.summary.id, "")
        context = {"verdict": self.verdict, "tabs": self.tabs, "folder": folder, "paper": paper}
        return front_page(self.summary, template, {**self.context, **context}, lead="")
