"""Indexes the scores of a vote table by judge, candidate, run and criterion, as exact decimals."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache

from site_builder.core.problems import Location, Problems
from site_builder.core.values import Spend
from site_builder.studies.scorings.candidates import Call, Mark
from site_builder.studies.scorings.settings import Role
from site_builder.tables import FAILED, VoteTable, label_key


@dataclass(frozen=True, slots=True)
class ScoreRow:
    """One row of the table. `score` is None if the judge was asked but gave no usable score."""

    score: Decimal | None
    justification: str
    cost_usd: float | None
    location: Location


RowsByCriterion = Mapping[str, ScoreRow]


@dataclass(frozen=True)
class ScoreTable:
    """The scores of a study's tables, as `scores[judge][candidate][run][criterion]`.

    Judges and criteria are keyed by `name_key`; `judges` and `criteria` map each key to the table's
    spelling. `runs` lists the run names in order.
    """

    items: tuple[str, ...] = ()
    judges: Mapping[str, str] = field(default_factory=dict)
    criteria: Mapping[str, str] = field(default_factory=dict)
    runs: tuple[str, ...] = ()
    scores: Mapping[str, Mapping[str, Mapping[str, RowsByCriterion]]] = field(default_factory=dict)
    truths: Mapping[str, Mapping[str, Decimal]] = field(default_factory=dict)
    texts: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    account: tuple[str, ...] = ()
    item_headers: tuple[str, ...] = ()

    def by_item(self, judge: str) -> Mapping[str, Mapping[str, RowsByCriterion]]:
        """A judge's rows, by candidate and then by run."""
        return self.scores.get(name_key(judge), {})

    def runs_of(self, judges: Iterable[str]) -> list[str]:
        """The names of the runs in which any of these judges has a row, in order."""
        found = {run for judge in judges for runs in self.by_item(judge).values() for run in runs}
        return [run for run in self.runs if run in found]

    def true_total(self, item: str, criteria: Sequence[str]) -> Decimal | None:
        """The sum of a candidate's true scores on the criteria, or None if any is missing."""
        truth = self.truths.get(item, {})
        known = [truth[key] for key in map(name_key, criteria) if key in truth]
        return sum(known, Decimal(0)) if len(known) == len(criteria) else None


name_key = cache(label_key)


def score_table(table: VoteTable, problems: Problems) -> ScoreTable:
    numbers = [[Decimal(label) for label in scale.labels] for scale in table.scales]
    judges, criteria = [*map(name_key, table.judges)], [*map(name_key, table.criteria)]
    scores: dict[str, dict[str, dict[str, dict[str, ScoreRow]]]] = {}
    columns = (table.judge, table.item, table.run, table.criterion, table.label, table.cost_usd)
    for vote, row in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        judge, item, run, criterion, label, cost = row
        score = None if label == FAILED else numbers[criterion][label]
        score_row = ScoreRow(
            score, table.rationale[vote], None if math.isnan(cost) else cost, table.location(vote)
        )
        runs = scores.setdefault(judges[judge], {}).setdefault(table.items[item], {})
        if (
            first := runs.setdefault(table.runs[run], {}).setdefault(criteria[criterion], score_row)
        ) is not score_row:
            message = f"this score is also given at {first.location}, in another order"
            problems.error(score_row.location, message, "a scoring has runs but no orders, so keep one")
    return ScoreTable(
        table.items,
        dict(zip(judges, table.judges, strict=True)),
        dict(zip(criteria, table.criteria, strict=True)),
        table.runs,
        scores,
        _truths(table, numbers),
        {item: table.text_of(index) for index, item in enumerate(table.items)},
        table.account(),
        table.item_headers,
    )


def _truths(table: VoteTable, numbers: Sequence[Sequence[Decimal]]) -> dict[str, dict[str, Decimal]]:
    truths: dict[str, dict[str, Decimal]] = {}
    if truth := table.truth:
        for item, criterion, label in zip(truth.item, truth.criterion, truth.label, strict=True):
            by_criterion = truths.setdefault(table.items[item], {})
            by_criterion[name_key(table.criteria[criterion])] = numbers[criterion][label]
    return truths


def call_from_rows(
    role: Role, rows: RowsByCriterion, criteria: Sequence[str], scale: Sequence[Decimal]
) -> Call:
    """Build a judge's call on `criteria` from table rows. A score outside the scale counts as failed."""
    found = {name: rows[name_key(name)] for name in criteria if name_key(name) in rows}
    marks = {
        name: Mark(score_row.score, score_row.justification)
        for name, score_row in found.items()
        if score_row.score is not None and scale[0] <= score_row.score <= scale[1]
    }
    spend = Spend.of(score_row.cost_usd for score_row in found.values())
    if len(marks) == len(criteria):
        return Call(role, "answered", marks, True, spend)
    if len(marks) < len(found):
        return Call(role, "failed", marks, True, spend, "no usable score was given")
    return Call(role, "absent", marks, bool(found), spend, "not recorded")
