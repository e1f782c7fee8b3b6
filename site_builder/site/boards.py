"""The leaderboard's page: a board a study, and the overview."""

from collections.abc import Callable, Iterator

from site_builder.core.phrasing import counted, listed
from site_builder.project.leaderboard import Board, Entrant, Leaderboard
from site_builder.site import addresses, cells
from site_builder.site.axis import Axis
from site_builder.site.page import KIND_NAMES, Page
from site_builder.site.standings import (
    kind_cell,
    level_cell,
    measure_name,
    rank_cell,
    rank_range_cell,
    score_cell,
    source_cell,
    study_path,
)
from site_builder.site.table import Cell, Column, Row, Table
from site_builder.studies.summary import Standing, Summary

# As many studies as fit across a sheet of paper.
_STUDIES_ACROSS = 6


def leaderboard_page(leaderboard: Leaderboard) -> Page:
    kinds = sorted({entrant.identity.kind for entrant in leaderboard.entrants if entrant.identity.kind})
    context = {
        "boards": [
            {
                "id": board_anchor(board.study),
                "study": board.study,
                "kind": KIND_NAMES[board.study.kind],
                "path": study_path(board.study),
                "verdict": _verdict(board),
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
    ranked = [board for board in leaderboard.boards if len(board.ranked) > 1]
    clear = sum(len(board.contenders) == 1 for board in ranked)
    studies = counted(len(leaderboard.boards), "study", "studies")
    size = f"{counted(len(leaderboard.entrants), 'auditor')} entered {studies}."
    if not ranked:
        return f"{size} No study ranks two of them yet."
    shared = " In the others, first place is shared or within chance." if 0 < clear < len(ranked) else ""
    if not clear:
        return f"{size} None has a clear leader: first place is shared or within chance."
    return (
        f"{size} Of the {len(ranked)} with a ranking, {counted(clear, 'has', 'have')} a clear leader.{shared}"
    )


def _verdict(board: Board) -> str:
    if not board.leaders:
        return "Nobody is ranked here."
    names = listed((standing.auditor.name for standing in board.leaders), most=3)
    best = board.leaders[0].shown
    if len(board.ranked) == 1:
        return f"{names} is the only ranked entrant, with {best}."
    verdict = f"{names} {'leads' if len(board.leaders) == 1 else 'share first place'} with {best}"
    others = [standing.auditor.name for standing in board.contenders if standing.rank != 1]
    return (
        f"{verdict}, but the data cannot rule out {listed(others, 'or', most=3)} as the best."
        if others
        else f"{verdict}."
    )


def _board_table(board: Board) -> Table:
    """Only the columns that somebody on this board has a value for."""
    standings = board.standings
    has_rates = any(s.rate and s.rate.low is not None for s in standings)
    offered: list[tuple[bool, Column, Callable[[Standing], Cell]]] = [
        (True, Column("Rank", numeric=True, term="rank"), rank_cell),
        (True, Column("Auditor"), lambda s: cells.auditor(s.auditor, s.marks)),
        (True, Column(measure_name(board.study), numeric=True), score_cell),
        (has_rates, Column("95% interval", axis=Axis(shares=True)), lambda s: cells.plot(s.rate)),
        (has_rates, Column("Rank range", numeric=True, term="rank-range"), rank_range_cell),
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
    return Table(
        f"board-{board_anchor(board.study)}", caption, [column for column, _ in shown], rows, heading=1
    )


def _overviews(leaderboard: Leaderboard) -> Iterator[Table]:
    boards = leaderboard.boards
    parts = -(-len(boards) // _STUDIES_ACROSS)
    for part in range(parts):
        across = boards[len(boards) * part // parts : len(boards) * (part + 1) // parts]
        rows = [
            Row(
                [cells.auditor(entrant.identity), *(_entry(board, entrant) for board in across)],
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


def _entry(board: Board, entrant: Entrant) -> Cell:
    standing = entrant.standings.get(board.study.key)
    if standing is None:
        return cells.absent("not entered")
    place = "unranked" if standing.rank is None else f"rank {standing.rank} of {len(board.ranked)}"
    note = ", ".join([place, *(["self-reported"] if standing.source == "self_reported" else [])])
    return Cell(standing.shown, standing.score, note, absent=standing.score is None)
