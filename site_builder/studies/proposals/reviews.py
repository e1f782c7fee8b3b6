"""The review of a new card by live auditors.

One auditor (the filter) scores the card, two argue for and against it, and a council of two votes on it.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, field_validator

from site_builder.auditors import Auditors
from site_builder.core.documents import Model, Number, Text
from site_builder.core.problems import Location, quoted, suggest
from site_builder.core.values import Spend
from site_builder.records import (
    Choice,
    Fields,
    FreeText,
    Outcome,
    Record,
    Records,
    Request,
    Score,
    read_outcome,
    read_record_files,
)
from site_builder.studies.proposals.front_matter import AXES, TOP_SCORE, Decision, MoveName, read_time
from site_builder.studies.proposals.history import Move, Remark
from site_builder.studies.summary import Context

_FILTER = Fields({"reason": FreeText(), **dict.fromkeys(AXES, Score(0, TOP_SCORE))})
_ARGUMENT = Fields({"argument": FreeText()})
_VERDICT = Fields({"reason": FreeText(), "verdict": Choice(["pass", "reject"])})
_COUNCIL = (
    "You sit on a council. Read the proposal and both arguments, and pass it only if it is worth doing."
)
# The reply shape and guidance of each step. The keys are stored in records, so they must not change.
_STEPS = {
    "filter": (
        _FILTER,
        "Score this proposal from 0 (poor) to 3 (strong): how specific it is, whether its falsifier could "
        "prove it wrong, whether one person could do it, how little it could break, how well it fits with "
        "other changes, and how easily it is undone.",
    ),
    "for": (_ARGUMENT, "Make the strongest honest case for this proposal, briefly."),
    "against": (_ARGUMENT, "Make the strongest honest case against this proposal, briefly."),
    "council-1": (_VERDICT, _COUNCIL),
    "council-2": (_VERDICT, _COUNCIL),
}


class ReviewSettings(Model):
    """The `review` key of `site.yaml`. The filter passes cards whose six scores total `floor` or more."""

    filter: Text
    floor: Annotated[Number, Field(ge=0, le=TOP_SCORE * len(AXES))]
    advocates: tuple[Text, ...]
    council: tuple[Text, ...]
    budget_usd: Annotated[Number, Field(ge=0)] | None = None

    @field_validator("advocates")
    @classmethod
    def _for_and_against(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(names) != 2:
            raise ValueError("these are not two; name who argues for, and then who argues against")
        return names

    @field_validator("council")
    @classmethod
    def _two_members(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if len(names) != 2 or names[0] == names[1]:
            raise ValueError("the council is not two different auditors; name two")
        return names

    @property
    def reviewers(self) -> dict[str, str]:
        """The auditor for each step of the review."""
        return dict(zip(_STEPS, [self.filter, *self.advocates, *self.council], strict=True))


@dataclass(frozen=True)
class Review:
    """The moves of a card's review so far, and the requests that it needs.

    `note` tells the reader why the review is blocked or out of date.
    """

    moves: tuple[Move, ...] = ()
    requests: tuple[Request, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class _Answer:
    step: str
    auditor: str
    outcome: Outcome


_Ask = Callable[[str, Mapping[str, Any]], _Answer]


@dataclass(frozen=True)
class Reviews:
    """A project's reviewers and their recorded replies. `latest` is the last reply by (card id, step)."""

    settings: ReviewSettings | None = None
    auditors: Auditors = field(default_factory=Auditors)
    records: Records = field(default_factory=lambda: Records([], Auditors()))
    latest: Mapping[tuple[str, str], tuple[Record, Location]] = field(default_factory=dict)

    def current(self, card_id: str, proposal: Mapping[str, Any]) -> Review:
        """The review of the card's current wording by the currently configured reviewers."""
        if self.settings is None:
            return Review()
        reviewers, requests = self.settings.reviewers, []

        def ask(step: str, arguments: Mapping[str, Any]) -> _Answer:
            shape, guidance = _STEPS[step]
            task = {"role": step.partition("-")[0], "proposal": proposal, **arguments}
            requests.append(Request(reviewers[step], _subject(card_id), step, shape, task, guidance=guidance))
            return _Answer(step, reviewers[step], self.records.outcome(requests[-1]))

        moves, note = self._moves(ask, self.settings.floor)
        return Review(tuple(moves), tuple(requests), note)

    def acted_on(self, card_id: str, proposal: Mapping[str, Any]) -> Review:
        """The review that a person has acted on, which is kept even if the card or the reviewers change."""
        current = self.current(card_id, proposal)
        if current.moves and current.moves[-1].name == "meta_council_verdict":
            return Review(current.moves)

        def recall(step: str, _: Mapping[str, Any]) -> _Answer:
            if (found := self.latest.get((_subject(card_id), step))) is None:
                return _Answer(step, "", Outcome("not_asked"))
            return _Answer(step, found[0].auditor, read_outcome(_STEPS[step][0], *found))

        # Arguments recorded after the score show that the card passed the floor in force at the time.
        scored_at, argued_at = (recall(step, {}).outcome.time or "" for step in ("filter", "for"))
        argued = bool(argued_at) and argued_at >= scored_at
        moves, _ = self._moves(recall, Decimal(0) if argued or not self.settings else self.settings.floor)
        return Review(
            tuple(moves), note="The card, or who reviews, has changed since this review was recorded."
        )

    def _moves(self, ask: _Ask, floor: Decimal) -> tuple[list[Move], str]:
        scored = ask("filter", {})
        if not scored.outcome.answered:
            return [], _blocked_note([scored])
        scores = tuple((axis, int(scored.outcome.value[axis])) for axis in AXES)
        passed = sum(score for _, score in scores) >= floor
        moves = [self._move("meta_filter_score", [scored], "passed" if passed else "rejected", scores)]
        if not passed:
            return moves, ""
        argued = [ask("for", {}), ask("against", {})]
        if not all(answer.outcome.answered for answer in argued):
            return moves, _blocked_note(argued)
        moves.append(self._move("meta_argument", argued))
        arguments = {"arguments": {answer.step: answer.outcome.value["argument"] for answer in argued}}
        council = [ask("council-1", arguments), ask("council-2", arguments)]
        if (verdict := _verdict([answer.outcome for answer in council])) is None:
            return moves, _blocked_note(council)
        return [*moves, self._move("meta_council_verdict", council, verdict)], ""

    def _move(
        self,
        name: MoveName,
        answers: Sequence[_Answer],
        outcome: Decision | None = None,
        scores: tuple[tuple[str, int], ...] = (),
    ) -> Move:
        at = read_time(max(answer.outcome.time or "" for answer in answers))
        remarks = tuple(Remark(self.auditors.identity(a.auditor), *_text_and_stance(a)) for a in answers)
        return Move(at, name, outcome, remarks, scores, Spend.of(a.outcome.cost_usd for a in answers))


