"""The usable votes as flat arrays, and a sample of them that keeps the checks fast on a large table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from site_builder.stats.arrays import Codes, Floats, run_starts, tally
from site_builder.studies.ensembles.votes import NONE, Mask, Votes

_MAX_ITEMS = 2000
_MAX_VOTES = 50_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Votes that did not fail, with an entry per vote. Item codes are below `items`."""

    items: int
    item: Codes
    judge: Codes
    verdict: Codes

    @classmethod
    def of_judges(cls, votes: Votes, judges: Sequence[int]) -> Sample:
        """Every usable vote of `judges`, under the items' own codes."""
        own = votes.indexes_of(judges)
        own = own[votes.verdict[own] != NONE]
        return cls(len(votes.items), votes.item[own], votes.judge[own], votes.verdict[own])

    @classmethod
    def of_items(cls, votes: Votes, items: Codes) -> Sample:
        """Every usable vote on `items`, which are renumbered from 0 in the order given."""
        renumbered = np.full(len(votes.items), NONE, dtype=np.int32)
        renumbered[items] = np.arange(len(items))
        item = renumbered[votes.item]
        kept = (item != NONE) & (votes.verdict != NONE)
        return cls(len(items), item[kept], votes.judge[kept], votes.verdict[kept])

    def where(self, kept: Mask) -> Sample:
        return Sample(self.items, self.item[kept], self.judge[kept], self.verdict[kept])

    def majority(self) -> Codes:
        """Each item's verdict with the most votes. NONE where several share the lead, or it has one vote."""
        span = int(self.verdict.max(initial=0)) + 1
        keys, counts = tally(self.item.astype(np.int64) * span + self.verdict, self.items * span)
        item, verdict = np.divmod(keys, span)
        majority = np.full(self.items, NONE)
        if len(keys):
            starts = run_starts(item)
            leads = counts == np.repeat(
                np.maximum.reduceat(counts, starts), np.diff(starts, append=len(keys))
            )
            wins = leads & (counts > 1) & (np.bincount(item[leads])[item] == 1)
            majority[item[wins]] = verdict[wins]
        return majority

    def rounded_mean(self, numbers: Floats) -> Codes:
        """Each item's verdict nearest to its mean. NONE where two are as near, or it has one vote.

        `numbers` holds the verdicts' values, ascending.
        """
        counts, halves = self.counts(), (numbers[1:] + numbers[:-1]) / 2
        mean = np.bincount(self.item, numbers[self.verdict], self.items) / np.maximum(counts, 1)
        low, high = np.searchsorted(halves, mean), np.searchsorted(halves, mean, side="right")
        return np.where((counts > 1) & (low == high), low, NONE)

    def counts(self) -> Codes:
        """The number of votes on each item."""
        return np.bincount(self.item, minlength=self.items)


def some_of(items: Codes, votes: Votes) -> Codes:
    """`items`, or a seeded random sample of them if there are too many items or votes to check quickly."""
    size = min(_MAX_ITEMS, max(200, _MAX_VOTES * len(votes.items) // max(len(votes.item), 1)))
    return items if len(items) <= size else np.random.default_rng(0).choice(items, size, replace=False)


def verdicts_by_item(votes: Votes, judge: int) -> Codes:
    """A judge's verdict on each item, or NONE."""
    own, verdicts = votes.slice_of(judge), np.full(len(votes.items), NONE, dtype=np.int32)
    verdicts[votes.item[own]] = votes.verdict[own]
    return verdicts


def busiest(votes: Votes, count: int) -> list[int]:
    """The `count` judges with the most votes, the busiest first."""
    sizes = [own.stop - own.start for own in map(votes.slice_of, range(len(votes.judges)))]
    return sorted(range(len(sizes)), key=lambda judge: -sizes[judge])[:count]
