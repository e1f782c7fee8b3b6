"""The context of each section of an ensemble, on screen or on paper."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from site_builder.site import cells
from site_builder.site.addresses import study_page
from site_builder.site.ensembles import advice, agreement, calls, confusions, judges, logs
from site_builder.site.ensembles.bias import bias_table
from site_builder.site.ensembles.comparison import MAX_FLIPS, comparison_sections
from site_builder.site.ensembles.explorer import Explorer
from site_builder.site.ensembles.final_labels import labels_download
from site_builder.site.ensembles.history import history_section, summary_of
from site_builder.site.ensembles.item_sets import items_link, panel_sets
from site_builder.site.ensembles.matrix import kappa_matrix
from site_builder.site.ensembles.policies import policies_section
from site_builder.site.ensembles.scores import scores_section
from site_builder.site.ensembles.slices import slice_tables
from site_builder.site.ensembles.systems import systems_section
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.ensembles import CountsResult, EnsembleResult
from site_builder.studies.ensembles.advice.wording import forecast
from site_builder.studies.ensembles.figures.pairs import MAX_MATRIX_JUDGES
from site_builder.studies.ensembles.review import REVIEW_PAGE
from site_builder.studies.summary import Check

Context = dict[str, Any]

_ROWS_ON_PAPER = 6
_CONFUSIONS_ON_PAPER = 6


@dataclass(frozen=True)
class Sections:
    """Builds the template context of each section of an ensemble's pages.

    With `paper` (PDF and Markdown), kappas have four decimals and long lists are cut.
    """

    result: EnsembleResult
    paper: bool = False

    @property
    def places(self) -> int:
        return 4 if self.paper else 2

    @property
    def common(self) -> Context:
        result, summary = self.result, self.result.summary
        return {
            "result": result,
            "about": result.about,
            "panel": result.panel,
            "votes": result.votes,
            "scale": result.votes.scale,
            "edges": result.about.bands.edges,
            "paper": self.paper,
            "places": self.places,
            "study_page": partial(study_page, summary.kind, summary.id),
            "items_link": partial(items_link, result),
            "review": study_page(summary.kind, summary.id, REVIEW_PAGE),
            "calls": calls.calls_table(result),
            "acceptance": acceptance_table(result),
            "dates": summary_of(result),
            "without_modes": _without_modes(result),
        }

    def change(self) -> Context:
        return {"comparisons": comparison_sections(self.result, self._flips, dated=False)}

    def systems(self) -> Context:
        return {"system_ranking": systems_section(self.result)}

    def history(self) -> Context:
        return {"timeline": history_section(self.result, self._flips)}

    def judges(self) -> Context:
        result, most = self.result, _CONFUSIONS_ON_PAPER if self.paper else MAX_MATRIX_JUDGES
        return {
            "judges": judges.judges_table(result),
            "flagged": judges.flagged_names(result),
            "with_truth": judges.truth_table(result, self.places),
            "with_people": judges.people_table(result),
            "confusion": confusions.truth_crosstabs(result, self._ranked, most=most),
            "scores": scores_section(result),
            "biases": bias_table(result),
            "consistency": calls.consistency_table(result),
            **advice.people_and_rates(result),
        }

    def agreement(self) -> Context:
        result, reading = self.result, self.result.panel.reading
        matrix = kappa_matrix(result, result.matrix_order) if len(result.judges) > 1 else None
        return {
            "coefficients": agreement.panel_table(result, self.places),
            "bands": agreement.bands_table(result),
            "items_to_settle_band": forecast((reading and reading.more_items) or 0, result.panel.banded.n),
            "matrix": matrix,
            "pairs": agreement.pairs_table(result, self.places),
            "pair_confusion": confusions.pair_crosstabs(result, matrix.codes)
            if matrix and not self.paper
            else None,
            "slices": slice_tables(result)[: 1 if self.paper else None],
        }

    def items(self, explorer: Explorer) -> Context:
        """The Items tab's context: the explorer, a table for browsers without scripts, and downloads."""
        result = self.result
        return {
            "explorer": explorer,
            "final_labels": labels_download(result),
            "first_items": logs.items_table(result, "items", "The most disputed items", explorer.order),
            "downloads": logs.downloads(result, explorer.sets, self._ranked),
            "suspects": None if result.only_versions else logs.suspects_table(result),
            "corrections": advice.corrections_table(result, self.places),
        }

    def logs(self) -> Context:
        """The short lists of items that replace the explorer in print."""
        result, sets = self.result, {each.key: each.items for each in panel_sets(self.result)}
        suspects = logs.suspects_table(result)
        disputed = logs.items_table(
            result, "disputed", "The items on which the panel differs most", sets["disputed"]
        )
        tied = logs.items_table(result, "tied-items", "The items that no majority decides", sets["tie"])
        return {
            "suspects": suspects and replace(suspects, limit=_ROWS_ON_PAPER),
            "misses": logs.misses_table(result, self._ranked) if result.votes.has_truth else None,
            "disputed": replace(disputed, limit=_ROWS_ON_PAPER),
            "tied": replace(tied, limit=_ROWS_ON_PAPER),
            "corrections": advice.corrections_table(result, self.places),
        }

    def policies(self) -> Context:
        return {
            "policy": self.result.advice.findings.in_use,
            "choice_of_policy": policies_section(self.result, paper=self.paper),
            "tie_rules": advice.tie_rules_table(self.result),
        }

    @property
    def _flips(self) -> int:
        return _ROWS_ON_PAPER if self.paper else MAX_FLIPS

    @property
    def _ranked(self) -> list[int]:
        return [judge.code for judge in judges.in_order(self.result)]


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


def acceptance_table(result: EnsembleResult | CountsResult) -> Table:
    rows: list[list[Cell | str]] = [
        [check.says, _outcome(check), check.detail] for check in result.summary.checks
    ]
    columns = [Column("Criterion", wide=True), Column("Outcome"), Column("Figures")]
    empty = "This study sets no acceptance criteria."
    return Table(
        "acceptance-criteria", "The study's own criteria", columns, rows, empty=empty, sortable=False
    )
