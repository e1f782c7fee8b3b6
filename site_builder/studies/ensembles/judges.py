"""Each judge's own figures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate, Spend
from site_builder.records import Usage
from site_builder.stats.arrays import Floats, total
from site_builder.stats.ranks import RankRange, rank_ranges
from site_builder.stats.rates import wilson
from site_builder.stats.samples import paired_change
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.comparing import NO_ORDER, against_truth, alpha_against_truth
from site_builder.studies.ensembles.consistency import Consistency, consistency
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.deciding import NO_TRUTH, spend_on
from site_builder.studies.ensembles.disagreements import Misses
from site_builder.studies.ensembles.scale import NONE
from site_builder.studies.ensembles.study import Ensemble


@dataclass(frozen=True)
class Latency:
    """In milliseconds, over the `n` calls that were timed."""

    mean: float
    p50: float
    p95: float
    n: int

    @classmethod
    def of(cls, milliseconds: Floats) -> Latency | None:
        timed = milliseconds[~np.isnan(milliseconds)]
        if not len(timed):
            return None
        p50, p95 = np.percentile(timed, [50, 95]).tolist()
        return cls(total(timed) / len(timed), p50, p95, len(timed))


@dataclass(frozen=True)
class JudgeFigures:
    """`votes` and `failed` count one vote an item; `calls`, `spend` and `latency` cover every run and order.

    On a scale of numbers, `mean` is the judge's mean vote and `offset` its mean distance above the truth.
    A judge asked `only_on_disputes` met the hardest items, and is not ranked. `usage` is a live judge's.
    One that `omits_modes`, which the truth has, is scored on verdicts: an easier test.
    """

    code: int
    identity: Identity
    votes: int
    failed: int
    calls: int
    match: Estimate
    match_answered: Estimate
    kappa: Estimate
    weighted_kappa: Estimate
    alpha: Estimate
    mean: float | None
    offset: Estimate | None
    spend: Spend
    latency: Latency | None
    consistency: Consistency
    only_on_disputes: bool
    omits_modes: bool
    rank: RankRange | None
    usage: Usage | None

    @property
    def misses(self) -> int:
        return self.match.n - (self.match.hits or 0)

    def document(self) -> dict[str, Any]:
        return {
            "match": self.match.document(),
            "match_answered": self.match_answered.document(),
            "kappa": self.kappa.document(),
            "weighted_kappa": self.weighted_kappa.document(),
            "alpha": self.alpha.document(),
            "failed": self.failed,
            **self.spend.document(),
            "latency_ms": self.latency.mean if self.latency else None,
            "self_consistency": self.consistency.runs.document(),
            "order_consistency": self.consistency.orders.document(),
        }


def judge_figures(study: Ensemble, criterion: Criterion, misses: Misses) -> tuple[JudgeFigures, ...]:
    codes = range(len(criterion.names))
    ranks = _ranks(misses, [code for code in codes if not _only_on_disputes(criterion, code)])
    return tuple(_figures(study, criterion, code, ranks[code]) for code in codes)


def _figures(study: Ensemble, criterion: Criterion, judge: int, rank: RankRange | None) -> JudgeFigures:
    ballots, repeats = criterion.ballots, criterion.repeats
    votes = ballots.of(judge)
    again = repeats.of(votes)
    usable, scored = ballots.label[votes] != NONE, ballots.truth[ballots.item[votes]] != NONE
    right = int(ballots.right(judge).sum())
    agreement = against_truth(ballots, judge, study.settings.weights, votes)
    unscored = "it saw no item that has a true label" if ballots.has_truth else NO_TRUTH
    unanswered = "it gave no usable vote on an item with a true label" if scored.any() else unscored
    outcomes = [call.outcome for call in study.calls if call.request.auditor == criterion.names[judge]]
    return JudgeFigures(
        judge,
        ballots.judges[judge],
        votes=len(usable),
        failed=int((~usable).sum()),
        calls=len(usable) + len(repeats.vote[again]),
        match=wilson(right, int(scored.sum()), unscored),
        match_answered=wilson(right, int((scored & usable).sum()), unanswered),
        kappa=agreement.kappa,
        weighted_kappa=agreement.weighted_kappa or NO_ORDER,
        alpha=alpha_against_truth(ballots, judge),
        mean=_mean(ballots, votes),
        offset=_offset(ballots, votes),
        spend=spend_on(_all_calls(ballots.cost, votes, repeats.cost[again])),
        latency=Latency.of(_all_calls(ballots.latency, votes, repeats.latency[again])),
        consistency=consistency(criterion, judge),
        only_on_disputes=_only_on_disputes(criterion, judge),
        omits_modes=ballots.truth_has_modes and ballots.by_verdict([judge]),
        rank=rank,
        usage=Usage.of(outcomes) if outcomes and not criterion.name else None,
    )


def _all_calls(figures: Floats | None, votes: slice, of_repeats: Floats) -> Floats:
    of_votes = np.full(votes.stop - votes.start, np.nan) if figures is None else figures[votes]
    return np.concatenate([of_votes, of_repeats])


def _only_on_disputes(criterion: Criterion, judge: int) -> bool:
    ballots = criterion.ballots
    if judge not in (ballots.extra, criterion.then):
        return False
    # Where the table holds its vote on nearly every item, it was asked like anyone else.
    return len(ballots.item[ballots.of(judge)]) < 0.9 * len(ballots.items)


def _ranks(misses: Misses, judges: Sequence[int]) -> list[RankRange | None]:
    ballots = misses.ballots
    if not ballots.has_truth or ballots.scale.continuous:
        return [None] * len(ballots.judges)
    votes = ballots.votes_of(judges)
    votes = votes[ballots.truth[ballots.item[votes]] != NONE]
    item, judge, count = ballots.item[votes], ballots.judge[votes], len(ballots.judges)
    ranks = rank_ranges(item, judge, misses.right[votes], count)
    if not (ballots.truth_has_modes and ballots.by_verdict(judges)):
        return ranks
    # Some have the easier test, so a lead counts only if it also shows on verdicts, which all of them give.
    level = rank_ranges(item, judge, ballots.verdict[votes] == ballots.true_verdict[item], count)
    return [
        RankRange(own.rank, min(own.low, other.low), max(own.high, other.high)) if own and other else None
        for own, other in zip(ranks, level, strict=True)
    ]


def _mean(ballots: Ballots, votes: slice) -> float | None:
    given = ballots.verdict[votes][ballots.verdict[votes] != NONE]
    if ballots.scale.numbers is None or not len(given):
        return None
    return total(ballots.scale.numbers[given]) / len(given)


def _offset(ballots: Ballots, votes: slice) -> Estimate | None:
    given, truth = ballots.verdict[votes], ballots.true_verdict[ballots.item[votes]]
    both, numbers = (given != NONE) & (truth != NONE), ballots.scale.numbers
    if numbers is None or not both.any():
        return None
    return paired_change(numbers[truth[both]], numbers[given[both]])
