"""Correlations of ratings on an ordered scale: Spearman's for two raters, and the intraclass for a panel."""

import math

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.agreement_intervals import UNSEEN_ITEMS, Bounds, coefficient_estimate
from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.clusters import design_effect
from site_builder.stats.distributions import f_quantile, t_quantile

_MIN_ITEMS = 3


def spearman(first: Codes, second: Codes, clusters: Codes | None = None) -> Estimate:
    """Spearman's rank correlation, with mid-ranks for ties and a 95% interval on Fisher's z scale.

    The variance is the larger of Bonett and Wright's (2000) and that of the influence function. The first
    assumes normal data, and is too small for a rater who is mostly close and sometimes far off.

    Args:
        first: The first rater's label code for each item, in the scale's order.
        second: The second rater's codes for the same items.
        clusters: The cluster code of each item.
    """
    n = len(first)
    if n < _MIN_ITEMS:
        return Estimate.undefined(f"a correlation takes {_MIN_ITEMS} items", n)
    if not np.ptp(first) or not np.ptp(second):
        return Estimate.undefined("one of the two gave the same label throughout", n)
    x, y = (_sums_above(codes, np.ones(n)) / n - 0.5 for codes in (first, second))
    xx, yy = float(x @ x) / n, float(y @ y) / n
    value = round(float(x @ y) / n / math.sqrt(xx * yy), 12)

    # An item also shifts the ranks of the others: `x` counts the items above, so it rises for those below.
    def shift(codes: Codes, terms: Floats) -> Floats:
        return -_sums_above(codes, terms) / n

    influence = (x * y + shift(first, y) + shift(second, x)) / math.sqrt(xx * yy)
    influence -= value / 2 * ((x * x + 2 * shift(first, x)) / xx + (y * y + 2 * shift(second, y)) / yy)
    effect = design_effect(np.round(influence, 10), clusters)
    bounds: Bounds = (-1, 1) if n == _MIN_ITEMS else (value, value)
    if n > _MIN_ITEMS and abs(value) < 1:
        variance = max(float(influence.var()) / (1 - value**2) ** 2, 1 + value**2 / 2) / (n - 3)
        half_width = t_quantile(0.975, n - 1) * math.sqrt(variance * effect)
        bounds = math.tanh(math.atanh(value) - half_width), math.tanh(math.atanh(value) + half_width)
    return _correlation(value, bounds, n, effect)


def _sums_above(codes: Codes, terms: Floats) -> Floats:
    """For each item, the sum of `terms` over the items with a higher code, and half that over its ties."""
    by_code = np.bincount(codes, terms)
    sums: Floats = (np.cumsum(by_code[::-1])[::-1] - by_code / 2)[codes]
    return sums


def intraclass_correlation(ratings: Floats, clusters: Codes | None = None) -> Estimate:
    """ICC(2,1) of Shrout and Fleiss (1979): two-way random effects, absolute agreement, one rater.

    The 95% interval is that of McGraw and Wong (1996), which counts the raters as a sample too. It assumes
    normal data, so the items' degrees of freedom are reduced where their mean squares vary more than that.

    Args:
        ratings: A complete matrix with a row per item, and a column for each of at least two raters.
        clusters: The cluster code of each item.
    """
    n, k = ratings.shape
    if n < _MIN_ITEMS:
        return Estimate.undefined(f"it takes {_MIN_ITEMS} items that every judge rated", n)
    if not np.ptp(ratings, axis=0).any():
        return Estimate.undefined("no judge's ratings vary", n)
    centred = ratings - ratings.mean()
    of_items, of_raters = centred.mean(axis=1), centred.mean(axis=0)
    between = k * of_items**2
    within = ((centred - of_items[:, np.newaxis] - of_raters) ** 2).sum(axis=1) / (k - 1)
    items, error = float(between.sum()) / (n - 1), float(within.sum()) / (n - 1)
    raters = n * float(of_raters @ of_raters) / (k - 1)
    rest = (k * raters + (k * n - k - n) * error) / n
    value = round((items - error) / (items + rest), 12)
    if min(items, error) <= 1e-12 * max(items, error):
        influence = np.zeros(n)
    else:
        influence = between / items - within / error  # On the logarithm of the F ratio.
    effect = design_effect(influence, clusters)
    degrees = (n - 1) / effect / max(float(influence.var()) / (2 * k / (k - 1)), 1)
    if degrees < 1 or value == 1:
        return _correlation(value, (-1 if degrees < 1 else 1, 1), n, effect)

    # Satterthwaite's degrees of freedom for the sum of the raters' and the error's mean squares.
    share = k * max(value, 0) / (n * (1 - max(value, 0)))
    terms = share * raters, (1 + share * (n - 1)) * error
    spread = terms[0] ** 2 + terms[1] ** 2 / degrees
    other = (k - 1) * sum(terms) ** 2 / spread if spread else k - 1
    low, high = (items / f_quantile(p, degrees, other) for p in (0.975, 0.025))
    return _correlation(value, ((low - error) / (low + rest), (high - error) / (high + rest)), n, effect)


def _correlation(value: float, bounds: Bounds, n: int, effect: float) -> Estimate:
    """Build the `Estimate`, widening `bounds` to allow for a few unseen items with uncorrelated ratings."""
    diluted = value * (1 - 2 * UNSEEN_ITEMS * effect / n)
    return coefficient_estimate(value, n, (min(bounds[0], diluted), max(bounds[1], diluted)))
