"""Every policy, replayed on the recorded votes. Policies ignore rulings."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from site_builder.core.values import Estimate, Spend
from site_builder.stats.arrays import Floats
from site_builder.stats.non_inferiority import Paired
from site_builder.stats.rates import wilson
from site_builder.studies.ensembles.advice.bit_votes import Block, Outcome, blocks, rows_of
from site_builder.studies.ensembles.advice.policies import Policy, groups, named
from site_builder.studies.ensembles.advice.prices import Calls, Prices, total_spend
from site_builder.studies.ensembles.deciding import NO_TRUTH, Decision, TieRule
from site_builder.studies.ensembles.scale import Mask


@dataclass(frozen=True)
class Replayed:
    """How a policy would have done on the `items` that its judges were asked.

    `against_panel` is what the test of non-inferiority sees. Without a truth it takes the worst case:
    each flip is lost, also on an item that the panel would have sent to a person.
    `price` is what an item costs, in the unit of `Prices`. A policy that is not `well_recorded` has a
    judge who was asked too few of the items for it to be recommended.
    """

    policy: Policy
    items: int
    match: Estimate
    against_panel: Paired
    flips: int
    unresolved: int
    calls: int
    spend: Spend
    price: float
    latency_ms: float | None
    well_recorded: bool = True

    @property
    def score(self) -> Estimate:
        """The match or, without a truth, the share of items decided as the panel decides them."""
        return self.match if self.match.n else wilson(self.items - self.flips, self.items)

    def document(self) -> dict[str, Any]:
        return {
            **self.policy.document(),
            "match": self.match.document(),
            **self.spend.document(),
            "calls": self.calls,
        }


def whole_panel(panel: Decision, prices: Prices) -> Replayed:
    ballots, items = panel.ballots, int(panel.asked.sum())
    price = prices.as_recorded(ballots.panel)
    if ballots.extra is not None and len(panel.stages) > 1:
        ties = Calls()
        ties.add(len(panel.stages[-1]), None if ballots.cost is None else ballots.cost[panel.stages[-1]])
        price += prices.of(ballots.extra, ties) * int(panel.tie.sum()) / max(items, 1)
    return Replayed(
        policy=named(ballots, ballots.panel),
        items=items,
        match=panel.match,
        against_panel=Paired(0, 0, panel.match.n or items),
        flips=0,
        unresolved=int(panel.unresolved.sum()),
        calls=sum(map(len, panel.stages)),
        spend=panel.spend,
        price=round(price, 12),
        latency_ms=mean_latency(panel),
    )


def mean_latency(decision: Decision) -> float | None:
    if decision.ballots.latency is None:
        return None
    waits = decision.latency
    waits = waits[~np.isnan(waits)]
    return float(waits.mean()) if len(waits) else None


def replay(panel: Decision, judges: Sequence[int], rule: TieRule, prices: Prices) -> list[Replayed]:
    """Every policy of up to eight `judges`, against the whole `panel`'s decision before any ruling."""
    tallies = [_Group(panel, judges, group, rule) for group in groups(len(judges))]
    for block in blocks(panel, judges):
        reference = _Reference(block)
        for tally in tallies:
            tally.add(block, reference)
    replayed = [policy for tally in tallies for policy in tally.replayed(prices)]
    return sorted(replayed, key=lambda each: ("single", "majority", "cascade").index(each.policy.rule))


class _Reference:
    """What the policies of a block are held against."""

    def __init__(self, block: Block) -> None:
        self.scored, self.right = block.panel.scored[block.items], block.panel.right[block.items]


