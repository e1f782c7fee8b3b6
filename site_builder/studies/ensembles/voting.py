"""Deciding each item from some judges' votes: by plurality, by their median, or by a Dawid-Skene fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_
from typing import Literal

import numpy as np

from site_builder.core.values import Estimate, Spend
from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.clusters import rate
from site_builder.studies.ensembles.consensus import fit_of
from site_builder.studies.ensembles.votes import NONE, Mask, Scale, Votes

TieRule = Literal["first-in-list", "escalate", "extra-judge"]
# How several votes on an item become one label.
Pooling = Literal["majority", "median", "dawid-skene"]

NO_TRUTH = "no item has a true label"


@dataclass(frozen=True, eq=False)
class Decision:
    """The result of voting on every item. Masks, `label` and `support` have an entry per item.

    Attributes:
        by_verdict: Whether failure modes were ignored.
        asked: Whether any of the deciding judges was asked.
        label: The joint code of a winning vote, or NONE if the item is unresolved.
        tie: Whether the votes tied, before any tie rule.
        support: The number of votes for the leading label.
        tied_votes: The indexes of the votes for the leading labels of tied items, in the judges' order.
        stages: The indexes of the votes that were used, with an array per round of calls.
        wanted: Each judge of a later round, with a mask of the items that need its vote and lack it.
        pooling: How the votes became a label. Only a majority has a tie rule, but `tie` always marks ties.
        ruled: The number of items that people's rulings decided.
    """

    votes: Votes
    by_verdict: bool
    asked: Mask
    label: Codes
    tie: Mask
    support: Codes
    tied_votes: Codes
    stages: tuple[Codes, ...]
    wanted: tuple[tuple[int, Mask], ...] = ()
    pooling: Pooling = "majority"
    ruled: int = 0

    @cached_property
    def verdict(self) -> Codes:
        return self.votes.scale.verdict_of[self.label]

    @cached_property
    def unresolved(self) -> Mask:
        return self.asked & (self.label < 0)

    @cached_property
    def open_to_rulings(self) -> Mask:
        """Marks the items that a person may decide: unresolved ones, and ties that the pooling settles."""
        return self.unresolved if self.pooling == "majority" else self.unresolved | self.tie

    @cached_property
    def pending(self) -> Mask:
        """Marks the items that need a later round's vote which is not recorded."""
        return reduce(or_, (items for _, items in self.wanted), np.zeros_like(self.asked))

    @cached_property
    def scored(self) -> Mask:
        """Marks the items that were asked and have a true label."""
        return self.asked & (self.votes.truth >= 0)

    @property
    def has_majorities(self) -> bool:
        """False without votes, and on a continuous scale, where majorities and ties mean nothing."""
        return bool(self.asked.any()) and not self.votes.scale.continuous

    @property
    def scored_by_verdict(self) -> bool:
        """Whether it is scored on verdicts alone, because it or the truth has no failure modes."""
        return self.by_verdict or not self.votes.truth_has_modes

    @cached_property
    def right(self) -> Mask:
        by_verdict = self.scored_by_verdict
        predicted = self.verdict if by_verdict else self.label
        right: Mask = self.scored & (predicted == self.votes.true_codes(by_verdict=by_verdict))
        return right

    @property
    def match(self) -> Estimate:
        """The share of the labelled items decided correctly. An unresolved item counts as wrong."""
        return rate(self.right[self.scored], self.votes.clusters_of(self.scored), NO_TRUTH)

    @property
    def calls(self) -> Codes:
        """The number of votes used for each item."""
        return np.bincount(self.votes.item[np.concatenate(self.stages)], minlength=len(self.asked))

    @property
    def spend(self) -> Spend:
        cost = self.votes.cost
        return Spend() if cost is None else spend_on(cost[np.concatenate(self.stages)])

    @property
    def latency(self) -> Floats:
        """Each item's latency: the slowest call of each round, summed over rounds. NaN if unknown."""
        total = np.where(self.asked, 0.0, np.nan)
        if self.votes.latency is None:
            return total + np.nan
        for indexes in self.stages:
            slowest = np.zeros(len(total))
            with np.errstate(invalid="ignore"):
                np.maximum.at(slowest, self.votes.item[indexes], self.votes.latency[indexes])
            total += slowest
        return total

    def name(self, item: int) -> str | None:
        """An item's decided label as text, or None. It has no failure mode if those were ignored."""
        if self.label[item] == NONE:
            return None
        scale = self.votes.scale
        return scale.verdicts[self.verdict[item]] if self.by_verdict else scale.name(self.label[item])

    def with_rulings(self, rulings: Codes) -> Decision:
        """The decision with each item that is open to a ruling set to its joint code in `rulings`, if any."""
        ruled = self.open_to_rulings & (rulings != NONE)
        return replace(self, label=np.where(ruled, rulings, self.label), ruled=int(ruled.sum()))


