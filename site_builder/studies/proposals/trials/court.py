"""Holds trials, and gives their verdicts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from site_builder.core.problems import ContentError, Problem, Problems, quoted, suggest
from site_builder.records import Request
from site_builder.studies.proposals.trials.changes import Changes, changes
from site_builder.studies.proposals.trials.reading import Trial
from site_builder.studies.proposals.trials.replays import Pair, Replay, pairs, replay
from site_builder.studies.proposals.trials.sides import KINDS, Side
from site_builder.studies.proposals.trials.verdicts import Finding, find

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
    """Ids, labels and figures only, so it shows no more than a study with `publish: figures` does.

    While any item is `waiting` there are no `changes`: the items that are ready are no fair sample.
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
        """One falsifier that fires is enough. To survive, every one must have had its chance."""
        held = [finding.holds for finding in self.falsifiers]
        return "falsified" if True in held else "not_enough_data" if None in held else "survived"

    @property
    def effect(self) -> Literal["met", "missed", "not_enough_data"]:
        held = [finding.holds for finding in self.effects]
        return "missed" if False in held else "met" if held and None not in held else "not_enough_data"

    @property
    def finding(self) -> str:
        """Both verdicts, as part of a sentence."""
        if not self.effects:
            return _FALSIFIER_WORDS[self.falsifier]
        at_odds = (self.falsifier, self.effect) in (("survived", "missed"), ("falsified", "met"))
        return (
            f"{_FALSIFIER_WORDS[self.falsifier]} {'but' if at_odds else 'and'} {_EFFECT_WORDS[self.effect]}"
        )


class Court:
    """Replays a study once for each change, however many cards propose it."""

    def __init__(self, studies: Mapping[str, Any], problems: Problems) -> None:
        self._problems = problems
        self._studies = studies
        self._replays: dict[str, tuple[Replay, list[Pair]]] = {}
        self._sides: dict[tuple[str, str], dict[str, Side]] = {}

    def hold(self, trial: Trial) -> TrialResult | None:
        """None where the study is not published. Its rules are still held, so that their faults show."""
        study, noun = _study_of(trial, self._studies), trial.kind.item
        replayed, paired = self._replayed(trial, study)
        ready = [pair for pair in paired if not (pair.waiting or pair.incomplete)]
        waiting = sum(pair.waiting for pair in paired)
        result = TrialResult(
            trial.study,
            study.title,
            noun,
            trial.in_words(trial.change.value),
            trial.in_words(replayed.baseline),
            len(paired),
            waiting,
            len(paired) - len(ready) - waiting,
            tuple(find(claim, paired, noun) for claim in trial.expect),
            tuple(find(claim, paired, noun, with_power=True) for claim in trial.falsified_if),
            changes(ready, trial.kind.measures) if ready and not waiting else None,
        )
        return None if study.publish == "none" else result

    def _replayed(self, trial: Trial, study: Any) -> tuple[Replay, list[Pair]]:
        key = repr((trial.study, trial.change.value, trial.baseline and trial.baseline.value))
        if key not in self._replays:
            both = replay(trial, study)
            self._problems.add(*_new_warnings(study, both))
            self._replays[key] = both, pairs(self._side(trial, both.before), self._side(trial, both.after))
        return self._replays[key]

    def _side(self, trial: Trial, study: Any) -> dict[str, Side]:
        key = trial.study, repr(study.settings)
        if key not in self._sides:
            self._sides[key] = trial.kind.sides(study)
        return self._sides[key]


def _new_warnings(study: Any, both: Replay) -> list[Problem]:
    """What only the changed settings are warned of, such as a judge that has no scores."""
    known = {problem.message for problem in study.context.problems}
    found = (*both.before.context.problems.warnings, *both.after.context.problems.warnings)
    return [problem for problem in found if problem.message not in known]


def trial_requests(trial: Trial, studies: Mapping[str, Any]) -> list[Request]:
    """Every call of both sides, subject by subject. They are recorded in the tried study's folder."""
    both = replay(trial, _study_of(trial, studies))
    by_subject: dict[str, list[Request]] = {}
    for request in (*trial.kind.requests(both.before), *trial.kind.requests(both.after)):
        if request not in (own := by_subject.setdefault(request.subject, [])):
            own.append(request)
    return [request for own in by_subject.values() for request in own]


def _study_of(trial: Trial, studies: Mapping[str, Any]) -> Any:
    if trial.study not in studies:
        known = [key for key in studies if key.partition("/")[0] in KINDS]
        raise ContentError.at(
            trial.at, f"there is no study {quoted(trial.study)}", suggest(trial.study, known)
        )
    return studies[trial.study]
