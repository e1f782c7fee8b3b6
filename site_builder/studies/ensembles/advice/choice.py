"""Which policy to recommend, and how sure that is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from site_builder.stats.non_inferiority import ALPHA, items_to_settle, non_inferiority_p
from site_builder.stats.significance import holm
from site_builder.studies.ensembles.advice.policies import shortlist
from site_builder.studies.ensembles.advice.prices import Prices
from site_builder.studies.ensembles.advice.replay import ReplayedPolicy, replay, whole_panel
from site_builder.studies.ensembles.voting import Decision, TieRule

# "same" decides as the panel does on any votes whatever, and so needs no test.
MarginFinding = Literal["same", "shown", "open", "short", "thin"]
Status = Literal["shown", "provisional", "whole_panel"]


@dataclass(frozen=True)
class TestedPolicy:
    """A replayed policy and what the test found. `p` is adjusted for all the policies tried."""

    replayed: ReplayedPolicy
    finding: MarginFinding
    p: float | None = None


@dataclass(frozen=True)
class Choice:
    """`safe` is the cheapest policy known to do as well as the panel, which may be the panel itself.

    `contender` is the best of the cheaper ones that are neither shown nor seen to fall short, and
    `more_items` would settle it. `pick` is the recommendation: `safe`, or provisionally the contender.
    Policies are compared `on_verdicts` where a judge of the panel omits failure modes.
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
        """The policy that matches best, where its whole interval lies above the recommended one's match."""
        policies = [each.replayed for each in self.tested if each.finding in ("same", "shown")]
        best = min(policies, key=lambda each: (_shortfall(each), each.price), default=None)
        picked = self.pick.match.value
        return best if best and picked is not None and (best.match.low or 0) > picked else None

    @property
    def close_rivals(self) -> list[ReplayedPolicy]:
        """The other policies shown that cost the same, and come within the margin of the recommended one."""
        shown = [each.replayed for each in self.tested if each.finding == "shown"]
        rivals = [each for each in shown if each is not self.pick and each.price == self.pick.price]
        return sorted(
            (each for each in rivals if _shortfall(each) - _shortfall(self.pick) < self.margin),
            key=_shortfall,
        )

    def finding(self, replayed: ReplayedPolicy) -> MarginFinding:
        return next((each.finding for each in self.tested if each.replayed is replayed), "same")

    def share(self, replayed: ReplayedPolicy) -> float:
        """What a policy costs, as a share of what the whole panel does."""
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
        more_items = items_to_settle(contender.against_panel, margin, ALPHA / tries)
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
    if len(replayed.policy.members) == len(whole.policy.members):
        return "same" if replayed.well_recorded or replayed.policy == whole.policy else "thin"
    return None if replayed.well_recorded and replayed.against_panel.n else "thin"


def _by_test(replayed: ReplayedPolicy, p: float, margin: float) -> TestedPolicy:
    within = _shortfall(replayed) < round(margin, 12)
    return TestedPolicy(replayed, "shown" if p <= ALPHA else "open" if within else "short", p)


def _selection_factor(replayed: ReplayedPolicy, whole: ReplayedPolicy, shortlisted: int) -> float:
    """How many policies of its size each one stands for, since the shortlist came from the same data."""
    size = len(replayed.policy.members)
    return math.comb(len(whole.policy.members), size) / math.comb(shortlisted, size)


def _shortfall(replayed: ReplayedPolicy) -> float:
    return round(replayed.against_panel.shortfall, 12)
