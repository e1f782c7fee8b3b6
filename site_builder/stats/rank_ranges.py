"""Ranks by mean score, each with the range of ranks that the data cannot rule out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from site_builder.stats.arrays import Codes, Floats, concatenated_ranges, run_starts, sums_by
from site_builder.stats.clusters import design_effect, subset
from site_builder.stats.crosstabs import pairwise_crosstabs
from site_builder.stats.crowds import MAX_PANEL, effect_intervals
from site_builder.stats.significance import holm, mcnemar
from site_builder.stats.two_way import rater_effects

_ALPHA = 0.05
# Scores that differ by less than this differ only by rounding.
_EQUAL = 1e-9


@dataclass(frozen=True)
class RankRange:
    """A rater's observed `rank`, where 1 is best, and its plausible ranks from `low` to `high`."""

    rank: int
    low: int
    high: int


def rank_ranges(
    items: Codes,
    raters: Codes,
    scores: Floats,
    count: int,
    *,
    weights: Floats | None = None,
    clusters: Codes | None = None,
) -> list[RankRange | None]:
    """Rank raters by their effects in a two-way fit, with ranges from paired tests under Holm's correction.

    `low` is 1 plus the number of raters who are significantly better at the 5% level, and `high` is the
    number ranked minus the number who are worse. The range is widened to include the rank, which can fall
    outside it when raters saw different items. With more than `MAX_PANEL` raters, the paired tests are
    replaced by checking that simultaneous intervals do not overlap.

    Args:
        items: The item code of each score.
        raters: The rater code of each score.
        scores: From 0 to 1, at most one for each rater and item.
        count: The number of raters.
        weights: Each score's weight, which is the same for all scores of one item. None for equal weights.
        clusters: Each score's cluster code, or None for independent items.

    Returns one entry per rater code, which is None for a rater with no scores.
    """
    scored = np.bincount(raters, minlength=count) > 0
    if not scored.any():
        return [None] * count
    answers = _Answers(items, raters, np.asarray(scores, float), weights, clusters)
    effects = rater_effects(items, raters, answers.scores, weights, count)
    ranks = 1 + _above(effects[scored], effects + _EQUAL)
    if count > MAX_PANEL:
        lower, upper = effect_intervals(
            items, raters, answers.scores, effects, weights=weights, clusters=clusters, alpha=_ALPHA
        )
        better, worse = _above(lower[scored], upper), _above(-upper[scored], -lower)
    else:
        better, worse = _by_contests(answers, count)
    lows, highs = 1 + better, scored.sum() - worse
    return [
        RankRange(int(rank), int(min(low, rank)), int(max(high, rank))) if has_scores else None
        for rank, low, high, has_scores in zip(ranks, lows, highs, scored, strict=True)
    ]


def _above(values: Floats, limits: Floats) -> Codes:
    """For each limit, the number of `values` above it."""
    return len(values) - np.searchsorted(np.sort(values), limits, side="right")


def _by_contests(answers: "_Answers", count: int) -> tuple[Codes, Codes]:
    """For each rater, how many others the paired tests find better, and how many worse."""
    better, worse = np.zeros(count, int), np.zeros(count, int)
    contests = list(answers.contests())
    tail = _ALPHA / 2 / max(len(contests), 1)
    p_values = holm(answers.p_value(contest, tail) for contest in contests)
    for contest, p in zip(contests, p_values, strict=True):
        if p <= _ALPHA:
            ahead, behind = (contest.first, contest.second)[:: 1 if contest.lead > 0 else -1]
            worse[ahead] += 1
            better[behind] += 1
    return better, worse


