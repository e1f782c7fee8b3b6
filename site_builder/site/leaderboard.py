"""The leaderboard page and the page of each auditor, with the table cells that they share."""

from collections.abc import Callable, Iterator, Sequence

from site_builder.core.phrasing import counted, listed
from site_builder.project.kinds import KINDS
from site_builder.project.leaderboard import Board, Entrant, Leaderboard
from site_builder.project.results import Results
from site_builder.site import addresses, cells
from site_builder.site.axis import Axis
from site_builder.site.kinds import auditor_section
from site_builder.site.page import LEADERBOARD, Page
from site_builder.site.table import Cell, Column, Row, Table, Tone
from site_builder.studies.summary import Standing, Summary

# As many studies as fit across a sheet of paper.
_STUDIES_PER_TABLE = 6
_LEVELS: dict[str | None, tuple[str, Tone]] = {
    "full": ("full", "good"),
    "partial": ("partial", "warn"),
    "none": ("not conformant", "bad"),
    "passed": ("passed", "good"),
    "exact": ("exact", "good"),
}


def leaderboard_page(leaderboard: Leaderboard) -> Page:
    """The page with a ranking for each study, and an overview of every auditor in every study."""
    kinds = sorted({entrant.identity.kind for entrant in leaderboard.entrants if entrant.identity.kind})
    context = {
        "boards": [
            {
                "id": board_anchor(board.study),
                "study": board.study,
                "kind": KINDS[board.study.kind].title,
                "path": study_path(board.study),
                "verdict": _board_conclusion(board),
                "table": _board_table(board),
            }
            for board in leaderboard.boards
        ],
        "overviews": list(_overviews(leaderboard)),
        "kinds": kinds,
    }
    return Page(
        addresses.LEADERBOARD, "site/leaderboard.html", "Co-auditor leaderboard", context, _lead(leaderboard)
    )


def board_anchor(study: Summary) -> str:
    return f"{study.kind}-{addresses.slug(study.id)}"


def _lead(leaderboard: Leaderboard) -> str:
    if not leaderboard.boards:
        return "Nobody has entered a study yet."
    ranked = [board for board in leaderboard.boards if len(board.competitors) > 1]
    clear = sum(board.has_clear_leader for board in ranked)
    studies = counted(len(leaderboard.boards), "study", "studies")
    size = f"{counted(len(leaderboard.entrants), 'auditor')} entered {studies}."
    if not ranked:
        return f"{size} No study ranks two rivals yet."
    unclear = [board for board in ranked if not board.has_clear_leader]
    why = "first place is shared or within chance"
    if not all(board.leaders for board in unclear):
        why = f"{why}, or " * any(board.leaders for board in unclear) + "nobody has anything right"
    if not clear:
        return f"{size} None has a clear leader: {why}."
    shared = f" In the others, {why}." if unclear else ""
    return (
        f"{size} Of the {len(ranked)} with a contest, {counted(clear, 'has', 'have')} a clear leader.{shared}"
    )


def _board_conclusion(board: Board) -> str:
    if not board.ranked:
        return "Nobody is ranked here."
    aside = not_competing(board)
    if not board.competitors:
        return f"Nobody leads: there is no ranked entrant but {aside}."
    if not board.leaders:
        apart = f"apart from {aside}, " if aside else ""
        return f"Nobody leads: {apart}no entrant has anything right."
    names = listed((standing.auditor.name for standing in board.leaders), most=3)
    best = board.leaders[0].shown
    if aside:
        names = f"Apart from {aside}, {names}"
    if len(board.competitors) == 1:
        return f"{names} is the only ranked entrant, with {best}."
    verdict = f"{names} {'leads' if len(board.leaders) == 1 else 'share first place'}"
    if all(standing.shown == best for standing in board.leaders):
        verdict += f" with {best}"
    leading = {standing.auditor.id for standing in board.leaders}
    others = [standing.auditor.name for standing in board.contenders if standing.auditor.id not in leading]
    return (
        f"{verdict}, but the data cannot rule out {listed(others, 'or', most=3)} as the best."
        if others
        else f"{verdict}."
    )


def not_competing(board: Board) -> str:
    """The ranked entrants that cannot lead, as "the reference and 2 demonstrations". Empty if none."""
    references = sum(standing.is_reference for standing in board.ranked)
    made_up = len(board.ranked) - len(board.competitors) - references
    demonstrations = "a demonstration" if made_up == 1 else counted(made_up, "demonstration")
    return listed(["the reference"] * bool(references) + [demonstrations] * bool(made_up))


def _board_table(board: Board) -> Table:
    """One study's ranking. An optional column is shown only if some entrant has a value for it."""
    standings = board.standings
    has_rates = any(s.rate and s.rate.low is not None for s in standings)
    has_ranges = has_rates or any(s.rank_low != s.rank_high for s in standings)
    offered: list[tuple[bool, Column, Callable[[Standing], Cell]]] = [
        (True, Column("Rank", numeric=True, term="rank"), rank_cell),
        (True, Column("Auditor"), lambda s: cells.auditor(s.auditor, s.marks)),
        (True, Column(measure_name(board.study), numeric=True), score_cell),
        (has_rates, Column("95% interval", axis=Axis(shares=True)), lambda s: cells.plot(s.rate)),
        (has_ranges, Column("Rank range", numeric=True, term="rank-range"), rank_range_cell),
        (True, Column("n", numeric=True), lambda s: cells.count(s.n)),
        (any(s.level for s in standings), Column("Level"), level_cell),
        (
            any(s.spend.usd is not None for s in standings),
            Column("Spend", numeric=True),
            lambda s: cells.spend(s.spend),
        ),
        (any(s.auditor.kind or s.auditor.family for s in standings), Column("Kind, family"), kind_cell),
        (True, Column("Source", term="source-of-a-result"), source_cell),
    ]
    shown = [(column, cell) for wanted, column, cell in offered if wanted]
    rows = [[cell(standing) for _, cell in shown] for standing in standings]
    caption = f"Ranking in “{board.study.title}”" if board.ranked else f"Entrants of “{board.study.title}”"
    columns = [column for column, _ in shown]
    return Table(f"board-{board_anchor(board.study)}", caption, columns, rows, board.study.ranking, heading=1)


