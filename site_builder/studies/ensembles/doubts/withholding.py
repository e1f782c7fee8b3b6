"""What a result leaves out while a doubt stands: ranks, and figures between raters who share no label."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import Any, TypeVar

from site_builder.core.phrasing import UNKNOWN
from site_builder.core.values import Estimate
from site_builder.studies.ensembles.advice.findings import Findings
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.doubts.unshared import Unshared
from site_builder.studies.ensembles.figures.judges import JudgeFigures
from site_builder.studies.ensembles.figures.pairs import Pairs
from site_builder.studies.ensembles.figures.panel import PanelFigures
from site_builder.studies.ensembles.figures.slices import SliceFigures, Slices
from site_builder.studies.ensembles.figures.standings import Ranking
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.studies.summary import Standing

Figures = TypeVar("Figures", bound=Any)

_NOT_WITH_TRUTH = Estimate.undefined("it shares no label with the truth")
_NOT_WITH_EACH_OTHER = Estimate.undefined("two judges share no label")


def without_unusable_truth(criterion: Criterion, unshared: Unshared) -> Criterion:
    """The criterion without its truth, if no judge who decides items shares a label with it."""
    if not set(criterion.deciders) <= set(unshared.with_truth):
        return criterion
    votes = criterion.votes.with_truth(criterion.votes.truth * 0 + NONE)
    return replace(criterion, votes=votes, evidence=replace(criterion.evidence, votes=votes))


def shared_pairs(pairs: Pairs, unshared: Unshared) -> Pairs:
    """`pairs`, with every figure undefined for two judges who share no label."""
    apart = unshared.pairs & pairs.keys()
    return pairs | {pair: _undefined(pairs[pair], _NOT_WITH_EACH_OTHER) for pair in apart} if apart else pairs


def shared_judges(judges: tuple[JudgeFigures, ...], unshared: Unshared) -> tuple[JudgeFigures, ...]:
    """`judges`, with no figure against a truth with which they share no label."""
    apart = set(unshared.with_truth)
    return tuple(
        replace(_undefined(judge, _NOT_WITH_TRUTH), recall={}) if judge.code in apart else judge
        for judge in judges
    )


def shared_findings(findings: Findings, unshared: Unshared) -> Findings:
    """`findings` without the choice of policy, if a judge shares no label with the truth or another judge."""
    return replace(findings, choice=None) if unshared.with_truth or unshared.pairs else findings


def unranked(ranking: Ranking, votes: Votes, unshared: Unshared) -> Ranking:
    """`ranking` with no ranks, and with no score for a judge who shares no label with the truth."""
    apart = {votes.judges[judge].id for judge in unshared.with_truth}

    def row(own: Standing) -> Standing:
        if own.auditor.id in apart:
            own = replace(own, score=None, shown=UNKNOWN, rate=None, value=None, nothing_right=False)
        return replace(own, rank=None, rank_low=None, rank_high=None, marks=(*own.marks, "in doubt"))

    rows = sorted(map(row, ranking.standings), key=lambda own: own.auditor.id)
    return replace(ranking, standings=tuple(rows), adjusted=False)


def shared_panel(panel: PanelFigures, votes: Votes, unshared: Unshared) -> PanelFigures:
    """`panel`, with its agreement undefined if two of its judges, or one and the truth, share no label."""
    if set(votes.panel) & set(unshared.with_truth):
        effective = replace(panel.effective_votes, votes=_NOT_WITH_TRUTH)
        panel = replace(panel, fleiss_with_truth=_NOT_WITH_TRUTH, effective_votes=effective)
    if _splits_panel(votes, unshared):
        panel = replace(panel, agreement=_undefined(panel.agreement, _NOT_WITH_EACH_OTHER), reading=None)
    return panel


def shared_slices(slices: Slices, votes: Votes, unshared: Unshared) -> Slices:
    """`slices`, with figures undefined between raters who share no label, as is done for the whole study."""

    def with_truth(by_judge: tuple[Estimate, ...]) -> tuple[Estimate, ...]:
        return tuple(_NOT_WITH_TRUTH if j in unshared.with_truth else own for j, own in enumerate(by_judge))

    def shared(one: SliceFigures) -> SliceFigures:
        split = _splits_panel(votes, unshared)
        return replace(
            one,
            agreement=_undefined(one.agreement, _NOT_WITH_EACH_OTHER) if split else one.agreement,
            matches=with_truth(one.matches),
            kappas=with_truth(one.kappas),
            pairs=shared_pairs(one.pairs, unshared),
        )

    return replace(slices, largest=tuple(map(shared, slices.largest)))


def _splits_panel(votes: Votes, unshared: Unshared) -> bool:
    panel = set(votes.panel)
    return any(panel.issuperset(pair) for pair in unshared.pairs)


def _undefined(figures: Figures, undefined: Estimate) -> Figures:
    """A dataclass with each of its estimates replaced by `undefined`."""
    names = [field.name for field in fields(figures) if isinstance(getattr(figures, field.name), Estimate)]
    blanked: Figures = replace(figures, **dict.fromkeys(names, undefined))
    return blanked
