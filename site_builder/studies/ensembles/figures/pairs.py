"""Agreement between each two judges, and what follows from it: mean kappas and the kappa matrix's order."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Collection, Container, Iterable
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np

from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes, Floats
from site_builder.stats.crosstabs import pairwise_crosstabs
from site_builder.stats.crowds import MAX_PANEL, MIN_CROWD_ITEMS
from site_builder.stats.pair_agreement import PairAgreement, every_pair, no_overlap
from site_builder.stats.scale import Weights
from site_builder.studies.ensembles.figures.agreement import NO_ORDER, without_nominal_figures
from site_builder.studies.ensembles.votes import NONE, Scale, Votes

# More judges make thousands of pairs. Most share few items, and a page shows only some.
MAX_JUDGES_WITH_INTERVALS = 64

# Past either limit, only a crowd's busiest judges are paired, so that time and memory follow the votes.
_MAX_CROWD_PAIRS = 200_000
_MAX_VOTE_PAIRS = 300_000_000

MAX_MATRIX_JUDGES = 50
# A kappa matrix of more judges than this is too large to scan, so similar judges are put together.
MAX_UNCLUSTERED_JUDGES = 12
# A kappa on fewer shared items is often 1 by luck.
_MIN_OVERLAP = 20

Pair = tuple[tuple[int, int], PairAgreement]
Pairs = dict[tuple[int, int], PairAgreement]


@dataclass(frozen=True)
class MeanKappa:
    """The mean of a judge's defined kappas with other judges, and the number of `pairs` averaged."""

    value: float
    pairs: int


def pairs_of(votes: Votes, weights: Weights, indexes: Codes | slice = slice(None)) -> Pairs:
    """The agreement of each pair over the votes at `indexes`, keyed by (lower code, higher code).

    Above `MAX_JUDGES_WITH_INTERVALS` judges, only pairs that share an item are included, without intervals.
    In a crowd they must share `MIN_CROWD_ITEMS`.
    """
    count, scale = len(votes.judges), votes.scale
    in_full, crowd = count <= MAX_JUDGES_WITH_INTERVALS, count > MAX_PANEL
    if crowd:
        indexes = _votes_to_pair(votes, np.arange(len(votes.item))[indexes])

    def compared(by_verdict: bool) -> Pairs:
        item, judge, label = votes.item, votes.judge, votes.codes(by_verdict=by_verdict)
        categories = scale.categories(by_verdict=by_verdict)
        return every_pair(
            item[indexes],
            judge[indexes],
            label[indexes],
            categories,
            weights=weights,
            intervals=in_full,
            clusters=votes.clusters,
            min_shared=MIN_CROWD_ITEMS if crowd else 1,
        )

    pairs = compared(by_verdict=True)
    if sum(map(votes.has_modes, range(count))) > 1:
        for pair, joint in compared(by_verdict=False).items():
            if all(map(votes.has_modes, pair)):
                pairs[pair] = replace(joint, weighted_kappa=pairs[pair].weighted_kappa)
    if in_full:
        apart = no_overlap(scale.categories(by_verdict=True))
        pairs = {(a, b): pairs.get((a, b), apart) for a in range(count) for b in range(a + 1, count)}
    return (
        {pair: without_nominal_figures(found) for pair, found in pairs.items()} if scale.continuous else pairs
    )


def _votes_to_pair(votes: Votes, indexes: Codes) -> Codes:
    """In a crowd, the indexes of the votes of judges who share enough items with another judge.

    If there are too many pairs to check, the judges with most votes are used.
    """
    indexes = indexes[votes.label[indexes] != NONE]
    answered = np.bincount(votes.judge[indexes], minlength=len(votes.judges))
    indexes = indexes[answered[votes.judge[indexes]] >= MIN_CROWD_ITEMS]
    paired = _paired_judges(votes.item[indexes], votes.judge[indexes])
    if paired is None:
        paired = np.argsort(-answered, kind="stable")[:MAX_PANEL].tolist()
    return np.compress(np.isin(votes.judge[indexes], list(paired)), indexes)


def _paired_judges(item: Codes, judge: Codes) -> Collection[int] | None:
    """The judges who share enough items with another, or None if there are too many pairs to go through."""
    on_item = np.bincount(item)
    if on_item @ (on_item - 1) // 2 > _MAX_VOTE_PAIRS:
        return None
    paired, pairs = set[int](), 0
    for first, partners, _ in pairwise_crosstabs(item, judge, np.zeros_like(item), 1, MIN_CROWD_ITEMS):
        paired.update([first, *partners.tolist()])
        if (pairs := pairs + len(partners)) > _MAX_CROWD_PAIRS:
            return None
    return paired


