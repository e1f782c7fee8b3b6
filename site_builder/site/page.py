"""Pages, files and fragments: what each kind of study gives the renderer."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from site_builder.project.kinds import KINDS
from site_builder.site import addresses
from site_builder.studies.summary import Summary


@dataclass(frozen=True)
class Link:
    text: str
    path: str


STUDIES = Link("Studies", addresses.STUDIES)
PROPOSALS = Link("Proposals", addresses.PROPOSALS)
LEADERBOARD = Link("Leaderboard", addresses.LEADERBOARD)


class PageData(Protocol):
    """Data that a page's script loads in chunks."""

    def chunks(self, publishable: Callable[[str], str]) -> Iterator[tuple[str, Any]]:
        """Yield each chunk's name and JSON value, the most important first.

        All user text must go through `publishable`, the privacy filter.
        """


@dataclass(frozen=True)
class Page:
    """A page to render: its site path, its body's template, and that template's context.

    `lead` is the conclusion that opens the page, and `kicker` is the label above its title. `parents` are
    the breadcrumbs between the home page and this one. `scripts` are files in `static/`. Set `in_report` to
    false to leave a tool or detail page out of one-file reports.

    Pages that share `tabs` show the same `heading` above them. Search results show `description` if there is
    no `lead`.
    """

    path: str
    template: str
    title: str
    context: Mapping[str, Any] = field(default_factory=dict)
    lead: str = ""
    kicker: str = ""
    parents: tuple[Link, ...] = ()
    scripts: tuple[str, ...] = ()
    in_report: bool = True
    heading: str = ""
    tabs: tuple[Link, ...] = ()
    description: str = ""
    data: PageData | None = None


@dataclass(frozen=True)
class File:
    """A text file of the site that is not a page, such as a badge."""

    path: str
    text: str


@dataclass(frozen=True)
class Fragment:
    """A section to include in another page, which supplies its `h2` heading."""

    template: str
    context: Mapping[str, Any] = field(default_factory=dict)


def front_page(summary: Summary, template: str, context: Mapping[str, Any], lead: str | None = None) -> Page:
    """A study's main page. It opens with `lead`, or by default with the study's conclusion."""
    path = addresses.study_page(summary.kind, summary.id)
    opening = summary.conclusion if lead is None else lead
    return Page(path, template, summary.title, context, opening, KINDS[summary.kind].title, (STUDIES,))


def breadcrumbs(summary: Summary) -> tuple[Link, ...]:
    """The breadcrumbs (`Page.parents`) for a subpage of a study."""
    return STUDIES, Link(summary.title, addresses.study_page(summary.kind, summary.id))
