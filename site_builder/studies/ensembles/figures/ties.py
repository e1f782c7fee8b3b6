"""The panel's ties: how many there are, how they were settled, and how each tie rule would have done."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate, Spend
from site_builder.stats.clusters import rate
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.votes import NONE
from site_builder.studies.ensembles.voting import Decision, TieRule, match_when_decided, mean_latency


@dataclass(frozen=True)
class Ties:
    """Counts of the ties, and of how items were resolved.

    Attributes:
        on_verdict: Ties between different verdicts. The others are only between failure modes.
        settled: Ties that the tie rule decided.
        ruled: Items that people decided.
        without_quorum: Items with too few usable votes to decide.
        first: For each judge, the number of ties that it would win under `first-in-list`.
    """

    rule: TieRule
    count: int
    on_verdict: int
    settled: int
    ruled: int
    without_quorum: int
    first: tuple[tuple[Identity, int], ...]

    @property
    def on_modes(self) -> int:
        return self.count - self.on_verdict

    @property
    def first_families(self) -> list[tuple[str, int]]:
        """`first` summed by model family, largest first. A judge with no family is listed by name."""
        wins: dict[str, int] = {}
        for judge, count in self.first:
            name = f"the {judge.family} family" if judge.family else judge.name
            wins[name] = wins.get(name, 0) + count
        return sorted(wins.items(), key=lambda entry: -entry[1])


def ties_of(decision: Decision, after_rulings: Decision, rule: TieRule) -> Ties:
    """Count the ties in `decision`, which is the decision before rulings."""
    votes, indexes = decision.votes, decision.tied_votes
    _, first, tie = np.unique(votes.item[indexes], return_index=True, return_inverse=True)
    other_verdict = votes.verdict[indexes] != votes.verdict[indexes[first]][tie]
    wins = np.bincount(votes.judge[indexes[first]]).tolist()
    return Ties(
        rule,
        count=len(first),
        on_verdict=len(np.unique(tie[other_verdict])),
        settled=int((decision.tie & ~decision.unresolved).sum()),
        ruled=after_rulings.ruled,
        without_quorum=int((decision.unresolved & ~decision.tie).sum()),
        first=tuple((votes.judges[judge], count) for judge, count in enumerate(wins) if count),
    )


@dataclass(frozen=True)
class TieRuleResult:
    """How one tie rule does on the recorded votes.

    Attributes:
        judge: The judge who breaks ties: the first in the list, the extra judge, or None.
        match: The match on the items that the rule decides.
        match_on_ties: The match on the ties that it decides.
        flips: The number of items decided differently from the rule in use.
    """

    rule: TieRule
    judge: Identity | None
    in_use: bool
    match: Estimate
    match_on_ties: Estimate
    escalated: Estimate
    flips: int
    calls: int
    spend: Spend
    latency_ms: float | None


def compare_tie_rules(criterion: Criterion, panel: Decision, in_use: TieRule) -> tuple[TieRuleResult, ...]:
    """Replay each tie rule that the recorded votes allow. Empty if no item needs one."""
    if not (panel.has_majorities and panel.pooling == "majority" and panel.tie.any()):
        return ()
    votes = panel.votes
    tie_breakers: dict[TieRule, Identity | None] = {
        "escalate": None,
        "first-in-list": votes.judges[criterion.deciders[0]],
    }
    if votes.extra is not None:
        tie_breakers["extra-judge"] = votes.judges[votes.extra]
    return tuple(
        _replay_rule(rule, judge, panel if rule == in_use else criterion.decide(rule), panel)
        for rule, judge in tie_breakers.items()
    )


def _replay_rule(rule: TieRule, judge: Identity | None, decision: Decision, panel: Decision) -> TieRuleResult:
    ties = decision.scored & decision.tie & (decision.label != NONE)
    differs = decision.verdict != panel.verdict if panel.by_verdict else decision.label != panel.label
    return TieRuleResult(
        rule=rule,
        judge=judge,
        in_use=decision is panel,
        match=match_when_decided(decision),
        match_on_ties=rate(
            decision.right[ties], decision.votes.clusters_of(ties), "it decides no tie that has a truth"
        ),
        escalated=rate(decision.unresolved[decision.asked], decision.votes.clusters_of(decision.asked)),
        flips=int(differs.sum()),
        calls=sum(map(len, decision.stages)),
        spend=decision.spend,
        latency_ms=mean_latency(decision),
    )
