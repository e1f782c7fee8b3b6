"""The tables that compare the criteria of one study."""

from __future__ import annotations

from collections.abc import Sequence

from site_builder.core.phrasing import counted
from site_builder.core.values import Estimate
from site_builder.site import cells
from site_builder.site.addresses import study_page
from site_builder.site.axis import Axis
from site_builder.site.ensembles.columns import Field, Fields, brief, numeric
from site_builder.site.ensembles.judges import in_order
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.advice.verdict import Line

# As many as fit across a sheet of paper, and down half of one.
_MAX_COLUMNS = 6
_MAX_JUDGES = 10


def criteria_table(results: Sequence[EnsembleResult], current: EnsembleResult | None = None) -> Table:
    """A table with a row per criterion. `current` marks this page's row, and shortens the advice column."""
    scored = any(each.panel.score.value is not None for each in results)
    paired = any(each.panel.banded.value is not None for each in results)

    def plotted(result: EnsembleResult) -> Estimate:
        return result.panel.score if scored else result.panel.banded

    def name(result: EnsembleResult) -> Cell:
        here = current is not None and result.criterion == current.criterion
        path = None if here else study_page("ensembles", result.summary.id)
        return Cell(result.criterion or "(none)", path=path, marks=("this page",) * here)

    def score(result: EnsembleResult) -> Cell:
        own = result.panel.score
        return cells.absent("no truth") if own.value is None else cells.rate(own)

    measures = {each.panel.measure.title for each in results if each.panel.score.value is not None}
    axis = Axis(shares=True) if scored else Axis.fitting(map(plotted, results), results[0].about.bands.edges)
    fields: Fields[EnsembleResult] = Fields(
        Field(Column("Criterion"), name),
        Field(Column("Trusted?"), lambda r: _status(r.verdict.trust)),
        Field(numeric("Agreement", "bands"), lambda r: brief(r.panel.banded, 2, r.about.bands.edges), paired),
        Field(numeric(" or ".join(sorted(measures)), "the-measure"), score, scored),
        Field(Column("95% interval", axis=axis), lambda r: cells.plot(plotted(r)), scored or paired),
        Field(Column("What to use"), lambda r: _status(r.verdict.use), current is not None),
        Field(Column("What to use", wide=True), lambda r: r.verdict.use.text, current is None),
    )
    rows = fields.rows(results)
    return Table(
        "criteria", f"The study's {counted(len(results), 'criterion', 'criteria')}", fields.columns, rows
    )


def _status(line: Line) -> Cell:
    return cells.status(line.status, line.tone)


def judges_by_criterion(results: Sequence[EnsembleResult]) -> Table:
    """A table of judges by criteria: each judge's score or, without a truth, its mean kappa."""
    shown = results[:_MAX_COLUMNS]
    judges = {judge.identity.id: judge.identity for result in shown for judge in in_order(result)}

    def figure(result: EnsembleResult, judge_id: str) -> Cell:
        judge = result.judge_by_id.get(judge_id)
        if judge and result.votes.has_truth:
            return cells.rate(judge.score)
        return cells.figure(judge.mean_kappa.value) if judge and judge.mean_kappa else cells.absent("none")

    kinds = {result.votes.has_truth for result in shown}
    notes = ["A share is the score against the truth."] * (True in kinds)
    notes += ["A decimal is the judge's mean kappa with the others."] * (False in kinds)
    notes += [f"The first {len(shown)} criteria."] * (len(shown) < len(results))
    return Table(
        "judges-by-criterion",
        "The judges",
        [Column("Judge"), *(numeric(result.criterion or "(none)") for result in shown)],
        [
            [cells.auditor(judge), *(figure(result, judge.id) for result in shown)]
            for judge in judges.values()
        ],
        " ".join(notes),
        limit=_MAX_JUDGES,
    )
