"""A panel's votes, reduced to what agreement depends on: how each item's votes split, and how often."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from site_builder.stats.arrays import Codes, Floats, run_starts, spans, tally
from site_builder.stats.canonical import canonical
from site_builder.stats.crosstabs import Crosstabs
from site_builder.stats.intervals import Evidence


@dataclass(frozen=True)
class Patterns:
    """The distinct ways in which an item's votes split, and the `count` of items that split so.

    An entry is the `votes` that one pattern gives one `label`. Entries are sorted by pattern, then label.
    The order of the patterns owes nothing to the order of the items.
    """

    count: Codes
    pattern: Codes
    label: Codes
    votes: Codes

    @classmethod
    def of_votes(cls, items: Codes, labels: Codes, size: int) -> Patterns:
        """From one entry a vote, on a scale of `size` labels. A negative label is no vote."""
        if len(labels) and labels.min() < 0:
            items, labels = items[labels >= 0], labels[labels >= 0]
        keys = np.multiply(items, size, dtype=np.int64)
        keys += labels
        keys, votes = tally(keys, int(keys.max(initial=0)) + 1)
        item, label = np.divmod(keys, max(size, 1))
        return cls._merged(run_starts(item), label, votes)

    @classmethod
    def of_pair(cls, table: Crosstabs) -> Patterns:
        """From the table of two raters."""
        labels = np.sort(np.column_stack([table.first, table.second]))
        split = labels[:, 0] != labels[:, 1]
        kept = np.column_stack([np.ones_like(split), split])
        lengths = 1 + split
        votes = np.repeat(2 - split, lengths)
        return cls._merged(np.cumsum(lengths) - lengths, labels[kept], votes, table.count)

    @classmethod
    def _merged(cls, starts: Codes, label: Codes, votes: Codes, count: Codes | None = None) -> Patterns:
        """Merge the items, each a run of entries from one of `starts`, that have the same entries."""
        prints = np.add.reduceat(_fingerprints(label, votes), starts)
        _, example, kind = np.unique(prints, return_index=True, return_inverse=True)
        lengths = np.diff(starts, append=len(label))[example]
        entries = spans(starts[example], lengths)
        pattern = np.repeat(np.arange(len(example)), lengths)
        return cls(np.bincount(kind, count).astype(np.int64), pattern, label[entries], votes[entries])

    @cached_property
    def sizes(self) -> Codes:
        """The number of votes in each pattern."""
        return np.bincount(self.pattern, self.votes).astype(np.int64)

    @cached_property
    def n(self) -> int:
        """The items with two votes or more, which alone can show agreement."""
        return int(self.count[self.sizes > 1].sum())

    @cached_property
    def used(self) -> Codes:
        return np.flatnonzero(np.bincount(self.label))

    @cached_property
    def evidence(self) -> Evidence:
        agreeing = np.bincount(self.label, self.count[self.pattern] * (self.votes > 1))[self.used]
        disagreeing = self.count[np.bincount(self.pattern) > 1].sum()
        return Evidence(self.n, len(self.used), int(min(agreeing.min(), disagreeing)))

    def pairable(self) -> Patterns:
        """Without the items that have one vote."""
        kept = self.sizes > 1
        if kept.all():
            return self
        entries = kept[self.pattern]
        pattern = (np.cumsum(kept) - 1)[self.pattern[entries]]
        return Patterns(self.count[kept], pattern, self.label[entries], self.votes[entries])

    def renamed(self) -> Patterns:
        """With labels and patterns in an order that owes nothing to the labels' codes."""
        parts: list[list[tuple[int, int]]] = [[] for _ in self.count]
        for pattern, label, votes in np.column_stack([self.pattern, self.label, self.votes]).tolist():
            parts[pattern].append((label, votes))
        form = canonical(list(zip(self.count.tolist(), map(tuple, parts), strict=True)))
        entries = [(pattern, *part) for pattern, (_, its_parts) in enumerate(form) for part in its_parts]
        return Patterns(np.array([count for count, _ in form]), *np.array(entries).T)

    def dense(self, labels: Codes) -> Floats:
        """The votes with a row for each pattern and a column for each of `labels`, which ascend."""
        grid = np.zeros((len(self.count), len(labels)))
        grid[self.pattern, np.searchsorted(labels, self.label)] = self.votes
        return grid


def _fingerprints(label: Codes, votes: Codes) -> Codes:
    """64 well-mixed bits for each entry (SplitMix64). Their sum tells one item's entries from another's."""
    bits = label.astype(np.uint64)
    bits <<= 32
    bits |= votes.astype(np.uint64)
    bits *= 0x9E3779B97F4A7C15
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        bits ^= bits >> shift
        bits *= factor
    return bits ^ (bits >> 31)
