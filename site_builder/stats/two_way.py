"""The additive fit of score = rater + item, which compares raters who saw different items."""

import numpy as np

from site_builder.stats.arrays import Codes, Floats

# Conjugate gradients stop once the squared residual is this share of the total weight.
_TOLERANCE = 1e-26


def rater_effects(items: Codes, raters: Codes, scores: Floats, weights: Floats | None, count: int) -> Floats:
    """Each rater's mean score, adjusted for the difficulty of its items by weighted least squares.

    Differences between effects are those of a regression on rater and item indicators. Only raters who are
    linked by shared items can be compared in this way, so each linked group keeps its own mean score. Raters
    who all saw the same items get their plain means.

    Args:
        items: The item code of each score.
        raters: The rater code of each score.
        scores: The scores, at most one for each rater and item.
        weights: Each score's positive weight, or None for equal weights.
        count: The number of raters. One with no score gets 0.
    """
    weight = np.ones(len(scores)) if weights is None else weights
    of_item, of_rater = np.bincount(items, weight), np.bincount(raters, weight, count)
    of_item[of_item == 0], of_rater[of_rater == 0] = 1, 1

    def within_items(values: Floats) -> Floats:
        """Each rater's weighted sum of `values`, after subtracting each item's mean."""
        means = np.bincount(items, weight * values) / of_item
        return np.bincount(raters, weight * (values - means[items]), count).astype(float)

    # Conjugate gradients need one pass over the scores a step, and no raters × items matrix. Starting from
    # the plain means, with the raters' weights as preconditioner, leaves each linked group's mean as it is.
    effects: Floats = np.bincount(raters, weight * scores, count) / of_rater
    residual = within_items(scores - effects[raters])
    direction = residual / of_rater
    size = residual @ direction
    for _ in range(10 * count):
        if size <= _TOLERANCE * of_rater.sum():
            break
        change = within_items(direction[raters])
        step = size / (direction @ change)
        effects, residual = effects + step * direction, residual - step * change
        previous, size = size, residual @ (residual / of_rater)
        direction = residual / of_rater + size / previous * direction
    return effects
