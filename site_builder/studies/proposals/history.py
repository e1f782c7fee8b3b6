"""A card's history: its events (called moves), the order in which they may come, and the resulting status."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from site_builder.auditors import Auditors, Identity
from site_builder.core.documents import Document
from site_builder.core.problems import ContentError, Location, Problems, quoted
from site_builder.core.values import Spend
from site_builder.studies.proposals.front_matter import Decision, FrontMatter, HistoryEntry, MoveName


@dataclass(frozen=True)
class Remark:
    """What one auditor said in a move. `stance` is the side or the verdict, such as "for" or "pass"."""

    by: Identity | None
    text: str
    stance: str = ""


@dataclass(frozen=True)
class Move:
    """One event in a card's history.

    `spend` is set only on moves recorded by `judgeboard run`, and `scores` only on a recorded filter move.
    """

    at: dt.date
    name: MoveName
    outcome: Decision | None = None
    remarks: tuple[Remark, ...] = ()
    scores: tuple[tuple[str, int], ...] = ()
    spend: Spend | None = None

    @property
    def day(self) -> dt.date:
        return dt.date(self.at.year, self.at.month, self.at.day)

    @property
    def when(self) -> str:
        return self.at.isoformat(" ", "minutes") if isinstance(self.at, dt.datetime) else self.at.isoformat()


@dataclass(frozen=True)
class Stage:
    """A card's status after a move, a sentence that describes it, and the only move allowed next."""

    status: str
    disposition: str
    then: MoveName | None = None


STAGES: dict[tuple[MoveName, Decision | None], Stage] = {
    ("meta_genesis", None): Stage("proposed", "Proposed, and waiting for the filter.", "meta_filter_score"),
    ("meta_filter_score", "passed"): Stage(
        "filter passed", "Passed by the filter, and waiting to be argued.", "meta_argument"
    ),
    ("meta_argument", None): Stage(
        "argued", "Argued for and against, and waiting for the council.", "meta_council_verdict"
    ),
    ("meta_council_verdict", "passed"): Stage(
        "council passed", "Passed by the council, and waiting for a person to decide.", "review"
    ),
    ("review", "passed"): Stage("accepted", "Accepted on review, and not yet shipped.", "shipped"),
    ("shipped", None): Stage("shipped", "Accepted and shipped.", "reverted"),
    ("reverted", None): Stage("reverted", "Shipped, and later reverted."),
    ("meta_filter_score", "deferred"): Stage("deferred", "Put off by the filter.", "meta_filter_score"),
    ("meta_council_verdict", "deferred"): Stage(
        "deferred", "Put off by the council.", "meta_council_verdict"
    ),
    ("review", "deferred"): Stage("deferred", "Put off on review, to be decided later.", "review"),
    ("meta_filter_score", "rejected"): Stage(
        "filter rejected", "Rejected by the filter, before any argument."
    ),
    ("meta_council_verdict", "rejected"): Stage(
        "council rejected", "Rejected by the council, so it never reached a person."
    ),
    ("review", "rejected"): Stage("rejected", "Rejected by a person on review."),
}
STATUSES = tuple(dict.fromkeys(stage.status for stage in STAGES.values()))

LocatedMove = tuple[Move, Location]


def written_moves(front: FrontMatter, document: Document, auditors: Auditors) -> list[LocatedMove]:
    """The moves written in the front matter, oldest first, though the card may list them newest first.

    A card without a history gets a single `meta_genesis` move on its `date`.
    """
    if not front.history:
        if front.date is None:
            raise ContentError.at(document.at(), "'date' is missing", "add the day on which it was proposed")
        return [(Move(front.date, "meta_genesis"), document.at("date"))]
    problems, moves = Problems(), []
    for index, entry in enumerate(front.history):
        _check_entry(entry, at := document.at("history", index), auditors, problems)
        by = auditors.identity(entry.by) if entry.by else None
        remarks = (Remark(by, entry.reason),) if by or entry.reason else ()
        moves.append((Move(entry.at, entry.move, entry.outcome, remarks), at))
    written_first = document.value["history"][0]
    if moves[0][0].name != "meta_genesis" and moves[-1][0].name == "meta_genesis":
        moves.reverse()
        written_first = document.value["history"][-1]
    _check_times(moves, problems)
    first = moves[0][0]
    if front.date and first.name == "meta_genesis" and not _on_day(first, front.date, written_first):
        message = f"the date is not that of meta_genesis, {first.day}"
        problems.error(document.at("date"), message, "correct one, or leave 'date' out")
    problems.raise_errors()
    return moves


def _on_day(move: Move, date: dt.date, written: Mapping[str, object]) -> bool:
    """Whether a move falls on `date`, either in UTC or in the time zone in which it was written."""
    day = Move(date, move.name).day
    return day == move.day or str(written["at"]).strip().startswith(day.isoformat())


def _check_entry(entry: HistoryEntry, at: Location, auditors: Auditors, problems: Problems) -> None:
    if (entry.move, entry.outcome) not in STAGES:
        if entry.outcome is None:
            problems.error(at, f"{entry.move} has no outcome", "add outcome: passed, rejected or deferred")
        else:
            problems.error(at, f"{entry.move} decides nothing", "remove its outcome")
    listed = auditors.listed.get(entry.by or "")
    if entry.move == "review" and listed and listed.kind in ("model", "program"):
        problems.error(
            at, f"{quoted(entry.by)} is a {listed.kind}, and only a person reviews", "name the person"
        )


def _check_times(moves: Sequence[LocatedMove], problems: Problems) -> None:
    for (earlier, _), (later, at) in pairwise(moves):
        timed = isinstance(earlier.at, dt.datetime) and isinstance(later.at, dt.datetime)
        if later.at < earlier.at if timed else later.day < earlier.day:
            message = f"{later.name} is out of order: it is dated before {earlier.name}, at {earlier.when}"
            problems.error(at, message, "correct its time, or its place in the history")


def check_after_records(written: LocatedMove, recorded: Move) -> None:
    """Raise an error if a written move is dated before the recorded move that it follows.

    One day of slack is allowed, because records are in UTC and people write local time.
    """
    move, at = written
    if (recorded.day - move.day).days > 1:
        message = f"{move.name} is out of order: it is dated before the recorded {recorded.name}"
        raise ContentError.at(at, message, f"date it after {recorded.when}")


def stage_after(moves: Sequence[LocatedMove]) -> Stage:
    """The stage that a card reaches after these moves. Raises an error if a move is out of order."""
    stage = Stage("", "", "meta_genesis")
    for move, at in moves:
        if move.name != stage.then:
            where = f"the card is {stage.status!r}" if stage.status else "nothing stands before it"
            hint = (
                f"the next move is {stage.then}"
                if stage.then
                else "no move follows that, so write a new card"
            )
            raise ContentError.at(at, f"{move.name} is out of order, since {where}", hint)
        stage = STAGES[move.name, move.outcome]
    return stage
