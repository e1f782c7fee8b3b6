"""Dirichlet intervals for a panel. The pseudo-item is half unanimous panels, and half evenly split ones."""

import numpy as np

from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.dirichlet import drawn_weights, middle, pseudo_item
from site_builder.stats.distances import distance_matrix
from site_builder.stats.intervals import MANY_LABELS, Ends, pseudo_labels
from site_builder.stats.panel_figures import alpha_metric
from site_builder.stats.patterns import Patterns
from site_builder.stats.scale import Scale


class _Draws:
    """The weight of each pattern, and of the pseudo-item's pieces, in each draw."""

    def __init__(self, patterns: Patterns, labels: Codes) -> None:
        self.votes, self.sizes = patterns.dense(labels), patterns.sizes
        self.weights = drawn_weights(patterns.count.tolist())
        self.pseudo = pseudo_item(len(labels))
        self.pairable_votes = int((patterns.count * self.sizes)[self.sizes > 1].sum())
        self.panel = round(self.pairable_votes / patterns.n)
        self.halves = self.panel - self.panel // 2, self.panel // 2

    def within(self, apart: Floats) -> tuple[Floats, Floats]:
        """The summed distance among the votes of each pattern, and of each piece."""
        pieces = 2 * self.halves[0] * self.halves[1] * apart[self.pseudo.first, self.pseudo.second]
        return ((self.votes @ apart) * self.votes).sum(axis=1), pieces


def nominal_ends(patterns: Patterns, size: int) -> tuple[Ends, Ends, Ends]:
    """The intervals of agreement, Fleiss' kappa and AC1, on a scale of two labels or more."""
    labels = np.arange(min(size, MANY_LABELS))
    draws = _Draws(patterns.renamed(), labels)
    sizes, panel, pseudo = draws.sizes, draws.panel, draws.pseudo
    apart = distance_matrix("nominal", labels)
    seen, pieces = draws.within(apart)
    observed = (seen / np.maximum(sizes * (sizes - 1), 1)) @ draws.weights
    observed += pseudo.summed(pieces / (panel * (panel - 1)))
    observed /= (sizes > 1) @ draws.weights + pseudo.summed(1)
    shares = (draws.votes.T / sizes) @ draws.weights + pseudo.by_label(*draws.halves) / panel
    shares /= shares.sum(axis=0)
    spread = (shares * (apart @ shares)).sum(axis=0)
    return (
        middle(1 - observed),
        middle(1 - observed / spread),
        middle(1 - observed / (1 - spread / (size - 1))),
    )


def alpha_ends(patterns: Patterns, scale: Scale) -> Ends:
    """The interval of Krippendorff's alpha, from patterns of two votes or more."""
    if scale.ordered:
        labels = pseudo_labels(patterns.used, scale.size)
    else:
        patterns, labels = patterns.renamed(), np.arange(min(scale.size, MANY_LABELS))
    draws = _Draws(patterns, labels)
    by_label = draws.votes.T @ draws.weights + draws.pseudo.by_label(*draws.halves)
    metric, position = alpha_metric(scale, labels, by_label)
    if scale.level == "ordinal":
        within, between = _ordinal_sums(draws, by_label, position.astype(float, copy=False))
    else:
        apart = distance_matrix(metric, position)
        seen, pieces = draws.within(apart)
        within = (seen / (draws.sizes - 1)) @ draws.weights + draws.pseudo.summed(pieces / (draws.panel - 1))
        between = (by_label * (apart @ by_label)).sum(axis=0)
    return middle(1 - (1 - 1 / draws.pairable_votes) * within * by_label.sum(axis=0) / between)


def _ordinal_sums(draws: _Draws, by_label: Floats, ranks: Floats) -> tuple[Floats, Floats]:
    """The ranks differ from draw to draw, so the squared gaps are summed from moments."""
    votes = by_label.sum(axis=0)
    ranks = ranks - votes / 2
    squares, sizes, pseudo = ranks * ranks, draws.sizes[:, np.newaxis], draws.pseudo
    seen = 2 * (sizes * (draws.votes @ squares) - (draws.votes @ ranks) ** 2) / (sizes - 1)
    gaps = np.take_along_axis(ranks, pseudo.first, 0) - np.take_along_axis(ranks, pseudo.second, 0)
    pieces = 2 * draws.halves[0] * draws.halves[1] * gaps**2 / (draws.panel - 1)
    within = (seen * draws.weights).sum(axis=0) + pseudo.summed(pieces)
    return within, 2 * votes * (by_label * squares).sum(axis=0)
