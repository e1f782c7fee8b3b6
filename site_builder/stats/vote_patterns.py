"""Groups items with the same votes per label, so that a panel's agreement is computed once per group."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from site_builder.stats.agreement_intervals import SampleCounts
from site_builder.stats.arrays import Codes, Floats, concatenated_ranges, run_starts, tally
from site_builder.stats.canonical import canonical
from site_builder.stats.crosstabs import Crosstabs


@dataclass(frozen=True)
class Patterns:
    """Votes grouped by pattern. A pattern is an item's votes per label, such as 2 passes and 1 fail.

    `count` is the number of items with each pattern. `pattern`, `label` and `votes` have one entry per label
    in a pattern, sorted by pattern and then label. The order of patterns does not depend on the order of
    items. With clusters, `clustered` holds each item's pattern and its cluster.
    """

    count: Codes
    pattern: Codes
    label: Codes
    votes: Codes
    clustered: tuple[Codes, Codes] | None = None

    @classmethod
    def of_votes(cls, items: Codes, labels: Codes, size: int, clusters: Codes | None = None) -> Patterns:
        """Patterns from each vote's item and label, on a scale of `size`. Negative labels are skipped."""
        if len(labels) and labels.min() < 0:
            items, labels = items[labels >= 0], labels[labels >= 0]
        keys = np.multiply(items, size, dtype=np.int64)
        keys += labels
        keys, votes = tally(keys, int(keys.max(initial=0)) + 1)
        item, label = np.divmod(keys, max(size, 1))
        starts = run_starts(item)
        return cls._merged(
            starts, label, votes, clusters=None if clusters is None else clusters[item[starts]]
        )

    @classmethod
    def of_pair(cls, table: Crosstabs) -> Patterns:
        """Patterns from the contingency table of two raters."""
        labels = np.sort(np.column_stack([table.first, table.second]))
        split = labels[:, 0] != labels[:, 1]
        kept = np.column_stack([np.ones_like(split), split])
        lengths = 1 + split
        votes = np.repeat(2 - split, lengths)
        return cls._merged(np.cumsum(lengths) - lengths, labels[kept], votes, table.count)

    @classmethod
    def _merged(
        cls,
        starts: Codes,
        label: Codes,
        votes: Codes,
        count: Codes | None = None,
        clusters: Codes | None = None,
    ) -> Patterns:
        """Group items with equal entries. `starts` indexes each item's first entry; `count` weights items."""
        hashes = np.add.reduceat(_entry_hashes(label, votes), starts)
        _, example, kind = np.unique(hashes, return_index=True, return_inverse=True)
        lengths = np.diff(starts, append=len(label))[example]
        entries = concatenated_ranges(starts[example], lengths)
        pattern = np.repeat(np.arange(len(example)), lengths)
        clustered = None if clusters is None else (kind, clusters)
        return cls(
            np.bincount(kind, count).astype(np.int64), pattern, label[entries], votes[entries], clustered
        )

    @cached_property
    def sizes(self) -> Codes:
        """The number of votes in each pattern."""
        return np.bincount(self.pattern, self.votes).astype(np.int64)

    @cached_property
    def n(self) -> int:
        """The number of items with at least two votes. Only these can show agreement."""
        return int(self.count[self.sizes > 1].sum())

    @cached_property
    def used(self) -> Codes:
        """The codes of the labels that received a vote, in ascending order."""
        return np.flatnonzero(np.bincount(self.label))

    @cached_property
    def sample_counts(self) -> SampleCounts:
        agreeing = np.bincount(self.label, self.count[self.pattern] * (self.votes > 1))[self.used]
        disagreeing = self.count[np.bincount(self.pattern) > 1].sum()
        return SampleCounts(self.n, len(self.used), int(min(agreeing.min(), disagreeing)))

    def pairable(self) -> Patterns:
        """The patterns that have at least two votes."""
        kept = self.sizes > 1
        if kept.all():
            return self
        entries = kept[self.pattern]
        renumbered = np.cumsum(kept) - 1
        found = Patterns(
            self.count[kept], renumbered[self.pattern[entries]], self.label[entries], self.votes[entries]
        )
        if self.clustered is None:
            return found
        pattern, clusters = self.clustered
        return replace(found, clustered=(renumbered[pattern[kept[pattern]]], clusters[kept[pattern]]))

    def canonical(self) -> Patterns:
        """The patterns renumbered and sorted, so that the labels' names cannot affect the draws."""
        parts: list[list[tuple[int, int]]] = [[] for _ in self.count]
        for pattern, label, votes in np.column_stack([self.pattern, self.label, self.votes]).tolist():
            parts[pattern].append((label, votes))
        form = canonical(list(zip(self.count.tolist(), map(tuple, parts), strict=True)))
        entries = [(pattern, *part) for pattern, (_, its_parts) in enumerate(form) for part in its_parts]
        return Patterns(np.array([count for count, _ in form]), *np.array(entries).T)

    def dense(self, labels: Codes) -> Floats:
        """The votes as a matrix, with a row per pattern and a column for each of the sorted `labels`."""
        grid = np.zeros((len(self.count), len(labels)))
        grid[self.pattern, np.searchsorted(labels, self.label)] = self.votes
        return grid


def _entry_hashes(label: Codes, votes: Codes) -> Codes:
    """A 64-bit SplitMix64 hash of each (label, votes) entry. The sum of an item's hashes keys its pattern."""
    bits = label.astype(np.uint64)
    bits <<= 32
    bits |= votes.astype(np.uint64)
    bits *= 0x9E3779B97F4A7C15
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        bits ^= bits >> shift
        bits *= factor
    return bits ^ (bits >> 31)
