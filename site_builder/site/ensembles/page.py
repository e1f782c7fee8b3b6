"""An ensemble's pages: its overview, and the detail behind tabs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from site_builder.site.addresses import study_page
from site_builder.site.ensembles import review
from site_builder.site.ensembles.counts import counts_page
from site_builder.site.ensembles.explorer import Explorer
from site_builder.site.ensembles.item_sets import ITEMS_PAGE, change_sets, panel_sets, policy_sets
from site_builder.site.ensembles.overview import overview
from site_builder.site.ensembles.policies import linked_policies
from site_builder.site.ensembles.sections import Context, Sections, acceptance_table
from site_builder.site.page import File, Link, Page, front_page
from site_builder.studies.ensembles import CountsResult, EnsembleResult


def pages(result: EnsembleResult | CountsResult) -> Iterator[Page | File]:
    """Yield the overview, each tab that applies to this study, and the review page if there is one."""
    if isinstance(result, CountsResult):
        yield counts_page(result, acceptance_table(result))
        return
    summary, sections = result.summary, Sections(result)
    front = front_page(summary, "ensembles/overview.html", sections.common | overview(result), lead="")

    def tab(name: str, file: str, context: Context) -> tuple[str, Page]:
        path, title = study_page(summary.kind, summary.id, file), f"{summary.title}: {name}"
        page = replace(front, path=path, template=f"ensembles/{file}", title=title, heading=summary.title)
        return name, replace(page, context=sections.common | context)

    tabs = dict(
        [
            ("Overview", replace(front, description=summary.conclusion)),
            *(tab(*each) for each in _tabs(sections)),
        ]
    )
    if items := tabs.get("Items"):
        tabs["Items"] = replace(items, scripts=("explorer.js",), data=items.context["explorer"])
    links = tuple(Link(name, page.path) for name, page in tabs.items()) if len(tabs) > 1 else ()
    yield from (replace(page, tabs=links) for page in tabs.values())
    yield from review.pages(result)


def _tabs(sections: Sections) -> Iterator[tuple[str, str, Context]]:
    """Yield each tab's (name, file name, context). The tab's template has the same file name."""
    result = sections.result
    if not result.votes.items:
        return
    if len(result.comparisons) > len(result.history.comparisons):
        yield "Change", "change.html", sections.change()
    yield "Judges", "judges.html", sections.judges()
    if (len(result.judges) > 1 or result.slices.largest) and not result.only_versions:
        yield "Agreement", "agreement.html", sections.agreement()
    sets = [
        *panel_sets(result),
        *change_sets(result),
        *(s for policy in linked_policies(result) for s in policy_sets(result, policy)),
    ]
    yield "Items", ITEMS_PAGE, sections.items(Explorer(result, sets))
    if len(result.votes.panel) > 1 and not result.only_versions:
        yield "Policies", "policies.html", sections.policies()
    if result.systems:
        yield "Systems", "systems.html", sections.systems()
    if len(result.history.dates) > 1:
        yield "History", "history.html", sections.history()
