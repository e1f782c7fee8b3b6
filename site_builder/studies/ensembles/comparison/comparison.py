"""The paired comparison of two versions, its verdict, and its entry in `results.json`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from site_builder.core.values import Estimate, settled
from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.clusters import subset
from site_builder.stats.sample_size import items_to_settle_difference
from site_builder.studies.changes import Flips, Shift
from site_builder.studies.ensembles.comparison import moves
from site_builder.studies.ensembles.comparison.moves import Moves
from site_builder.studies.ensembles.comparison.version import Version
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.measure import Measure
from site_builder.studies.ensembles.votes import NONE, VoteEvidence
from site_builder.studies.ensembles.voting import NO_TRUTH

Verdict = Literal["better", "worse", "same", "unsettled"]


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two versions compared on their shared items. `before` and `after` hold just those items, in one order.

    Attributes:
        only_before, only_after: The numbers of items that only that version has. They are not compared.
        score: The shift in the study's measure. None if no shared item has a true label.
        score_before, score_after: The measure for each version, with its interval.
        verdict: None if the study has no truth.
        more_items: The forecast of the further labelled items that would settle an `unsettled` verdict.
        gained, lost_items: The number of labelled items on which the score rose, and those on which it fell.
        flips: The items whose label changed. Its entries index the arrays of `before` and `after`.
        by_verdict: Whether failure modes are ignored, because one version gives none.
        slices, true_labels: The slices and the true labels on which the score changed significantly.
        shares: The change in how often each label is given, whether significant or not.
        mean, failed, cost, latency: The shifts in the mean of numeric labels, the share of failed votes, and
            an item's dollars and milliseconds. Each is None if there is nothing to show.
    """

    before: Version
    after: Version
    only_before: int
    only_after: int
    evidence: VoteEvidence
    measure: Measure
    margin: float
    score: Shift | None
    score_before: Estimate | None
    score_after: Estimate | None
    difference: Estimate
    verdict: Verdict | None
    more_items: int | None
    gained: int
    lost_items: Codes
    flips: Flips
    by_verdict: bool
    slices: Moves
    true_labels: Moves
    shares: Moves
    mean: Shift | None
    failed: Shift | None
    cost: Shift | None
    latency: Shift | None

    @property
    def lost(self) -> int:
        return len(self.lost_items)

    @property
    def shared(self) -> int:
        return len(self.before.items)

    @property
    def is_partial(self) -> bool:
        """Whether the later version skipped enough items to hide a score drop larger than the margin."""
        return self.only_before > self.margin * (self.shared + self.only_before)

    def fails(self, *, strict: bool = False) -> bool:
        """Whether the new version is worse, shares no item with the old, or (with `strict`) is unsettled."""
        return self.verdict == "worse" or not self.shared or (strict and self.verdict == "unsettled")

    @property
    def urgency(self) -> tuple[bool, bool, float, int]:
        """A sort key: failing comparisons first, then unsettled ones. Within each, the largest drop first."""
        return not self.fails(), not self.fails(strict=True), self.difference.value or 0, -len(self.flips)

    def document(self) -> dict[str, Any]:
        """The comparison's entry in `comparisons`."""
        shifts = {"cost_usd": self.cost, "latency_ms": self.latency}
        return {
            "before": self.before.id,
            "after": self.after.id,
            "verdict": self.verdict,
            "difference": self.difference.document(),
            "gained": self.gained if self.score else None,
            "lost": self.lost if self.score else None,
            "flips": len(self.flips),
            "items": self.shared,
            "items_to_settle": self.more_items,
            "moved_slices": self.slices.document(),
            "moved_labels": self.true_labels.document(),
            "label_shares": self.shares.document(),
            **{key: shift.document() if shift else None for key, shift in shifts.items()},
        }


def compare(criterion: Criterion, before: Version, after: Version, margin: float) -> Comparison:
    """Compare two versions against the truth of `criterion`, on its measure.

    `margin` is the largest difference, from 0 to 1, that counts as the same.
    """
    votes, measure, sizes = criterion.votes, criterion.measure, (len(before.items), len(after.items))
    items, first, second = np.intersect1d(before.items, after.items, assume_unique=True, return_indices=True)
    before, after, clusters = before.take(first), after.take(second), votes.clusters_of(items)
    by_verdict = before.omits_modes or after.omits_modes
    old, new = (
        measure.of_labels(items, each.labels, by_verdict=by_verdict or not votes.truth_has_modes)
        for each in (before, after)
    )
    score = moves.shift_in_measure(measure.title, measure, old, new) if len(old.items) else None
    difference = measure.difference(old, new) if votes.has_truth else Estimate.undefined(NO_TRUTH)
    verdict = verdict_of(difference, margin) if votes.has_truth else None

    gains = np.full(len(items), np.nan)
    gains[votes.truth[items] != NONE] = np.subtract(new.values, old.values, dtype=float).round(12)
    verdicts = votes.scale.verdict_of[before.labels], votes.scale.verdict_of[after.labels]
    flipped = verdicts[0] != verdicts[1] if by_verdict else before.labels != after.labels
    failed = before.labels == NONE, after.labels == NONE
    numbers = None if votes.scale.numbers is None else np.append(votes.scale.numbers, np.nan)
    return Comparison(
        before,
        after,
        only_before=sizes[0] - len(items),
        only_after=sizes[1] - len(items),
        evidence=criterion.evidence,
        measure=measure,
        margin=margin,
        score=score,
        score_before=measure.estimate(old) if score else None,
        score_after=measure.estimate(new) if score else None,
        difference=difference,
        verdict=verdict,
        more_items=items_to_settle_difference(difference, margin) if verdict == "unsettled" else None,
        gained=int(np.count_nonzero(gains > 0)),
        lost_items=items[gains < 0],
        flips=Flips.find(flipped, gains, failed[1], clusters, "they share no item"),
        by_verdict=by_verdict,
        slices=moves.moved_slices(criterion.slices, measure, old, new),
        true_labels=moves.moved_true_labels(measure, old, new),
        shares=moves.label_shares(votes, items, *verdicts),
        mean=None
        if numbers is None
        else _known_shift("Mean label", numbers[verdicts[0]], numbers[verdicts[1]], clusters),
        failed=Shift.of("Failed votes", *failed, clusters) if np.any(failed) else None,
        cost=_known_shift("Spend on an item", before.cost, after.cost, clusters),
        latency=_known_shift("Mean latency", before.latency, after.latency, clusters),
    )


def verdict_of(difference: Estimate, margin: float) -> Verdict:
    """The verdict that the interval of a difference supports."""
    if difference.low is None or difference.high is None:
        return "unsettled"
    low, high = settled(difference.low), settled(difference.high)
    if low > 0 or high < 0:
        return "better" if low > 0 else "worse"
    return "same" if max(-low, high) <= settled(margin) else "unsettled"


def _known_shift(
    name: str, before: Floats | None, after: Floats | None, clusters: Codes | None
) -> Shift | None:
    """The shift on the items where both values are known. None if there is no such item."""
    if before is None or after is None or not (known := ~np.isnan(before + after)).any():
        return None
    return Shift.of(name, before[known], after[known], subset(clusters, known))
