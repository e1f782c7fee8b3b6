"""Replaying policies on the recorded votes, to measure their match, cost and latency. Rulings are ignored."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from site_builder.core.values import Estimate, Spend
from site_builder.stats.arrays import Floats
from site_builder.stats.non_inferiority import PairedCounts
from site_builder.stats.rates import wilson
from site_builder.studies.ensembles.advice.bit_votes import Block, GroupOutcome, blocks, rows_of
from site_builder.studies.ensembles.advice.policies import Policy, groups, policy_of
from site_builder.studies.ensembles.advice.prices import CallTally, Prices, total_spend
from site_builder.studies.ensembles.votes import NONE, Mask
from site_builder.studies.ensembles.voting import NO_TRUTH, Decision, TieRule, decide, mean_latency

Effect = Literal["lost", "gained", "both wrong", "unknown"]
_EFFECTS: tuple[Effect, ...] = ("lost", "gained", "both wrong", "unknown")


@dataclass(frozen=True)
class ReplayedPolicy:
    """How a policy would have done on the `items` that its judges were asked.

    Attributes:
        against_panel: The items lost and gained against the whole panel, for the non-inferiority test.
            Without a truth, every flip counts as lost, even on an item that the panel leaves unresolved.
        flips: The number of items decided differently from the whole panel.
        price: The cost per item, in the unit of `Prices`.
        well_recorded: False if one of its judges was asked too few items for it to be recommended.
    """

    policy: Policy
    items: int
    match: Estimate
    against_panel: PairedCounts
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

    @property
    def unresolved_share(self) -> float:
        """The share of the policy's items that go to a person."""
        return self.unresolved / self.items

    def document(self) -> dict[str, Any]:
        return {
            **self.policy.document(),
            "match": self.match.document(),
            **self.spend.document(),
            "calls": self.calls,
        }


def whole_panel(panel: Decision, prices: Prices) -> ReplayedPolicy:
    """The whole panel as a replayed policy: the reference for all the others."""
    votes, items = panel.votes, int(panel.asked.sum())
    price = prices.as_recorded(votes.panel)
    if votes.extra is not None and len(panel.stages) > 1:
        ties = CallTally()
        ties.add(len(panel.stages[-1]), None if votes.cost is None else votes.cost[panel.stages[-1]])
        price += prices.of(votes.extra, ties) * int(panel.tie.sum()) / max(items, 1)
    return ReplayedPolicy(
        policy=policy_of(votes, votes.panel),
        items=items,
        match=panel.match,
        against_panel=PairedCounts(0, 0, panel.match.n or items),
        flips=0,
        unresolved=int(panel.unresolved.sum()),
        calls=sum(map(len, panel.stages)),
        spend=panel.spend,
        price=round(price, 12),
        latency_ms=mean_latency(panel),
    )


def replay(panel: Decision, judges: Sequence[int], rule: TieRule, prices: Prices) -> list[ReplayedPolicy]:
    """Replay every policy of up to eight `judges`. `panel` is the whole panel's decision before rulings."""
    tallies = [_GroupTally(panel, judges, group, rule) for group in groups(len(judges))]
    for block in blocks(panel, judges):
        reference = _PanelOutcome(block)
        for tally in tallies:
            tally.add(block, reference)
    replayed = [policy for tally in tallies for policy in tally.replayed(prices)]
    return sorted(replayed, key=lambda each: ("single", "majority", "cascade").index(each.policy.rule))


class _PanelOutcome:
    """Which items of a block have a truth, and which of them the whole panel decided correctly."""

    def __init__(self, block: Block) -> None:
        self.scored, self.right = block.panel.scored[block.items], block.panel.right[block.items]


