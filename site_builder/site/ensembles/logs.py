"""The tables that list items: misses, suspect labels, disputed items and ties."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.site import cells
from site_builder.site.ensembles.columns import Field, Fields, numeric, shortened
from site_builder.site.table import Cell, Column, CsvData, Table, Value
from site_builder.stats.arrays import Codes
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.figures.disagreements import most_disputed
from site_builder.studies.ensembles.votes import NONE, ItemVote, ItemVotes, VoteEvidence
from site_builder.studies.ensembles.voting import Decision

_MAX_MISSES = 48
_MAX_MISSES_PER_JUDGE = 10
_MAX_ITEMS = 15
_MAX_LABELS = 5
_MAX_JUDGES_QUOTED = 8


def misses_table(result: EnsembleResult, judges: Sequence[int], name: str = "misses") -> Table:
    """A table of a few misses of each of `judges`. Its CSV has all their misses."""
    votes, misses, evidence = result.votes, result.misses, result.evidence
    each = max(1, min(_MAX_MISSES_PER_JUDGE, _MAX_MISSES // len(judges)))
    shown = [vote for judge in judges[:_MAX_MISSES] for vote in misses.most_informative(judge, each).tolist()]
    suspects, several = set(result.suspects.item.tolist()), len(judges) > 1

    def item(vote: int) -> Cell:
        code = int(votes.item[vote])
        mark = f"label {result.rechecked[code]}" if code in result.rechecked else "suspect label"
        return item_cell(result.evidence, code, (mark,) if code in suspects else ())

    def others(vote: int) -> Cell:
        right, asked = misses.got_right[votes.item[vote]], misses.asked[votes.item[vote]] - 1
        return Cell(f"{right:,} of {asked:,}", float(right / asked) if asked else None)

    fields: Fields[int] = Fields(
        Field(Column("Judge"), lambda vote: cells.auditor(votes.judges[votes.judge[vote]]), several),
        Field(Column("Item", wide=bool(evidence.texts)), item),
        Field(Column("Truth"), lambda vote: label_cell(evidence.label(votes.truth[votes.item[vote]]))),
        Field(Column("Vote"), lambda vote: label_cell(evidence.label(votes.label[vote]))),
        Field(numeric("Others right"), others, len(votes.judges) > 1 and not votes.scale.continuous),
        Field(
            Column("Rationale", wide=True),
            lambda vote: rationale_cell(evidence.rationale(vote)),
            any(map(evidence.rationale, shown)),
        ),
    )
    count = sum(result.judges[judge].misses for judge in judges)
    first = "the farthest first" if votes.scale.ordered else "starting with those that other judges got right"
    return Table(
        name,
        "Where each judge parts from the truth" if several else "Where it parts from the truth",
        fields.columns,
        fields.rows(shown),
        f"At most {each} for each judge, {first}." if count > len(shown) else "",
        empty="No vote misses the truth.",
        csv_data=votes_download(
            result, count, lambda: np.concatenate([misses.of(judge) for judge in judges])
        ),
    )


def votes_download(
    result: EnsembleResult, count: int, find_indexes: Callable[[], Codes], *, hide_truth: bool = False
) -> CsvData:
    """The CSV of `count` votes, each with its item's truth and text. A failed vote has a blank label.

    `find_indexes` returns the votes' indexes, and is called only when the CSV is written. `hide_truth`
    leaves out the truth of items that wait for a ruling.
    """
    votes, evidence = result.votes, result.evidence

    def rows() -> Iterator[tuple[Value, ...]]:
        indexes, labels = find_indexes(), [*votes.scale.names(by_verdict=False), ""]
        items = votes.item[indexes]
        truth = np.where(result.awaits_ruling & hide_truth, NONE, votes.truth)
        return zip(
            [votes.items[item] for item in items.tolist()],
            [votes.judges[judge].name for judge in votes.judge[indexes].tolist()],
            [labels[label] for label in truth[items].tolist()],
            [labels[label] for label in votes.label[indexes].tolist()],
            *([evidence.rationales.take(indexes).cells()] if evidence.rationales else []),
            *(column.take(items).cells() for column in evidence.texts.values()),
            strict=True,
        )

    return CsvData(
        count,
        ["Item", "Judge", "Truth", "Vote", *["Rationale"] * bool(evidence.rationales), *evidence.texts],
        rows,
    )


def item_cell(evidence: VoteEvidence, item: int, marks: tuple[str, ...] = ()) -> Cell:
    texts = list(evidence.text(item).items())[:4]
    text = " · ".join(f"{shortened(name, 30)}: {shortened(value, 120)}" for name, value in texts)
    return Cell(shortened(evidence.votes.items[item], 120), note=text, marks=marks)


def label_cell(label: str | None) -> Cell:
    return cells.absent("failed") if label is None else Cell(shortened(label, 80).replace(" (", "\u00a0("))


def rationale_cell(text: str) -> Cell:
    return Cell(shortened(text)) if text else cells.absent("none given")


def suspects_table(result: EnsembleResult) -> Table | None:
    suspects, votes = result.suspects, result.votes
    if not len(suspects):
        return None
    rivals = votes.scale.names(by_verdict=suspects.by_verdict)

    def row(entry: int) -> list[Value]:
        item = int(suspects.item[entry])
        return [
            votes.items[item],
            result.evidence.label(votes.truth[item]),
            int(suspects.backing[entry]),
            rivals[suspects.label[entry]],
            int(suspects.against[entry]),
            _families(int(suspects.families[entry]), bool(suspects.unknown_family[entry])),
            "changes the verdict" if suspects.changes_verdict[entry] else "changes only the failure mode",
            *[result.rechecked.get(item, "open")] * bool(result.rechecked),
        ]

    def shown(entry: int) -> list[Cell]:
        plain = [cells.count(v) if isinstance(v, int) else label_cell(str(v)) for v in row(entry)[1:]]
        return [item_cell(result.evidence, int(suspects.item[entry])), *plain]

    columns = [
        Column("Item", wide=bool(result.evidence.texts)),
        Column("Truth"),
        numeric("Judges for it"),
        Column("Rival label"),
        numeric("Judges for the rival"),
        Column("They are of"),
        Column("Relabelling"),
        *[Column("Rechecked")] * bool(result.rechecked),
    ]
    whole = CsvData(
        len(suspects), [column.title for column in columns], lambda: map(row, range(len(suspects)))
    )
    open_first = np.argsort(np.isin(suspects.item, list(result.rechecked)), kind="stable")
    rows = [shown(entry) for entry in open_first[:_MAX_ITEMS].tolist()]
    settled = result.rechecked.keys() >= set(suspects.item.tolist())
    caption = "True labels that people have rechecked" if settled else "True labels to look at again"
    return Table("suspect-labels", caption, columns, rows, csv_data=whole)


def _families(known: int, some_unknown: bool) -> str:
    if known > 1:
        return "different families"
    return "families not stated" if some_unknown else "one family"


@dataclass(frozen=True)
class ItemLog:
    """A table of the first few items, and a download of every vote on all the items."""

    shown: Table
    votes: Table


def disputed_log(result: EnsembleResult) -> ItemLog:
    """The items on which the panel is most split, for a study with no truth."""
    caption = "The items on which the panel differs most"
    items = most_disputed(result.panel.decision)
    return _log(result, "disputed", caption, items, "The usable votes agree on every item.")


def ties_log(result: EnsembleResult) -> ItemLog | None:
    """The items that tied or had too few usable votes, unresolved ones first."""
    decision = result.panel.decision
    items = np.r_[np.flatnonzero(decision.unresolved), np.flatnonzero(decision.tie & ~decision.unresolved)]
    if not len(items) or result.votes.scale.continuous:
        return None
    return _log(result, "tied-items", "The items that no majority decides", items, "")


def _log(result: EnsembleResult, name: str, caption: str, items: Codes, empty: str) -> ItemLog:
    """A log of `items`, with a row per vote if there are rationales to show, and otherwise a row per item."""
    votes, decision = result.votes, result.panel.decision
    counted_judges = {votes.judges[j].id for j in (*votes.panel, votes.extra) if j is not None}
    codes = items[:_MAX_ITEMS].tolist()
    found = [
        replace(each, votes=tuple(vote for vote in each.votes if vote.judge.id in counted_judges))
        for each in result.evidence.items(codes)
    ]
    shown_votes = [vote for each in found for vote in each.votes]
    quoted = any(vote.rationale for vote in shown_votes) and len(shown_votes) <= _MAX_JUDGES_QUOTED * len(
        found
    )

    def truth(item: int, each: ItemVotes) -> Cell:
        if each.truth and result.awaits_ruling[item]:
            return cells.absent("hidden until ruled")
        return label_cell(each.truth) if each.truth else cells.absent()

    fields: Fields[tuple[int, ItemVotes]] = Fields(
        Field(Column("Item", wide=bool(result.evidence.texts)), lambda e: item_cell(result.evidence, e[0])),
        Field(
            Column("Outcome", term="deciding-an-item"),
            lambda e: _outcome(decision, e[0]),
            not votes.scale.continuous,
        ),
        Field(Column("Truth"), lambda e: truth(*e), votes.has_truth),
        Field(Column("Votes", wide=True), lambda e: _tally(e[1]), not quoted),
    )
    entries = list(zip(codes, found, strict=True))
    rows, columns = fields.rows(entries), fields.columns
    if quoted:
        rows = [
            [*(row if vote is each.votes[0] else [each.id, *[""] * (len(row) - 1)]), *_quoted(vote)]
            for row, each in zip(rows, found, strict=True)
            for vote in each.votes
        ]
        columns += [Column("Judge"), Column("Vote"), Column("Rationale", wide=True)]
    note = f"The first {len(codes)} of {len(items):,} items." if len(items) > len(codes) else ""
    whole = votes_download(
        result, int(result.misses.asked[items].sum()), lambda: _votes_on(result, items), hide_truth=True
    )
    return ItemLog(
        Table(name, caption, columns, rows, note, empty, sortable=False),
        Table(f"{name}-votes", "every vote on these items", columns, [], csv_data=whole),
    )


def _votes_on(result: EnsembleResult, items: Codes) -> Codes:
    """The indexes of the votes on `items`, grouped by item in the order given."""
    position = np.full(len(result.votes.items), NONE)
    position[items] = np.arange(len(items))
    indexes = np.flatnonzero(position[result.votes.item] != NONE)
    return indexes[np.argsort(position[result.votes.item[indexes]], kind="stable")]


def _quoted(vote: ItemVote) -> list[Cell]:
    return [cells.auditor(vote.judge), label_cell(vote.label), rationale_cell(vote.rationale)]


def _outcome(decision: Decision, item: int) -> Cell:
    if (label := decision.name(item)) is not None:
        return replace(label_cell(label), note="after a tie" if decision.tie[item] else "")
    if decision.tie[item]:
        return cells.status("tie_unresolved", "warn")
    return cells.status("unresolved", "warn", "too few usable votes")


def _tally(item: ItemVotes) -> str:
    """An item's votes in words: each label and the judges who gave it, most common label first."""
    by_label = defaultdict(list)
    for vote in item.votes:
        by_label["nothing usable" if vote.label is None else f"“{shortened(vote.label, 40)}”"].append(
            vote.judge.name
        )
    named = len(item.votes) <= _MAX_JUDGES_QUOTED
    ranked = sorted(by_label.items(), key=lambda entry: -len(entry[1]))
    most = len(ranked) if named else _MAX_LABELS
    parts = [
        f"{label} from {listed(who) if named else counted(len(who), 'judge')}" for label, who in ranked[:most]
    ]
    return "; ".join([*parts, *["…"] * (len(ranked) > most)])
