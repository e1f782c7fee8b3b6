"""Whether stated probabilities come true as often as they say: reliability bins and the calibration error."""

import math
from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats, sums_by, total
from site_builder.stats.clusters import Flags, design_effect, rate, subset
from site_builder.stats.distributions import Z95

BINS = 10


@dataclass(frozen=True)
class Bin:
    """One of ten probability bins: its items' mean `stated` probability, and the share that came true."""

    stated: float
    observed: Estimate


@dataclass(frozen=True)
class Calibration:
    """The expected calibration error, and the bins that hold any item."""

    error: Estimate
    bins: tuple[Bin, ...]


def calibration(stated: Floats, happened: Flags, clusters: Codes | None = None) -> Calibration:
    """The mean gap between stated and observed shares, over ten bins of equal width weighted by their items.

    Noise makes every gap look larger, so that even perfect probabilities show an error. The 95% interval is
    the normal one, extended downward by the error that noise alone would give.

    Args:
        stated: Each item's probability. A value on a bin boundary goes in the lower bin.
        happened: Whether the event came true on each item.
        clusters: Each item's cluster code, or None for independent items.
    """
    n = len(stated)
    if not n:
        return Calibration(Estimate.undefined("no item has both a probability and a true label"), ())
    codes, residuals = np.searchsorted(np.arange(1, BINS) / BINS, stated), happened - stated
    gaps = sums_by(codes, residuals, BINS)
    bins, noise = [], 0.0
    for code in np.unique(codes).tolist():
        own = codes == code
        within, size = subset(clusters, own), int(own.sum())
        bins.append(Bin(total(stated[own]) / size, rate(happened[own], within)))
        # A bin with few items may show no spread, so it has at least the spread that it states.
        spread = max(total((residuals[own] - gaps[code] / size) ** 2), total(stated[own] * (1 - stated[own])))
        noise += math.sqrt(2 / math.pi * spread * design_effect(residuals[own], within)) / n
    error, influence = total(np.abs(gaps)) / n, np.where(gaps[codes] < 0, -residuals, residuals)
    effective = n / design_effect(influence, clusters)
    variance = max(total((influence - error) ** 2), total(stated * (1 - stated))) / n
    # The second term is Wilson's bound on an event that was never seen.
    half_width = math.hypot(Z95 * math.sqrt(variance / effective), Z95**2 / (effective + Z95**2))
    low, high = max(error - noise - half_width, 0.0), min(error + half_width, 1.0)
    return Calibration(Estimate(error, low, high, n), tuple(bins))
