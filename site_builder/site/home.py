"""The home page, and the list of studies."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from site_builder.core import phrasing
from site_builder.core.phrasing import counted, interval, listed, percent, percent_interval
from site_builder.core.values import Estimate
from site_builder.project.kinds import KINDS
from site_builder.project.results import Results
from site_builder.site import addresses
from site_builder.site.axis import Axis
from site_builder.site.leaderboard import in_reading_order, study_path
from site_builder.site.page import Link, Page
from site_builder.site.table import Tone
from site_builder.studies.proposals import ProposalResult
from site_builder.studies.summary import Figure, Headline, Summary

_NEWEST_PROPOSALS = 5
_WORST_FIRST: tuple[Tone, ...] = ("bad", "warn", "neutral", "good")


@dataclass(frozen=True)
class _ShownFigure:
    name: str
    value: str
    note: str
    axis: Axis
    estimate: Estimate


@dataclass(frozen=True)
class _StudyRow:
    """A study's row on the home page. `scope` is set if the row shows only one of several criteria."""

    title: str
    kind: str
    path: str
    status: str
    tone: Tone
    line: str
    figure: _ShownFigure | None
    scope: str = ""


@dataclass(frozen=True)
class _Task:
    """A to-do entry for a study or proposal: its failed checks or, if none, its tasks for a person."""

    word: str
    tone: Tone
    subject: str
    links: Sequence[Link]


def home_page(results: Results) -> Page:
    studies = in_reading_order(study.summary for study in results.studies)
    rows = [_weakest(list(criteria)) for _, criteria in groupby(studies, lambda study: study.folder)]
    tasks = [*_proposal_tasks(results.proposals), *_study_tasks(studies)]
    tasks.sort(key=lambda task: _WORST_FIRST.index(task.tone))
    count = sum(len(task.links) for task in tasks)
    newest = sorted(results.proposals, key=lambda proposal: proposal.date, reverse=True)
    context = {
        "description": results.site.description,
        "tasks": tasks,
        "task_count": count,
        "rows": rows,
        "has_intervals": any(row.figure and row.figure.estimate.low is not None for row in rows),
        "proposals": newest[:_NEWEST_PROPOSALS],
        "pages": [Link(page.title, addresses.free_page(page.id)) for page in results.pages],
    }
    return Page(addresses.HOME, "site/home.html", results.site.title, context, _lead(results, studies, count))


def studies_page(results: Results) -> Page:
    studies = in_reading_order(study.summary for study in results.studies)
    rows = [_row(study) for study in studies]
    context = {
        "rows": rows,
        "kinds": sorted({row.kind for row in rows}),
        "rubrics": [
            Link(rubric.title, addresses.rubric_page(key)) for key, rubric in results.rubrics.items()
        ],
    }
    lead = _checks_sentence(studies) if studies else "There is no study yet."
    return Page(addresses.STUDIES, "site/studies.html", "Studies", context, lead, in_report=False)


def _lead(results: Results, studies: Sequence[Summary], tasks: int) -> str:
    if not studies:
        return f"There is no study yet, and {counted(len(results.proposals), 'proposal')}."
    waiting = counted(tasks, "thing needs", "things need") if tasks else "Nothing needs"
    falsified = sum(map(_fails_gate, results.proposals))
    gates = f"{counted(falsified, 'gating trial is', 'gating trials are')} falsified. " if falsified else ""
    return f"{gates}{_checks_sentence(studies)} {waiting} a person."


def _fails_gate(proposal: ProposalResult) -> bool:
    """Whether the proposal has a gating trial that failed and is published."""
    return bool(proposal.trial and proposal.gate and not proposal.gate.passed)


def _checks_sentence(studies: Sequence[Summary]) -> str:
    checks = [check for study in studies for check in study.checks]
    failing = [f"“{study.title}”" for study in studies if not all(check.passed for check in study.checks)]
    size = counted(len({study.folder for study in studies}), "study", "studies")
    if failing:
        return (
            f"Of {size}, {listed(failing, most=2)} {'fails a check' if len(failing) == 1 else 'fail checks'}."
        )
    if len(checks) > 1:
        return f"{size} ran, and all {len(checks)} checks pass."
    if checks:
        return f"{size} ran, and the one check passes."
    return f"{size} ran, with no check set."


def _row(study: Summary) -> _StudyRow:
    """The row for one study or criterion. If a check failed, the status says so instead."""
    headline = study.headline or Headline("evaluated", "neutral", study.conclusion)
    if failed := sum(not check.passed for check in study.checks):
        status = f"fails {failed:,} of {counted(len(study.checks), 'check')}"
        headline = replace(headline, status=status, tone="bad")
    figure = _shown(headline.figure) if headline.figure else None
    kind, path = KINDS[study.kind].title, study_path(study)
    return _StudyRow(study.title, kind, path, headline.status, headline.tone, headline.line, figure)


def _weakest(criteria: Sequence[Summary]) -> _StudyRow:
    """The row for a study's weakest criterion: the worst status, and then the lowest figure."""

    def strength(row: _StudyRow) -> tuple[int, float]:
        return _WORST_FIRST.index(row.tone), (row.figure.estimate.value or 0) if row.figure else -math.inf

    row = min(map(_row, criteria), key=strength)
    return replace(row, scope=f"weakest of {len(criteria):,} criteria") if len(criteria) > 1 else row


def _shown(figure: Figure) -> _ShownFigure:
    estimate = figure.estimate
    if figure.is_share:
        places = 1 if estimate.n > 100 else 0
        value, ends = percent(estimate.value, places), percent_interval(estimate, places)
        axis = Axis(thresholds=() if figure.baseline is None else (figure.baseline,), shares=True)
    else:
        value, ends, axis = phrasing.figure(estimate.value), interval(estimate), Axis.fitting([estimate])
    size = f"n = {estimate.n:,}" if estimate.hits is None else f"{estimate.hits:,} of {estimate.n:,}"
    baseline = "" if figure.baseline is None else f"baseline {percent(figure.baseline)}"
    return _ShownFigure(figure.name, value, " · ".join(filter(None, [ends, size, baseline])), axis, estimate)


def _study_tasks(studies: Sequence[Summary]) -> Iterator[_Task]:
    for study in studies:
        unmet = [check for check in study.checks if not check.passed]
        if failed := [Link(f"Not met: {check.says}", study_path(study)) for check in unmet]:
            yield _Task("failed check", "bad", study.title, failed)
        if needs := [
            Link(need.says.removesuffix("."), addresses.study_page(study.kind, study.id, need.page))
            for need in study.needs
        ]:
            yield _Task("open", "warn", study.title, needs)


def _proposal_tasks(proposals: Sequence[ProposalResult]) -> Iterator[_Task]:
    for proposal in proposals:
        path = addresses.proposal_page(proposal.id)
        if _fails_gate(proposal):
            yield _Task("failed check", "bad", proposal.title, [Link("Its gating trial is falsified", path)])
        if proposal.status == "council passed":
            yield _Task("open", "warn", proposal.title, [Link("A proposal to accept or reject", path)])
