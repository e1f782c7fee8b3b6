"""Pass rates corrected for a judge's errors: the Rogan-Gladen estimator and prediction-powered inference."""

import math
from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.distributions import Z95

# Added to each cell for PPI++'s interval. Without it, a judge with no observed error would get zero variance.
_PSEUDO_ITEMS = 0.75


@dataclass(frozen=True)
class PassCounts:
    """A judge's confusion matrix on the labelled items, and its verdicts on the rest.

    `unlabelled` counts the items without a true label, and `passed` how many of those the judge passed.
    """

    true_passes: int
    false_fails: int
    false_passes: int
    true_fails: int
    passed: int
    unlabelled: int

    @property
    def positives(self) -> int:
        return self.true_passes + self.false_fails

    @property
    def negatives(self) -> int:
        return self.false_passes + self.true_fails

    @property
    def labelled(self) -> int:
        return self.positives + self.negatives


def rogan_gladen(counts: PassCounts) -> Estimate:
    """The true pass rate of the unlabelled items, by the estimator of Rogan and Gladen (1978).

    It uses only the judge's sensitivity and specificity, so the labelled items may be sampled class by class.
    The 95% interval is that of Lang and Reiczigel (2014).

    Args:
        counts: The judge's verdicts on labelled and unlabelled items.
    """
    n = counts.unlabelled
    if not n:
        return Estimate.undefined("the judge answered no item that lacks a truth")
    if not counts.positives or not counts.negatives:
        return Estimate.undefined("the judge's items with a truth need both passes and fails", n)
    sensitivity, specificity = counts.true_passes / counts.positives, counts.true_fails / counts.negatives
    beats_chance = counts.true_passes * counts.true_fails > counts.false_fails * counts.false_passes
    if not beats_chance:
        return Estimate.undefined("the judge tells passes from fails no better than chance", n)
    value = (counts.passed / n + specificity - 1) / (sensitivity + specificity - 1)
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


def prediction_powered(counts: PassCounts) -> Estimate:
    """The population's true pass rate with a 95% interval, by PPI++ (Angelopoulos, Duchi and Zrnic, 2023).

    Args:
        counts: The judge's verdicts. Labelled and unlabelled items must be random samples of one population.
    """
    n = counts.labelled + counts.unlabelled
    if not counts.unlabelled:
        return Estimate.undefined("the judge answered no item that lacks a truth", n)
    if not counts.labelled:
        return Estimate.undefined("the judge answered no item that has a truth", n)
    weight = _power_tuning(counts)
    cells = np.array([counts.true_passes, counts.false_fails, counts.false_passes, counts.true_fails])
    residuals = np.array([1 - weight, 1, -weight, 0])
    value = float(np.average(residuals, weights=cells)) + weight * counts.passed / counts.unlabelled

    padded = cells + _PSEUDO_ITEMS
    rectifier = float(np.average(residuals, weights=padded))
    rectifier_variance = float(np.average((residuals - rectifier) ** 2, weights=padded) / padded.sum())
    raw, raw_variance = _smoothed_share(counts.passed, counts.unlabelled, 2 * _PSEUDO_ITEMS)
    return _rate(
        value, rectifier + weight * raw, Z95 * math.sqrt(rectifier_variance + weight**2 * raw_variance), n
    )


def _power_tuning(counts: PassCounts) -> float:
    """PPI++'s λ: the variance-minimising weight on the judge, clipped to 0 (true labels only) to 1."""
    labelled, n = counts.labelled, counts.labelled + counts.unlabelled
    said_pass = counts.true_passes + counts.false_passes
    covariance = counts.true_passes / labelled - counts.positives * said_pass / labelled**2
    pooled = (said_pass + counts.passed) / n
    variance = pooled * (1 - pooled) * n / (n - 1)
    return _clipped(covariance / (variance * n / counts.unlabelled)) if variance else 0.0


def _smoothed_share(hits: int, n: int, added: float) -> tuple[float, float]:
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
