"""Dirichlet intervals for a panel. The pseudo-item is half unanimous panels, and half evenly split ones."""

import numpy as np

from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.dirichlet import drawn_ends, drawn_weights, pseudo_item, pseudo_votes, summed_products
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
        larger, smaller = self.panel - self.panel // 2, self.panel // 2
        self.pseudo_votes, self.split_pairs = pseudo_votes(len(labels), larger, smaller), 2 * larger * smaller

    def within(self, apart: Floats) -> tuple[Floats, Floats]:
        """The summed distance among the votes of each pattern, and of each piece."""
        pieces = self.pseudo.at(self.split_pairs * apart)
        return ((self.votes @ apart) * self.votes).sum(axis=1), pieces

    def summed(self, per_pattern: Floats, per_piece: Floats | float) -> Floats:
        return per_pattern @ self.weights + self.pseudo.summed(per_piece)


@np.errstate(invalid="ignore")  # Kappa's draws are 0/0 only where kappa itself is undefined.
def nominal_ends(patterns: Patterns, size: int) -> tuple[Ends, Ends, Ends]:
    """The intervals of agreement, Fleiss' kappa and AC1, on a scale of two labels or more."""
    labels = np.arange(min(size, MANY_LABELS))
    draws = _Draws(patterns.renamed(), labels)
    sizes, panel = draws.sizes, draws.panel
    apart = distance_matrix("nominal", labels)
    seen, pieces = draws.within(apart)
    observed = draws.summed(seen / np.maximum(sizes * (sizes - 1), 1), pieces / (panel * (panel - 1)))
    observed /= draws.summed((sizes > 1).astype(float), 1)
    shares = (draws.votes.T / sizes) @ draws.weights + draws.pseudo_votes / panel
    spread = summed_products(shares, apart @ shares) / shares.sum(axis=1) ** 2
    fleiss, ac1 = 1 - observed / spread, 1 - observed / (1 - spread / (size - 1))
    return drawn_ends(1 - observed), drawn_ends(fleiss), drawn_ends(ac1)


def alpha_ends(patterns: Patterns, scale: Scale) -> Ends:
    """The interval of Krippendorff's alpha, from patterns of two votes or more."""
    if scale.ordered:
        labels = pseudo_labels(patterns.used, scale.size)
    else:
        patterns, labels = patterns.renamed(), np.arange(min(scale.size, MANY_LABELS))
    draws = _Draws(patterns, labels)
    by_label = draws.votes.T @ draws.weights + draws.pseudo_votes
    if scale.level == "ordinal":
        within, between = _ordinal_sums(draws, by_label)
    else:
        apart = distance_matrix(*alpha_metric(scale, labels))
        seen, pieces = draws.within(apart)
        within = draws.summed(seen / (draws.sizes - 1), pieces / (draws.panel - 1))
        between = summed_products(by_label, apart @ by_label)
    return drawn_ends(1 - (1 - 1 / draws.pairable_votes) * within * by_label.sum(axis=1) / between)


def _ordinal_sums(draws: _Draws, by_label: Floats) -> tuple[Floats, Floats]:
    """The mid-ranks differ from draw to draw, so their squared gaps are summed from moments."""
    pseudo, votes = draws.pseudo, by_label.sum(axis=1)
    ranks = np.cumsum(by_label, axis=1)
    ranks -= (by_label + votes[:, np.newaxis]) / 2
    squares = ranks * ranks
    weights = draws.weights * (2 / (draws.sizes - 1))[:, np.newaxis]
    rank_sums = draws.votes @ ranks
    within = np.einsum("hld,ld->hd", squares, (draws.votes.T * draws.sizes) @ weights)
    within -= np.einsum("hpd,hpd,pd->hd", rank_sums, rank_sums, weights)
    gaps = np.take_along_axis(ranks, pseudo.first, 1) - np.take_along_axis(ranks, pseudo.second, 1)
    within += pseudo.summed(gaps**2) * (draws.split_pairs / (draws.panel - 1))
    return within, 2 * votes * summed_products(by_label, squares)
