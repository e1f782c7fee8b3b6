"""Match and kappa against the original truth, and against the truth as people corrected it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.stats.clusters import rate, subset
from site_builder.studies.ensembles.figures.agreement import cohens_kappa
from site_builder.studies.ensembles.rulings import Rulings
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.studies.ensembles.voting import NO_TRUTH, Decision


@dataclass(frozen=True)
class Accuracy:
    match: Estimate
    kappa: Estimate


@dataclass(frozen=True)
class CorrectedAccuracy:
    """Accuracy before and after the corrections: of a `judge`, or of the panel if that is None."""

    judge: Identity | None
    original: Accuracy
    corrected: Accuracy


@dataclass(frozen=True)
class Corrections:
    """The numbers of true labels that people `changed` and `confirmed`, and the effect of the changes."""

    changed: int
    confirmed: int
    figures: tuple[CorrectedAccuracy, ...]


def corrections(settled: Decision, rulings: Rulings) -> Corrections | None:
    """The effect of the corrections, or None if there are none. `settled` is the decision after rulings."""
    count = sum(kind == "correction" for kind, _ in rulings.rows)
    if not count:
        return None
    original, corrected = settled.votes, rulings.apply_corrections(settled.votes)
    changed = int(np.count_nonzero(original.truth != corrected.truth))
    if not changed:
        return Corrections(0, count, ())
    panel = CorrectedAccuracy(None, _of_panel(settled), _of_panel(replace(settled, votes=corrected)))
    judges = (
        CorrectedAccuracy(identity, _of_judge(original, judge), _of_judge(corrected, judge))
        for judge, identity in enumerate(original.judges)
    )
    return Corrections(changed, count - changed, (panel, *judges))


def _of_panel(decision: Decision) -> Accuracy:
    by_verdict = decision.scored_by_verdict
    predicted = decision.verdict if by_verdict else decision.label
    truth = decision.votes.true_codes(by_verdict=by_verdict)
    return Accuracy(
        decision.match,
        cohens_kappa(
            predicted, truth, decision.votes.scale, by_verdict=by_verdict, clusters=decision.votes.clusters
        ),
    )


def _of_judge(votes: Votes, judge: int) -> Accuracy:
    by_verdict, indexes = votes.scored_by_verdict(judge), votes.slice_of(judge)
    truth = votes.true_codes(by_verdict=by_verdict)[votes.item[indexes]]
    scored, clusters = truth != NONE, votes.clusters_of(votes.item[indexes])
    match = rate(votes.right(judge)[scored], subset(clusters, scored), NO_TRUTH)
    predicted = votes.codes(by_verdict=by_verdict)[indexes]
    return Accuracy(
        match, cohens_kappa(predicted, truth, votes.scale, by_verdict=by_verdict, clusters=clusters)
    )