def spend_on(costs: Floats) -> Spend:
    """The total of `costs`. A NaN is a call with no known price, and makes the total incomplete."""
    priced = np.sort(costs[~np.isnan(costs)])  # Sorted, so that the order of rows cannot move the sum.
    return Spend(float(priced.sum()), len(priced) == len(costs)) if len(priced) else Spend()


def decide(
    votes: Votes,
    judges: Sequence[int],
    rule: TieRule,
    *,
    then: int | None = None,
    on_verdicts: bool = False,
    pooling: Pooling = "majority",
) -> Decision:
    """Give each item the label with most votes among `judges`, or pool their votes as `pooling` says.

    `first-in-list` follows the order of `judges`.
    An item needs usable votes from more than half of the judges asked. `then`, one of `judges`, makes it a
    cascade: that judge is used only where the others do not all give the same usable vote.
    """
    by_verdict = on_verdicts or votes.by_verdict(judges)
    if then is not None:
        return _cascade(votes, judges, rule, then, by_verdict)
    indexes = votes.indexes_of(judges)
    if pooling == "median":
        return _median(votes, indexes)
    if pooling == "dawid-skene":
        return _most_probable(votes, judges, indexes, by_verdict)
    return _Tally(votes, indexes, by_verdict).decision(rule, (indexes,))


