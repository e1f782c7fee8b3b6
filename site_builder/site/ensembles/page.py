"""An ensemble's page: six sections of figures, and then the decisions that follow from them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from site_builder.site import cells, decisions
from site_builder.site.addresses import study_page
from site_builder.site.ensembles import agreement, calls, confusions, judges, logs, splits
from site_builder.site.ensembles.matrix import MOST_JUDGES, kappa_matrix
from site_builder.site.ensembles.slices import slice_tables
from site_builder.site.page import File, Page, front_page
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.ensembles import EnsembleResult


def pages(result: EnsembleResult) -> Iterator[Page | File]:
    summary, ballots = result.summary, result.ballots
    context = {
        "result": result,
        "about": result.about,
        "panel": result.panel,
        "ballots": ballots,
        "scale": ballots.scale,
        "edges": result.about.bands.edges,
        "criteria": [(name, study_page("ensembles", other)) for name, other in result.about.criteria],
        "calls": calls.calls_table(result),
        "acceptance": _acceptance(result),
        **(_figures(result) if ballots.items else {}),
    }
    yield front_page(summary, "ensembles/ensemble.html", context, " ".join(result.advice.opening))
    yield from decisions.pages(result.advice, summary)


def _figures(result: EnsembleResult) -> dict[str, Any]:
    ballots, ranked = result.ballots, [judge.code for judge in judges.in_order(result)]
    matrix = kappa_matrix(result) if len(result.judges) > 1 else None
    return {
        "judges": judges.judges_table(result),
        "with_truth": judges.truth_table(result),
        "with_people": judges.people_table(result),
        "confusion": confusions.truth_crosstabs(result, ranked[:MOST_JUDGES]),
        "consistency": calls.consistency_table(result),
        "coefficients": agreement.panel_table(result),
        "bands": agreement.bands_table(result),
        "matrix": matrix,
        "pairs": agreement.pairs_table(result),
        "pair_confusion": confusions.pair_crosstabs(result, matrix.codes) if matrix else None,
        "slices": slice_tables(result),
        "suspects": logs.suspects_table(result),
        "misses": logs.misses_table(result, ranked) if ballots.has_truth else None,
        "disputed": splits.disputed_log(result) if len(ballots.panel) > 1 and not ballots.has_truth else None,
        "without_modes": _without_modes(result),
        "policy": result.advice.found.in_use,
        "tied": splits.ties_log(result),
        "tie_rules": decisions.tie_rules(result.advice),
        "decisions": decisions.sections(result.advice, result.summary),
    }


def _without_modes(result: EnsembleResult) -> list[str]:
    """Who is compared on verdicts alone, in a study that has failure modes."""
    ballots = result.ballots
    if not ballots.scale.has_modes:
        return []
    names = [judge.identity.name for judge in result.judges if not ballots.has_modes(judge.code)]
    return ["the truth"] * (ballots.has_truth and not ballots.truth_has_modes) + names


def _acceptance(result: EnsembleResult) -> Table:
    rows: list[list[Cell | str]] = [
        [check.says, cells.status(*(("met", "good") if check.passed else ("not met", "bad"))), check.detail]
        for check in result.summary.checks
    ]
    columns = [Column("Criterion", wide=True), Column("Outcome"), Column("Figures")]
    empty = "This study sets no acceptance criteria."
    return Table(
        "acceptance-criteria", "The study's own criteria", columns, rows, empty=empty, sortable=False
    )
