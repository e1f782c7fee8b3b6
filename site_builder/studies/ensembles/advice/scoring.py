"""What policies are scored against, and the references that each must come close to.

With a truth, a policy is scored on the study's measure, and the references are the whole panel and each
judge. Without one, the whole panel's decisions stand in for the truth, and it is the only reference.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from site_builder.stats.arrays import Codes
from site_builder.stats.non_inferiority import ALPHA, non_inferiority_p
from site_builder.studies.ensembles.advice.policies import MAX_JUDGES, MIN_ITEMS, MIN_SHARE, Policy, policy_of
from site_builder.studies.ensembles.measure import ConstantAnswer, Measure, Scores
from site_builder.studies.ensembles.votes import MIN_COVERAGE, NONE, Mask
from site_builder.studies.ensembles.voting import Decision

# A judge is taken for a tie-breaker if the panel was unanimous on no more than this share of its items.
_TIE_BREAKER_UNANIMITY = 0.05


@dataclass(frozen=True, eq=False)
class Reference:
    """The whole panel or a single judge, with its scores."""

    policy: Policy
    scores: Scores


class Scorer:
    """Scores policies' decisions. If the whole panel ignores failure modes, so does every policy's score."""

    def __init__(self, panel: Decision, measure: Measure) -> None:
        self.panel, self.has_truth = panel, bool(panel.scored.any())
        self.measure = (
            measure if self.has_truth or measure.name == "closeness" else replace(measure, name="match")
        )
        self._decided = panel.verdict if panel.by_verdict else panel.label

    def scores(self, items: Codes, labels: Codes) -> Scores:
        """Score a policy's `labels` on `items`, against the truth or else the whole panel's decisions.

        Without a truth, an item scores 0 if the policy leaves it undecided, or if the panel leaves it to a
        person as a tie. An item that the policy decides is left out if the panel has too few usable votes.
        """
        panel = self.panel
        if self.has_truth:
            return self.measure.of_labels(items, labels, by_verdict=panel.scored_by_verdict)
        if self._without_quorum.any():
            kept = (labels == NONE) | ~self._without_quorum[items]
            items, labels = items[kept], labels[kept]
        if self.measure.name == "closeness":
            verdicts = panel.votes.scale.verdict_of[labels]
            return Scores(items, self.measure.closeness(verdicts, panel.verdict[items]))
        return Scores(items, ~self.flipped(items, labels) & (labels != NONE))

    def of(self, decision: Decision) -> Scores:
        items = np.flatnonzero(decision.asked)
        return self.scores(items, decision.label[items])

    def flipped(self, items: Codes, labels: Codes) -> Mask:
        """Marks those of `items` whose label is not the whole panel's."""
        own = self.panel.votes.scale.verdict_of[labels] if self.panel.by_verdict else labels
        differs: Mask = own != (self._decided if len(items) == len(self._decided) else self._decided[items])
        return differs

    @cached_property
    def whole_panel(self) -> Reference:
        votes, items = self.panel.votes, np.flatnonzero(self.panel.asked)
        perfect = np.ones(len(items), dtype=float if self.measure.name == "closeness" else bool)
        scores = self.of(self.panel) if self.has_truth else Scores(items, perfect)
        return Reference(policy_of(votes, votes.panel, self.panel.pooling), scores)

    @cached_property
    def single_judges(self) -> list[Reference]:
        """The single judges that policies are tested against, best first.

        Tie-breakers and judges with very few items are left out. A judge who answered a small share of the
        items is included only if it significantly beats the panel, and never in a large panel made up mostly
        of such judges.
        """
        votes, panel = self.panel.votes, self.whole_panel.scores
        if not self.has_truth or len(votes.panel) < 2:
            return []
        own = {judge: votes.slice_of(judge) for judge in votes.panel}
        scores = {judge: self.scores(votes.item[at], votes.label[at]) for judge, at in own.items()}
        enough = min(MIN_ITEMS, max(len(each.items) for each in scores.values()) / 2)
        wide = {judge for judge, each in scores.items() if len(each.items) >= MIN_SHARE * len(panel.items)}
        crowd = len(scores) > MAX_JUDGES and 2 * len(wide) < len(scores)

        def ahead(own: Scores) -> bool:
            return non_inferiority_p(self.measure.paired(panel, own), 0) <= ALPHA / len(scores)

        references = [
            Reference(policy_of(votes, [judge], "majority"), each)
            for judge, each in scores.items()
            if len(each.items) >= enough and not self._only_on_disputes(each.items)
            if judge in wide or (not crowd and ahead(each))
        ]
        return sorted(references, key=lambda each: self.measure.paired(panel, each.scores).shortfall)

    @property
    def starved_share(self) -> float:
        """The share of the whole panel's items that have too few usable votes to be decided."""
        return float(self._without_quorum[self.panel.asked].mean())

    def constant(self, scores: Scores) -> ConstantAnswer | None:
        """The best constant answer on the items of `scores`."""
        if len(scores.items) == len(self.whole_panel.scores.items):
            return self._constant_on_all
        return self._constant(scores.items)

    @cached_property
    def _constant_on_all(self) -> ConstantAnswer | None:
        return self._constant(self.whole_panel.scores.items)

    def _constant(self, items: Codes) -> ConstantAnswer | None:
        if self.has_truth:
            return self.measure.best_constant(items, by_verdict=self.panel.scored_by_verdict)
        return self._against_the_panel.best_constant(items, by_verdict=self.panel.by_verdict)

    @cached_property
    def _against_the_panel(self) -> Measure:
        return replace(self.measure, votes=self.panel.votes.with_truth(self.panel.label))

    def _only_on_disputes(self, items: Codes) -> bool:
        if len(items) >= MIN_COVERAGE * len(self.whole_panel.scores.items):
            return False
        return bool(self._unanimous[items].mean() <= _TIE_BREAKER_UNANIMITY)

    @cached_property
    def _unanimous(self) -> Mask:
        unanimous: Mask = self.panel.support >= self.panel.calls
        return unanimous

    @cached_property
    def _without_quorum(self) -> Mask:
        return self.panel.unresolved & ~self.panel.tie
