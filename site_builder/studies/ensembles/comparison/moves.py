"""The slices and labels on which two versions differ by more than chance, corrected for their number.

The slices, the true labels and the shares of the labels given are three families of tests. Each is held to 5%
by Holm's method.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from site_builder.stats.arrays import Codes, run_starts
from site_builder.stats.clusters import paired_p
from site_builder.stats.significance import holm, mcnemar
from site_builder.studies.changes import Shift
from site_builder.studies.ensembles.measure import Measure, Scores
from site_builder.studies.ensembles.votes import NONE, Votes
from site_builder.tables import Column

_LEVEL = 0.05
# With fewer changed items than this, no exact test reaches the level.
_MIN_CHANGED = 6


@dataclass(frozen=True)
class Move:
    """The change between two versions on one slice or label, with its Holm-adjusted p-value."""

    shift: Shift
    p: float

    @property
    def moved(self) -> bool:
        return self.p <= _LEVEL


@dataclass(frozen=True)
class Moves:
    """The changes `found` by one family of tests, largest drop first. `tested` is the number of tests."""

    found: tuple[Move, ...] = ()
    tested: int = 0

    @property
    def moved(self) -> tuple[Move, ...]:
        return tuple(move for move in self.found if move.moved)

    def document(self) -> dict[str, Any]:
        return {move.shift.name: {**move.shift.document(), "p": move.p} for move in self.found}


def shift_in_measure(name: str, measure: Measure, before: Scores, after: Scores) -> Shift:
    """The shift in the measure, between scores on the same items. There must be at least one."""
    weights = measure.weights(before.items)
    old, new = (round(float(np.average(each.values, weights=weights)), 12) for each in (before, after))
    return Shift(name, True, old, new, measure.difference(before, after))


def moved_slices(slices: Column, measure: Measure, before: Scores, after: Scores) -> Moves:
    """Test each slice of the items for a change in the measure. `slices` gives each item's slice."""
    return _moved_groups(slices.take(before.items), measure, before, after)


def moved_true_labels(measure: Measure, before: Scores, after: Scores) -> Moves:
    """The true labels whose score changed significantly. Under `match` and `balanced` the score is recall."""
    votes = measure.votes
    if votes.scale.continuous:
        return Moves()
    plain = replace(measure, name="match") if measure.name == "balanced" else measure
    return _moved_groups(Column(votes.scale.verdicts, votes.true_verdict[before.items]), plain, before, after)


def _moved_groups(groups: Column, measure: Measure, before: Scores, after: Scores) -> Moves:
    order = np.argsort(groups.codes, kind="stable")
    starts = run_starts(groups.codes[order])
    if len(starts) < 2:
        return Moves()
    changed = np.add.reduceat((before.values != after.values)[order].astype(int), starts)
    ends, tail = np.r_[starts[1:], len(order)], _LEVEL / 2 / len(starts)
    tests = {}
    for group in np.flatnonzero(changed >= _MIN_CHANGED).tolist():
        own = order[starts[group] : ends[group]]
        old, new = (Scores(before.items[own], each.values[own]) for each in (before, after))
        counts = measure.paired(old, new, tail=tail)
        p = mcnemar(round(counts.lost), round(counts.gained))
        tests[shift_in_measure(groups[own[0]], measure, old, new)] = p
    family = _corrected(tests, len(starts))
    return replace(family, found=family.moved)


def label_shares(votes: Votes, items: Codes, before: Codes, after: Codes) -> Moves:
    """The shift in the share of `items` that get each verdict. `before` and `after` are verdict codes."""
    if votes.scale.continuous:
        return Moves()
    used, clusters = np.setdiff1d(np.r_[before, after], [NONE]).tolist(), votes.clusters_of(items)
    tests = {}
    for label in used:
        old, new = before == label, after == label
        p = paired_p(old, new, clusters, tail=_LEVEL / 2 / len(used))
        tests[Shift.of(votes.scale.verdicts[label], old, new, clusters)] = p
    return _corrected(tests, len(used))


def _corrected(tests: Mapping[Shift, float], tested: int) -> Moves:
    """Apply Holm's correction for `tested` tests. Any that are not in `tests` count as having p = 1."""
    adjusted = holm([*tests.values(), *[1.0] * (tested - len(tests))])
    moves = sorted(map(Move, tests, adjusted), key=lambda move: (move.shift.change.value, move.shift.name))
    return Moves(tuple(moves), tested)
