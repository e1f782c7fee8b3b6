"""The items that a rule is held against."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from site_builder.core.expressions import Undefined
from site_builder.studies.proposals.trials.reading import Claim
from site_builder.studies.proposals.trials.replays import Pair, row_of


@dataclass(frozen=True)
class Sample:
    """`waiting` items might belong in it once their calls are recorded. Those `left_out` never can."""

    rows: Sequence[Mapping[str, Any]]
    found: int
    wanted: int
    waiting: int
    left_out: int

    @property
    def missing(self) -> int:
        return max(self.wanted - self.found, 0)


def sample(claim: Claim, pairs: Sequence[Pair]) -> Sample:
    among, waiting, left_out = claim.among, 0, 0
    chosen: list[Pair] = []
    for pair in pairs:
        if among.first and len(chosen) == among.wanted:
            break
        if pair.waiting and not _serves_as_baseline(pair, claim, len(chosen)):
            waiting += 1
        elif pair.incomplete or (selected := _is_selected(pair, claim)) is None:
            left_out += 1
        elif selected:
            chosen.append(pair)
    if "rank" in claim.figures:
        # A rank hangs on every other item, in the sample or not.
        waiting = sum(pair.waiting for pair in pairs)
    if among.against == "same":
        return Sample([pair.row for pair in chosen], len(chosen), among.wanted, waiting, left_out)
    earlier, later = chosen[: among.first], chosen[among.first :]
    groups = zip(earlier, later, strict=True) if len(earlier) == len(later) else ()
    return Sample(
        [row_of(old.before, new.after) for old, new in groups], len(chosen), among.wanted, waiting, left_out
    )


def _serves_as_baseline(pair: Pair, claim: Claim, chosen: int) -> bool:
    """An item of the earlier group is read only without the change, so it needs none of its calls."""
    earlier = claim.among.against == "previous" and 2 * chosen < claim.among.wanted
    return earlier and claim.where is None and pair.before.state == "ready"


def _is_selected(pair: Pair, claim: Claim) -> bool | None:
    try:
        return claim.where is None or claim.where.holds(pair.row)
    except Undefined:
        return None