def _overviews(leaderboard: Leaderboard) -> Iterator[Table]:
    boards = leaderboard.boards
    parts = -(-len(boards) // _STUDIES_PER_TABLE)
    for part in range(parts):
        across = boards[len(boards) * part // parts : len(boards) * (part + 1) // parts]
        rows = [
            Row(
                [cells.auditor(entrant.identity), *(_overview_cell(board, entrant) for board in across)],
                facets={"kind": entrant.identity.kind or ""},
            )
            for entrant in leaderboard.entrants
            if any(board.study.key in entrant.standings for board in across)
        ]
        yield Table(
            f"overview-{part + 1}",
            "Each auditor in each study" + (f", part {part + 1} of {parts}" if parts > 1 else ""),
            [Column("Auditor"), *(Column(board.study.title, numeric=True) for board in across)],
            rows,
            note="Each study has its own measure, so compare down a column and not along a row.",
        )


def _overview_cell(board: Board, entrant: Entrant) -> Cell:
    standing = entrant.standings.get(board.study.key)
    if standing is None:
        return cells.absent("not entered")
    rank = "unranked" if standing.rank is None else f"rank {standing.rank} of {len(board.ranked)}"
    note = ", ".join([rank, *(["self-reported"] if standing.source == "self_reported" else [])])
    return Cell(standing.shown, standing.value, note, absent=standing.value is None)


def auditor_pages(results: Results) -> Iterator[Page]:
    """A page for each auditor, with its results in every study that it entered."""
    boards = {board.study.key: board for board in results.leaderboard.boards}
    studies = {study.summary.key: study for study in results.studies}
    for entrant in results.leaderboard.entrants:
        who = entrant.identity
        entered = [(boards[key], standing) for key, standing in entrant.standings.items()]
        sections = [
            (board.study, study_path(board.study), section)
            for board, _ in entered
            if (section := auditor_section(studies[board.study.key], who.id))
        ]
        context = {"who": who, "results": _results_table(entered), "sections": sections}
        path, lead = addresses.auditor_page(who.id), _auditor_lead(entrant, entered)
        yield Page(
            path, "site/auditor.html", who.name, context, lead, "Auditor", (LEADERBOARD,), in_report=False
        )


def _results_table(entered: Sequence[tuple[Board, Standing]]) -> Table:
    columns = [
        Column("Study"),
        Column("Measure"),
        Column("Score", numeric=True),
        Column("n", numeric=True),
        Column("Rank", numeric=True, term="rank"),
        Column("Level"),
        Column("Spend", numeric=True),
        Column("Source", term="source-of-a-result"),
    ]
    rows = [
        [
            Cell(
                board.study.title,
                path=study_path(board.study),
                note=KINDS[board.study.kind].title,
                marks=standing.marks,
            ),
            Cell(measure_name(board.study)),
            score_cell(standing),
            cells.count(standing.n),
            _rank_among(board, standing),
            level_cell(standing),
            cells.spend(standing.spend),
            source_cell(standing),
        ]
        for board, standing in entered
    ]
    return Table("results", "Results in each study entered", columns, rows)


def _rank_among(board: Board, standing: Standing) -> Cell:
    if standing.rank is None:
        return rank_cell(standing)
    uncertain = standing.rank_low != standing.rank_high
    note = f"could be {rank_range_cell(standing).text}" if uncertain else ""
    return Cell(f"{standing.rank} of {len(board.ranked)}", standing.rank, note)


def _auditor_lead(entrant: Entrant, entered: Sequence[tuple[Board, Standing]]) -> str:
    ranks = [
        f"{standing.rank} of {len(board.ranked)} in “{board.study.title}” ({standing.shown})"
        for board, standing in entered
        if standing.rank is not None
    ]
    name = entrant.identity.name
    if not ranks:
        return f"{name} entered {counted(len(entered), 'study', 'studies')}, and is not ranked."
    return f"{name} ranks {listed(ranks, most=3)}."


def study_path(study: Summary) -> str:
    return addresses.study_page(study.kind, study.id)


def measure_name(study: Summary) -> str:
    return study.measure[:1].upper() + study.measure[1:] or "Score"


def score_cell(standing: Standing) -> Cell:
    if standing.value is None:
        return cells.absent(standing.shown)
    return cells.rate(standing.rate) if standing.rate else Cell(standing.shown, standing.value)


def rank_cell(standing: Standing) -> Cell:
    return cells.absent("unranked") if standing.rank is None else cells.count(standing.rank)


def rank_range_cell(standing: Standing) -> Cell:
    low, high = standing.rank_low, standing.rank_high
    if low is None or high is None:
        return cells.absent("no range")
    return Cell(str(low) if low == high else f"{low} to {high}")


def level_cell(standing: Standing) -> Cell:
    if standing.level is None:
        return cells.absent("no level")
    return cells.status(*_LEVELS.get(standing.level, (standing.level, "bad")), standing.note)


def source_cell(standing: Standing) -> Cell:
    return Cell(standing.source.replace("_", "-"))


def kind_cell(standing: Standing) -> Cell:
    who = standing.auditor
    return Cell(who.kind or "not stated", note=who.family or "", absent=who.kind is None)
