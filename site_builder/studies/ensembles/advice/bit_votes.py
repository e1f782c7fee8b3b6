"""Fast voting among subsets of up to eight judges, so that hundreds of policies replay quickly.

A set of judges is stored as one byte per item, in which bit `j` stands for the judge in row `j`. The results
equal those of `voting.decide`, and a property test checks that they do.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from site_builder.stats.arrays import Codes, Floats
from site_builder.studies.ensembles.votes import NONE, Mask, Votes
from site_builder.studies.ensembles.voting import Decision, TieRule

Bits = NDArray[np.uint8]

NOT_ASKED = -2
_BLOCK_SIZE = 1 << 17


@dataclass(frozen=True)
class GroupOutcome:
    """How a subset of judges decided each item of a block. `flipped` marks a result unlike the panel's."""

    asked: Mask
    tie: Mask
    decided: Mask
    right: Mask
    flipped: Mask


class Block:
    """The votes on some items as dense grids: a row per judge, and a last row for any extra judge."""

    def __init__(self, panel: Decision, judges: Sequence[int], items: Codes) -> None:
        self.panel, self.judges, self.items = panel, judges, items
        votes = panel.votes
        self._columns = np.full(items[-1] - items[0] + 1, NONE, dtype=np.int32)
        self._columns[items - items[0]] = np.arange(len(items))
        self._cells = [self._votes_here(judge) for judge in rows_of(votes, judges)]
        self.labels = self._grid(votes.label, NOT_ASKED)
        self.called: Mask = self.labels != NOT_ASKED
        self.cost: Floats | None = None if votes.cost is None else self._grid(votes.cost, 0)
        self.latency: Floats | None = None if votes.latency is None else self._grid(votes.latency, 0)
        self.usable: Mask = self.labels >= 0
        self._panel_decided: Mask = panel.label[items] != NONE
        self._masks = _AgreementMasks(self)

    def decide(self, group: Sequence[int], rule: TieRule) -> GroupOutcome:
        """Decide the block's items by the majority of the judges in the rows `group`."""
        masks = self._masks
        support = [_count(masks.agree[member], group) for member in group]
        most = reduce(np.maximum, support)
        leading = [(votes == most).view(np.uint8) for votes in support]
        leaders = reduce(
            np.add, (row * np.uint8(1 << member) for member, row in zip(group, leading, strict=True))
        )
        asked = _count(self.called, group)
        quorum = 2 * _count(self.usable, group) > asked
        tie = quorum & (reduce(np.add, leading) > most)
        if rule == "first-in-list":
            winners = _where(quorum, leaders & -leaders)
        else:
            winners = _where(quorum & ~tie, leaders)
        if rule == "extra-judge":
            winners |= _where(tie, leaders & masks.like_extra)
        decided, seen = winners != 0, asked != 0
        flipped = seen & (decided | self._panel_decided) & ((winners & masks.like_panel) == 0)
        return GroupOutcome(seen, tie, decided, (winners & masks.right) != 0, flipped)

    def disputed(self, first: int, second: int) -> Mask:
        """Marks the items on which the judges in two rows do not give the same usable vote."""
        agreed: Mask = self._masks.agree[first][second]
        return ~agreed

    def all_asked(self, group: Sequence[int]) -> Mask:
        """Marks the items on which every judge of `group` was asked."""
        return np.asarray(_count(self.called, group) == len(group))

    def _votes_here(self, judge: int) -> tuple[Codes, Codes]:
        """The indexes of a judge's votes on this block's items, and the grid column of each."""
        own = self.panel.votes.slice_of(judge)
        items = self.panel.votes.item[own]
        start, stop = np.searchsorted(items, np.array([self.items[0], self.items[-1] + 1], items.dtype))
        columns = self._columns[items[start:stop] - self.items[0]]
        here = columns != NONE
        return np.arange(own.start + start, own.start + stop)[here], columns[here]

    def _grid(self, values: NDArray[Any], gap: int) -> NDArray[Any]:
        grid = np.full((len(self._cells), len(self.items)), gap, dtype=values.dtype)
        for row, (votes, columns) in zip(grid, self._cells, strict=True):
            row[columns] = values[votes]
        return grid


class _AgreementMasks:
    """For each item, which judges agree with each other, with the panel and with the truth.

    A failed vote agrees with nothing. Every policy is compared at the whole panel's level of detail (verdicts
    or joint labels), so that no policy has an easier test than another.
    """

    def __init__(self, block: Block) -> None:
        panel, votes, judges = block.panel, block.panel.votes, len(block.judges)
        joints = np.maximum(block.labels, NONE)
        codes = {False: joints, True: votes.scale.verdict_of[joints]}

        def giving(wanted: Codes, on_verdicts: bool) -> Mask:
            same: Mask = (codes[on_verdicts] == wanted) & block.usable
            return same[:judges]

        by_verdict, scored_by_verdict = panel.by_verdict, panel.scored_by_verdict
        self.agree = [giving(row, by_verdict) for row in codes[by_verdict]]
        self.like_extra = _bits(self.agree[-1]) * np.uint8(len(joints) > judges)
        self.like_panel = _bits(
            giving((panel.verdict if by_verdict else panel.label)[block.items], by_verdict)
        )
        self.right = _bits(
            giving(votes.true_codes(by_verdict=scored_by_verdict)[block.items], scored_by_verdict)
        )


def rows_of(votes: Votes, judges: Sequence[int]) -> list[int]:
    """The code of the judge in each row of a block."""
    return [*judges] if votes.extra is None else [*judges, votes.extra]


def blocks(panel: Decision, judges: Sequence[int]) -> Iterator[Block]:
    """The items on which any of `judges` was asked, in blocks small enough to limit memory."""
    votes = panel.votes
    seen = np.zeros(len(votes.items), dtype=bool)
    for judge in judges:
        seen[votes.item[votes.slice_of(judge)]] = True
    items = np.flatnonzero(seen).astype(votes.item.dtype)
    for start in range(0, len(items), _BLOCK_SIZE):
        yield Block(panel, judges, items[start : start + _BLOCK_SIZE])


def _count(rows: Mask, group: Sequence[int]) -> Bits:
    """For each item, how many of the rows in `group` are true. Adding bytes is faster than counting bits."""
    return np.asarray(reduce(np.add, (rows[member].view(np.uint8) for member in group)))


def _where(marked: Mask, bits: Bits) -> Bits:
    return bits * marked.view(np.uint8)


def _bits(rows: Mask) -> Bits:
    """Pack boolean rows into one byte per item, with row `j` as bit `j`."""
    return np.asarray(reduce(np.add, (row.view(np.uint8) * np.uint8(1 << j) for j, row in enumerate(rows))))
