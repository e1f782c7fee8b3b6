"""Policies: ways to decide items with some or all of the panel's judges."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.phrasing import listed
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.studies.ensembles.voting import Decision

MAX_JUDGES = 8
# A judge with fewer items than this is shortlisted last, since its match may be luck.
_MIN_ITEMS_TO_RANK = 30


@dataclass(frozen=True)
class Policy:
    """`judges` are always asked. In a cascade, `then` is asked only where they differ or one fails."""

    judges: tuple[Identity, ...]
    then: Identity | None = None

    @property
    def rule(self) -> Literal["single", "majority", "cascade"]:
        return "cascade" if self.then else "single" if len(self.judges) == 1 else "majority"

    @property
    def members(self) -> tuple[Identity, ...]:
        return (*self.judges, self.then) if self.then else self.judges

    @property
    def name(self) -> str:
        """The name for use in a sentence, such as "the majority of a, b and c"."""
        names = listed((judge.name for judge in self.judges), most=MAX_JUDGES)
        if self.then:
            return f"the cascade of {names} (then {self.then.name})"
        return f"{names} alone" if self.rule == "single" else f"the majority of {names}"

    def document(self) -> dict[str, Any]:
        then = self.then.id if self.then else None
        return {"rule": self.rule, "judges": [judge.id for judge in self.judges], "then": then}


def groups(count: int) -> Iterator[tuple[int, ...]]:
    """The subsets of `range(count)` that can form a policy: each single judge, and any three or more."""
    for size in (1, *range(3, count + 1)):
        yield from combinations(range(count), size)


def shortlist(panel: Decision) -> tuple[int, ...]:
    """The judges to form policies from: the whole panel or its best eight, in the panel's order."""
    judges = panel.votes.panel
    if len(judges) <= MAX_JUDGES:
        return judges
    best = sorted(judges, key=lambda judge: _shortlist_key(panel, judge), reverse=True)[:MAX_JUDGES]
    return tuple(judge for judge in judges if judge in best)


def _shortlist_key(panel: Decision, judge: int) -> tuple[bool, float, int]:
    """Sorts judges by their match with the truth or, without a truth, with the panel's verdicts."""
    votes, indexes = panel.votes, panel.votes.slice_of(judge)
    items = votes.item[indexes]
    if votes.has_truth:
        n = int(np.count_nonzero(votes.truth[items] != NONE))
        hits = votes.right(judge, on_verdicts=panel.by_verdict)
    else:
        n = len(items)
        hits = (votes.verdict[indexes] == panel.verdict[items]) & (votes.label[indexes] != NONE)
    return n >= _MIN_ITEMS_TO_RANK, int(hits.sum()) / max(n, 1), n


def policy_of(votes: Votes, judges: Sequence[int], then: int | None = None) -> Policy:
    """The policy of the judges with these codes. `then`, if given, is one of `judges`."""
    first = tuple(votes.judges[judge] for judge in judges if judge != then)
    return Policy(first, None if then is None else votes.judges[then])
