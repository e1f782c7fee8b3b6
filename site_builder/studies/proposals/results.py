"""Cards as they are published: with their status, their relations and the outcome of their trials."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.core.problems import Problems
from site_builder.studies.proposals.body import Body
from site_builder.studies.proposals.cards import Card
from site_builder.studies.proposals.front_matter import Evidence
from site_builder.studies.proposals.history import Move
from site_builder.studies.proposals.related import Relation, relations, targets_of
from site_builder.studies.proposals.trials import Court, TrialResult


@dataclass(frozen=True)
class ProposalResult:
    """`history` is newest first. A trial on an unpublished study is `withheld`, verdicts and all."""

    id: str
    title: str
    kind: str
    status: str
    disposition: str
    date: dt.date
    reversibility: str | None
    effort: str | None
    source: str | None
    body: Body
    target_files: tuple[str, ...]
    evidence: tuple[Evidence, ...]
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
        trial = self.trial and {"falsifier": self.trial.falsifier, "effect": self.trial.effect}
        return {"status": self.status, "trial": trial}


def evaluate(
    cards: Sequence[Card], studies: Mapping[str, Any], warnings: Problems | None = None
) -> list[ProposalResult]:
    """`studies` are the loaded ones by their keys. Every trial that cannot be held is raised together."""
    problems, court, results = Problems(), Court(studies, warnings or Problems()), []
    for card, related in zip(cards, relations(cards), strict=True):
        with problems.collect():
            results.append(_result(card, related, court.hold(card.trial) if card.trial else None))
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
        targets_of(card),
        front.evidence,
        tuple(front.self_score or ()),
        card.history[::-1],
        card.review_note,
        related,
        trial,
        withheld=card.trial is not None and trial is None,
    )
