"""The commonest label: of the truth it is a yardstick, and of the votes it shows their skew."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.rates import wilson
from site_builder.studies.ensembles.deciding import Decision
from site_builder.studies.ensembles.scale import NONE


@dataclass(frozen=True)
class Commonest:
    """The label that occurs most, and its share."""

    label: str
    share: Estimate

    @classmethod
    def of(cls, codes: Codes, names: Sequence[str]) -> Commonest | None:
        counts = np.bincount(codes[codes != NONE])
        if not len(counts):
            return None
        return cls(names[int(counts.argmax())], wilson(counts.max(), counts.sum()))


def yardstick(decision: Decision) -> Commonest | None:
    """The match of always giving one label, on the items and the labels by which `decision` is scored."""
    ballots, by_verdict = decision.ballots, decision.scored_by_verdict
    truth = ballots.true_codes(by_verdict=by_verdict)[decision.asked]
    return Commonest.of(truth, ballots.scale.names(by_verdict=by_verdict))
