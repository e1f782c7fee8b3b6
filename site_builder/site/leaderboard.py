"""The leaderboard page: a board for each ranked study, and the reason why any other has none."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from site_builder.auditors import Identity
from site_builder.core.phrasing import counted, listed
from site_builder.project.kinds import KINDS
from site_builder.project.leaderboard import Board, Entrant, Leaderboard
from site_builder.site import addresses, cells
from site_builder.site.axis import Axis
from site_builder.site.page import Link, Page
from site_builder.site.table import Cell, Column, Row, Table, Tone
from site_builder.studies.summary import Standing, Summary
from site_builder.tables.spelling import natural_order

_NOT_STATED = "not stated"
# As many studies as fit across a sheet of paper.
_STUDIES_PER_TABLE = 6
_LEVELS: dict[str | None, tuple[str, Tone]] = {
    "full": ("full", "good"),
    "partial": ("partial", "warn"),
    "none": ("not conformant", "bad"),
    "passed": ("passed", "good"),
    "exact": ("exact", "good"),
}


@dataclass(frozen=True)
class _View:
    """One selectable view of the leaderboard page. `summary` is its line in the list of boards."""

    id: str
    title: str
    summary: str
    verdict: str
    tables: Sequence[Table]
    study: Link | None = None


@dataclass(frozen=True)
class _Unranked:
    """A study without a ranking. `others` is how many more of its criteria are unranked for this `reason`."""

    id: str
    study: Link
    others: int
    reason: str


def leaderboard_page(leaderboard: Leaderboard) -> Page:
    by_key = {board.study.key: board for board in leaderboard.boards}
    boards = [by_key[study.key] for study in in_reading_order(board.study for board in leaderboard.boards)]
    ranked = [board for board in boards if board.ranked]
    views = [_board_view(leaderboard, board) for board in ranked]
    if tables := list(_across_studies(leaderboard, ranked)):
        verdict = "The auditors that entered more than one. Scores of different studies are never averaged."
        views.append(_View("overview", "Across studies", "The same auditors side by side", verdict, tables))
    context = {
        "views": views,
        "table_names": [table.name for view in views for table in view.tables],
        "facets": _facet_values(standing for board in ranked for standing in board.standings),
        "unranked": list(_unranked([board for board in boards if not board.ranked])),
    }
    return Page(
        addresses.LEADERBOARD, "site/leaderboard.html", "Co-auditor leaderboard", context, _lead(leaderboard)
    )


def _board_view(leaderboard: Leaderboard, board: Board) -> _View:
    study, table = board.study, _board_table(leaderboard, board)
    link = Link(f"See the {KINDS[study.kind].title.lower()}", study_path(study))
    return _View(board_anchor(study), study.title, _leader(board), _board_conclusion(board), [table], link)


def _leader(board: Board) -> str:
    """Who leads a board, in a few words, with caveats such as "lead within chance"."""
    if not board.leaders:
        return "Nobody leads"
    if len(board.leaders) > 1:
        return f"{len(board.leaders):,} share first place"
    first = board.leaders[0]
    caveats = [
        *first.marks,
        *[f"rank {first.rank}"] * (first.rank != 1),
        *["no rival"] * (len(board.competitors) == 1),
        *["lead within chance"] * (len(board.contenders) > 1),
    ]
    return ", ".join([f"{first.auditor.name}: {first.shown}", *caveats])


def _unranked(boards: Sequence[Board]) -> Iterator[_Unranked]:
    for (_, reason), group in groupby(boards, lambda board: (board.study.folder, _why_unranked(board))):
        first, *others = (board.study for board in group)
        yield _Unranked(board_anchor(first), Link(first.title, study_path(first)), len(others), reason)


def _why_unranked(board: Board) -> str:
    if board.study.kind == "scorings":
        return "A scoring ranks its candidates, not its judges."
    if board.study.kind == "drills":
        return "No attempt is complete."
    if board.study.kind == "suites":
        return "Every entry is stale."
    if any("in doubt" in standing.marks for standing in board.standings):
        return "Its data are in doubt."
    if not board.study.measure:
        return "It has no true labels to rank its judges by."
    return "No judge has a score against the truth yet."


def _facets(who: Identity) -> dict[str, str]:
    return {"kind": who.kind or _NOT_STATED, "family": who.family or _NOT_STATED}


def _facet_values(standings: Iterable[Standing]) -> dict[str, list[str]]:
    """The values offered by each filter, leaving out filters on which all auditors are alike."""
    found: dict[str, set[str]] = {}
    for standing in standings:
        for name, value in _facets(standing.auditor).items():
            found.setdefault(name, set()).add(value)
    return {
        name: sorted(values, key=lambda value: (value == _NOT_STATED, natural_order(value), value))
        for name, values in found.items()
        if len(values) > 1
    }


def board_anchor(study: Summary) -> str:
    return f"{study.kind}-{addresses.slug(study.id)}"


def _lead(leaderboard: Leaderboard) -> str:
    if not leaderboard.boards:
        return "Nobody has entered a study yet."
    ranked = [board for board in leaderboard.boards if len(board.competitors) > 1]
    clear = sum(board.has_clear_leader for board in ranked)
    studies = counted(len({board.study.folder for board in leaderboard.boards}), "study", "studies")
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
    contests = f"{counted(len(ranked), 'board')} with a contest"
    return f"{size} Of {contests}, {counted(clear, 'has', 'have')} a clear leader.{shared}"


def _board_conclusion(board: Board) -> str:
    aside = _not_competing(board)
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


def _not_competing(board: Board) -> str:
    """Describe the entrants that are ranked but cannot win, such as "the reference and 2 demonstrations".

    Empty if there are none.
    """
    references = sum(standing.is_reference for standing in board.ranked)
    made_up = len(board.ranked) - len(board.competitors) - references
    demonstrations = "a demonstration" if made_up == 1 else counted(made_up, "demonstration")
    return listed(["the reference"] * bool(references) + [demonstrations] * bool(made_up))


def _board_table(leaderboard: Leaderboard, board: Board) -> Table:
    """One study's ranking. An optional column is shown only if some entrant has a value for it."""
    standings = sorted(board.standings, key=lambda s: (s.rank or math.inf, natural_order(s.auditor.name)))
    has_rates = any(s.rate and s.rate.low is not None for s in standings)
    has_ranges = has_rates or any(s.rank_low != s.rank_high for s in standings)
    offered: list[tuple[bool, Column, Callable[[Standing], Cell]]] = [
        (True, Column("Rank", numeric=True, term="rank"), rank_cell),
        (True, Column("Auditor"), lambda s: _name_cell(leaderboard, leaderboard.entrant(board, s), s.marks)),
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
    rows = [Row([cell(s) for _, cell in shown], facets=_facets(s.auditor)) for s in standings]
    caption = f"Ranking in “{board.study.title}”"
    columns = [column for column, _ in shown]
    return Table(f"board-{board_anchor(board.study)}", caption, columns, rows, board.study.ranking, heading=1)


def _across_studies(leaderboard: Leaderboard, ranked: Sequence[Board]) -> Iterator[Table]:
    """Tables of the scores of auditors who are on several boards, split to fit a printed page."""
    keys = {board.study.key for board in ranked}
    entrants = [entrant for entrant in leaderboard.entrants if len(entrant.standings.keys() & keys) > 1]
    boards = [board for board in ranked if any(board.study.key in each.standings for each in entrants)]
    parts = -(-len(boards) // _STUDIES_PER_TABLE)
    for part in range(parts):
        across = boards[len(boards) * part // parts : len(boards) * (part + 1) // parts]
        rows = [
            Row(
                [_name_cell(leaderboard, entrant), *(_overview_cell(b, entrant) for b in across)],
                # An auditor can have a row in each part, and the filter counts it once.
                facets=_facets(entrant.identity) | {"key": str(number)},
            )
            for number, entrant in enumerate(entrants)
            if any(board.study.key in entrant.standings for board in across)
        ]
        yield Table(
            f"overview-{part + 1}",
            "Each auditor in each study" + (f", part {part + 1} of {parts}" if parts > 1 else ""),
            [Column("Auditor"), *(Column(board.study.title, numeric=True) for board in across)],
            rows,
            note="Each study has its own measure, so compare down a column and not along a row.",
        )


def _name_cell(leaderboard: Leaderboard, entrant: Entrant, marks: Iterable[str] = ()) -> Cell:
    who = entrant.identity
    return replace(cells.auditor(who, marks), path=entrant_path(leaderboard, entrant, who.id))


def _overview_cell(board: Board, entrant: Entrant) -> Cell:
    standing = entrant.standings.get(board.study.key)
    if standing is None:
        return cells.absent("not entered")
    rank = "unranked" if standing.rank is None else f"rank {standing.rank} of {len(board.ranked)}"
    note = ", ".join([rank, *(["self-reported"] if standing.source == "self_reported" else [])])
    return Cell(standing.shown, standing.value, note, absent=standing.value is None)


def entrant_path(leaderboard: Leaderboard, entrant: Entrant, auditor_id: str) -> str:
    """The path of an entrant's page. If several entrants share the id, the path includes a study's key."""
    path = addresses.auditor_page(auditor_id)
    if len(leaderboard.entrants_by_id[auditor_id]) == 1:
        return path
    return f"{path.removesuffix('.html')}~{addresses.slug(next(iter(entrant.standings)))}.html"


def in_reading_order(studies: Iterable[Summary]) -> list[Summary]:
    """Studies by kind and then by folder, with `week-2` before `week-10`. Criteria keep their order."""
    kinds = list(KINDS)
    return sorted(studies, key=lambda study: (kinds.index(study.kind), natural_order(study.folder)))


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
    return Cell(who.kind or _NOT_STATED, note=who.family or "", absent=who.kind is None)
