"""Whether a judge gives the same vote in later runs, and when the answers are shown in another order."""

from __future__ import annotations

import re
from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.clusters import rate, subset
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.votes import NONE, Mask, Scale, Votes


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
        _consistent_share(votes, vote, usable & same_order, differs, "no item has a usable vote in two runs"),
        _consistent_share(votes, vote, reordered, differs, "no item has a usable vote in two orders"),
        _position_bias(criterion, own.start + np.flatnonzero(reordered)),
    )


def _consistent_share(votes: Votes, vote: Codes, compared: Mask, differs: Mask, reason: str) -> Estimate:
    """The share of the compared items on which every repeat equals the vote."""
    if not compared.any():
        return Estimate.undefined(reason)
    repeated = np.unique(vote[compared])
    return rate(~np.isin(repeated, vote[compared & differs]), votes.clusters_of(votes.item[repeated]), reason)


def _position_bias(criterion: Criterion, reordered: Codes) -> PositionBias | None:
    """The bias shown by the repeats at the indexes `reordered`. None if no verdict flips."""
    votes, repeats = criterion.votes, criterion.repeats
    before = votes.verdict[repeats.vote[reordered]]
    after = votes.scale.verdict_of[repeats.label[reordered]]
    if not (flipped := before != after).any():
        return None
    columns = [repeats.vote_order[reordered], repeats.order[reordered], before, after]
    kinds, kind = np.unique(np.column_stack(columns)[flipped], axis=0, return_inverse=True)
    flips, kind = kinds.tolist(), kind.ravel()
    clusters = votes.clusters_of(votes.item[repeats.vote[reordered[flipped]]])

    def share(towards: Mask, away: Mask) -> Estimate:
        either = towards | away
        return rate(towards[either], subset(clusters, either))

    shown = [_verdicts_in_order(order, votes.scale) for order in repeats.orders]
    first, last = (
        np.array([(shown[one][end], shown[other][end]) == (a, b) for one, other, a, b in flips])[kind]
        for end in (0, -1)
    )
    if last.sum() > first.sum():
        return PositionBias("the one shown last", share(last, first))
    if first.any():
        return PositionBias("the one shown first", share(first, last))
    most = np.bincount(kind).argmax()
    one, other, a, b = flips[most]
    verdicts, orders = votes.scale.verdicts, [order or "unnamed" for order in repeats.orders]
    towards = f"{verdicts[a]} in order {orders[one]} and {verdicts[b]} in order {orders[other]}"
    return PositionBias(towards, share(kind == most, (kinds == (one, other, b, a)).all(axis=1)[kind]))


def _verdicts_in_order(order: str, scale: Scale) -> list[int | None]:
    """Parse a presentation order's name, such as `BA` or `b,a`, into verdict codes. `[None]` on failure."""
    words = re.split(r"[\s,;/|>_-]+", order)
    verdicts = [scale.find_verdict(word) for word in (words if len(words) > 1 else order)]
    return verdicts if len(verdicts) > 1 and None not in verdicts else [None]
