"""Confusion tables: a judge against the truth, or against another judge."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from site_builder.ensembles.ballots import Ballots
from site_builder.ensembles.scale import NONE
from site_builder.stats.arrays import Codes, tally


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


def between(ballots: Ballots, first: int, second: int) -> Confusion:
    """A row for each label of the first judge, over the items that both answered."""
    by_verdict, votes = not (ballots.has_modes(first) and ballots.has_modes(second)), ballots.of(second)
    rows = ballots.dense([first], by_verdict=by_verdict)[0][ballots.item[votes]]
    columns = ballots.codes(by_verdict=by_verdict)[votes]
    both = (rows >= 0) & (columns >= 0)
    return _counted(rows[both], columns[both], ballots.scale.names(by_verdict=by_verdict))


def _counted(rows: Codes, columns: Codes, labels: tuple[str, ...]) -> Confusion:
    span = len(labels) + 1
    keys, counts = tally(rows.astype(np.int64) * span + columns - NONE, span * span)
    cells = zip(keys.tolist(), counts.tolist(), strict=True)
    return Confusion(labels, {(key // span, key % span + NONE): count for key, count in cells})
