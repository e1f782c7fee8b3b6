"""The part of a drill that raters may see.

The worksheet page, the blank CSV and the prompt are made from this alone, so they cannot leak an answer.
"""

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
    """A candidate as raters see it: without its scores, its short name or the notes on its unknown fields."""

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
        """The worksheet as JSON for a live auditor.

        It is part of the request hash, so changing its layout makes every recorded attempt stale.
        """
        rules = self.rules
        return {
            "description": self.description,
            "scope": self.scope,
            "scores": {
                name: {
                    "name": self.score_names[name],
                    "weight": weight,
                    "informed_by": [d.name for d in self.dimensions.values() if d.informs == name],
                }
                for name, weight in zip(SCORES, rules.weights, strict=True)
            },
            "baseline": rules.baseline,
            "largest_gap": {"STRONG_AGREE": rules.edges[0], "AGREE": rules.edges[1]},
            "candidates": [
                {
                    "id": question.id,
                    "title": question.title,
                    "content": question.content,
                    "verified": question.verified,
                    "unmeasured": list(question.unmeasured),
                }
                for question in self.questions
            ],
        }


def make_worksheet(definition: DrillFile, solution: Solution) -> Worksheet:
    unmeasured = {
        candidate.id: tuple(field.name for field in candidate.unknowns) for candidate in definition.candidates
    }
    return Worksheet(
        definition.description,
        definition.scope_guardrail,
        solution.rules,
        {name: getattr(definition.score_names, name) for name in SCORES},
        definition.used_dimensions,
        tuple(
            Question(
                candidate.id, candidate.title, candidate.content, candidate.verified, unmeasured[candidate.id]
            )
            for candidate in _order(solution)
        ),
    )


def _order(solution: Solution) -> list[ScoredCandidate]:
    """Shuffle the candidates reproducibly, so that their order does not reveal the ranking.

    Authors tend to list the best candidate first. A shuffle that happens to equal the ranking is rejected,
    except with only two candidates, where the order would then always be the ranking reversed.
    """
    orders = (_shuffled(solution.candidates, salt) for salt in range(_SHUFFLES))
    if len(solution.candidates) < 3:
        return next(orders)
    ranked = list(solution.ranked)
    # If all candidates are in one family, the file's order is the only one allowed.
    return next((order for order in orders if order != ranked), list(solution.candidates))


def _shuffled(candidates: Sequence[ScoredCandidate], salt: int) -> list[ScoredCandidate]:
    """Sort the candidates by a salted hash of their ids, keeping each duplicate after its original.

    Raters flag the later of two similar candidates, which must be the same one as in the file.
    """
    for index, candidate in enumerate(candidates):
        # The original could be any earlier candidate, so all of them stay before this one.
        if candidate.duplicate and candidate.duplicate.original is None:
            return [
                *_shuffled(candidates[:index], salt),
                candidate,
                *_shuffled(candidates[index + 1 :], salt),
            ]
    slots = sorted(
        candidates, key=lambda candidate: hashlib.blake2b(f"{salt} {candidate.id}".encode()).digest()
    )
    members = {
        candidate.family: iter([m for m in candidates if m.family == candidate.family])
        for candidate in candidates
    }
    return [next(members[slot.family]) for slot in slots]
