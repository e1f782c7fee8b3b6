"""Agreement of a judge with the truth, and within a group of judges.

These functions select the votes and choose between verdicts and joint labels. The estimators are in `stats`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.crowds import MAX_PANEL, MIN_CROWD_ITEMS
from site_builder.stats.pair_agreement import PairAgreement, pair_agreement
from site_builder.stats.panel_agreement import (
    PanelAgreement,
    fleiss_kappa,
    krippendorff_alpha,
    pair_alpha,
    panel_agreement,
)
from site_builder.stats.scale import Scale as Categories
from site_builder.stats.scale import Weights
from site_builder.studies.ensembles.votes import NONE, Mask, Scale, Votes
from site_builder.studies.ensembles.voting import NO_TRUTH

NO_ORDER = Estimate.undefined("the labels have no order")
_CONTINUOUS = "the values barely repeat, so they are no categories"
_NO_TRUTH = Estimate.undefined(NO_TRUTH)
_ALONE = Estimate.undefined("agreement takes two judges")


def against_truth(votes: Votes, judge: int, weights: Weights, indexes: Codes | slice) -> PairAgreement:
    """A judge's agreement and kappas with the truth, over its votes at `indexes`.

    In a crowd, the kappas of a judge with few votes have no intervals, which would take most of the time.
    """
    if not votes.has_truth:
        return PairAgreement(0, _NO_TRUTH, _NO_TRUTH, _NO_TRUTH, _NO_TRUTH)
    by_verdict = votes.scored_by_verdict(judge)
    items = votes.item[indexes]
    intervals = len(votes.judges) <= MAX_PANEL or len(items) >= MIN_CROWD_ITEMS
    agree = partial(pair_agreement, weights=weights, intervals=intervals, clusters=votes.clusters_of(items))
    agreement = agree(*_paired_with_truth(votes, indexes, by_verdict))
    if votes.scale.ordered and not by_verdict:
        on_verdicts = agree(*_paired_with_truth(votes, indexes, by_verdict=True))
        agreement = replace(agreement, weighted_kappa=on_verdicts.weighted_kappa)
    return without_nominal_figures(agreement) if votes.scale.continuous else agreement


def cohens_kappa(
    predicted: Codes, truth: Codes, scale: Scale, *, by_verdict: bool, clusters: Codes | None = None
) -> Estimate:
    """Cohen's kappa between `predicted` and `truth` codes. Undefined on a continuous scale."""
    pair = pair_agreement(
        predicted, truth, Categories(len(scale.names(by_verdict=by_verdict))), clusters=clusters
    )
    return (without_nominal_figures(pair) if scale.continuous else pair).kappa


def alpha_against_truth(votes: Votes, judge: int) -> Estimate:
    """Krippendorff's alpha between a judge and the truth, at the scale's level of measurement.

    The interval is slow to compute, so it is skipped above `MAX_PANEL` judges, unless the scale is continuous
    and so has no kappa.
    """
    by_verdict = votes.scale.ordered or votes.scored_by_verdict(judge)
    if not votes.has_truth:
        return _NO_TRUTH
    indexes = votes.slice_of(judge)
    return pair_alpha(
        *_paired_with_truth(votes, indexes, by_verdict),
        intervals=len(votes.judges) <= MAX_PANEL or votes.scale.continuous,
        clusters=votes.clusters_of(votes.item[indexes]),
    )


def _paired_with_truth(
    votes: Votes, indexes: Codes | slice, by_verdict: bool
) -> tuple[Codes, Codes, Categories]:
    truth = votes.true_codes(by_verdict=by_verdict)[votes.item[indexes]]
    return votes.codes(by_verdict=by_verdict)[indexes], truth, votes.scale.categories(by_verdict=by_verdict)


def group_agreement(votes: Votes, judges: Sequence[int], items: Mask | None = None) -> PanelAgreement:
    """Fleiss' kappa, alpha, AC1 and plain agreement of `judges`, on all items or those in `items`."""
    if len(judges) < 2:
        return PanelAgreement(0, _ALONE, _ALONE, _ALONE, _ALONE)
    scale, by_verdict, indexes = votes.scale, votes.by_verdict(judges), _vote_indexes(votes, judges, items)
    item, label = votes.item[indexes], votes.codes(by_verdict=by_verdict)[indexes]
    agreement = panel_agreement(item, label, scale.categories(by_verdict=by_verdict), clusters=votes.clusters)
    if scale.ordered and scale.has_modes and not by_verdict:
        alpha = krippendorff_alpha(
            item, votes.verdict[indexes], scale.categories(by_verdict=True), clusters=votes.clusters
        )
        agreement = replace(agreement, alpha=alpha)
    if scale.continuous:
        return replace(
            agreement, fleiss=_undefined_if_continuous(agreement.n), ac1=_undefined_if_continuous(agreement.n)
        )
    return agreement


def fleiss_with_truth(votes: Votes) -> Estimate:
    """Fleiss' kappa with the truth as one more member of the panel."""
    if not votes.has_truth:
        return _NO_TRUTH
    if votes.scale.continuous:
        return _undefined_if_continuous(0)
    by_verdict = votes.by_verdict(votes.panel) or not votes.truth_has_modes
    indexes, truth = _vote_indexes(votes, votes.panel, None), votes.true_codes(by_verdict=by_verdict)
    asked = np.bincount(votes.item[indexes], minlength=len(truth)) > 0
    known = np.flatnonzero(asked & (truth != NONE)).astype(np.int32)
    labels = np.r_[votes.codes(by_verdict=by_verdict)[indexes], truth[known]]
    return fleiss_kappa(
        np.r_[votes.item[indexes], known],
        labels,
        votes.scale.categories(by_verdict=by_verdict),
        clusters=votes.clusters,
    )


def _vote_indexes(votes: Votes, judges: Sequence[int], items: Mask | None) -> Codes | slice:
    """The indexes of the votes of `judges`, on all items or those marked in `items`."""
    if items is None and len(judges) == len(votes.judges):
        return slice(None)
    indexes = votes.indexes_of(judges)
    return indexes if items is None else indexes[items[votes.item[indexes]]]


def without_nominal_figures(pair: PairAgreement) -> PairAgreement:
    """`pair` with kappa and AC1 undefined, since they mean nothing on a continuous scale."""
    return (
        replace(pair, kappa=_undefined_if_continuous(pair.n), ac1=_undefined_if_continuous(pair.n))
        if pair.n
        else pair
    )


def _undefined_if_continuous(n: int) -> Estimate:
    return Estimate.undefined(_CONTINUOUS, n)
