"""Scales of measurement, and distances between their labels."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from site_builder.stats.arrays import Codes, Floats, Numbers, run_starts

Level = Literal["nominal", "ordinal", "interval", "ratio"]
Weights = Literal["linear", "quadratic"]

Metric = Literal["nominal", "linear", "quadratic", "ratio"]
_MAX_MATRIX_POSITIONS = 500


@dataclass(frozen=True, eq=False)
class Scale:
    """All possible labels, used or not, as the codes 0 to `size - 1`.

    Unless `level` is nominal, codes follow the scale's order. `values` gives each label's number, and
    defaults to its code.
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
        """The labels' numbers rescaled to 0 to 1, so that their squares neither overflow nor underflow."""
        halves = self.numbers / 2
        return (halves - halves.min()) / (np.ptp(halves) or 1) if self.size else halves

    def check(self, labels: Codes) -> None:
        """Raise `ValueError` if a label code is too large for this scale."""
        if len(labels) and labels.max() >= self.size:
            raise ValueError(f"label code {labels.max()} is not on a scale of {self.size}")


def distance(metric: Metric, first: Numbers, second: Numbers) -> Floats:
    """The elementwise distance between two arrays of positions."""
    gap = np.abs(np.subtract(first, second, dtype=float))
    if metric == "nominal":
        return np.sign(gap)
    if metric == "ratio":
        gap /= np.where(gap > 0, first + second, 1)
    return gap if metric == "linear" else gap * gap


def distance_matrix(metric: Metric, positions: Numbers) -> Floats:
    return distance(metric, positions[:, np.newaxis], positions[np.newaxis])


def distance_sums(metric: Metric, group: Codes, position: Numbers, count: Numbers) -> Floats:
    """For each entry, the summed distance from its position to every vote in its group.

    An entry is `count` votes at one `position`. Entries must be sorted by `group`, numbered from 0. Memory
    stays linear in the entries on long scales, where a labels × labels matrix would be too large.
    """
    if metric == "nominal":
        others: Floats = np.bincount(group, count)[group] - count.astype(float)
        return others
    if metric == "quadratic":
        return _squared_sums(group, position, count)
    if metric == "ratio" and group[-1] > 0:
        return _ratio_sums_in_small_groups(group, position, count)
    sums = _absolute_sums if metric == "linear" else _ratio_sums
    cuts = run_starts(group)[1:]
    return np.concatenate(list(map(sums, np.split(position, cuts), np.split(count, cuts))))


def _squared_sums(group: Codes, position: Numbers, count: Numbers) -> Floats:
    # Offsets from the group's first position make the sum exactly 0 when all its positions are equal.
    offset = position - position[run_starts(group)][group]
    votes = np.bincount(group, count)
    squares = (offset - (np.bincount(group, count * offset) / votes)[group]) ** 2
    sums: Floats = votes[group] * squares + np.bincount(group, count * squares)[group]
    return sums


def _absolute_sums(position: Numbers, count: Numbers) -> Floats:
    order = np.argsort(position, kind="stable")
    offset, count = position[order] - position.min(), count[order]
    votes, moment = np.cumsum(count), np.cumsum(count * offset)
    sums = np.empty(len(order))
    sums[order] = offset * (2 * votes - votes[-1]) + moment[-1] - 2 * moment
    return sums


def _ratio_sums_in_small_groups(group: Codes, position: Numbers, count: Numbers) -> Floats:
    sums = np.zeros(len(group))
    near, step = np.flatnonzero(group[1:] == group[:-1]), 1
    while len(near):
        distances = distance("ratio", position[near], position[near + step])
        sums[near] += distances * count[near + step]
        sums[near + step] += distances * count[near]
        step += 1
        near = near[near + step < len(group)]
        near = near[group[near] == group[near + step]]
    return sums


def _ratio_sums(position: Numbers, count: Numbers) -> Floats:
    """`distance_sums` for one group under the ratio metric.

    With many positions, 1/(a + b)² is written as the integral of t·exp(-ta)·exp(-tb) over t. This separates a
    from b, so each t needs one pass. Steps of 0.25 in log t are accurate to 13 digits.
    """
    sums, step = np.zeros(len(position)), 0.25
    if len(position) <= _MAX_MATRIX_POSITIONS or not position.any():
        (distance_matrix("ratio", position) * count).sum(axis=1, out=sums)
        return sums
    with np.errstate(divide="ignore"):
        logs = np.log(position)
    for log_t in np.arange(-logs.max() - 18, math.log(45) - logs[position > 0].min(), step):
        scaled = np.exp(np.minimum(logs + log_t, 7))  # Past e⁷ the decay is 0 anyway.
        decay = np.exp(-scaled)
        weight = count * decay
        mass = weight.sum()
        squares = (scaled - (weight * scaled).sum() / (mass or 1)) ** 2
        sums += step * decay * (mass * squares + (weight * squares).sum())
    return sums
