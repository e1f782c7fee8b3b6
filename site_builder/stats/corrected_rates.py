"""Pass rates corrected for a judge's errors: the Rogan-Gladen estimator and prediction-powered inference."""

from __future__ import annotations

import math
from dataclasses import astuple, dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.clusters import design_effect
from site_builder.stats.distributions import Z95

# Added to each cell for PPI++'s interval. Without it, a judge with no observed error would get zero variance.
_PSEUDO_ITEMS = 0.75


@dataclass(frozen=True)
class PassCounts:
    """A judge's confusion matrix on the labelled items, and its verdicts on the rest.

    `unlabelled` counts the items without a true label, and `passed` how many of those the judge passed.
    """

    true_passes: float
    false_fails: float
    false_passes: float
    true_fails: float
    passed: float
    unlabelled: float

    def divided(self, effect: float) -> PassCounts:
        """The effective counts under a design effect."""
        return PassCounts(*(count / effect for count in astuple(self)))

    @property
    def positives(self) -> float:
        return self.true_passes + self.false_fails

    @property
    def negatives(self) -> float:
        return self.false_passes + self.true_fails

    @property
    def labelled(self) -> float:
        return self.positives + self.negatives


class ClusteredVerdicts(NamedTuple):
    """The per-item data that `PassCounts` summarises. Each array has one entry per item.

    `group` is 0 for a true pass, 1 for a true fail and 2 for an item without a true label.
    """

    group: Codes
    passed: NDArray[np.bool_]
    clusters: Codes


def rogan_gladen(counts: PassCounts, items: ClusteredVerdicts | None = None) -> Estimate:
    """The true pass rate of the unlabelled items, by the estimator of Rogan and Gladen (1978).

    It uses only the judge's sensitivity and specificity, so the labelled items may be sampled class by class.
    The 95% interval is that of Lang and Reiczigel (2014).

    Args:
        counts: The judge's verdicts on labelled and unlabelled items.
        items: The same verdicts by item, if the items are clustered.
    """
    n = int(counts.unlabelled)
    if not n:
        return Estimate.undefined("the judge answered no item that lacks a truth")
    if not counts.positives or not counts.negatives:
        return Estimate.undefined("the judge's items with a truth need both passes and fails", n)
    sensitivity, specificity = counts.true_passes / counts.positives, counts.true_fails / counts.negatives
    beats_chance = counts.true_passes * counts.true_fails > counts.false_fails * counts.false_passes
    if not beats_chance:
        return Estimate.undefined("the judge tells passes from fails no better than chance", n)
    value = (counts.passed / n + specificity - 1) / (sensitivity + specificity - 1)
    if items is not None:
        rate = min(max(value, 0.01), 0.99)
        shares = np.array([sensitivity, 1 - specificity, counts.passed / n])
        slopes = np.array([-rate / counts.positives, (rate - 1) / counts.negatives, 1 / n])
        terms = (items.passed - shares[items.group]) * np.sign(slopes)[items.group]
        counts = counts.divided(design_effect(terms, items.clusters, weights=np.abs(slopes)[items.group]))
    return _rate(value, *_lang_reiczigel(counts), n)


def _lang_reiczigel(counts: PassCounts) -> tuple[float, float]:
    """The interval's centre and half-width, allowing for error in raw rate, sensitivity and specificity."""
    raw, raw_variance = _smoothed_share(counts.passed, counts.unlabelled, Z95**2 / 2)
    sensitivity, sensitivity_variance = _smoothed_share(counts.true_passes, counts.positives, 1)
    specificity, specificity_variance = _smoothed_share(counts.true_fails, counts.negatives, 1)
    youden = sensitivity + specificity - 1
    if youden <= 0:
        return 0.5, 0.5
    rate = (raw + specificity - 1) / youden
    skew = 2 * Z95**2 * (rate * sensitivity_variance - (1 - rate) * specificity_variance)
    variance = raw_variance + rate**2 * sensitivity_variance + (1 - rate) ** 2 * specificity_variance
    return rate + skew, Z95 * math.sqrt(variance) / youden


