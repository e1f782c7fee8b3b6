"""The price of a call to each judge, in one unit, so that the costs of policies can be compared."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Spend
from site_builder.stats.arrays import Floats
from site_builder.studies.ensembles.votes import MIN_COVERAGE
from site_builder.studies.ensembles.voting import Decision


@dataclass
class CallTally:
    """Running totals of calls: how many, how many have a known price, and the sum of those prices."""

    count: int = 0
    priced: int = 0
    usd: float = 0.0

    def add(self, count: int, costs: Floats | None) -> None:
        self.count += count
        if costs is not None:
            known = costs[~np.isnan(costs)]
            self.priced += len(known)
            self.usd += float(known.sum())

    @property
    def spend(self) -> Spend:
        return Spend(self.usd, self.priced == self.count) if self.priced else Spend()


def total_spend(parts: Iterable[CallTally]) -> Spend:
    spend = Spend.total(part.spend for part in parts if part.count)
    return spend if spend.usd is None else Spend(round(spend.usd, 12), spend.complete)


class Prices:
    """Each judge's price per call: in dollars if every panel judge has a priced call, and otherwise 1.

    A judge's price is the mean of its priced calls, so missing votes and missing prices do not make it look
    cheap. `recorded` holds the share of the compared items that each judge was asked.
    """

    def __init__(self, panel: Decision) -> None:
        votes = panel.votes
        compared = panel.scored if panel.scored.any() else panel.asked
        self.calls = [CallTally() for _ in votes.judges]
        self.recorded: list[float] = []
        for judge, calls in enumerate(self.calls):
            indexes = votes.slice_of(judge)
            calls.add(indexes.stop - indexes.start, None if votes.cost is None else votes.cost[indexes])
            self.recorded.append(int(compared[votes.item[indexes]].sum()) / max(int(compared.sum()), 1))
        asked = [judge for judge in votes.panel if self.calls[judge].count]
        costs_something = any(self.calls[judge].usd and self.recorded[judge] for judge in asked)
        self.in_dollars = costs_something and all(self.calls[judge].priced for judge in asked)

    def of(self, judge: int, among: CallTally | None = None) -> float:
        """The mean price of a judge's calls: of the calls in `among` if any has a price, or else of all."""
        if not self.in_dollars:
            return 1.0
        calls = among if among and among.priced else self.calls[judge]
        return calls.usd / calls.priced if calls.priced else 0.0

    def always_asking(self, judges: Iterable[int]) -> float:
        """The price per item of asking all of `judges` about every item."""
        return sum(self.of(judge) for judge in judges)

    def as_recorded(self, judges: Iterable[int]) -> float:
        """Like `always_asking`, but a judge with low coverage is charged only for its share of items."""
        return sum(self.of(j) * (1 if self.well_recorded([j]) else self.recorded[j]) for j in judges)

    def well_recorded(self, judges: Iterable[int]) -> bool:
        """Whether each of `judges` was asked at least `MIN_COVERAGE` of the compared items."""
        return all(self.recorded[judge] >= MIN_COVERAGE for judge in judges)
