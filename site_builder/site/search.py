"""The search page and its index, which is built from rendered pages and results: only published text."""

import html
import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from site_builder.project.results import Results
from site_builder.site import addresses
from site_builder.site.leaderboard import study_path
from site_builder.site.page import Page
from site_builder.site.renderer import Body
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.scorings import ScoringResult

INDEX_SCRIPT = "search-index.js"

_TAG = re.compile(r"<[^>]*>")
_METHOD = re.compile(r'<h[23] id="([^"]+)">(.*?)</h[23]>(.*?)(?=<h[23] id=|\Z)', re.DOTALL)
_LEAD_LENGTH = 160


class _Entry(NamedTuple):
    path: str
    title: str
    kind: str
    lead: str
    text: str


def search_page(pages: Iterable[Page]) -> Page:
    groups: dict[str, list[Page]] = {}
    for page in pages:
        groups.setdefault(_kind(page), []).append(page)
    context = {"groups": list(groups.items())}
    lead = "Type in the search box to look through every page, or pick one here."
    return Page(
        addresses.SEARCH,
        "site/search.html",
        "Search",
        context,
        lead,
        scripts=(INDEX_SCRIPT,),
        in_report=False,
    )


def search_index(bodies: Iterable[Body], results: Results) -> str:
    """The index as a script, because a page opened from disk is not allowed to fetch JSON."""
    bodies = [body for body in bodies if body.page.path != addresses.SEARCH]
    aliases = {addresses.proposal_page(proposal.id): proposal.id for proposal in results.proposals}
    aliases |= {addresses.rubric_page(key): key for key in results.rubrics}
    aliases |= {addresses.auditor_page(key): key for key in results.leaderboard.entrants_by_id}
    aliases |= {study_path(study.summary): study.summary.id for study in results.studies}
    publishable = results.publishable
    entries = [entry for body in bodies for entry in _entries(body)]
    pages = [
        {
            "path": entry.path,
            "title": publishable(entry.title),
            "id": publishable(aliases.get(entry.path, "")),
            "kind": publishable(entry.kind),
            "lead": publishable(entry.lead),
        }
        for entry in entries
    ]
    items = [
        {"path": path, "title": publishable(title), "ids": publishable("\n".join(ids))}
        for path, title, ids in _items(results, {body.page.path for body in bodies})
    ]
    words = _postings(publishable(f"{entry.lead} {entry.text}") for entry in entries)
    index = json.dumps({"pages": pages, "words": words, "items": items}, separators=(",", ":"))
    # With every < escaped, the index stays inert even where somebody pastes it into a page.
    return f"window.searchIndex = {index};\n".replace("<", "\\u003c")


def _postings(texts: Iterable[str]) -> list[tuple[str, list[int]]]:
    """An inverted index: each word with the indexes of the texts that contain it, delta-encoded."""
    holders = defaultdict(list)
    for number, text in enumerate(texts):
        for word in dict.fromkeys(text.lower().split()):
            holders[word].append(number)
    return [(word, [b - a for a, b in pairwise([0, *numbers])]) for word, numbers in holders.items()]


def _entries(body: Body) -> Iterator[_Entry]:
    """Yield a page's entry in the search index. The methods page also gets an entry per heading."""
    page = body.page
    if page.path != addresses.METHODS:
        kind = " · ".join([_kind(page), *(link.text for link in page.parents[1:])])
        yield _Entry(page.path, page.title, kind, page.lead or page.description, _text(body.html))
        return
    yield _Entry(page.path, page.title, _kind(page), page.lead, "")
    for name, title, section in _METHOD.findall(body.html):
        text = _text(section)
        opening = textwrap.shorten(Markup(section).striptags(), _LEAD_LENGTH, placeholder="…")
        yield _Entry(f"{page.path}#{name}", _text(title), "Method", opening, text)


def _items(results: Results, paths: Container[str]) -> Iterator[tuple[str, str, Sequence[str]]]:
    """Yield (page path, title, item ids) for each ensemble and scoring, whose pages list only some items.

    A criterion is skipped if it has the same items as the previous criterion of its study.
    """
    before = None
    for study in results.studies:
        summary = study.summary
        if isinstance(study, EnsembleResult):
            ids, page = list(study.votes.items), "items.html"
        elif isinstance(study, ScoringResult):
            ids, page = [candidate.id for candidate in study.candidates], "ranking.html"
        else:
            continue
        if before != (summary.folder, ids):
            path = addresses.study_page(summary.kind, summary.id, page)
            yield path if path in paths else study_path(summary), summary.title, ids
        before = summary.folder, ids


def _kind(page: Page) -> str:
    return page.kicker or "Site"


def _text(markup: str) -> str:
    return html.unescape(_TAG.sub(" ", markup))
