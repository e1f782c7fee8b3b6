"""Warnings about clusters: a column of item text that seems to form them, and too few of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from site_builder.core.phrasing import counted
from site_builder.core.problems import Location, Problems, quoted
from site_builder.core.values import Estimate
from site_builder.stats.arrays import Codes
from site_builder.stats.distributions import f_quantile
from site_builder.studies.ensembles.criteria import Criterion, cluster_codes
from site_builder.studies.ensembles.figures.agreement import group_agreement
from site_builder.studies.ensembles.measure import Scores
from site_builder.studies.ensembles.settings import Settings
from site_builder.tables import Column, VoteTable
from site_builder.tables.headers import words

_WIDENING = 1.25
# A column with fewer values is a kind of item, such as a language, and not a sample of questions.
_MIN_CLUSTERS = 10
# These bound the time taken.
_MAX_COLUMNS, _MAX_JUDGES = 6, 64


def check_clusters(
    table: VoteTable,
    criteria: Sequence[Criterion],
    settings: Settings,
    problems: Problems,
    *,
    in_project: bool,
) -> None:
    """Give at most one warning or notice about the clusters of a table, declared or not."""
    if not len(table):
        return
    start = Location(table.location(0).file)

    def option(role: str) -> str:
        return f"“columns: {{{role}: HEADER}}”" if in_project else f"--{role}-column"

    if counts := [count for each in criteria if (count := each.votes.cluster_count)]:
        if max(counts) < _MIN_CLUSTERS:
            message = f"the items form only {counted(max(counts), 'cluster')}, so every interval is wide"
            hint = f"if that column only sorts the items into kinds, name it with {option('slice')} instead"
            problems.notice(start, message, hint)
    elif settings.columns.cluster:
        message = f"{quoted(settings.columns.cluster)} gives no item a cluster, so items count as independent"
        problems.warn(start, message, "it needs a value for each item, under the same ids as the votes")
    elif found := next(filter(None, (_likely_clusters(table, each, settings) for each in criteria)), None):
        header, count, widening = found
        message = (
            f"items with the same {quoted(header)} have similar results, so the intervals are too narrow: "
            f"with its {count:,} values as clusters, the main one is {widening:.1f} times as wide"
        )
        problems.warn(
            start, message, f"if such items belong together, name {quoted(header)} with {option('cluster')}"
        )


def _likely_clusters(
    table: VoteTable, criterion: Criterion, settings: Settings
) -> tuple[str, int, float] | None:
    """A text column that seems to form clusters, or None.

    Returns its header, its number of clusters, and the factor by which it widens the main interval.
    """
    if not (columns := _repeating(table.texts, criterion)):
        return None
    for scores in _headline_scores(criterion, settings):
        plain = _width(criterion, scores, None)
        for header, clusters in columns:
            count, width = int(clusters.max()) + 1, _width(criterion, scores, clusters)
            if not plain or width < _WIDENING * plain:
                continue
            # Any grouping widens an interval somewhat, so this one must do so more than a random one.
            shuffled = _width(criterion, scores, np.random.RandomState(0).permutation(clusters))
            if width**2 >= f_quantile(0.95, count - 1, len(clusters) - count) * shuffled**2:
                return header, count, width / plain
    return None


def _repeating(texts: Mapping[str, Column], criterion: Criterion) -> list[tuple[str, Codes]]:
    """(header, cluster code per item) for text columns whose values repeat. Most clusters first."""
    found = []
    for header, column in texts.items():
        if criterion.systems and "length" in words(header):  # Answers of one length have nothing in common.
            continue
        clusters = cluster_codes(column.take(criterion.table_items))
        if clusters is not None and _MIN_CLUSTERS <= clusters.max() + 1 <= 0.9 * len(clusters):
            found.append((header, clusters))
    return sorted(found, key=lambda entry: -entry[1].max())[:_MAX_COLUMNS]


def _headline_scores(criterion: Criterion, settings: Settings) -> list[Scores | None]:
    """The scores of the panel and of its best judge. Without a truth, `[None]`, meaning "use agreement"."""
    votes, measure = criterion.votes, criterion.measure
    if not votes.has_truth:
        return [None]
    judges = [scores for scores in map(measure.of_judge, votes.panel[:_MAX_JUDGES]) if len(scores.items)]
    best = sorted(judges, key=lambda scores: -float(scores.values.sum()))[:1]
    return [measure.of_decision(criterion.decide(settings.tie_rule)), *best]


def _width(criterion: Criterion, scores: Scores | None, clusters: Codes | None) -> float:
    votes = replace(criterion.votes, clusters=clusters)
    estimate: Estimate
    if scores is None:
        agreement = group_agreement(votes, votes.panel)
        estimate = agreement.alpha if votes.scale.graded else agreement.fleiss
    else:
        estimate = replace(criterion.measure, votes=votes).estimate(scores)
    return (estimate.high or 0) - (estimate.low or 0)
