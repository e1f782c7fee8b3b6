"""Each judge's figures, and its entry in `results.json`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate, Spend
from site_builder.records import Usage
from site_builder.stats.alt_test import AltTest
from site_builder.stats.arrays import Floats, total
from site_builder.stats.clusters import rate
from site_builder.stats.scale import Weights
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.figures.agreement import NO_ORDER, against_truth, alpha_against_truth
from site_builder.studies.ensembles.figures.alt_test import AltTests
from site_builder.studies.ensembles.figures.consistency import Consistency, consistency
from site_builder.studies.ensembles.figures.ordered import Errors, errors_of
from site_builder.studies.ensembles.figures.pairs import MeanKappa, Pairs, mean_kappas
from site_builder.studies.ensembles.figures.pass_rates import PassRates
from site_builder.studies.ensembles.live import LiveCall
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.studies.ensembles.voting import NO_TRUTH, spend_on

_NO_PASS_RATE = Estimate.undefined("the study does not give both 'positive' and 'truth_sampling'")


@dataclass(frozen=True)
class Latency:
    """The mean, median and 95th percentile in milliseconds, over the `n` calls that were timed."""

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
    """Every figure of one judge.

    `votes` and `failed` count one vote per item. `calls`, `spend` and `latency` cover every run and order.
    `kappa`, `weighted_kappa` and `alpha` are against the truth.

    Attributes:
        score: Its figure on the study's measure.
        recall: For each true label, the share of its items that it got right. Empty on a continuous scale.
        match: The share of labelled items that it got right. A failed vote counts as wrong.
        match_answered: The same share among its usable votes.
        mean: Its mean vote, on a numeric scale.
        errors: How far its votes are from the truth, on an ordered scale.
        only_on_disputes: It was asked only where others disagreed. Those items are harder, so it has no rank.
        omits_modes: The truth has failure modes and the judge gives none, so it has an easier test.
        usage: The counts of its recorded calls, if it is judged live.
        corrected_rate: Its pass rate, corrected for its errors on the labelled items.
    """

    code: int
    identity: Identity
    votes: int
    failed: int
    calls: int
    score: Estimate
    recall: Mapping[str, Estimate]
    match: Estimate
    match_answered: Estimate
    kappa: Estimate
    weighted_kappa: Estimate
    alpha: Estimate
    mean: float | None
    errors: Errors
    spend: Spend
    latency: Latency | None
    consistency: Consistency
    only_on_disputes: bool
    omits_modes: bool
    usage: Usage | None
    mean_kappa: MeanKappa | None
    mean_kappa_with_humans: MeanKappa | None
    corrected_rate: Estimate
    alt_test: AltTest | None

    @property
    def misses(self) -> int:
        return self.match.n - (self.match.hits or 0)

    def document(self) -> dict[str, Any]:
        """The judge's entry in `results.json`."""
        test = self.alt_test
        return {
            "score": self.score.document(),
            "recall": {label: recall.document() for label, recall in self.recall.items()},
            "match": self.match.document(),
            "match_answered": self.match_answered.document(),
            "kappa": self.kappa.document(),
            "weighted_kappa": self.weighted_kappa.document(),
            "alpha": self.alpha.document(),
            **self.errors.document(),
            "failed": self.failed,
            **self.spend.document(),
            "latency_ms": self.latency.mean if self.latency else None,
            "self_consistency": self.consistency.runs.document(),
            "order_consistency": self.consistency.orders.document(),
            "corrected_rate": self.corrected_rate.document(),
            "alt_test": {"winning_rate": test.winning_rate, "advantage": test.advantage} if test else None,
        }


def judge_figures(
    criterion: Criterion,
    weights: Weights,
    calls: Sequence[LiveCall],
    *,
    pairs: Pairs,
    pass_rates: PassRates | None,
    alt_tests: AltTests | None,
) -> tuple[JudgeFigures, ...]:
    """Every judge's figures, in code order. The keyword arguments are computed for all judges at once."""
    votes, repeats, codes = criterion.votes, criterion.repeats, range(len(criterion.names))
    with_others = mean_kappas(pairs, votes.scale, codes)
    with_humans = mean_kappas(pairs, votes.scale, set(votes.humans)) if votes.humans else {}

    def figures(judge: int) -> JudgeFigures:
        indexes = votes.slice_of(judge)
        again = repeats.of(indexes)
        usable, scored = votes.label[indexes] != NONE, votes.truth[votes.item[indexes]] != NONE
        right, items = votes.right(judge), votes.item[indexes]
        agreement = against_truth(votes, judge, weights, indexes)
        unscored = "it saw no item that has a true label" if votes.has_truth else NO_TRUTH
        unanswered = "it gave no usable vote on an item with a true label" if scored.any() else unscored
        outcomes = [call.outcome for call in calls if call.request.auditor == criterion.names[judge]]
        scores = criterion.measure.of_judge(judge)
        return JudgeFigures(
            judge,
            votes.judges[judge],
            votes=len(usable),
            failed=int((~usable).sum()),
            calls=len(usable) + len(repeats.vote[again]),
            score=criterion.measure.estimate(scores, unscored),
            recall={} if votes.scale.continuous else criterion.measure.recalls(scores),
            match=rate(right[scored], votes.clusters_of(items[scored]), unscored),
            match_answered=rate(
                right[scored & usable], votes.clusters_of(items[scored & usable]), unanswered
            ),
            kappa=agreement.kappa,
            weighted_kappa=agreement.weighted_kappa or NO_ORDER,
            alpha=alpha_against_truth(votes, judge),
            mean=_mean(votes, indexes),
            errors=errors_of(votes, judge),
            spend=spend_on(_all_calls(votes.cost, indexes, repeats.cost[again])),
            latency=Latency.of(_all_calls(votes.latency, indexes, repeats.latency[again])),
            consistency=consistency(criterion, judge),
            only_on_disputes=_only_on_disputes(criterion, judge),
            omits_modes=votes.truth_has_modes and votes.by_verdict([judge]),
            usage=Usage.of(outcomes) if outcomes and not criterion.name else None,
            mean_kappa=with_others.get(judge),
            mean_kappa_with_humans=with_humans.get(judge),
            corrected_rate=pass_rates.judges[judge].corrected if pass_rates else _NO_PASS_RATE,
            alt_test=alt_tests.of(votes.judges[judge]) if alt_tests else None,
        )

    return tuple(map(figures, codes))


def _all_calls(figures: Floats | None, votes: slice, of_repeats: Floats) -> Floats:
    """The costs or latencies of a judge's votes and repeats together, with NaN where unknown."""
    of_votes = np.full(votes.stop - votes.start, np.nan) if figures is None else figures[votes]
    return np.concatenate([of_votes, of_repeats])


def _only_on_disputes(criterion: Criterion, judge: int) -> bool:
    votes = criterion.votes
    if judge not in (votes.extra, criterion.then):
        return False
    # A tie-breaker that voted on nearly every item was evidently asked like any other judge.
    return len(votes.item[votes.slice_of(judge)]) < 0.9 * len(votes.items)


def _mean(votes: Votes, indexes: slice) -> float | None:
    predicted = votes.verdict[indexes][votes.verdict[indexes] != NONE]
    if votes.scale.numbers is None or not len(predicted):
        return None
    return total(votes.scale.numbers[predicted]) / len(predicted)
