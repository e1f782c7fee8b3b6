"""All that a rater may see of a drill. Pages, the blank CSV and prompts are made from this alone."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.studies.drills.definition import Dimension, DrillFile
from site_builder.studies.drills.rules import SCORES, Rules, ScoreName
from site_builder.studies.drills.solution import ScoredCandidate, Solution

_SHUFFLES = 20


@dataclass(frozen=True)
class Question:
    """A candidate without its scores, its nickname, or the drill's notes on its unknowns."""

    id: str
    title: str
    content: str | None
    verified: bool
    unmeasured: tuple[str, ...]


@dataclass(frozen=True)
class Worksheet:
    description: str | None
    scope: str | None
    rules: Rules
    score_names: Mapping[ScoreName, str]
    dimensions: Mapping[str, Dimension]
    questions: tuple[Question, ...]

    def document(self) -> dict[str, Any]:
        """What a live auditor is sent. A change here makes every recorded attempt stale."""
        rules = self.rules
        return {
            "description": self.description,
            "scope": self.scope,
            "scores": {
                name: {
                    "name": self.score_names[name],
                    "weight": weight,
                    "informed_by": [one.name for one in self.dimensions.values() if one.informs == name],
                }
                for name, weight in zip(SCORES, rules.weights, strict=True)
            },
            "baseline": rules.baseline,
            "largest_gap": {"STRONG_AGREE": rules.edges[0], "AGREE": rules.edges[1]},
            "candidates": [
                {
                    "id": one.id,
                    "title": one.title,
                    "content": one.content,
                    "verified": one.verified,
                    "unmeasured": list(one.unmeasured),
                }
                for one in self.questions
            ],
        }


def make_worksheet(definition: DrillFile, solution: Solution) -> Worksheet:
    unmeasured = {one.id: tuple(field.name for field in one.unknowns) for one in definition.candidates}
    return Worksheet(
        definition.description,
        definition.scope_guardrail,
        solution.rules,
        {name: getattr(definition.score_names, name) for name in SCORES},
        definition.used_dimensions,
        tuple(
            Question(one.id, one.title, one.content, one.verified, unmeasured[one.id])
            for one in _order(solution)
        ),
    )


def _order(solution: Solution) -> list[ScoredCandidate]:
    """Not the file's order, since authors tend to list the best first, and not the ranking by chance.

    Of two candidates, avoiding the ranking would show it, so their order is left to chance.
    """
    orders = (_shuffled(solution.candidates, salt) for salt in range(_SHUFFLES))
    if len(solution.candidates) < 3:
        return next(orders)
    ranked = list(solution.ranked)
    # Where all are one family there is only the file's order.
    return next((order for order in orders if order != ranked), list(solution.candidates))


def _shuffled(candidates: Sequence[ScoredCandidate], salt: int) -> list[ScoredCandidate]:
    """A family keeps its own order, so that "the later one" means the same on the sheet as in the file."""
    for place, one in enumerate(candidates):
        # Any earlier candidate may be the original that is not named.
        if one.duplicate and one.duplicate.original is None:
            return [*_shuffled(candidates[:place], salt), one, *_shuffled(candidates[place + 1 :], salt)]
    places = sorted(candidates, key=lambda one: hashlib.blake2b(f"{salt} {one.id}".encode()).digest())
    members = {one.family: iter([m for m in candidates if m.family == one.family]) for one in candidates}
    return [next(members[place.family]) for place in places]
