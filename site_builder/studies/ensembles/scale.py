"""The labels of one criterion: its verdicts, and the joint labels that failure modes make of them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from site_builder.stats import scale as stats
from site_builder.stats.arrays import Codes, Floats
from site_builder.tables import Level, label_key

Mask = NDArray[np.bool_]

# The code of a failed vote, of a missing truth and of an undecided item.
NONE = -1


@dataclass(frozen=True)
class Scale:
    """A verdict's code is its place in `verdicts`, and a joint label's is its place in `joints`.

    Without failure modes the two codes are the same. `values` holds the verdicts as numbers, if they are.
    `continuous` marks numbers that barely repeat, which are no categories to tabulate.
    """

    verdicts: tuple[str, ...]
    joints: tuple[tuple[int, str | None], ...]
    level: Level = "nominal"
    values: tuple[float, ...] | None = None
    continuous: bool = False

    @property
    def ordered(self) -> bool:
        return self.level != "nominal"

    @cached_property
    def numbers(self) -> Floats | None:
        """The number of each verdict, on an ordered scale of numbers."""
        return np.array(self.values) if self.ordered and self.values else None

    @cached_property
    def has_modes(self) -> bool:
        return any(mode is not None for _, mode in self.joints)

    @cached_property
    def verdict_of(self) -> Codes:
        """The verdict of each joint code. It ends in NONE, so that NONE as an index gives NONE."""
        return np.array([*(verdict for verdict, _ in self.joints), NONE], dtype=np.int32)

    @cached_property
    def gives_mode(self) -> Mask:
        """Whether each joint code has a failure mode, indexed like `verdict_of`."""
        return np.array([*(mode is not None for _, mode in self.joints), False])

    def name(self, joint: int) -> str:
        verdict, mode = self.joints[joint]
        return self.verdicts[verdict] if mode is None else f"{self.verdicts[verdict]} ({mode})"

    def names(self, *, by_verdict: bool) -> tuple[str, ...]:
        return self.verdicts if by_verdict else tuple(map(self.name, range(len(self.joints))))

    def categories(self, *, by_verdict: bool) -> stats.Scale:
        """The whole scale, for the statistics. Only verdicts have an order."""
        if by_verdict or not self.has_modes:
            return self._verdict_categories
        return stats.Scale(len(self.joints))

    def find_verdict(self, label: str) -> int | None:
        """The code of a verdict as someone typed it: case, spacing and `1.0` for `1` do not matter."""
        return self._verdict_codes.get(label_key(label))

    def find(self, label: str, mode: str | None = None) -> int | None:
        """The code of a joint label as someone typed it."""
        return self._joint_codes.get((self.find_verdict(label), label_key(mode or "")))

    @cached_property
    def _verdict_categories(self) -> stats.Scale:
        return stats.Scale(len(self.verdicts), self.level, self.values)

    @cached_property
    def _verdict_codes(self) -> dict[str, int]:
        return {label_key(verdict): code for code, verdict in enumerate(self.verdicts)}

    @cached_property
    def _joint_codes(self) -> dict[tuple[int | None, str], int]:
        return {(verdict, label_key(mode or "")): code for code, (verdict, mode) in enumerate(self.joints)}
