"""The votes of up to eight judges as one byte an item, so that hundreds of policies replay quickly.

Bit `j` of a mask stands for the judge at place `j`. This decides items exactly as `deciding.decide`
does, and a property test holds the two together.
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
    """What a group of judges made of each item of a block. `flipped` is against the whole panel."""

    asked: Mask
    tie: Mask
    decided: Mask
    right: Mask
    flipped: Mask


class Block:
    """Some items, with a row for each judge and then one for the extra judge, if there is one."""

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
        """Where two judges do not give the same usable vote."""
        agreed: Mask = self._masks.agree[first][second]
        return ~agreed

    def all_asked(self, group: Sequence[int]) -> Mask:
        return np.asarray(_count(self.called, group) == len(group))

    def _votes_here(self, judge: int) -> tuple[Codes, Codes]:
        """A judge's votes on these items: their places in the ballots, and their columns here."""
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
    """Who agrees with whom. A vote that is not usable agrees with none.

    Every policy goes by the labels that the whole panel does, so that none has an easier test than another.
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
    return [*judges] if votes.extra is None else [*judges, votes.extra]


def blocks(panel: Decision, judges: Sequence[int]) -> Iterator[Block]:
    """The items that any of the judges was asked, a block at a time, so that memory stays small."""
    votes = panel.votes
    seen = np.zeros(len(votes.items), dtype=bool)
    for judge in judges:
        seen[votes.item[votes.slice_of(judge)]] = True
    items = np.flatnonzero(seen).astype(votes.item.dtype)
    for start in range(0, len(items), _BLOCK_SIZE):
        yield Block(panel, judges, items[start : start + _BLOCK_SIZE])


def _count(rows: Mask, group: Sequence[int]) -> Bits:
    """How many of a group's rows are marked, item by item. Adding bytes beats counting bits."""
    return np.asarray(reduce(np.add, (rows[member].view(np.uint8) for member in group)))


def _where(marked: Mask, bits: Bits) -> Bits:
    return bits * marked.view(np.uint8)


def _bits(rows: Mask) -> Bits:
    return np.asarray(reduce(np.add, (row.view(np.uint8) * np.uint8(1 << j) for j, row in enumerate(rows))))
