"""Is a candidate no more than a margin worse than a reference, on the same items?"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

ALPHA = 0.05
POWER = 0.8
# Past either of these the normal curve is as good as the exact tail, and far cheaper.
_EXACT_UP_TO_SPREAD = 40
_EXACT_UP_TO_SCORE = 7


@dataclass(frozen=True)
class Paired:
    """Of `n` items, those where only the reference is right (`lost`), and only the candidate (`gained`)."""

    lost: int
    gained: int
    n: int

    @property
    def shortfall(self) -> float:
        return (self.lost - self.gained) / self.n


def non_inferiority_p(paired: Paired, margin: float) -> float:
    """The one-sided p-value against "the candidate is worse by the margin, or more".

    It is the exact chance of a net loss this small, under the likeliest shares of losses and gains that
    differ by the margin. The normal curve alone passes a bad candidate too often on few disagreements.
    """
    if not paired.n:
        return 1.0
    gain = _likeliest_gain(paired.lost / paired.n, paired.gained / paired.n, margin)
    spread = math.sqrt(paired.n * _variance(gain + margin, gain))
    if not spread:
        return 1.0
    net_loss = paired.lost - paired.gained
    score = (net_loss + 0.5 - paired.n * margin) / spread
    if spread > _EXACT_UP_TO_SPREAD or abs(score) > _EXACT_UP_TO_SCORE:
        return math.erfc(-score / math.sqrt(2)) / 2
    return _chance_of_at_most(net_loss, paired.n, gain + margin, gain)


def items_to_settle(paired: Paired, margin: float, alpha: float = ALPHA) -> int | None:
    """About how many more items would pass the test at level `alpha`, four times in five.

    It supposes that the shares seen so far are the true ones, after half a loss and half a gain are
    added: ten items without a disagreement do not show that there will be none. A lead over the
    reference counts only beyond its standard error, since the candidate was picked for looking good.
    None where the candidate is already seen to fall short by the margin, which no sample would mend,
    or where the margin is 0 and its lead may be nothing.
    """
    if not paired.n or paired.shortfall >= margin - 1e-12:
        return None
    loss, gain = (paired.lost + 0.5) / (paired.n + 1), (paired.gained + 0.5) / (paired.n + 1)
    noise = math.sqrt(_variance(loss, gain) / paired.n)
    room = margin - max(paired.shortfall, min(paired.shortfall + noise, 0))
    if room <= 0:
        return None
    null_gain = _likeliest_gain(loss, gain, margin)
    quantile = NormalDist().inv_cdf
    reach = -quantile(alpha) * math.sqrt(_variance(null_gain + margin, null_gain))
    reach += quantile(POWER) * math.sqrt(_variance(loss, gain))
    # The root of room·n − reach·√n = 1/2, where the half is the continuity correction.
    needed = ((reach + math.sqrt(reach**2 + 2 * room)) / (2 * room)) ** 2
    return _rounded_up(max(needed - paired.n, 1))


def _likeliest_gain(loss: float, gain: float, margin: float) -> float:
    """Tango's maximum-likelihood share of gains, given that losses exceed them by the margin."""
    linear = (2 - loss + gain) * margin - loss - gain
    return max((math.sqrt(linear**2 + 8 * gain * margin * (1 - margin)) - linear) / 4, 0.0)


def _variance(loss: float, gain: float) -> float:
    return max(loss + gain - (loss - gain) ** 2, 0.0)


def _chance_of_at_most(net_loss: int, n: int, loss: float, gain: float) -> float:
    """The lower tail of losses less gains, from the characteristic function of their difference."""
    reach = int(10 * math.sqrt(n * _variance(loss, gain))) + 32
    size = 1 << (2 * reach).bit_length()
    turn = np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size)
    chances = np.fft.irfft((1 - loss - gain + loss * turn + gain / turn) ** n, size)
    lowest = round(n * (loss - gain)) - reach
    return float(np.clip(chances[np.arange(lowest, net_loss + 1) % size].sum(), 0, 1))


def _rounded_up(count: float) -> int:
    """To two significant figures, since a forecast has no more."""
    step: int = 10 ** max(int(math.log10(count)) - 1, 0)
    return math.ceil(count / step) * step
