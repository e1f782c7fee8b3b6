"""The panel's figures: its agreement and band, its verdicts, and the yardsticks that stand beside it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.core.values import Band, Bands, Estimate, Spend
from site_builder.stats.panel import PanelAgreement
from site_builder.stats.planning import items_to_settle
from site_builder.stats.rates import wilson
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.commonest import Commonest, yardstick
from site_builder.studies.ensembles.comparing import fleiss_with_truth, group_agreement
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.deciding import Decision, spend_on
from site_builder.studies.ensembles.judges import JudgeFigures


@dataclass(frozen=True)
class BandReading:
    """`spanned` are the bands that the interval touches. `more_items` would settle it, if any would."""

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
        return len(self.spanned) > 1


@dataclass(frozen=True)
class PanelFigures:
    """`decision` and `verdicts` (on verdicts alone) are as they stand after people's rulings.

    `yardstick` is the match of always giving the commonest true label, and `people` the humans' agreement.
    """

    agreement: PanelAgreement
    fleiss_with_truth: Estimate
    reading: BandReading | None
    decision: Decision
    verdicts: Decision
    spend: Spend
    calls: int
    parse_rate: Estimate
    commonest_vote: Commonest | None
    yardstick: Commonest | None
    people: PanelAgreement | None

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
        return {
            "fleiss": self.agreement.fleiss.document(),
            "fleiss_with_truth": self.fleiss_with_truth.document(),
            "alpha": self.agreement.alpha.document(),
            "ac1": self.agreement.ac1.document(),
            "band": self.reading.band.name if self.reading else None,
            "match": self.decision.match.document(),
            "verdict_match": self.verdicts.match.document(),
            "ties": self.ties,
            "unresolved": self.unresolved,
            **self.spend.document(),
        }


def is_skewed(agreement: Estimate, kappa: Estimate) -> bool:
    """High agreement, a low kappa, and a chance agreement that only a dominant label explains."""
    if agreement.value is None or kappa.value is None or agreement.value < 0.8 or kappa.value >= 0.6:
        return False
    return (agreement.value - kappa.value) / (1 - kappa.value) >= 0.65


def panel_figures(
    criterion: Criterion, judges: Sequence[JudgeFigures], decision: Decision, verdicts: Decision, bands: Bands
) -> PanelFigures:
    ballots, scale = criterion.ballots, criterion.ballots.scale
    agreement = group_agreement(ballots, ballots.panel)
    members = [judges[code] for code in ballots.panel]
    votes = sum(member.votes for member in members)
    spend, calls = _spend(criterion, judges, decision)
    return PanelFigures(
        agreement,
        fleiss_with_truth(ballots),
        BandReading.of(agreement.fleiss, bands),
        decision,
        verdicts,
        spend,
        calls,
        parse_rate=wilson(votes - sum(member.failed for member in members), votes, "there are no votes"),
        commonest_vote=Commonest.of(ballots.verdict[ballots.votes_of(ballots.panel)], scale.verdicts),
        yardstick=yardstick(decision),
        people=_people(ballots, agreement),
    )


def _people(ballots: Ballots, of_panel: PanelAgreement) -> PanelAgreement | None:
    if len(ballots.humans) < 2:
        return None
    return of_panel if set(ballots.humans) == set(ballots.panel) else group_agreement(ballots, ballots.humans)


def _spend(criterion: Criterion, judges: Sequence[JudgeFigures], decision: Decision) -> tuple[Spend, int]:
    """Every call of those who are always asked, and those of later rounds that the decision used."""
    always = [judges[code] for code in criterion.deciders if code != criterion.then and judges[code].calls]
    later, cost = [votes for votes in decision.stages[1:] if len(votes)], criterion.ballots.cost
    parts = [
        *(judge.spend for judge in always),
        *(Spend() if cost is None else spend_on(cost[v]) for v in later),
    ]
    return Spend.total(parts), sum(judge.calls for judge in always) + sum(map(len, later))
