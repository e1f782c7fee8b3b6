"""The figures both ways: against the original truth, and against the truth as people corrected it."""

from dataclasses import dataclass, replace

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.values import Estimate
from site_builder.stats.rates import wilson
from site_builder.studies.ensembles.advice.rulings import Rulings
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.comparing import cohens_kappa
from site_builder.studies.ensembles.deciding import NO_TRUTH, Decision
from site_builder.studies.ensembles.scale import NONE


@dataclass(frozen=True)
class Accuracy:
    match: Estimate
    kappa: Estimate


@dataclass(frozen=True)
class BothWays:
    """A judge's figures, or with no `judge` the panel's."""

    judge: Identity | None
    original: Accuracy
    corrected: Accuracy


@dataclass(frozen=True)
class Corrections:
    """A correction that repeats the truth has `confirmed` it."""

    changed: int
    confirmed: int
    figures: tuple[BothWays, ...]


def corrections(settled: Decision, rulings: Rulings) -> Corrections | None:
    """`settled` is the panel's decision after rulings. None where nobody has corrected anything."""
    count = sum(kind == "correction" for kind, _ in rulings.rows)
    if not count:
        return None
    original, mended = settled.ballots, rulings.mend(settled.ballots)
    changed = int(np.count_nonzero(original.truth != mended.truth))
    if not changed:
        return Corrections(0, count, ())
    panel = BothWays(None, _of_panel(settled), _of_panel(replace(settled, ballots=mended)))
    judges = (
        BothWays(identity, _of_judge(original, judge), _of_judge(mended, judge))
        for judge, identity in enumerate(original.judges)
    )
    return Corrections(changed, count - changed, (panel, *judges))


def _of_panel(decision: Decision) -> Accuracy:
    by_verdict = decision.scored_by_verdict
    given = decision.verdict if by_verdict else decision.label
    truth = decision.ballots.true_codes(by_verdict=by_verdict)
    return Accuracy(decision.match, cohens_kappa(given, truth, decision.ballots.scale, by_verdict=by_verdict))


def _of_judge(ballots: Ballots, judge: int) -> Accuracy:
    by_verdict, votes = ballots.scored_by_verdict(judge), ballots.of(judge)
    truth = ballots.true_codes(by_verdict=by_verdict)[ballots.item[votes]]
    match = wilson(int(ballots.right(judge).sum()), int(np.count_nonzero(truth != NONE)), NO_TRUTH)
    given = ballots.codes(by_verdict=by_verdict)[votes]
    return Accuracy(match, cohens_kappa(given, truth, ballots.scale, by_verdict=by_verdict))
