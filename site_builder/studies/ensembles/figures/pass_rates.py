"""Each judge's pass rate, corrected for the errors that it makes on the labelled items."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.clusters import rate, subset
from site_builder.stats.corrected_rates import (
    ClusteredVerdicts,
    PassCounts,
    prediction_powered,
    rogan_gladen,
    stratified_counts,
)
from site_builder.studies.ensembles.labelling.sample import Sample
from site_builder.studies.ensembles.settings import Settings
from site_builder.studies.ensembles.votes import MIN_COVERAGE, NONE, Mask, Votes

Sampling = Literal["by-class", "random"]


@dataclass(frozen=True)
class PassRate:
    """One judge's rates, without its failed votes. `raw` is the share of unlabelled items that it passes."""

    judge: Identity
    raw: Estimate
    sensitivity: Estimate
    specificity: Estimate
    corrected: Estimate
    counts: PassCounts


@dataclass(frozen=True)
class PassRates:
    """The rates of all judges, indexed by judge code. `positive` is the label that counts as a pass.

    `from_sample` says that true labels from outside the labelled sample are left out.
    """

    positive: str
    sampling: Sampling
    judges: tuple[PassRate, ...]
    from_sample: bool = False

    @property
    def most_precise(self) -> PassRate | None:
        """The judge's rate with the narrowest corrected interval, or None if none is defined.

        A judge that answered few items is passed over, since its rate describes only those. A rate clipped
        at 0 or 1 is a last resort, since its interval is narrow only because the correction overshot.
        """
        known = [rate for rate in self.judges if rate.corrected.value is not None]
        enough = MIN_COVERAGE * max((rate.raw.n for rate in known), default=0)

        def imprecision(rate: PassRate) -> tuple[bool, bool, float]:
            found = rate.corrected
            return rate.raw.n < enough, found.value in (0, 1), (found.high or 0) - (found.low or 0)

        return min(known, key=imprecision, default=None)


def corrected_pass_rates(votes: Votes, settings: Settings, sample: Sample | None = None) -> PassRates | None:
    """Correct each judge's pass rate. None without `positive`, or if it is unknown how the truth was sampled.

    The method is Rogan-Gladen if the labelled items were sampled by class, and PPI++ if at random. Without
    `truth_sampling` only the labels of a random `sample` count.
    """
    positive = None if settings.positive is None else votes.scale.find_verdict(settings.positive)
    sampling, truth, from_sample = settings.truth_sampling, votes.true_verdict, False
    if sampling is None and sample and sample.is_random:
        sampling, truth, from_sample = "random", np.where(sample.labelled, truth, NONE), True
    if positive is None or sampling is None:
        return None
    strata = sample.strata if sample and sampling == "random" else None
    groups = np.where(truth == NONE, 2, truth != positive)
    rates = (
        _pass_rate(votes, judge, positive, sampling, groups, strata) for judge in range(len(votes.judges))
    )
    return PassRates(votes.scale.verdicts[positive], sampling, tuple(rates), from_sample)


def _pass_rate(
    votes: Votes, judge: int, positive: int, sampling: Sampling, groups: Codes, strata: Codes | None
) -> PassRate:
    """One judge's raw and corrected pass rates. `groups` and `strata` have an entry per item.

    An item's group is 0 for a true pass, 1 for a true fail, and 2 if it is unlabelled.
    """
    verdicts = votes.verdict[votes.slice_of(judge)]
    items = votes.item[votes.slice_of(judge)][verdicts != NONE]
    passed, group, clusters = verdicts[verdicts != NONE] == positive, groups[items], votes.clusters_of(items)
    cells = np.bincount(2 * group + ~passed, minlength=6).tolist()
    cells[5] += cells[4]  # All the unlabelled items, passed or not.
    counts = PassCounts(*cells)
    if strata is not None and counts.labelled:
        counts = stratified_counts(group, passed, strata[items])
    correct = rogan_gladen if sampling == "by-class" else prediction_powered
    corrected = correct(counts, None if clusters is None else ClusteredVerdicts(group, passed, clusters))

    def share(hits: Mask, of: int, reason: str) -> Estimate:
        return rate(hits[group == of], subset(clusters, group == of), reason)

    return PassRate(
        votes.judges[judge],
        raw=share(passed, 2, "it answered no item that lacks a truth"),
        sensitivity=share(passed, 0, "it answered no true pass"),
        specificity=share(~passed, 1, "it answered no true fail"),
        corrected=corrected if sampling == "by-class" else replace(corrected, n=len(items)),
        counts=counts,
    )