def primary_kappa(pair: PairAgreement, scale: Scale) -> Estimate:
    """The kappa to report for a pair: weighted on an ordered scale, and otherwise Cohen's."""
    return (pair.weighted_kappa or NO_ORDER) if scale.ordered else pair.kappa


def cluster_order(similarity: Floats) -> list[int]:
    """The leaf order of an average-linkage clustering of a square `similarity` matrix.

    When two clusters merge, each is reversed if needed so that their most similar ends meet.
    """
    groups = {index: [index] for index in range(len(similarity))}
    linkage = similarity.astype(float)
    np.fill_diagonal(linkage, -np.inf)
    while len(groups) > 1:
        kept, gone = sorted(divmod(int(linkage.argmax()), len(linkage)))
        left, right = groups[kept], groups.pop(gone)
        merged = (len(left) * linkage[kept] + len(right) * linkage[gone]) / (len(left) + len(right))
        linkage[kept] = linkage[:, kept] = merged
        linkage[gone] = linkage[:, gone] = -np.inf
        ways = [(a, b) for a in (left, left[::-1]) for b in (right, right[::-1])]
        before, after = max(ways, key=lambda way: float(similarity[way[0][-1], way[1][0]]))
        groups[kept] = before + after
    return next(iter(groups.values()), [])


def pair_document(votes: Votes, pair: Pair) -> dict[str, Any]:
    """A pair's entry in `results.json`."""
    judges, agreement = pair
    return {
        "judges": [votes.judges[judge].id for judge in judges],
        "agreement": agreement.agreement.document(),
        "kappa": agreement.kappa.document(),
        "weighted_kappa": (agreement.weighted_kappa or NO_ORDER).document(),
        "ac1": agreement.ac1.document(),
    }


def kappa_between(pairs: Pairs, scale: Scale, first: int, second: int) -> float | None:
    """The primary kappa of two judges, given in either order. None if it is undefined."""
    pair = pairs.get((min(first, second), max(first, second)))
    return primary_kappa(pair, scale).value if pair else None


def mean_kappas(pairs: Pairs, scale: Scale, others: Container[int]) -> dict[int, MeanKappa]:
    """Each judge's mean primary kappa with the judges in `others`. A judge with none defined is absent."""
    kappas = defaultdict(list)
    for (first, second), pair in pairs.items():
        if (kappa := primary_kappa(pair, scale).value) is not None:
            if second in others:
                kappas[first].append(kappa)
            if first in others:
                kappas[second].append(kappa)
    return {judge: MeanKappa(fmean(values), len(values)) for judge, values in kappas.items()}


def closest_pairs(pairs: Iterable[Pair], scale: Scale, count: int) -> list[Pair]:
    """The `count` pairs with the highest kappa. Pairs that share few items come after the others."""

    def closeness(pair: Pair) -> tuple[bool, bool, float]:
        kappa = primary_kappa(pair[1], scale).value
        return kappa is not None, pair[1].n >= _MIN_OVERLAP, kappa or 0

    return heapq.nlargest(count, pairs, key=closeness)


def farthest_pairs(pairs: Iterable[Pair], scale: Scale, count: int) -> list[Pair]:
    """The `count` pairs with the lowest defined kappa. Pairs that share few items come after the others."""
    defined = (pair for pair in pairs if primary_kappa(pair[1], scale).value is not None)
    return heapq.nsmallest(
        count, defined, key=lambda pair: (pair[1].n < _MIN_OVERLAP, primary_kappa(pair[1], scale).value)
    )


def matrix_order(votes: Votes, pairs: Pairs) -> tuple[int, ...]:
    """The codes of the judges in the kappa matrix, in the order of its rows.

    The judges with most usable votes are kept. A large matrix is clustered, and a small one is in code order.
    """
    judges = range(len(votes.judges))
    usable = [np.count_nonzero(votes.label[votes.slice_of(judge)] != NONE) for judge in judges]
    codes = sorted(sorted(judges, key=lambda judge: -usable[judge])[:MAX_MATRIX_JUDGES])
    if len(codes) <= MAX_UNCLUSTERED_JUDGES:
        return tuple(codes)
    kappas = np.array([[kappa_between(pairs, votes.scale, a, b) or 0.0 for b in codes] for a in codes])
    return tuple(codes[index] for index in cluster_order(kappas))
