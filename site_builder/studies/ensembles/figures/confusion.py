"""Confusion tables: a judge against the truth, or against another judge."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from site_builder.stats.arrays import Codes, tally
from site_builder.studies.ensembles.votes import NONE, Votes


@dataclass(frozen=True)
class Confusion:
    """A sparse confusion table. `counts` maps (row code, column code) to a non-zero count.

    The codes index `labels`. The column NONE counts failed votes.
    """

    labels: tuple[str, ...]
    counts: dict[tuple[int, int], int]

    @property
    def used(self) -> list[int]:
        """The codes of the labels that occur in any row or column."""
        return sorted({code for cell in self.counts for code in cell} - {NONE})

    def row_totals(self) -> dict[int, int]:
        totals: dict[int, int] = {}
        for (row, _), count in self.counts.items():
            totals[row] = totals.get(row, 0) + count
        return totals


def with_truth(votes: Votes, judge: int) -> Confusion:
    """The table of true labels (rows) against a judge's votes (columns)."""
    by_verdict, indexes = votes.scored_by_verdict(judge), votes.slice_of(judge)
    truth = votes.true_codes(by_verdict=by_verdict)[votes.item[indexes]]
    predicted = votes.codes(by_verdict=by_verdict)[indexes]
    return _counted(truth[truth != NONE], predicted[truth != NONE], votes.scale.names(by_verdict=by_verdict))


def between(votes: Votes, first: int, others: Iterable[int]) -> Iterator[Confusion]:
    """A table of judge `first` (rows) against each of `others`, over the items that both answered."""
    own = votes.slice_of(first)
    labels = np.full(len(votes.items), NONE, dtype=votes.label.dtype)
    labels[votes.item[own]] = votes.label[own]
    for other in others:
        by_verdict, indexes = not (votes.has_modes(first) and votes.has_modes(other)), votes.slice_of(other)
        rows, columns = labels[votes.item[indexes]], votes.codes(by_verdict=by_verdict)[indexes]
        both = (rows != NONE) & (columns != NONE)
        rows = votes.scale.verdict_of[rows[both]] if by_verdict else rows[both]
        yield _counted(rows, columns[both], votes.scale.names(by_verdict=by_verdict))


def _counted(rows: Codes, columns: Codes, labels: tuple[str, ...]) -> Confusion:
    span = len(labels) + 1
    keys, counts = tally(rows.astype(np.int64) * span + columns - NONE, span * span)
    cells = zip(keys.tolist(), counts.tolist(), strict=True)
    return Confusion(labels, {(key // span, key % span + NONE): count for key, count in cells})
