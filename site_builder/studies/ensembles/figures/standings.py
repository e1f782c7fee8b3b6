"""The judges' ranks, and their rows on the leaderboard."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from site_builder.core.phrasing import UNKNOWN, counted, percent
from site_builder.stats.rank_ranges import RankRange, rank_ranges
from site_builder.studies.ensembles.figures.judges import JudgeFigures
from site_builder.studies.ensembles.measure import Measure, Scores
from site_builder.studies.summary import Standing

# A judge is not ranked with fewer labelled items than this, if that is also under half of the busiest's.
MIN_ITEMS = 30
TOO_FEW = "too few items to rank"


@dataclass(frozen=True)
class Ranking:
    """The judges in order of the measure.

    Attributes:
        title: The measure's name on the leaderboard, or "" without a truth.
        standings: A row for each judge, best first.
        adjusted: Whether the ranked judges saw different items, so that the order may differ from that of
            their own figures.
    """

    title: str
    standings: tuple[Standing, ...]
    adjusted: bool

    @property
    def note(self) -> str:
        said = "The judges saw different items, so the ranks allow for how hard each judge's items were."
        return said if self.adjusted else ""


def rank_judges(measure: Measure, judges: Sequence[JudgeFigures]) -> Ranking:
    """Rank the judges by the measure. Without a truth nobody is ranked."""
    votes = measure.votes
    scores = {judge.code: measure.of_judge(judge.code) for judge in judges}
    values = {code: measure.estimate(own) for code, own in scores.items()}
    able = [j.code for j in judges if values[j.code].value is not None and not j.only_on_disputes]
    busiest = max((values[code].n for code in able), default=0)
    few = {code for code in able if values[code].n < min(MIN_ITEMS, busiest / 2)}
    ranked = {code: scores[code] for code in able if code not in few}
    ranks = _ranges(measure, ranked)
    if votes.truth_has_modes and votes.by_verdict(ranked):
        # Judges who omit failure modes have an easier test, so a lead must also hold on verdicts alone.
        level = _ranges(measure, {code: measure.of_judge(code, on_verdicts=True) for code in ranked})
        ranks = {
            code: RankRange(own.rank, min(own.low, level[code].low), max(own.high, level[code].high))
            for code, own in ranks.items()
        }

    def standing(judge: JudgeFigures) -> Standing:
        value, rank = values[judge.code], ranks.get(judge.code)
        shown = percent(value.value, 1) if value.hits is None else f"{value.hits:,}/{value.n:,}"
        return Standing(
            judge.identity,
            "recorded",
            (judge.alpha if votes.scale.continuous else judge.match).value,
            UNKNOWN if value.value is None else shown,
            value.n or judge.votes,
            rank=rank.rank if rank else None,
            rank_low=rank.low if rank else None,
            rank_high=rank.high if rank else None,
            rate=None if value.value is None else value,
            spend=judge.spend,
            marks=(*marks(judge), *[TOO_FEW] * (judge.code in few)),
            measure=measure.name if votes.has_truth else None,
            value=value.value,
            nothing_right=value.value == 0,
        )

    rows = sorted(map(standing, judges), key=lambda row: (row.rank is None, row.rank or 0, row.auditor.id))
    titles = {"match": "Match with the truth", "closeness": "Closeness to the truth"}
    first = next(iter(ranked.values()), None)
    return Ranking(
        titles.get(measure.name, measure.title) if votes.has_truth else "",
        tuple(rows),
        first is not None and any(not np.array_equal(first.items, own.items) for own in ranked.values()),
    )


def marks(judge: JudgeFigures) -> tuple[str, ...]:
    """The short caveats to show beside a judge's name."""
    usage = judge.usage
    found = (
        judge.only_on_disputes and "asked only on disputes",
        judge.omits_modes and "verdicts only",
        usage and usage.stale and "stale",
        usage and usage.missing and f"{counted(usage.missing, 'call')} to go",
    )
    return tuple(mark for mark in found if isinstance(mark, str))


def _ranges(measure: Measure, scores: dict[int, Scores]) -> dict[int, RankRange]:
    """The rank range of each judge code in `scores`."""
    if not scores:
        return {}
    votes = measure.votes
    items = np.concatenate([own.items for own in scores.values()])
    raters = np.repeat(np.arange(len(scores), dtype=np.int16), [len(own.items) for own in scores.values()])
    seen = np.flatnonzero(np.bincount(items))
    if (weights := measure.weights(seen)) is not None:
        weights = np.bincount(seen, weights * len(seen))[items]
    values = np.concatenate([own.values.astype(float) for own in scores.values()])
    found = rank_ranges(
        items, raters, values, len(scores), weights=weights, clusters=votes.clusters_of(items)
    )
    return {code: rank for code, rank in zip(scores, found, strict=True) if rank}
