"""A study without a change and with it, item by item."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from site_builder.documents import Document
from site_builder.problems import ContentError
from site_builder.proposals.trials.reading import BEFORE, Trial
from site_builder.proposals.trials.sides import Side

_NOT_JUDGED = Side({}, None, None, {}, "absent")


@dataclass(frozen=True)
class Pair:
    item: str
    before: Side
    after: Side

    @property
    def incomplete(self) -> bool:
        """Whether it can have no part. What only one side lacks is a call that the trial waits for."""
        states = {self.before.state, self.after.state}
        return "failed" in states or states == {"absent"}

    @property
    def waiting(self) -> bool:
        return not self.incomplete and {self.before.state, self.after.state} != {"ready"}

    @property
    def flipped(self) -> bool | None:
        """Whether the decision changed. A scoring without a floor decides nothing."""
        decisions = (self.before.decision, self.after.decision)
        return None if None in decisions else decisions[0] != decisions[1]

    @cached_property
    def row(self) -> dict[str, Any]:
        """The names that a rule reads."""
        own = {"item": self.item, "truth": self.after.truth, "flipped": self.flipped}
        return {**row_of(self.before, self.after), **own}


def row_of(before: Side, after: Side) -> dict[str, Any]:
    return {**after.figures, **{name + BEFORE: value for name, value in before.figures.items()}}


@dataclass(frozen=True)
class Replay:
    """`baseline` is what sets the study `before` apart from the study as it stands."""

    before: Any
    after: Any
    baseline: Mapping[str, Any]


def replay(trial: Trial, study: Any) -> Replay:
    after = trial.kind.with_settings(study, trial.change)
    baseline = trial.baseline
    if baseline is None and after.settings == study.settings:
        baseline = _undone(trial.change, study)
    before = trial.kind.with_settings(study, baseline) if baseline else study
    if before.settings == after.settings:
        message = "the study has the same settings with this change as without it"
        raise ContentError.at(
            trial.change.at(), message, "give the settings to compare it with as 'baseline'"
        )
    return Replay(before, after, baseline.value if baseline else {})


def _undone(change: Document, study: Any) -> Document:
    """A study that has the change already is compared with the defaults of those settings."""
    fields = type(study.settings).model_fields
    optional = [key for key in change.value if not fields[key].is_required() and not key.startswith("prompt")]
    return replace(change, value={key: fields[key].default for key in optional})


def pairs(before: Mapping[str, Side], after: Mapping[str, Side]) -> list[Pair]:
    return [
        Pair(item, before.get(item, _NOT_JUDGED), after.get(item, _NOT_JUDGED))
        for item in {**before, **after}
    ]