def _subject(card_id: str) -> str:
    """A card's id as a request subject. The id is a file name, so decode it as UTF-8 in every locale.

    Otherwise the request's hash would depend on the locale.
    """
    try:
        return os.fsencode(card_id).decode()
    except UnicodeError:
        return card_id


def _verdict(council: Sequence[Outcome]) -> Decision | None:
    """The council's decision, or None if there is none yet.

    The card passes only if both members vote to pass. It is rejected if both have replied and either voted to
    reject. An unreadable reply counts as a reply, but not as a vote.
    """
    verdicts = [outcome.value.get("verdict") for outcome in council]
    if "reject" in verdicts and all(outcome.replied for outcome in council):
        return "rejected"
    return "passed" if verdicts == ["pass", "pass"] else None


def _text_and_stance(answer: _Answer) -> tuple[str, str]:
    value = answer.outcome.value
    if not answer.outcome.answered:
        return answer.outcome.reason, "no verdict"
    if "argument" in value:
        return value["argument"], answer.step
    return value["reason"], value.get("verdict", "")


def _blocked_note(answers: Sequence[_Answer]) -> str:
    for outcome in (answer.outcome for answer in answers):
        if outcome.status == "unusable":
            return f"The review is stuck, since {outcome.reason}. Reword the card, or change that reviewer."
        if outcome.stale:
            return "An earlier form of this card was reviewed, which no longer counts."
    return ""


def read_reviews(
    folder: Path, settings: ReviewSettings | None, context: Context, at: Location | None = None
) -> Reviews:
    """Read the review records in `folder/runs`. `at` is the location of `review` in `site.yaml`."""
    auditors = context.auditors
    for name in dict.fromkeys(settings.reviewers.values() if settings else ()):
        if not auditors.is_live(name):
            hint = suggest(name, filter(auditors.is_live, auditors.listed))
            if name in auditors.listed:
                hint = "give it its chat, command or http in auditors.yaml"
            context.problems.error(at, f"the reviewer {quoted(name)} is no live auditor", hint)
            settings = None
    found = read_record_files(folder, context.problems)
    replies = [(record, location) for record, location in found if _is_reply(record, location, context)]
    latest = {
        (r.subject, r.step): (r, location) for r, location in sorted(replies, key=lambda entry: entry[0].time)
    }
    return Reviews(settings, auditors, Records(replies, auditors), latest)


def _is_reply(record: Record, at: Location, context: Context) -> bool:
    try:
        read_time(record.time)
    except ValueError:
        context.problems.error(at, f"the time {quoted(record.time)} cannot be read", "restore the line")
        return False
    return record.reply is not None
