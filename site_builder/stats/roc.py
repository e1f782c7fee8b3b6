"""How well scores separate two classes: the ROC curve, the area under it, and the best threshold."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats, total
from site_builder.stats.clusters import Flags, design_effect
from site_builder.stats.distributions import Z95


@dataclass(frozen=True, eq=False)
class Roc:
    """The distinct scores in ascending order, with the number of positive and negative items at each.

    Cut `i` is the threshold that classifies scores of `scores[i]` and above as positive. The last cut,
    `len(scores)`, classifies nothing as positive.
    """

    scores: Floats
    positives: Codes
    negatives: Codes

    @classmethod
    def of(cls, scores: Floats, positive: Flags) -> Roc:
        distinct, codes = np.unique(scores, return_inverse=True)
        counts = (np.bincount(codes[side], minlength=len(distinct)) for side in (positive, ~positive))
        return cls(distinct, *counts)

    @property
    def right(self) -> tuple[Codes, Codes]:
        """The numbers of positive and of negative items that each cut gets right."""
        return self.positives.sum() - np.r_[0, self.positives.cumsum()], np.r_[0, self.negatives.cumsum()]

    def best_threshold(self, *, balanced: bool) -> float:
        """The threshold with the highest accuracy or, if `balanced`, the highest mean of the two recalls.

        Of equally good cuts the middle one is taken. The threshold is a short decimal near the middle of the
        gap between two scores, so that it can be typed as it is shown.
        """
        positives, negatives = self.right
        weights = (max(negatives[-1], 1), max(positives[0], 1)) if balanced else (1, 1)
        merit = positives * weights[0] + negatives * weights[1]
        best = np.flatnonzero(merit == merit.max())
        cut, highest = int(best[(len(best) - 1) // 2]), float(self.scores[-1])
        if cut == len(self.scores):
            return _short_decimal(highest, highest + (abs(highest) or 1) / 10)
        return _short_decimal(*self.scores[cut - 1 : cut + 1].tolist()) if cut else float(self.scores[0])


def _short_decimal(low: float, high: float) -> float:
    """The number with the fewest digits in the middle half of the gap from `low` to `high`."""
    middle, gap = low / 2 + high / 2, high - low
    rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
    return next((value for value in rounded if low < value and abs(value - middle) <= gap / 4), high)


def held_out_thresholds(scores: Floats, positive: Flags, folds: Codes, *, balanced: bool) -> Floats:
    """For each fold code, the best threshold on the items of the other folds. It takes two folds or more."""
    others = (folds != fold for fold in range(int(folds.max()) + 1))
    return np.array([Roc.of(scores[k], positive[k]).best_threshold(balanced=balanced) for k in others])


def auc(scores: Floats, positive: Flags, clusters: Codes | None = None) -> Estimate:
    """The chance that a positive item scores higher than a negative one, with ties counted as half.

    The 95% interval is a score interval, like Wilson's: it contains every AUC that is within 1.96 standard
    errors of the observed value, with the error evaluated at that AUC. So its width is non-zero even at an
    AUC of 1. The error comes from Hanley and McNeil's variance, with both class sizes set to their mean. The
    variance is scaled up to DeLong's where that is larger.

    Args:
        scores: One finite score for each item.
        positive: Whether each item is truly positive.
        clusters: Each item's cluster code, or None for independent items.
    """
    n, ups = len(scores), int(positive.sum())
    if not 0 < ups < n:
        return Estimate.undefined("it needs scores on items of both true labels", n)
    placed = placements(scores, positive)
    area = total(placed[positive]) / ups

    def modelled(value: float) -> float:
        shape = (1 - value) / (2 - value) + value / (1 + value)
        return value * (1 - value) * (1 + (n / 2 - 1) * shape) / (ups * (n - ups))

    sides = [placed[side] for side in (positive, ~positive)]
    delong = sum(total((side - area) ** 2) / (len(side) * max(len(side) - 1, 1)) for side in sides)
    scale = max(delong / modelled(area), 1) if 0 < area < 1 else 1
    scale *= design_effect(placed, clusters, weights=np.where(positive, 1 / ups, 1 / (n - ups)))

    def plausible(value: float) -> bool:
        return abs(value - area) <= Z95 * math.sqrt(scale * modelled(value))

    return Estimate(area, _edge(plausible, area, 0), _edge(plausible, area, 1), n)


def placements(scores: Floats, positive: Flags) -> Floats:
    """For each item, the share of the other class's items that it is correctly ranked against.

    A positive item should score higher, and a negative item lower. Ties count as half.
    """
    roc = Roc.of(scores, positive)
    below = (roc.negatives.cumsum() - roc.negatives / 2) / roc.negatives.sum()
    above = 1 - (roc.positives.cumsum() - roc.positives / 2) / roc.positives.sum()
    codes = np.searchsorted(roc.scores, scores)
    shares: Floats = np.where(positive, below[codes], above[codes])
    return shares


def _edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The last value from `inside` towards `outside` at which `holds` is true, by bisection."""
    for _ in range(50):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside
