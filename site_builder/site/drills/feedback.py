"""One rater's feedback: as a page to print, and as a section of the auditor's page."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from site_builder.core.phrasing import counted, figure, listed
from site_builder.core.problems import ContentError, quoted, suggest
from site_builder.site import cells
from site_builder.site.addresses import slug, study_page
from site_builder.site.page import Fragment, Page, below
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.drills import Drill, DrillResult, evaluate
from site_builder.studies.drills.grading import Grade, GradedRow, ScoreError
from site_builder.studies.drills.mistakes import LESSONS, Mistake
from site_builder.studies.drills.rules import LETTERS, exact


def feedback_of(drill: Drill, name: str) -> Page:
    """The feedback for the rater with this name in the data, or with this published name, in any case."""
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
        **_shared(result, grade),
        "sheet": _sheet(grade),
        "distances": _distances(grade),
        "pass_within": result.rules.pass_within,
    }
    return Page(
        feedback_path(result.summary.id, grade.auditor.id),
        "drills/feedback.html",
        f"Feedback: {grade.auditor.name}",
        context,
        _verdict(result, grade),
        result.summary.title,
        below(result.summary),
        in_report=False,
    )


def auditor_section(result: DrillResult, auditor_id: str) -> Fragment | None:
    grade = next((grade for grade in result.grades if grade.auditor.id == auditor_id), None)
    if grade is None:
        return None
    context = {"verdict": _verdict(result, grade), "path": feedback_path(result.summary.id, auditor_id)}
    return Fragment("drills/auditor.html", {**_shared(result, grade), **context})


def _shared(result: DrillResult, grade: Grade) -> dict[str, Any]:
    return {
        "grade": grade,
        "outcome": outcome_cell(grade),
        "withheld": result.evidence is None,
        "lessons": [
            (LESSONS[mistake], mistake in grade.traps, [f for f in grade.findings if f.mistake == mistake])
            for mistake in grade.mistakes
        ],
    }


def _verdict(result: DrillResult, grade: Grade) -> str:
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
    if grade.far:
        judgment = (
            f"Judgment: on {grade.far} of {judged} the scores blend to more than {within} from the key."
        )
    else:
        judgment = f"The judgment is close: on {judged}, the scores blend to within {within} of the key."
    return f"Not passed. {procedure} {judgment}"


def _sheet(grade: Grade) -> Table:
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
    return Table("sheet", "The sheet as handed in", columns, [*map(_line, grade.lines)], note, sortable=False)


def _line(line: GradedRow) -> list[Cell | str]:
    entry, key = line.entry, line.key
    flagged, duplicate = ("yes" if flag else "no" for flag in (entry.convergence, key.duplicate))
    return [
        Cell(key.id, note=key.short or ""),
        _beside(entry.actual, key.scores.actual),
        _beside(entry.potential, key.scores.potential),
        _beside(
            entry.novelty, key.scores.novelty if entry.novelty == key.scores.novelty else key.uncapped_novelty
        ),
        _beside(entry.blend, key.blend),
        cells.absent("blank") if entry.baseline is None else cells.number(entry.baseline),
        _beside(entry.band, key.band),
        _beside(entry.rank, Decimal(key.rank)),
        _beside(flagged, duplicate),
        entry.unknown or cells.absent("blank"),
    ]


def _beside(given: Decimal | str | None, key: Decimal | str) -> Cell:
    note = "" if given == key else f"key {key if isinstance(key, str) else exact(key)}"
    if given is None:
        return cells.absent("blank", note)
    return Cell(given, note=note) if isinstance(given, str) else Cell(exact(given), given, note)


def _distances(grade: Grade) -> Table:
    figures = {LETTERS[name]: one for name, one in grade.by_score.items()}
    figures["Blend of these scores"] = grade.judgment
    columns = [Column("Figure"), Column("Mean distance", True), Column("Lean"), Column("Candidates", True)]
    rows: list[list[Cell | str]] = [
        [name, cells.figure(one.mean, 2, [0]), _lean(one), cells.count(one.n)]
        for name, one in figures.items()
        if one
    ]
    return Table("distances", "Distance from the key", columns, rows, empty="No scores.", sortable=False)


def _lean(distance: ScoreError) -> Cell:
    side = "higher" if distance.lean > 0 else "lower"
    return Cell(f"{figure(abs(distance.lean), 2, [0])} {side}" if distance.lean else "none", distance.lean)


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
