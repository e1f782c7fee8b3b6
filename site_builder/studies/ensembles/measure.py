"""The measure of quality that drives the headline, the ranks, the advice and comparisons.

Any predictions, such as a judge's votes or a policy's decisions, get a score from 0 to 1 on each labelled
item. The measure is a weighted mean of those scores, and every interval and test of it allows for clusters.

- `match`: 1 for the true label, and otherwise 0.
- `balanced`: the same scores, weighted so that each true label counts equally. It is the mean recall.
- `closeness`: 1 minus the distance from the truth, as a share of the scale's width.

A failed vote and an undecided item score 0 on all three.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.clusters import design_effect, paired_difference, rate, subset
from site_builder.stats.mean_scores import bounded_mean, mean_of_estimates
from site_builder.stats.non_inferiority import ALPHA, PairedCounts
from site_builder.studies.ensembles.votes import NONE, Mask, Votes
from site_builder.studies.ensembles.voting import NO_TRUTH, Decision

MeasureName = Literal["match", "balanced", "closeness"]

TITLES: dict[MeasureName, str] = {
    "match": "Match",
    "balanced": "Balanced accuracy",
    "closeness": "Closeness",
}
# Labels are skewed where one of them holds this share of at least this many items.
_SKEWED_SHARE, _SKEWED_ITEMS = 0.8, 50
_UNSHARED = "they share no item that has a true label"


@dataclass(frozen=True, eq=False)
class Scores:
    """A score for each of `items` (ascending codes): a boolean, or a float under `closeness`."""

    items: Codes
    values: Mask | Floats

    def where(self, kept: Mask) -> Scores:
        """The scores on the items marked in `kept`, which has an entry per item of the criterion."""
        here = kept[self.items]
        return Scores(self.items[here], self.values[here])

    def shared_with(self, other: Scores) -> tuple[Scores, Scores]:
        """These scores and the `other`'s, on the items that both have."""
        if len(self.items) == len(other.items) and (
            (self._gapless and other._gapless) or np.array_equal(self.items, other.items)
        ):
            return self, other
        mine, theirs = other._marks.take(self.items, mode="clip"), self._marks.take(other.items, mode="clip")
        items = self.items[mine]
        return Scores(items, self.values[mine]), Scores(items, other.values[theirs])

    @property
    def _gapless(self) -> bool:
        return not len(self.items) or self.items[-1] == len(self.items) - 1

    @cached_property
    def _marks(self) -> Mask:
        """A lookup table of whether each item code is in `items`. A final False covers all higher codes."""
        marks = np.zeros(self.items.max(initial=0) + 2, dtype=bool)
        marks[self.items] = True
        return marks


@dataclass(frozen=True)
class ConstantAnswer:
    """The label that scores best when given to every item, and its score. Pages call it the baseline."""

    label: str
    score: Estimate


