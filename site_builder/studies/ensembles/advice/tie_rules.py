"""The rules for ties, side by side on the recorded votes."""

from dataclasses import dataclass

from site_builder.auditors import Identity
from site_builder.core.values import Estimate, Spend
from site_builder.stats.rates import wilson
from site_builder.studies.ensembles.advice.replay import mean_latency
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.deciding import Decision, TieRule
from site_builder.studies.ensembles.scale import NONE


@dataclass(frozen=True)
class RuleTrial:
    """`match` is on the items that the rule decides, and `match_on_ties` on the ties among them.

    `judge` is who has the last word: the first in the list, or the extra judge.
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


def compare_tie_rules(criterion: Criterion, panel: Decision, in_use: TieRule) -> tuple[RuleTrial, ...]:
    """Each rule that the votes allow. There is nothing to compare where no item tied."""
    if not panel.tie.any():
        return ()
    ballots = panel.ballots
    last_word: dict[TieRule, Identity | None] = {
        "escalate": None,
        "first-in-list": ballots.judges[criterion.deciders[0]],
    }
    if ballots.extra is not None:
        last_word["extra-judge"] = ballots.judges[ballots.extra]
    return tuple(
        _trial(rule, judge, panel if rule == in_use else criterion.decide(rule), panel)
        for rule, judge in last_word.items()
    )


def match_when_decided(decision: Decision) -> Estimate:
    decided = decision.scored & (decision.label != NONE)
    return wilson(int(decision.right.sum()), int(decided.sum()), "it decides no item that has a truth")


def _trial(rule: TieRule, judge: Identity | None, decision: Decision, panel: Decision) -> RuleTrial:
    ties = decision.scored & decision.tie & (decision.label != NONE)
    differs = decision.verdict != panel.verdict if panel.by_verdict else decision.label != panel.label
    return RuleTrial(
        rule=rule,
        judge=judge,
        in_use=decision is panel,
        match=match_when_decided(decision),
        match_on_ties=wilson(
            int(decision.right[ties].sum()), int(ties.sum()), "it decides no tie that has a truth"
        ),
        escalated=wilson(int(decision.unresolved.sum()), int(decision.asked.sum())),
        flips=int(differs.sum()),
        calls=sum(map(len, decision.stages)),
        spend=decision.spend,
        latency_ms=mean_latency(decision),
    )
