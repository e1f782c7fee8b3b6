"""Confusion tables, as a grid where the labels are few and as a list of rows where they are many."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

from site_builder.core.phrasing import counted, figure, interval, percent
from site_builder.site.ensembles.agreement import pair_anchor
from site_builder.site.ensembles.columns import shortened
from site_builder.site.table import Column, CsvData, Table, Value
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.figures.confusion import Confusion, between, with_truth
from site_builder.studies.ensembles.figures.pairs import primary_kappa
from site_builder.studies.ensembles.votes import NONE

_MAX_LABELS_IN_A_GRID = 10
_MAX_LISTED = 15
_LONGEST_LABEL = 32
# The page size, in bytes, allowed for each group of tables, and the markup size of a table's parts.
_BYTES_FOR_PAIRS = 800_000
_BYTES_FOR_JUDGES = 150_000
_CELL, _LABEL, _TABLE = 12, 28, 320


@dataclass(frozen=True)
class Crosstab:
    """A confusion table ready to draw. Each row is (label, cells, index of the cell that shows agreement)."""

    anchor: str
    title: str
    says: str
    corner: str
    head: Sequence[str]
    rows: Sequence[tuple[str, Sequence[str], int]]


@dataclass(frozen=True)
class Crosstabs:
    """A group of confusion tables, with one CSV download for all of them."""

    tables: Sequence[Crosstab]
    download: Table


def truth_crosstabs(
    result: EnsembleResult, judges: Sequence[int], name: str = "confusion"
) -> Crosstabs | None:
    votes = result.votes
    if not votes.has_truth or votes.scale.continuous:
        return None
    found = [(votes.judges[judge].name, with_truth(votes, judge)) for judge in judges]
    found = [(judge, confusion) for judge, confusion in found if confusion.counts]
    if not found:
        return None
    budget = _BYTES_FOR_JUDGES // len(found)
    tables = [
        Crosstab("", judge, "", "Truth", *_layout(confusion, budget, "Recall")) for judge, confusion in found
    ]
    named = [([judge], confusion) for judge, confusion in found]
    return Crosstabs(tables, _download(name, "the confusion tables", ["Judge", "Truth", "Vote"], named))


def pair_crosstabs(result: EnsembleResult, judges: Sequence[int]) -> Crosstabs | None:
    votes, edges = result.votes, result.about.bands.edges
    met = [pair for pair in combinations(sorted(judges), 2) if pair in result.pairs and result.pairs[pair].n]
    if not met or votes.scale.continuous:
        return None
    confusions = (
        confusion
        for first, pairs in groupby(met, key=lambda pair: pair[0])
        for confusion in between(votes, first, [second for _, second in pairs])
    )
    tables, named = [], []
    for pair, confusion in zip(met, confusions, strict=True):
        kappa = primary_kappa(result.pairs[pair], votes.scale)
        names = [votes.judges[judge].name for judge in pair]
        title = "{} (rows) and {}".format(*(shortened(name, 2 * _LONGEST_LABEL) for name in names))
        says = "undefined" if kappa.value is None else figure(kappa.value, 4, edges)
        says += f" ({interval(kappa, 2, edges)})" if kappa.low is not None else ""
        says = f"{'Weighted kappa' if votes.scale.ordered else 'Kappa'} {says}, {counted(kappa.n, 'item')}"
        budget = _BYTES_FOR_PAIRS // len(met) - len(title.encode())
        tables.append(Crosstab(pair_anchor(*pair), title, says, "Label", *_layout(confusion, budget, None)))
        named.append((names, confusion))
    header = ["Judge", "With", "The judge's label", "The other's label"]
    return Crosstabs(tables, _download("pair-confusion", "the pairs' confusion tables", header, named))


def _layout(
    confusion: Confusion, budget: int, recall: str | None
) -> tuple[list[str], list[tuple[str, Sequence[str], int]]]:
    """The header and rows of a table: a grid if it has few labels and fits `budget` bytes, or else a list."""
    used = confusion.used
    if len(used) > _MAX_LABELS_IN_A_GRID:
        return _listed(confusion, budget, recall or "Same")
    labels = sum(len(shortened(confusion.labels[code], _LONGEST_LABEL).encode()) + _LABEL for code in used)
    if _TABLE + 2 * labels + _CELL * len(used) ** 2 > budget and len(used) > 3:
        return _listed(confusion, budget, recall or "Same")
    return _grid(confusion, recall)


def _grid(confusion: Confusion, recall: str | None) -> tuple[list[str], list[tuple[str, Sequence[str], int]]]:
    counts, totals = confusion.counts, confusion.row_totals()
    columns = confusion.used + [NONE] * any(column == NONE for _, column in counts)
    rows: list[tuple[str, Sequence[str], int]] = []
    for index, row in enumerate(confusion.used):
        if row in totals or not recall:
            shown = [f"{counts[row, column]:,}" if (row, column) in counts else "·" for column in columns]
            share = [_share(counts.get((row, row), 0), totals[row])] if recall else []
            rows.append((_name(confusion, row), [*shown, *share], index))
    return [*(_name(confusion, column) for column in columns), *filter(None, [recall])], rows


def _listed(
    confusion: Confusion, budget: int, same: str
) -> tuple[list[str], list[tuple[str, Sequence[str], int]]]:
    """A row for each of the most often confused labels, with the label most often given instead."""
    counts, totals = confusion.counts, confusion.row_totals()
    instead = {
        row: (column, n) for (row, column), n in sorted(counts.items(), key=lambda c: c[1]) if row != column
    }
    most = max(1, min(_MAX_LISTED, (budget - _TABLE) // (3 * _LABEL + 2 * _LONGEST_LABEL)))
    worst = sorted(totals, key=lambda row: counts.get((row, row), 0) - totals[row])[:most]
    rows: list[tuple[str, Sequence[str], int]] = []
    for row in worst:
        other = f"{_name(confusion, instead[row][0])} ({instead[row][1]:,})" if row in instead else "·"
        rows.append((_name(confusion, row), [_share(counts.get((row, row), 0), totals[row]), other], 0))
    if len(totals) > most:
        rows.append((f"{len(totals) - most:,} more", ["in the CSV", ""], NONE))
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
