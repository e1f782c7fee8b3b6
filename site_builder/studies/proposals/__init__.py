"""Proposal cards: their history, their review by live judges, and their trials on recorded judgments."""

from site_builder.studies.proposals.cards import Card, load
from site_builder.studies.proposals.results import ProposalResult, evaluate
from site_builder.studies.proposals.reviews import Reviews, ReviewSettings, read_reviews
from site_builder.studies.proposals.trials import trial_requests

__all__ = [
    "Card",
    "ProposalResult",
    "ReviewSettings",
    "Reviews",
    "evaluate",
    "load",
    "read_reviews",
    "trial_requests",
]
