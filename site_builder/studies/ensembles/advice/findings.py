"""All that the votes say about what to do. Each part is None, or empty, where the data cannot support it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.stats.effective_votes import EffectiveVotes, effective_votes
from site_builder.studies.ensembles.advice.choice import Choice, choose
from site_builder.studies.ensembles.advice.corrections import Corrections, corrections
from site_builder.studies.ensembles.advice.flips import Flips, flips
from site_builder.studies.ensembles.advice.pass_rates import PassRates, pass_rates
from site_builder.studies.ensembles.advice.policies import Policy, named
from site_builder.studies.ensembles.advice.prices import WELL_RECORDED
from site_builder.studies.ensembles.advice.replacing import Replacing, replacing
from site_builder.studies.ensembles.advice.review import Review, Waiting, review, waiting
from site_builder.studies.ensembles.advice.rulings import Rulings
from site_builder.studies.ensembles.advice.tie_rules import (
    RuleTrial,
    compare_tie_rules,
    match_when_decided,
)
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.commonest import Commonest, yardstick
from site_builder.studies.ensembles.comparing import alpha_against_truth
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.deciding import NO_TRUTH, Decision, decide
from site_builder.studies.ensembles.scale import NONE
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.suspects import Suspects
from site_builder.studies.summary import Publish


@dataclass(frozen=True)
class Findings:
    """`in_use` is how the study decides now, and `match` how well, with the `ruled` items settled.

    `verdict_match` decides on verdicts alone. `shared_blind_spot` marks too many suspect labels to be slips.
    Where scores barely repeat, `nearest` is the judge of the panel with the best alpha against the truth.
    """

    in_use: Policy
    panel_size: int
    items: int
    match: Estimate
    verdict_match: Estimate
    truth_has_modes: bool
    match_when_decided: Estimate
    yardstick: Commonest | None
    nearest: tuple[Identity, Estimate] | None
    choice: Choice | None
    flips: Flips | None
    tie_rules: tuple[RuleTrial, ...]
    effective: EffectiveVotes
    pass_rates: PassRates | None
    replacing: Replacing | None
    waiting: Waiting
    shared_blind_spot: bool
    ruled: int
    corrections: Corrections | None
    review: Review | None

    @property
    def headline(self) -> Estimate:
        """The match on the labels that the truth has, which is the one to hold against the yardstick."""
        return self.match if self.truth_has_modes else self.verdict_match

    @property
    def beats_yardstick(self) -> bool:
        return self.yardstick is not None and (self.headline.low or 0) > (self.yardstick.share.value or 0)


def find(
    criterion: Criterion,
    decision: Decision,
    verdict_match: Estimate,
    settings: Settings,
    rulings: Rulings,
    publish: Publish,
    suspects: Suspects,
) -> Findings:
    ballots, rule, settled = criterion.ballots, settings.tie_rule, rulings.settle(decision)
    # Fractions that barely repeat have no majorities to replay, and no ties worth a person's time.
    countable = bool(decision.asked.any()) and not ballots.scale.continuous
    itemised = countable and publish == "evidence"
    is_whole = criterion.deciders == ballots.panel and criterion.then is None
    panel = decision if is_whole else decide(ballots, ballots.panel, rule)
    choice = choose(panel, rule, float(settings.margin)) if countable else None
    suspected = suspects.item.tolist()
    return Findings(
        in_use=named(ballots, criterion.deciders, criterion.then),
        panel_size=len(ballots.panel),
        items=int(decision.asked.sum()),
        match=settled.match,
        verdict_match=verdict_match,
        truth_has_modes=ballots.truth_has_modes,
        match_when_decided=match_when_decided(settled),
        yardstick=yardstick(decision) if countable else None,
        nearest=_nearest(ballots) if ballots.scale.continuous else None,
        choice=choice,
        flips=flips(panel, choice.pick.policy, rule) if choice and choice.pick.flips and itemised else None,
        tie_rules=compare_tie_rules(criterion, decision, rule) if countable else (),
        effective=_effective_votes(ballots),
        pass_rates=_pass_rates(ballots, settings),
        replacing=replacing(ballots, float(settings.epsilon)),
        waiting=waiting(settled, rulings, suspected) if countable else Waiting(),
        shared_blind_spot=suspects.widespread,
        ruled=int(decision.unresolved.sum() - settled.unresolved.sum()),
        corrections=corrections(settled, rulings),
        review=review(criterion, settled, rulings, suspected) if itemised else None,
    )


def _nearest(ballots: Ballots) -> tuple[Identity, Estimate] | None:
    alphas = [(ballots.judges[judge], alpha_against_truth(ballots, judge)) for judge in ballots.panel]
    known = [(judge, alpha) for judge, alpha in alphas if alpha.value is not None]
    enough = WELL_RECORDED * max((alpha.n for _, alpha in known), default=0)
    return max(known, key=lambda each: (each[1].n >= enough, each[1].value or 0), default=None)


def _effective_votes(ballots: Ballots) -> EffectiveVotes:
    if not ballots.has_truth or ballots.scale.continuous:
        reason = (
            "the scores barely repeat, so nearly every vote is an error" if ballots.has_truth else NO_TRUTH
        )
        return EffectiveVotes(Estimate.undefined(reason), len(ballots.panel))
    votes = ballots.votes_of(ballots.panel)
    items, judges = ballots.item[votes], ballots.judge[votes]
    wrong = ~np.concatenate([ballots.right(judge) for judge in ballots.panel])
    scored = (ballots.truth != NONE)[items]
    return effective_votes(items[scored], judges[scored], wrong[scored])


def _pass_rates(ballots: Ballots, settings: Settings) -> PassRates | None:
    positive = None if settings.positive is None else ballots.scale.find_verdict(settings.positive)
    if positive is None or settings.truth_sampling is None:
        return None
    return pass_rates(ballots, positive, settings.truth_sampling)
