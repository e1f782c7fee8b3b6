"""The tables that show a drill's right answers."""

from decimal import Decimal

from site_builder.core.phrasing import listed, number
from site_builder.site import cells
from site_builder.site.table import Cell, Column, Row, Table, Tone
from site_builder.studies.drills.rules import BANDS, LETTERS, BandName
from site_builder.studies.drills.solution import Scored, Solution
from site_builder.studies.drills.worksheet import Worksheet

_TONES: dict[BandName, Tone] = {"STRONG_AGREE": "good", "AGREE": "neutral", "DIVERGE": "warn"}
# More candidates than this would not fit across a page.
_MOST_COLUMNS = 5


def ranking(solution: Solution) -> Table:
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
            cells.count(one.rank),
            Cell(one.id, note=one.title, marks=_marks(one)),
            *map(_exact, one.scores[:2]),
            Cell(number(one.scores.novelty, 12), one.scores.novelty, "capped" if one.capped else ""),
            _exact(one.raw),
            _exact(one.blend),
            _exact(one.gap),
            cells.status(one.band, _TONES[one.band]),
        ]
        for one in solution.ranked
    ]
    note = f"The gap is the distance from the baseline of {number(solution.rules.baseline)}."
    return Table("candidates", "The candidates, by blend", columns, rows, note, heading=1)


def _exact(value: Decimal) -> Cell:
    return cells.number(value, 12)


def _marks(one: Scored) -> tuple[str, ...]:
    return (*(["duplicate"] if one.duplicate else []), *([] if one.verified else ["unverified"]))


def tally(solution: Solution) -> Table:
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


def duplicates(solution: Solution) -> Table:
    rows = [
        [
            one.id,
            found.original or cells.absent("not named"),
            "declared" if found.overlap is None else "found from the content",
            cells.absent("not measured")
            if found.overlap is None
            else cells.figure(found.overlap, 2, [0.5, 1]),
        ]
        for one in solution.candidates
        if (found := one.duplicate)
    ]
    columns = [
        Column("Duplicate"),
        Column("Repeats"),
        Column("How it is known"),
        Column("Word overlap", numeric=True, term="convergence"),
    ]
    note = "A duplicate is scored and ranked, and is never independent evidence."
    return Table("duplicates", "Near-duplicates", columns, rows, note, "No candidate repeats another.")


def dimensions(solution: Solution, worksheet: Worksheet) -> list[Table]:
    ranked = solution.ranked
    tables: list[Table] = []
    for start in range(0, len(ranked) if worksheet.dimensions else 0, _MOST_COLUMNS):
        group = ranked[start : start + _MOST_COLUMNS]
        columns = [
            Column("Dimension", wide=True),
            Column("Informs"),
            *(Column(one.id, True) for one in group),
        ]
        rows: list[list[Cell | str]] = [
            [
                Cell(f"{code} {dimension.name}", note=dimension.meaning),
                LETTERS[dimension.informs] if dimension.informs else "none",
                *(cells.number(one.anchors.get(code)) for one in group),
            ]
            for code, dimension in worksheet.dimensions.items()
        ]
        name = f"anchors-{len(tables) + 1}" if tables else "anchors"
        caption = "Each dimension, from 0 to 100" + (", continued" if tables else "")
        tables.append(Table(name, caption, columns, rows, sortable=False))
    return tables


def unknowns(solution: Solution) -> Table:
    columns = [Column("Field", wide=True), Column("Value", term="unknown-fields"), Column("Of", wide=True)]
    rows: list[list[Cell | str]] = [
        [Cell(unknown.name, note=unknown.note), cells.absent(), listed(unknown.candidates)]
        for unknown in solution.unknowns
    ]
    note = "None of these enters a sum or an average. A field that a family shares is counted once."
    empty = "The drill lists no unknown field."
    return Table("unknown-fields", "What nobody has measured", columns, rows, note, empty, sortable=False)
