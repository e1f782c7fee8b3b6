"""Confusion tables, as a grid where the labels are few and as a list of rows where they are many."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

from site_builder.auditors import Identity
from site_builder.core.phrasing import counted, percent
from site_builder.site.ensembles.columns import shortened
from site_builder.site.ensembles.item_sets import FAILED_VOTE, items_link, pair_link
from site_builder.site.table import Column, CsvData, Table, Value
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.figures.confusion import Confusion, between, with_truth
from site_builder.studies.ensembles.figures.pairs import MAX_MATRIX_JUDGES
from site_builder.studies.ensembles.votes import NONE

_MAX_LABELS_IN_A_GRID = 10
_MAX_LISTED = 15
_LONGEST_LABEL = 32
# The page size, in bytes, allowed for a group of tables, and the markup size of a table's parts.
_BYTES = 700_000
_CELL, _LABEL, _TABLE = 130, 28, 320
# With more pairs than this, their tables are only in the CSV. The explorer can show any of their cells.
_MAX_PAIRS = 15

# A cell's text, and the link to its items.
Count = tuple[str, str]
Layout = tuple[list[str], list[tuple[str, Sequence[Count], int]]]
# Gives that link from the labels of a row and a column.
LinkOf = Callable[[str, str], str]


@dataclass(frozen=True)
class Crosstab:
    """A confusion table ready to draw. Each row is (label, cells, index of the cell that shows agreement)."""

    title: str
    says: str
    corner: str
    head: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Count], int]]


@dataclass(frozen=True)
class Crosstabs:
    """A group of confusion tables, with one CSV download for all of them."""

    tables: Sequence[Crosstab]
    download: Table


def truth_crosstabs(
    result: EnsembleResult, judges: Sequence[int], name: str = "confusion", *, most: int = 1
) -> Crosstabs | None:
    """Confusion tables against the truth for the first `most` of `judges`. The CSV also covers the rest.

    The CSV is limited to `MAX_MATRIX_JUDGES` judges.
    """
    votes = result.votes
    if not votes.has_truth or votes.scale.continuous:
        return None
    found = [(votes.judges[judge], with_truth(votes, judge)) for judge in judges[:MAX_MATRIX_JUDGES]]
    found = [(judge, confusion) for judge, confusion in found if confusion.counts]
    if not found:
        return None

    def table(judge: Identity, confusion: Confusion) -> Crosstab:
        def link(truth: str, vote: str) -> str:
            return items_link(result, judge=judge, truth=truth, vote=vote)

        return Crosstab(judge.name, "", "Truth", *_layout(confusion, _BYTES // len(shown), "Recall", link))

    shown, named = found[:most], [([judge.name], confusion) for judge, confusion in found]
    download = _download(name, "the confusion tables", ["Judge", "Truth", "Vote"], named)
    return Crosstabs([table(*each) for each in shown], download)


def pair_crosstabs(result: EnsembleResult, judges: Sequence[int]) -> Crosstabs | None:
    votes = result.votes
    met = [pair for pair in combinations(sorted(judges), 2) if pair in result.pairs and result.pairs[pair].n]
    if not met or votes.scale.continuous:
        return None

    confusions = (
        confusion
        for first, pairs in groupby(met, key=lambda pair: pair[0])
        for confusion in between(votes, first, [second for _, second in pairs])
    )
    named = [([votes.judges[j].name for j in pair], each) for pair, each in zip(met, confusions, strict=True)]

    def table(pair: tuple[int, int], names: list[str], confusion: Confusion) -> Crosstab:
        def link(vote: str, other: str) -> str:
            return pair_link(result, *pair, vote=vote, other=other)

        title = "{} (rows) and {}".format(*(shortened(name, 2 * _LONGEST_LABEL) for name in names))
        says = counted(result.pairs[pair].n, "item")
        return Crosstab(title, says, "Label", *_layout(confusion, _BYTES // len(met), None, link))

    tables = (
        [table(pair, *each) for pair, each in zip(met, named, strict=True)] if len(met) <= _MAX_PAIRS else []
    )
    header = ["Judge", "With", "The judge's label", "The other's label"]
    return Crosstabs(tables, _download("pair-confusion", "the pairs' confusion tables", header, named))


def _layout(confusion: Confusion, budget: int, recall: str | None, link: LinkOf) -> Layout:
    """The header and rows of a table: a grid if it has few labels and fits `budget` bytes, or else a list."""
    used = confusion.used
    labels = sum(len(shortened(confusion.labels[code], _LONGEST_LABEL).encode()) + _LABEL for code in used)
    fits = len(used) <= 3 or _TABLE + 2 * labels + _CELL * len(used) ** 2 <= budget

    def count(row: int, column: int) -> Count:
        if (row, column) not in confusion.counts:
            return "·", ""
        label = FAILED_VOTE if column == NONE else confusion.labels[column]
        return f"{confusion.counts[row, column]:,}", link(confusion.labels[row], label)

    if fits and len(used) <= _MAX_LABELS_IN_A_GRID:
        return _grid(confusion, recall, count)
    return _listed(confusion, budget, recall or "Same", count)


def _grid(confusion: Confusion, recall: str | None, count: Callable[[int, int], Count]) -> Layout:
    counts, totals = confusion.counts, confusion.row_totals()
    columns = confusion.used + [NONE] * any(column == NONE for _, column in counts)
    rows: list[tuple[str, Sequence[Count], int]] = []
    for index, row in enumerate(confusion.used):
        if row in totals or not recall:
            share = [(_share(counts.get((row, row), 0), totals[row]), "")] if recall else []
            rows.append((_name(confusion, row), [*(count(row, column) for column in columns), *share], index))
    return [*(_name(confusion, column) for column in columns), *filter(None, [recall])], rows


def _listed(confusion: Confusion, budget: int, same: str, count: Callable[[int, int], Count]) -> Layout:
    """Lay out a confusion table as a list: the most-missed labels, each with its commonest substitute."""
    counts, totals = confusion.counts, confusion.row_totals()
    instead = {row: column for (row, column) in sorted(counts, key=counts.__getitem__) if row != column}
    most = max(1, min(_MAX_LISTED, (budget - _TABLE) // (_CELL + 3 * _LABEL + 2 * _LONGEST_LABEL)))
    worst = sorted(totals, key=lambda row: counts.get((row, row), 0) - totals[row])[:most]
    rows: list[tuple[str, Sequence[Count], int]] = []
    for row in worst:
        text, path = count(row, instead[row]) if row in instead else ("·", "")
        other = f"{_name(confusion, instead[row])} ({text})" if path else text
        own = _share(counts.get((row, row), 0), totals[row])
        rows.append((_name(confusion, row), [(own, ""), (other, path)], 0))
    if len(totals) > most:
        rows.append((f"{len(totals) - most:,} more", [("in the CSV", ""), ("", "")], NONE))
    return [same, "Else mostly"], rows


def _share(hits: int, total: int) -> str:
    return f"{percent(hits / total)} ({hits:,}/{total:,})"


def _name(confusion: Confusion, code: int) -> str:
    return "(failed)" if code == NONE else shortened(confusion.labels[code], _LONGEST_LABEL)


def _download(name: str, caption: str, header: list[str], named: list[tuple[list[str], Confusion]]) -> Table:
    def rows() -> Iterator[list[Value]]:
        for judges, confusion in named:
            for (row, column), count in confusion.counts.items():
                yield [
                    *judges,
                    confusion.labels[row],
                    "" if column == NONE else confusion.labels[column],
                    count,
                ]

    count = sum(len(confusion.counts) for _, confusion in named)
    return Table(name, caption, [Column(header[0])], [], csv_data=CsvData(count, [*header, "Items"], rows))
