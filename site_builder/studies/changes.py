"""What changed between two sets of decisions on the same items. Used by comparisons and proposal trials."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats, Numbers, total
from site_builder.stats.clusters import Flags, paired_difference, rate

# `undecided` is a flip to no decision: a failed vote, or an item that is sent to a person.
Direction = Literal["away", "undecided", "toward", "neither"]
_DIRECTIONS: tuple[Direction | None, ...] = ("away", "undecided", "toward", "neither", None)


@dataclass(frozen=True)
class Shift:
    """One figure before and after, on the same items, and the `change` between them with its interval."""

    name: str
    is_share: bool
    before: float
    after: float
    change: Estimate

    @classmethod
    def of(cls, name: str, before: Numbers | Flags, after: Numbers | Flags, clusters: Codes | None) -> Shift:
        """The change in the mean from `before` to `after`, which must not be empty.

        If the arrays are boolean, the result is marked as a share.
        """
        old, new = (total(values.astype(float)) / len(values) for values in (before, after))
        return cls(name, before.dtype == bool, old, new, paired_difference(before, after, clusters))

    def scaled(self, factor: float, name: str) -> Shift:
        """The same shift in another unit. `factor` is positive."""
        change = self.change
        value, low, high = (each and each * factor for each in (change.value, change.low, change.high))
        change = Estimate(value, low, high, change.n, change.reason)
        return Shift(name, self.is_share, self.before * factor, self.after * factor, change)

    def document(self) -> dict[str, Any]:
        return {"before": self.before, "after": self.after, "difference": self.change.document()}


@dataclass(frozen=True, eq=False)
class Flips:
    """The items whose decision changed. Those that moved furthest from the truth come first.

    Attributes:
        share: The share of all the items that flipped.
        entries: Each flipped item's index in the arrays that `find` was given.
    """

    share: Estimate
    entries: Codes
    _directions: Codes

    @classmethod
    def find(
        cls, flipped: Flags, gains: Floats, undecided: Flags, clusters: Codes | None, reason: str
    ) -> Flips:
        """Collect the items whose decision changed, sorted by direction. Each array has an entry per item.

        Args:
            flipped: Whether the decision changed.
            gains: The item's score against the truth, after minus before. NaN if it has no truth.
            undecided: Whether the item has no decision after the change.
            clusters: The cluster codes, if any.
            reason: The reason to give for an undefined `share` when there are no items.
        """
        entries = np.flatnonzero(flipped)
        gains = gains[entries]
        directions = np.select([undecided[entries], gains < 0, gains > 0, gains == 0], [1, 0, 2, 3], 4)
        order = np.lexsort((-np.abs(gains), directions))
        return cls(rate(flipped, clusters, reason), entries[order], directions[order])

    def __len__(self) -> int:
        return len(self.entries)

    def direction(self, flip: int) -> Direction | None:
        """The direction of the flip at `entries[flip]`, such as "toward" or "away" from the truth.

        None if the item has a new decision but no truth to compare it with.
        """
        return _DIRECTIONS[int(self._directions[flip])]

    def count(self, direction: Direction) -> int:
        return int(np.count_nonzero(self._directions == _DIRECTIONS.index(direction)))
