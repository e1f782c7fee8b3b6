"""The tables that list items: misses, suspect labels, disputed items and ties."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from site_builder.core.phrasing import counted, listed
from site_builder.site import cells
from site_builder.site.ensembles.columns import Field, Fields, numeric, shortened
from site_builder.site.ensembles.item_sets import ItemSet
from site_builder.site.table import Cell, Column, CsvData, Table, Value
from site_builder.stats.arrays import Codes
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.votes import NONE, ItemVotes, VoteEvidence
from site_builder.studies.ensembles.voting import Decision

_MAX_MISSES = 12
_MAX_MISSES_PER_JUDGE = 10
_MAX_ITEMS = 15
_BATCH = 20_000
_MAX_LABELS = 5
_MAX_JUDGES_QUOTED = 8


def misses_table(result: EnsembleResult, judges: Sequence[int], name: str = "misses") -> Table:
    """A table of a few misses of each of `judges`. Its CSV has all their misses."""
    votes, misses, evidence = result.votes, result.misses, result.evidence
    each = max(1, min(_MAX_MISSES_PER_JUDGE, _MAX_MISSES // len(judges)))
    shown = [vote for judge in judges[:_MAX_MISSES] for vote in misses.most_informative(judge, each).tolist()]
    suspects, several = set(result.suspects.item.tolist()), len(judges) > 1
    compared = len(votes.judges) > 1 and not votes.scale.continuous

    def item(vote: int) -> Cell:
        code = int(votes.item[vote])
        mark = f"label {result.rechecked[code]}" if code in result.rechecked else "suspect label"
        return item_cell(result.evidence, code, (mark,) if code in suspects else ())

    def others(vote: int) -> Cell:
        right, asked = misses.got_right[votes.item[vote]], misses.asked[votes.item[vote]] - 1
        return Cell(f"{right:,} of {asked:,}", int(right))

    fields: Fields[int] = Fields(
        Field(Column("Judge"), lambda vote: cells.auditor(votes.judges[votes.judge[vote]]), several),
        Field(Column("Item", wide=bool(evidence.texts)), item),
        Field(Column("Truth"), lambda vote: label_cell(evidence.label(votes.truth[votes.item[vote]]))),
        Field(Column("Vote"), lambda vote: label_cell(evidence.label(votes.label[vote]))),
        Field(numeric("Others right"), others, compared),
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
            result, count, lambda: np.concatenate([misses.of(judge) for judge in judges]), of_misses=True
        ),
    )


def votes_download(
    result: EnsembleResult, count: int, find_indexes: Callable[[], Codes], *, of_misses: bool = False
) -> CsvData:
    """The CSV of `count` votes, each with its item's truth and text. A failed vote has a blank label.

    `find_indexes` returns the votes' indexes, and is called only when the CSV is written. With `of_misses`,
    the CSV says how many other judges were right. Without it, the truth is blank for items that await a
    ruling.
    """
    votes, evidence, misses = result.votes, result.evidence, result.misses
    others = of_misses and len(votes.judges) > 1 and not votes.scale.continuous

    def rows() -> Iterator[tuple[Value, ...]]:
        indexes, labels = find_indexes(), [*votes.scale.names(by_verdict=False), ""]
        items = votes.item[indexes]
        truth = votes.truth if of_misses else np.where(result.awaits_ruling, NONE, votes.truth)
        return zip(
            [votes.items[item] for item in items.tolist()],
            [votes.judges[judge].name for judge in votes.judge[indexes].tolist()],
            [labels[label] for label in truth[items].tolist()],
            [labels[label] for label in votes.label[indexes].tolist()],
            *([misses.got_right[items].tolist(), (misses.asked[items] - 1).tolist()] if others else []),
            *([evidence.rationales.take(indexes).cells()] if evidence.rationales else []),
            *(column.take(items).cells() for column in evidence.texts.values()),
            strict=True,
        )

    header = ["Item", "Judge", "Truth", "Vote", *["Others right", "Others asked"] * others]
    return CsvData(count, [*header, *["Rationale"] * bool(evidence.rationales), *evidence.texts], rows)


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


def downloads(
    result: EnsembleResult, sets: Mapping[str, ItemSet], judges: Sequence[int]
) -> list[tuple[str, Table]]:
    """The CSV downloads offered beside the explorer, each as its link text and its table."""
    votes, every = result.votes, len(result.votes.item)
    whole = votes_download(result, every, lambda: np.argsort(votes.item, kind="stable"))
    found = [("every vote", Table("votes", "every vote", [], [], csv_data=whole))]
    if votes.has_truth:
        found.append(("each judge's misses", misses_table(result, judges)))
    for key, name, words in (("disputed", "disputed", "disputed items"), ("tie", "tied-items", "ties")):
        found += [(words, items_table(result, name, words, sets[key].items, shown=0))] if key in sets else []
    return [(words, table) for words, table in found if table.count]


def items_table(
    result: EnsembleResult, name: str, caption: str, items: Codes, shown: int = _MAX_ITEMS
) -> Table:
    """A row for each of the first `shown` of `items`, and a CSV of them all."""
    votes, evidence, decision = result.votes, result.evidence, result.panel.decision
    several, quoted = len(votes.judges) > 1 and not result.only_versions, bool(evidence.rationales)

    def truth(item: int) -> Cell:
        if votes.truth[item] == NONE:
            return cells.absent("none")
        hidden = result.awaits_ruling[item]
        return cells.absent("hidden until ruled") if hidden else label_cell(evidence.label(votes.truth[item]))

    def rows() -> Iterator[list[Value]]:
        for start in range(0, len(items), _BATCH):
            codes = items[start : start + _BATCH].tolist()
            for code, each in zip(codes, evidence.items(codes), strict=True):
                yield [
                    each.id,
                    *[decision.name(code) or _outcome(decision, code).text] * several,
                    *[None if result.awaits_ruling[code] else each.truth] * votes.has_truth,
                    _tally(each, whole=True),
                    *[_rationales(each, whole=True)] * quoted,
                    *(each.text.get(title) for title in evidence.texts),
                ]

    fields: Fields[tuple[int, ItemVotes]] = Fields(
        Field(Column("Item", wide=bool(evidence.texts)), lambda e: item_cell(evidence, e[0])),
        Field(Column("Outcome", term="deciding-an-item"), lambda e: _outcome(decision, e[0]), several),
        Field(Column("Truth"), lambda e: truth(e[0]), votes.has_truth),
        Field(Column("Votes", wide=True), lambda e: _tally(e[1])),
        Field(Column("Rationales", wide=True), lambda e: _rationales(e[1]), quoted),
    )
    codes = items[:shown].tolist()
    return Table(
        name,
        caption,
        fields.columns,
        fields.rows(zip(codes, evidence.items(codes), strict=True)) if codes else [],
        empty="The usable votes agree on every item.",
        sortable=False,
        csv_data=CsvData(len(items), [*(column.title for column in fields.columns), *evidence.texts], rows),
    )


def _outcome(decision: Decision, item: int) -> Cell:
    if (label := decision.name(item)) is not None:
        return replace(label_cell(label), note="after a tie" if decision.tie[item] else "")
    if not decision.asked[item]:
        return cells.absent("not asked")
    return cells.status("unresolved", "warn", "a tie" if decision.tie[item] else "too few usable votes")


def _tally(item: ItemVotes, *, whole: bool = False) -> str:
    """An item's votes in words: each label and the judges who gave it, most common label first."""
    by_label = defaultdict(list)
    for label, judge in zip(item.labels, item.judges, strict=True):
        by_label[label].append(judge.name)
    named = len(item.labels) <= _MAX_JUDGES_QUOTED
    ranked = sorted(by_label.items(), key=lambda entry: -len(entry[1]))
    most = len(ranked) if named or whole else _MAX_LABELS
    parts = [
        ("nothing usable" if label is None else f"“{label if whole else shortened(label, 40)}”")
        + f" from {listed(who) if named else counted(len(who), 'judge')}"
        for label, who in ranked[:most]
    ]
    return "; ".join([*parts, *["…"] * (len(ranked) > most)])


def _rationales(item: ItemVotes, *, whole: bool = False) -> str:
    given = [
        f"{judge.name}: {text}" for judge, text in zip(item.judges, item.rationales, strict=True) if text
    ]
    return (
        "\n".join(given) if whole else " · ".join(shortened(text, 200) for text in given[:_MAX_JUDGES_QUOTED])
    )
