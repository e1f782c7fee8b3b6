"""A page for each auditor, with every result that it has."""

from collections.abc import Iterator, Sequence

from site_builder.core.phrasing import counted, listed
from site_builder.project.leaderboard import Board, Entrant
from site_builder.project.results import Results
from site_builder.site import addresses, cells
from site_builder.site.kinds import auditor_section
from site_builder.site.page import KIND_NAMES, LEADERBOARD, Page
from site_builder.site.standings import (
    level_cell,
    measure_name,
    rank_cell,
    rank_range_cell,
    score_cell,
    source_cell,
    study_path,
)
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.summary import Standing


def auditor_pages(results: Results) -> Iterator[Page]:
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
                note=KIND_NAMES[board.study.kind],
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
    places = [
        f"{standing.rank} of {len(board.ranked)} in “{board.study.title}” ({standing.shown})"
        for board, standing in entered
        if standing.rank is not None
    ]
    name = entrant.identity.name
    if not places:
        return f"{name} entered {counted(len(entered), 'study', 'studies')}, and is not ranked."
    return f"{name} ranks {listed(places, most=3)}."