class _GroupTally:
    """Running counts over the blocks for one set of judges.

    The set's cascades decide every item as its majority does, so they differ only in their `_CostTally`.
    """

    def __init__(self, panel: Decision, judges: Sequence[int], group: tuple[int, ...], rule: TieRule) -> None:
        self.votes, self.group, self.rule = panel.votes, group, rule
        self.rows, self.has_truth = rows_of(panel.votes, judges), bool(panel.scored.any())
        self.counts: Counter[str] = Counter()
        extra = len(judges) if rule == "extra-judge" and len(self.rows) > len(judges) else None
        self.costs = [
            _CostTally(group, then, extra) for then in (None, *(group[::-1] if len(group) == 3 else ()))
        ]

    def add(self, block: Block, reference: _PanelOutcome) -> None:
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
        for cost in self.costs:
            cost.add(block, outcome)

    def replayed(self, prices: Prices) -> Iterator[ReplayedPolicy]:
        counts, judges = self.counts, [self.rows[member] for member in self.group]
        for cost in self.costs:
            first = [self.rows[member] for member in cost.first]
            paid = [*(prices.calls[judge] for judge in first), *cost.later.values()]
            later = sum(prices.of(self.rows[row], cost.later[row]) * cost.share(row) for row in cost.later)
            yield ReplayedPolicy(
                policy=policy_of(self.votes, judges, None if cost.then is None else self.rows[cost.then]),
                items=counts["items"],
                match=wilson(counts["right"], counts["scored"], NO_TRUTH),
                against_panel=PairedCounts(
                    counts["lost"], counts["gained"], counts["scored" if self.has_truth else "items"]
                ),
                flips=counts["flips"],
                unresolved=counts["items"] - counts["decided"],
                calls=sum(calls.count for calls in paid),
                spend=total_spend(paid),
                price=round(prices.always_asking(first) + later, 12),
                latency_ms=cost.waited / cost.timed if cost.timed else None,
                well_recorded=prices.well_recorded(judges),
            )


class _CostTally:
    """Running totals of one policy's latency, and of its calls after the first round.

    First-round calls need no tally: they are all the recorded calls of those judges.
    """

    def __init__(self, group: tuple[int, ...], then: int | None, extra: int | None) -> None:
        self.group, self.then, self.extra = group, then, extra
        self.first = [member for member in group if member != then]
        self.later = {row: CallTally() for row in (then, extra) if row is not None}
        self._due: Counter[int] = Counter()
        self._opened = self.timed = 0
        self.waited = 0.0

    def share(self, row: int) -> float:
        """The share of items that need the judge in `row`, among those with a complete first round."""
        return self._due[row] / self._opened if self._opened else 1.0

    def add(self, block: Block, outcome: GroupOutcome) -> None:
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
        """Add the block's latencies. Calls within a round are parallel, and rounds are sequential."""
        waits = np.maximum(latency[self.first[0]], latency[self.first[-1]])
        for member in self.first[1:-1]:
            np.maximum(waits, latency[member], out=waits)
        for row, due in rounds.items():
            items = np.flatnonzero(due)
            waits[items] += latency[row, items]
        if math.isnan(waited := waits.sum()):
            waited, asked = np.nansum(waits), asked & ~np.isnan(waits)
        self.timed += int(np.count_nonzero(asked))
        self.waited += float(waited)


class Flip(NamedTuple):
    """An item that a policy decides differently from the panel. A label is None if unresolved or unknown."""

    item: str
    panel: str | None
    policy: str | None
    truth: str | None
    effect: Effect


@dataclass(frozen=True)
class Flips:
    """All of a policy's flips. Items that only the panel decides correctly come first."""

    policy: Policy
    items: tuple[Flip, ...]


def flips(panel: Decision, policy: Policy, rule: TieRule) -> Flips:
    """List the items that `policy` decides differently from the whole `panel`."""
    votes = panel.votes
    judges = [judge for judge in votes.panel if votes.judges[judge] in policy.members]
    by_verdict = panel.by_verdict
    decision = decide(votes, judges, rule, on_verdicts=by_verdict)
    before, after = (each.verdict if by_verdict else each.label for each in (panel, decision))
    items = np.flatnonzero(decision.asked & (before != after))
    effects = np.select([panel.right[items], decision.right[items], votes.truth[items] != NONE], [0, 1, 2], 3)
    order = np.argsort(effects, kind="stable")
    items, effects = items[order], effects[order]
    # NONE is -1, so as an index it selects the None at the end.
    names = [*votes.scale.names(by_verdict=by_verdict), None]
    truth = votes.true_codes(by_verdict=by_verdict)
    rows = zip(
        *(column.tolist() for column in (items, before[items], after[items], truth[items], effects)),
        strict=True,
    )
    return Flips(
        policy,
        tuple(Flip(votes.items[i], names[a], names[b], names[t], _EFFECTS[e]) for i, a, b, t, e in rows),
    )
