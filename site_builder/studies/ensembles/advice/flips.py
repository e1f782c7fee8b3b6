"""The items that a policy decides otherwise than the whole panel."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from site_builder.studies.ensembles.advice.policies import Policy
from site_builder.studies.ensembles.deciding import Decision, TieRule, decide
from site_builder.studies.ensembles.scale import NONE

Effect = Literal["lost", "gained", "both wrong", "unknown"]
_EFFECTS: tuple[Effect, ...] = ("lost", "gained", "both wrong", "unknown")


class Flip(NamedTuple):
    """A label is None where the item goes to a person, or has no truth."""

    item: str
    panel: str | None
    policy: str | None
    truth: str | None
    effect: Effect


@dataclass(frozen=True)
class Flips:
    """Those that the policy loses come first."""

    policy: Policy
    items: tuple[Flip, ...]


def flips(panel: Decision, policy: Policy, rule: TieRule) -> Flips:
    ballots = panel.ballots
    judges = [judge for judge in ballots.panel if ballots.judges[judge] in policy.members]
    by_verdict = panel.by_verdict
    decision = decide(ballots, judges, rule, on_verdicts=by_verdict)
    before, after = (each.verdict if by_verdict else each.label for each in (panel, decision))
    items = np.flatnonzero(decision.asked & (before != after))
    effects = np.select(
        [panel.right[items], decision.right[items], ballots.truth[items] != NONE], [0, 1, 2], 3
    )
    order = np.argsort(effects, kind="stable")
    items, effects = items[order], effects[order]
    # NONE, as an index, finds the None at the end.
    names = [*ballots.scale.names(by_verdict=by_verdict), None]
    truth = ballots.true_codes(by_verdict=by_verdict)
    rows = zip(
        *(column.tolist() for column in (items, before[items], after[items], truth[items], effects)),
        strict=True,
    )
    return Flips(
        policy,
        tuple(Flip(ballots.items[i], names[a], names[b], names[t], _EFFECTS[e]) for i, a, b, t, e in rows),
    )