def _median(votes: Votes, indexes: Codes) -> Decision:
    """Give each item the median of the usable votes at `indexes`, ignoring failure modes."""
    tally, size = _Tally(votes, indexes, votes.scale.has_modes), len(votes.scale.verdicts)
    usable = indexes[votes.label[indexes] != NONE]
    ordered = np.sort(votes.item[usable].astype(np.int64) * size + votes.verdict[usable])
    counts = np.bincount(votes.item[usable], minlength=len(votes.items))[tally.quorum]
    starts = np.searchsorted(ordered, np.flatnonzero(tally.quorum) * size)
    label = np.full(len(votes.items), NONE, dtype=np.int32)
    lower, upper = ordered[starts + (counts - 1) // 2] % size, ordered[starts + counts // 2] % size
    label[tally.quorum] = midpoint(votes.scale, lower, upper)
    return replace(tally.decision("escalate", (indexes,)), label=label, pooling="median")


def _most_probable(votes: Votes, judges: Sequence[int], indexes: Codes, by_verdict: bool) -> Decision:
    """Give each item its most probable verdict under the Dawid-Skene fit, which may be one that nobody gave.

    Its failure mode is the commonest among the votes for that verdict.
    """
    tally, fit, scale = _Tally(votes, indexes, by_verdict), fit_of(votes, judges), votes.scale
    label = np.where(tally.quorum, fit.labels if fit else NONE, NONE)
    if scale.has_modes:
        backing = indexes[votes.verdict[indexes] == label[votes.item[indexes]]]
        voted = _Tally(votes, backing, by_verdict).decision("first-in-list", ()).label
        bare = np.array([NONE if code is None else code for code in (*map(scale.find, scale.verdicts), None)])
        label = np.where(voted == NONE, bare[label], voted)
    return replace(tally.decision("escalate", (indexes,)), label=label, pooling="dawid-skene")


def midpoint(scale: Scale, lower: Codes, upper: Codes) -> Codes:
    """The joint code of the verdict nearest to halfway between two verdicts.

    If two verdicts are equally near, the even code wins, so that medians are not biased up or down.
    """
    middle, apart = lower.astype(np.int32), np.flatnonzero(lower != upper)
    if len(apart):
        places, order = scale.places, np.argsort(scale.places)
        halfway = (places[lower[apart]] + places[upper[apart]]) / 2
        middle[apart] = np.rint(np.interp(halfway, places[order], order).round(9))
    return np.searchsorted(scale.verdict_of[:-1], middle) if scale.has_modes else middle


def _cascade(votes: Votes, judges: Sequence[int], rule: TieRule, then: int, by_verdict: bool) -> Decision:
    first = votes.indexes_of(judge for judge in judges if judge != then)
    opening = _Tally(votes, first, by_verdict)
    disputed = opening.most < len(judges) - 1
    second, lacking = _votes_on(votes, then, disputed)
    indexes = votes.indexes_of(judges)
    indexes = indexes[(votes.judge[indexes] != then) | disputed[votes.item[indexes]]]
    decision = _Tally(votes, indexes, by_verdict).decision(rule, (first, second))
    return replace(decision, wanted=((then, lacking & decision.asked), *decision.wanted))


def _votes_on(votes: Votes, judge: int, items: Mask) -> tuple[Codes, Mask]:
    """The indexes of a judge's votes on the marked `items`, and a mask of those that it has no vote on."""
    indexes = votes.indexes_of([judge])
    lacking = items.copy()
    lacking[votes.item[indexes]] = False
    return indexes[items[votes.item[indexes]]], lacking


class _Tally:
    """The votes at `indexes`, counted per item.

    `most` is the highest count of each item, and `leaders` holds the indexes of the votes for a label with
    that count.
    """

    def __init__(self, votes: Votes, indexes: Codes, by_verdict: bool) -> None:
        self.votes, self.by_verdict = votes, by_verdict
        count = len(votes.items)
        asked = np.bincount(votes.item[indexes], minlength=count)
        usable = indexes[votes.label[indexes] != NONE]
        item = votes.item[usable]
        support = _occurrences(self._keys(usable))
        self.most = np.zeros(count, dtype=support.dtype)
        np.maximum.at(self.most, item, support)
        self.leaders = usable[support == self.most[item]]
        self.asked: Mask = asked > 0
        self.quorum: Mask = 2 * np.bincount(item, minlength=count) > asked
        self.tie: Mask = self.quorum & (np.bincount(votes.item[self.leaders], minlength=count) > self.most)

    def decision(self, rule: TieRule, stages: tuple[Codes, ...]) -> Decision:
        decided = self.quorum if rule == "first-in-list" else self.quorum & ~self.tie
        label = np.where(decided, self._first_leader(), NONE)
        tied = self.leaders[self.tie[self.votes.item[self.leaders]]]
        decision = Decision(self.votes, self.by_verdict, self.asked, label, self.tie, self.most, tied, stages)
        if rule != "extra-judge" or self.votes.extra is None:
            return decision
        return self._with_extra_vote(decision, self.votes.extra)

    def _with_extra_vote(self, decision: Decision, extra: int) -> Decision:
        """Settle each tie in which the extra judge votes for one of the leading labels."""
        votes = self.votes
        indexes, lacking = _votes_on(votes, extra, self.tie)
        usable = indexes[votes.label[indexes] != NONE]
        settling = usable[np.isin(self._keys(usable), self._keys(decision.tied_votes))]
        label = decision.label.copy()
        label[votes.item[settling]] = votes.label[settling]
        return replace(decision, label=label, stages=(*decision.stages, indexes), wanted=((extra, lacking),))

    def _first_leader(self) -> Codes:
        """For each item, the top-voted label, with ties going to the judge listed first. NONE if none."""
        first = np.full(len(self.asked), len(self.leaders), dtype=np.int32)
        np.minimum.at(first, self.votes.item[self.leaders], np.arange(len(self.leaders), dtype=np.int32))
        return np.append(self.votes.label[self.leaders], np.int32(NONE))[first]

    def _keys(self, indexes: Codes) -> Codes:
        """An integer for each usable vote, equal for votes that give the same label to the same item."""
        keys = self.votes.item[indexes].astype(np.int64)
        keys *= len(self.votes.scale.joints)
        keys += self.votes.codes(by_verdict=self.by_verdict)[indexes]
        return keys


def _occurrences(keys: Codes) -> Codes:
    """For each entry of `keys`, how many entries equal it. Sparse keys are renumbered to save memory."""
    if len(keys) and keys.max() > 4 * len(keys):
        keys = np.unique(keys, return_inverse=True)[1]
    return np.bincount(keys).astype(np.int32)[keys]


def mean_latency(decision: Decision) -> float | None:
    """The mean latency per item in milliseconds, over the items whose latency is known."""
    if decision.votes.latency is None:
        return None
    waits = decision.latency
    waits = waits[~np.isnan(waits)]
    return float(waits.mean()) if len(waits) else None


def match_when_decided(decision: Decision) -> Estimate:
    """The match on the labelled items that were decided, leaving out unresolved ones."""
    decided = decision.scored & (decision.label != NONE)
    return rate(
        decision.right[decided], decision.votes.clusters_of(decided), "it decides no item that has a truth"
    )
