"""Votes as text, before validation. Every source is converted to this form."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from site_builder.core.problems import Location
from site_builder.tables.column import Column, Indexes, Mask
from site_builder.tables.model import MEASURES, SYSTEM_ROLES, Given, Item, JudgeKind, Remark, Vote
from site_builder.tables.spelling import tidy

# Where a raw vote comes from:
#   row        a row of a long table or an export; a blank label is a failed vote
#   record     a recorded call; a blank label is a failed vote
#   cell       a cell of a wide table; a blank is no vote
#   candidate  a cell of a column that may be the truth
#   truth      a label that is known to be the truth
Origin = Literal["row", "record", "cell", "candidate", "truth"]

VOTE_ROLES = ("item", "judge", "label", "failure_mode", "rationale", "criterion", "run", "order", "date")
_COLUMNS = (*VOTE_ROLES, *SYSTEM_ROLES, *MEASURES, "file", "origin")


@dataclass(frozen=True, eq=False)
class RawVotes:
    """Unvalidated votes as text columns: one for each role (item, judge, label...), `file` and `origin`."""

    columns: Mapping[str, Column]
    lines: NDArray[np.int32]

    @classmethod
    def of(
        cls, columns: Mapping[str, Column], file: str, lines: NDArray[np.int32], origin: Origin
    ) -> RawVotes:
        """Raw votes from one file. A role that `columns` lacks is blank."""
        fixed = {"file": file, "origin": origin}
        return cls(
            {**{role: Column.filled(fixed.get(role, ""), len(lines)) for role in _COLUMNS}, **columns}, lines
        )

    @classmethod
    def joined(cls, many: Sequence[RawVotes]) -> RawVotes:
        many = [raw for raw in many if len(raw)]
        if len(many) <= 1:
            return many[0] if many else cls.of({}, "", np.zeros(0, dtype=np.int32), "row")
        columns = {role: Column.joined([raw[role] for raw in many]) for role in _COLUMNS}
        return cls(columns, np.concatenate([raw.lines for raw in many]))

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, role: str) -> Column:
        return self.columns[role]

    def location(self, row: int | np.integer) -> Location:
        return Location(self["file"][row], int(self.lines[row]))

    def take(self, rows: Indexes | Mask) -> RawVotes:
        if rows.dtype == bool and rows.all():
            return self
        return RawVotes({role: column.take(rows) for role, column in self.columns.items()}, self.lines[rows])

    def with_columns(self, **columns: Column) -> RawVotes:
        return replace(self, columns={**self.columns, **columns})

    def has_origin(self, *origins: Origin) -> Mask:
        """A mask of the votes that have one of these origins."""
        return self["origin"].test(origins.__contains__)


@dataclass(frozen=True, eq=False)
class ParsedSource:
    """The raw votes and item data of one source.

    `items` lists its item ids in order. `attributes` (by role, such as `slice`) and `texts` (by header) reuse
    `RawVotes`, with the item's value in the `label` column. `unused` names the columns that were left out;
    the error for conflicting votes suggests them as columns that might distinguish those votes.
    """

    start: Location | None
    votes: RawVotes
    items: Sequence[str]
    attributes: Mapping[str, RawVotes] = field(default_factory=dict)
    texts: Mapping[str, RawVotes] = field(default_factory=dict)
    remarks: Sequence[Remark] = ()
    unused: Sequence[str] = ()
    kinds: Mapping[str, JudgeKind] = field(default_factory=dict)
    humans: Sequence[str] = ()
    repeats_rerun_system: bool = False
    # Whether the votes come from counts, so that their `judge` only numbers an item's votes.
    counted: bool = False
    item_headers: Sequence[str] = ()
    # Each item id with its `SYSTEM_ROLES`, if the source names systems.
    systems: RawVotes | None = None


def parse_given(given: Given, may_be_truth: Callable[[str], bool] = lambda name: False) -> ParsedSource:
    """Convert `Given` to columns. A text field whose name passes `may_be_truth` is a truth candidate."""
    votes, items = given.votes, given.items
    raw = _located(votes, "record" if given.recorded else "row")
    raw = raw.with_columns(
        **{role: _column([getattr(vote, role) for vote in votes]) for role in VOTE_ROLES + MEASURES}
    )
    about = _located(items, "truth").with_columns(item=_column([item.id for item in items]))

    def attribute(values: Sequence[str]) -> RawVotes:
        return about.with_columns(label=_column(values))

    truths = attribute([item.truth for item in items]).with_columns(
        judge=Column.filled("truth", len(items)),
        failure_mode=_column([item.failure_mode for item in items]),
        criterion=_column([item.criterion for item in items]),
    )
    names = dict.fromkeys(name for item in items for name in item.text)
    texts = {tidy(name): attribute([item.text.get(name, "") for item in items]) for name in names}
    candidates = [
        texts.pop(name).with_columns(
            judge=Column.filled(name, len(items)), origin=Column.filled("candidate", len(items))
        )
        for name in list(filter(may_be_truth, texts))
    ]
    return ParsedSource(
        start=votes[0].location if votes else items[0].location if items else None,
        votes=RawVotes.joined(
            [raw, *(each.take(each["label"].test(bool)) for each in (truths, *candidates))]
        ),
        items=Column.joined([about["item"], raw["item"]]).in_use(),
        attributes={"slice": attribute([item.slice for item in items])},
        texts=texts,
        remarks=given.remarks,
        kinds=given.kinds,
        humans=given.humans,
        repeats_rerun_system=given.repeats_rerun_system,
        systems=RawVotes.joined([about, raw]) if about["system"].tally() or raw["system"].tally() else None,
    )


def _located(entries: Sequence[Vote | Item], origin: Origin) -> RawVotes:
    lines = np.array([entry.location.line for entry in entries], dtype=np.int32)
    columns = {"file": Column.of([entry.location.file for entry in entries])}
    if any(entry.systems for entry in entries):
        padded = [(*entry.systems, "", "") for entry in entries]
        columns |= {role: _column([each[i] for each in padded]) for i, role in enumerate(SYSTEM_ROLES)}
    return RawVotes.of(columns, "", lines, origin)


def _column(values: Sequence[object]) -> Column:
    return Column.of(["" if value is None else str(value) for value in values]).map(tidy)
