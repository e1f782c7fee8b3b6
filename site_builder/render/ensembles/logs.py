"""The tables with a row an item: misses, suspect labels, disputed items and ties."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from site_builder.ensembles import EnsembleResult
from site_builder.ensembles.deciding import Decision
from site_builder.ensembles.disagreements import most_disputed
from site_builder.ensembles.evidence import Cast, ItemVotes
from site_builder.ensembles.scale import NONE
from site_builder.phrasing import counted, listed
from site_builder.render import cells
from site_builder.render.ensembles.columns import Field, Fields, numeric, shortened
from site_builder.render.table import Cell, Column, Table, Value, Whole
from site_builder.stats.arrays import Codes

_MOST_MISSES = 48
_MOST_OF_A_JUDGE = 10
_MOST_ITEMS = 15
_MOST_LABELS = 5
_MOST_JUDGES_QUOTED = 8


def misses_table(result: EnsembleResult, judges: Sequence[int], name: str = "misses") -> Table:
    """A few misses of each of `judges`, and all of them for download."""
    ballots, misses, evidence = result.ballots, result.misses, result.evidence
    each = max(1, min(_MOST_OF_A_JUDGE, _MOST_MISSES // len(judges)))
    shown = [vote for judge in judges[:_MOST_MISSES] for vote in misses.most_telling(judge, each).tolist()]
    suspects, several = set(result.suspects.item.tolist()), len(judges) > 1

    def item(vote: int) -> Cell:
        code = int(ballots.item[vote])
        return _item(result, code, ("suspect label",) if code in suspects else ())

    def others(vote: int) -> Cell:
        right, asked = misses.got_right[ballots.item[vote]], misses.asked[ballots.item[vote]] - 1
        return Cell(f"{right:,} of {asked:,}", float(right / asked) if asked else None)

    fields: Fields[int] = Fields(
        Field(Column("Judge"), lambda vote: cells.auditor(ballots.judges[ballots.judge[vote]]), several),
        Field(Column("Item", wide=bool(evidence.texts)), item),
        Field(Column("Truth"), lambda vote: _label(evidence.label(ballots.truth[ballots.item[vote]]))),
        Field(Column("Vote"), lambda vote: _label(evidence.label(ballots.label[vote]))),
        Field(numeric("Others right"), others, len(ballots.judges) > 1 and not ballots.scale.continuous),
        Field(
            Column("Rationale", wide=True),
            lambda vote: _rationale(evidence.rationale(vote)),
            any(map(evidence.rationale, shown)),
        ),
    )
    count = sum(result.judges[judge].misses for judge in judges)
    first = "the farthest first" if ballots.scale.ordered else "first those that other judges got right"
    return Table(
        name,
        "Where each judge parts from the truth" if several else "Where it parts from the truth",
        fields.columns,
        fields.rows(shown),
        f"Up to {each} a judge: {first}." if count > len(shown) else "",
        empty="No vote misses the truth.",
        whole=_votes_whole(result, count, lambda: np.concatenate([misses.of(judge) for judge in judges])),
    )


def _votes_whole(result: EnsembleResult, count: int, places: Callable[[], Codes]) -> Whole:
    """Some votes for download, each with its item's truth and text. A failed vote has a blank label."""
    ballots, evidence = result.ballots, result.evidence

    def rows() -> Iterator[tuple[Value, ...]]:
        votes, labels = places(), [*ballots.scale.names(by_verdict=False), ""]
        items, names = ballots.item[votes], [judge.name for judge in ballots.judges]
        return zip(
            [ballots.items[item] for item in items.tolist()],
            [names[judge] for judge in ballots.judge[votes].tolist()],
            [labels[label] for label in ballots.truth[items].tolist()],
            [labels[label] for label in ballots.label[votes].tolist()],
            *([evidence.rationales.take(votes).cells()] if evidence.rationales else []),
            *(column.take(items).cells() for column in evidence.texts.values()),
            strict=True,
        )

    return Whole(
        count,
        ["Item", "Judge", "Truth", "Vote", *["Rationale"] * bool(evidence.rationales), *evidence.texts],
        rows,
    )


def _item(result: EnsembleResult, item: int, marks: tuple[str, ...] = ()) -> Cell:
    texts = list(result.evidence.text(item).items())[:4]
    text = " · ".join(f"{shortened(name, 30)}: {shortened(value, 120)}" for name, value in texts)
    return Cell(shortened(result.ballots.items[item], 120), note=text, marks=marks)


def _label(label: str | None) -> Cell:
    return cells.absent("failed") if label is None else Cell(shortened(label, 80).replace(" (", "\u00a0("))


def _rationale(text: str) -> Cell:
    return Cell(shortened(text)) if text else cells.absent("none given")


