"""Replays a study without and with a change, and pairs the two results of each item."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from site_builder.core.documents import Document
from site_builder.core.problems import ContentError
from site_builder.stats.arrays import Codes
from site_builder.studies.proposals.trials.definition import BEFORE, Trial
from site_builder.studies.proposals.trials.kinds import ItemResult, default_settings

_NOT_JUDGED = ItemResult({}, None, None, {}, "absent")


@dataclass(frozen=True)
class ItemPair:
    """One item's results without the change (`before`) and with it (`after`)."""

    item: str
    before: ItemResult
    after: ItemResult

    @property
    def public_id(self) -> str:
        """The item's id as published on pages. Rules see the original id, `item`."""
        return self.before.public_id or self.after.public_id or self.item

    @property
    def incomplete(self) -> bool:
        """Whether the item is left out of the trial: a result failed, or both results are absent.

        If only one is absent, the item counts as waiting for a call.
        """
        states = {self.before.state, self.after.state}
        return "failed" in states or states == {"absent"}

    @property
    def waiting(self) -> bool:
        return not self.incomplete and {self.before.state, self.after.state} != {"ready"}

    @property
    def flipped(self) -> bool | None:
        """Whether the decision changed. None if there is no decision, as in a scoring without a floor."""
        decisions = (self.before.decision, self.after.decision)
        return None if None in decisions else decisions[0] != decisions[1]

    @cached_property
    def row(self) -> dict[str, Any]:
        """The values that a rule can read for this item, by name."""
        own = {"item": self.item, "truth": self.after.truth, "flipped": self.flipped}
        return {**rule_row(self.before, self.after), **own}


def cluster_codes(pairs: Sequence[ItemPair]) -> Codes | None:
    """Each pair's cluster code, or None if the study has no clusters."""
    keys = [pair.before.cluster or pair.after.cluster for pair in pairs]
    codes: dict[Hashable, int] = {}
    return np.array([codes.setdefault(key, len(codes)) for key in keys]) if any(keys) else None


def rule_row(before: ItemResult, after: ItemResult) -> dict[str, Any]:
    """The figures of `after` under their own names, and those of `before` with the suffix `_before`."""
    return {**after.figures, **{name + BEFORE: value for name, value in before.figures.items()}}


@dataclass(frozen=True)
class Replay:
    """A study without and with a change. `baseline` has the settings that were overridden to get `before`."""

    before: Any
    after: Any
    baseline: Mapping[str, Any]


def replay(trial: Trial, study: Any) -> Replay:
    """Evaluate a study without and with a trial's change.

    The trial's `baseline` settings are applied to both versions, so that they differ only in the change.
    """
    kind, baseline = trial.kind, trial.baseline
    before = kind.with_settings(study, baseline) if baseline else study
    after = kind.with_settings(before, trial.change)
    if baseline is None and kind.effective_settings(after) == kind.effective_settings(study):
        baseline = _default_baseline(trial.change, study)
        before = kind.with_settings(study, baseline)
    if kind.effective_settings(before) == kind.effective_settings(after):
        message = "the study has the same settings with this change as without it"
        raise ContentError.at(
            trial.change.at(), message, "give the settings to compare it with as 'baseline'"
        )
    return Replay(before, after, baseline.value if baseline else {})


def _default_baseline(change: Document, study: Any) -> Document:
    """Each changed setting at its default value: the baseline if the study already includes the change."""
    return replace(change, value=default_settings(change.value, study.settings))


def pairs(before: Mapping[str, ItemResult], after: Mapping[str, ItemResult]) -> list[ItemPair]:
    return [
        ItemPair(item, before.get(item, _NOT_JUDGED), after.get(item, _NOT_JUDGED))
        for item in {**before, **after}
    ]
