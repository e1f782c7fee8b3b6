"""Checked ballots as the arrays of a vote table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from site_builder.tables.ballots import Ballots, Reading
from site_builder.tables.column import Column, Scalar
from site_builder.tables.labels import by_criterion
from site_builder.tables.names import FIRST_RUN
from site_builder.tables.spelling import fold, label_key, natural_order
from site_builder.tables.table import FAILED, Codes, Remark, Scale, Truth, VoteTable


@dataclass
class Coding:
    items: tuple[str, ...]
    criteria: tuple[str, ...]
    scales: tuple[Scale, ...]
    votes: Ballots
    truths: Ballots

    def table(
        self,
        judges: Sequence[str],
        about: tuple[Column, Mapping[str, Column]],
        remarks: Sequence[Remark],
        readings: Sequence[Reading],
    ) -> VoteTable:
        votes, truths = self.votes, self.truths
        runs, orders = (tuple(sorted(votes[part].in_use(), key=natural_order)) for part in ("run", "order"))
        used = {*votes["failure_mode"].tally(), *truths["failure_mode"].tally()}
        modes = ("", *sorted(used, key=lambda mode: (natural_order(mode), mode)))
        kinds = {fold(name): kind for reading in readings for name, kind in reading.kinds.items()}
        truth = Truth(
            name=next(iter(truths["judge"].in_use()), ""),
            item=_coded(truths["item"], self.items),
            criterion=_coded(truths["criterion"], self.criteria),
            label=self._labels(truths),
            mode=_coded(truths["failure_mode"], modes),
            rationale=truths["rationale"],
            file=truths["file"],
            line=_frozen(truths.lines),
        )
        return VoteTable(
            items=self.items,
            judges=tuple(judges),
            criteria=self.criteria,
            runs=runs or (FIRST_RUN,),
            orders=orders or ("",),
            modes=modes,
            scales=self.scales,
            item=_coded(votes["item"], self.items),
            judge=_coded(votes["judge"], judges),
            criterion=_coded(votes["criterion"], self.criteria),
            run=_coded(votes["run"], runs),
            order=_coded(votes["order"], orders),
            label=self._labels(votes),
            mode=_coded(votes["failure_mode"], modes),
            cost_usd=_amounts(votes["cost_usd"]),
            latency_ms=_amounts(votes["latency_ms"]),
            rationale=votes["rationale"],
            file=votes["file"],
            line=_frozen(votes.lines),
            truth=truth if len(truth) else None,
            slices=about[0],
            texts=about[1],
            remarks=tuple(remarks),
            kinds={name: kinds[fold(name)] for name in judges if fold(name) in kinds},
            repeats_rerun_system=any(reading.repeats_rerun_system for reading in readings),
        )

    def _labels(self, ballots: Ballots) -> Codes:
        codes = np.full(len(ballots), FAILED, dtype=np.int32)
        for name, rows in by_criterion(ballots):
            scale = self.scales[self.criteria.index(name)]
            codes[rows] = (
                ballots["label"]
                .take(rows)
                .coded_as(scale.labels if scale.values else map(label_key, scale.labels))
            )
        return _frozen(codes)


def _coded(column: Column, names: Sequence[str]) -> Codes:
    return _frozen(column.coded_as(names))


def _amounts(column: Column) -> NDArray[np.float64]:
    return _frozen(
        column.spread(np.array([float(value or "nan") for value in column.values], dtype=np.float64))
    )


def _frozen(array: NDArray[Scalar]) -> NDArray[Scalar]:
    array.flags.writeable = False
    return array
