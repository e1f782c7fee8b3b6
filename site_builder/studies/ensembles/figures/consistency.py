"""Whether a judge gives the same vote in later runs, and when the answers are shown in another order."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.rates import wilson
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.votes import NONE, Mask, Scale


@dataclass(frozen=True)
class PositionBias:
    """The side that a judge favours when the order changes its verdict.

    `towards` describes that side in words. `share` is the flips towards it, out of the flips in either
    direction.
    """

    towards: str
    share: Estimate

    @property
    def significant(self) -> bool:
        """Whether the interval of `share` lies above one half."""
        return self.share.low is not None and self.share.low > 0.5


@dataclass(frozen=True)
class Consistency:
    """The shares of items on which a judge repeats its vote in later `runs` and in other `orders`."""

    runs: Estimate
    orders: Estimate
    position_bias: PositionBias | None


def consistency(criterion: Criterion, judge: int) -> Consistency:
    votes, repeats = criterion.votes, criterion.repeats
    own = repeats.of(votes.slice_of(judge))
    vote, label = repeats.vote[own], repeats.label[own]
    usable = (label != NONE) & (votes.label[vote] != NONE)
    same_order = repeats.order[own] == repeats.vote_order[own]
    reordered = usable & repeats.leads[own]
    differs = label != votes.label[vote]
    return Consistency(
        _consistent_share(vote, usable & same_order, differs, "no item has a usable vote in two runs"),
        _consistent_share(vote, reordered, differs, "no item has a usable vote in two orders"),
        _position_bias(criterion, own.start + np.flatnonzero(reordered)),
    )


def _consistent_share(vote: Codes, compared: Mask, differs: Mask, reason: str) -> Estimate:
    """The share of the compared items on which every repeat equals the vote."""
    items = len(np.unique(vote[compared]))
    return wilson(items - len(np.unique(vote[compared & differs])), items, reason)


def _position_bias(criterion: Criterion, reordered: Codes) -> PositionBias | None:
    """The bias shown by the repeats at the indexes `reordered`. None if no verdict flips."""
    votes, repeats = criterion.votes, criterion.repeats
    before = votes.verdict[repeats.vote[reordered]]
    after = votes.scale.verdict_of[repeats.label[reordered]]
    if not (flipped := before != after).any():
        return None
    columns = [repeats.vote_order[reordered], repeats.order[reordered], before, after]
    kinds, counts = np.unique(np.column_stack(columns)[flipped], axis=0, return_counts=True)
    flips = {tuple(kind): count for kind, count in zip(kinds.tolist(), counts.tolist(), strict=True)}
    shown = [_verdicts_in_order(order, votes.scale) for order in repeats.orders]
    first, last = (
        sum(n for (one, other, a, b), n in flips.items() if (shown[one][end], shown[other][end]) == (a, b))
        for end in (0, -1)
    )
    if first or last:
        return PositionBias(
            f"the one shown {'first' if first >= last else 'last'}", wilson(max(first, last), first + last)
        )
    (one, other, a, b), most = max(flips.items(), key=lambda flip: flip[1])
    verdicts, orders = votes.scale.verdicts, [order or "unnamed" for order in repeats.orders]
    towards = f"{verdicts[a]} in order {orders[one]} and {verdicts[b]} in order {orders[other]}"
    return PositionBias(towards, wilson(most, most + flips.get((one, other, b, a), 0)))


def _verdicts_in_order(order: str, scale: Scale) -> list[int | None]:
    """The verdict codes spelled by an order's name, such as `BA` or `b,a`. Otherwise [None]."""
    words = re.split(r"[\s,;/|>_-]+", order)
    verdicts = [scale.find_verdict(word) for word in (words if len(words) > 1 else order)]
    return verdicts if len(verdicts) > 1 and None not in verdicts else [None]
