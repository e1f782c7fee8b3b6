"""The inputs to the advice: the choice of policy, and the figures that bear on what to do."""

from __future__ import annotations

from dataclasses import dataclass

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.studies.ensembles.advice.choice import Choice, choose
from site_builder.studies.ensembles.advice.policies import Policy, policy_of
from site_builder.studies.ensembles.advice.replay import Flips, flips
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.figures.agreement import alpha_against_truth
from site_builder.studies.ensembles.figures.alt_test import AltTests
from site_builder.studies.ensembles.figures.panel import MostCommonLabel, PanelFigures
from site_builder.studies.ensembles.figures.pass_rates import PassRates
from site_builder.studies.ensembles.review import Backlog
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.votes import MIN_COVERAGE, Votes
from site_builder.studies.ensembles.voting import Decision, decide, match_when_decided


@dataclass(frozen=True)
class Findings:
    """The values from which the next steps and the opening sentences are made.

    A field is None where the data cannot support it.

    Attributes:
        in_use: The policy by which the study decides items now.
        match: That policy's match with the truth, after people's rulings.
        verdict_match: The same match when failure modes are ignored.
        baseline: The match of always giving the most common true label.
        best_scorer: On a continuous scale, the panel judge with the highest alpha against the truth.
        flips: The items that the recommended policy decides differently from the whole panel.
        ruled: The number of unresolved items that people have ruled on.
    """

    in_use: Policy
    panel_size: int
    items: int
    match: Estimate
    verdict_match: Estimate
    truth_has_modes: bool
    match_when_decided: Estimate
    baseline: MostCommonLabel | None
    best_scorer: tuple[Identity, Estimate] | None
    fleiss: Estimate
    alpha: Estimate
    effective_votes: Estimate
    choice: Choice | None
    flips: Flips | None
    pass_rates: PassRates | None
    alt_tests: AltTests | None
    backlog: Backlog
    ruled: int

    @property
    def headline(self) -> Estimate:
        """The match to compare with the baseline: on joint labels only if the truth has failure modes."""
        return self.match if self.truth_has_modes else self.verdict_match

    @property
    def beats_baseline(self) -> bool:
        """Whether the whole interval of the headline match lies above the baseline."""
        return self.baseline is not None and (self.headline.low or 0) > (self.baseline.share.value or 0)


def gather_findings(
    criterion: Criterion,
    decision: Decision,
    settings: Settings,
    *,
    panel: PanelFigures,
    pass_rates: PassRates | None,
    alt_tests: AltTests | None,
    backlog: Backlog,
    ruled: int,
    list_items: bool,
) -> Findings:
    """Choose a policy, and collect the figures that the advice needs.

    `decision` is the study's own, before rulings. `list_items` says whether flipped items may be published.
    """
    votes, rule = criterion.votes, settings.tie_rule
    choice, flipped = None, None
    if decision.has_majorities:
        uses_whole_panel = criterion.deciders == votes.panel and criterion.then is None
        whole = decision if uses_whole_panel else decide(votes, votes.panel, rule)
        choice = choose(whole, rule, float(settings.margin))
        if list_items and choice.pick.flips:
            flipped = flips(whole, choice.pick.policy, rule)
    return Findings(
        in_use=policy_of(votes, criterion.deciders, criterion.then),
        panel_size=len(votes.panel),
        items=int(decision.asked.sum()),
        match=panel.decision.match,
        verdict_match=panel.verdicts.match,
        truth_has_modes=votes.truth_has_modes,
        match_when_decided=match_when_decided(panel.decision),
        baseline=panel.baseline if decision.has_majorities else None,
        best_scorer=_best_scorer(votes) if votes.scale.continuous else None,
        fleiss=panel.agreement.fleiss,
        alpha=panel.agreement.alpha,
        effective_votes=panel.effective_votes.votes,
        choice=choice,
        flips=flipped,
        pass_rates=pass_rates,
        alt_tests=alt_tests,
        backlog=backlog,
        ruled=ruled,
    )


def _best_scorer(votes: Votes) -> tuple[Identity, Estimate] | None:
    """The panel judge with the highest alpha against the truth, preferring judges who scored most items."""
    alphas = [(votes.judges[judge], alpha_against_truth(votes, judge)) for judge in votes.panel]
    known = [(judge, alpha) for judge, alpha in alphas if alpha.value is not None]
    enough = MIN_COVERAGE * max((alpha.n for _, alpha in known), default=0)
    return max(known, key=lambda each: (each[1].n >= enough, each[1].value or 0), default=None)
