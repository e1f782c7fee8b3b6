"""An ensemble's main page: six sections of figures, followed by the advice."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from site_builder.site import cells
from site_builder.site.addresses import study_page
from site_builder.site.ensembles import (
    advice,
    agreement,
    calls,
    confusions,
    history,
    judges,
    logs,
    review,
    systems,
)
from site_builder.site.ensembles.comparison import comparison_sections
from site_builder.site.ensembles.counts import counts_page
from site_builder.site.ensembles.final_labels import labels_download
from site_builder.site.ensembles.matrix import kappa_matrix
from site_builder.site.ensembles.scores import scores_section
from site_builder.site.ensembles.slices import slice_tables
from site_builder.site.page import File, Page, front_page
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.ensembles import CountsResult, EnsembleResult
from site_builder.studies.ensembles.advice.wording import forecast
from site_builder.studies.ensembles.figures.pairs import MAX_MATRIX_JUDGES
from site_builder.studies.summary import Check


def pages(result: EnsembleResult | CountsResult) -> Iterator[Page | File]:
    """The main page, and the pages of systems and of the review where the study has them."""
    if isinstance(result, CountsResult):
        yield counts_page(result, _acceptance(result))
        return
    summary, votes = result.summary, result.votes
    context = {
        "result": result,
        "about": result.about,
        "panel": result.panel,
        "decider": judges.decider(result),
        "votes": votes,
        "scale": votes.scale,
        "edges": result.about.bands.edges,
        "criteria": [(name, study_page("ensembles", other)) for name, other in result.about.criteria],
        "calls": calls.calls_table(result),
        "systems_page": study_page("ensembles", summary.id, systems.SYSTEMS_PAGE),
        "acceptance": _acceptance(result),
        "comparisons": comparison_sections(result, dated=False),
        "history": history.summary_of(result),
        **(_figures(result) if votes.items else {}),
    }
    template = "versions" if result.only_versions and votes.items else "ensemble"
    yield front_page(summary, f"ensembles/{template}.html", context)
    yield from systems.pages(result)
    yield from history.pages(result)
    yield from review.pages(result)


def _figures(result: EnsembleResult) -> dict[str, Any]:
    """The template's tables and fragments, for a study that has votes."""
    votes, ranked = result.votes, [judge.code for judge in judges.in_order(result)]
    more = (result.panel.reading and result.panel.reading.more_items) or 0
    matrix = kappa_matrix(result) if len(result.judges) > 1 else None
    return {
        "judges": judges.judges_table(result),
        "flagged": judges.flagged_names(result),
        "final_labels": labels_download(result),
        "with_truth": judges.truth_table(result),
        "scores": scores_section(result),
        "with_people": judges.people_table(result),
        "confusion": confusions.truth_crosstabs(result, ranked[:MAX_MATRIX_JUDGES]),
        "consistency": calls.consistency_table(result),
        "coefficients": agreement.panel_table(result),
        "bands": agreement.bands_table(result),
        "items_to_settle_band": forecast(more, result.panel.banded.n).capitalize(),
        "matrix": matrix,
        "pairs": agreement.pairs_table(result),
        "pair_confusion": confusions.pair_crosstabs(result, matrix.codes) if matrix else None,
        "slices": slice_tables(result),
        "suspects": logs.suspects_table(result),
        "misses": logs.misses_table(result, ranked) if votes.has_truth else None,
        "disputed": logs.disputed_log(result) if len(votes.panel) > 1 and not votes.has_truth else None,
        "without_modes": _without_modes(result),
        "policy": result.advice.findings.in_use,
        "tied": logs.ties_log(result),
        "tie_rules": advice.tie_rules(result),
        "advice": advice.sections(result),
    }


def _without_modes(result: EnsembleResult) -> list[str]:
    """The names of the judges (and the truth) that give no failure mode, in a study that has some."""
    votes = result.votes
    if not votes.scale.has_modes:
        return []
    names = [judge.identity.name for judge in result.judges if not votes.has_modes(judge.code)]
    return ["the truth"] * (votes.has_truth and not votes.truth_has_modes) + names


def _outcome(check: Check) -> Cell:
    if not check.passed:
        return cells.status("not met", "bad")
    return cells.status("unsettled", "warn") if check.unsettled else cells.status("met", "good")


def _acceptance(result: EnsembleResult | CountsResult) -> Table:
    rows: list[list[Cell | str]] = [
        [check.says, _outcome(check), check.detail] for check in result.summary.checks
    ]
    columns = [Column("Criterion", wide=True), Column("Outcome"), Column("Figures")]
    empty = "This study sets no acceptance criteria."
    return Table(
        "acceptance-criteria", "The study's own criteria", columns, rows, empty=empty, sortable=False
    )
