"""The outcome of each item under a study's settings, which a proposal's trial compares before and after."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Spend
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.study import Ensemble
from site_builder.studies.ensembles.votes import NONE
from site_builder.studies.ensembles.voting import Decision


@dataclass(frozen=True)
class ItemOutcome:
    """How one item was decided.

    Attributes:
        item, public_id: The item's own id, and the one that may be published.
        verdict: The decision when failure modes are ignored.
        right: Whether it matches the truth. None without a truth, and False if the item is unresolved.
        tied: Whether the votes tied, before any tie rule.
        escalated: Whether the item goes to a person.
        pending: Whether it needs a vote that is not recorded.
        calls, spend: The number and the cost of the votes that the decision used.
        cluster: A key that the items of one cluster share. None if the study has no clusters.
    """

    item: str
    public_id: str
    label: str | None
    verdict: str | None
    truth: str | None
    right: bool | None
    tied: bool
    escalated: bool
    pending: bool
    calls: int
    spend: Spend
    cluster: tuple[str, str] | None = None


def outcomes(study: Ensemble) -> list[ItemOutcome]:
    """The outcome of each item that the panel was asked about, ignoring people's rulings.

    Under a named criterion, an item's id is `<item>/<criterion>`.
    """
    return [outcome for criterion in study.criteria for outcome in _outcomes(study, criterion)]


def _outcomes(study: Ensemble, criterion: Criterion) -> list[ItemOutcome]:
    votes, label = criterion.votes, criterion.evidence.label
    decision = criterion.decide(study.settings.tie_rule)
    verdict = criterion.decide(study.settings.tie_rule, on_verdicts=True).verdict
    open_items = {c.item_id for c in study.calls if not c.outcome.replied and c.request.run == 1}
    calls, spend = decision.calls, _spend_by_item(decision)
    own_ids = {public: own for own, public in study.public_ids.items()}
    ids = [own_ids.get(item, item) for item in votes.items]
    suffix = f"/{criterion.name}" if criterion.name else ""
    return [
        ItemOutcome(
            item=ids[item] + suffix,
            public_id=votes.items[item] + suffix,
            label=decision.name(item),
            verdict=None if verdict[item] == NONE else votes.scale.verdicts[verdict[item]],
            truth=label(votes.truth[item]),
            right=bool(decision.right[item]) if decision.scored[item] else None,
            tied=bool(decision.tie[item]),
            escalated=bool(decision.unresolved[item]),
            pending=bool(decision.pending[item]) or ids[item] in open_items,
            calls=int(calls[item]),
            spend=spend[item],
            cluster=None if votes.clusters is None else _cluster_key(criterion.clusters[item], ids[item]),
        )
        for item in np.flatnonzero(decision.asked).tolist()
    ]


def _cluster_key(cluster: str, item: str) -> tuple[str, str]:
    """A cluster's key, which is the same in every criterion. An item in no cluster gets its own key."""
    return (cluster, "") if cluster else ("", item)


def _spend_by_item(decision: Decision) -> list[Spend]:
    votes, count = decision.votes, len(decision.asked)
    if votes.cost is None:
        return [Spend()] * count
    used = np.concatenate(decision.stages)
    priced = used[~np.isnan(votes.cost[used])]
    known = np.bincount(votes.item[priced], minlength=count)
    usd = np.bincount(votes.item[priced], votes.cost[priced], count)
    parts = zip(usd.tolist(), known.tolist(), (known == decision.calls).tolist(), strict=True)
    return [Spend(amount, complete) if calls else Spend() for amount, calls, complete in parts]
