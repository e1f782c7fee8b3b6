"""The binomial, t and F distributions, implemented here because importing scipy outlasts a build."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np

Z95 = NormalDist().inv_cdf(0.975)
# From this many degrees of freedom, Fisher's expansion of the t quantile is accurate to twelve digits.
_MANY_DEGREES = 500


def binomial_at_least(k: int, n: int, p: float) -> float:
    """P(X ≥ k) for X ~ Binomial(n, p)."""
    if k <= 0 or k > n:
        return float(k <= 0)
    if p <= 0 or p >= 1:
        return float(p >= 1)
    if k > n * p:
        return _upper_tail(k, n, p, 1 - p)
    return 1 - _upper_tail(n - k + 1, n, 1 - p, p)


def _upper_tail(k: int, n: int, hit: float, miss: float) -> float:
    """P(X ≥ k) for `k` above the mean, summed until the terms are negligible. `miss` is `1 - hit`."""
    if n <= 50:  # Exact for a fair coin, so that a p-value on a threshold stays on it.
        return math.fsum(math.comb(n, i) * hit**i * miss ** (n - i) for i in range(k, n + 1))
    ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    term = total = math.exp(ways + k * math.log(hit) + (n - k) * math.log(miss))
    while k < n and term > total * 1e-17:
        term *= (n - k) / (k + 1) * hit / miss
        total += term
        k += 1
    return min(total, 1.0)


def t_cdf(t: float, df: int) -> float:
    """P(T ≤ t) for Student's t with `df` degrees of freedom, by the finite series for integer `df`."""
    angle = math.atan(t / math.sqrt(df))
    sine, cosine = math.sin(angle), math.cos(angle)
    steps = np.arange(2 + df % 2, df - 1, 2)
    series = 1 + float(np.cumprod((steps - 1) / steps * cosine**2).sum())
    if df % 2 == 0:
        central = sine * series
    else:
        central = (angle + (sine * cosine * series if df > 1 else 0)) * 2 / math.pi
    return min(max((1 + central) / 2, 0.0), 1.0)


@lru_cache(maxsize=1024)
def t_quantile(p: float, df: int) -> float:
    """The `p` quantile of Student's t with `df` degrees of freedom."""
    z = NormalDist().inv_cdf(p)
    if df >= _MANY_DEGREES:
        return _t_quantile_expansion(z, df)
    log_peak = math.lgamma((df + 1) / 2) - math.lgamma(df / 2) - math.log(df * math.pi) / 2
    t = z  # Newton's steps from the normal quantile approach from one side, and never overshoot.
    for _ in range(100):
        step = (p - t_cdf(t, df)) / math.exp(log_peak - (df + 1) / 2 * math.log1p(t * t / df))
        t += step
        if abs(step) <= 1e-12 * abs(t):
            break
    return t


def _t_quantile_expansion(z: float, df: int) -> float:
    """Fisher's expansion of Student's quantile in powers of 1/df."""
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return math.fsum(term / float(df) ** power for power, term in enumerate(terms))


def f_quantile(p: float, numerator: float, denominator: float) -> float:
    """The `p` quantile of F with these degrees of freedom, which need not be whole, by bisection."""
    low, high = -30.0, 30.0  # The logarithm of the quantile.
    for _ in range(46):
        middle = (low + high) / 2
        odds = math.exp(middle) * numerator / denominator
        low, high = (middle, high) if _beta_cdf(odds, numerator / 2, denominator / 2) < p else (low, middle)
    return math.exp(low)


def _beta_cdf(odds: float, a: float, b: float) -> float:
    """P(X / (1 - X) ≤ `odds`) for X ~ Beta(a, b), by Lentz's evaluation of its continued fraction."""
    if odds > (a + 1) / (b + 1) * (1 + 1e-9):  # The fraction converges quickly only below the mean.
        return 1 - _beta_cdf(1 / odds, b, a)
    x = odds / (1 + odds)
    fraction, c, d = 1.0, 1.0, 0.0
    for step in range(1, 100_000):
        m = step // 2
        term = x * (-(a + m) * (a + b + m) if step % 2 else m * (b - m)) / ((a + step - 1) * (a + step))
        c, d = 1 + term / c, 1 / (1 + term * d)
        fraction *= c * d
        if abs(c * d - 1) < 1e-14:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(odds) - (a + b) * math.log1p(odds) - log_beta) / (a * fraction)
