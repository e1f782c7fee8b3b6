"""Testing whether each policy is within the margin of the whole panel and of every single judge."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from site_builder.stats.non_inferiority import ALPHA, PairedCounts, items_to_pass, non_inferiority_p
from site_builder.stats.significance import holm
from site_builder.studies.ensembles.advice.policies import Policy, groups, poolings
from site_builder.studies.ensembles.advice.replay import ReplayedPolicy
from site_builder.studies.ensembles.advice.scoring import Reference, Scorer
from site_builder.studies.ensembles.measure import Scores

# How a policy compares with its references:
# - same: it decides as the panel does on any votes, and no judge rivals that, so it needs no test.
# - shown: the test shows that it is within the margin of each.
# - open: it is within the margin on these items, but the test is inconclusive.
# - short: it is worse than one of them by the margin or more on these items.
# - constant: it is not shown to beat the best constant answer.
# - thin: one of its judges was asked too few of the items to test it.
# - unproven: it is the Dawid-Skene consensus, and no true labels show that it beats the majority.
MarginFinding = Literal["same", "shown", "open", "short", "constant", "thin", "unproven"]

# Without a truth, fewer items than this do not show whether the panel mostly gives one answer.
_MIN_ITEMS_FOR_CONSTANT = 50
# A p-value so small that acting on it adds nothing to the rate of errors.
_CERTAIN = 1e-8


@dataclass(frozen=True)
class Comparison:
    """A policy against one reference, on the `items` that they share. `p` is not adjusted."""

    reference: Policy
    counts: PairedCounts
    items: int
    p: float


@dataclass(frozen=True)
class TestedPolicy:
    """A replayed policy with the result of its non-inferiority test.

    Attributes:
        shortfall: How far it scores below the whole panel on shared items. Used to order policies.
        like_panel: Whether it would make the same decisions as the whole panel, whatever the votes.
        comparisons: The tests against the panel, the best judge, and then other judges until a test fails.
        p: The largest of their p-values, adjusted by Holm's method. None if it was not tested.
    """

    replayed: ReplayedPolicy
    finding: MarginFinding
    shortfall: float
    like_panel: bool
    comparisons: tuple[Comparison, ...] = ()
    p: float | None = None

    @property
    def hardest(self) -> Comparison | None:
        """The comparison that this policy is furthest from passing."""
        return max(self.comparisons, key=lambda each: (each.p, each.counts.shortfall), default=None)


class Trials:
    """The tests of all the policies that can be formed from `shortlisted` of the panel's judges."""

    def __init__(self, scorer: Scorer, shortlisted: int, margin: float) -> None:
        self.scorer, self.margin, self._shortlisted = scorer, margin, shortlisted
        self._panel = scorer.whole_panel.policy
        self._tail = ALPHA / (sum(1 for _ in groups(shortlisted)) * len(poolings(scorer.panel)))

    def run(self, policies: Iterable[tuple[Scores, Sequence[ReplayedPolicy]]]) -> list[TestedPolicy]:
        """Test each policy. It must pass against every reference, so its p-value is the largest of theirs."""
        found = [tested for scores, alike in policies for tested in self._compared(scores, alike)]
        family = [each for each in found if each.p is not None]
        raw = (min((each.p or 0) * self.selection_factor(each.replayed.policy), 1) for each in family)
        adjusted = iter(holm(raw))
        return [self._judged(each, None if each.p is None else next(adjusted)) for each in found]

    def selection_factor(self, policy: Policy) -> float:
        """The factor C(K, m) / C(k, m) on the p-value of a policy of m judges.

        It corrects for having shortlisted k of the panel's K judges on the same data.
        """
        size, everyone = len(policy.members), len(self._panel.members)
        return 1 if size == everyone else math.comb(everyone, size) / math.comb(self._shortlisted, size)

    def items_to_show(self, tested: TestedPolicy, tries: int) -> int | None:
        """How many more items a policy needs to pass the margin test against every reference, or None."""
        level = ALPHA / (max(tries, 1) * self.selection_factor(tested.replayed.policy))
        needs = [
            items_to_pass(each.counts, self.margin, level, per_unit=each.items / each.counts.n)
            for each in tested.comparisons
        ]
        return None if not needs or None in needs else max(filter(None, needs))

    @cached_property
    def _rivals(self) -> list[Reference]:
        """The single judges to test against, without those that are certainly behind another reference.

        Passing against the better reference implies passing against the worse, so this saves tests.
        """
        judges, paired = self.scorer.single_judges, self.scorer.measure.paired
        leaders = [self.scorer.whole_panel, *judges[:1]]
        return [
            judge
            for judge in judges
            if all(
                non_inferiority_p(paired(judge.scores, each.scores, tail=_CERTAIN), 0) > _CERTAIN
                for each in leaders
            )
        ]

    def _compared(self, scores: Scores, alike: Sequence[ReplayedPolicy]) -> list[TestedPolicy]:
        """Test the policies `alike`, which all have these `scores`. The p-values are not yet adjusted."""
        first, whole = alike[0], self.scorer.whole_panel
        like_panel = first.policy == self._panel
        if not len(scores.items):
            return [TestedPolicy(each, "thin", 1, like_panel) for each in alike]
        against_panel = self._compare(whole.policy, whole.scores, scores)
        shortfall = round(against_panel.counts.shortfall, 12)
        comparisons = [] if like_panel else [against_panel]
        rivals = self._rivals if any(each.well_recorded for each in alike) else []
        for index, rival in enumerate(each for each in rivals if each.policy != first.policy):
            if index and any(each.p > ALPHA for each in comparisons):
                break
            if (comparison := self._compare(rival.policy, rival.scores, scores)).items:
                comparisons.append(comparison)
        p = max((each.p for each in comparisons), default=None)
        return [
            TestedPolicy(each, "open", shortfall, like_panel, tuple(comparisons), p)
            if each.well_recorded
            else TestedPolicy(each, "thin", shortfall, like_panel)
            for each in alike
        ]

    def _compare(self, reference: Policy, theirs: Scores, own: Scores) -> Comparison:
        theirs, own = theirs.shared_with(own)
        counts = self.scorer.measure.paired(theirs, own, tail=self._tail)
        return Comparison(reference, counts, len(own.items), non_inferiority_p(counts, self.margin))

    def _judged(self, tested: TestedPolicy, p: float | None) -> TestedPolicy:
        replayed, finding = tested.replayed, tested.finding
        checked = self.scorer.has_truth or (
            replayed.items >= _MIN_ITEMS_FOR_CONSTANT and not tested.like_panel
        )
        behind = max((each.counts.shortfall for each in tested.comparisons), default=0)
        if finding == "thin":
            return tested
        if tested.like_panel and not self.scorer.has_truth:
            behind = self.scorer.starved_share
        if (p is None or p > ALPHA) and round(behind, 12) >= max(round(self.margin, 12), 1e-12):
            finding = "short"
        elif checked and not replayed.beats_constant:
            finding = "constant"
        else:
            finding = "same" if p is None else "shown" if p <= ALPHA else "open"
        return replace(tested, finding=finding, p=p)
