"""The figures of an ordered scale: a judge's errors and rank correlation, and the panel's ICC."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.clusters import weighted_mean
from site_builder.stats.correlation import intraclass_correlation, spearman
from site_builder.stats.mean_scores import bounded_mean
from site_builder.studies.ensembles.figures.agreement import NO_ORDER
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.studies.ensembles.voting import NO_TRUTH


@dataclass(frozen=True)
class Errors:
    """A judge's usable votes against the truth, in the scale's numbers or, for words, in steps.

    `offset` is the mean of the vote minus the truth. It is None unless the scale is numeric.
    """

    spearman: Estimate
    mean_absolute_error: Estimate
    offset: Estimate | None = None

    def document(self) -> dict[str, Any]:
        return {
            "spearman": self.spearman.document(),
            "mean_absolute_error": self.mean_absolute_error.document(),
        }


def errors_of(votes: Votes, judge: int) -> Errors:
    if not votes.scale.ordered:
        return Errors(NO_ORDER, NO_ORDER)
    items, predicted = votes.item[votes.slice_of(judge)], votes.verdict[votes.slice_of(judge)]
    both = (predicted != NONE) & (votes.true_verdict[items] != NONE)
    if not both.any():
        reason = "it gave no usable vote on an item with a true label" if votes.has_truth else NO_TRUTH
        return Errors(Estimate.undefined(reason), Estimate.undefined(reason))
    predicted, truth, clusters = (
        predicted[both],
        votes.true_verdict[items[both]],
        votes.clusters_of(items[both]),
    )
    places = votes.scale.places
    errors, width = places[predicted] - places[truth], float(np.ptp(places)) or 1
    share = bounded_mean(np.abs(errors) / width, clusters)
    value, low, high = (round((end or 0) * width, 12) for end in (share.value, share.low, share.high))
    return Errors(
        spearman(predicted, truth, clusters),
        replace(share, value=value, low=low, high=high),
        None if votes.scale.numbers is None else weighted_mean(errors, clusters),
    )


def panel_icc(votes: Votes) -> Estimate:
    """The intraclass correlation of the panel, on the items that all its judges rated."""
    if not votes.scale.ordered:
        return NO_ORDER
    if len(votes.panel) < 2:
        return Estimate.undefined("agreement takes two judges")
    indexes = votes.indexes_of(votes.panel)
    indexes = indexes[votes.verdict[indexes] != NONE]
    complete = np.bincount(votes.item[indexes], minlength=len(votes.items)) == len(votes.panel)
    verdicts = votes.verdict[indexes[complete[votes.item[indexes]]]].reshape(len(votes.panel), -1)
    positions = votes.scale.categories(by_verdict=True).positions
    return intraclass_correlation(positions[verdicts.T], votes.clusters_of(complete))
