"""Runs trials, and combines the findings of each into verdicts on its falsifier and expected effect."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from site_builder.core.problems import ContentError, Problem, Problems, quoted, suggest
from site_builder.records import Request
from site_builder.studies.proposals.trials.changes import Changes, changes
from site_builder.studies.proposals.trials.definition import Trial
from site_builder.studies.proposals.trials.findings import Finding, check_claim
from site_builder.studies.proposals.trials.kinds import ItemResult, kind_of
from site_builder.studies.proposals.trials.replay import ItemPair, Replay, pairs, replay

_FALSIFIER_WORDS = {
    "falsified": "it is falsified",
    "survived": "it survives its falsifier",
    "not_enough_data": "its falsifier has too few data",
}
_EFFECT_WORDS = {
    "met": "its expected effect is met",
    "missed": "its expected effect is missed",
    "not_enough_data": "its expected effect has too few data",
}


@dataclass(frozen=True)
class TrialResult:
    """The result of a trial. It has only ids, labels and figures, as `publish: figures` allows.

    `changes` is None while any item is waiting for a call, because the finished items are not a fair
    sample.
    """

    study: str
    study_title: str
    noun: str
    change: tuple[str, ...]
    baseline: tuple[str, ...]
    items: int
    waiting: int
    left_out: int
    effects: tuple[Finding, ...]
    falsifiers: tuple[Finding, ...]
    changes: Changes | None

    @property
    def falsifier(self) -> Literal["survived", "falsified", "not_enough_data"]:
        """Falsified if any falsifier fires. Survived only if all had enough data and none fired."""
        outcomes = [finding.holds for finding in self.falsifiers]
        return "falsified" if True in outcomes else "not_enough_data" if None in outcomes else "survived"

    @property
    def effect(self) -> Literal["met", "missed", "not_enough_data"]:
        """The expected effects' verdict: "missed" if any fails, "met" if there are some and all hold."""
        outcomes = [finding.holds for finding in self.effects]
        return (
            "missed"
            if False in outcomes
            else "met"
            if outcomes and None not in outcomes
            else "not_enough_data"
        )

    @property
    def finding(self) -> str:
        """Both verdicts as a clause, such as "it is falsified and its expected effect is missed"."""
        if not self.effects:
            return _FALSIFIER_WORDS[self.falsifier]
        at_odds = (self.falsifier, self.effect) in (("survived", "missed"), ("falsified", "met"))
        return (
            f"{_FALSIFIER_WORDS[self.falsifier]} {'but' if at_odds else 'and'} {_EFFECT_WORDS[self.effect]}"
        )


class TrialRunner:
    """Runs trials with a cache, so that a change proposed by several cards is replayed only once."""

    def __init__(self, studies: Mapping[str, Any], problems: Problems) -> None:
        self._problems = problems
        self._studies = studies
        self._replays: dict[str, tuple[Replay, list[ItemPair]]] = {}
        self._results: dict[tuple[str, str], dict[str, ItemResult]] = {}

    def run(self, trial: Trial) -> TrialResult:
        study, noun = _study_of(trial, self._studies), trial.kind.noun
        replayed, paired = self._replayed(trial, study)
        ready = [pair for pair in paired if not (pair.waiting or pair.incomplete)]
        waiting = sum(pair.waiting for pair in paired)
        return TrialResult(
            trial.study,
            study.title,
            noun,
            trial.in_words(trial.change.value),
            trial.in_words(replayed.baseline),
            len(paired),
            waiting,
            len(paired) - len(ready) - waiting,
            tuple(check_claim(claim, paired, noun) for claim in trial.expect),
            tuple(check_claim(claim, paired, noun, with_power=True) for claim in trial.falsified_if),
            changes(ready, trial.kind.measures) if ready and not waiting else None,
        )

    def _replayed(self, trial: Trial, study: Any) -> tuple[Replay, list[ItemPair]]:
        key = repr((trial.study, trial.change.value, trial.baseline and trial.baseline.value))
        if key not in self._replays:
            both = replay(trial, study)
            self._problems.add(*_new_warnings(study, both))
            self._replays[key] = (
                both,
                pairs(self._item_results(trial, both.before), self._item_results(trial, both.after)),
            )
        return self._replays[key]

    def _item_results(self, trial: Trial, study: Any) -> dict[str, ItemResult]:
        key = trial.study, repr(study.settings)
        if key not in self._results:
            self._results[key] = trial.kind.item_results(study)
        return self._results[key]


def _new_warnings(study: Any, both: Replay) -> list[Problem]:
    """The warnings that arise only under the trial's settings, such as for a judge without scores."""
    known = {problem.message for problem in study.context.problems}
    found = (*both.before.context.problems.warnings, *both.after.context.problems.warnings)
    return [problem for problem in found if problem.message not in known]


def trial_requests(trial: Trial, studies: Mapping[str, Any]) -> list[Request]:
    """The requests needed without and with the change, grouped by item.

    Their replies are recorded in the folder of the study being tried.
    """
    both = replay(trial, _study_of(trial, studies))
    by_subject: dict[str, list[Request]] = {}
    for request in (*trial.kind.requests(both.before), *trial.kind.requests(both.after)):
        if request not in (own := by_subject.setdefault(request.subject, [])):
            own.append(request)
    return [request for own in by_subject.values() for request in own]


def _study_of(trial: Trial, studies: Mapping[str, Any]) -> Any:
    if trial.study not in studies:
        known = [key for key in studies if kind_of(key)]
        raise ContentError.at(
            trial.at, f"there is no study {quoted(trial.study)}", suggest(trial.study, known)
        )
    return studies[trial.study]
