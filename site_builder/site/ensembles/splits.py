"""The logs of items on which the panel is split: disputes and ties."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.site import cells
from site_builder.site.ensembles.columns import Field, Fields, shortened
from site_builder.site.ensembles.logs import item_cell, label_cell, rationale_cell, votes_whole
from site_builder.site.table import Cell, Column, Table
from site_builder.stats.arrays import Codes
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.deciding import Decision
from site_builder.studies.ensembles.disagreements import most_disputed
from site_builder.studies.ensembles.evidence import Cast, ItemVotes
from site_builder.studies.ensembles.scale import NONE

_MOST_ITEMS = 15
_MOST_LABELS = 5
_MOST_JUDGES_QUOTED = 8


@dataclass(frozen=True)
class ItemLog:
    """The first items of a log, and for download every vote on all of them."""

    shown: Table
    votes: Table


def disputed_log(result: EnsembleResult) -> ItemLog:
    """For a study with no truth: the items on which the panel is most split."""
    caption = "The items on which the panel differs most"
    items = most_disputed(result.panel.decision)
    return _log(result, "disputed", caption, items, "The usable votes agree on every item.")


def ties_log(result: EnsembleResult) -> ItemLog | None:
    """The items that tied or lacked usable votes, the open ones first."""
    decision = result.panel.decision
    items = np.r_[np.flatnonzero(decision.unresolved), np.flatnonzero(decision.tie & ~decision.unresolved)]
    if not len(items) or result.ballots.scale.continuous:
        return None
    return _log(result, "tied-items", "The items that no majority decides", items, "")


def _log(result: EnsembleResult, name: str, caption: str, items: Codes, empty: str) -> ItemLog:
    """A row for each vote where there are rationales to read, and else a row for each item."""
    ballots, decision = result.ballots, result.panel.decision
    counted_judges = {ballots.judges[j].id for j in (*ballots.panel, ballots.extra) if j is not None}
    codes = items[:_MOST_ITEMS].tolist()
    found = [
        replace(each, votes=tuple(cast for cast in each.votes if cast.judge.id in counted_judges))
        for each in result.evidence.items(codes)
    ]
    votes = [cast for each in found for cast in each.votes]
    quoted = any(cast.rationale for cast in votes) and len(votes) <= _MOST_JUDGES_QUOTED * len(found)
    fields: Fields[tuple[int, ItemVotes]] = Fields(
        Field(Column("Item", wide=bool(result.evidence.texts)), lambda e: item_cell(result, e[0])),
        Field(
            Column("Outcome", term="deciding-an-item"),
            lambda e: _outcome(decision, e[0]),
            not ballots.scale.continuous,
        ),
        Field(
            Column("Truth"),
            lambda e: label_cell(e[1].truth) if e[1].truth else cells.absent(),
            ballots.has_truth,
        ),
        Field(Column("Votes", wide=True), lambda e: _tally(e[1]), not quoted),
    )
    entries = list(zip(codes, found, strict=True))
    rows, columns = fields.rows(entries), fields.columns
    if quoted:
        rows = [
            [*(row if cast is each.votes[0] else [each.id, *[""] * (len(row) - 1)]), *_quoted(cast)]
            for row, each in zip(rows, found, strict=True)
            for cast in each.votes
        ]
        columns += [Column("Judge"), Column("Vote"), Column("Rationale", wide=True)]
    note = f"The first {len(codes)} of {len(items):,} items." if len(items) > len(codes) else ""
    whole = votes_whole(result, int(result.misses.asked[items].sum()), lambda: _votes_on(result, items))
    return ItemLog(
        Table(name, caption, columns, rows, note, empty, sortable=False),
        Table(f"{name}-votes", "every vote on these items", columns, [], whole=whole),
    )


def _votes_on(result: EnsembleResult, items: Codes) -> Codes:
    """The places of the votes on some items, item by item in the order given."""
    place = np.full(len(result.ballots.items), NONE)
    place[items] = np.arange(len(items))
    votes = np.flatnonzero(place[result.ballots.item] != NONE)
    return votes[np.argsort(place[result.ballots.item[votes]], kind="stable")]


def _quoted(cast: Cast) -> list[Cell]:
    return [cells.auditor(cast.judge), label_cell(cast.label), rationale_cell(cast.rationale)]


def _outcome(decision: Decision, item: int) -> Cell:
    if (label := decision.name(item)) is not None:
        return replace(label_cell(label), note="after a tie" if decision.tie[item] else "")
    if decision.tie[item]:
        return cells.status("tie_unresolved", "warn")
    return cells.status("unresolved", "warn", "too few usable votes")


def _tally(item: ItemVotes) -> str:
    """Each label with who gave it, the commonest first."""
    by_label = defaultdict(list)
    for cast in item.votes:
        by_label["nothing usable" if cast.label is None else f"“{shortened(cast.label, 40)}”"].append(
            cast.judge.name
        )
    named = len(item.votes) <= _MOST_JUDGES_QUOTED
    ranked = sorted(by_label.items(), key=lambda entry: -len(entry[1]))
    most = len(ranked) if named else _MOST_LABELS
    parts = [
        f"{label} from {listed(who) if named else counted(len(who), 'judge')}" for label, who in ranked[:most]
    ]
    return "; ".join([*parts, *["…"] * (len(ranked) > most)])
