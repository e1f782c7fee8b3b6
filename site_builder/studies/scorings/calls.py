"""One judge's answer on one candidate in one run, whether from a table or from a record."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal, Protocol

from site_builder.core.values import Spend
from site_builder.studies.scorings.settings import Role

# `failed` is for good: the judge was asked, and gave no usable score. `waiting` is for `run` to ask.
# `absent` is a score that no table holds, and that nobody can be asked for.
CallStatus = Literal["answered", "failed", "waiting", "absent"]


@dataclass(frozen=True, slots=True)
class Mark:
    score: Decimal
    justification: str = ""


@dataclass(frozen=True, slots=True)
class Call:
    """`marks` are by criterion. Only an `answered` call has one for each criterion asked about.

    `made` says that there was a call to pay for. `reason` may stand on any page.
    """

    role: Role
    status: CallStatus
    marks: Mapping[str, Mark] = field(default_factory=dict)
    made: bool = False
    spend: Spend = field(default_factory=Spend)
    reason: str = ""
    stale: bool = False

    @property
    def answered(self) -> bool:
        return self.status == "answered"

    def without_text(self) -> Call:
        return replace(self, marks={name: Mark(mark.score) for name, mark in self.marks.items()})


@dataclass(frozen=True, slots=True)
class Dispute:
    """A criterion on which the two judges stand too far apart."""

    criterion: str
    high: Mark
    low: Mark


class Ask(Protocol):
    def __call__(self, role: Role, run: int, disputes: Sequence[Dispute] = ()) -> Call:
        """A role's answer on the candidate at hand: on the `disputes`, or else on every criterion."""
