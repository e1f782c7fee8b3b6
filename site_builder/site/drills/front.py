"""A drill's overview and tabs: the answer key, the self-test, the raters' results and the debrief."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from site_builder.core.phrasing import listed, number
from site_builder.site import cells
from site_builder.site.drills.debrief import debrief_cards
from site_builder.site.drills.feedback import feedback_path, mistake_names, outcome_cell
from site_builder.site.drills.verdict import verdict
from site_builder.site.drills.worksheet import rule_words, worksheet_paths
from site_builder.site.overview import OVERVIEW_ROWS, Layout, first_rows
from site_builder.site.table import Cell, Column, Row, Table, Tone
from site_builder.site.table_csv import csv_data
from site_builder.studies.drills import DrillResult
from site_builder.studies.drills.grading import Grade, RaterAgreement, without_demonstrations
from site_builder.studies.drills.mistakes import LESSONS, TRAPS
from site_builder.studies.drills.result import DrillEvidence
from site_builder.studies.drills.rules import BANDS, LETTERS, BandName
from site_builder.studies.drills.solution import ScoredCandidate, Solution, agreeing
from site_builder.studies.drills.worksheet import Worksheet
from site_builder.studies.summary import Standing

_TONES: dict[BandName, Tone] = {"STRONG_AGREE": "good", "AGREE": "neutral", "DIVERGE": "warn"}
# The most candidate columns that fit across a printed page.
_MAX_COLUMNS = 5


def layout(result: DrillResult) -> Layout:
    checks, attempts = result.summary.checks, _attempts_table(result)
    context = {
        "result": result,
        "rules": rule_words(result.rules),
        "failed": [check for check in checks if not check.passed],
        "self_test": _self_test_table(result),
        "attempts": attempts,
        "first_attempts": first_rows(attempts),
        "mistakes": _mistakes_table(result.grades),
        "alphas": result.agreement and _alphas_table(result.agreement),
        "spreads": result.agreement and _spreads_table(result.agreement),
        "key": result.evidence and _key_context(result, result.evidence),
    }
    tabs = {
        ("Raters", "raters.html"): result.agreement or len(result.grades) > OVERVIEW_ROWS,
        ("Answer key", "key.html"): result.evidence,
        ("Self-test", "self-test.html"): checks,
        ("Debrief", "debrief.html"): result.evidence,
        ("Method", "method.html"): True,
    }
    return Layout(result.summary, verdict(result), dict(tab for tab, said in tabs.items() if said), context)


def _key_context(result: DrillResult, evidence: DrillEvidence) -> dict[str, Any]:
    """The template variables that reveal the answer key. Not built under `publish: figures`."""
    solution = evidence.solution
    page, blank = worksheet_paths(result.summary.id)
    return {
        "solution": solution,
        "agreeing": agreeing(solution.tally),
        "families_agreeing": agreeing(solution.family_tally),
        "ranking": _ranking_table(solution),
        "tally": _tally_table(solution),
        "duplicates": _duplicates_table(solution),
        "dimensions": _dimension_tables(solution, evidence.worksheet),
        "unknowns": _unknowns_table(solution),
        "debrief": [(LESSONS[card.trap], card) for card in debrief_cards(evidence.debrief, solution)],
        "score_names": evidence.worksheet.score_names,
        "worksheet": page,
        "blank": blank,
    }


def _self_test_table(result: DrillResult) -> Table:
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
        sortable=False,
    )


def _ranking_table(solution: Solution) -> Table:
    columns = [
        Column("Rank", numeric=True, term="drill-ranking"),
        Column("Candidate", wide=True),
        *(Column(letter, numeric=True) for letter in LETTERS.values()),
        Column("Sum", numeric=True),
        Column("Blend", numeric=True, term="blend"),
        Column("Gap", numeric=True),
        Column("Band", term="drill-bands"),
    ]
    rows = [
        [
            cells.count(candidate.rank),
            Cell(candidate.id, note=candidate.title, marks=_marks(candidate)),
            *map(_exact_cell, candidate.scores[:2]),
            Cell(
                number(candidate.scores.novelty, 12),
                candidate.scores.novelty,
                "capped" if candidate.capped else "",
            ),
            _exact_cell(candidate.raw),
            _exact_cell(candidate.blend),
            _exact_cell(candidate.gap),
            cells.status(candidate.band, _TONES[candidate.band]),
        ]
        for candidate in solution.ranked
    ]
    note = f"The gap is the distance from the baseline of {number(solution.rules.baseline)}."
    table = Table("candidates", "The candidates, by blend", columns, rows, note, heading=1)
    # The blend stands beside the name, so that a phone shows it. The CSV has the order of the arithmetic.
    order = (0, 1, 6, 2, 3, 4, 5, 7, 8)
    shown = [[row[index] for index in order] for row in rows]
    return replace(table, columns=[columns[index] for index in order], rows=shown, csv_data=csv_data(table))


def _exact_cell(value: Decimal) -> Cell:
    return cells.number(value, 12)


def _marks(candidate: ScoredCandidate) -> tuple[str, ...]:
    return (*(["duplicate"] if candidate.duplicate else []), *([] if candidate.verified else ["unverified"]))


def _tally_table(solution: Solution) -> Table:
    columns = [
        Column("Band", term="drill-bands"),
        Column("Gap"),
        Column("Candidates", numeric=True),
        Column("Families", numeric=True, term="convergence"),
    ]
    rows: list[Row] = [
        Row(
            [
                cells.status(band, _TONES[band]),
                solution.rules.range_in_words(band),
                cells.count(solution.tally[band]),
                cells.count(solution.family_tally[band]),
            ]
        )
        for band in BANDS
    ]
    totals = map(cells.count, (len(solution.candidates), len(solution.originals)))
    rows.append(Row(["All", "", *totals], apart=True))
    note = "A family counts once, in the band of its first listed candidate."
    return Table("tally", "Agreement with the baseline", columns, rows, note, sortable=False)


def _duplicates_table(solution: Solution) -> Table:
    rows = [
        [
            candidate.id,
            found.original or cells.absent("not named"),
            "declared" if found.overlap is None else "found from the content",
            cells.absent("not measured")
            if found.overlap is None
            else cells.figure(found.overlap, 2, [0.5, 1]),
        ]
        for candidate in solution.candidates
        if (found := candidate.duplicate)
    ]
    columns = [
        Column("Duplicate"),
        Column("Repeats"),
        Column("How it is known"),
        Column("Word overlap", numeric=True, term="convergence"),
    ]
    note = "A duplicate is scored and ranked, and is never independent evidence."
    return Table("duplicates", "Near-duplicates", columns, rows, note, "No candidate repeats another.")


def _dimension_tables(solution: Solution, worksheet: Worksheet) -> list[Table]:
    """The dimension ratings, with a column per candidate, split into tables that fit the page."""
    ranked = solution.ranked
    tables: list[Table] = []
    for start in range(0, len(ranked) if worksheet.dimensions else 0, _MAX_COLUMNS):
        group = ranked[start : start + _MAX_COLUMNS]
        columns = [
            Column("Dimension", wide=True),
            Column("Informs"),
            *(Column(candidate.id, True) for candidate in group),
        ]
        rows: list[list[Cell | str]] = [
            [
                Cell(f"{code} {dimension.name}", note=dimension.meaning),
                LETTERS[dimension.informs] if dimension.informs else "none",
                *(cells.number(candidate.anchors.get(code)) for candidate in group),
            ]
            for code, dimension in worksheet.dimensions.items()
        ]
        name = f"anchors-{len(tables) + 1}" if tables else "anchors"
        caption = "Each dimension, from 0 to 100" + (", continued" if tables else "")
        tables.append(Table(name, caption, columns, rows, sortable=False))
    return tables


def _unknowns_table(solution: Solution) -> Table:
    columns = [Column("Field", wide=True), Column("Value", term="unknown-fields"), Column("Of", wide=True)]
    rows: list[list[Cell | str]] = [
        [Cell(unknown.name, note=unknown.note), cells.absent(), listed(unknown.candidates)]
        for unknown in solution.unknowns
    ]
    note = "None of these enters a sum or an average. A field that a family shares is counted once."
    empty = "The drill lists no unknown field."
    return Table("unknown-fields", "What nobody has measured", columns, rows, note, empty, sortable=False)


def _attempts_table(result: DrillResult) -> Table:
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
        _attempt_row(result.summary.id, grade, standing)
        for grade, standing in zip(result.grades, result.summary.standings, strict=True)
    ]
    note = (
        f"Errors are in points of blend, over the {result.candidates:,} fixed candidates. "
        "Judgment error is what is left when the rater's arithmetic is put right."
    )
    return Table(
        "standings",
        "Attempts: passes first, then by mean blend error",
        columns,
        rows,
        note,
        "No attempt yet.",
        1,
    )


def _attempt_row(drill_id: str, grade: Grade, standing: Standing) -> list[Cell | str]:
    ungraded = cells.absent("not graded")
    judgment = grade.judgment
    return [
        cells.absent("unranked") if standing.rank is None else cells.count(standing.rank),
        cells.auditor(grade.auditor),
        outcome_cell(grade),
        cells.absent(standing.shown) if standing.score is None else Cell(standing.shown, standing.score),
        cells.figure(judgment.mean, 2, [0]) if judgment and grade.complete else cells.absent(standing.shown),
        ungraded if grade.failure else mistake_names(grade.traps) or "none",
        ungraded if grade.failure else mistake_names(grade.slips) or "none",
        Cell("read", path=feedback_path(drill_id, grade.auditor.id)),
    ]


def _mistakes_table(grades: Sequence[Grade]) -> Table:
    graded = [grade for grade in without_demonstrations(grades) if not grade.failure]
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
    note = "Demonstrations are not counted." if any(grade.auditor.demonstration for grade in grades) else ""
    empty = f"No rater has a trap or a slip. {note}"
    return Table("mistakes", "What to go over with the group", columns, rows, note, empty, sortable=False)


def _alphas_table(agreement: RaterAgreement) -> Table:
    figures = {
        "Blend": agreement.blend,
        **{LETTERS[name]: alpha for name, alpha in agreement.by_score.items()},
    }
    columns = [Column("Figure"), Column("Alpha", True, "agreement-among-raters"), Column("Candidates", True)]
    rows: list[list[Cell | str]] = [
        [name, cells.coefficient(alpha, 2), cells.count(alpha.n)] for name, alpha in figures.items()
    ]
    caption = f"Agreement among {agreement.raters} raters"
    note = (
        "1 is full agreement and 0 is chance. With so few candidates as a drill has, it is only indicative."
    )
    return Table("alphas", caption, columns, rows, note, sortable=False)


def _spreads_table(agreement: RaterAgreement) -> Table | None:
    if not agreement.spreads:
        return None
    columns = [
        Column("Candidate"),
        *(Column(t, True) for t in ("Key", "Lowest", "Median", "Highest", "Raters")),
    ]
    rows: list[list[Cell | str]] = [
        [
            spread.candidate,
            *map(cells.number, (spread.key, spread.lowest, spread.median, spread.highest)),
            cells.count(spread.raters),
        ]
        for spread in sorted(agreement.spreads, key=lambda spread: spread.lowest - spread.highest)
    ]
    note = "The widest spread comes first: that is the candidate to discuss."
    return Table("spreads", "The blends that the raters' scores give", columns, rows, note)