@dataclass(frozen=True, eq=False)
class Measure:
    """A measure (`match`, `balanced` or `closeness`) that scores predictions against the truth in `votes`."""

    name: MeasureName
    votes: Votes

    @classmethod
    def of(cls, votes: Votes, asked: MeasureName | None = None) -> Measure:
        """The measure `asked` for, or the default. Labels without an order have no `closeness`."""
        if asked and (asked != "closeness" or votes.scale.ordered):
            return cls(asked, votes)
        if votes.scale.graded:
            return cls("closeness", votes)
        if has_dominant_label(votes.true_verdict):
            return cls("balanced", votes)
        return cls("closeness" if votes.scale.ordered else "match", votes)

    @property
    def title(self) -> str:
        return TITLES[self.name]

    def of_judge(self, judge: int, *, on_verdicts: bool = False) -> Scores:
        """The scores of a judge's votes. `on_verdicts` ignores failure modes."""
        votes, own = self.votes, self.votes.slice_of(judge)
        by_verdict = on_verdicts or votes.scored_by_verdict(judge)
        return self.of_labels(votes.item[own], votes.label[own], by_verdict=by_verdict)

    def of_decision(self, decision: Decision) -> Scores:
        """The scores of a decision, on the labelled items that its judges were asked."""
        items = np.flatnonzero(decision.scored)
        if self.name == "closeness":
            return Scores(items, self.closeness(decision.verdict[items], self.votes.true_verdict[items]))
        return Scores(items, decision.right[items])

    def of_labels(self, items: Codes, labels: Codes, *, by_verdict: bool = True) -> Scores:
        """The scores of any predictions: a joint code, or NONE, for each of the ascending `items`.

        Items without a true label are left out.
        """
        votes, by_verdict = self.votes, by_verdict or self.name == "closeness"
        truth = votes.true_codes(by_verdict=by_verdict)
        truth = truth if len(items) == len(truth) else truth[items]
        if not (known := truth != NONE).all():
            items, labels, truth = items[known], labels[known], truth[known]
        if by_verdict and votes.scale.has_modes:
            labels = votes.scale.verdict_of[labels]
        return Scores(items, self.closeness(labels, truth) if self.name == "closeness" else labels == truth)

    def closeness(self, first: Codes, second: Codes) -> Floats:
        """1 minus the distance between verdicts, as a share of the scale's width. 0 where one is NONE."""
        positions = self._positions
        scores: Floats = np.fmax(1 - np.abs(positions[first] - positions[second]), 0)
        return scores

    def weights(self, items: Codes) -> Floats | None:
        """Each labelled item's weight in the mean over `items`, summing to 1. None if all count equally."""
        if self.name != "balanced":
            return None
        truth = self.votes.true_verdict[items]
        counts = np.bincount(truth)
        weights: Floats = (1 / np.maximum(counts * np.count_nonzero(counts), 1))[truth]
        return weights

    def estimate(self, scores: Scores, reason: str = NO_TRUTH) -> Estimate:
        """The measure with its 95% interval, or an undefined estimate with `reason` if there are no
        scores.
        """
        if not len(scores.items):
            return Estimate.undefined(reason)
        clusters = self.votes.clusters_of(scores.items)
        if self.name == "closeness":
            return bounded_mean(scores.values.astype(float, copy=False), clusters)
        if self.name == "match":
            return rate(scores.values.astype(bool, copy=False), clusters)
        recalls = list(self.recalls(scores).values())
        if len(recalls) < min(len(self._true_labels), 2):
            return Estimate.undefined("its labelled items all have the same true label", len(scores.items))
        return mean_of_estimates(recalls, self._effect_across_labels(scores))

    def recalls(self, scores: Scores) -> dict[str, Estimate]:
        """For each true label among the scored items, the share of its items that got a full score."""
        right, clusters = scores.values == 1, self.votes.clusters_of(scores.items)
        return {
            self.votes.scale.verdicts[label]: rate(right[own], subset(clusters, own))
            for label, own in self._by_true_label(scores.items)
        }

    def difference(self, before: Scores, after: Scores) -> Estimate:
        """The measure of `after` minus that of `before` on the items that they share, with its interval."""
        before, after = before.shared_with(after)
        if not len(before.items):
            return Estimate.undefined(_UNSHARED)
        clusters = self.votes.clusters_of(before.items)
        if self.name == "match":
            return paired_difference(before.values, after.values, clusters)
        changes = np.subtract(after.values, before.values, dtype=float)
        if self.name == "closeness":
            half = bounded_mean((changes + 1) / 2, clusters)
            value, low, high = (2 * (end or 0) - 1 for end in (half.value, half.low, half.high))
            return replace(half, value=value, low=low, high=high)
        parts = [
            paired_difference(before.values[own], after.values[own], subset(clusters, own))
            for _, own in self._by_true_label(before.items)
        ]
        return mean_of_estimates(parts, self._effect_across_labels(Scores(before.items, changes)))

    def paired(self, reference: Scores, candidate: Scores, *, tail: float = ALPHA) -> PairedCounts:
        """Count `candidate`'s losses and gains against `reference` on shared items, to test non-inferiority.

        `tail` is the test's significance level, which affects the design effect when there are few clusters.
        """
        reference, candidate = reference.shared_with(candidate)
        losses = np.subtract(
            reference.values, candidate.values, dtype=np.result_type(candidate.values, np.int8)
        )
        weights, clusters = self.weights(reference.items), self.votes.clusters_of(reference.items)
        return PairedCounts.of(losses, weights, design_effect(losses, clusters, weights=weights, tail=tail))

    def best_constant(self, items: Codes, *, by_verdict: bool = True) -> ConstantAnswer | None:
        """The best answer that ignores the item, on those of `items` that have a true label."""
        scale, by_verdict = self.votes.scale, by_verdict or self.name != "match"
        truth = self.votes.true_codes(by_verdict=by_verdict)[items]
        if not (known := truth != NONE).all():
            items, truth = items[known], truth[known]
        if not len(items):
            return None
        if self.name == "closeness":
            label = int(np.quantile(truth, 0.5, method="lower"))
            scores = Scores(items, self.closeness(np.full_like(truth, label), truth))
        else:
            label = int(np.bincount(truth).argmax())
            scores = Scores(items, truth == label)
        score = self.estimate(scores)
        if self.name == "balanced" and score.value is not None:  # It is 1 / the labels, on any sample.
            score = replace(score, low=score.value, high=score.value)
        return ConstantAnswer(scale.names(by_verdict=by_verdict)[label], score)

    def _by_true_label(self, items: Codes) -> Iterator[tuple[int, Mask]]:
        truth = self.votes.true_verdict[items]
        return ((label, truth == label) for label in np.flatnonzero(np.bincount(truth)).tolist())

    def _effect_across_labels(self, scores: Scores) -> float:
        """The variance inflation of the balanced mean caused by clusters spanning several true labels."""
        if (clusters := self.votes.clusters_of(scores.items)) is None:
            return 1.0
        sums = np.array(
            [
                np.bincount(clusters[own], scores.values[own] - scores.values[own].mean(), clusters.max() + 1)
                / own.sum()
                for _, own in self._by_true_label(scores.items)
            ]
        )
        apart = float((sums**2).sum())
        return round(max(float((sums.sum(axis=0) ** 2).sum()) / apart, 1), 6) if apart > 1e-18 else 1.0

    @cached_property
    def _true_labels(self) -> Codes:
        return np.unique(self.votes.true_verdict[self.votes.truth != NONE])

    @cached_property
    def _positions(self) -> Floats:
        """Each verdict's place on the scale, from 0 to 1. The last entry is NaN, for NONE."""
        places = self.votes.scale.places
        return (
            np.append((places - places.min()) / (np.ptp(places) or 1), np.nan)
            if len(places)
            else np.array([np.nan])
        )


def has_dominant_label(labels: Codes) -> bool:
    """Whether one label is so common that always giving it would match well. NONE is not counted."""
    counts = np.bincount(labels[labels != NONE])
    return bool(counts.sum() >= _SKEWED_ITEMS and counts.max() / counts.sum() >= _SKEWED_SHARE)
