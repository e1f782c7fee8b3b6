"""The main figures, computed separately for each slice of the items."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.clusters import rate
from site_builder.stats.panel_agreement import PanelAgreement
from site_builder.stats.scale import Weights
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.figures.agreement import against_truth, group_agreement
from site_builder.studies.ensembles.figures.disagreements import Misses
from site_builder.studies.ensembles.figures.pairs import Pairs, pairs_of, primary_kappa
from site_builder.studies.ensembles.votes import NONE, Mask
from site_builder.studies.ensembles.voting import NO_TRUTH, Decision
from site_builder.tables import Column
from site_builder.tables.spelling import natural_order

MAX_SLICES = 40
# Kappas by slice are computed only where there are few enough judges to show side by side.
_MAX_JUDGES_FOR_KAPPAS = 8


@dataclass(frozen=True)
class SliceFigures:
    """One slice's figures. `matches` and `kappas` are against the truth, and indexed by judge code.

    With more than eight judges, `kappas` and `pairs` are empty.
    """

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
    """The `largest` of the study's `count` slices, by name. Items in no slice form a last, unnamed slice.

    `column` names each item's slice.
    """

    largest: tuple[SliceFigures, ...] = ()
    count: int = 0
    column: Column | None = None


def by_slice(criterion: Criterion, misses: Misses, decision: Decision, weights: Weights) -> Slices:
    """The figures of each slice. Empty if there are fewer than two slices."""
    column = criterion.slices
    sizes = {name: n for name, n in zip(column.values, column.counts().tolist(), strict=True) if n}
    if len(sizes) < 2:
        return Slices()
    largest = sorted(sizes, key=lambda name: (-sizes[name], name))[:MAX_SLICES]
    largest.sort(key=lambda name: (not name, natural_order(name), name))
    figures = tuple(_figures(criterion, name, misses.right, decision, weights) for name in largest)
    return Slices(figures, len(sizes), column)


def _figures(
    criterion: Criterion, name: str, right: Mask, decision: Decision, weights: Weights
) -> SliceFigures:
    votes, count = criterion.votes, len(criterion.names)
    items = criterion.slices.codes == criterion.slices.values.index(name)
    indexes = np.flatnonzero(items[votes.item])
    judge = votes.judge[indexes]
    scored = indexes[votes.truth[votes.item[indexes]] != NONE]
    by_judge = np.split(scored, np.searchsorted(votes.judge[scored], np.arange(1, count)))
    decided = items & decision.scored
    few = count <= _MAX_JUDGES_FOR_KAPPAS
    with_truth = [against_truth(votes, j, weights, indexes[judge == j]) for j in range(count if few else 0)]
    return SliceFigures(
        name,
        int(items.sum()),
        group_agreement(votes, votes.panel, items),
        rate(decision.right[decided], votes.clusters_of(decided), NO_TRUTH),
        int(decision.tie[items].sum()),
        int(decision.unresolved[items].sum()),
        tuple(rate(right[own], votes.clusters_of(votes.item[own]), "no scored vote") for own in by_judge),
        tuple(primary_kappa(agreement, votes.scale) for agreement in with_truth),
        pairs_of(votes, weights, indexes) if few else {},
    )
