"""The search page and its index. The index is built from rendered pages, so it has only published text."""

import html
import json
import re
from collections.abc import Callable, Iterable

from site_builder.site import addresses
from site_builder.site.page import Page
from site_builder.site.renderer import Body

INDEX_SCRIPT = "search-index.js"

_TAG = re.compile(r"<[^>]*>")
_MAX_CHARACTERS = 30_000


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


def search_index(bodies: Iterable[Body], publishable: Callable[[str], str]) -> str:
    """The index as a script, because a page opened from disk is not allowed to fetch JSON."""
    entries = [
        {
            "path": body.page.path,
            "title": publishable(body.page.title),
            "kind": publishable(
                " · ".join([_kind(body.page), *(link.text for link in body.page.parents[1:])])
            ),
            "lead": publishable(body.page.lead),
            "words": _words(publishable(f"{body.page.lead} {html.unescape(_TAG.sub(' ', body.html))}")),
        }
        for body in bodies
        if body.page.path != addresses.SEARCH
    ]
    # With every < escaped, the index stays inert even where somebody pastes it into a page.
    return f"window.searchIndex = {json.dumps(entries, indent=0)};\n".replace("<", "\\u003c")


def _kind(page: Page) -> str:
    return page.kicker or "Site"


def _words(text: str) -> str:
    return " ".join(dict.fromkeys(text.lower().split()))[:_MAX_CHARACTERS]