def prediction_powered(counts: PassCounts, items: ClusteredVerdicts | None = None) -> Estimate:
    """The population's true pass rate with a 95% interval, by PPI++ (Angelopoulos, Duchi and Zrnic, 2023).

    Args:
        counts: The judge's verdicts. Labelled and unlabelled items must be random samples of one population.
        items: The same verdicts by item, if the items are clustered.
    """
    n = int(counts.labelled + counts.unlabelled)
    if not counts.unlabelled:
        return Estimate.undefined("the judge answered no item that lacks a truth", n)
    if not counts.labelled:
        return Estimate.undefined("the judge answered no item that has a truth", n)
    weight = _power_tuning(counts)
    cells = np.array([counts.true_passes, counts.false_fails, counts.false_passes, counts.true_fails])
    residuals = np.array([1 - weight, 1, -weight, 0])
    value = float(np.average(residuals, weights=cells)) + weight * counts.passed / counts.unlabelled
    if items is not None:
        labelled = items.group < 2
        terms = np.where(labelled, (items.group == 0) - weight * items.passed, items.passed)
        terms -= np.where(labelled, terms[labelled].mean(), terms[~labelled].mean())
        weights = np.where(labelled, 1 / counts.labelled, weight / counts.unlabelled)
        effect = design_effect(terms, items.clusters, weights=weights)
        counts, cells = counts.divided(effect), cells / effect

    padded = cells + _PSEUDO_ITEMS
    rectifier = float(np.average(residuals, weights=padded))
    rectifier_variance = float(np.average((residuals - rectifier) ** 2, weights=padded) / padded.sum())
    raw, raw_variance = _smoothed_share(counts.passed, counts.unlabelled, 2 * _PSEUDO_ITEMS)
    return _rate(
        value, rectifier + weight * raw, Z95 * math.sqrt(rectifier_variance + weight**2 * raw_variance), n
    )


def stratified_counts(group: Codes, passed: NDArray[np.bool_], strata: Codes) -> PassCounts:
    """The counts for `prediction_powered` where each stratum was sampled at a rate of its own.

    A labelled item is weighted by its stratum's ratio of all items to labelled items, and the weights are
    scaled to the effective sample size of Kish (1965). The judge's pass rate is taken over all the items,
    labelled or not.

    Args:
        group, passed: As in `ClusteredVerdicts`. Some item must be labelled.
        strata: Each item's stratum, from 0.
    """
    labelled = group < 2
    own, unlabelled = strata[labelled], int((~labelled).sum())
    weights = np.bincount(strata)[own] / np.bincount(own)[own]
    weights *= weights.sum() / (weights**2).sum()
    a, b, c, d = np.bincount((2 * group + ~passed)[labelled], weights, minlength=4).tolist()
    return PassCounts(a, b, c, d, unlabelled * float(passed.mean()), unlabelled)


def _power_tuning(counts: PassCounts) -> float:
    """PPI++'s λ: the variance-minimising weight on the judge, clipped to 0 (true labels only) to 1."""
    labelled, n = counts.labelled, counts.labelled + counts.unlabelled
    said_pass = counts.true_passes + counts.false_passes
    covariance = counts.true_passes / labelled - counts.positives * said_pass / labelled**2
    pooled = (said_pass + counts.passed) / n
    variance = pooled * (1 - pooled) * n / (n - 1)
    return _clipped(covariance / (variance * n / counts.unlabelled)) if variance else 0.0


def _smoothed_share(hits: float, n: float, added: float) -> tuple[float, float]:
    """The share `hits / n` after adding `added` hits and `added` misses, and its variance."""
    share = (hits + added) / (n + 2 * added)
    return share, share * (1 - share) / (n + 2 * added)


def _rate(value: float, centre: float, half_width: float, n: int) -> Estimate:
    """An estimate clipped to 0 to 1. The centre is clipped first, so that the interval keeps a width."""
    value, centre = _clipped(value), _clipped(centre)
    low, high = _clipped(centre - half_width), _clipped(centre + half_width)
    return Estimate(round(value, 12), round(min(low, value), 12), round(max(high, value), 12), n)


def _clipped(share: float) -> float:
    return min(max(share, 0.0), 1.0)
