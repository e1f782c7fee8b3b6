"""Statistics for crowds, where comparing every two raters would take far more time than reading the votes."""

from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.clusters import design_effect

# More raters than this are a crowd.
MAX_PANEL = 500
# In a crowd, a pair is listed, and a rater's kappa has an interval, only with this many items.
MIN_CROWD_ITEMS = 30


def effect_intervals(
    items: Codes,
    raters: Codes,
    scores: Floats,
    effects: Floats,
    *,
    weights: Floats | None,
    clusters: Codes | None,
    alpha: float,
) -> tuple[Floats, Floats]:
    """The lower and upper bounds of all raters' effects at once, by Wilson's interval and Bonferroni's rule.

    Scores from 0 to 1 vary no more than wins and losses with the same mean, so the interval suits both. A
    score on an item with k scores counts as (k − 1)/k of a trial, as the item's difficulty is estimated too.

    Args:
        items: The item code of each score.
        raters: The rater code of each score.
        scores: From 0 to 1, at most one for each rater and item.
        effects: Each rater's mean score, adjusted for its items.
        weights: Each score's weight, or None for equal weights.
        clusters: Each score's cluster code, or None for independent items.
        alpha: The chance that any interval misses.
    """
    count, weight = len(effects), np.ones(len(scores)) if weights is None else weights
    tail, useful = alpha / 2 / count, 1 - 1 / np.bincount(items)[items]
    # The effective sample size of Kish (1965).
    squares = np.bincount(raters, useful * weight**2, count)
    n = np.bincount(raters, useful * weight, count) ** 2 / np.where(squares > 0, squares, 1)
    if clusters is not None:
        ends = np.cumsum(np.bincount(raters, minlength=count))[:-1]
        for rater, own in enumerate(np.split(np.argsort(raters, kind="stable"), ends)):
            if len(own):
                n[rater] /= design_effect(scores[own], clusters[own], weights=weight[own], tail=tail)
    z, mean = NormalDist().inv_cdf(1 - tail), effects.clip(0, 1)
    centre = (n * mean + z**2 / 2) / (n + z**2)
    half_width = z * np.sqrt(n * mean * (1 - mean) + z**2 / 4) / (n + z**2)
    return centre - half_width, centre + half_width


def pooled_correlations(
    items: Codes, raters: Codes, wrong: NDArray[np.bool_], group_of: Codes
) -> tuple[float | None, list[float | None]]:
    """The correlation of two raters' errors over pairs of votes on one item, and its jackknife replicates.

    Each rater's errors are standardised, so where all saw the same items this is the mean pairwise φ. Raters
    who are always right or always wrong are left out. The correlation is None if no two remaining raters
    share an item.

    Args:
        items: The item code of each vote.
        raters: The rater code of each vote.
        wrong: Whether each vote differs from the true label.
        group_of: The jackknife group of each item code.
    """

    def correlation(chosen: NDArray[np.bool_] | slice) -> float | None:
        item, rater, erred = items[chosen], raters[chosen], wrong[chosen]
        rate = np.bincount(rater, erred) / np.maximum(np.bincount(rater), 1)
        spread = np.sqrt(rate * (1 - rate))
        varies = spread[rater] > 0
        item, rater = item[varies], rater[varies]
        z, votes = (erred[varies] - rate[rater]) / spread[rater], np.bincount(item)
        pairs = votes @ (votes - 1)
        return float(((np.bincount(item, z) ** 2).sum() - z @ z) / pairs) if pairs else None

    group = group_of[items]
    return correlation(slice(None)), [correlation(group != left) for left in range(int(group.max()) + 1)]
