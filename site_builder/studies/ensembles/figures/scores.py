"""The figures of judges who give numbers: how well scores separate the labels, and their calibration."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.calibration import Calibration, calibration
from site_builder.stats.roc import Roc, auc
from site_builder.studies.ensembles.criteria import Criterion, Cut
from site_builder.studies.ensembles.votes import NONE, Votes

_NO_SCORES = Estimate.undefined("it gives no scores against two labels")
_NO_PROBABILITIES = Estimate.undefined("it gives no probabilities and no confidence")
_MAX_CURVE_POINTS = 200

Recalls = tuple[float, float]


@dataclass(frozen=True)
class ScoreFigures:
    """One judge's figures. A judge who gives only labels has none.

    Attributes:
        cut: How its scores became labels.
        curve: The recalls of the negative and the positive label, from the lowest threshold to the highest.
        at_threshold: The same two recalls at `cut.threshold`.
        calibration: The calibration of its scores if they are probabilities, or else of its confidence.
        of_confidence: Whether `calibration` was computed from the judge's stated confidence.
    """

    cut: Cut | None = None
    auc: Estimate = _NO_SCORES
    curve: tuple[Recalls, ...] = ()
    at_threshold: Recalls | None = None
    calibration: Calibration | None = None
    of_confidence: bool = False

    @property
    def is_reversed(self) -> bool:
        """Whether high scores are shown to mean the negative label."""
        return self.auc.high is not None and self.auc.high < 0.5

    def document(self) -> dict[str, Any]:
        """The keys that this adds to the judge's entry in `results.json`."""
        return {
            "auc": self.auc.document(),
            "threshold": self.cut.threshold if self.cut else None,
            "calibration_error": (
                self.calibration.error if self.calibration else _NO_PROBABILITIES
            ).document(),
        }


def score_figures(criterion: Criterion, judge: int) -> ScoreFigures:
    votes, cut = criterion.votes, criterion.scorers.get(judge)
    confident = _calibration_of_confidence(votes, judge)
    if cut is None or votes.score is None:
        return ScoreFigures(calibration=confident, of_confidence=confident is not None)
    own = votes.slice_of(judge)
    given = votes.score[own][~np.isnan(votes.score[own])]
    items = votes.item[own][~np.isnan(votes.score[own])]
    labelled = votes.truth[items] != NONE
    scores, items = given[labelled], items[labelled]
    positive, clusters = votes.true_verdict[items] == cut.positive, votes.clusters_of(items)
    area = auc(scores, positive, clusters)
    are_probabilities = len(scores) and given.min() >= 0 and given.max() <= 1 and (given % 1).any()
    curve: list[Recalls] = []
    at_threshold = None
    if area.value is not None:
        roc = Roc.of(scores, positive)
        positives, negatives = roc.right
        recalls = np.column_stack([negatives / negatives[-1], positives / positives[0]])
        # Equal steps along the curve, so that thinning it loses no bend.
        steps = np.searchsorted(recalls[:, 0] - recalls[:, 1], np.linspace(-1, 1, _MAX_CURVE_POINTS))
        here = int(np.searchsorted(roc.scores, cut.threshold))
        curve = [(x, y) for x, y in recalls[np.union1d(steps, [here])].tolist()]
        at_threshold = (float(recalls[here, 0]), float(recalls[here, 1]))
    return ScoreFigures(
        cut,
        area,
        tuple(curve),
        at_threshold,
        calibration(scores, positive, clusters) if are_probabilities else confident,
        of_confidence=not are_probabilities and confident is not None,
    )


def _calibration_of_confidence(votes: Votes, judge: int) -> Calibration | None:
    """How a judge's confidence compares with how often its verdict is right."""
    if votes.confidence is None:
        return None
    own = votes.slice_of(judge)
    stated, items = votes.confidence[own], votes.item[own]
    known = ~np.isnan(stated) & (votes.label[own] != NONE) & (votes.truth[items] != NONE)
    if not known.any():
        return None
    right = votes.right(judge, on_verdicts=True)[known]
    return calibration(stated[known], right, votes.clusters_of(items[known]))
