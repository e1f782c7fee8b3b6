"""Evaluates cards for publication: their status, related cards and trial results."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.core.phrasing import listed
from site_builder.core.problems import Problems
from site_builder.studies.proposals.cards import Card, CardBody
from site_builder.studies.proposals.front_matter import CardEvidence
from site_builder.studies.proposals.history import Move
from site_builder.studies.proposals.related import Relation, relations, target_files
from site_builder.studies.proposals.trials import TrialResult, TrialRunner
from site_builder.studies.summary import Check


@dataclass(frozen=True)
class ProposalResult:
    """The publishable result of a card. `history` is newest first.

    If the card's trial is on an unpublished study, `withheld` is true, `trial` is None, and `gate` is shown
    only in the terminal. `reviewed` is whether the card has a review or is waiting for one.
    """

    id: str
    title: str
    kind: str
    status: str
    disposition: str
    date: dt.date
    reversibility: str | None
    effort: str | None
    source: str | None
    body: CardBody
    target_files: tuple[str, ...]
    evidence: tuple[CardEvidence, ...]
    self_score: tuple[tuple[str, int], ...]
    history: tuple[Move, ...]
    review_note: str
    related: tuple[Relation, ...]
    trial: TrialResult | None
    withheld: bool
    reviewed: bool = True
    gate: Check | None = None

    @property
    def filter_scores(self) -> tuple[tuple[str, int], ...]:
        """The (axis, score) pairs from the most recent recorded filter step of the card's review."""
        return next((move.scores for move in self.history if move.scores), ())

    @property
    def conclusion(self) -> str:
        if self.trial is None:
            return self.disposition
        if not self.reviewed:
            return f"On trial, {self.trial.finding}."
        return f"{self.disposition.removesuffix('.')}; on trial, {self.trial.finding}."

    def document(self) -> dict[str, Any]:
        """The card's entry in `results.json`."""
        trial = self.trial and {"falsifier": self.trial.falsifier, "effect": self.trial.effect}
        return {"status": self.status, "trial": trial}


def evaluate(
    cards: Sequence[Card], studies: Mapping[str, Any], warnings: Problems | None = None
) -> list[ProposalResult]:
    """Run each card's trial and find its related cards. The errors of all trials are raised together.

    `studies` maps keys such as `scorings/ideas` to loaded studies.
    """
    problems, runner, results = Problems(), TrialRunner(studies, warnings or Problems()), []
    for card, related in zip(cards, relations(cards), strict=True):
        with problems.collect():
            trial = runner.run(card.trial) if card.trial else None
            withheld = card.trial is not None and studies[card.trial.study].publish == "none"
            results.append(_result(card, related, trial, withheld))
    problems.raise_errors()
    return results


def _gate(card: Card, trial: TrialResult | None) -> Check | None:
    """The `Check` for a trial with `gate: true`, or None. It is unsettled if there is too little data."""
    if trial is None or card.trial is None or card.trial.gate is None:
        return None
    fired = listed(f"“{finding.says}”" for finding in trial.falsifiers if finding.holds)
    detail = f"it is falsified: {fired}" if fired else trial.finding
    says = f"The trial of “{card.front.title}” is not falsified"
    return Check(says, not fired, detail, card.trial.gate, unsettled=trial.falsifier == "not_enough_data")


def _result(
    card: Card, related: tuple[Relation, ...], trial: TrialResult | None, withheld: bool
) -> ProposalResult:
    front = card.front
    reviewed = bool(front.history or card.review_requests)
    return ProposalResult(
        card.id,
        front.title,
        front.kind.upper(),
        card.stage.status,
        card.stage.disposition if reviewed else "Proposed.",
        card.history[0].day,
        front.reversibility,
        front.effort,
        front.source,
        card.body,
        target_files(card),
        front.evidence,
        tuple(front.self_score or ()),
        card.history[::-1],
        card.review_note,
        related,
        None if withheld else trial,
        withheld,
        reviewed,
        _gate(card, trial),
    )
