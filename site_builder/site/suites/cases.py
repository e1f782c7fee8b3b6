"""One page per case: the expected and actual answers, and how each rubric computed its score."""

from collections.abc import Iterator
from dataclasses import dataclass

from site_builder.auditors import Identity
from site_builder.core.phrasing import counted, listed, number
from site_builder.rubrics import Audit, explain_part, explain_score
from site_builder.site import cells
from site_builder.site.addresses import rubric_page
from site_builder.site.page import Link, Page, breadcrumbs
from site_builder.site.suites import paths, wording
from site_builder.site.suites.answers import answers
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.suites import CaseResult, CaseVerdict, EntrantResult, SuiteResult

_MAX_TEXT = 20_000


@dataclass(frozen=True)
class ScoreExplanation:
    rubric_page: str
    parts: Table | None
    steps: list[str]


def case_pages(result: SuiteResult) -> Iterator[Page]:
    links = [Link(case.id, paths.case_page(result, case.id) or "") for case in result.cases]
    names = [cells.auditor(entrant.auditor, entrant.marks) for entrant in result.entrants]
    for index, case in enumerate(result.cases):
        verdicts = [(entrant, entrant.verdicts[case.id]) for entrant in result.entrants]
        context = {
            "case": case,
            "description": wording.shortened(case.description, _MAX_TEXT),
            "note": wording.shortened(case.note, _MAX_TEXT),
            "answers": answers(result, case, names),
            "errors": [
                (e.auditor, v.reason, wording.shortened(v.detail, 1_000)) for e, v in verdicts if v.detail
            ],
            "explanations": _explanations(verdicts),
            "input": wording.shown(case.input, _MAX_TEXT, indent=2),
            "inputs_file": paths.inputs_file(result),
            "credit": result.credit,
            "previous": links[index - 1] if index else None,
            "next": links[index + 1] if index + 1 < len(links) else None,
        }
        lead, parents = _lead(case, verdicts), breadcrumbs(result.summary)
        yield Page(
            links[index].path, "suites/case.html", case.id, context, lead, "Case", parents, in_report=False
        )


def _lead(case: CaseResult, verdicts: list[tuple[EntrantResult, CaseVerdict]]) -> str:
    current = [(entrant, verdict) for entrant, verdict in verdicts if not entrant.stale]
    others = [entrant.auditor.name for entrant, verdict in current if verdict.status != "passed"]
    if case.failed_by_all:
        return "Every entrant fails this case. Check what it expects before you blame them."
    if len(others) == len(current):
        return "Nobody has a current answer to this case."
    if not others:
        return "Every entrant passes this case."
    passed = len(current) - len(others)
    opening = (
        f"{passed} of {counted(len(current), 'entrant')} {'passes' if passed == 1 else 'pass'} this case"
    )
    return f"{opening}; {listed(others, most=3)} {'does' if len(others) == 1 else 'do'} not."


def _explanations(verdicts: list[tuple[EntrantResult, CaseVerdict]]) -> list[ScoreExplanation]:
    """Explain the rubrics' scores: a table for the first rubric, and sentences for any whose output differs.

    The reference auditor comes first if it is a rubric.
    """
    audits = [(entrant, verdict.audit) for entrant, verdict in verdicts if verdict.audit]
    audits.sort(key=lambda pair: not pair[0].is_reference)
    explanations = []
    for index, (entrant, audit) in enumerate(audits):
        rubric, steps = rubric_page(audit.rubric.id), explain_score(audit)
        if index == 0:
            explanations.append(ScoreExplanation(rubric, _points_table(entrant.auditor, audit), steps))
        elif audit.output != audits[0][1].output:
            points = listed(
                f"{number(part_score.points, 2)} for {part_score.part.name}" for part_score in audit.parts
            )
            explanations.append(
                ScoreExplanation(rubric, None, [f"{entrant.auditor.name} gives {points}.", *steps])
            )
    return explanations


def _points_table(auditor: Identity, audit: Audit) -> Table:
    columns = [Column("Part"), Column("How its share came about", wide=True)]
    columns += [Column(title, numeric=True) for title in ("Share", "Weight", "Points")]
    rows: list[list[Cell | str]] = [
        [
            part_score.part.name,
            explain_part(audit, part_score),
            cells.figure(part_score.share, 4, [0, 1]),
            cells.number(part_score.part.weight),
            cells.figure(part_score.points),
        ]
        for part_score in audit.parts
    ]
    return Table("points", f"Points by {auditor.name}", columns, rows, sortable=False)
