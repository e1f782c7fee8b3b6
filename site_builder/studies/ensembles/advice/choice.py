"""Testing each policy against the whole panel, and choosing the policy to recommend."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from site_builder.stats.non_inferiority import ALPHA, items_to_pass, non_inferiority_p
from site_builder.stats.significance import holm
from site_builder.studies.ensembles.advice.policies import shortlist
from site_builder.studies.ensembles.advice.prices import Prices
from site_builder.studies.ensembles.advice.replay import ReplayedPolicy, replay, whole_panel
from site_builder.studies.ensembles.voting import Decision, TieRule

# How a policy compares with the whole panel:
# - same: it decides as the panel does on any votes, so it needs no test.
# - shown: the test shows that it is within the margin.
# - open: it is within the margin on these items, but the test is inconclusive.
# - short: it is worse by the margin or more on these items.
# - thin: one of its judges was asked too few of the items to test it.
MarginFinding = Literal["same", "shown", "open", "short", "thin"]
Status = Literal["shown", "provisional", "whole_panel"]


@dataclass(frozen=True)
class TestedPolicy:
    """A replayed policy with the result of its non-inferiority test. `p` is adjusted by Holm's method."""

    replayed: ReplayedPolicy
    finding: MarginFinding
    p: float | None = None


@dataclass(frozen=True)
class Choice:
    """The recommended policy, with all the policies that were compared.

    Attributes:
        panel: The whole panel, which is the reference.
        shortlisted: The number of judges from which the policies were formed.
        in_dollars: Whether prices are in dollars. Otherwise they count calls.
        on_verdicts: Whether failure modes are ignored, because a judge of the panel omits them.
        safe: The cheapest policy known to be within the margin. It may be the panel itself.
        contender: The best policy cheaper than `safe` whose test is inconclusive.
        more_items: The forecast of further items needed to show the contender within the margin.
        pick: The recommendation: `safe` or, provisionally, the contender.
    """

    panel: ReplayedPolicy
    tested: tuple[TestedPolicy, ...]
    shortlisted: int
    margin: float
    in_dollars: bool
    on_verdicts: bool
    pick: ReplayedPolicy
    safe: ReplayedPolicy
    contender: ReplayedPolicy | None
    more_items: int | None

    @property
    def status(self) -> Status:
        if self.pick is self.contender:
            return "provisional"
        return "whole_panel" if self.pick is self.panel else "shown"

    @property
    def has_truth(self) -> bool:
        return self.panel.match.n > 0

    @property
    def clearly_better(self) -> ReplayedPolicy | None:
        """The best policy within the margin, if its whole interval lies above the pick's match."""
        policies = [each.replayed for each in self.tested if each.finding in ("same", "shown")]
        best = min(policies, key=lambda each: (_shortfall(each), each.price), default=None)
        picked = self.pick.match.value
        return best if best and picked is not None and (best.match.low or 0) > picked else None

    @property
    def close_rivals(self) -> list[ReplayedPolicy]:
        """The other shown policies that cost the same as the pick and are within the margin of it."""
        shown = [each.replayed for each in self.tested if each.finding == "shown"]
        rivals = [each for each in shown if each is not self.pick and each.price == self.pick.price]
        return sorted(
            (each for each in rivals if _shortfall(each) - _shortfall(self.pick) < self.margin),
            key=_shortfall,
        )

    def finding(self, replayed: ReplayedPolicy) -> MarginFinding:
        return next((each.finding for each in self.tested if each.replayed is replayed), "same")

    def share(self, replayed: ReplayedPolicy) -> float:
        """A policy's price as a share of the whole panel's price."""
        return replayed.price / self.panel.price

    def document(self) -> dict[str, Any]:
        more = self.more_items if self.status == "provisional" else None
        return {
            **self.pick.policy.document(),
            "status": self.status,
            "margin": self.margin,
            "more_items": more,
        }


def choose(panel: Decision, rule: TieRule, margin: float) -> Choice:
    """Replay every policy, and pick the cheapest that is shown to be within `margin` of the whole panel."""
    prices, judges = Prices(panel), shortlist(panel)
    whole = whole_panel(panel, prices)
    tested = _tested(replay(panel, judges, rule, prices), whole, len(judges), margin)
    cheaper = [each for each in tested if each.replayed.price < whole.price]

    def found(*findings: MarginFinding) -> list[ReplayedPolicy]:
        return [each.replayed for each in cheaper if each.finding in findings]

    safe = min(found("same", "shown"), key=lambda each: (each.price, _shortfall(each)), default=whole)
    still_open = [each for each in found("open") if each.price < safe.price]
    contender = min(still_open, key=lambda each: (_shortfall(each), each.price), default=None)
    pick, more_items = safe, None
    if contender:
        tries = sum(each.p is not None for each in tested) * _selection_factor(contender, whole, len(judges))
        more_items = items_to_pass(contender.against_panel, margin, ALPHA / tries)
        if not found("shown") and (safe is whole or _shortfall(contender) <= 0):
            pick = contender
    return Choice(
        whole,
        tuple(tested),
        len(judges),
        margin,
        prices.in_dollars,
        panel.by_verdict,
        pick,
        safe,
        contender,
        more_items,
    )


def _tested(
    policies: Sequence[ReplayedPolicy], whole: ReplayedPolicy, shortlisted: int, margin: float
) -> list[TestedPolicy]:
    """Test each policy for non-inferiority to the whole panel, with Holm's correction."""
    untested = [_without_a_test(each, whole) for each in policies]
    family = [each for each, finding in zip(policies, untested, strict=True) if finding is None]
    raw = {paired: non_inferiority_p(paired, margin) for paired in {each.against_panel for each in family}}
    adjusted = iter(
        holm(min(raw[each.against_panel] * _selection_factor(each, whole, shortlisted), 1) for each in family)
    )
    return [
        TestedPolicy(each, finding) if finding else _by_test(each, next(adjusted), margin)
        for each, finding in zip(policies, untested, strict=True)
    ]


def _without_a_test(replayed: ReplayedPolicy, whole: ReplayedPolicy) -> MarginFinding | None:
    """The finding of a policy that needs no test or has too few votes for one. Otherwise None."""
    if len(replayed.policy.members) == len(whole.policy.members):
        return "same" if replayed.well_recorded or replayed.policy == whole.policy else "thin"
    return None if replayed.well_recorded and replayed.against_panel.n else "thin"


def _by_test(replayed: ReplayedPolicy, p: float, margin: float) -> TestedPolicy:
    within = _shortfall(replayed) < round(margin, 12)
    return TestedPolicy(replayed, "shown" if p <= ALPHA else "open" if within else "short", p)


def _selection_factor(replayed: ReplayedPolicy, whole: ReplayedPolicy, shortlisted: int) -> float:
    """The factor C(K, m) / C(k, m) on the p-value of a policy of m judges.

    It corrects for having shortlisted k of the panel's K judges on the same data.
    """
    size = len(replayed.policy.members)
    return math.comb(len(whole.policy.members), size) / math.comb(shortlisted, size)


def _shortfall(replayed: ReplayedPolicy) -> float:
    """How far a policy's match is below the panel's, rounded so that equal shortfalls compare equal."""
    return round(replayed.against_panel.shortfall, 12)
