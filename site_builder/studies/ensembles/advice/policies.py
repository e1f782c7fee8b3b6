"""Policies: ways to decide items with some or all of the panel's judges."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.phrasing import listed
from site_builder.studies.ensembles.measure import Measure
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.studies.ensembles.voting import Decision, Pooling, TieRule, decide

Rule = Literal["single", "majority", "cascade", "median", "dawid-skene"]

MAX_JUDGES = 8
# A judge's score on fewer items than this may be luck.
MIN_ITEMS = 30
# A judge who saw under this share of the items is sparse: it cannot be picked, and is seldom compared with.
MIN_SHARE = 0.25


@dataclass(frozen=True)
class Policy:
    """A way to decide items: which judges are asked, and the `rule` that pools their votes.

    `judges` are always asked. In a cascade, `then` is asked only where they differ or one fails.
    """

    rule: Rule
    judges: tuple[Identity, ...]
    then: Identity | None = None

    @property
    def pooling(self) -> Pooling:
        return "majority" if self.rule == "single" or self.rule == "cascade" else self.rule

    @property
    def members(self) -> tuple[Identity, ...]:
        return (*self.judges, self.then) if self.then else self.judges

    @property
    def name(self) -> str:
        """The name for use in a sentence, such as "the majority of a, b and c"."""
        names = listed((judge.name for judge in self.judges), most=MAX_JUDGES)
        if self.then:
            return f"the cascade of {names} (then {self.then.name})"
        if self.rule == "dawid-skene":
            return f"the Dawid-Skene consensus of {len(self.judges):,} judges"
        return f"{names} alone" if self.rule == "single" else f"the {self.rule} of {names}"

    def decide(self, panel: Decision, rule: TieRule) -> Decision:
        """The policy's decision on each item. Failure modes are ignored if the whole `panel` ignores them."""
        votes, members = panel.votes, set(self.members)
        judges = [judge for judge in votes.panel if votes.judges[judge] in members]
        return decide(votes, judges, rule, on_verdicts=panel.by_verdict, pooling=self.pooling)

    def document(self) -> dict[str, Any]:
        then = self.then.id if self.then else None
        return {"rule": self.rule, "judges": [judge.id for judge in self.judges], "then": then}


def groups(count: int) -> Iterator[tuple[int, ...]]:
    """The subsets of `range(count)` that can form a policy: each single judge, and any three or more."""
    for size in (1, *range(3, count + 1)):
        yield from combinations(range(count), size)


def poolings(panel: Decision) -> tuple[Pooling, ...]:
    """Which of majority and median to try: each if it suits the scale, or if the whole panel uses it."""
    scale = panel.votes.scale
    suited: dict[Pooling, bool] = {
        "majority": not scale.continuous,
        "median": scale.graded and not scale.has_modes,
    }
    return tuple(pooling for pooling, suits in suited.items() if suits or pooling == panel.pooling)


def shortlist(panel: Decision, measure: Measure) -> tuple[int, ...]:
    """The judges to form policies from: the whole panel or its best eight, in the panel's order."""
    judges = panel.votes.panel
    if len(judges) <= MAX_JUDGES:
        return judges
    keys = {judge: _score_and_items(panel, measure, judge) for judge in judges}
    wide = max(MIN_ITEMS, MIN_SHARE * max(items for _, items in keys.values()))

    def order(judge: int) -> tuple[bool, bool, float, int]:
        score, items = keys[judge]
        return items >= wide, items >= MIN_ITEMS, score, items

    best = sorted(judges, key=order, reverse=True)[:MAX_JUDGES]
    return tuple(judge for judge in judges if judge in best)


def _score_and_items(panel: Decision, measure: Measure, judge: int) -> tuple[float, int]:
    """A judge's score (without a truth, its agreement with the panel), and the number of items scored."""
    votes, indexes = panel.votes, panel.votes.slice_of(judge)
    if votes.has_truth:
        score = measure.estimate(measure.of_judge(judge, on_verdicts=panel.by_verdict))
        return round(score.value or 0, 12), score.n
    own, decided = votes.verdict[indexes], panel.verdict[votes.item[indexes]]
    alike = (
        measure.closeness(own, decided) if measure.name == "closeness" else (own == decided) & (own != NONE)
    )
    return round(float(np.sum(alike)) / max(len(own), 1), 12), len(own)


def policy_of(votes: Votes, judges: Sequence[int], pooling: Pooling, then: int | None = None) -> Policy:
    """The policy of the judges with these codes. `then`, if given, is one of `judges`."""
    first = tuple(votes.judges[judge] for judge in judges if judge != then)
    if then is not None:
        return Policy("cascade", first, votes.judges[then])
    return Policy("single" if len(first) == 1 else pooling, first)
