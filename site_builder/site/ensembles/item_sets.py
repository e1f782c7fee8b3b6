"""The sets of items that the explorer can filter to, and links that open the explorer with a filter set."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from site_builder.auditors import Identity
from site_builder.site.addresses import slug, study_page
from site_builder.stats.arrays import Codes
from site_builder.studies.ensembles import EnsembleResult
from site_builder.studies.ensembles.advice.policies import Policy
from site_builder.studies.ensembles.figures.disagreements import most_disputed
from site_builder.studies.ensembles.votes import NONE

ITEMS_PAGE = "items.html"
# What the filter on a label calls a failed vote.
FAILED_VOTE = "failed-vote"


@dataclass(frozen=True, eq=False)
class ItemSet:
    """A set of items that the explorer can filter to, such as the ties.

    `key` is the value of `show` in the explorer's URL, and `mark` is a tag shown on each item.
    """

    key: str
    title: str
    items: Codes
    mark: str = ""


def items_link(result: EnsembleResult, **filters: str | Identity) -> str:
    """The site path of the explorer with `filters` as its query. `static/explorer.js` lists the filters.

    Values are written as slugs, since the privacy filter would miss a percent-encoded e-mail address.
    """
    query = [f"{key}={slug(value if isinstance(value, str) else value.id)}" for key, value in filters.items()]
    path = study_page("ensembles", result.summary.id, ITEMS_PAGE)
    return f"{path}?{'&'.join(query)}" if query else path


def pair_link(result: EnsembleResult, first: int, second: int, **filters: str) -> str:
    judges = result.votes.judges
    return items_link(result, judge=judges[first], against=judges[second], **filters)


def panel_sets(result: EnsembleResult) -> list[ItemSet]:
    """The item sets that come from the votes and the panel's decisions: misses, disputes, ties and so on."""
    votes, decision = result.votes, result.panel.decision
    disputed = ItemSet("disputed", "Votes that differ", most_disputed(decision))
    failed = ItemSet("failed", "Failed votes", np.unique(votes.item[votes.label == NONE]))
    if result.only_versions:
        return [ItemSet("miss", "Misses of the truth", result.misses.most_missed()), disputed, failed]
    tied = decision.tie & (not votes.scale.continuous)
    ties = np.r_[np.flatnonzero(tied & decision.unresolved), np.flatnonzero(tied & ~decision.unresolved)]
    return [
        ItemSet("miss", "Misses of the truth", np.flatnonzero(decision.scored & ~decision.right)),
        disputed,
        ItemSet("tie", "Ties", ties, "tie"),
        ItemSet("unresolved", "Unresolved", np.flatnonzero(decision.unresolved)),
        ItemSet("awaiting", "Awaiting a ruling", np.flatnonzero(result.awaits_ruling)),
        ItemSet("suspect", "Suspect labels", result.suspects.item, "suspect label"),
        *(
            ItemSet(word, f"Labels {word}", np.array(items), f"label {word}")
            for word in ("confirmed", "corrected")
            if (items := [item for item, found in result.rechecked.items() if found == word])
        ),
        failed,
    ]


def change_sets(result: EnsembleResult) -> Iterator[ItemSet]:
    """Two item sets for each comparison: the items whose label changed, and those whose score fell."""
    for number, each in enumerate(result.comparisons, 1):
        span, items = f"from {each.before.name} to {each.after.name}", each.before.items
        yield ItemSet(f"changed-{number}", f"Flips {span}", items[each.flips.entries])
        yield ItemSet(f"lost-{number}", f"Lost {span}", each.lost_items)


def policy_sets(result: EnsembleResult, policy: Policy) -> Iterator[ItemSet]:
    """Two item sets: those that `policy` decides differently from the panel, and those left to a person."""
    flipped, unresolved = result.advice.findings.items_under(policy)
    yield ItemSet(policy_key("flip", policy), f"Flips under {policy.name}", flipped)
    yield ItemSet(policy_key("open", policy), f"To a person under {policy.name}", unresolved)


def policy_key(kind: str, policy: Policy) -> str:
    """The `ItemSet.key` for a policy: `kind` plus the policy's hash. `items_link` leaves it unchanged."""
    return f"{kind}-{slug(repr(policy.document())).rpartition('--')[2]}"
