"""Votes as they were written: what every source is turned into before the checks that all share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from site_builder.core.problems import Location
from site_builder.tables.column import Column, Indexes, Mask
from site_builder.tables.given import Given, Item, Vote
from site_builder.tables.spelling import tidy
from site_builder.tables.table import JudgeKind, Remark

# A blank label is a failed vote in a `row` or a `record`, and no vote in a `cell` of a wide table.
# A `claim` is a cell of a column that may be the truth, and `truth` is one that is.
Origin = Literal["row", "record", "cell", "claim", "truth"]

VOTE_PARTS = ("item", "judge", "label", "failure_mode", "rationale", "criterion", "run", "order")
MEASURES = ("cost_usd", "latency_ms")
_PARTS = (*VOTE_PARTS, *MEASURES, "file", "origin")


@dataclass(frozen=True, eq=False)
class Ballots:
    """A column for each part of a vote, and for its `file` and `origin`."""

    parts: Mapping[str, Column]
    lines: NDArray[np.int32]

    @classmethod
    def of(cls, parts: Mapping[str, Column], file: str, lines: NDArray[np.int32], origin: Origin) -> Ballots:
        fixed = {"file": file, "origin": origin}
        return cls(
            {**{part: Column.filled(fixed.get(part, ""), len(lines)) for part in _PARTS}, **parts}, lines
        )

    @classmethod
    def joined(cls, many: Sequence[Ballots]) -> Ballots:
        many = [ballots for ballots in many if len(ballots)]
        if len(many) <= 1:
            return many[0] if many else cls.of({}, "", np.zeros(0, dtype=np.int32), "row")
        parts = {part: Column.joined([ballots[part] for ballots in many]) for part in _PARTS}
        return cls(parts, np.concatenate([ballots.lines for ballots in many]))

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, part: str) -> Column:
        return self.parts[part]

    def location(self, row: int | np.integer) -> Location:
        return Location(self["file"][row], int(self.lines[row]))

    def take(self, rows: Indexes | Mask) -> Ballots:
        if rows.dtype == bool and rows.all():
            return self
        return Ballots({part: column.take(rows) for part, column in self.parts.items()}, self.lines[rows])

    def having(self, **parts: Column) -> Ballots:
        return replace(self, parts={**self.parts, **parts})

    def come_from(self, *origins: Origin) -> Mask:
        return self["origin"].test(origins.__contains__)


@dataclass(frozen=True)
class Roles:
    """The headers that a table's votes were found under. A wide table has no column of judges."""

    judge: str | None = None
    labels: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Reading:
    """What one source holds.

    `items` has the source's items in order. `slices` and each of `texts` are ballots whose label is
    what they say of their item. `unused` are columns that might tell two clashing votes apart.
    """

    start: Location | None
    ballots: Ballots
    items: Sequence[str]
    slices: Ballots | None = None
    texts: Mapping[str, Ballots] = field(default_factory=dict)
    remarks: Sequence[Remark] = ()
    unused: Sequence[str] = ()
    kinds: Mapping[str, JudgeKind] = field(default_factory=dict)
    repeats_rerun_system: bool = False
    roles: Roles = Roles()


def reading_of(given: Given, may_be_truth: Callable[[str], bool] = lambda name: False) -> Reading:
    """`may_be_truth` tells by its name whether a field of the items' text is a candidate for the truth."""
    votes, items = given.votes, given.items
    cast = _placed(votes, "record" if given.recorded else "row")
    cast = cast.having(
        **{part: _column([getattr(vote, part) for vote in votes]) for part in VOTE_PARTS + MEASURES}
    )
    about = _placed(items, "truth").having(item=_column([item.id for item in items]))

    def saying(values: Sequence[str]) -> Ballots:
        return about.having(label=_column(values))

    truths = saying([item.truth for item in items]).having(
        judge=Column.filled("truth", len(items)),
        failure_mode=_column([item.failure_mode for item in items]),
        criterion=_column([item.criterion for item in items]),
    )
    names = dict.fromkeys(name for item in items for name in item.text)
    texts = {tidy(name): saying([item.text.get(name, "") for item in items]) for name in names}
    claims = [
        texts.pop(name).having(
            judge=Column.filled(name, len(items)), origin=Column.filled("claim", len(items))
        )
        for name in list(filter(may_be_truth, texts))
    ]
    return Reading(
        start=votes[0].location if votes else items[0].location if items else None,
        ballots=Ballots.joined([cast, *(said.take(said["label"].test(bool)) for said in (truths, *claims))]),
        items=Column.joined([about["item"], cast["item"]]).in_use(),
        slices=saying([item.slice for item in items]),
        texts=texts,
        remarks=given.remarks,
        kinds=given.kinds,
        repeats_rerun_system=given.repeats_rerun_system,
    )


def _placed(entries: Sequence[Vote | Item], origin: Origin) -> Ballots:
    lines = np.array([entry.location.line for entry in entries], dtype=np.int32)
    return Ballots.of({"file": Column.of([entry.location.file for entry in entries])}, "", lines, origin)


def _column(values: Sequence[object]) -> Column:
    return Column.of(["" if value is None else str(value) for value in values]).map(tidy)
