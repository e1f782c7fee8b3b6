"""Choosing the policy to recommend, or finding that there is none.

The recommended policy is the "pick". A policy is "shown" if a test shows it to be within the margin of the
whole panel and of each single judge.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any, Literal, get_args

from site_builder.core.values import Estimate
from site_builder.stats.distributions import Z95
from site_builder.stats.non_inferiority import ALPHA
from site_builder.studies.ensembles.advice.policies import MIN_ITEMS, MIN_SHARE, Rule, shortlist
from site_builder.studies.ensembles.advice.prices import Prices
from site_builder.studies.ensembles.advice.replay import (
    ReplayedPolicy,
    replay,
    weighted_consensus,
    whole_panel,
)
from site_builder.studies.ensembles.advice.scoring import Scorer
from site_builder.studies.ensembles.advice.trials import TestedPolicy, Trials
from site_builder.studies.ensembles.measure import MeasureName, Scores
from site_builder.studies.ensembles.voting import TieRule, decide

Status = Literal["shown", "provisional", "whole_panel"]
# Why no policy is shown to beat the best constant answer.
NoPick = Literal["poor_judges", "too_few_items", "one_true_label"]

# Judges are poor if their intervals end within this share of the way from the constant answer to perfect.
_POOR = 1 / 3
# A cheaper policy that is not shown is worth a mention only under this share of the pick's price.
_WORTH_A_MENTION = 0.9


@dataclass(frozen=True)
class Recommendation:
    """The recommended policy (`pick`), and the others that are worth a mention.

    Attributes:
        leads_panel: Whether the pick scores significantly higher than the whole panel.
        contender: The policy that more items could confirm: the pick if provisional, else a cheaper policy.
        more_items: The estimated number of extra items that the contender needs to pass the margin test.
        saving: The cheapest cascade that decides as the whole panel does.
        better: A more expensive policy that scores significantly higher than the pick.
    """

    pick: TestedPolicy
    status: Status
    leads_panel: bool
    contender: TestedPolicy | None
    more_items: int | None
    saving: TestedPolicy | None
    better: TestedPolicy | None


@dataclass(frozen=True)
class Choice:
    """All the policies that were compared, and the `recommendation`, or in `no_pick` why there is none.

    Attributes:
        panel: The whole panel, before rulings.
        shortlisted: The number of judges from which the policies were formed.
        references: The number of single judges with which they were compared.
        in_dollars: Whether prices are in dollars. Otherwise they count calls.
        on_verdicts: Whether failure modes are ignored, because a judge of the panel omits them.
    """

    panel: TestedPolicy
    tested: tuple[TestedPolicy, ...]
    shortlisted: int
    references: int
    margin: float
    measure: MeasureName
    in_dollars: bool
    on_verdicts: bool
    recommendation: Recommendation | None
    no_pick: NoPick | None

    @property
    def has_truth(self) -> bool:
        return self.panel.replayed.match.n > 0

    @property
    def pick(self) -> ReplayedPolicy | None:
        return self.recommendation.pick.replayed if self.recommendation else None

    @property
    def status(self) -> Status | None:
        return self.recommendation.status if self.recommendation else None

    @property
    def weighted(self) -> TestedPolicy | None:
        """The Dawid-Skene consensus of the whole panel, if it could be fitted."""
        return next((each for each in self.tested if each.replayed.policy.rule == "dawid-skene"), None)

    @property
    def close_rivals(self) -> list[ReplayedPolicy]:
        """The other policies that pass the margin test and cost the same as the recommended one, best
        first.
        """
        pick = self.pick
        rivals = [each for each in self.tested if each.finding == "shown" and each.replayed is not pick]
        rivals.sort(key=lambda each: each.shortfall)
        return [each.replayed for each in rivals if pick and each.replayed.price == pick.price]

    def share(self, replayed: ReplayedPolicy) -> float:
        """A policy's price as a share of the whole panel's price."""
        return replayed.price / self.panel.replayed.price

    def document(self) -> dict[str, Any] | None:
        """The `recommendation` in `results.json`."""
        if (found := self.recommendation) is None:
            return None
        return {
            **found.pick.replayed.policy.document(),
            "status": found.status,
            "margin": self.margin,
            "more_items": found.more_items if found.status == "provisional" else None,
        }


def choose(scorer: Scorer, rule: TieRule, margin: float) -> Choice:
    """Replay and test every policy, and pick the cheapest that is within `margin` of the best."""
    panel, measure = scorer.panel, scorer.measure
    prices, judges = Prices(panel), shortlist(panel, measure)
    whole, trials = whole_panel(scorer, prices), Trials(scorer, len(judges), margin)
    size = len(panel.votes.panel)
    among_policies = size == len(judges) and size != 2
    weighted = weighted_consensus(scorer, prices)
    proven = weighted is not None and _beats_majority(scorer, weighted[0])

    def policies() -> Iterator[tuple[Scores, list[ReplayedPolicy]]]:
        for scores, alike in replay(scorer, judges, rule, prices):
            yield scores, [whole if each.policy == whole.policy else each for each in alike]
        if not among_policies:
            yield scorer.whole_panel.scores, [whole]
        if weighted and proven:
            yield weighted[0], [weighted[1]]

    tested = trials.run(policies())
    tested.sort(key=lambda each: get_args(Rule).index(each.replayed.policy.rule))
    picker = _Picker(trials, tested, next(each for each in tested if each.replayed is whole), rule)
    recommendation = picker.recommendation()
    if weighted and not proven:
        tested = [*tested, TestedPolicy(weighted[1], "unproven", shortfall=0, like_panel=False)]
    return Choice(
        picker.panel,
        tuple(each for each in tested if among_policies or each is not picker.panel),
        len(judges),
        len(scorer.single_judges),
        margin,
        measure.name,
        prices.in_dollars,
        panel.by_verdict,
        recommendation,
        None if recommendation else picker.why_none(),
    )


def _beats_majority(scorer: Scorer, scores: Scores) -> bool:
    """Whether `scores` significantly beat the panel's majority vote. False without a truth.

    They must also beat the majority with ties broken by `first-in-list`, so deciding ties is not enough.
    """
    if not scorer.has_truth:
        return False
    votes = scorer.panel.votes
    untied = decide(votes, votes.panel, "first-in-list", on_verdicts=scorer.panel.by_verdict)
    majorities = (scorer.whole_panel.scores, scorer.of(untied))
    return all((scorer.measure.difference(each, scores).low or 0) > 0 for each in majorities)


@dataclass(frozen=True)
class _Picker:
    trials: Trials
    tested: Sequence[TestedPolicy]
    panel: TestedPolicy
    rule: TieRule

    def recommendation(self) -> Recommendation | None:
        pick = self._with_truth() if self.trials.scorer.has_truth else self._without_truth()
        if pick is None:
            return None
        # Without a truth the whole panel is what remains, even if it leaves many items undecided.
        settled = pick.finding in ("same", "shown") or (pick is self.panel and pick.p is None)
        price = pick.replayed.price
        cheaper = [each for each in self._found("open") if each.replayed.price < _WORTH_A_MENTION * price]
        contender = min(cheaper, key=_best_first, default=None) if settled else pick
        best = min(self._found("same", "shown"), key=_best_first, default=pick)
        savings = [each for each in self._found("same", "shown", "open") if each.like_panel]
        saving = min(savings, key=_cheapest_first, default=self.panel)
        return Recommendation(
            pick,
            status="provisional" if not settled else "whole_panel" if pick is self.panel else "shown",
            leads_panel=self._leads(pick, self.panel),
            contender=contender,
            more_items=self.trials.items_to_show(contender, self._tries) if contender else None,
            saving=saving if saving.replayed.price < self.panel.replayed.price else None,
            better=best if self._leads(best, pick) else None,
        )

    def why_none(self) -> NoPick:
        """Why no policy is recommended: all true labels are the same, poor judges, or too few items."""
        whole = self.panel.replayed
        if whole.constant >= 1:
            return "one_true_label"
        singles = [each.replayed for each in self._recorded if each.replayed.policy.rule == "single"]
        poor = all(is_poor(each.score, each.constant) for each in (whole, *singles))
        return "poor_judges" if poor else "too_few_items"

    def _with_truth(self) -> TestedPolicy | None:
        """The cheapest policy that passes the margin test, or else the cheapest that scores near the best."""
        useful = [each for each in self._recorded if each.replayed.beats_constant]
        if not self._beats_luck(useful):
            return self._partial_judge(None)
        if shown := self._found("same", "shown"):
            return min(shown, key=_cheapest_first)
        best = min(useful, key=_best_first)
        close = [each for each in useful if round(each.shortfall - best.shortfall, 12) < self.trials.margin]
        pick = min([each for each in close if each.finding == "open"] or [best], key=_cheapest_first)
        return self._partial_judge(pick) or pick

    def _without_truth(self) -> TestedPolicy:
        """Pick the cheapest policy that passes the margin test, by default the whole panel.

        If only policies equivalent to the panel pass, the unproven cheaper policy that agrees most with the
        panel may be picked instead.
        """
        safe = min(self._found("same", "shown"), key=_cheapest_first, default=self.panel)
        cheaper = [each for each in self._found("open") if each.replayed.price < safe.replayed.price]
        contender = min(cheaper, key=_best_first, default=None)
        if contender and not self._found("shown") and (safe is self.panel or contender.shortfall <= 0):
            return contender
        return safe

    def _partial_judge(self, pick: TestedPolicy | None) -> TestedPolicy | None:
        """A judge who answered only some items and beats `pick` on them by the margin, or None.

        Those items may be unlike the others, so such a judge can only be a provisional recommendation.
        """
        scorer, margin = self.trials.scorer, max(self.trials.margin, 1e-9)
        enough = max(MIN_ITEMS, MIN_SHARE * self.panel.replayed.score.n)
        references = {each.policy: each.scores for each in scorer.single_judges}
        partial = [
            each
            for each in self._found("thin")
            if each.replayed.policy in references
            and each.replayed.score.n >= enough
            and each.replayed.beats_constant
        ]
        if not self._beats_luck(partial):
            return None
        if pick is None:
            return min(partial, key=_best_first)
        picked = self._scores(pick)
        pairs = [(scorer.measure.paired(picked, references[each.replayed.policy]), each) for each in partial]
        ahead = [
            (counts.shortfall, each) for counts, each in pairs if counts.n and -counts.shortfall >= margin
        ]
        return min(ahead, key=lambda entry: entry[0])[1] if ahead else None

    def _beats_luck(self, useful: Sequence[TestedPolicy]) -> bool:
        """Whether any policy in `useful` beats the best constant answer by more than chance.

        Among many policies that only guess, some beat that answer by luck. So unless the whole panel is in
        `useful`, each interval is first widened for the number of policies tried.
        """
        if any(each is self.panel for each in useful):
            return True
        return any(
            _clears(each.replayed.score, each.replayed.constant, self._rivals(each)) for each in useful
        )

    def _leads(self, first: TestedPolicy, second: TestedPolicy) -> bool:
        """Whether `first` scores significantly above `second`, corrected for the number of policies tried."""
        scorer = self.trials.scorer
        if not scorer.has_truth or first.shortfall >= second.shortfall:
            return False
        if first.replayed.policy.rule == "dawid-skene" and second is self.panel:
            return True  # Or it would not be among the candidates.
        lead = scorer.measure.difference(self._scores(second), self._scores(first))
        return _clears(lead, 0, self._tries * self.trials.selection_factor(first.replayed.policy))

    def _rivals(self, tested: TestedPolicy) -> float:
        """The number of candidates that a policy was selected from, for the multiple-testing correction.

        For a single judge or Dawid-Skene, that is the size of the panel.
        """
        policy = tested.replayed.policy
        if policy.rule in ("single", "dawid-skene"):
            return len(self.panel.replayed.policy.members)
        return self._tries * self.trials.selection_factor(policy)

    def _scores(self, tested: TestedPolicy) -> Scores:
        scorer = self.trials.scorer
        if tested.like_panel:
            return scorer.whole_panel.scores
        return scorer.of(tested.replayed.policy.decide(scorer.panel, self.rule))

    def _found(self, *findings: str) -> list[TestedPolicy]:
        return [each for each in self.tested if each.finding in findings]

    @cached_property
    def _recorded(self) -> list[TestedPolicy]:
        return [each for each in self.tested if each.finding != "thin"]

    @cached_property
    def _tries(self) -> int:
        return sum(each.p is not None for each in self.tested)


def is_poor(score: Estimate, constant: float) -> bool:
    """Whether even the top of a score's interval is little above the best `constant` answer."""
    return (score.high or 0) <= constant + _POOR * (1 - constant)


def _clears(estimate: Estimate, level: float, tries: float) -> bool:
    """Whether `estimate` is above `level` in a one-sided 5% test, Bonferroni-corrected for `tries` tests."""
    value, low = estimate.value or 0, estimate.low or 0
    return value + (value - low) * NormalDist().inv_cdf(ALPHA / max(tries, 2)) / Z95 > level


def _cheapest_first(tested: TestedPolicy) -> tuple[float, float, int]:
    """A sort key: the lowest price, then the highest score, then the fewest judges."""
    return tested.replayed.price, tested.shortfall, len(tested.replayed.policy.members)


def _best_first(tested: TestedPolicy) -> tuple[float, float]:
    return tested.shortfall, tested.replayed.price
