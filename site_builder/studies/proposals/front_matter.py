"""The schema of a card's YAML front matter."""

from __future__ import annotations

import datetime as dt
import re
from typing import Annotated, Any, Literal, get_args

from pydantic import Field, PlainValidator, field_validator, model_validator

from site_builder.core.documents import Model, Text, Whole
from site_builder.core.problems import quoted, suggest

MoveName = Literal[
    "meta_genesis",
    "meta_filter_score",
    "meta_argument",
    "meta_council_verdict",
    "review",
    "shipped",
    "reverted",
]
Decision = Literal["passed", "rejected", "deferred"]

_MOVE_NAMES = get_args(MoveName)
_TAGGED = re.compile(r"([A-Z])\s*[—–:-]\s+(.+)", re.DOTALL)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def read_time(value: object) -> dt.date:
    """Parse an ISO date, or date and time. A time with a zone is converted to naive UTC."""
    text = str(value).strip()
    try:
        if _DAY.fullmatch(text):
            return dt.date.fromisoformat(text)
        if _DAY.match(text):
            moment = dt.datetime.fromisoformat(text)
            return moment.astimezone(dt.UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"{quoted(text)} is no date; write 2026-06-18, or 2026-06-18 04:19")


Time = Annotated[dt.date, PlainValidator(read_time)]
NonEmpty = Annotated[Text, Field(min_length=1)]
_Short = Annotated[Text, Field(min_length=1, max_length=100)]
_Axis = Annotated[Whole, Field(ge=0, le=3)]


class CardEvidence(Model):
    """One piece of evidence with a letter tag, written `{tag: E, text: …}`, `E: …` or `E — …`."""

    tag: Annotated[Text, Field(pattern=r"^[A-Z]$")]
    text: NonEmpty

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, value: object) -> object:
        if isinstance(value, str):
            if not (found := _TAGGED.fullmatch(value)):
                raise ValueError("this has no letter tag; write it as E: what was seen")
            return {"tag": found[1], "text": found[2]}
        if isinstance(value, dict) and len(value) == 1 and len(tag := next(iter(value))) == 1:
            return {"tag": tag.upper(), "text": value[tag]}
        return value


class SelfScore(Model):
    specificity: _Axis
    falsifier: _Axis
    solo_feasible: _Axis
    blast_radius: _Axis
    composability: _Axis
    reversibility: _Axis


AXES = tuple(SelfScore.model_fields)
TOP_SCORE = 3


class HistoryEntry(Model):
    at: Time
    move: MoveName
    outcome: Decision | None = None
    by: NonEmpty | None = None
    reason: Text = ""

    @model_validator(mode="before")
    @classmethod
    def _accepted_is_passed(cls, entry: object) -> object:
        if isinstance(entry, dict) and (entry.get("move"), entry.get("outcome")) == ("review", "accepted"):
            return {**entry, "outcome": "passed"}
        return entry

    @field_validator("move", mode="before")
    @classmethod
    def _is_a_move(cls, move: object) -> object:
        if move not in _MOVE_NAMES:
            raise ValueError(f"there is no move {quoted(move)}; {suggest(str(move), _MOVE_NAMES)}")
        return move


class FrontMatter(Model):
    title: Annotated[Text, Field(min_length=1, max_length=200)]
    kind: _Short
    reversibility: _Short | None = None
    effort: _Short | None = None
    date: Time | None = None
    source: NonEmpty | None = None
    target_files: tuple[NonEmpty, ...] = ()
    evidence: tuple[CardEvidence, ...] = ()
    self_score: SelfScore | None = None
    history: tuple[HistoryEntry, ...] = ()
    trial: dict[str, Any] | None = None

    @field_validator("target_files", mode="before")
    @classmethod
    def _one_or_many(cls, files: object) -> object:
        return [files] if isinstance(files, str) else files
