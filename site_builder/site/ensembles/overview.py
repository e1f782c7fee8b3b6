"""The overview page of one criterion: the verdict, one plot, and the top of the judges' table."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, replace
from typing import Any

from site_builder.site.addresses import study_page
from site_builder.site.ensembles import judges
from site_builder.site.ensembles.comparison import changes_table
from site_builder.site.ensembles.criteria import criteria_table
from site_builder.site.ensembles.item_sets import items_link
from site_builder.site.ensembles.matrix import kappa_matrix
from site_builder.site.ensembles.picture import picture
from site_builder.site.ensembles.policies import cost_plot
from site_builder.site.ensembles.policy_plot import NARROW
from site_builder.site.ensembles.systems import systems_table
from site_builder.site.page import Link
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.advice.next_step import Action
from site_builder.studies.ensembles.review import REVIEW_PAGE

_MAX_ROWS = 9
_MAX_SYSTEMS = 5
_MAX_IN_MATRIX = 10
_ITEMS_FOR: dict[Action, tuple[str, str]] = {
    "fix_instructions": ("Read the misses", "miss"),
    "fix_failed_votes": ("See the failed votes", "failed"),
    "sharpen_rubric": ("See where they differ", "disputed"),
}


@dataclass(frozen=True)
class Way:
    """How the reader can take the next step: the first of `links` whose page exists, or `commands` to run."""

    links: tuple[Link, ...] = ()
    commands: tuple[str, ...] = ()


def overview(result: EnsembleResult) -> dict[str, Any]:
    if not result.votes.items:
        return summary_parts(result)
    best = {judge.code for judge in judges.in_order(result)[:_MAX_IN_MATRIX]}
    codes = [code for code in result.matrix_order if code in best]
    codes = codes if len(codes) == len(best) else list(result.matrix_order[:_MAX_IN_MATRIX])
    return {
        **summary_parts(result),
        "criteria": criteria_table(result.criteria, result) if result.criteria else None,
        "matrix": kappa_matrix(result, codes, compact=True)
        if len(codes) > 1 and not result.only_versions
        else None,
        "plot": cost_plot(result, NARROW),
    }


def summary_parts(result: EnsembleResult) -> dict[str, Any]:
    """The parts that the overview shares with the brief."""
    leading = result.leading if result.leading and result.leading.shared else None
    return {
        "verdict": result.verdict,
        "way": _way_forward(result),
        "picture": picture(result) if result.votes.items else None,
        "changes": replace(changes_table(leading, "first-changes"), limit=_MAX_ROWS) if leading else None,
        "first_systems": replace(systems_table(result.systems), limit=_MAX_SYSTEMS)
        if result.advice.systems and result.systems
        else None,
        "decider": judges.decider(result),
        "first_judges": judges.judges_table(result, most=_MAX_ROWS),
    }


def _way_forward(result: EnsembleResult) -> Way:
    advice, summary = result.advice, result.summary

    def page(text: str, file: str) -> Link:
        return Link(text, study_page(summary.kind, summary.id, file))

    if not result.votes.items:
        return Way(commands=(f"judgeboard run {shlex.quote(result.about.study)}",))
    if (leading := result.leading) and result.verdict.next is not advice.verdict.next:
        lost = items_link(result, show=f"lost-{result.comparisons.index(leading) + 1}")
        return Way(
            (
                Link("Read them", lost)
                if leading.verdict == "worse"
                else page("See the change", "change.html"),
            )
        )
    if not advice.next_steps:
        return Way((Link("Look at the items", items_link(result)),))
    step = advice.next_steps[0]
    if step.commands:
        return Way(commands=step.commands)
    if step.action in _ITEMS_FOR:
        text, key = _ITEMS_FOR[step.action]
        return Way((Link(text, items_link(result, show=key)),))
    if step.action == "review":
        key = "unresolved" if step.backlog.escalated else "suspect"
        return Way(
            (page("Open the review page", REVIEW_PAGE), Link("See them", items_link(result, show=key)))
        )
    text = "How to adopt it" if step.action.startswith("adopt") else "See the policies"
    return Way((page(text, "policies.html"), page("See the judges", "judges.html")))
