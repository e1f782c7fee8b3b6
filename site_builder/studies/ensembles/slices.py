"""The figures again, for each slice of the items."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.panel import PanelAgreement
from site_builder.stats.rates import wilson
from site_builder.stats.scale import Weights
from site_builder.studies.ensembles.comparing import (
    Pairs,
    against_truth,
    group_agreement,
    leading_kappa,
    pairs_of,
)
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.deciding import NO_TRUTH, Decision
from site_builder.studies.ensembles.disagreements import Misses
from site_builder.studies.ensembles.scale import NONE, Mask
from site_builder.tables.spelling import natural_order

MOST_SLICES = 40
# Kappas by slice are for a panel small enough to read them side by side.
_MOST_JUDGES_FOR_KAPPAS = 8


@dataclass(frozen=True)
class SliceFigures:
    """`matches`, and `kappas` against the truth, are by judge. Many judges have no `kappas` or `pairs`."""

    name: str
    items: int
    agreement: PanelAgreement
    match: Estimate
    ties: int
    unresolved: int
    matches: tuple[Estimate, ...]
    kappas: tuple[Estimate, ...]
    pairs: Pairs


@dataclass(frozen=True)
class Slices:
    """The largest slices, by name, out of `count`. Items in none form a last slice without a name."""

    largest: tuple[SliceFigures, ...] = ()
    count: int = 0


def by_slice(criterion: Criterion, misses: Misses, decision: Decision, weights: Weights) -> Slices:
    column = criterion.slices
    sizes = {name: n for name, n in zip(column.values, column.counts().tolist(), strict=True) if n}
    if len(sizes) < 2:
        return Slices()
    largest = sorted(sizes, key=lambda name: (-sizes[name], name))[:MOST_SLICES]
    largest.sort(key=lambda name: (not name, natural_order(name), name))
    return Slices(
        tuple(_figures(criterion, name, misses.right, decision, weights) for name in largest), len(sizes)
    )


def _figures(
    criterion: Criterion, name: str, right: Mask, decision: Decision, weights: Weights
) -> SliceFigures:
    ballots, count = criterion.ballots, len(criterion.names)
    items = criterion.slices.codes == criterion.slices.values.index(name)
    votes = np.flatnonzero(items[ballots.item])
    judge = ballots.judge[votes]
    scored = np.bincount(judge[ballots.truth[ballots.item[votes]] != NONE], minlength=count)
    hits = np.bincount(judge[right[votes]], minlength=count)
    few = count <= _MOST_JUDGES_FOR_KAPPAS
    with_truth = [against_truth(ballots, j, weights, votes[judge == j]) for j in range(count if few else 0)]
    return SliceFigures(
        name,
        int(items.sum()),
        group_agreement(ballots, ballots.panel, items),
        wilson(int(decision.right[items].sum()), int(decision.scored[items].sum()), NO_TRUTH),
        int(decision.tie[items].sum()),
        int(decision.unresolved[items].sum()),
        tuple(wilson(h, n, "no scored vote") for h, n in zip(hits, scored, strict=True)),
        tuple(leading_kappa(agreement, ballots.scale) for agreement in with_truth),
        pairs_of(ballots, weights, votes) if few else {},
    )
