"""The effect of a change on all items, regardless of the card's rules: paired changes, flips and cost."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Estimate, Spend
from site_builder.studies.changes import Direction, Flips, Shift
from site_builder.studies.proposals.trials.replay import ItemPair, cluster_codes


@dataclass(frozen=True)
class Flip:
    """An item whose decision changed. `direction` is None if it has a new decision but no truth to check."""

    item: str
    before: str
    after: str
    truth: str | None
    direction: Direction | None


@dataclass(frozen=True)
class Changes:
    """The effect of a change on all items. `with_truth` counts the items that have a truth.

    `added_usd` is the extra cost of the change. It is None if an unpriced call is made on only one side of
    the comparison.
    """

    measures: tuple[Shift, ...]
    flipped: Estimate
    flips: tuple[Flip, ...]
    with_truth: int
    calls_before: int
    calls_after: int
    spend_before: Spend
    spend_after: Spend
    added_usd: float | None
    failed_calls: int

    def count(self, direction: Direction) -> int:
        return sum(flip.direction == direction for flip in self.flips)


def changes(pairs: Sequence[ItemPair], measures: Mapping[str, str]) -> Changes:
    """Summarise pairs that have a result both without and with the change.

    `measures` maps the name of each figure to compare to its label on the page.
    """
    decided = [pair for pair in pairs if pair.flipped is not None]
    flips = Flips.find(
        np.array([pair.flipped for pair in decided], dtype=bool),
        np.array([pair.after.figures["right"] for pair in decided], dtype=float)
        - np.array([pair.before.figures["right"] for pair in decided], dtype=float),
        np.array([pair.after.figures.get("label", "") is None for pair in decided], dtype=bool),
        cluster_codes(decided),
        "without a floor, nothing is promoted or killed",
    )
    return Changes(
        tuple(_measures(pairs, measures)),
        flips.share,
        tuple(_flip(decided[entry], flips.direction(flip)) for flip, entry in enumerate(flips.entries)),
        sum(pair.after.figures["right"] is not None for pair in pairs),
        sum(pair.before.figures["calls"] for pair in pairs),
        sum(pair.after.figures["calls"] for pair in pairs),
        Spend.total(spend for pair in pairs for spend in pair.before.costs.values()),
        Spend.total(spend for pair in pairs for spend in pair.after.costs.values()),
        _added_usd(pairs),
        sum(pair.after.failed_calls for pair in pairs),
    )


def _measures(pairs: Sequence[ItemPair], measures: Mapping[str, str]) -> Iterator[Shift]:
    for figure, name in measures.items():
        if known := [p for p in pairs if None not in (p.before.figures[figure], p.after.figures[figure])]:
            before = [pair.before.figures[figure] for pair in known]
            after = [pair.after.figures[figure] for pair in known]
            kind = bool if isinstance(before[0], bool) else float
            yield Shift.of(name, np.array(before, kind), np.array(after, kind), cluster_codes(known))


def _flip(pair: ItemPair, direction: Direction | None) -> Flip:
    return Flip(
        pair.public_id, pair.before.decision or "", pair.after.decision or "", pair.after.truth, direction
    )


def _added_usd(pairs: Sequence[ItemPair]) -> float | None:
    amounts = []
    for pair in pairs:
        for sign, own, other in ((1, pair.after, pair.before), (-1, pair.before, pair.after)):
            for spend in (spend for call, spend in own.costs.items() if call not in other.costs):
                if spend.usd is None or not spend.complete:
                    return None
                amounts.append(sign * spend.usd)
    return math.fsum(amounts)