@dataclass(frozen=True, slots=True)
class _Contest:
    """A paired comparison of two raters on their shared items.

    `lead` is the sum of the weighted score differences, and `squares` the sum of their squares. `step` is the
    smallest difference, or None if every difference is a whole win or loss.
    """

    first: int
    second: int
    lead: float
    squares: float
    step: float | None = None

    def p(self, effect: float = 1) -> float:
        """The two-sided p-value if each difference were as likely to have the other sign.

        For wins and losses that is McNemar's exact test. Otherwise it is the normal approximation to the
        sign-flip test, with a continuity correction. `effect` is the design effect of clusters.
        """
        if self.step is None:
            wins, losses = (self.squares + self.lead) / 2, (self.squares - self.lead) / 2
            return mcnemar(round(wins / effect), round(losses / effect))
        excess = abs(self.lead) - self.step * effect
        return math.erfc(excess / math.sqrt(2 * self.squares * effect)) if excess > 0 else 1.0


@dataclass(frozen=True, eq=False)
class _Answers:
    """The arguments of `rank_ranges`, with the paired tests on them."""

    items: Codes
    raters: Codes
    scores: Floats
    weights: Floats | None
    clusters: Codes | None

    def contests(self) -> Iterator[_Contest]:
        """A `_Contest` for each pair of raters who share an item."""
        right_or_wrong = self.weights is None and np.isin(self.scores, (0, 1)).all()
        return self._of_wins() if right_or_wrong else self._of_differences()

    def p_value(self, contest: _Contest, tail: float) -> float:
        # Clusters only raise a p-value, so most pairs need no design effect.
        if (p := contest.p()) > _ALPHA or self.clusters is None:
            return p
        first, second = self._by_rater[contest.first], self._by_rater[contest.second]
        _, in_first, in_second = np.intersect1d(
            self.items[first], self.items[second], assume_unique=True, return_indices=True
        )
        own, other = first[in_first], second[in_second]
        weights = None if self.weights is None else self.weights[own]
        differences = self.scores[own] - self.scores[other]
        return contest.p(design_effect(differences, subset(self.clusters, own), weights=weights, tail=tail))

    @cached_property
    def _by_rater(self) -> list[Codes]:
        """The indexes of each rater's scores."""
        return np.split(np.argsort(self.raters, kind="stable"), np.cumsum(np.bincount(self.raters))[:-1])

    def _of_wins(self) -> Iterator[_Contest]:
        right = self.scores.astype(np.int8)
        for rater, partners, tables in pairwise_crosstabs(self.items, self.raters, right, 2):
            signs = tables.first - tables.second
            leads = sums_by(tables.table, tables.count * signs, tables.size)
            squares = sums_by(tables.table, tables.count * np.abs(signs), tables.size)
            for partner, lead, square in zip(
                partners.tolist(), leads.tolist(), squares.tolist(), strict=True
            ):
                yield _Contest(rater, partner, lead, square)

    def _of_differences(self) -> Iterator[_Contest]:
        order = np.lexsort((self.raters, self.items))
        raters, scores = self.raters[order], self.scores[order]
        weights = None if self.weights is None else self.weights[order]
        # After sorting, each score is directly followed by the higher-coded raters' scores on the same item.
        starts = run_starts(self.items[order])
        sizes = np.diff(starts, append=len(order))
        later = np.repeat(starts + sizes - 1, sizes) - np.arange(len(order))
        for rater in np.flatnonzero(np.bincount(raters, later)).tolist():
            own = np.flatnonzero(raters == rater)
            others = concatenated_ranges(own + 1, later[own])
            partners, differences = raters[others], np.repeat(scores[own], later[own]) - scores[others]
            shared, differ = np.bincount(partners), np.abs(differences) > _EQUAL
            partners, differences = partners[differ], differences[differ]
            if weights is not None:
                differences *= weights[others[differ]]
            leads = np.bincount(partners, differences, len(shared))
            squares = np.bincount(partners, differences**2, len(shared))
            steps = np.full(len(shared), np.inf)
            np.minimum.at(steps, partners, np.abs(differences))
            for other in np.flatnonzero(shared).tolist():
                yield _Contest(rater, other, float(leads[other]), float(squares[other]), float(steps[other]))
