"""The methods page, made from `docs/methods/` so that each method is written down once."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from markdown.extensions.toc import slugify_unicode

from site_builder.core.bundled import bundled
from site_builder.site import addresses
from site_builder.site.page import Page

_ORDER = (
    "agreement",
    "ensembles",
    "doubts",
    "decisions",
    "consensus",
    "scores",
    "systems",
    "bias",
    "change",
    "conformance",
    "drills",
    "scoring",
    "trials",
    "leaderboard",
)
_HEADING_OR_CODE = re.compile(r"^```.*?^```|^##? +([^\n]+)", re.MULTILINE | re.DOTALL)
_LINK_TO_TOPIC = re.compile(r"\]\(([\w-]+)\.md(#[^)]+)?\)")


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    markdown: str

    @property
    def definition(self) -> str:
        """The section's first paragraph, which defines its term."""
        return self.markdown.strip().partition("\n\n")[0]


def methods_page(only: Collection[str] | None = None) -> Page:
    """The methods page. For a report's appendix, `only` limits it to the terms with those ids."""
    topics = [
        (topic, [term for term in terms if only is None or term.id in only]) for topic, terms in _topics()
    ]
    context = {"topics": [(topic, terms) for topic, terms in topics if terms], "whole": only is None}
    lead = "What each figure means, how it is computed, and how far it can be trusted."
    return Page(addresses.METHODS, "site/methods.html", "Methods", context, lead)


def definitions_page(only: Collection[str]) -> Page:
    """The definitions of the terms with these ids, for the end of a printed report."""
    terms = sorted(
        (term for _, terms in _topics() for term in terms if term.id in only), key=lambda t: t.title
    )
    return Page(addresses.METHODS, "reports/definitions.html", "Definitions", {"terms": terms})


@cache
def _topics() -> list[tuple[Section, list[Section]]]:
    topics = []
    for name in _ORDER:
        path = bundled("docs") / "methods" / f"{name}.md"
        opening, *terms = _sections(path.read_text("utf-8"))
        topics.append((Section(f"about-{name}", opening.title, opening.markdown), terms))
    return topics


def _sections(text: str) -> list[Section]:
    text = _LINK_TO_TOPIC.sub(lambda link: f"]({link[2] or '#about-' + link[1]})", text)
    headings = [found for found in _HEADING_OR_CODE.finditer(text) if found[1]]
    ends = [*(heading.start() for heading in headings[1:]), len(text)]
    return [
        Section(slugify_unicode(heading[1], "-"), heading[1].replace("`", ""), text[heading.end() : end])
        for heading, end in zip(headings, ends, strict=True)
    ]
