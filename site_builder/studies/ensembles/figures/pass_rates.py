"""Each judge's pass rate, corrected for the errors that it makes on the labelled items."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.stats.corrected_rates import PassCounts, prediction_powered, rogan_gladen
from site_builder.stats.rates import wilson
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.votes import MIN_COVERAGE, NONE, Votes

Sampling = Literal["by-class", "random"]


@dataclass(frozen=True)
class PassRate:
    """One judge's rates, without its failed votes. `raw` is the share of unlabelled items that it passes."""

    judge: Identity
    raw: Estimate
    sensitivity: Estimate
    specificity: Estimate
    corrected: Estimate


@dataclass(frozen=True)
class PassRates:
    """The rates of all judges, indexed by judge code. `positive` is the label that counts as a pass."""

    positive: str
    sampling: Sampling
    judges: tuple[PassRate, ...]

    @property
    def most_precise(self) -> PassRate | None:
        """The judge's rate with the narrowest corrected interval, or None if none is defined.

        Two kinds come last: a judge that answered few items, whose rate describes only those; and a rate
        clipped at 0 or 1, whose interval is narrow only because the correction overshot.
        """
        known = [rate for rate in self.judges if rate.corrected.value is not None]
        enough = MIN_COVERAGE * max((rate.raw.n for rate in known), default=0)

        def imprecision(rate: PassRate) -> tuple[bool, bool, float]:
            found = rate.corrected
            return rate.raw.n < enough, found.value in (0, 1), (found.high or 0) - (found.low or 0)

        return min(known, key=imprecision, default=None)


def corrected_pass_rates(votes: Votes, settings: Settings) -> PassRates | None:
    """Correct each judge's pass rate. None unless `positive` and `truth_sampling` are set.

    The method is Rogan-Gladen if the labelled items were sampled by class, and PPI++ if at random.
    """
    positive = None if settings.positive is None else votes.scale.find_verdict(settings.positive)
    sampling = settings.truth_sampling
    if positive is None or sampling is None:
        return None
    rates = []
    for judge, identity in enumerate(votes.judges):
        counts = _counts(votes, judge, positive)
        rates.append(
            PassRate(
                identity,
                raw=wilson(counts.passed, counts.unlabelled, "it answered no item that lacks a truth"),
                sensitivity=wilson(counts.true_passes, counts.positives, "it answered no true pass"),
                specificity=wilson(counts.true_fails, counts.negatives, "it answered no true fail"),
                corrected=rogan_gladen(counts) if sampling == "by-class" else prediction_powered(counts),
            )
        )
    return PassRates(votes.scale.verdicts[positive], sampling, tuple(rates))


def _counts(votes: Votes, judge: int, positive: int) -> PassCounts:
    """A judge's passes and fails on true passes, on true fails and on unlabelled items."""
    verdicts = votes.verdict[votes.slice_of(judge)]
    truth = votes.true_verdict[votes.item[votes.slice_of(judge)]]
    row = np.where(truth == NONE, 2, truth != positive)
    cells = np.bincount((2 * row + (verdicts != positive))[verdicts != NONE], minlength=6).tolist()
    true_passes, false_fails, false_passes, true_fails, passed, not_passed = cells
    return PassCounts(true_passes, false_fails, false_passes, true_fails, passed, passed + not_passed)
