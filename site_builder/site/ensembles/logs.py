"""The logs against the truth: misses and suspect labels."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from site_builder.site import cells
from site_builder.site.ensembles.columns import Field, Fields, numeric, shortened
from site_builder.site.table import Cell, Column, Table, Value, Whole
from site_builder.stats.arrays import Codes
from site_builder.studies.ensembles import EnsembleResult

_MOST_MISSES = 48
_MOST_OF_A_JUDGE = 10
_MOST_ITEMS = 15


def misses_table(result: EnsembleResult, judges: Sequence[int], name: str = "misses") -> Table:
    """A few misses of each of `judges`, and all of them for download."""
    ballots, misses, evidence = result.ballots, result.misses, result.evidence
    each = max(1, min(_MOST_OF_A_JUDGE, _MOST_MISSES // len(judges)))
    shown = [vote for judge in judges[:_MOST_MISSES] for vote in misses.most_telling(judge, each).tolist()]
    suspects, several = set(result.suspects.item.tolist()), len(judges) > 1

    def item(vote: int) -> Cell:
        code = int(ballots.item[vote])
        return item_cell(result, code, ("suspect label",) if code in suspects else ())

    def others(vote: int) -> Cell:
        right, asked = misses.got_right[ballots.item[vote]], misses.asked[ballots.item[vote]] - 1
        return Cell(f"{right:,} of {asked:,}", float(right / asked) if asked else None)

    fields: Fields[int] = Fields(
        Field(Column("Judge"), lambda vote: cells.auditor(ballots.judges[ballots.judge[vote]]), several),
        Field(Column("Item", wide=bool(evidence.texts)), item),
        Field(Column("Truth"), lambda vote: label_cell(evidence.label(ballots.truth[ballots.item[vote]]))),
        Field(Column("Vote"), lambda vote: label_cell(evidence.label(ballots.label[vote]))),
        Field(numeric("Others right"), others, len(ballots.judges) > 1 and not ballots.scale.continuous),
        Field(
            Column("Rationale", wide=True),
            lambda vote: rationale_cell(evidence.rationale(vote)),
            any(map(evidence.rationale, shown)),
        ),
    )
    count = sum(result.judges[judge].misses for judge in judges)
    first = (
        "the farthest first" if ballots.scale.ordered else "starting with those that other judges got right"
    )
    return Table(
        name,
        "Where each judge parts from the truth" if several else "Where it parts from the truth",
        fields.columns,
        fields.rows(shown),
        f"At most {each} for each judge, {first}." if count > len(shown) else "",
        empty="No vote misses the truth.",
        whole=votes_whole(result, count, lambda: np.concatenate([misses.of(judge) for judge in judges])),
    )


def votes_whole(result: EnsembleResult, count: int, places: Callable[[], Codes]) -> Whole:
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


def item_cell(result: EnsembleResult, item: int, marks: tuple[str, ...] = ()) -> Cell:
    texts = list(result.evidence.text(item).items())[:4]
    text = " · ".join(f"{shortened(name, 30)}: {shortened(value, 120)}" for name, value in texts)
    return Cell(shortened(result.ballots.items[item], 120), note=text, marks=marks)


def label_cell(label: str | None) -> Cell:
    return cells.absent("failed") if label is None else Cell(shortened(label, 80).replace(" (", "\u00a0("))


def rationale_cell(text: str) -> Cell:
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
        plain = [cells.count(v) if isinstance(v, int) else label_cell(str(v)) for v in row(entry)[1:]]
        return [item_cell(result, int(suspects.item[entry])), *plain]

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
