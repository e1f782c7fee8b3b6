"""Agreement among some judges, and with the truth, on the labels that all of them give."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.pairs import PairAgreement, every_pair, no_overlap, pair_agreement
from site_builder.stats.panel import (
    PanelAgreement,
    fleiss_kappa,
    krippendorff_alpha,
    pair_alpha,
    panel_agreement,
)
from site_builder.stats.scale import Scale as Categories
from site_builder.stats.scale import Weights
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.deciding import NO_TRUTH
from site_builder.studies.ensembles.scale import NONE, Mask, Scale

NO_ORDER = Estimate.undefined("the labels have no order")
_CONTINUOUS = "the values barely repeat, so they are no categories"
_NO_TRUTH = Estimate.undefined(NO_TRUTH)
_ALONE = Estimate.undefined("agreement takes two judges")
# Beyond this there are thousands of pairs, most with few shared items, and a page shows only some.
MOST_JUDGES_IN_FULL = 64

Pairs = dict[tuple[int, int], PairAgreement]


def pairs_of(ballots: Ballots, weights: Weights, votes: Codes | slice = slice(None)) -> Pairs:
    """Each two judges, the lower code first. Of very many judges only those who met, without intervals."""
    count, scale = len(ballots.judges), ballots.scale
    in_full = count <= MOST_JUDGES_IN_FULL

    def compared(by_verdict: bool) -> Pairs:
        item, judge, label = ballots.item, ballots.judge, ballots.codes(by_verdict=by_verdict)
        categories = scale.categories(by_verdict=by_verdict)
        return every_pair(
            item[votes], judge[votes], label[votes], categories, weights=weights, intervals=in_full
        )

    pairs = compared(by_verdict=True)
    if sum(map(ballots.has_modes, range(count))) > 1:
        for pair, joint in compared(by_verdict=False).items():
            if all(map(ballots.has_modes, pair)):
                pairs[pair] = replace(joint, weighted_kappa=pairs[pair].weighted_kappa)
    if in_full:
        apart = no_overlap(scale.categories(by_verdict=True))
        pairs = {(a, b): pairs.get((a, b), apart) for a in range(count) for b in range(a + 1, count)}
    return {pair: _as_numbers(found) for pair, found in pairs.items()} if scale.continuous else pairs


def against_truth(ballots: Ballots, judge: int, weights: Weights, votes: Codes | slice) -> PairAgreement:
    """A judge's agreement with the truth, over some of its votes."""
    if not ballots.has_truth:
        return PairAgreement(0, _NO_TRUTH, _NO_TRUTH, _NO_TRUTH, _NO_TRUTH)
    by_verdict = ballots.scored_by_verdict(judge)
    agreement = pair_agreement(*_beside_truth(ballots, votes, by_verdict), weights=weights)
    if ballots.scale.ordered and not by_verdict:
        on_verdicts = pair_agreement(*_beside_truth(ballots, votes, by_verdict=True), weights=weights)
        agreement = replace(agreement, weighted_kappa=on_verdicts.weighted_kappa)
    return _as_numbers(agreement) if ballots.scale.continuous else agreement


def cohens_kappa(given: Codes, truth: Codes, scale: Scale, *, by_verdict: bool) -> Estimate:
    pair = pair_agreement(given, truth, Categories(len(scale.names(by_verdict=by_verdict))))
    return (_as_numbers(pair) if scale.continuous else pair).kappa


def alpha_against_truth(ballots: Ballots, judge: int) -> Estimate:
    by_verdict = ballots.scale.ordered or ballots.scored_by_verdict(judge)
    return (
        pair_alpha(*_beside_truth(ballots, ballots.of(judge), by_verdict)) if ballots.has_truth else _NO_TRUTH
    )


def _beside_truth(
    ballots: Ballots, votes: Codes | slice, by_verdict: bool
) -> tuple[Codes, Codes, Categories]:
    truth = ballots.true_codes(by_verdict=by_verdict)[ballots.item[votes]]
    return ballots.codes(by_verdict=by_verdict)[votes], truth, ballots.scale.categories(by_verdict=by_verdict)


def group_agreement(ballots: Ballots, judges: Sequence[int], items: Mask | None = None) -> PanelAgreement:
    """How far some judges agree, on all items or on the marked ones."""
    if len(judges) < 2:
        return PanelAgreement(0, _ALONE, _ALONE, _ALONE, _ALONE)
    scale, by_verdict, votes = ballots.scale, ballots.by_verdict(judges), _votes(ballots, judges, items)
    item, label = ballots.item[votes], ballots.codes(by_verdict=by_verdict)[votes]
    agreement = panel_agreement(item, label, scale.categories(by_verdict=by_verdict))
    if scale.ordered and scale.has_modes and not by_verdict:
        alpha = krippendorff_alpha(item, ballots.verdict[votes], scale.categories(by_verdict=True))
        agreement = replace(agreement, alpha=alpha)
    if scale.continuous:
        return replace(agreement, fleiss=_no_categories(agreement.n), ac1=_no_categories(agreement.n))
    return agreement


def fleiss_with_truth(ballots: Ballots) -> Estimate:
    """Fleiss' kappa with the truth as one more member of the panel."""
    if not ballots.has_truth:
        return _NO_TRUTH
    if ballots.scale.continuous:
        return _no_categories(0)
    by_verdict = ballots.by_verdict(ballots.panel) or not ballots.truth_has_modes
    votes, truth = _votes(ballots, ballots.panel, None), ballots.true_codes(by_verdict=by_verdict)
    asked = np.bincount(ballots.item[votes], minlength=len(truth)) > 0
    known = np.flatnonzero(asked & (truth != NONE)).astype(np.int32)
    labels = np.r_[ballots.codes(by_verdict=by_verdict)[votes], truth[known]]
    return fleiss_kappa(
        np.r_[ballots.item[votes], known], labels, ballots.scale.categories(by_verdict=by_verdict)
    )


def leading_kappa(pair: PairAgreement, scale: Scale) -> Estimate:
    """The kappa that stands for a pair: on an ordered scale, the one that credits a near miss."""
    return (pair.weighted_kappa or NO_ORDER) if scale.ordered else pair.kappa


def _votes(ballots: Ballots, judges: Sequence[int], items: Mask | None) -> Codes | slice:
    if items is None and len(judges) == len(ballots.judges):
        return slice(None)
    votes = ballots.votes_of(judges)
    return votes if items is None else votes[items[ballots.item[votes]]]


def _as_numbers(pair: PairAgreement) -> PairAgreement:
    return replace(pair, kappa=_no_categories(pair.n), ac1=_no_categories(pair.n)) if pair.n else pair


def _no_categories(n: int) -> Estimate:
    return Estimate.undefined(_CONTINUOUS, n)
