"""What a change did over all items, whatever its rules say: paired changes, flips and cost."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from site_builder.core.values import Estimate, Spend
from site_builder.stats.distributions import Z95
from site_builder.stats.rates import wilson
from site_builder.stats.samples import paired_change
from site_builder.studies.proposals.trials.replays import Pair

Direction = Literal["toward", "away", "neither"]


@dataclass(frozen=True)
class Measure:
    """A figure's mean without the change and with it. That of a yes-or-no figure is a share."""

    name: str
    is_share: bool
    before: float
    after: float
    change: Estimate


@dataclass(frozen=True)
class Flip:
    """An item whose decision changed. It has a `direction` where it has a truth."""

    item: str
    before: str
    after: str
    truth: str | None
    direction: Direction | None


@dataclass(frozen=True)
class Changes:
    """`added_usd` is None where a call that only one side makes has no price. `with_truth` counts items."""

    measures: tuple[Measure, ...]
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


def changes(pairs: Sequence[Pair], measures: Mapping[str, str]) -> Changes:
    """`pairs` are complete on both sides."""
    flips = tuple(_flip(pair) for pair in pairs if pair.flipped)
    decided = sum(pair.flipped is not None for pair in pairs)
    return Changes(
        tuple(_measures(pairs, measures)),
        wilson(len(flips), decided, "without a floor, nothing is promoted or killed"),
        flips,
        sum(pair.after.figures["right"] is not None for pair in pairs),
        sum(pair.before.figures["calls"] for pair in pairs),
        sum(pair.after.figures["calls"] for pair in pairs),
        Spend.total(spend for pair in pairs for spend in pair.before.costs.values()),
        Spend.total(spend for pair in pairs for spend in pair.after.costs.values()),
        _added_usd(pairs),
        sum(pair.after.failed_calls for pair in pairs),
    )


def _measures(pairs: Sequence[Pair], measures: Mapping[str, str]) -> Iterator[Measure]:
    for figure, name in measures.items():
        both = [(pair.before.figures[figure], pair.after.figures[figure]) for pair in pairs]
        if known := [values for values in both if None not in values]:
            before, after = zip(*known, strict=True)
            is_share = isinstance(before[0], bool)
            change = _share_change(known) if is_share else paired_change(before, after)
            yield Measure(
                name, is_share, float(sum(before) / len(known)), float(sum(after) / len(known)), change
            )


def _share_change(known: Sequence[tuple[bool, bool]]) -> Estimate:
    """Bonett and Price's interval, which keeps its width where few items change, or none."""
    n, gained, lost = len(known), known.count((False, True)), known.count((True, False))
    up, down = (gained + 1) / (n + 2), (lost + 1) / (n + 2)
    reach = Z95 * math.sqrt((up + down - (up - down) ** 2) / (n + 2))
    value = (gained - lost) / n
    return Estimate(value, max(min(up - down - reach, value), -1), min(max(up - down + reach, value), 1), n)


def _flip(pair: Pair) -> Flip:
    was_right, is_right = pair.before.figures["right"], pair.after.figures["right"]
    direction: Direction | None = None
    if was_right is not None and is_right is not None:
        direction = "neither" if was_right == is_right else "toward" if is_right else "away"
    return Flip(pair.item, pair.before.decision or "", pair.after.decision or "", pair.after.truth, direction)


def _added_usd(pairs: Sequence[Pair]) -> float | None:
    amounts = []
    for pair in pairs:
        for sign, own, other in ((1, pair.after, pair.before), (-1, pair.before, pair.after)):
            for spend in (spend for call, spend in own.costs.items() if call not in other.costs):
                if spend.usd is None or not spend.complete:
                    return None
                amounts.append(sign * spend.usd)
    return math.fsum(amounts)
