"""The inputs to the advice: the choice of policy, and the figures that bear on what to do."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.studies.ensembles.advice.choice import Choice, choose, is_poor
from site_builder.studies.ensembles.advice.policies import Policy, policy_of
from site_builder.studies.ensembles.advice.replay import Flips, flips
from site_builder.studies.ensembles.advice.scoring import Scorer
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.figures.alt_test import AltTests
from site_builder.studies.ensembles.figures.labelling import LabelCommand
from site_builder.studies.ensembles.figures.panel import PanelFigures
from site_builder.studies.ensembles.figures.pass_rates import PassRates
from site_builder.studies.ensembles.measure import ConstantAnswer, MeasureName
from site_builder.studies.ensembles.review import Backlog
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.studies.ensembles.voting import Decision, TieRule, decide, match_when_decided

# A judge whose votes fail this often is named in the verdict.
_MANY_FAILED = 0.1
# On this many items a score at or below the baseline is taken at its value, and not at its interval's end.
_MANY_ITEMS = 100
# A score is high from this share of the way between the baseline and a perfect score.
_HIGH = 0.6

# How far the score against the truth vouches for the policy in use.
Trust = Literal["high", "likely", "partial", "not_shown", "poor", "unknown"]


@dataclass(frozen=True)
class Findings:
    """The values from which the next steps and the opening sentences are made.

    A field is None where the data cannot support it.

    Attributes:
        in_use: The policy by which the study decides items now.
        match: That policy's match with the truth, after people's rulings.
        verdict_match: The same match when failure modes are ignored.
        score, recall: That policy's score on the `measure`, and its recall of each true label.
        baseline: The best constant answer.
        failing: The panel's judges whose votes often fail, with the share of each, highest first.
        guessing: The panel's judges who are flagged as no better than guessing.
        agreement: The panel's agreement: Krippendorff's alpha if the scale is `graded`, else Fleiss' kappa.
        flips: The items that the recommended policy decides differently from the whole panel.
        whole: The whole panel's decision before rulings, under `tie_rule`. None without votes.
        ruled: The number of unresolved items that people have ruled on.
        regressed: Whether a judge is worse on its latest date than on its first.
    """

    in_use: Policy
    panel_size: int
    items: int
    match: Estimate
    verdict_match: Estimate
    truth_has_modes: bool
    match_when_decided: Estimate
    measure: MeasureName
    score: Estimate
    recall: Mapping[str, Estimate]
    baseline: ConstantAnswer | None
    failing: tuple[tuple[Identity, float], ...]
    guessing: tuple[Identity, ...]
    agreement: Estimate
    graded: bool
    clustered: bool
    effective_votes: Estimate
    choice: Choice | None
    flips: Flips | None
    pass_rates: PassRates | None
    alt_tests: AltTests | None
    backlog: Backlog
    ruled: int
    whole: Decision | None
    tie_rule: TieRule
    label_command: LabelCommand
    regressed: bool = False

    @property
    def beats_baseline(self) -> bool:
        """Whether the whole interval of the score lies above the baseline."""
        return self.baseline is not None and (self.score.low or 0) > (self.baseline.score.value or 0)

    @property
    def trust(self) -> Trust:
        score, constant = self.score, self.baseline.score.value if self.baseline else None
        if score.value is None or constant is None:
            return "unknown"
        if self.beats_baseline:
            high = constant + _HIGH * (1 - constant)
            return "high" if (score.low or 0) >= high else "likely" if score.value >= high else "partial"
        if self.choice and self.choice.no_pick == "one_true_label":
            return "not_shown"
        poor = is_poor(score, constant) or (score.n >= _MANY_ITEMS and score.value <= constant)
        return "poor" if poor else "not_shown"

    def items_under(self, policy: Policy) -> tuple[Codes, Codes]:
        """The items on which a policy differs from the whole panel, and those that it leaves unresolved."""
        assert self.whole is not None
        decision = policy.decide(self.whole, self.tie_rule)
        before, after = (
            each.verdict if self.whole.by_verdict else each.label for each in (self.whole, decision)
        )
        return np.flatnonzero(decision.asked & (before != after)), np.flatnonzero(decision.unresolved)


def gather_findings(
    criterion: Criterion,
    decision: Decision,
    settings: Settings,
    *,
    panel: PanelFigures,
    pass_rates: PassRates | None,
    alt_tests: AltTests | None,
    guessing: tuple[Identity, ...],
    backlog: Backlog,
    list_items: bool,
    label_command: LabelCommand,
) -> Findings:
    """Choose a policy, and collect the figures that the advice needs.

    `decision` is the study's own, before rulings. `list_items` says whether flipped items may be published.
    """
    votes, rule = criterion.votes, settings.tie_rule
    choice, flipped, whole = None, None, None
    if decision.asked.any():
        uses_whole_panel = criterion.deciders == votes.panel and criterion.then is None
        # Dawid-Skene has to earn its place, so the reference is the majority even where it is in use.
        pooling = "majority" if criterion.pooling == "dawid-skene" else criterion.pooling
        same = uses_whole_panel and pooling == criterion.pooling
        whole = decision if same else decide(votes, votes.panel, rule, pooling=pooling)
        scorer = Scorer(whole, criterion.measure)
        choice = choose(scorer, rule, float(settings.margin))
        if list_items and choice.pick and choice.pick.flips:
            flipped = flips(scorer, choice.pick.policy, rule)
    return Findings(
        in_use=policy_of(votes, criterion.deciders, criterion.pooling, criterion.then),
        panel_size=len(votes.panel),
        items=int(decision.asked.sum()),
        match=panel.decision.match,
        verdict_match=panel.verdicts.match,
        truth_has_modes=votes.truth_has_modes,
        match_when_decided=match_when_decided(panel.decision),
        measure=criterion.measure.name,
        score=panel.score,
        recall=panel.recall,
        baseline=panel.baseline,
        failing=_failing(votes),
        guessing=guessing,
        agreement=panel.banded,
        graded=votes.scale.graded,
        clustered=votes.clusters is not None,
        effective_votes=panel.effective_votes.votes,
        choice=choice,
        flips=flipped,
        pass_rates=pass_rates,
        alt_tests=alt_tests,
        backlog=backlog,
        ruled=panel.decision.ruled,
        label_command=label_command,
        whole=whole,
        tie_rule=rule,
    )


def _failing(votes: Votes) -> tuple[tuple[Identity, float], ...]:
    labels = {votes.judges[judge]: votes.label[votes.slice_of(judge)] for judge in votes.panel}
    shares = {judge: float(np.mean(own == NONE)) for judge, own in labels.items() if len(own)}
    failing = [(judge, share) for judge, share in shares.items() if share >= _MANY_FAILED]
    return tuple(sorted(failing, key=lambda entry: -entry[1]))
