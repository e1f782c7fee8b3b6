"""Splitting a vote table into its criteria, and choosing the vote that counts for each judge and item.

That vote is the judge's lowest run in its first order. Its other calls on the item are repeats.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from site_builder.auditors import Identity
from site_builder.core.problems import Location
from site_builder.stats.arrays import Codes, Floats, run_starts
from site_builder.studies.ensembles.consensus import obstacle
from site_builder.studies.ensembles.measure import Measure, MeasureName
from site_builder.studies.ensembles.roles import Roles
from site_builder.studies.ensembles.systems.lineup import Lineup, lineup_of
from site_builder.studies.ensembles.votes import NONE, Mask, Scale, VoteEvidence, Votes
from site_builder.studies.ensembles.voting import Decision, Pooling, TieRule, decide
from site_builder.studies.summary import Context, Publish
from site_builder.tables import FAILED, Column, VoteTable
from site_builder.tables.column import pick

# With more distinct numbers than this, two judges give exactly the same one mostly by luck.
_MAX_NUMBERS = 25


@dataclass(frozen=True, eq=False)
class Repeats:
    """The calls that do not count as votes: later runs and other orders. Arrays have an entry per call.

    Attributes:
        vote: The index of the vote that the call repeats.
        order: The call's presentation order, as an index into `orders`.
        vote_order: The presentation order of the vote that it repeats.
        leads: Marks the first run in each presentation order, except in the order of the vote itself.
    """

    orders: tuple[str, ...]
    vote: Codes
    label: Codes
    order: Codes
    vote_order: Codes
    leads: Mask
    cost: Floats
    latency: Floats
    score: Floats | None

    def of(self, votes: slice) -> slice:
        """The slice of the repeats that belong to a slice of the votes, such as one judge's."""
        return slice(*np.searchsorted(self.vote, [votes.start, votes.stop]))


@dataclass(frozen=True)
class Cut:
    """How one judge's scores become labels: `positive` at or above `threshold`, otherwise `negative`.

    `given` is true if the user set the threshold, and false if it was fitted.
    """

    threshold: float
    given: bool
    positive: int
    negative: int


@dataclass(frozen=True)
class Uncut:
    """A judge whose scores cannot be converted to the `classes` labels. `needs` is the missing option."""

    criterion: str
    judge: str
    classes: tuple[str, ...]
    needs: Literal["positive", "threshold"]
    location: Location


@dataclass(frozen=True, eq=False)
class Criterion:
    """The data of one criterion. Its `name` is empty if the table has no criteria.

    Attributes:
        names: Each judge's name as the data spell it, indexed by judge code.
        table_items: Each item's code in the table that it was read from.
        slices, clusters: The name of each item's slice, and of its cluster.
        order: Each vote's presentation order, as an index into `repeats.orders`.
        systems: The system or the pair of systems of each item, or None if the items name none.
        scale_says: A sentence that describes how the scale was read.
        deciders: The codes of the judges whom the study's policy uses.
        then: The code of the third judge, if that policy is a cascade.
        asked_measure: The measure that the settings name, if any.
        asked_pooling: The way of pooling votes that the settings call for, if any.
        scorers: By judge code, how the scores of each judge who gives them became labels.
        uncut: The judges whose scores could not be cut, and were left out.
    """

    name: str
    names: tuple[str, ...]
    votes: Votes
    repeats: Repeats
    evidence: VoteEvidence
    table_items: Codes
    slices: Column
    clusters: Column
    order: Codes
    systems: Lineup | None
    scale_says: str
    deciders: tuple[int, ...]
    then: int | None
    asked_measure: MeasureName | None = None
    asked_pooling: Pooling | None = None
    scorers: Mapping[int, Cut] = field(default_factory=dict)
    uncut: tuple[Uncut, ...] = ()

    @cached_property
    def measure(self) -> Measure:
        return Measure.of(self.votes, self.asked_measure)

    @property
    def pooling(self) -> Pooling:
        """The median on an ordered scale, unless the settings say otherwise or there are failure modes."""
        scale = self.votes.scale
        if self.asked_pooling == "dawid-skene" and not obstacle(self.votes, self.deciders):
            return "dawid-skene"
        if self.asked_pooling == "majority" or not scale.ordered or len(self.votes.panel) == 1:
            return "majority"
        return (
            "median"
            if self.asked_pooling == "median" or (scale.graded and not scale.has_modes)
            else "majority"
        )

    def decide(self, rule: TieRule, *, on_verdicts: bool = False) -> Decision:
        """Decide every item under the study's policy, breaking ties by `rule`."""
        return decide(
            self.votes, self.deciders, rule, then=self.then, on_verdicts=on_verdicts, pooling=self.pooling
        )


