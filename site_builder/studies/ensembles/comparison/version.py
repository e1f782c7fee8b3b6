"""One version's predictions: the votes of a judge, or those that it gave on one date."""

from __future__ import annotations

from dataclasses import dataclass, replace

from site_builder.stats.arrays import Codes, Floats
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.tables import Column


@dataclass(frozen=True, eq=False)
class Version:
    """One version's predictions on one criterion, as codes. Arrays have an entry per prediction.

    Attributes:
        id, name: Its id in `results.json`, and its display name. Both may be published.
        items: The item codes, in ascending order.
        labels: The joint codes, with NONE for a failed vote.
        omits_modes: Whether it gives verdicts without the failure modes that others give.
        cost, latency: Dollars and milliseconds, with NaN where unknown. None if no prediction has one.
        rationales: None if they may not be published.
    """

    id: str
    name: str
    items: Codes
    labels: Codes
    omits_modes: bool = False
    cost: Floats | None = None
    latency: Floats | None = None
    rationales: Column | None = None

    @classmethod
    def of_judge(cls, criterion: Criterion, judge: int) -> Version:
        votes, rationales = criterion.votes, criterion.evidence.rationales
        whole = cls(
            votes.judges[judge].id,
            votes.judges[judge].name,
            votes.item,
            votes.label,
            votes.by_verdict([judge]),
            votes.cost,
            votes.latency,
            rationales,
        )
        return whole.take(votes.indexes_of([judge]))

    def take(self, entries: Codes) -> Version:
        """The version with only the predictions at these indexes."""
        return replace(
            self,
            items=self.items[entries],
            labels=self.labels[entries],
            cost=None if self.cost is None else self.cost[entries],
            latency=None if self.latency is None else self.latency[entries],
            rationales=None if self.rationales is None else self.rationales.take(entries),
        )
