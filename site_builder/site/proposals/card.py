"""The page of one proposal."""

from site_builder.core.phrasing import listed, percent
from site_builder.site import addresses
from site_builder.site.page import PROPOSALS, Page
from site_builder.site.proposals.index import FILES
from site_builder.site.proposals.pipeline import next_move, steps
from site_builder.site.proposals.trial import trial_context
from site_builder.studies.proposals import ProposalResult
from site_builder.studies.proposals.front_matter import TOP_SCORE
from site_builder.studies.proposals.related import Relation


def card_page(proposal: ProposalResult) -> Page:
    context = {
        "proposal": proposal,
        "steps": steps(proposal),
        "next_move": next_move(proposal),
        "self_total": sum(score for _, score in proposal.self_score),
        "filter_scores": dict(proposal.filter_scores),
        "filter_total": sum(score for _, score in proposal.filter_scores),
        "top_score": TOP_SCORE,
        "has_reasons": any(move.remarks for move in proposal.history),
        "has_costs": any(move.spend for move in proposal.history),
        "related": [(r.title, addresses.proposal_page(r.id), _relation(r)) for r in proposal.related],
        "files": FILES if any(other.files for other in proposal.related) else None,
        "trial": proposal.trial and trial_context(proposal.trial),
    }
    path = addresses.proposal_page(proposal.id)
    return Page(
        path, "proposals/page.html", proposal.title, context, proposal.conclusion, "Proposal", (PROPOSALS,)
    )


def _relation(other: Relation) -> str:
    said = [other.status]
    if other.overlap:
        said.append(f"a near-duplicate, with {percent(other.overlap)} of their words in common")
    if other.files:
        said.append(f"also targets {listed(other.files)}")
    return "; ".join(said)
