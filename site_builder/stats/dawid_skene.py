"""The model of Dawid and Skene (1979): each item's label and each rater's errors, from the votes alone.

An item has a hidden true label, and a rater has a confusion matrix: the probability of each vote under each
true label. Raters are assumed to err independently, so a bias that they share is mistaken for the truth.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from site_builder.stats.arrays import Codes, Floats

# Each row of a rater's confusion matrix starts with this many votes, spread as the whole crowd's are.
PRIOR_VOTES = 2.0
# The fit ends when no item's probabilities move by more than this in a round, or after `MAX_ROUNDS`.
TOLERANCE, MAX_ROUNDS = 1e-3, 100
# Limits on raters x labels x labels, which is memory, and on votes x labels, which is time per round.
MAX_CELLS, _MAX_WORK = 2_000_000, 30_000_000
# The information matrix of all parameters is inverted up to this size, and estimated from this many items.
_MAX_PARAMETERS, _MAX_SAMPLE = 400, 4_000


def can_fit(votes: int, raters: int, labels: int) -> bool:
    """Whether a fit of this size stays within seconds and a few hundred megabytes."""
    return raters * labels**2 <= MAX_CELLS and votes * labels <= _MAX_WORK


@dataclass(frozen=True, eq=False)
class _Patterns:
    """The distinct patterns of votes. Items with identical votes have the same fit, so it is computed once.

    Attributes:
        of_item: Each item's pattern.
        weight: The number of items with each pattern.
        pattern, cell: One entry per vote in a pattern: the pattern's index, and `rater * labels + label`.
    """

    of_item: Codes
    weight: Floats
    pattern: Codes
    cell: Codes

    @classmethod
    def of(cls, items: Codes, cells: Codes, item_count: int) -> _Patterns:
        # An item's key is the sum of a random 64-bit number per vote, so a collision is all but impossible.
        keys = np.zeros(item_count, dtype=np.uint64)
        numbers = np.random.default_rng(0).integers(2**64, size=int(cells.max()) + 1, dtype=np.uint64)
        np.add.at(keys, items, numbers[cells])
        _, first, of_item, weight = np.unique(keys, True, True, True)
        kept = (first[of_item] == np.arange(item_count))[items]
        weight[np.unique(keys) == 0] = 0  # Items without votes.
        return cls(of_item, weight.astype(float), of_item[items[kept]], cells[kept].astype(np.intp))

    def counts(self, posterior: Floats, raters: int) -> Floats:
        """The expected number of votes by rater, true label and label given."""
        size = len(posterior)
        by_truth = [
            np.bincount(self.cell, (row * self.weight).take(self.pattern), raters * size) for row in posterior
        ]
        return np.array(by_truth, dtype=float).reshape(size, raters, size).transpose(1, 0, 2)

    def sums(self, table: Floats) -> Floats:
        """For each true label and pattern, the sum of `table[rater, true label, label]` over its votes."""
        rows = table.transpose(1, 0, 2).reshape(table.shape[1], -1)
        return np.array([np.bincount(self.pattern, row.take(self.cell), len(self.weight)) for row in rows])


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted model.

    Attributes:
        prevalence: The share of each true label.
        confusion: By rater, true label and label given, the probability of that vote.
        counts: The expected number of such votes, without smoothing.
    """

    prevalence: Floats
    confusion: Floats
    counts: Floats
    _patterns: _Patterns
    _posterior: Floats

    def probability(self, items: Codes, labels: Codes) -> Floats:
        """For each `i`, the probability that the true label of `items[i]` is `labels[i]`."""
        probabilities: Floats = self._posterior[labels, self._patterns.of_item[items]]
        return probabilities

    @cached_property
    def labels(self) -> Codes:
        """Each item's most probable label, or -1 where two are equally probable or nobody voted."""
        leaders = self._posterior > self._posterior.max(axis=0) - 1e-9
        decided = (leaders.sum(axis=0) == 1) & (self._patterns.weight > 0)
        return np.where(decided, leaders.argmax(axis=0), -1)[self._patterns.of_item]

    @cached_property
    def inflation(self) -> Floats:
        """For each rater, how much the variance of its accuracy grows because the true labels are unknown.

        This follows the missing information principle: a vote says less about its rater when its item's label
        is uncertain. A small panel also adds the uncertainty of the other raters' confusion matrices.
        """
        patterns, (raters, size, _) = self._patterns, self.counts.shape
        right = self._posterior[patterns.cell % size, patterns.pattern]
        unsure = np.bincount(
            patterns.cell // size, right * (1 - right) * patterns.weight[patterns.pattern], raters
        )
        votes = self.counts.sum(axis=(1, 2))
        accuracy = (np.einsum("rkk->r", self.counts) + 1) / (votes + 2)
        information = (votes + 2) * accuracy * (1 - accuracy)
        own: Floats = information / np.maximum(information - unsure, 1e-9)
        if self.counts.size > _MAX_PARAMETERS:
            return own
        joint: Floats = self._accuracy_variances() * (votes + 2) / (accuracy * (1 - accuracy))
        return np.maximum(own, joint)

    def _accuracy_variances(self) -> Floats:
        """The variance of each rater's accuracy, by the delta method on the empirical information matrix.

        The parameters are the logits of the confusion matrices and of the prevalence.
        """
        patterns, confusion, (raters, size, _) = self._patterns, self.confusion, self.counts.shape
        # Patterns are in the order of their random keys, so even steps through the items are a random sample.
        ends = np.cumsum(patterns.weight)
        places = np.linspace(0, ends[-1], int(min(ends[-1], _MAX_SAMPLE)), endpoint=False)
        sample, times = np.unique(np.searchsorted(ends, places, "right"), return_counts=True)
        kept = np.isin(patterns.pattern, sample)
        given = np.zeros((len(sample), raters * size))
        given[np.searchsorted(sample, patterns.pattern[kept]), patterns.cell[kept]] = 1
        voted, posterior = given.reshape(-1, raters, 1, size), self._posterior[:, sample].T
        scores = posterior[:, None, :, None] * (voted - voted.sum(axis=3, keepdims=True) * confusion)
        scores = np.hstack([scores.reshape(len(sample), -1), posterior - self.prevalence])
        information = (scores.T * times) @ scores * (ends[-1] / len(places))
        # The prior's share, which also makes the matrix invertible.
        information += np.diag(np.append(PRIOR_VOTES * confusion, self.prevalence))

        recall = np.einsum("rkk->rk", confusion)
        slopes = (self.prevalence * recall)[:, :, None] * (np.eye(size) - confusion)
        by_confusion = np.einsum("rs,skl->rskl", np.eye(raters), slopes).reshape(raters, -1)
        by_prevalence = self.prevalence * (recall - (recall @ self.prevalence)[:, None])
        gradients = np.hstack([by_confusion, by_prevalence])
        variances: Floats = (gradients * np.linalg.solve(information, gradients.T).T).sum(axis=1)
        return variances


