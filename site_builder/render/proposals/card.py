"""The page of one proposal."""

from site_builder.proposals import ProposalResult
from site_builder.proposals.front_matter import TOP_SCORE
from site_builder.render import addresses
from site_builder.render.page import PROPOSALS, Page
from site_builder.render.proposals.index import FILES
from site_builder.render.proposals.trial import trial_context


def card_page(proposal: ProposalResult) -> Page:
    filtered = next((move.scores for move in proposal.history if move.scores), ())
    context = {
        "proposal": proposal,
        "self_total": sum(score for _, score in proposal.self_score),
        "filter_scores": dict(filtered),
        "filter_total": sum(score for _, score in filtered),
        "top_score": TOP_SCORE,
        "has_reasons": any(move.remarks for move in proposal.history),
        "has_costs": any(move.spend for move in proposal.history),
        "related": [(other, addresses.proposal_page(other.id)) for other in proposal.related],
        "files": FILES if any(other.files for other in proposal.related) else None,
        "trial": proposal.trial and trial_context(proposal.trial),
    }
    path = addresses.proposal_page(proposal.id)
    return Page(
        path, "proposals/page.html", proposal.title, context, proposal.conclusion, "Proposal", (PROPOSALS,)
    )
