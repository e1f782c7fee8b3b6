"""The page of each auditor, with its results in every study that it entered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from site_builder.core.phrasing import counted, listed
from site_builder.project.kinds import KINDS
from site_builder.project.leaderboard import Board, Entrant
from site_builder.project.results import Results
from site_builder.site import addresses, cells
from site_builder.site.kinds import auditor_section
from site_builder.site.leaderboard import (
    entrant_path,
    in_reading_order,
    level_cell,
    measure_name,
    rank_cell,
    rank_range_cell,
    score_cell,
    source_cell,
    study_path,
)
from site_builder.site.page import LEADERBOARD, Link, Page
from site_builder.site.table import Cell, Column, Table
from site_builder.studies.summary import Standing


def auditor_pages(results: Results) -> Iterator[Page]:
    """Yield a page for each auditor. A shared id also gets a disambiguation page that links to each."""
    leaderboard = results.leaderboard
    boards = {board.study.key: board for board in leaderboard.boards}
    studies = {study.summary.key: study for study in results.studies}
    in_order = in_reading_order(study.summary for study in results.studies)
    place = {study.key: index for index, study in enumerate(in_order)}

    def entrant_page(entrant: Entrant, auditor_id: str) -> Page:
        who = entrant.identity
        entered = [
            (boards[key], entrant.standings[key]) for key in sorted(entrant.standings, key=place.__getitem__)
        ]
        sections = [
            (
                board.study,
                study_path(board.study),
                replace(section, context={**section.context, "base_url": results.site.base_url}),
            )
            for board, standing in entered
            if (section := auditor_section(studies[board.study.key], standing.auditor.id))
        ]
        context = {"who": who, "results": _results_table(entered), "sections": sections}
        path, lead = entrant_path(leaderboard, entrant, auditor_id), _auditor_lead(entrant, entered)
        return Page(
            path, "site/auditor.html", who.name, context, lead, "Auditor", (LEADERBOARD,), in_report=False
        )

    for auditor_id, entrants in leaderboard.entrants_by_id.items():
        yield from (entrant_page(entrant, auditor_id) for entrant in entrants)
        if len(entrants) > 1:
            links = [
                Link(
                    listed((boards[key].study.title for key in entrant.standings), most=2),
                    entrant_path(leaderboard, entrant, auditor_id),
                )
                for entrant in sorted(entrants, key=lambda each: min(place[key] for key in each.standings))
            ]
            yield _namesakes_page(auditor_id, links)


def _namesakes_page(auditor_id: str, links: Sequence[Link]) -> Page:
    lead = f"{len(links):,} auditors in different studies have this name. Their results are kept apart."
    path, context = addresses.auditor_page(auditor_id), {"namesakes": links}
    return Page(
        path, "site/namesakes.html", auditor_id, context, lead, "Auditor", (LEADERBOARD,), in_report=False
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
