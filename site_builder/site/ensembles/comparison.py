"""A comparison of two versions: what changed, and the items that flipped."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from site_builder.core.phrasing import counted, dollars, figure, listed, percent
from site_builder.site import cells, changes
from site_builder.site.ensembles.columns import Field, Fields, numeric, shortened
from site_builder.site.ensembles.item_sets import items_link
from site_builder.site.ensembles.logs import item_cell, label_cell
from site_builder.site.page import Fragment
from site_builder.site.table import Cell, Column, CsvData, Table, Value
from site_builder.studies.changes import Shift
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.comparison import Comparison, Version, wording
from site_builder.studies.ensembles.comparison.moves import Moves
from site_builder.studies.ensembles.votes import NONE

MAX_FLIPS = 25
_MAX_MOVES = 10
_MAX_RATIONALE = 300
_FAILED = "the vote failed"


def comparison_section(
    comparison: Comparison, name: str, *, lead: bool = True, flips: int = MAX_FLIPS, link: str = ""
) -> Fragment:
    """A comparison's sentences and tables, without a heading.

    `name` is the prefix of the tables' ids, and must be unique on the page. `lead=False` omits the verdict,
    for a page that already opens with it. At most `flips` changed items are shown. The CSV and the item
    explorer at `link` list all of them.
    """
    context = {
        "lead": " ".join(wording.sentences(comparison)) if lead else "",
        "changes": changes_table(comparison, name),
        "flips_link": link if len(comparison.flips) else "",
        "counts": " ".join(_counts(comparison)),
        "flips": _flips_table(comparison, f"{name}-flips", flips)
        if flips and len(comparison.flips)
        else None,
    }
    return Fragment("ensembles/comparison.html", context if comparison.shared else {"lead": context["lead"]})


def comparison_sections(
    result: EnsembleResult, flips: int, *, dated: bool = True, opens_page: bool = False
) -> list[tuple[str, str, Fragment]]:
    """The id, heading and body of each of a study's comparisons, the most urgent first.

    `flips` is the number of changed items to show, divided among the comparisons. `dated` includes the
    comparisons between dates. With `opens_page`, a single comparison omits its verdict, which the page's lead
    already gives.
    """
    count = len(result.comparisons)
    numbered = sorted(enumerate(result.comparisons, 1), key=lambda entry: entry[1].urgency)
    return [
        (
            f"comparison-{number}",
            f"From {each.before.name} to {each.after.name}",
            comparison_section(
                each,
                f"changes-{number}",
                lead=count > 1 or not opens_page,
                flips=math.ceil(flips / count),
                link=items_link(result, show=f"changed-{number}"),
            ),
        )
        for number, each in numbered
        if dated or each not in result.history.comparisons
    ]


def changes_table(comparison: Comparison, name: str) -> Table:
    def row(shift: Shift, amount: Callable[[float], str] | None = None, mark: str = "") -> list[Cell]:
        def level(value: float) -> Cell:
            return Cell(percent(value, 1) if shift.is_share else (amount or figure)(value), value)

        title = Cell(shift.name, marks=(mark,) if mark else ())
        change = changes.change(shift, amount)
        return [title, level(shift.before), level(shift.after), change, cells.count(shift.change.n)]

    def family(moves: Moves, title: str, blank: str = "") -> Iterator[list[Cell]]:
        largest = sorted(moves.found, key=lambda move: -abs(move.shift.change.value or 0))[:_MAX_MOVES]
        for move in (move for move in moves.found if move in largest):
            named = title.format(shortened(move.shift.name, 60)) if move.shift.name else blank
            yield row(replace(move.shift, name=named), mark="moved" if move.moved else "")

    rows = [
        *([row(comparison.score)] if comparison.score else []),
        *family(comparison.true_labels, "Where the truth is “{}”"),
        *family(comparison.slices, "In the slice “{}”", "In no slice"),
        *family(comparison.shares, "Share of “{}”"),
        *(row(shift) for shift in (comparison.mean, comparison.failed) if shift),
    ]
    if cost := comparison.cost:
        rows.append(row(cost.scaled(1000, "Spend on 1,000 items"), dollars))
    if comparison.latency:
        rows.append(row(comparison.latency, lambda ms: cells.milliseconds(ms).text))
    columns = [
        Column("Figure"),
        numeric(comparison.before.name),
        numeric(comparison.after.name),
        numeric("Change", "comparing-versions"),
        numeric("n"),
    ]
    return Table(name, "What changed", columns, rows, " ".join(_notes(comparison)), sortable=False)


def _notes(comparison: Comparison) -> Iterator[str]:
    yield "Each change has its 95% interval."
    families = {"true label": comparison.true_labels, "slice": comparison.slices}
    moved = [f"{len(f.moved):,} of {counted(f.tested, noun)}" for noun, f in families.items() if f.tested]
    if moved:
        yield f"The score moved on {listed(moved)}, by tests that are corrected for their number."
    if any(len(f.found) > _MAX_MOVES for f in (*families.values(), comparison.shares)):
        yield f"Of each kind, the {_MAX_MOVES} largest are shown."


def _counts(comparison: Comparison) -> Iterator[str]:
    before, after = comparison.before, comparison.after
    yield f"The label changed on {len(comparison.flips):,} of {counted(comparison.shared, 'item')}."
    if comparison.score and len(comparison.flips):
        yield f"Against the truth, {after.name} gained {comparison.gained:,} and lost {comparison.lost:,}."
    for count, version in ((comparison.only_before, before), (comparison.only_after, after)):
        if count:
            yield f"Left out: {counted(count, 'item')} that only {version.name} judged."
    if comparison.by_verdict:
        yield "Failure modes are ignored, because they are not given by both."


def _flips_table(comparison: Comparison, name: str, most: int) -> Table:
    evidence, flips, versions = comparison.evidence, comparison.flips, (comparison.before, comparison.after)
    votes, entries = evidence.votes, flips.entries.tolist()

    def item(flip: int) -> int:
        return int(comparison.before.items[entries[flip]])

    def rationale(version: Version, flip: int) -> str:
        return version.rationales[entries[flip]] if version.rationales else ""

    def label(version: Version, flip: int) -> str | None:
        return evidence.label(version.labels[entries[flip]])

    def vote(version: Version) -> Field[int]:
        def cell(flip: int) -> Cell:
            why = shortened(rationale(version, flip), _MAX_RATIONALE)
            return replace(label_cell(label(version, flip)), note=why)

        return Field(Column(version.name, wide=bool(explained)), cell)

    def truth(flip: int) -> Cell:
        code = votes.truth[item(flip)]
        return cells.absent() if code == NONE else label_cell(evidence.label(code))

    def download(flip: int) -> list[Value]:
        return [
            votes.items[item(flip)],
            *(label(version, flip) for version in versions),
            evidence.label(votes.truth[item(flip)]),
            flips.direction(flip),
            *(rationale(version, flip) for version in explained),
            *(column[item(flip)] for column in evidence.texts.values()),
        ]

    explained = [v for v in versions if v.rationales and v.rationales.take(flips.entries).test(bool).any()]
    fields: Fields[int] = Fields(
        Field(Column("Item", wide=bool(evidence.texts)), lambda flip: item_cell(evidence, item(flip))),
        *map(vote, versions),
        Field(Column("Truth"), truth, votes.has_truth),
        Field(
            Column("Direction", term="flip"),
            lambda flip: changes.direction(flips.direction(flip), _FAILED),
            votes.has_truth,
        ),
    )
    header = ["Item", *(version.name for version in versions), "Truth", "Direction"]
    header += [*(f"Rationale of {version.name}" for version in explained), *evidence.texts]
    return Table(
        name,
        "What flipped",
        fields.columns,
        fields.rows(range(min(len(flips), most))),
        "Losses come first." if comparison.lost and len(flips) > most else "",
        csv_data=CsvData(len(flips), header, lambda: map(download, range(len(flips)))),
    )
