"""What the ties were about, and whose word they follow when the first in the list decides."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from site_builder.auditors import Identity
from site_builder.studies.ensembles.deciding import Decision, TieRule


@dataclass(frozen=True)
class Ties:
    """`on_verdict` of the ties are between different verdicts, and the rest only between failure modes.

    `settled` were decided by the rule and `ruled` by people. `without_quorum` items had too few usable
    votes. `first` counts, for each judge, the ties in which it is the first listed among the leaders.
    """

    rule: TieRule
    count: int
    on_verdict: int
    settled: int
    ruled: int
    without_quorum: int
    first: tuple[tuple[Identity, int], ...]

    @property
    def on_modes(self) -> int:
        return self.count - self.on_verdict

    @property
    def first_families(self) -> list[tuple[str, int]]:
        """`first` by family, the most first. A judge of no known family stands under its own name."""
        wins: dict[str, int] = {}
        for judge, count in self.first:
            name = f"the {judge.family} family" if judge.family else judge.name
            wins[name] = wins.get(name, 0) + count
        return sorted(wins.items(), key=lambda entry: -entry[1])


def ties_of(decision: Decision, after_rulings: Decision, rule: TieRule) -> Ties:
    ballots, votes = decision.ballots, decision.tied_votes
    _, first, tie = np.unique(ballots.item[votes], return_index=True, return_inverse=True)
    other_verdict = ballots.verdict[votes] != ballots.verdict[votes[first]][tie]
    wins = np.bincount(ballots.judge[votes[first]]).tolist()
    return Ties(
        rule,
        count=len(first),
        on_verdict=len(np.unique(tie[other_verdict])),
        settled=int((decision.tie & ~decision.unresolved).sum()),
        ruled=int((decision.unresolved & ~after_rulings.unresolved).sum()),
        without_quorum=int((decision.unresolved & ~decision.tie).sum()),
        first=tuple((ballots.judges[judge], count) for judge, count in enumerate(wins) if count),
    )