class _Group:
    """Running counts for one set of judges. Its cascades decide as its majority does, and only pay less."""

    def __init__(self, panel: Decision, judges: Sequence[int], group: tuple[int, ...], rule: TieRule) -> None:
        self.ballots, self.group, self.rule = panel.ballots, group, rule
        self.rows, self.has_truth = rows_of(panel.ballots, judges), bool(panel.scored.any())
        self.counts: Counter[str] = Counter()
        extra = len(judges) if rule == "extra-judge" and len(self.rows) > len(judges) else None
        self.bills = [_Bill(group, then, extra) for then in (None, *(group[::-1] if len(group) == 3 else ()))]

    def add(self, block: Block, reference: _Reference) -> None:
        outcome = block.decide(self.group, self.rule)
        marks = {
            "items": outcome.asked,
            "scored": outcome.asked & reference.scored,
            "right": outcome.right,
            "flips": outcome.flipped,
            "decided": outcome.decided,
        }
        if self.has_truth:
            marks["lost"] = outcome.asked & reference.right & ~outcome.right
            marks["gained"] = outcome.right & ~reference.right
        else:
            marks["lost"] = outcome.flipped
        self.counts.update({name: int(np.count_nonzero(marked)) for name, marked in marks.items()})
        for bill in self.bills:
            bill.add(block, outcome)

    def replayed(self, prices: Prices) -> Iterator[Replayed]:
        counts, judges = self.counts, [self.rows[place] for place in self.group]
        for bill in self.bills:
            first = [self.rows[place] for place in bill.first]
            paid = [*(prices.calls[judge] for judge in first), *bill.later.values()]
            later = sum(prices.of(self.rows[row], bill.later[row]) * bill.share(row) for row in bill.later)
            yield Replayed(
                policy=named(self.ballots, judges, None if bill.then is None else self.rows[bill.then]),
                items=counts["items"],
                match=wilson(counts["right"], counts["scored"], NO_TRUTH),
                against_panel=Paired(
                    counts["lost"], counts["gained"], counts["scored" if self.has_truth else "items"]
                ),
                flips=counts["flips"],
                unresolved=counts["items"] - counts["decided"],
                calls=sum(calls.count for calls in paid),
                spend=total_spend(paid),
                price=round(prices.always_asking(first) + later, 12),
                latency_ms=bill.waited / bill.timed if bill.timed else None,
                well_recorded=prices.well_recorded(judges),
            )


class _Bill:
    """The later calls and the waiting of one policy. Its first round costs what its judges did."""

    def __init__(self, group: tuple[int, ...], then: int | None, extra: int | None) -> None:
        self.group, self.then, self.extra = group, then, extra
        self.first = [place for place in group if place != then]
        self.later = {row: Calls() for row in (then, extra) if row is not None}
        self._due: Counter[int] = Counter()
        self._opened = self.timed = 0
        self.waited = 0.0

    def share(self, row: int) -> float:
        """How often a later judge is due, among the items whose first round was recorded in full."""
        return self._due[row] / self._opened if self._opened else 1.0

    def add(self, block: Block, outcome: Outcome) -> None:
        rounds: dict[int, Mask] = {}
        if self.then is not None:
            rounds[self.then] = block.disputed(*self.first)
        if self.extra is not None:
            rounds[self.extra] = outcome.tie
        if rounds:
            self._pay(block, rounds)
        if block.latency is not None:
            self._wait(block.latency, rounds, outcome.asked)

    def _pay(self, block: Block, rounds: dict[int, Mask]) -> None:
        opened = block.all_asked(self.first)
        self._opened += int(np.count_nonzero(opened))
        for row, due in rounds.items():
            made = due & block.called[row]
            self._due[row] += int(np.count_nonzero(due & opened))
            costs = None if block.cost is None else block.cost[row].compress(made)
            self.later[row].add(int(np.count_nonzero(made)), costs)

    def _wait(self, latency: Floats, rounds: dict[int, Mask], asked: Mask) -> None:
        """The calls of a round run side by side, and the rounds one after another."""
        waits = np.maximum(latency[self.first[0]], latency[self.first[-1]])
        for place in self.first[1:-1]:
            np.maximum(waits, latency[place], out=waits)
        for row, due in rounds.items():
            items = np.flatnonzero(due)
            waits[items] += latency[row, items]
        if math.isnan(waited := waits.sum()):
            waited, asked = np.nansum(waits), asked & ~np.isnan(waits)
        self.timed += int(np.count_nonzero(asked))
        self.waited += float(waited)
