"""What a kind of study hands to the renderer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from site_builder.site import addresses
from site_builder.studies.summary import Summary

KIND_NAMES = {
    "ensembles": "Ensemble baseline",
    "suites": "Conformance suite",
    "drills": "Calibration drill",
    "scorings": "Repeated scoring",
}


@dataclass(frozen=True)
class Link:
    text: str
    path: str


STUDIES = Link("Studies", addresses.STUDIES)
PROPOSALS = Link("Proposals", addresses.PROPOSALS)
LEADERBOARD = Link("Leaderboard", addresses.LEADERBOARD)


@dataclass(frozen=True)
class Page:
    """`lead` is the conclusion that the page opens with, and `kicker` says what kind of page it is.

    `parents` are the breadcrumbs between the home page and this one. `scripts` are files in `static/`.
    A page that is a tool or a detail, and no part of a bound report, is not `in_report`.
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


@dataclass(frozen=True)
class File:
    """A text file beside the pages, such as a badge."""

    path: str
    text: str


@dataclass(frozen=True)
class Fragment:
    """A part of a page, under an `h2` that the page gives it."""

    template: str
    context: Mapping[str, Any] = field(default_factory=dict)


def front_page(summary: Summary, template: str, context: Mapping[str, Any], lead: str | None = None) -> Page:
    """A study's own page. It opens with the study's conclusion, unless `lead` says more."""
    path = addresses.study_page(summary.kind, summary.id)
    opening = summary.conclusion if lead is None else lead
    return Page(path, template, summary.title, context, opening, KIND_NAMES[summary.kind], (STUDIES,))


def below(summary: Summary) -> tuple[Link, ...]:
    """The `parents` of a page that belongs to a study."""
    return STUDIES, Link(summary.title, addresses.study_page(summary.kind, summary.id))