def suspects_table(result: EnsembleResult) -> Table | None:
    suspects, ballots = result.suspects, result.ballots
    if not len(suspects):
        return None
    rivals = ballots.scale.names(by_verdict=suspects.by_verdict)

    def row(entry: int) -> list[Value]:
        item = int(suspects.item[entry])
        return [
            ballots.items[item],
            result.evidence.label(ballots.truth[item]),
            int(suspects.backing[entry]),
            rivals[suspects.label[entry]],
            int(suspects.against[entry]),
            _families(int(suspects.families[entry]), bool(suspects.unknown_family[entry])),
            "changes the verdict" if suspects.changes_verdict[entry] else "changes only the failure mode",
        ]

    def shown(entry: int) -> list[Cell]:
        plain = [cells.count(v) if isinstance(v, int) else _label(str(v)) for v in row(entry)[1:]]
        return [_item(result, int(suspects.item[entry])), *plain]

    columns = [
        Column("Item", wide=bool(result.evidence.texts)),
        Column("Truth"),
        numeric("Judges for it"),
        Column("Rival label"),
        numeric("Judges for the rival"),
        Column("They are of"),
        Column("Relabelling"),
    ]
    whole = Whole(len(suspects), [column.title for column in columns], lambda: map(row, range(len(suspects))))
    rows = [shown(entry) for entry in range(min(len(suspects), _MOST_ITEMS))]
    return Table("suspect-labels", "True labels to look at again", columns, rows, whole=whole)


def _families(known: int, some_unknown: bool) -> str:
    if known > 1:
        return "different families"
    return "families not stated" if some_unknown else "one family"


def disputed_table(result: EnsembleResult) -> Table:
    """For a study with no truth: the items on which the panel is most split."""
    caption = "The items on which the panel differs most"
    items = most_disputed(result.panel.decision)
    return _items_table(result, "disputed", caption, items, "The usable votes agree on every item.")


def ties_table(result: EnsembleResult) -> Table | None:
    """The items that tied or lacked usable votes, the open ones first."""
    decision = result.panel.decision
    items = np.r_[np.flatnonzero(decision.unresolved), np.flatnonzero(decision.tie & ~decision.unresolved)]
    if not len(items) or result.ballots.scale.continuous:
        return None
    return _items_table(result, "tied-items", "The items that no majority decides", items, "")


def _items_table(result: EnsembleResult, name: str, caption: str, items: Codes, empty: str) -> Table:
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
        Field(Column("Item", wide=bool(result.evidence.texts)), lambda e: _item(result, e[0])),
        Field(
            Column("Outcome", term="deciding-an-item"),
            lambda e: _outcome(decision, e[0]),
            not ballots.scale.continuous,
        ),
        Field(
            Column("Truth"), lambda e: _label(e[1].truth) if e[1].truth else cells.absent(), ballots.has_truth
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
    whole = _votes_whole(result, len(rows), lambda: _votes_on(result, items))
    note = f"The first {len(codes)} of {len(items):,} items. " if len(items) > len(codes) else ""
    return Table(
        name,
        caption,
        columns,
        rows,
        f"{note}The CSV has every vote on them.",
        empty,
        sortable=False,
        whole=whole,
    )


def _votes_on(result: EnsembleResult, items: Codes) -> Codes:
    """The places of the votes on some items, item by item in the order given."""
    place = np.full(len(result.ballots.items), NONE)
    place[items] = np.arange(len(items))
    votes = np.flatnonzero(place[result.ballots.item] != NONE)
    return votes[np.argsort(place[result.ballots.item[votes]], kind="stable")]


def _quoted(cast: Cast) -> list[Cell]:
    return [cells.auditor(cast.judge), _label(cast.label), _rationale(cast.rationale)]


def _outcome(decision: Decision, item: int) -> Cell:
    if (label := decision.name(item)) is not None:
        return replace(_label(label), note="after a tie" if decision.tie[item] else "")
    if decision.tie[item]:
        return cells.status("tie_unresolved", "warn")
    return cells.status("unresolved", "warn", "too few usable votes")


def _tally(item: ItemVotes) -> str:
    """Each label with who gave it, the commonest first."""
    by_label = defaultdict(list)
    for cast in item.votes:
        by_label["(failed)" if cast.label is None else shortened(cast.label, 40)].append(cast.judge.name)
    named = len(item.votes) <= _MOST_JUDGES_QUOTED
    ranked = sorted(by_label.items(), key=lambda entry: -len(entry[1]))
    most = len(ranked) if named else _MOST_LABELS
    parts = [
        f"{label}: {listed(who) if named else counted(len(who), 'vote')}" for label, who in ranked[:most]
    ]
    return " · ".join([*parts, *["…"] * (len(ranked) > most)])
