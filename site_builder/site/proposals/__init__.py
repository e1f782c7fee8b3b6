"""The index of proposals, and a page for each card."""

from collections.abc import Iterator, Sequence

from site_builder.site.page import Page
from site_builder.site.proposals.card import card_page
from site_builder.site.proposals.index import files_page, index_pages
from site_builder.studies.proposals import ProposalResult


def pages(results: Sequence[ProposalResult]) -> Iterator[Page]:
    """All proposal pages, with the newest card first. A project without proposals has none."""
    if not results:
        return
    newest = sorted(results, key=lambda proposal: proposal.history[-1].when, reverse=True)
    yield from index_pages(newest)
    yield from map(card_page, newest)
    if any(proposal.target_files for proposal in newest):
        yield files_page(newest)
