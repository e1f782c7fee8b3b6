"""Evaluates cards for publication: their status, related cards and trial results."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.core.problems import Problems
from site_builder.studies.proposals.cards import Card, CardBody
from site_builder.studies.proposals.front_matter import CardEvidence
from site_builder.studies.proposals.history import Move
from site_builder.studies.proposals.related import Relation, relations, target_files
from site_builder.studies.proposals.trials import TrialResult, TrialRunner


@dataclass(frozen=True)
class ProposalResult:
    """The publishable result of a card. `history` is newest first.

    If the card's trial is on an unpublished study, `withheld` is true and `trial` is None.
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

    @property
    def conclusion(self) -> str:
        if self.trial is None:
            return self.disposition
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
            results.append(_result(card, related, runner.run(card.trial) if card.trial else None))
    problems.raise_errors()
    return results


def _result(card: Card, related: tuple[Relation, ...], trial: TrialResult | None) -> ProposalResult:
    front = card.front
    return ProposalResult(
        card.id,
        front.title,
        front.kind.upper(),
        card.stage.status,
        card.stage.disposition,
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
        trial,
        withheld=card.trial is not None and trial is None,
    )
