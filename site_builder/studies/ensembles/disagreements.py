"""Where judges miss the truth or part from each other, the most telling cases first."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from site_builder.stats.arrays import Codes, Floats
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.deciding import Decision
from site_builder.studies.ensembles.scale import NONE, Mask


@dataclass(frozen=True, eq=False)
class Misses:
    ballots: Ballots

    @cached_property
    def right(self) -> Mask:
        """For each vote, whether it gives the truth."""
        return np.concatenate([self.ballots.right(judge) for judge in range(len(self.ballots.judges))])

    @cached_property
    def asked(self) -> Codes:
        """For each item, the number of judges asked."""
        return np.bincount(self.ballots.item, minlength=len(self.ballots.items))

    @cached_property
    def got_right(self) -> Codes:
        """For each item, the number of judges who gave the truth."""
        return np.bincount(self.ballots.item[self.right], minlength=len(self.ballots.items))

    def of(self, judge: int) -> Codes:
        """The places of a judge's misses, in the order of the items."""
        votes = self.ballots.of(judge)
        scored = self.ballots.truth[self.ballots.item[votes]] != NONE
        return np.flatnonzero(scored & ~self.right[votes]) + int(votes.start)

    def most_telling(self, judge: int, count: int) -> Codes:
        """Wrong verdicts before wrong failure modes and failed votes, and first those that others got right.

        On an ordered scale the farthest misses lead.
        """
        ballots, votes = self.ballots, self.of(judge)
        item, given = ballots.item[votes], ballots.verdict[votes]
        truth = ballots.true_verdict[item]
        gap = (
            np.abs(_positions(ballots)[given] - _positions(ballots)[truth])
            if ballots.scale.ordered
            else given != truth
        )
        order = np.lexsort((-self.got_right[item] / self.asked[item], -np.where(given == NONE, -1.0, gap)))
        return votes[order[:count]]


def most_disputed(decision: Decision) -> Codes:
    """The items on which the usable votes differ: the most evenly split first, or else the widest apart."""
    ballots, count = decision.ballots, len(decision.asked)
    votes = decision.stages[0] if len(decision.stages) == 1 else np.concatenate(decision.stages)
    votes = votes[ballots.label[votes] != NONE]
    item = ballots.item[votes]
    usable = np.bincount(item, minlength=count)
    disputed = np.flatnonzero(decision.support < usable)
    keys = [-usable[disputed], decision.support[disputed] / usable[disputed]]
    if ballots.scale.ordered:
        position = _positions(ballots)[ballots.verdict[votes]]
        mean = np.bincount(item, position, count) / np.maximum(usable, 1)
        spread = np.bincount(item, (position - mean[item]) ** 2, count)
        keys.append(-(spread[disputed] / usable[disputed]).round(12))
    return disputed[np.lexsort(keys)]


def _positions(ballots: Ballots) -> Floats:
    return ballots.scale.categories(by_verdict=True).positions
