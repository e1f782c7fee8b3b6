"""Fast voting among subsets of up to eight judges, so that hundreds of policies replay quickly.

A set of judges is stored as one byte per item, in which bit `j` stands for the judge in row `j`. The results
equal those of `voting.decide`, and a property test checks that they do.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from site_builder.stats.arrays import Codes, Floats
from site_builder.studies.ensembles.votes import NONE, Mask
from site_builder.studies.ensembles.voting import Decision, Pooling, TieRule, midpoint

Bits = NDArray[np.uint8]

NOT_ASKED = -2


@dataclass(frozen=True)
class GroupOutcome:
    """How a subset of judges decided each item of a grid. `tie` marks the items that need the tie rule."""

    asked: Mask
    tie: Mask
    label: Codes


class Grid:
    """Some judges' votes as dense arrays: a row per judge, and a column per item that any of them was asked.

    `rows` holds each row's judge code. The extra (tie-breaking) judge, if there is one, is the last row.
    """

    def __init__(self, panel: Decision, judges: Sequence[int]) -> None:
        self.votes = votes = panel.votes
        self.rows = [*judges] if votes.extra is None else [*judges, votes.extra]
        self._judges, self._by_verdict = len(judges), panel.by_verdict
        self._seen = np.zeros(len(votes.items), dtype=bool)
        self._seen[votes.item[votes.indexes_of(judges)]] = True
        self.items = np.flatnonzero(self._seen)
        labels = self._grid(votes.label, NOT_ASKED)
        self.called: Mask = labels != NOT_ASKED
        self.usable: Mask = labels >= 0
        self.labels = np.maximum(labels, NONE, out=labels)
        self.cost: Floats | None = None if votes.cost is None else self._grid(votes.cost, 0)
        self.latency: Floats | None = None if votes.latency is None else self._grid(votes.latency, 0)

    def decide(self, group: Sequence[int], pooling: Pooling, rule: TieRule) -> GroupOutcome:
        """Decide the items by the votes in the rows `group`. A new way of pooling is one more case here."""
        asked, usable = _count(self.called, group), _count(self.usable, group)
        quorum, no_ties = 2 * usable > asked, np.zeros(len(asked), dtype=bool)
        if len(group) == 1:
            return GroupOutcome(asked != 0, no_ties, self.labels[group[0]])
        match pooling:
            case "majority":
                return GroupOutcome(asked != 0, *self._majority(group, quorum, rule))
            case "median":
                return GroupOutcome(asked != 0, no_ties, np.where(quorum, self._median(group, usable), NONE))
            case "dawid-skene":
                raise ValueError("Dawid-Skene is fitted to the whole panel, and not replayed on its groups")

    def disputed(self, first: int, second: int) -> Mask:
        """Marks the items on which the judges in two rows do not give the same usable vote."""
        agreed: Mask = self._agree[first][second]
        return ~agreed

    def all_asked(self, group: Sequence[int]) -> Mask:
        """Marks the items on which every judge of `group` was asked."""
        return np.asarray(_count(self.called, group) == len(group))

    def _majority(self, group: Sequence[int], quorum: Mask, rule: TieRule) -> tuple[Mask, Codes]:
        support = [_count(self._agree[member], group) for member in group]
        most = reduce(np.maximum, support)
        leading = [(votes == most).view(np.uint8) for votes in support]
        leaders = reduce(
            np.add, (row * np.uint8(1 << member) for member, row in zip(group, leading, strict=True))
        )
        tie = quorum & (reduce(np.add, leading) > most)
        winners = _where(quorum if rule == "first-in-list" else quorum & ~tie, leaders)
        if rule == "extra-judge" and len(self.rows) > self._judges:
            winners |= _where(tie, leaders & _bits(self._agree[-1]))
        first = winners & -winners
        # At most one row is first on an item, so the sum selects its label, or leaves NONE.
        chosen = (self._from_zero[member] * (first == 1 << member) for member in group)
        return tie, reduce(np.add, chosen).astype(np.int32) - 1

    def _median(self, group: Sequence[int], usable: Bits) -> Codes:
        """Each item's median vote among the judges in `group`, found by counting along the sorted votes."""
        verdicts, bits = self._sorted
        wanted, passed = np.uint8(sum(1 << member for member in group)), np.zeros_like(usable)
        middles = (usable + 1) // 2, usable // 2 + 1
        lower, upper = np.zeros_like(verdicts[0]), np.zeros_like(verdicts[0])
        for verdict, bit in zip(verdicts, bits, strict=True):
            counts = (bit & wanted) != 0
            passed += counts.view(np.uint8)
            lower += verdict * (counts & (passed == middles[0]))
            upper += verdict * (counts & (passed == middles[1]))
        return midpoint(self.votes.scale, lower, upper)

    @cached_property
    def _agree(self) -> list[Mask]:
        """For each row, a mask of the judges who give the same usable vote as that row on each item."""
        codes = self.votes.scale.verdict_of[self.labels] if self._by_verdict else self.labels
        return [((codes == row) & self.usable)[: self._judges] for row in codes]

    @cached_property
    def _from_zero(self) -> Codes:
        """Label codes shifted up by one so that NONE (-1) becomes 0, in the smallest unsigned dtype."""
        return np.asarray(self.labels + 1, dtype=np.min_scalar_type(len(self.votes.scale.joints)))

    @cached_property
    def _sorted(self) -> tuple[Codes, Bits]:
        """Each item's verdicts sorted ascending, and for each verdict its judge's bit (0 if not usable)."""
        verdicts = self.votes.scale.verdict_of[self.labels[: self._judges]]
        order = np.argsort(verdicts, axis=0).astype(np.uint8)
        verdicts = np.take_along_axis(verdicts, order, axis=0)
        small = np.min_scalar_type(len(self.votes.scale.verdicts))
        return np.maximum(verdicts, 0).astype(small), _where(verdicts != NONE, np.uint8(1) << order)

    def _grid(self, values: NDArray[Any], gap: int) -> NDArray[Any]:
        grid = np.full((len(self.rows), len(self.items)), gap, dtype=values.dtype)
        columns = np.cumsum(self._seen) - 1
        for row, judge in zip(grid, self.rows, strict=True):
            own = self.votes.slice_of(judge)
            here = self._seen[self.votes.item[own]]
            row[columns[self.votes.item[own][here]]] = values[own][here]
        return grid


def _count(rows: Mask, group: Sequence[int]) -> Bits:
    """For each item, how many of the rows in `group` are true. Adding bytes is faster than counting bits."""
    return np.asarray(reduce(np.add, (rows[member].view(np.uint8) for member in group)))


def _where(marked: Mask, bits: Bits) -> Bits:
    return bits * marked.view(np.uint8)


def _bits(rows: Mask) -> Bits:
    """Pack boolean rows into one byte per item, with row `j` as bit `j`."""
    return np.asarray(reduce(np.add, (row.view(np.uint8) * np.uint8(1 << j) for j, row in enumerate(rows))))
