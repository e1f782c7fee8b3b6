"""Votes and items that come from no table: recorded calls, an items file, another tool's export."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from site_builder.core.problems import Location
from site_builder.tables.table import JudgeKind, Remark


@dataclass(frozen=True, slots=True)
class Vote:
    """One vote as it was written. With no label it is a failed vote."""

    location: Location
    item: str
    judge: str
    label: str | None
    failure_mode: str = ""
    rationale: str = ""
    criterion: str = ""
    run: str | int = ""
    order: str = ""
    cost_usd: float | None = None
    latency_ms: float | None = None


@dataclass(frozen=True, slots=True)
class Item:
    """What is known of an item apart from its votes. For a truth on two criteria, give it twice."""

    location: Location
    id: str
    truth: str = ""
    failure_mode: str = ""
    criterion: str = ""
    slice: str = ""
    text: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Given:
    """A source for `read_votes`. A `recorded` vote may stand in no other source, even with the same label."""

    votes: Sequence[Vote] = ()
    items: Sequence[Item] = ()
    recorded: bool = False
    remarks: Sequence[Remark] = ()
    kinds: Mapping[str, JudgeKind] = field(default_factory=dict)
    repeats_rerun_system: bool = False
    # The system whose answers were judged. Two exports of different systems share no item.
    tested: str = ""
