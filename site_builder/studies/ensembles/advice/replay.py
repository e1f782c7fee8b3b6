"""Replaying policies on the recorded votes, to measure their score, cost and latency. Rulings are ignored."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from site_builder.core.values import Estimate, Spend
from site_builder.stats.arrays import Codes, Floats
from site_builder.studies.ensembles.advice.bit_votes import Grid, GroupOutcome
from site_builder.studies.ensembles.advice.policies import Policy, groups, policy_of, poolings
from site_builder.studies.ensembles.advice.prices import CallTally, Prices, total_spend
from site_builder.studies.ensembles.advice.scoring import Scorer
from site_builder.studies.ensembles.consensus import fit_of
from site_builder.studies.ensembles.measure import Scores
from site_builder.studies.ensembles.votes import NONE, Mask
from site_builder.studies.ensembles.voting import NO_TRUTH, Pooling, TieRule, mean_latency

Effect = Literal["lost", "gained", "both wrong", "unknown"]
_EFFECTS: tuple[Effect, ...] = ("lost", "gained", "both wrong", "unknown")


@dataclass(frozen=True)
class ReplayedPolicy:
    """How a policy would have done on the `items` that its judges were asked.

    Attributes:
        score: Its figure on the study's measure or, without a truth, its agreement with the whole panel.
        constant: The score of the best constant answer on the same items.
        gained, lost: The numbers of items on which it scores higher, and lower, than the whole panel.
        flips: The number of items decided differently from the whole panel.
        price: The cost per item, in the unit of `Prices`.
        well_recorded: False if one of its judges was asked too few items for it to be recommended.
    """

    policy: Policy
    items: int
    match: Estimate
    score: Estimate
    constant: float
    gained: int
    lost: int
    flips: int
    unresolved: int
    calls: int
    spend: Spend
    price: float
    latency_ms: float | None
    well_recorded: bool = True

    @property
    def beats_constant(self) -> bool:
        """Whether the whole interval of its score lies above the best constant answer."""
        return (self.score.low or 0) > self.constant

    @property
    def unresolved_share(self) -> float:
        """The share of the policy's items that go to a person."""
        return self.unresolved / self.items

    def document(self) -> dict[str, Any]:
        return {
            **self.policy.document(),
            "match": self.match.document(),
            "score": (self.score if self.match.n else self.match).document(),
            **self.spend.document(),
            "calls": self.calls,
        }


def whole_panel(scorer: Scorer, prices: Prices) -> ReplayedPolicy:
    """The whole panel as a replayed policy: the reference for all the others."""
    panel, reference = scorer.panel, scorer.whole_panel
    votes, items = panel.votes, int(panel.asked.sum())
    price = prices.as_recorded(votes.panel)
    if votes.extra is not None and len(panel.stages) > 1:
        ties = CallTally()
        ties.add(len(panel.stages[-1]), None if votes.cost is None else votes.cost[panel.stages[-1]])
        price += prices.of(votes.extra, ties) * int(panel.tie.sum()) / max(items, 1)
    return ReplayedPolicy(
        policy=reference.policy,
        items=items,
        match=panel.match,
        score=scorer.measure.estimate(reference.scores),
        constant=_constant(scorer, reference.scores),
        gained=0,
        lost=0,
        flips=0,
        unresolved=int(panel.unresolved.sum()),
        calls=sum(map(len, panel.stages)),
        spend=panel.spend,
        price=round(price, 12),
        latency_ms=mean_latency(panel),
    )


def weighted_consensus(scorer: Scorer, prices: Prices) -> tuple[Scores, ReplayedPolicy] | None:
    """The whole panel's votes pooled by Dawid-Skene, with their scores. None where there is no fit."""
    panel, votes = scorer.panel, scorer.panel.votes
    if fit_of(votes, votes.panel) is None:
        return None
    policy = policy_of(votes, votes.panel, "dawid-skene")
    decision, items = policy.decide(panel, "escalate"), np.flatnonzero(panel.asked)
    labels, scores = decision.label[items], scorer.of(decision)
    theirs, own = scorer.whole_panel.scores.shared_with(scores)
    return scores, ReplayedPolicy(
        policy=policy,
        items=len(items),
        match=_match(scorer, items, labels),
        score=scorer.measure.estimate(scores),
        constant=_constant(scorer, scores),
        gained=int(np.count_nonzero(own.values > theirs.values)),
        lost=int(np.count_nonzero(own.values < theirs.values)),
        flips=int(np.count_nonzero(scorer.flipped(items, labels))),
        unresolved=int(decision.unresolved.sum()),
        calls=len(decision.stages[0]),
        spend=decision.spend,
        price=round(prices.as_recorded(votes.panel), 12),
        latency_ms=mean_latency(decision),
    )


def replay(
    scorer: Scorer, judges: Sequence[int], rule: TieRule, prices: Prices
) -> Iterator[tuple[Scores, list[ReplayedPolicy]]]:
    """Replay every policy formed from `judges` (at most eight). Yields (scores, policies with those scores).

    A majority of three and its cascades are yielded together, since they differ only in cost. This is a
    generator because the scores of hundreds of policies would not fit in memory at once.
    """
    grid, ways = Grid(scorer.panel, judges), poolings(scorer.panel)
    for group in groups(len(judges)):
        for pooling in ways[:1] if len(group) == 1 else ways:
            yield _replay_group(scorer, grid, group, pooling, rule, prices)


