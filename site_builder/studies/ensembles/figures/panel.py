"""The panel's figures (agreement, match, spend and baselines), and its entry in `results.json`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from site_builder.core.values import Band, Bands, Estimate, Spend
from site_builder.stats.arrays import Codes
from site_builder.stats.clusters import rate, subset
from site_builder.stats.effective_votes import EffectiveVotes, effective_votes
from site_builder.stats.panel_agreement import PanelAgreement
from site_builder.stats.sample_size import items_to_settle
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.figures.agreement import (
    fleiss_with_truth,
    group_agreement,
)
from site_builder.studies.ensembles.figures.judges import JudgeFigures
from site_builder.studies.ensembles.figures.ordered import panel_icc
from site_builder.studies.ensembles.measure import ConstantAnswer, Measure
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.studies.ensembles.voting import NO_TRUTH, Decision, spend_on


@dataclass(frozen=True)
class MostCommonLabel:
    """The most common label among some votes, and its share of them."""

    label: str
    share: Estimate

    @classmethod
    def of(cls, codes: Codes, names: Sequence[str], clusters: Codes | None) -> MostCommonLabel | None:
        counts = np.bincount(codes[codes != NONE])
        if not len(counts):
            return None
        label, usable = int(counts.argmax()), codes != NONE
        return cls(names[label], rate(codes[usable] == label, subset(clusters, usable)))


@dataclass(frozen=True)
class BandReading:
    """The band in which a kappa falls.

    `spanned` holds every band that its interval touches. `more_items` forecasts how many more items would
    narrow the interval to one band, and is None if no number would.
    """

    band: Band
    spanned: tuple[Band, ...]
    more_items: int | None

    @classmethod
    def of(cls, kappa: Estimate, bands: Bands) -> BandReading | None:
        if kappa.value is None or kappa.low is None or kappa.high is None:
            return None
        spanned = bands.spanned(kappa.low, kappa.high)
        return cls(bands.of(kappa.value), spanned, items_to_settle(kappa, bands.edges))

    @property
    def indicative(self) -> bool:
        """Whether the interval spans several bands, which leaves the band uncertain."""
        return len(self.spanned) > 1


@dataclass(frozen=True)
class PanelFigures:
    """Every figure of the panel.

    Attributes:
        reading: The band of the `banded` coefficient.
        score: The decision's figure on the `measure`. Failure modes count only if the truth has them.
        recall: Its recall of each true label.
        decision: The decision on each item, after people's rulings.
        verdicts: The same decision made on verdicts alone, ignoring failure modes.
        parse_rate: The share of the panel's votes that are usable.
        baseline: The best constant answer on the same items.
        people: The agreement among the human judges, if there are two or more.
        icc: The intraclass correlation, on an ordered scale.
    """

    agreement: PanelAgreement
    fleiss_with_truth: Estimate
    reading: BandReading | None
    measure: Measure
    score: Estimate
    recall: Mapping[str, Estimate]
    decision: Decision
    verdicts: Decision
    spend: Spend
    calls: int
    parse_rate: Estimate
    most_common_vote: MostCommonLabel | None
    baseline: ConstantAnswer | None
    effective_votes: EffectiveVotes
    people: PanelAgreement | None
    icc: Estimate

    @property
    def banded(self) -> Estimate:
        """The agreement coefficient that sets the band: alpha on a graded scale, otherwise Fleiss' kappa."""
        return _banded(self.agreement, self.measure.votes)

    @property
    def ties(self) -> int:
        return int(self.decision.tie.sum())

    @property
    def unresolved(self) -> int:
        return int(self.decision.unresolved.sum())

    @property
    def skewed(self) -> bool:
        """Whether one label is so common that high agreement comes with a low kappa."""
        return is_skewed(self.agreement.agreement, self.agreement.fleiss)

    def document(self) -> dict[str, Any]:
        """The panel's entry in `results.json`."""
        return {
            "fleiss": self.agreement.fleiss.document(),
            "fleiss_with_truth": self.fleiss_with_truth.document(),
            "alpha": self.agreement.alpha.document(),
            "ac1": self.agreement.ac1.document(),
            "icc": self.icc.document(),
            "band": self.reading.band.name if self.reading else None,
            "score": self.score.document(),
            "match": self.decision.match.document(),
            "verdict_match": self.verdicts.match.document(),
            "ties": self.ties,
            "unresolved": self.unresolved,
            **self.spend.document(),
            "effective_votes": self.effective_votes.votes.document(),
        }


