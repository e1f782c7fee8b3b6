"""A study without a change and with it, item by item."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from site_builder.core.documents import Document, Model
from site_builder.core.problems import ContentError
from site_builder.studies.proposals.trials.reading import BEFORE, Trial
from site_builder.studies.proposals.trials.sides import Side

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
    """A card's `baseline` holds on both sides, so that nothing but the change sets them apart."""
    kind, baseline = trial.kind, trial.baseline
    before = kind.with_settings(study, baseline) if baseline else study
    after = kind.with_settings(before, trial.change)
    if baseline is None and kind.in_effect(after) == kind.in_effect(study):
        baseline = _undone(trial.change, study)
        before = kind.with_settings(study, baseline)
    if kind.in_effect(before) == kind.in_effect(after):
        message = "the study has the same settings with this change as without it"
        raise ContentError.at(
            trial.change.at(), message, "give the settings to compare it with as 'baseline'"
        )
    return Replay(before, after, baseline.value if baseline else {})


def _undone(change: Document, study: Any) -> Document:
    """A study that has the change already is compared with the defaults of those settings."""
    return replace(change, value=_defaults(change.value, study.settings))


def _defaults(given: Mapping[str, Any], settings: Model) -> dict[str, Any]:
    fields, defaults = type(settings).model_fields, {}
    for key, value in given.items():
        if fields[key].is_required() or key.startswith("prompt"):
            continue
        # A threshold alone is undone by the default threshold, and not by dropping its tie-break.
        own = getattr(settings, key)
        partial = key == "tie_break" and own and isinstance(value, dict) and "rule" not in value
        defaults[key] = _defaults(value, own) if partial else fields[key].default
    return defaults


def pairs(before: Mapping[str, Side], after: Mapping[str, Side]) -> list[Pair]:
    return [
        Pair(item, before.get(item, _NOT_JUDGED), after.get(item, _NOT_JUDGED))
        for item in {**before, **after}
    ]
