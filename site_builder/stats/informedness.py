"""Whether a rater does better than guessing, that is, than voting without regard to the item."""

import numpy as np

from site_builder.stats.arrays import Floats
from site_builder.stats.distributions import Z95


def informedness_intervals(counts: Floats, inflation: Floats) -> tuple[Floats, Floats]:
    """The lower and upper ends of the 95% interval of each rater's informedness.

    Informedness is the accuracy above that of guessing with the rater's own shares of the labels, scaled so
    that guessing has 0 and a perfect rater 1. It is also called Peirce's skill score, and for two labels it
    is Youden's J: sensitivity + specificity - 1. Unlike kappa, it does not shrink where one label is rare.

    The interval is Wald's, with a right and a wrong vote added under each true label. It is -1 to 1 for a
    rater whose items all have one true label.

    Args:
        counts: The number of votes by rater, true label and label given. They need not be whole.
        inflation: The factor on each rater's variance, such as a design effect.
    """
    size, votes = counts.shape[1], counts.sum(axis=2)
    shares = votes / np.maximum(votes.sum(axis=1, keepdims=True), 1e-12)
    perfect = (shares * (1 - shares)).sum(axis=1)
    # A vote earns 1 if it is right, less the chance that its label is right for an item picked at random.
    earned = np.eye(size) - shares[:, None, :]
    others = (1 - np.eye(size)) * (shares[:, None, :] + 1e-12)
    padded = counts + np.eye(size) + others / np.maximum(others.sum(axis=2, keepdims=True), 1e-300)
    mean, square = ((padded * earned**power).sum(axis=2) / (votes + 2) for power in (1, 2))
    variance = (shares**2 * (square - mean**2) / (votes + 2)).sum(axis=1) * inflation
    centre, half_width = (shares * mean).sum(axis=1), Z95 * np.sqrt(np.maximum(variance, 0))
    known, scale = perfect > 1e-9, np.maximum(perfect, 1e-9)
    low, high = (centre - half_width) / scale, (centre + half_width) / scale
    return np.where(known, low, -1), np.where(known, high, 1)
