"""The home page, and the list of studies."""

from dataclasses import dataclass

from site_builder.core.phrasing import counted, listed
from site_builder.project.kinds import KINDS
from site_builder.project.leaderboard import Board, Leaderboard
from site_builder.project.results import Results
from site_builder.site import addresses, cells
from site_builder.site.leaderboard import board_anchor, measure_name, not_competing, score_cell, study_path
from site_builder.site.page import Link, Page
from site_builder.site.table import Cell, Column, Table, Tone
from site_builder.studies.summary import Summary

_NEWEST_PROPOSALS = 6
_LEADERS_SHOWN = 3


@dataclass(frozen=True)
class _StudyCard:
    study: Summary
    kind: str
    path: str
    status: tuple[str, Tone] | None


@dataclass(frozen=True)
class _Task:
    """Something that needs a person's attention: a failed check, or an open need of a study."""

    word: str
    tone: Tone
    study: str
    link: Link


def home_page(results: Results) -> Page:
    studies = [study.summary for study in results.studies]
    tasks = _tasks(studies)
    newest = sorted(results.proposals, key=lambda proposal: proposal.date, reverse=True)
    context = {
        "description": results.site.description,
        "tasks": tasks,
        "leaders": _leaders(results.leaderboard),
        "cards": [_card(study) for study in studies],
        "proposals": newest[:_NEWEST_PROPOSALS],
        "pages": [Link(page.title, addresses.free_page(page.id)) for page in results.pages],
    }
    return Page(addresses.HOME, "site/home.html", results.site.title, context, _lead(results, studies, tasks))


def studies_page(results: Results) -> Page:
    cards = [_card(study.summary) for study in results.studies]
    context = {
        "cards": cards,
        "kinds": sorted({card.kind for card in cards}),
        "rubrics": [
            Link(rubric.title, addresses.rubric_page(key)) for key, rubric in results.rubrics.items()
        ],
    }
    lead = _checks_sentence([card.study for card in cards]) if cards else "There is no study yet."
    return Page(addresses.STUDIES, "site/studies.html", "Studies", context, lead, in_report=False)


def _lead(results: Results, studies: list[Summary], tasks: list[_Task]) -> str:
    if not studies:
        return f"There is no study yet, and {counted(len(results.proposals), 'proposal')}."
    waiting = (
        f"{counted(len(tasks), 'thing needs', 'things need')} a person."
        if tasks
        else "Nothing needs a person."
    )
    return f"{_checks_sentence(studies)} {waiting}"


def _checks_sentence(studies: list[Summary]) -> str:
    checks = [check for study in studies for check in study.checks]
    failing = [f"“{study.title}”" for study in studies if not all(check.passed for check in study.checks)]
    size = counted(len(studies), "study", "studies")
    if failing:
        return (
            f"Of {size}, {listed(failing, most=2)} {'fails a check' if len(failing) == 1 else 'fail checks'}."
        )
    if len(checks) > 1:
        return f"{size} ran, and all {len(checks)} checks pass."
    if checks:
        return f"{size} ran, and the one check passes."
    return f"{size} ran, with no check set."


def _card(study: Summary) -> _StudyCard:
    passed, total = sum(check.passed for check in study.checks), len(study.checks)
    status: tuple[str, Tone] = (
        f"{passed} of {counted(total, 'check')} passed",
        "good" if passed == total else "bad",
    )
    return _StudyCard(study, KINDS[study.kind].title, study_path(study), status if total else None)


def _tasks(studies: list[Summary]) -> list[_Task]:
    failed = [
        _Task("failed check", "bad", study.title, Link(check.says, study_path(study)))
        for study in studies
        for check in study.checks
        if not check.passed
    ]
    waiting = [
        _Task(
            "open",
            "warn",
            study.title,
            Link(need.says.removesuffix("."), addresses.study_page(study.kind, study.id, need.page)),
        )
        for study in studies
        for need in study.needs
    ]
    return failed + waiting


def _caveat(board: Board) -> str:
    close, aside = len(board.contenders) - len(board.leaders), not_competing(board)
    notes = [
        f"apart from {aside}" if aside else "",
        "no rival is ranked" if len(board.competitors) == 1 else "",
        f"{counted(close, 'other')} within chance" if close else "",
    ]
    return "; ".join(filter(None, notes))


def _leaders(leaderboard: Leaderboard) -> Table:
    rows = []
    for board in leaderboard.boards:
        if board.leaders:
            first, path = board.leaders[0], f"{addresses.LEADERBOARD}#{board_anchor(board.study)}"
            names = listed((standing.auditor.name for standing in board.leaders), most=_LEADERS_SHOWN)
            marks = (mark for s in board.leaders for mark in cells.auditor(s.auditor, s.marks).marks)
            who = Cell(
                names,
                note=_caveat(board),
                path=addresses.auditor_page(first.auditor.id) if len(board.leaders) == 1 else None,
                marks=tuple(dict.fromkeys(marks)),
            )
            study = Cell(board.study.title, path=path)
            rows.append(
                [
                    study,
                    who,
                    score_cell(first),
                    Cell(measure_name(board.study)),
                    cells.count(len(board.standings)),
                ]
            )
    columns = [
        Column("Study"),
        Column("Leader", term="rank"),
        Column("Score", numeric=True),
        Column("Measure"),
        Column("Entrants", numeric=True),
    ]
    return Table(
        "leaders", "Who leads each study", columns, rows, empty="Nobody leads a study yet.", sortable=False
    )
