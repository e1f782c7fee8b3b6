"""The pages that list cards: by date, and by target file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from site_builder.core.phrasing import counted, listed
from site_builder.site import addresses, cells
from site_builder.site.page import PROPOSALS, Page
from site_builder.site.proposals.pipeline import next_move
from site_builder.site.table import Column, CsvData, Table, Value
from site_builder.site.table_csv import csv_value
from site_builder.studies.proposals import ProposalResult
from site_builder.studies.proposals.front_matter import AXES
from site_builder.studies.proposals.history import STATUSES, Move, Remark

# Card pages are never in a subfolder, so no card's id can collide with this path.
FILES = "proposals/lists/files.html"
# With more cards than this, the index omits their dispositions, to keep a page under 2 MB.
_MAX_FULL_CARDS = 500
_CARDS_PER_PAGE = 2_000
_MAX_LISTED_BY_FILE = 5_000
_WAITS = {
    "review": "a person's decision",
    "shipped": "the change to be made",
    "meta_council_verdict": "the council",
    "meta_argument": "the argument",
    "meta_filter_score": "the filter",
}


def index_pages(newest: Sequence[ProposalResult]) -> Iterator[Page]:
    starts = range(0, len(newest), _CARDS_PER_PAGE)
    paths = [f"proposals/lists/{n + 1}.html" if n else addresses.PROPOSALS for n in range(len(starts))]
    for number, (start, path) in enumerate(zip(starts, paths, strict=True)):
        shown = newest[start : start + _CARDS_PER_PAGE]
        statuses = {proposal.status for proposal in shown}
        context = {
            "proposals": shown,
            "brief": len(newest) > _MAX_FULL_CARDS,
            "facets": {
                "status": [status for status in STATUSES if status in statuses],
                "kind": sorted({proposal.kind for proposal in shown}),
            },
            "older": next(iter(paths[number + 1 :]), None),
            "files": FILES if any(proposal.target_files for proposal in newest) else None,
            "waiting": [] if number else _waiting(newest),
            "downloads": [] if number else _downloads(newest),
        }
        if number:
            yield Page(
                path, "proposals/index.html", f"Older proposals, {number}", context, parents=(PROPOSALS,)
            )
        else:
            yield Page(path, "proposals/index.html", "Proposals", context, _lead(newest))


def _waiting(proposals: Sequence[ProposalResult]) -> list[tuple[ProposalResult, str]]:
    """The open cards and what each waits for. Those that wait for a person's decision come first."""
    moves = [(proposal, next_move(proposal)) for proposal in proposals if proposal.reviewed]
    return [(proposal, words) for move, words in _WAITS.items() for proposal, then in moves if then == move]


def _lead(proposals: Sequence[ProposalResult]) -> str:
    statuses = Counter(proposal.status for proposal in proposals)
    tally = listed(f"{statuses[status]:,} {status}" for status in STATUSES if status in statuses)
    lead = f"{counted(len(proposals), 'proposal')}: {tally}."
    verdicts: Counter[str] = Counter(proposal.trial.falsifier for proposal in proposals if proposal.trial)
    if not verdicts:
        return lead
    words = {
        "falsified": ("was falsified", "were falsified"),
        "survived": ("survived", "survived"),
        "not_enough_data": ("has too few data", "have too few data"),
    }
    said = listed(counted(verdicts[verdict], *words[verdict]) for verdict in words if verdict in verdicts)
    return f"{lead} Of {verdicts.total():,} tried on recorded judgments, {said}."


def _downloads(proposals: Sequence[ProposalResult]) -> list[Table]:
    """Two CSV tables: all proposals' histories, and their self-scores. This avoids two files per proposal."""
    moves: list[list[Value]] = [
        [proposal.id, move.when, move.name, move.outcome, _reasons(move), _cost(move)]
        for proposal in proposals
        for move in proposal.history
    ]
    scores = [
        [p.id, *_by_axis(p.self_score), *_by_axis(p.filter_scores)]
        for p in proposals
        if p.self_score or p.filter_scores
    ]
    axes = [*AXES, "total"]
    return [
        _download("histories", "Histories", ["proposal", "at", "move", "outcome", "reasons", "cost"], moves),
        _download(
            "self-scores", "Self-scores", ["proposal", *axes, *(f"filter {axis}" for axis in axes)], scores
        ),
    ]


def _reasons(move: Move) -> str:
    def line(remark: Remark) -> str:
        who = remark.by.name + f" ({remark.stance})" * bool(remark.stance) if remark.by else ""
        return ": ".join(filter(None, [who, remark.text]))

    return "\n".join(map(line, move.remarks))


def _cost(move: Move) -> Value:
    return None if move.spend is None else csv_value(cells.spend(move.spend))


def _by_axis(scores: Sequence[tuple[str, int]]) -> list[Value]:
    """A score for each axis, and their total. All are blank if there are none."""
    given = dict(scores)
    return [*map(given.get, AXES), sum(given.values()) if given else None]


def _download(name: str, caption: str, header: list[str], rows: list[list[Value]]) -> Table:
    return Table(name, caption, [*map(Column, header)], [], csv_data=CsvData(len(rows), header, lambda: rows))


def files_page(newest: Sequence[ProposalResult]) -> Page:
    by_file = defaultdict(list)
    for proposal in newest:
        for name in proposal.target_files:
            by_file[name].append(proposal)
    shared = {name: cards for name, cards in sorted(by_file.items()) if len(cards) > 1}
    most = max(_MAX_LISTED_BY_FILE // max(len(shared), 1), 2)
    lead = f"{counted(len(shared), 'file is', 'files are')} the target of more than one proposal."
    context = {"files": {name: (cards[:most], len(cards[most:])) for name, cards in shared.items()}}
    title = "Proposals by target file"
    return Page(FILES, "proposals/files.html", title, context, lead, parents=(PROPOSALS,), in_report=False)
