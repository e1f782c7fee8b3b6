"""The alternative annotator test (Calderon, Reichart and Dror, 2025): can a model replace a person?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from site_builder.stats.arrays import Codes, Numbers
from site_builder.stats.clusters import design_effect
from site_builder.stats.distributions import t_cdf
from site_builder.stats.significance import benjamini_yekutieli

MIN_ITEMS = 30
_MIN_WINNING_RATE = 0.5
_FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class Ratings:
    """One rater's usable answers: distinct item codes, and a label code or a number for each."""

    items: Codes
    values: Numbers


@dataclass(frozen=True)
class Comparison:
    """The model against one person, on `n` items, both scored by agreement with the remaining people.

    A tie counts as a win for both. `beaten` is whether `p` is significant after the Benjamini-Yekutieli
    correction.
    """

    person: int
    n: int
    model_wins: int
    person_wins: int
    p: float
    beaten: bool


@dataclass(frozen=True)
class AltTest:
    """The result for one model: a comparison with each person who shares enough items."""

    comparisons: tuple[Comparison, ...]

    @property
    def beaten(self) -> int:
        return sum(comparison.beaten for comparison in self.comparisons)

    @property
    def winning_rate(self) -> float:
        """The share of people whom the model beats (ω in the paper)."""
        return self.beaten / len(self.comparisons)

    @property
    def advantage(self) -> float:
        """The share of items that the model wins or ties, averaged over people (ρ in the paper)."""
        return math.fsum(comparison.model_wins / comparison.n for comparison in self.comparisons) / len(
            self.comparisons
        )

    @property
    def passed(self) -> bool:
        return self.winning_rate >= _MIN_WINNING_RATE


class HumanRatings:
    """The human ratings, counted once so that many models can be tested against them.

    Args:
        ratings: Each person's ratings.
        items: The number of items. Every item code is below it.
        nominal: Whether answers are scored by exact match. Otherwise they are scored by RMSE.
        clusters: The cluster code of each item.
    """

    def __init__(
        self, ratings: Sequence[Ratings], items: int, *, nominal: bool, clusters: Codes | None = None
    ) -> None:
        self._count, self._items, self._nominal = len(ratings), items, nominal
        item = np.concatenate([rater.items for rater in ratings]).astype(np.int64)
        value = np.concatenate([rater.values for rater in ratings]).astype(np.float64)
        person = np.repeat(np.arange(len(ratings)), [len(rater.items) for rater in ratings])
        raters = np.bincount(item, minlength=items)[item]
        shared = raters > 1
        self._item, self._value, self._person = item[shared], value[shared], person[shared]
        self._clusters = None if clusters is None else clusters[self._item]
        if nominal:
            self._cells, self._votes = np.unique(self._cell(self._value), return_counts=True)
        else:
            totals = np.bincount(self._item, self._value, items)[self._item]
            self._mean_of_others = (totals - self._value) / (raters[shared] - 1)
        self._own_scores = self._scores(self._value)

    def test(self, model: Ratings, epsilon: float) -> AltTest | None:
        """Run the alternative annotator test for one model.

        Args:
            model: The model's ratings.
            epsilon: The allowance for the model being cheaper: how far its win rate may trail a person's.

        Returns None unless at least two people each have 30 items that the model and another person also
        rated.
        """
        answers = np.full(self._items, np.nan)
        answers[model.items] = model.values
        answers = answers[self._item]
        answered = ~np.isnan(answers)
        lead = (self._scores(np.nan_to_num(answers)) - self._own_scores)[answered]
        person = self._person[answered]
        n, model_wins, person_wins = (
            np.bincount(among, minlength=self._count).tolist()
            for among in (person, person[lead > -1e-9], person[lead < 1e-9])
        )
        tallies = [(i, n[i], model_wins[i], person_wins[i]) for i in range(self._count) if n[i] >= MIN_ITEMS]
        if len(tallies) < 2:
            return None
        effects = [1.0] * self._count
        if self._clusters is not None:
            # The entries are grouped by person.
            cuts, tail = np.cumsum(n)[:-1], _FALSE_DISCOVERY_RATE / len(tallies)
            wins = np.split(np.sign(lead) * (np.abs(lead) >= 1e-9), cuts)
            clusters = np.split(self._clusters[answered], cuts)
            effects = [design_effect(*own, tail=tail) for own in zip(wins, clusters, strict=True)]
        p_values = [_advantage_p(*tally[1:], epsilon, effects[tally[0]]) for tally in tallies]
        outcomes = zip(tallies, p_values, benjamini_yekutieli(p_values, _FALSE_DISCOVERY_RATE), strict=True)
        return AltTest(tuple(Comparison(*tally, p, beaten) for tally, p, beaten in outcomes))

    def _scores(self, answers: NDArray[np.float64]) -> NDArray[np.float64]:
        """Score each of `answers` against the ratings of the same item, leaving out one person's.

        `answers` has one entry per human rating. Only the order of two scores matters, so distance from the
        others' mean replaces RMSE.
        """
        if not self._nominal:
            return np.asarray(-np.abs(answers - self._mean_of_others))
        cells = self._cell(answers)
        index = np.searchsorted(self._cells, cells).clip(max=len(self._cells) - 1)
        votes = np.where(self._cells[index] == cells, self._votes[index], 0)
        return np.asarray(votes - (answers == self._value), dtype=np.float64)

    def _cell(self, codes: NDArray[np.float64]) -> NDArray[np.int64]:
        return codes.astype(np.int64) * self._items + self._item


def _advantage_p(n: int, model_wins: int, person_wins: int, epsilon: float, effect: float) -> float:
    """The p-value of a one-sided t-test that the person's win rate exceeds the model's by under `epsilon`."""
    mean = (person_wins - model_wins) / n
    decisive = (2 * n - person_wins - model_wins) / n
    variance = (decisive - mean**2) * n / (n - 1) * effect
    if variance <= 0 and effect > 1 and mean < epsilon:
        # The largest chance, under the null hypothesis, that no effective item has another outcome.
        return float(((1 - epsilon) / (1 - mean)) ** (n / effect))
    if variance <= 0:
        return 0.0 if mean < epsilon else 1.0
    return t_cdf((mean - epsilon) / math.sqrt(variance / n), n - 1)
