"""The words behind the figures: each item's text, and each judge's label and rationale."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from site_builder.auditors import Identity
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.scale import NONE
from site_builder.tables import Column


@dataclass(frozen=True)
class Cast:
    """One judge's vote. A failed vote has no label."""

    judge: Identity
    label: str | None
    rationale: str


@dataclass(frozen=True)
class ItemVotes:
    id: str
    text: Mapping[str, str]
    truth: str | None
    votes: tuple[Cast, ...]


@dataclass(frozen=True, eq=False)
class Evidence:
    """`rationales` has an entry a vote of `ballots`, and each of `texts` an entry an item.

    A study that publishes only its figures has neither.
    """

    ballots: Ballots
    rationales: Column | None = None
    texts: Mapping[str, Column] = field(default_factory=dict)

    def rationale(self, vote: int) -> str:
        return self.rationales[vote] if self.rationales else ""

    def text(self, item: int) -> dict[str, str]:
        return {name: column[item] for name, column in self.texts.items() if column[item]}

    def label(self, joint: int) -> str | None:
        return None if joint == NONE else self.ballots.scale.name(joint)

    def items(self, items: Sequence[int]) -> list[ItemVotes]:
        """Several items, in one pass over the votes."""
        ballots = self.ballots
        wanted = np.zeros(len(ballots.items), dtype=bool)
        wanted[list(items)] = True
        votes: dict[int, list[Cast]] = {int(item): [] for item in items}
        for vote in np.flatnonzero(wanted[ballots.item]).tolist():
            judge, label = ballots.judges[ballots.judge[vote]], self.label(ballots.label[vote])
            votes[int(ballots.item[vote])].append(Cast(judge, label, self.rationale(vote)))
        return [
            ItemVotes(ballots.items[item], self.text(item), self.label(ballots.truth[item]), tuple(cast))
            for item, cast in votes.items()
        ]
