"""One rater's feedback, as a printable page and as a section of the auditor's page."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from site_builder.core.phrasing import counted, figure, listed
from site_builder.core.problems import ContentError, quoted, suggest
from site_builder.site import cells
from site_builder.site.addresses import slug, study_page
from site_builder.site.page import Fragment, Page, breadcrumbs
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.drills import Drill, DrillResult, evaluate
from site_builder.studies.drills.grading import Grade, GradedRow, ScoreError
from site_builder.studies.drills.mistakes import LESSONS, Mistake
from site_builder.studies.drills.rules import LETTERS, exact


def feedback_of(drill: Drill, name: str) -> Page:
    """Return a rater's feedback page. `name` is the real or published name, matched ignoring case."""
    result = evaluate(drill)
    known = {
        alias: attempt.auditor.id
        for key, attempt in drill.attempts.items()
        for alias in (attempt.auditor.name, attempt.auditor.id, key)
    }
    found = known.get(name) or next((known[key] for key in known if key.casefold() == name.casefold()), None)
    if found is None:
        message = f"the drill {quoted(drill.id)} has no attempt by {quoted(name)}"
        raise ContentError.at(None, message, suggest(name, drill.attempts))
    return feedback_page(result, next(grade for grade in result.grades if grade.auditor.id == found))


def feedback_page(result: DrillResult, grade: Grade) -> Page:
    context = {
        **_mistakes_context(result, grade),
        "sheet": _sheet_table(grade),
        "distances": _errors_table(grade),
        "pass_within": result.rules.pass_within,
    }
    return Page(
        feedback_path(result.summary.id, grade.auditor.id),
        "drills/feedback.html",
        f"Feedback: {grade.auditor.name}",
        context,
        _lead(result, grade),
        result.summary.title,
        breadcrumbs(result.summary),
        in_report=False,
    )


def auditor_section(result: DrillResult, auditor_id: str) -> Fragment | None:
    grade = next((grade for grade in result.grades if grade.auditor.id == auditor_id), None)
    if grade is None:
        return None
    context = {"verdict": _lead(result, grade), "path": feedback_path(result.summary.id, auditor_id)}
    return Fragment("drills/auditor.html", {**_mistakes_context(result, grade), **context})


def _mistakes_context(result: DrillResult, grade: Grade) -> dict[str, Any]:
    return {
        "grade": grade,
        "outcome": outcome_cell(grade),
        "withheld": result.evidence is None,
        "lessons": [
            (LESSONS[mistake], mistake in grade.traps, [f for f in grade.findings if f.mistake == mistake])
            for mistake in grade.mistakes
        ],
    }


def _lead(result: DrillResult, grade: Grade) -> str:
    """The feedback's opening sentences: pass or fail, mistakes of procedure, and closeness to the key."""
    within = exact(result.rules.pass_within)
    if grade.failure:
        return f"There is nothing to grade: {grade.failure}."
    if grade.passed:
        blends = "equals the key's" if grade.exact else f"is within {within} of the key's"
        return f"Passed: no trap, no slip, and every blend {blends}."
    faults = [
        f"the {mistake_names(found)} {kind if len(found) == 1 else kind + 's'}"
        for found, kind in ((grade.traps, "trap"), (grade.slips, "slip"))
        if found
    ]
    procedure = f"Procedure: go over {', and '.join(faults)}." if faults else "The procedure is right."
    if grade.judgment is None:
        return f"Not passed. {procedure}"
    judged = counted(grade.judgment.n, "candidate")
    if grade.beyond_tolerance:
        judgment = (
            f"Judgment: on {grade.beyond_tolerance} of {judged} "
            f"the scores blend to more than {within} from the key."
        )
    else:
        judgment = f"The judgment is close: on {judged}, the scores blend to within {within} of the key."
    return f"Not passed. {procedure} {judgment}"


def _sheet_table(grade: Grade) -> Table:
    columns = [
        Column("Candidate"),
        *(Column(letter, numeric=True) for letter in LETTERS.values()),
        Column("Blend", numeric=True, term="blend"),
        Column("Baseline", numeric=True),
        Column("Band", term="drill-bands"),
        Column("Rank", numeric=True, term="drill-ranking"),
        Column("Duplicate", term="convergence"),
        Column("Unknown", term="unknown-fields"),
    ]
    note = "Where the key differs, its answer stands underneath. A difference is not always a mistake."
    return Table(
        "sheet", "The sheet as handed in", columns, [*map(_sheet_row, grade.rows)], note, sortable=False
    )


def _sheet_row(row: GradedRow) -> list[Cell | str]:
    written, key = row.written, row.key
    flagged, duplicate = ("yes" if flag else "no" for flag in (written.convergence, key.duplicate))
    return [
        Cell(key.id, note=key.short or ""),
        _cell_with_key(written.actual, key.scores.actual),
        _cell_with_key(written.potential, key.scores.potential),
        _cell_with_key(
            written.novelty,
            key.scores.novelty if written.novelty == key.scores.novelty else key.uncapped_novelty,
        ),
        _cell_with_key(written.blend, key.blend),
        cells.absent("blank") if written.baseline is None else cells.number(written.baseline),
        _cell_with_key(written.band, key.band),
        _cell_with_key(written.rank, Decimal(key.rank)),
        _cell_with_key(flagged, duplicate),
        written.unknown or cells.absent("blank"),
    ]


def _cell_with_key(written: Decimal | str | None, key: Decimal | str) -> Cell:
    """A cell with the rater's value, and the key's value as a note if they differ."""
    note = "" if written == key else f"key {key if isinstance(key, str) else exact(key)}"
    if written is None:
        return cells.absent("blank", note)
    return Cell(written, note=note) if isinstance(written, str) else Cell(exact(written), written, note)


def _errors_table(grade: Grade) -> Table:
    figures = {LETTERS[name]: error for name, error in grade.by_score.items()}
    figures["Blend of these scores"] = grade.judgment
    columns = [Column("Figure"), Column("Mean distance", True), Column("Lean"), Column("Candidates", True)]
    rows: list[list[Cell | str]] = [
        [name, cells.figure(error.mean, 2, [0]), _bias_cell(error), cells.count(error.n)]
        for name, error in figures.items()
        if error
    ]
    return Table("distances", "Distance from the key", columns, rows, empty="No scores.", sortable=False)


def _bias_cell(error: ScoreError) -> Cell:
    side = "higher" if error.bias > 0 else "lower"
    return Cell(f"{figure(abs(error.bias), 2, [0])} {side}" if error.bias else "none", error.bias)


def feedback_path(drill_id: str, auditor_id: str) -> str:
    return study_page("drills", drill_id, f"attempts/{slug(auditor_id)}.html")


def outcome_cell(grade: Grade) -> Cell:
    if grade.failure:
        return cells.status("no usable reply", "warn", grade.failure)
    if grade.passed:
        return cells.status("passed", "good", "exact" if grade.exact else "")
    return cells.status("not passed", "bad")


def mistake_names(mistakes: Sequence[Mistake]) -> str:
    return listed(LESSONS[mistake].name for mistake in mistakes)
