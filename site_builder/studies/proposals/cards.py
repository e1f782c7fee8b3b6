"""Reads one proposal card."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from site_builder.core.documents import read_front_matter, validate
from site_builder.core.problems import Problems
from site_builder.records import Request
from site_builder.studies.proposals.body import Body, read_body
from site_builder.studies.proposals.front_matter import FrontMatter
from site_builder.studies.proposals.history import (
    Move,
    Placed,
    Stage,
    check_after_records,
    stage_after,
    written_moves,
)
from site_builder.studies.proposals.reviews import Review, Reviews
from site_builder.studies.proposals.trials import Trial, read_trial
from site_builder.studies.summary import Context


@dataclass(frozen=True)
class Card:
    """`history` is oldest first, with the recorded moves in their place."""

    id: str
    front: FrontMatter
    body: Body
    history: tuple[Move, ...]
    stage: Stage
    review_note: str
    review_requests: tuple[Request, ...]
    trial: Trial | None


def load(path: Path, context: Context, reviews: Reviews) -> Card:
    document, text, start = read_front_matter(path, context.problems)
    problems, trial = Problems(), None
    body = read_body(text, start, problems)
    with problems.collect():
        if isinstance(document.value, dict) and isinstance(document.value.get("trial"), dict):
            trial = read_trial(document.part("trial"), context.auditors)
    with problems.collect():
        front = validate(FrontMatter, document)
        genesis, *later = written_moves(front, document, context.auditors)
        review = _review(path.stem, _proposal(front, body), later, reviews)
        if review.moves and later:
            check_after_records(later[0], review.moves[-1])
        moves = [genesis, *((move, genesis[1]) for move in review.moves), *later]
        stage = stage_after(moves)
    problems.raise_errors()
    history = tuple(move for move, _ in moves)
    return Card(path.stem, front, body, history, stage, review.note, review.requests, trial)


def _review(card_id: str, proposal: dict[str, Any], later: Sequence[Placed], reviews: Reviews) -> Review:
    """Recorded moves stand between the proposal and a person's review, unless the card lists its own."""
    if not later:
        return reviews.of(card_id, proposal)
    return reviews.behind(card_id, proposal) if later[0][0].name == "review" else Review()


def _proposal(front: FrontMatter, body: Body) -> dict[str, Any]:
    """What reviewers see. The proposer's own scores would only anchor them."""
    shown = {
        "title": front.title,
        "kind": front.kind,
        "change": body.change,
        "target_files": list(front.target_files),
        "expected_effect": body.effect,
        "falsifier": body.falsifier,
        "evidence": [entry.text for entry in front.evidence],
        "reversibility": front.reversibility,
        "effort": front.effort,
    }
    return {name: value for name, value in shown.items() if value}