def _banded(agreement: PanelAgreement, votes: Votes) -> Estimate:
    """Alpha on a graded scale, since it gives credit for near misses, and otherwise Fleiss' kappa."""
    return agreement.alpha if votes.scale.graded else agreement.fleiss


def is_skewed(agreement: Estimate, kappa: Estimate) -> bool:
    """Whether agreement is high and kappa low because one dominant label makes chance agreement high."""
    if agreement.value is None or kappa.value is None or agreement.value < 0.8 or kappa.value >= 0.6:
        return False
    return (agreement.value - kappa.value) / (1 - kappa.value) >= 0.65


def panel_figures(
    criterion: Criterion, judges: Sequence[JudgeFigures], decision: Decision, verdicts: Decision, bands: Bands
) -> PanelFigures:
    votes, scale = criterion.votes, criterion.votes.scale
    agreement = group_agreement(votes, votes.panel)
    indexes = votes.indexes_of(votes.panel)
    cast, clusters = votes.verdict[indexes], votes.clusters_of(votes.item[indexes])
    spend, calls = _spend(criterion, judges, decision)
    measure = criterion.measure
    scores = measure.of_decision(decision if votes.truth_has_modes else verdicts)
    return PanelFigures(
        agreement,
        fleiss_with_truth(votes),
        BandReading.of(_banded(agreement, votes), bands),
        measure,
        measure.estimate(scores),
        {} if scale.continuous else measure.recalls(scores),
        decision,
        verdicts,
        spend,
        calls,
        parse_rate=rate(cast != NONE, clusters, "there are no votes"),
        most_common_vote=MostCommonLabel.of(cast, scale.verdicts, clusters),
        baseline=measure.best_constant(scores.items, by_verdict=decision.scored_by_verdict),
        effective_votes=_effective_votes(votes),
        people=_people(votes, agreement),
        icc=panel_icc(votes),
    )


def _people(votes: Votes, of_panel: PanelAgreement) -> PanelAgreement | None:
    if len(votes.humans) < 2:
        return None
    return of_panel if set(votes.humans) == set(votes.panel) else group_agreement(votes, votes.humans)


def _spend(criterion: Criterion, judges: Sequence[JudgeFigures], decision: Decision) -> tuple[Spend, int]:
    """The panel's spend and number of calls: all first-round calls, and the later calls that it used."""
    first_round = set(criterion.deciders) - {criterion.then}
    always = [judge for judge in judges if judge.code in first_round and judge.calls]
    later, cost = [indexes for indexes in decision.stages[1:] if len(indexes)], criterion.votes.cost
    parts = [
        *(judge.spend for judge in always),
        *(Spend() if cost is None else spend_on(cost[v]) for v in later),
    ]
    return Spend.total(parts), sum(judge.calls for judge in always) + sum(map(len, later))


def _effective_votes(votes: Votes) -> EffectiveVotes:
    """How many independent votes the panel is worth, given the correlation of its judges' errors."""
    if not votes.has_truth or votes.scale.continuous:
        reason = "the scores barely repeat, so nearly every vote is an error" if votes.has_truth else NO_TRUTH
        return EffectiveVotes(Estimate.undefined(reason), len(votes.panel))
    indexes = votes.indexes_of(votes.panel)
    items, judges = votes.item[indexes], votes.judge[indexes]
    wrong = ~np.concatenate([votes.right(judge) for judge in votes.panel])
    scored = (votes.truth != NONE)[items]
    return effective_votes(items[scored], judges[scored], wrong[scored], votes.clusters)
