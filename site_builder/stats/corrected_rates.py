"""The true pass rate behind an imperfect judge's, when only some items have a truth."""

import math
from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.distributions import Z95

# Items added to each cell for PPI++'s interval. With none, a judge seen to make no mistake looks flawless.
_PSEUDO_ITEMS = 0.75


@dataclass(frozen=True)
class PassCounts:
    """What a judge said of the items with a truth, and of the `unlabelled`, of which it `passed` some."""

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
    """The pass rate of the unlabelled items, where the labelled ones were picked class by class."""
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
    """The centre and half-width of an interval that carries the noise of all three shares."""
    raw, raw_noise = _shrunk(counts.passed, counts.unlabelled, Z95**2 / 2)
    sensitivity, sensitivity_noise = _shrunk(counts.true_passes, counts.positives, 1)
    specificity, specificity_noise = _shrunk(counts.true_fails, counts.negatives, 1)
    youden = sensitivity + specificity - 1
    if youden <= 0:
        return 0.5, 0.5
    rate = (raw + specificity - 1) / youden
    skew = 2 * Z95**2 * (rate * sensitivity_noise - (1 - rate) * specificity_noise)
    noise = raw_noise + rate**2 * sensitivity_noise + (1 - rate) ** 2 * specificity_noise
    return rate + skew, Z95 * math.sqrt(noise) / youden


def prediction_powered(counts: PassCounts) -> Estimate:
    """PPI++: the pass rate of the population from which labelled and unlabelled items were both drawn."""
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
    rectifier_noise = float(np.average((residuals - rectifier) ** 2, weights=padded) / padded.sum())
    raw, raw_noise = _shrunk(counts.passed, counts.unlabelled, 2 * _PSEUDO_ITEMS)
    return _rate(value, rectifier + weight * raw, Z95 * math.sqrt(rectifier_noise + weight**2 * raw_noise), n)


def _power_tuning(counts: PassCounts) -> float:
    """How far to lean on the judge, from 0 (the truths alone) to 1, for the least variance."""
    labelled, everything = counts.labelled, counts.labelled + counts.unlabelled
    said_pass = counts.true_passes + counts.false_passes
    covariance = counts.true_passes / labelled - counts.positives * said_pass / labelled**2
    pooled = (said_pass + counts.passed) / everything
    variance = pooled * (1 - pooled) * everything / (everything - 1)
    return _clipped(covariance / (variance * everything / counts.unlabelled)) if variance else 0.0


def _shrunk(hits: int, n: int, added: float) -> tuple[float, float]:
    """A share with `added` hits and as many misses, and its variance."""
    share = (hits + added) / (n + 2 * added)
    return share, share * (1 - share) / (n + 2 * added)


def _rate(value: float, centre: float, half_width: float, n: int) -> Estimate:
    """A rate kept within 0 to 1. An interval centred past an end moves onto it, and so keeps a width."""
    value, centre = _clipped(value), _clipped(centre)
    low, high = _clipped(centre - half_width), _clipped(centre + half_width)
    return Estimate(round(value, 12), round(min(low, value), 12), round(max(high, value), 12), n)


def _clipped(share: float) -> float:
    return min(max(share, 0.0), 1.0)
