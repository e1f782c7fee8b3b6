"""The scores of a vote table, as exact decimals, by judge, candidate, run and criterion."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache

from site_builder.core.problems import Location, Problems
from site_builder.core.values import Spend
from site_builder.studies.scorings.calls import Call, Mark
from site_builder.studies.scorings.settings import Role
from site_builder.tables import FAILED, VoteTable, label_key


@dataclass(frozen=True, slots=True)
class Entry:
    """A row of the table. With no `score`, the judge was asked and gave none."""

    score: Decimal | None
    justification: str
    cost_usd: float | None
    location: Location


# By criterion.
Entries = Mapping[str, Entry]


@dataclass(frozen=True)
class Sheet:
    """Judges and criteria are keyed by `label_key`, and map to their spelling. `runs` are in order."""

    items: tuple[str, ...] = ()
    judges: Mapping[str, str] = field(default_factory=dict)
    criteria: Mapping[str, str] = field(default_factory=dict)
    runs: tuple[str, ...] = ()
    scores: Mapping[str, Mapping[str, Mapping[str, Entries]]] = field(default_factory=dict)
    truths: Mapping[str, Mapping[str, Decimal]] = field(default_factory=dict)
    texts: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    account: tuple[str, ...] = ()

    def by_item(self, judge: str) -> Mapping[str, Mapping[str, Entries]]:
        """A judge's entries by candidate and run."""
        return self.scores.get(key_of(judge), {})

    def runs_of(self, judges: Iterable[str]) -> list[str]:
        found = {run for judge in judges for runs in self.by_item(judge).values() for run in runs}
        return [run for run in self.runs if run in found]

    def true_total(self, item: str, criteria: Sequence[str]) -> Decimal | None:
        truth = self.truths.get(item, {})
        known = [truth[key] for key in map(key_of, criteria) if key in truth]
        return sum(known, Decimal(0)) if len(known) == len(criteria) else None


key_of = cache(label_key)


def sheet_of(table: VoteTable, problems: Problems) -> Sheet:
    numbers = [[Decimal(label) for label in scale.labels] for scale in table.scales]
    judges, criteria = [*map(key_of, table.judges)], [*map(key_of, table.criteria)]
    scores: dict[str, dict[str, dict[str, dict[str, Entry]]]] = {}
    columns = (table.judge, table.item, table.run, table.criterion, table.label, table.cost_usd)
    for vote, row in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        judge, item, run, criterion, label, cost = row
        score = None if label == FAILED else numbers[criterion][label]
        entry = Entry(score, table.rationale[vote], None if math.isnan(cost) else cost, table.location(vote))
        runs = scores.setdefault(judges[judge], {}).setdefault(table.items[item], {})
        if (
            first := runs.setdefault(table.runs[run], {}).setdefault(criteria[criterion], entry)
        ) is not entry:
            message = f"this score is also given at {first.location}, in another order"
            problems.error(entry.location, message, "a scoring has runs but no orders, so keep one")
    return Sheet(
        table.items,
        dict(zip(judges, table.judges, strict=True)),
        dict(zip(criteria, table.criteria, strict=True)),
        table.runs,
        scores,
        _truths(table, numbers),
        {item: table.text_of(index) for index, item in enumerate(table.items)},
        table.account(),
    )


def _truths(table: VoteTable, numbers: Sequence[Sequence[Decimal]]) -> dict[str, dict[str, Decimal]]:
    truths: dict[str, dict[str, Decimal]] = {}
    if truth := table.truth:
        for item, criterion, label in zip(truth.item, truth.criterion, truth.label, strict=True):
            by_criterion = truths.setdefault(table.items[item], {})
            by_criterion[key_of(table.criteria[criterion])] = numbers[criterion][label]
    return truths


def tabled_call(role: Role, entries: Entries, criteria: Sequence[str], scale: Sequence[Decimal]) -> Call:
    """What some rows say on `criteria`. A score off the scale that got this far is a failed one."""
    found = {name: entries[key_of(name)] for name in criteria if key_of(name) in entries}
    marks = {
        name: Mark(entry.score, entry.justification)
        for name, entry in found.items()
        if entry.score is not None and scale[0] <= entry.score <= scale[1]
    }
    spend = Spend.of(entry.cost_usd for entry in found.values())
    if len(marks) == len(criteria):
        return Call(role, "answered", marks, True, spend)
    if len(marks) < len(found):
        return Call(role, "failed", marks, True, spend, "no usable score was given")
    return Call(role, "absent", marks, bool(found), spend, "not recorded")