def split(table: VoteTable, roles: Roles, context: Context, publish: Publish) -> tuple[Criterion, ...]:
    """A `Criterion` for each criterion that has votes. A live study with no votes yet gets an empty one."""
    used = np.flatnonzero(np.bincount(table.criterion)).tolist() if len(table.criteria) > 1 else []
    return tuple(
        _criterion(table.where(table.criterion == code) if used else table, code, roles, context, publish)
        for code in used or [0]
    )


def _criterion(table: VoteTable, code: int, roles: Roles, context: Context, publish: Publish) -> Criterion:
    voted = dict(zip(table.judges, np.bincount(table.judge, minlength=len(table.judges)) > 0, strict=True))
    # With one criterion, a judge with no votes is kept, since it may not have been asked yet.
    names = [n for n in roles.everyone if voted.get(n) or n == roles.extra or len(table.criteria) < 2]
    items = np.flatnonzero(np.bincount(table.item, minlength=len(table.items)))
    code_of = {name: index for index, name in enumerate(names)}
    judge_codes = np.array([code_of.get(name, NONE) for name in table.judges], dtype=np.int16)
    judge, item = judge_codes[table.judge], _recode(items, len(table.items))[table.item]
    rows, first = _sorted_calls(table, judge, item)
    indexes = rows if len(first) == len(rows) else rows[first]
    scale, label, truth = _coded(table, code, items)
    identities = context.auditors.identities(roles.everyone)
    votes = Votes(
        items=table.items if len(items) == len(table.items) else [table.items[i] for i in items.tolist()],
        judges=tuple(_with_kind(identities[name], name, table, roles) for name in names),
        scale=scale,
        # If no panel judge voted on this criterion, the people who did serve as its panel.
        panel=_codes(roles.panel, names) or _codes(roles.humans, names) or (0,),
        judge=judge[indexes],
        item=item[indexes],
        label=label[indexes],
        truth=truth,
        cost=_if_known(pick(table.cost_usd, indexes)),
        latency=_if_known(pick(table.latency_ms, indexes)),
        score=None if table.score is None else _if_known(table.score[indexes]),
        humans=_codes(roles.humans, names),
        extra=names.index(roles.extra) if roles.extra else None,
        clusters=cluster_codes(table.attributes["cluster"].take(items)),
        confidence=_if_known(pick(table.confidence, indexes)),
    )
    texts = {name: column.take(items) for name, column in table.texts.items()}
    deciders = _codes(roles.deciders, names)
    return Criterion(
        name=table.criteria[code],
        names=tuple(names),
        votes=votes,
        repeats=_repeats(table, rows, first, label),
        evidence=VoteEvidence(votes, table.rationale.take(indexes), texts)
        if publish == "evidence"
        else VoteEvidence(votes),
        table_items=items,
        slices=table.slices.take(items),
        clusters=table.attributes["cluster"].take(items),
        order=pick(table.order, indexes),
        systems=lineup_of(table, code, items),
        scale_says=table.scales[code].says,
        deciders=deciders or votes.panel,
        then=names.index(roles.then) if roles.then in names and len(deciders) == 3 else None,
    )


def _with_kind(identity: Identity, name: str, table: VoteTable, roles: Roles) -> Identity:
    return replace(
        identity, kind=identity.kind or ("human" if name in roles.humans else table.kinds.get(name))
    )


def cluster_codes(column: Column) -> Codes | None:
    """Each item's cluster, numbered from 0. A blank cell is a cluster of its own. None if all are blank."""
    blank = ~column.test(bool)
    if blank.all():
        return None
    keys = np.where(blank, len(column.values) + np.arange(len(column)), column.codes)
    return np.unique(keys, return_inverse=True)[1].astype(np.int32)


