"""Made-up populations of judged items, whose true agreement is known exactly.

The true values are worked out here from the definitions, and share no code with the package.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Population:
    """Each item has a true label, drawn by `shares`. A judge gives it with chance `skill`, or else guesses.

    A guess follows the shares too. With `near`, it keeps close to the true label, as scores do.
    """

    shares: tuple[float, ...]
    skill: float
    near: bool = False

    @property
    def size(self):
        return len(self.shares)

    @property
    def values(self):
        return np.arange(1.0, self.size + 1)

    @property
    def answers(self):
        """The chance of each vote (columns) for each true label (rows)."""
        guesses = np.tile(self.shares, (self.size, 1))
        if self.near:
            guesses = guesses * np.exp(-6 * self.distances("linear") / (self.size - 1))
        return self.skill * np.eye(self.size) + (1 - self.skill) * guesses / guesses.sum(
            axis=1, keepdims=True
        )

    @property
    def table(self):
        """The chance of each two votes on one item."""
        return self.answers.T @ np.diag(self.shares) @ self.answers

    def distances(self, metric):
        margin = self.table.sum(axis=1) if metric == "ordinal" else None
        place = self.values if margin is None else np.cumsum(margin) - margin / 2
        gaps = np.abs(place[:, None] - place)
        if metric == "nominal":
            return 1 - np.eye(self.size)
        if metric == "ratio":
            gaps = gaps / (place[:, None] + place)
        return gaps if metric == "linear" else gaps**2

    def agreement(self):
        return np.trace(self.table)

    def kappa(self, metric="nominal"):
        """The judges are alike, so in the population Cohen's kappa, Fleiss' and alpha are one figure."""
        margin, apart = self.table.sum(axis=1), self.distances(metric)
        return 1 - (self.table * apart).sum() / (margin @ apart @ margin)

    def ac1(self):
        margin = self.table.sum(axis=1)
        chance = (margin * (1 - margin)).sum() / (self.size - 1)
        return (self.agreement() - chance) / (1 - chance)

    def votes(self, rng, items, judges, missing=0.0):
        """A row for each judge, with -1 where its vote is missing."""
        truth = rng.choice(self.size, items, p=self.shares)
        edges = np.cumsum(self.answers, axis=1)[truth, :-1]
        votes = (rng.random((judges, items, 1)) > edges).sum(axis=2)
        return np.where(rng.random(votes.shape) < missing, -1, votes)


def long_form(votes):
    """Items, raters and labels, one entry a vote."""
    raters, items = np.nonzero(votes >= 0)
    return items, raters, votes[raters, items]


def raters_of(table):
    """Two raters' labels, item by item, from the counts of their square table."""
    return np.divmod(np.repeat(np.arange(np.size(table)), np.ravel(table)), len(table))


def clustered_votes(rng, sizes, shares, judges=3):
    """True labels, a row of votes for each judge, and cluster codes, for clusters of these `sizes`.

    Each cluster has its own mix of labels and its own difficulty, and each judge has its own trouble with it.
    A judge who does not know the label guesses. On average it knows 72% of them.
    """
    clusters = np.repeat(np.arange(len(sizes)), sizes)
    mix = rng.dirichlet(4 * np.array(shares), len(sizes)).cumsum(axis=1)[clusters, :-1]
    truth = (rng.random((len(clusters), 1)) > mix).sum(axis=1)
    skill = rng.beta(1.7, 0.3, len(sizes)) * rng.beta(1.7, 0.3, (judges, len(sizes)))
    knows = rng.random((judges, len(clusters))) < skill[:, clusters]
    return truth, np.where(knows, truth, rng.integers(len(shares), size=knows.shape)), clusters