def dawid_skene(items: Codes, raters: Codes, labels: Codes, shape: tuple[int, int, int]) -> Fit:
    """Fit the model by expectation maximisation (EM), starting from each item's shares of the votes.

    Each rater's matrix is smoothed towards the whole crowd's, so a rater with a few votes counts as an
    average one. Time and memory are linear in the votes.

    Args:
        items, raters, labels: The codes of each vote. There is at least one, and one at most for a rater and
            an item.
        shape: The numbers of items, raters and labels.
    """
    item_count, rater_count, size = shape
    patterns = _Patterns.of(items, raters.astype(np.int32) * size + labels, item_count)
    tally = np.bincount(
        patterns.cell % size * len(patterns.weight) + patterns.pattern, None, size * len(patterns.weight)
    )
    posterior = _normalised(tally.reshape(size, -1) + 1e-12, axis=0)
    counts = patterns.counts(posterior, rater_count)
    prior = PRIOR_VOTES * _normalised(counts.sum(axis=0) + 1, axis=1)
    for _ in range(MAX_ROUNDS):
        prevalence = _normalised((posterior * patterns.weight).sum(axis=1) + 1, axis=0)
        confusion = _normalised(counts + prior, axis=2)
        logs = patterns.sums(np.log(confusion)) + np.log(prevalence)[:, None]
        previous, posterior = posterior, _normalised(np.exp(logs - logs.max(axis=0)), axis=0)
        counts = patterns.counts(posterior, rater_count)
        if np.abs(posterior - previous).max(where=patterns.weight > 0, initial=0) <= TOLERANCE:
            break
    return Fit(prevalence, confusion, counts, patterns, posterior)


def _normalised(values: Floats, axis: int) -> Floats:
    shares: Floats = values / values.sum(axis=axis, keepdims=True)
    return shares
