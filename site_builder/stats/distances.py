"""How far apart two labels lie, one pair at a time or summed over many without a labels × labels matrix."""

import math
from typing import Literal

import numpy as np

from site_builder.stats.arrays import Codes, Floats, Numbers, run_starts

Metric = Literal["nominal", "linear", "quadratic", "ratio"]
_MOST_FOR_A_MATRIX = 500


def distance(metric: Metric, first: Numbers, second: Numbers) -> Floats:
    gap = np.abs(np.subtract(first, second, dtype=float))
    if metric == "nominal":
        return np.sign(gap)
    if metric == "ratio":
        gap /= np.where(gap > 0, first + second, 1)
    return gap if metric == "linear" else gap * gap


def distance_matrix(metric: Metric, positions: Numbers) -> Floats:
    return distance(metric, positions[:, np.newaxis], positions[np.newaxis])


def distance_sums(metric: Metric, group: Codes, position: Numbers, count: Numbers) -> Floats:
    """For each entry, its summed distance to all the votes of its group.

    An entry is `count` votes at one position. Entries are sorted by group, which counts up from 0.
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
    # Measured from the group's first position, a group that stands on one spot sums to exactly 0.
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
        apart = distance("ratio", position[near], position[near + step])
        sums[near] += apart * count[near + step]
        sums[near + step] += apart * count[near]
        step += 1
        near = near[near + step < len(group)]
        near = near[group[near] == group[near + step]]
    return sums


def _ratio_sums(position: Numbers, count: Numbers) -> Floats:
    """With many positions, 1/(a + b)² is taken as the integral of t·exp(-ta)·exp(-tb) over t.

    That parts a from b, so each t costs one pass. Steps of a quarter in log t are right to 13 digits.
    """
    sums, step = np.zeros(len(position)), 0.25
    if len(position) <= _MOST_FOR_A_MATRIX or not position.any():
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
