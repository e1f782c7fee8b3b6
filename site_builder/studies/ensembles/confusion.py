"""Confusion tables: a judge against the truth, or against another judge."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from site_builder.stats.arrays import Codes, tally
from site_builder.studies.ensembles.ballots import Ballots
from site_builder.studies.ensembles.scale import NONE


@dataclass(frozen=True)
class Confusion:
    """`counts` holds the cells that are not empty, by the codes of their row and column.

    The codes index `labels`. A column of NONE counts failed votes.
    """

    labels: tuple[str, ...]
    counts: dict[tuple[int, int], int]

    @property
    def used(self) -> list[int]:
        return sorted({code for cell in self.counts for code in cell} - {NONE})

    def row_totals(self) -> dict[int, int]:
        totals: dict[int, int] = {}
        for (row, _), count in self.counts.items():
            totals[row] = totals.get(row, 0) + count
        return totals


def with_truth(ballots: Ballots, judge: int) -> Confusion:
    """A row for each true label, over the items that the judge was asked."""
    by_verdict, votes = ballots.scored_by_verdict(judge), ballots.of(judge)
    truth = ballots.true_codes(by_verdict=by_verdict)[ballots.item[votes]]
    given = ballots.codes(by_verdict=by_verdict)[votes]
    return _counted(truth[truth != NONE], given[truth != NONE], ballots.scale.names(by_verdict=by_verdict))


def between(ballots: Ballots, first: int, others: Iterable[int]) -> Iterator[Confusion]:
    """A judge against each of `others`: a row for each of its labels, over the items that both answered."""
    own = ballots.of(first)
    labels = np.full(len(ballots.items), NONE, dtype=ballots.label.dtype)
    labels[ballots.item[own]] = ballots.label[own]
    for other in others:
        by_verdict, votes = not (ballots.has_modes(first) and ballots.has_modes(other)), ballots.of(other)
        rows, columns = labels[ballots.item[votes]], ballots.codes(by_verdict=by_verdict)[votes]
        both = (rows != NONE) & (columns != NONE)
        rows = ballots.scale.verdict_of[rows[both]] if by_verdict else rows[both]
        yield _counted(rows, columns[both], ballots.scale.names(by_verdict=by_verdict))


def _counted(rows: Codes, columns: Codes, labels: tuple[str, ...]) -> Confusion:
    span = len(labels) + 1
    keys, counts = tally(rows.astype(np.int64) * span + columns - NONE, span * span)
    cells = zip(keys.tolist(), counts.tolist(), strict=True)
    return Confusion(labels, {(key // span, key % span + NONE): count for key, count in cells})