def _replay_group(
    scorer: Scorer, grid: Grid, group: tuple[int, ...], pooling: Pooling, rule: TieRule, prices: Prices
) -> tuple[Scores, list[ReplayedPolicy]]:
    outcome, judges = grid.decide(group, pooling, rule), [grid.rows[member] for member in group]
    items, labels = grid.items, outcome.label
    if not outcome.asked.all():
        items, labels = items[outcome.asked], labels[outcome.asked]
    scores = scorer.scores(items, labels)
    score = scorer.measure.estimate(scores)
    match = score if scorer.has_truth and scorer.measure.name == "match" else _match(scorer, items, labels)
    theirs, own = scorer.whole_panel.scores.shared_with(scores)
    gained, lost = np.count_nonzero(own.values > theirs.values), np.count_nonzero(own.values < theirs.values)
    flipped, unresolved = np.count_nonzero(scorer.flipped(items, labels)), np.count_nonzero(labels == NONE)
    constant = _constant(scorer, scores)

    def with_third(then: int | None) -> ReplayedPolicy:
        first = [member for member in group if member != then]
        rounds: dict[int, Mask] = {} if then is None else {then: grid.disputed(*first)}
        if rule == "extra-judge" and grid.votes.extra is not None:
            rounds[len(grid.rows) - 1] = outcome.tie
        paid, price = _costs(grid, first, rounds, prices)
        return ReplayedPolicy(
            policy=policy_of(grid.votes, judges, pooling, None if then is None else grid.rows[then]),
            items=len(items),
            match=match,
            score=score,
            constant=constant,
            gained=int(gained),
            lost=int(lost),
            flips=int(flipped),
            unresolved=int(unresolved),
            calls=sum(calls.count for calls in paid),
            spend=total_spend(paid),
            price=round(price, 12),
            latency_ms=None if grid.latency is None else _latency(grid.latency, first, rounds, outcome),
            well_recorded=prices.well_recorded(judges),
        )

    thirds = group[::-1] if len(group) == 3 and pooling == "majority" else ()
    return scores, [with_third(then) for then in (None, *thirds)]


def _match(scorer: Scorer, items: Codes, labels: Codes) -> Estimate:
    if not scorer.has_truth:
        return Estimate.undefined(NO_TRUTH)
    exact = replace(scorer.measure, name="match")
    return exact.estimate(exact.of_labels(items, labels, by_verdict=scorer.panel.scored_by_verdict))


def _constant(scorer: Scorer, scores: Scores) -> float:
    constant = scorer.constant(scores)
    return constant.score.value or 0 if constant else 0


def _costs(
    grid: Grid, first: Sequence[int], rounds: dict[int, Mask], prices: Prices
) -> tuple[list[CallTally], float]:
    """A policy's call tallies and its price per item. `first` lists the grid rows of the first-round judges.

    Those judges are charged for all their recorded calls. `rounds` maps each later judge's row to the items
    that need its vote. It is charged for that share of the items on which the first round is complete.
    """
    judges = [grid.rows[member] for member in first]
    paid, price = [prices.calls[judge] for judge in judges], prices.always_asking(judges)
    for row, due in rounds.items():
        opened, made, calls = grid.all_asked(first), due & grid.called[row], CallTally()
        calls.add(int(np.count_nonzero(made)), None if grid.cost is None else grid.cost[row].compress(made))
        share = np.count_nonzero(due & opened) / np.count_nonzero(opened) if opened.any() else 1
        paid.append(calls)
        price += prices.of(grid.rows[row], calls) * float(share)
    return paid, price


def _latency(
    latency: Floats, first: Sequence[int], rounds: dict[int, Mask], outcome: GroupOutcome
) -> float | None:
    """The mean wait for an item. Calls within a round are parallel, and rounds are sequential."""
    waits = np.maximum(latency[first[0]], latency[first[-1]])
    for member in first[1:-1]:
        np.maximum(waits, latency[member], out=waits)
    for row, due in rounds.items():
        items = np.flatnonzero(due)
        waits[items] += latency[row, items]
    timed = outcome.asked & ~np.isnan(waits)
    return float(waits.sum(where=timed) / np.count_nonzero(timed)) if timed.any() else None


class Flip(NamedTuple):
    """An item that a policy decides differently from the panel. A label is None if unresolved or unknown."""

    item: str
    panel: str | None
    policy: str | None
    truth: str | None
    effect: Effect


@dataclass(frozen=True)
class Flips:
    """The items that a policy decides differently from the whole panel.

    Those on which the panel is closer to the truth than the policy come first.
    """

    policy: Policy
    items: tuple[Flip, ...]


def flips(scorer: Scorer, policy: Policy, rule: TieRule) -> Flips:
    """List the items that `policy` decides differently from the whole panel."""
    panel, votes, by_verdict = scorer.panel, scorer.panel.votes, scorer.panel.by_verdict
    decision = policy.decide(panel, rule)
    before, after = (each.verdict if by_verdict else each.label for each in (panel, decision))
    items = np.flatnonzero(decision.asked & (before != after))
    labelled, effects = votes.truth[items] != NONE, np.full(len(items), 3)
    theirs, own = (
        scorer.measure.of_labels(items, each.label[items], by_verdict=panel.scored_by_verdict).values
        for each in (panel, decision)
    )
    effects[labelled] = np.select([theirs > own, own > theirs], [0, 1], 2)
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
