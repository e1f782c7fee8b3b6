"""A paired non-inferiority test of a candidate's accuracy against a reference's, and its sample size."""

import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from site_builder.stats.arrays import Floats, Numbers

ALPHA = 0.05
POWER = 0.8
# Beyond this standard deviation or z-score, the normal approximation is as good as the exact tail.
_MAX_EXACT_DEVIATION = 40
_MAX_EXACT_SCORE = 7


@dataclass(frozen=True)
class PairedCounts:
    """Of `n` items, `lost` counts those only the reference got right, and `gained` only the candidate.

    With weights, partial scores or clusters, they are effective counts and need not be whole.
    """

    lost: float
    gained: float
    n: int

    @classmethod
    def of(cls, losses: Numbers, weights: Floats | None = None, effect: float = 1) -> "PairedCounts":
        """Convert `losses` to counts of independent right-or-wrong items with the same mean and variance.

        Fractional losses can have a lower variance than any such counts. The counts with the least variance
        are then used, so the test allows for large errors that are too rare to have been seen.

        Args:
            losses: On each item, the reference's score minus the candidate's, from -1 to 1.
            weights: Each item's weight, summing to 1. They reduce `n` to Kish's effective sample size.
            effect: The design effect of clusters, by which `n` is divided.
        """
        if not len(losses):
            return cls(0, 0, 0)
        if weights is not None:
            size, weighted = 1 / np.square(weights).sum(), weights * losses
            mean, square = weighted.sum(), np.square(weighted).sum() * size
        else:
            size = len(losses)
            squares = np.count_nonzero(losses) if losses.dtype.kind == "i" else np.square(losses).sum()
            mean, square = losses.sum() / size, squares / size
        n, differing = max(round(size / effect), 1), min(max(square, abs(mean)), 1)
        return cls(
            round(float(n * (differing + mean) / 2), 9), round(float(n * (differing - mean) / 2), 9), n
        )

    @property
    def shortfall(self) -> float:
        """The reference's accuracy minus the candidate's."""
        return (self.lost - self.gained) / self.n


@lru_cache(maxsize=4096)
def non_inferiority_p(paired: PairedCounts, margin: float) -> float:
    """The one-sided p-value for the null hypothesis that the candidate is worse by `margin` or more.

    It is the probability of a net loss at most as large as observed, at the constrained
    maximum-likelihood rates of Tango (1998). It is exact unless the standard deviation or |z| is large,
    since the normal approximation passes bad candidates too often when disagreements are few.

    Args:
        paired: The counts of items on which the two differ.
        margin: The largest acceptable loss of accuracy, from 0 to 1.
    """
    if not paired.n:
        return 1.0
    gain = _null_gain_rate(paired.lost / paired.n, paired.gained / paired.n, margin)
    deviation = math.sqrt(paired.n * _variance(gain + margin, gain))
    if not deviation:
        return 1.0
    net_loss = paired.lost - paired.gained
    score = (net_loss + 0.5 - paired.n * margin) / deviation
    if deviation > _MAX_EXACT_DEVIATION or abs(score) > _MAX_EXACT_SCORE:
        return math.erfc(-score / math.sqrt(2)) / 2
    return _net_loss_cdf(round(net_loss), paired.n, gain + margin, gain)


def items_to_pass(
    paired: PairedCounts, margin: float, alpha: float = ALPHA, per_unit: float = 1
) -> int | None:
    """Estimate how many more items would give the non-inferiority test 80% power.

    The observed rates are taken as true after adding half a loss and half a gain, because ten items without a
    disagreement do not show that there will be none. A lead over the reference counts only beyond its
    standard error, because the candidate was selected for scoring well.

    Args:
        paired: The counts so far.
        margin: The largest acceptable loss of accuracy, from 0 to 1.
        alpha: The one-sided significance level.
        per_unit: The number of real items behind each one counted, where the counts are effective ones.

    Returns None if no sample size is expected to pass: the observed shortfall is at least the margin, or the
    margin is 0 and the lead is within its standard error.
    """
    if not paired.n or paired.shortfall >= margin - 1e-12:
        return None
    loss, gain = (paired.lost + 0.5) / (paired.n + 1), (paired.gained + 0.5) / (paired.n + 1)
    standard_error = math.sqrt(_variance(loss, gain) / paired.n)
    gap = margin - max(paired.shortfall, min(paired.shortfall + standard_error, 0))
    if gap <= 0:
        return None
    null_gain = _null_gain_rate(loss, gain, margin)
    quantile = NormalDist().inv_cdf
    z_sum = -quantile(alpha) * math.sqrt(_variance(null_gain + margin, null_gain))
    z_sum += quantile(POWER) * math.sqrt(_variance(loss, gain))
    # The root of gap·n − z_sum·√n = 1/2, where the half is the continuity correction.
    needed = ((z_sum + math.sqrt(z_sum**2 + 2 * gap)) / (2 * gap)) ** 2
    return rounded_up(max((needed - paired.n) * per_unit, 1))


def _null_gain_rate(loss: float, gain: float, margin: float) -> float:
    """Tango's maximum-likelihood rate of gains, given that the rate of losses exceeds it by `margin`."""
    linear = (2 - loss + gain) * margin - loss - gain
    return max((math.sqrt(linear**2 + 8 * gain * margin * (1 - margin)) - linear) / 4, 0.0)


def _variance(loss: float, gain: float) -> float:
    """The variance of one item's net loss, which is 1, 0 or -1."""
    return max(loss + gain - (loss - gain) ** 2, 0.0)


def _net_loss_cdf(net_loss: int, n: int, loss: float, gain: float) -> float:
    """P(losses − gains ≤ `net_loss`) over `n` items, by inverting the characteristic function."""
    half_width = int(10 * math.sqrt(n * _variance(loss, gain))) + 32
    size = 1 << (2 * half_width).bit_length()
    turn = np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size)
    chances = np.fft.irfft((1 - loss - gain + loss * turn + gain / turn) ** n, size)
    lowest = round(n * (loss - gain)) - half_width
    return float(np.clip(chances[np.arange(lowest, net_loss + 1) % size].sum(), 0, 1))


def rounded_up(count: float) -> int:
    """Round up to two significant figures, since a forecast is no more precise than that."""
    step: int = 10 ** max(int(math.log10(count)) - 1, 0)
    return math.ceil(count / step) * step
