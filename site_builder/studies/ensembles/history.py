"""Following judges over time: the votes that count now, and each judge's measure on every date."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.problems import ContentError, quoted
from site_builder.core.values import Estimate
from site_builder.stats.clusters import rate
from site_builder.studies.ensembles.comparison import Comparison, Version, compare
from site_builder.studies.ensembles.criteria import Criterion
from site_builder.studies.ensembles.votes import NONE
from site_builder.tables import VoteTable

AGREEMENT = "Agreement with the first date"


@dataclass(frozen=True, eq=False)
class Timeline:
    """One criterion's dated votes.

    Attributes:
        whole: The criterion over all dates. `versions` use its item and label codes, since a single date may
            lack some items or labels.
        versions: For each judge, its votes on each of its dates, oldest first.
    """

    whole: Criterion
    versions: Mapping[Identity, Mapping[str, Version]]


@dataclass(frozen=True, eq=False)
class Series:
    """One judge's figure on each date. `comparison` is of its first and latest dates, if it has several."""

    judge: Identity
    points: Mapping[str, Estimate]
    comparison: Comparison | None


@dataclass(frozen=True, eq=False)
class History:
    """Every judge's time series. `title` is the name of the figure that they track.

    A later round on the same day is dated with a suffix, as in "2025-01-31 (round 2)".
    """

    title: str = ""
    series: tuple[Series, ...] = ()

    @cached_property
    def dates(self) -> list[str]:
        return sorted({when for each in self.series for when in each.points})

    @cached_property
    def comparisons(self) -> tuple[Comparison, ...]:
        return tuple(each.comparison for each in self.series if each.comparison)

    @property
    def regressed(self) -> bool:
        return any(comparison.verdict == "worse" for comparison in self.comparisons)

    def document(self) -> list[dict[str, Any]]:
        """The entries of `history` in `results.json`."""
        return [
            {
                "date": day_of(when).isoformat(),
                "judges": {s.judge.id: s.points[when].document() for s in self.series if when in s.points},
            }
            for when in self.dates
        ]


def day_of(when: str) -> date:
    return date.fromisoformat(when.partition(" ")[0])


def latest_votes(table: VoteTable, current: Mapping[str, str]) -> VoteTable:
    """The table with the undated votes, and those of each judge's latest date on each criterion.

    `current` overrides that date for live judges with the date of their open round, which may have no votes
    yet.
    """
    judges = [code for code, name in enumerate(table.judges) if name in current]
    dates = np.full(len(table), NONE) if table.date is None else table.date
    if (undated := np.isin(table.judge, judges) & (dates == NONE)).any():
        row = int(undated.argmax())
        message = f"this vote of {quoted(table.judges[table.judge[row]])} has no date, so it is in no round"
        raise ContentError.at(table.location(row), message, "add its date, and name that under 'columns'")
    if table.date is None:
        return table
    latest = np.full((len(table.judges), len(table.criteria)), NONE)
    np.maximum.at(latest, (table.judge, table.criterion), dates)
    for judge in judges:
        when = current[table.judges[judge]]
        latest[judge] = table.dates.index(when) if when in table.dates else len(table.dates)
    return table.where(dates == latest[table.judge, table.criterion])


def timelines(
    table: VoteTable, criteria_of: Callable[[VoteTable], Sequence[Criterion]]
) -> dict[str, Timeline]:
    """The timelines by criterion name. `criteria_of` splits a vote table into criteria, as the study does."""
    if table.date is None:
        return {}
    runs = tuple(f"{when} {run}" for when in ("", *table.dates) for run in table.runs)
    as_runs = replace(table, run=(table.date + 1) * len(table.runs) + table.run, runs=runs)
    wholes = {each.name: each for each in criteria_of(as_runs)}
    found: dict[str, dict[Identity, dict[str, Version]]] = {name: {} for name in wholes}
    for code, when in enumerate(table.dates):
        for criterion in criteria_of(table.where(table.date == code)):
            for judge, version in _versions(criterion, wholes.get(criterion.name), when):
                found[criterion.name].setdefault(judge, {})[when] = version
    return {name: Timeline(wholes[name], versions) for name, versions in found.items()}


def _versions(criterion: Criterion, whole: Criterion | None, when: str) -> Iterator[tuple[Identity, Version]]:
    """Yield (judge, its votes on the date `when`), with items and labels recoded to the codes of `whole`."""
    if whole is None:
        return
    items = np.searchsorted(whole.table_items, criterion.table_items)
    joints = {joint: code for code, joint in enumerate(whole.votes.scale.joints)}
    labels = np.array([*(joints.get(joint, NONE) for joint in criterion.votes.scale.joints), NONE])
    for code in np.unique(criterion.votes.judge).tolist():
        own, judge = Version.of_judge(criterion, code), criterion.votes.judges[code]
        named = replace(own, id=f"{judge.id}@{when}", name=f"{judge.name} on {when}")
        yield judge, replace(named, items=items[own.items], labels=labels[own.labels])


def history_of(timeline: Timeline | None, latest: Criterion, margin: float) -> History:
    """Compute each judge's time series, using the measure of `latest`. `margin` is passed to `compare`."""
    if timeline is None:
        return History()
    whole = replace(timeline.whole, asked_measure=latest.measure.name)
    if not latest.votes.has_truth:  # As where a doubt sets the truth aside.
        whole = replace(whole, votes=whole.votes.with_truth(np.full_like(whole.votes.truth, NONE)))
    series = []
    for judge, by_date in timeline.versions.items():
        first, *later = by_date.values()
        points = {when: _figure(whole, first, version) for when, version in by_date.items()}
        series.append(Series(judge, points, compare(whole, first, later[-1], margin) if later else None))
    return History(whole.measure.title if whole.votes.has_truth else AGREEMENT, tuple(series))


def _figure(whole: Criterion, first: Version, version: Version) -> Estimate:
    """The version's measure or, without a truth, the share of its labels unchanged since the first date."""
    votes, measure = whole.votes, whole.measure
    if votes.has_truth:
        by_verdict = version.omits_modes or not votes.truth_has_modes
        return measure.estimate(measure.of_labels(version.items, version.labels, by_verdict=by_verdict))
    items, here, there = np.intersect1d(version.items, first.items, assume_unique=True, return_indices=True)
    new, old = version.labels[here], first.labels[there]
    if version.omits_modes or first.omits_modes:
        new, old = votes.scale.verdict_of[new], votes.scale.verdict_of[old]
    same = rate(new == old, votes.clusters_of(items), "it shares no item with the first date")
    # The first date agrees with itself on any sample.
    return replace(same, low=same.value) if version is first else same
