"""The votes of up to eight judges as one byte an item, so that hundreds of policies replay quickly.

Bit `j` of a mask stands for the judge at place `j`. This decides items exactly as `deciding.decide`
does, and a property test holds the two together.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from site_builder.ensembles.ballots import NOT_ASKED, Ballots
from site_builder.ensembles.deciding import Decision, TieRule
from site_builder.ensembles.scale import NONE, Mask
from site_builder.stats.arrays import Codes, Floats

Bits = NDArray[np.uint8]

_ITEMS_A_BLOCK = 1 << 16


@dataclass(frozen=True)
class Outcome:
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
        ballots = panel.ballots
        self._cells = [self._votes_here(judge) for judge in rows_of(ballots, judges)]
        self.labels = self._grid(ballots.label, NOT_ASKED)
        self.called: Mask = self.labels != NOT_ASKED
        self.cost: Floats | None = None if ballots.cost is None else self._grid(ballots.cost, 0)
        self.latency: Floats | None = None if ballots.latency is None else self._grid(ballots.latency, 0)
        self.asked, self.usable = self.bits(self.called), self.bits(self.labels >= 0)
        self.panel_decided: Mask = panel.label[items] != NONE
        self._views: dict[bool, _View] = {}

    def bits(self, rows: Mask) -> Bits:
        places = (1 << np.arange(len(self.judges))).astype(np.uint8)
        return np.asarray(np.bitwise_or.reduce(rows[: len(places)] * places[:, None]), dtype=np.uint8)

    def decide(self, group: Sequence[int], rule: TieRule) -> Outcome:
        view, members = self._view(group), _mask(group)
        support = np.bitwise_count(view.same[list(group)] & members)
        most = support.max(axis=0)
        leaders = np.zeros_like(most)
        for place, votes in zip(group, support, strict=True):
            leaders |= (votes == most).view(np.uint8) * np.uint8(1 << place)
        asked = np.bitwise_count(self.asked & members)
        quorum = 2 * np.bitwise_count(self.usable & members) > asked
        tie = quorum & (np.bitwise_count(leaders) > most)
        if rule == "first-in-list":
            winners = (leaders & -leaders) * quorum
        else:
            winners = leaders * (quorum & ~tie)
            if rule == "extra-judge":
                winners |= (leaders & view.like_extra) * tie
        decided = winners != 0
        flipped = (asked != 0) & (decided | self.panel_decided) & ((winners & view.like_panel) == 0)
        return Outcome(asked != 0, tie, decided, (winners & view.right) != 0, flipped)

    def disputed(self, group: Sequence[int], first: int, second: int) -> Mask:
        """Where two judges of a group do not give the same usable vote."""
        return np.asarray((self._view(group).same[first] & _mask([second])) == 0)

    def all_asked(self, group: Sequence[int]) -> Mask:
        return np.asarray((self.asked & _mask(group)) == _mask(group))

    def _view(self, group: Sequence[int]) -> _View:
        by_verdict = self.panel.ballots.by_verdict(self.judges[place] for place in group)
        if by_verdict not in self._views:
            self._views[by_verdict] = _View(self, by_verdict)
        return self._views[by_verdict]

    def _votes_here(self, judge: int) -> tuple[Codes, Codes]:
        """A judge's votes on these items: their places in the ballots, and their columns here."""
        own = self.panel.ballots.of(judge)
        items = self.panel.ballots.item[own]
        start, stop = np.searchsorted(items, np.array([self.items[0], self.items[-1] + 1], items.dtype))
        columns = np.searchsorted(self.items, items[start:stop])
        here = self.items[columns] == items[start:stop]
        return np.arange(own.start + start, own.start + stop)[here], columns[here]

    def _grid(self, values: NDArray[Any], gap: int) -> NDArray[Any]:
        grid = np.full((len(self._cells), len(self.items)), gap, dtype=values.dtype)
        for row, (votes, columns) in zip(grid, self._cells, strict=True):
            row[columns] = values[votes]
        return grid


class _View:
    """Who agrees with whom, on joint labels or on verdicts. A vote that is not usable agrees with none."""

    def __init__(self, block: Block, by_verdict: bool) -> None:
        panel, ballots, judges = block.panel, block.panel.ballots, len(block.judges)
        joints = np.maximum(block.labels, NONE)
        codes = {False: joints, True: ballots.scale.verdict_of[joints]}

        def giving(wanted: Codes, on_verdicts: bool) -> Bits:
            return block.bits(codes[on_verdicts] == wanted) & block.usable

        self.same = np.stack([giving(row, by_verdict) for row in codes[by_verdict][:judges]])
        self.like_extra = giving(codes[by_verdict][-1], by_verdict) * np.uint8(len(joints) > judges)
        loosely = by_verdict or not ballots.truth_has_modes
        self.right = giving(ballots.true_codes(by_verdict=loosely)[block.items], loosely)
        loosely = by_verdict or panel.by_verdict
        self.like_panel = giving((panel.verdict if loosely else panel.label)[block.items], loosely)


def rows_of(ballots: Ballots, judges: Sequence[int]) -> list[int]:
    return [*judges] if ballots.extra is None else [*judges, ballots.extra]


def blocks(panel: Decision, judges: Sequence[int]) -> Iterator[Block]:
    """The items that any of the judges was asked, a block at a time, so that memory stays small."""
    ballots = panel.ballots
    seen = np.zeros(len(ballots.items), dtype=bool)
    for judge in judges:
        seen[ballots.item[ballots.of(judge)]] = True
    items = np.flatnonzero(seen).astype(ballots.item.dtype)
    for start in range(0, len(items), _ITEMS_A_BLOCK):
        yield Block(panel, judges, items[start : start + _ITEMS_A_BLOCK])


def _mask(group: Sequence[int]) -> np.uint8:
    return np.uint8(sum(1 << place for place in group))
