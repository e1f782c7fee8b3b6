"""A scale of labels, and how far apart its labels lie."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from site_builder.stats.arrays import Codes, Floats

Level = Literal["nominal", "ordinal", "interval", "ratio"]
Weights = Literal["linear", "quadratic"]


@dataclass(frozen=True, eq=False)
class Scale:
    """Every label that could be given, used or not, as the codes 0 to `size - 1`.

    On an ordered level the codes are in the scale's order, and `values` are their numbers, if they have any.
    """

    size: int
    level: Level = "nominal"
    values: Sequence[float] | Floats | None = None

    def __post_init__(self) -> None:
        if self.ordered and (len(self.numbers) != self.size or not np.isfinite(self.numbers).all()):
            raise ValueError("a scale has one finite value for each label")

    @property
    def ordered(self) -> bool:
        return self.level != "nominal"

    @cached_property
    def numbers(self) -> Floats:
        return np.arange(self.size, dtype=float) if self.values is None else np.array(self.values, float)

    @cached_property
    def positions(self) -> Floats:
        """The numbers moved to run from 0 to 1, where their squares neither overflow nor drown."""
        halves = self.numbers / 2
        return (halves - halves.min()) / (np.ptp(halves) or 1) if self.size else halves

    def check(self, labels: Codes) -> None:
        if len(labels) and labels.max() >= self.size:
            raise ValueError(f"label code {labels.max()} is not on a scale of {self.size}")
