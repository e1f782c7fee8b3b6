"""The tables that compare a drill's raters."""

from collections.abc import Sequence

from site_builder.core.phrasing import listed
from site_builder.site import cells
from site_builder.site.addresses import slug, study_page
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.drills import DrillResult
from site_builder.studies.drills.agreement import Agreement
from site_builder.studies.drills.findings import LESSONS, TRAPS, Mistake
from site_builder.studies.drills.grading import Grade, real_grades
from site_builder.studies.drills.rules import LETTERS
from site_builder.studies.summary import Standing


def feedback_path(drill_id: str, auditor_id: str) -> str:
    return study_page("drills", drill_id, f"attempts/{slug(auditor_id)}.html")


def outcome(grade: Grade) -> Cell:
    if grade.failure:
        return cells.status("no usable reply", "warn", grade.failure)
    if grade.passed:
        return cells.status("passed", "good", "exact" if grade.exact else "")
    return cells.status("not passed", "bad")


def names(mistakes: Sequence[Mistake]) -> str:
    return listed(LESSONS[mistake].name for mistake in mistakes)


def attempts(result: DrillResult) -> Table:
    columns = [
        Column("Rank", numeric=True),
        Column("Rater"),
        Column("Outcome", term="passing-a-drill"),
        Column("Mean blend error", numeric=True, term="mean-blend-error"),
        Column("Judgment error", numeric=True, term="judgment-and-procedure"),
        Column("Traps", term="traps"),
        Column("Slips", term="slips"),
        Column("Feedback"),
    ]
    rows = [
        _attempt(result.summary.id, grade, standing)
        for grade, standing in zip(result.grades, result.summary.standings, strict=True)
    ]
    note = (
        f"Errors are in points of blend, over the {result.candidates:,} fixed candidates. "
        "Judgment error is what is left when the rater's arithmetic is put right."
    )
    return Table("standings", "Attempts, by mean blend error", columns, rows, note, "No attempt yet.", 1)


def _attempt(drill_id: str, grade: Grade, standing: Standing) -> list[Cell | str]:
    ungraded = cells.absent("not graded")
    judgment = grade.judgment
    return [
        cells.absent("unranked") if standing.rank is None else cells.count(standing.rank),
        cells.auditor(grade.auditor),
        outcome(grade),
        cells.absent(standing.shown) if standing.score is None else Cell(standing.shown, standing.score),
        cells.figure(judgment.mean, 2, [0]) if judgment and grade.complete else cells.absent(standing.shown),
        ungraded if grade.failure else names(grade.traps) or "none",
        ungraded if grade.failure else names(grade.slips) or "none",
        Cell("read", path=feedback_path(drill_id, grade.auditor.id)),
    ]


def mistakes(grades: Sequence[Grade]) -> Table:
    graded = [grade for grade in real_grades(grades) if not grade.failure]
    counts = {mistake: sum(mistake in grade.mistakes for grade in graded) for mistake in LESSONS}
    rows: list[list[Cell | str]] = [
        [
            LESSONS[mistake].name,
            "trap" if mistake in TRAPS else "slip",
            Cell(f"{count}/{len(graded)}", count),
            LESSONS[mistake].rule,
        ]
        for mistake, count in sorted(counts.items(), key=lambda entry: -entry[1])
        if count
    ]
    columns = [Column("Mistake"), Column("Kind"), Column("Attempts", True), Column("The rule", wide=True)]
    note = "Demonstrations are not counted." if any(one.auditor.demonstration for one in grades) else ""
    empty = f"No rater has a trap or a slip. {note}"
    return Table("mistakes", "What to go over with the group", columns, rows, note, empty, sortable=False)


def alphas(agreement: Agreement) -> Table:
    figures = {"Blend": agreement.blend, **{LETTERS[name]: one for name, one in agreement.by_score.items()}}
    columns = [Column("Figure"), Column("Alpha", True, "agreement-among-raters"), Column("Candidates", True)]
    rows: list[list[Cell | str]] = [
        [name, cells.coefficient(alpha, 2), cells.count(alpha.n)] for name, alpha in figures.items()
    ]
    caption = f"Agreement among {agreement.raters} raters"
    note = (
        "1 is full agreement and 0 is chance. With so few candidates as a drill has, it is only indicative."
    )
    return Table("alphas", caption, columns, rows, note, sortable=False)


def spreads(agreement: Agreement) -> Table | None:
    if not agreement.spreads:
        return None
    columns = [
        Column("Candidate"),
        *(Column(t, True) for t in ("Key", "Lowest", "Median", "Highest", "Raters")),
    ]
    rows: list[list[Cell | str]] = [
        [
            one.candidate,
            *map(cells.number, (one.key, one.lowest, one.middle, one.highest)),
            cells.count(one.raters),
        ]
        for one in sorted(agreement.spreads, key=lambda one: one.lowest - one.highest)
    ]
    note = "The widest spread comes first: that is the candidate to discuss."
    return Table("spreads", "The blends that the raters' scores give", columns, rows, note)
