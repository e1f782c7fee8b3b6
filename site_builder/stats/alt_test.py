"""The alternative annotator test (Calderon, Reichart and Dror, 2025): may a model replace a person?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from site_builder.stats.arrays import Codes, Numbers
from site_builder.stats.distributions import t_cdf

LEAST_ITEMS = 30
PASS_FROM = 0.5
_FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class Ratings:
    """One rater's usable answers: distinct item numbers, and a label code or a number for each."""

    items: Codes
    values: Numbers


@dataclass(frozen=True)
class Duel:
    """The model against one person, each scored by the other people. A tie is a win for both."""

    person: int
    n: int
    model_wins: int
    person_wins: int
    p: float
    beaten: bool


@dataclass(frozen=True)
class AltTest:
    duels: tuple[Duel, ...]

    @property
    def beaten(self) -> int:
        return sum(duel.beaten for duel in self.duels)

    @property
    def winning_rate(self) -> float:
        return self.beaten / len(self.duels)

    @property
    def advantage(self) -> float:
        return math.fsum(duel.model_wins / duel.n for duel in self.duels) / len(self.duels)

    @property
    def passed(self) -> bool:
        return self.winning_rate >= PASS_FROM


class People:
    """The people's ratings, tallied once for any number of models."""

    def __init__(self, ratings: Sequence[Ratings], items: int, *, nominal: bool) -> None:
        self._count, self._items, self._nominal = len(ratings), items, nominal
        item = np.concatenate([rater.items for rater in ratings]).astype(np.int64)
        value = np.concatenate([rater.values for rater in ratings]).astype(np.float64)
        person = np.repeat(np.arange(len(ratings)), [len(rater.items) for rater in ratings])
        raters = np.bincount(item, minlength=items)[item]
        shared = raters > 1
        self._item, self._value, self._person = item[shared], value[shared], person[shared]
        if nominal:
            self._cells, self._votes = np.unique(self._cell(self._value), return_counts=True)
        else:
            totals = np.bincount(self._item, self._value, items)[self._item]
            self._mean_of_others = (totals - self._value) / (raters[shared] - 1)
        self._own_scores = self._scores(self._value)

    def test(self, model: Ratings, epsilon: float) -> AltTest | None:
        """None unless two people each share 30 items with the model and with another person."""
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
        tallies = [
            (i, n[i], model_wins[i], person_wins[i]) for i in range(self._count) if n[i] >= LEAST_ITEMS
        ]
        if len(tallies) < 2:
            return None
        p_values = [_advantage_p(*tally[1:], epsilon) for tally in tallies]
        outcomes = zip(tallies, p_values, benjamini_yekutieli(p_values), strict=True)
        return AltTest(tuple(Duel(*tally, p, beaten) for tally, p, beaten in outcomes))

    def _scores(self, answers: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each person's rating, how well an answer in its place fits the other people's.

        Only the order of two scores matters, and the lower RMSE is the one nearer the others' mean.
        """
        if not self._nominal:
            return np.asarray(-np.abs(answers - self._mean_of_others))
        cells = self._cell(answers)
        place = np.searchsorted(self._cells, cells).clip(max=len(self._cells) - 1)
        votes = np.where(self._cells[place] == cells, self._votes[place], 0)
        return np.asarray(votes - (answers == self._value), dtype=np.float64)

    def _cell(self, codes: NDArray[np.float64]) -> NDArray[np.int64]:
        return codes.astype(np.int64) * self._items + self._item


def _advantage_p(n: int, model_wins: int, person_wins: int, epsilon: float) -> float:
    """The one-sided t-test that the person's wins less the model's are under epsilon an item."""
    mean = (person_wins - model_wins) / n
    decisive = (2 * n - person_wins - model_wins) / n
    variance = (decisive - mean**2) * n / (n - 1)
    if variance <= 0:
        return 0.0 if mean < epsilon else 1.0
    return t_cdf((mean - epsilon) / math.sqrt(variance / n), n - 1)


def benjamini_yekutieli(p_values: Sequence[float], rate: float = _FALSE_DISCOVERY_RATE) -> list[bool]:
    """Which hypotheses fall, holding the false discovery rate under any dependence."""
    count = len(p_values)
    step = rate / (count * math.fsum(1 / rank for rank in range(1, count + 1)))
    cut = max((p for rank, p in enumerate(sorted(p_values), 1) if p <= rank * step), default=-1.0)
    return [p <= cut for p in p_values]