def _codes(chosen: Sequence[str], names: list[str]) -> tuple[int, ...]:
    code_of = {name: index for index, name in enumerate(names)}
    return tuple(code_of[name] for name in chosen if name in code_of)


def _recode(kept: Codes, size: int) -> Codes:
    """An array that maps each of `size` old codes to its index in `kept`, or to NONE."""
    new_codes = np.full(size, NONE, dtype=np.int32)
    new_codes[kept] = np.arange(len(kept))
    return new_codes


def _if_known(figures: Floats) -> Floats | None:
    return None if np.isnan(figures).all() else figures


def _sorted_calls(table: VoteTable, judge: Codes, item: Codes) -> tuple[Codes, Codes]:
    """The table's rows sorted by judge, item, order and run, and the index among them of each vote."""
    keys = judge.astype(np.int64) * len(table.items) + item
    if len(table.runs) > 1 or len(table.orders) > 1:
        rows = np.lexsort((table.run, table.order, keys))
        return rows, run_starts(keys[rows])
    # Most tables list each judge's items in one order, and sorting by judge alone is ten times as fast.
    rows = np.argsort(judge, kind="stable")
    keys = keys[rows]
    if (keys[1:] < keys[:-1]).any():
        rows = rows[np.argsort(keys)]
    return rows, np.arange(len(rows), dtype=np.int32)


def _repeats(table: VoteTable, rows: Codes, first: Codes, label: Codes) -> Repeats:
    is_later = np.ones(len(rows), dtype=bool)
    is_later[first] = False
    later = np.flatnonzero(is_later)
    vote, own = np.searchsorted(first, later) - 1, rows[later]
    return Repeats(
        table.orders,
        vote,
        label[own],
        table.order[own],
        table.order[rows[first[vote]]],
        table.order[own] != table.order[rows[later - 1]],
        table.cost_usd[own],
        table.latency_ms[own],
        None if table.score is None else table.score[own],
    )


def _coded(table: VoteTable, code: int, items: Codes) -> tuple[Scale, Codes, Codes]:
    """The criterion's scale, the joint code of each row of the table, and the joint code of each truth."""
    true_label = np.full(len(table.items), NONE, dtype=np.int32)
    true_mode = np.zeros(len(table.items), dtype=np.int32)
    if (truth := table.truth) is not None:
        own = truth.criterion == code
        true_label[truth.item[own]], true_mode[truth.item[own]] = truth.label[own], truth.mode[own]
    read = table.scales[code]
    joints = [(verdict, 0) for verdict in range(len(read.labels))]
    label: Codes = table.label
    true: Codes = true_label[items]
    if len(table.modes) > 1:
        joints, both = _joint_codes(np.r_[label, true], np.r_[table.mode, true_mode[items]], len(read.labels))
        label, true = both[: len(table)], both[len(table) :]
    named = tuple((verdict, table.modes[mode] or None) for verdict, mode in joints)
    continuous = read.level in ("interval", "ratio") and _is_continuous(table.label)
    scale = Scale(read.labels, named, read.level, read.values, continuous, read.aliases, read.classes)
    return scale, label, true


def _joint_codes(verdict: Codes, mode: Codes, verdicts: int) -> tuple[list[tuple[int, int]], Codes]:
    """The (verdict, mode) pairs that occur, plus one per unused verdict, and each entry's index in them."""
    usable, span = verdict != FAILED, int(mode.max(initial=0)) + 1
    keys = verdict.astype(np.int64) * span + mode
    unused = np.flatnonzero(np.bincount(verdict[usable], minlength=verdicts) == 0)
    known = np.union1d(keys[usable], unused * span)
    codes = np.where(usable, np.searchsorted(known, keys), NONE).astype(np.int32)
    return [divmod(key, span) for key in known.tolist()], codes


def _is_continuous(labels: Codes) -> bool:
    """Whether numeric labels have too many distinct values to be treated as categories."""
    usable = labels[labels != FAILED]
    distinct = np.count_nonzero(np.bincount(usable))
    return bool(distinct > _MAX_NUMBERS or (distinct > 7 and 2 * distinct > len(usable)))
