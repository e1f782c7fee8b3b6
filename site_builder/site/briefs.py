"""The default brief (short report) of a study, made from its summary."""

from collections.abc import Sequence
from dataclasses import replace

from site_builder.project.kinds import KINDS
from site_builder.site import addresses, cells
from site_builder.site.axis import Axis
from site_builder.site.page import Page
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.summary import Standing, Summary

_MAX_ROWS = 14
_MAX_TASKS = 6
_MAX_CRITERIA = 8


def brief_page(summaries: Sequence[Summary], table: Table | None = None) -> Page:
    """A study's brief, built from its criteria's summaries. `table` defaults to a table of the standings."""
    first = summaries[0]
    checks = [check for summary in summaries for check in summary.checks]
    tasks = [f"Not met: {check.says}" for check in checks if not check.passed]
    tasks += [need.says for summary in summaries for need in summary.needs]
    table = table or (_standings(first) if first.standings else None)
    context = {
        "verdict": (),
        "others": summaries[1:_MAX_CRITERIA],
        "checks": checks,
        "tasks": tasks[:_MAX_TASKS],
        "more_tasks": len(tasks[_MAX_TASKS:]),
        "main_table": table and replace(table, limit=_MAX_ROWS),
    }
    path = addresses.study_page(first.kind, first.id, "brief.html")
    return Page(path, "reports/brief.html", first.title, context, first.conclusion, KINDS[first.kind].title)


def _standings(summary: Summary) -> Table:
    drawn, levelled = (any(getattr(own, name) for own in summary.standings) for name in ("rate", "level"))

    def row(own: Standing) -> list[Cell]:
        return [
            cells.auditor(own.auditor, own.marks),
            cells.count(own.rank) if own.rank else cells.absent("unranked"),
            replace(cells.rate(own.rate), text=own.shown) if own.rate else Cell(own.shown, own.value),
            *[cells.plot(own.rate)] * drawn,
            *[Cell(own.level or "none")] * levelled,
        ]

    columns = [
        Column("Auditor"),
        Column("Rank", numeric=True),
        Column(summary.measure[:1].upper() + summary.measure[1:], numeric=True),
        *[Column("95% interval", axis=Axis(shares=True))] * drawn,
        *[Column("Level")] * levelled,
    ]
    rows = [row(own) for own in summary.standings]
    return Table("standings", "The auditors", columns, rows, summary.ranking, sortable=False)
