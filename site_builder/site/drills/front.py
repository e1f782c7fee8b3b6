"""A drill's own page."""

from typing import Any

from site_builder.site import cells
from site_builder.site.drills import key_tables, rater_tables
from site_builder.site.drills.worksheet import rule_words, worksheet_paths
from site_builder.site.page import Page, front_page
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.drills import DrillResult
from site_builder.studies.drills.findings import LESSONS
from site_builder.studies.drills.grading import real_grades
from site_builder.studies.drills.result import Evidence
from site_builder.studies.drills.solution import agreeing


def drill_page(result: DrillResult) -> Page:
    checks, real = result.summary.checks, real_grades(result.grades)
    context = {
        "result": result,
        "rules": rule_words(result.rules),
        "failed": [check for check in checks if not check.passed],
        "checks_passed": sum(check.passed for check in checks),
        "attempts_passed": sum(grade.passed for grade in real),
        "attempts_made": len(real),
        "self_test": _self_test(result),
        "attempts": rater_tables.attempts(result),
        "mistakes": rater_tables.mistakes(result.grades),
        "alphas": result.agreement and rater_tables.alphas(result.agreement),
        "spreads": result.agreement and rater_tables.spreads(result.agreement),
        "key": result.evidence and _key(result, result.evidence),
    }
    return front_page(result.summary, "drills/drill.html", context)


def _key(result: DrillResult, evidence: Evidence) -> dict[str, Any]:
    solution = evidence.solution
    page, blank = worksheet_paths(result.summary.id)
    return {
        "solution": solution,
        "agreeing": agreeing(solution.tally),
        "families_agreeing": agreeing(solution.family_tally),
        "ranking": key_tables.ranking(solution),
        "tally": key_tables.tally(solution),
        "duplicates": key_tables.duplicates(solution),
        "dimensions": key_tables.dimensions(solution, evidence.worksheet),
        "unknowns": key_tables.unknowns(solution),
        "debrief": [(LESSONS[replay.trap], replay) for replay in evidence.debrief],
        "score_names": evidence.worksheet.score_names,
        "worksheet": page,
        "blank": blank,
    }


def _self_test(result: DrillResult) -> Table:
    rows: list[list[Cell | str]] = [
        [check.says, cells.status(*(("passed", "good") if check.passed else ("failed", "bad"))), check.detail]
        for check in result.summary.checks
    ]
    columns = [Column("Check"), Column("Outcome"), Column("Recomputed", wide=True)]
    shown = len(columns) if result.evidence else 2
    return Table(
        "self-checks",
        "The file's answer key, held against the build's own figures",
        columns[:shown],
        [row[:shown] for row in rows],
        empty="The drill states no answer key, so there is nothing to check.",
        sortable=False,
    )
